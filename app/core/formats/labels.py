"""The words that transcribers use for speakers and phases."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from app.core.transcript import Phase, Role

_TITLES = {
    Role.INTERVIEWER: "interviewer interviewerin experimenter examiner researcher moderator "
    "facilitator investigator tester assessor therapist counsellor counselor clinician coach "
    "practitioner psychologist doctor nurse therapeut therapeutin berater beraterin "
    "versuchsleiter versuchsleiterin versuchsleitung tazatel tazatelka terapeut terapeutka "
    "výzkumník",
    Role.PARTICIPANT: "participant interviewee respondent subject client patient narrator "
    "proband probandin teilnehmer teilnehmerin befragte befragter versuchsperson klient klientin "
    "patientin účastník účastnice respondentka klientka pacient",
}
_ABBREVIATIONS = {
    Role.INTERVIEWER: "i int iv q question e exp ra t th vl",
    Role.PARTICIPANT: "p pp ppt pt par part sub subj answer vp tn",
}
ROLE_TITLES = " ".join(_TITLES.values()).split()
_ROLES = {
    word: role
    for words in (_TITLES, _ABBREVIATIONS)
    for role in Role
    for word in words[role].split()
}
_PHASES = {
    Phase.FREE_RECALL: "freerecall recall free fr freierabruf freieerinnerung volnévybavení",
    Phase.GENERAL_PROBE: "generalprobe generalprobes generalprobing general gp "
    "allgemeinenachfrage obecnýdotaz",
    Phase.SPECIFIC_PROBE: "specificprobe specificprobes specificprobing specific sp "
    "spezifischenachfrage specifickýdotaz",
}
_PHASE_OF = {word: phase for phase, words in _PHASES.items() for word in words.split()}


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()


def squeeze(label: str) -> str:
    """Drop case, spaces and punctuation: `Participant ID` and `participant_id` are one name."""
    return re.sub(r"[\W_]+", "", _folded(label))


@lru_cache(maxsize=4096)
def role_named(label: str) -> Role | None:
    """Read a role from a label such as `Interviewer 2`, `P07` or `Anna (client)`."""
    words = re.findall(r"[^\W\d_]+", _folded(label))
    if len(words) == 1:
        mistyped = get_close_matches(words[0], ("participant", "interviewer"), 1, cutoff=0.85)
        return _ROLES.get(words[0]) or (_ROLES[mistyped[0]] if mistyped else None)
    return next((_ROLES[word] for word in words if word in ROLE_TITLES), None)


def phase_named(label: str) -> Phase | None:
    return _PHASE_OF.get(squeeze(label))
