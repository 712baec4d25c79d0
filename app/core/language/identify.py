"""Notice text that an English model would give a meaningless score."""

import re

_FEWEST_WORDS = 6
# Common in English, and no word of its neighbours: "was", "in", "so", "to" and "a" are left out.
_ENGLISH = frozenset(
    "the and of it that we with they you she were had have this but would there what about "
    "when our because just not went her his been are like know from out then yeah".split()
)
_SURELY_ENGLISH = 0.1
_NAMES = {
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek",
    "es": "Spanish", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hu": "Hungarian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian",
    "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sk": "Slovak", "sv": "Swedish",
    "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese",
}  # fmt: skip


def other_than_english(text: str) -> str | None:
    """Name the language of a text that is not English. A few words are too few to tell."""
    words = re.findall(r"[^\W\d_]{1,12}", text.lower())
    if len(words) < _FEWEST_WORDS:
        return None
    if sum(word in _ENGLISH for word in words) >= _SURELY_ENGLISH * len(words):
        return None
    import py3langid  # Its model takes half a second to load, and most texts never get here.

    ranked = py3langid.rank(" ".join(words[:2000]))
    return _NAMES.get(next(code for code, _ in ranked if code == "en" or code in _NAMES))
