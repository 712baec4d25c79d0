"""Look over what was read for whatever would distort a participant's figures."""

import re
from collections import Counter

from app.core.formats.reading import UNMISTAKABLE_WORDS, Reading, few
from app.core.language.words import spoken
from app.core.transcript import Narrative, Role

_MISSING = re.compile(r"(?i)n/?a|nan|null|missing|#n/a|-?9{2,4}")


def check(reading: Reading) -> None:
    """Drop repeats and placeholders, and warn of what only the user can judge."""
    kept, repeats, preambles = [], [], []
    seen = set()
    cued = {narrative.interview for narrative in reading.narratives if narrative.cue}
    for narrative in reading.narratives:
        if _is_placeholder(narrative):
            narrative.turns = []
        identity = (narrative.key, narrative.digest)
        if identity in seen and (narrative.cue or narrative.words >= UNMISTAKABLE_WORDS):
            repeats.append(narrative.title)
        elif narrative.interview in cued and _is_small_talk(narrative):
            preambles.append(narrative.title)
        else:
            kept.append(narrative)
        seen.add(identity)
    reading.narratives = kept

    uses = Counter(narrative.key for narrative in kept)
    findings = {
        "Roles guessed from who asks and who answers": [
            f"{s.name} ({s.role or 'varies'})" for s in reading.speakers if s.guessed
        ],
        "Given twice, and read once": repeats,
        "Left out, as instructions before the first cue": preambles,
        "Has no cue, and counts beside the narratives that have one": [
            n.title for n in kept if not n.cue and n.interview in cued
        ],
        "No text, so no score": [n.title for n in kept if not n.turns],
        "The participant says nothing in": [n.title for n in kept if n.turns and not n.words],
        "Several narratives for one cue, which all count": list(
            {n.title: None for n in kept if n.cue and uses[n.key] > 1}
        ),
    }
    reading.warnings += [f"{what}: {few(found)}." for what, found in findings.items() if found]


def _is_small_talk(narrative: Narrative) -> bool:
    asked = any(turn.role is Role.INTERVIEWER for turn in narrative.turns)
    return asked and not narrative.cue and narrative.words < UNMISTAKABLE_WORDS


def _is_placeholder(narrative: Narrative) -> bool:
    """`N/A` or `[recording failed]` is a missing memory, not one with no details."""
    answers = [turn for turn in narrative.turns if turn.role is Role.PARTICIPANT]
    if len(answers) != 1 or len(narrative.turns) > 2:
        return False
    return not spoken(answers[0].text).strip() or bool(_MISSING.fullmatch(answers[0].text))
