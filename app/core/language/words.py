"""What counts as a spoken word."""

import re

_NOISES = (
    r"inaudible|unintelligible|indistinct|unclear|cross-?talk|(?:long |short )?pause|silence|"
    r"laugh(?:s|ter|ing)?|chuckles?|sighs?|coughs?|crying|"
    r"unverständlich|unv\.|lacht|lachen|seufzt|hustet|nesrozumitelné|smích|pauza"
)
# Square and double brackets are the transcriber's. Single round ones are often the writer's own.
_MARK = re.compile(
    rf"\[[^\[\]\n]{{0,200}}\]|\(\([^()\n]{{0,200}}\)\)|\((?:{_NOISES})[\s\d:.,]{{0,20}}\)"
    r"|\((?:I|Int|Interviewer|Experimenter|Therapist|Counsell?or) ?:[^()\n]{0,200}\)"
    r"|[(#]\d\d?:\d\d(?::\d\d)?(?:[-.]\d{1,3})?[)#]",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_][^\s—–…]*")


def spoken(text: str) -> str:
    """Blank out transcribers' marks such as `[laughs]`, keeping every offset."""
    return _MARK.sub(lambda mark: " " * len(mark[0]), text)


def count_words(text: str) -> int:
    """Count runs between spaces or dashes that hold a letter or digit, outside of marks."""
    return len(_WORD.findall(spoken(text)))
