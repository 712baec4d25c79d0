"""Work out who is the participant and who the interviewer."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from app.core.formats.labels import role_named
from app.core.formats.reading import Speaker
from app.core.transcript import Narrative, Role, Turn

_SELF = re.compile(r"(?i)\b(?:i|my|ich|mein\w*|jsem|já)\b")
_OTHER = re.compile(r"\b(?:[Yy]our?|[Dd]u|Sie|Ihnen|jste|jsi)\b")


def assign_roles(narratives: Sequence[Narrative], given: Mapping[str, Role]) -> list[Speaker]:
    """Set every turn's role, an interview at a time, and list the file's speakers."""
    interviews: dict[tuple[str, str], dict[str, list[Turn]]] = defaultdict(dict)
    for narrative in narratives:
        by_speaker = interviews[narrative.participant, narrative.interview]
        for turn in narrative.turns:
            by_speaker.setdefault(turn.speaker.casefold(), []).append(turn)

    given = {name.casefold(): role for name, role in given.items()}
    speakers: dict[str, Speaker] = {}
    for (participant, _), by_speaker in interviews.items():
        roles, guessed = _roles(by_speaker, given, participant.casefold())
        for name, turns in by_speaker.items():
            for turn in turns:
                turn.role = roles[name]
            speaker = speakers.setdefault(name, Speaker(turns[0].speaker, roles[name], 0, False))
            speaker.turns += len(turns)
            speaker.guessed |= name in guessed
            if speaker.role is not roles[name]:
                speaker.role = None
    return list(speakers.values())


def _roles(
    turns: Mapping[str, list[Turn]], given: Mapping[str, Role], participant: str
) -> tuple[dict[str, Role], list[str]]:
    """Give each speaker's role, and the speakers whose role is only a guess."""
    named = {name: role_named(name) for name in turns}
    if len(turns) > 1 and len(set(named.values())) == 1:
        # All on one side: "P1" and "P2" are persons, and "T" beside "Interviewer" is Tom.
        named = {name: role if len(name) > 3 else None for name, role in named.items()}
    roles = {}
    for name in turns:
        stated = next((turn.role for turn in turns[name] if turn.role_stated), None)
        known = given.get(name) or stated or named[name]
        if known or name in ("", participant):
            roles[name] = known or Role.PARTICIPANT
    unknown = [name for name in turns if name not in roles]
    # An interview has one participant. Anyone else's words must not count toward their score.
    found = any(name and role is Role.PARTICIPANT for name, role in roles.items())
    roles |= dict.fromkeys(unknown, Role.INTERVIEWER)
    if unknown and not found:
        roles[max(unknown, key=lambda name: _answering(turns[name]))] = Role.PARTICIPANT
    return roles, unknown if len(unknown) > 1 or (unknown and len(turns) > 2) else []


def _answering(turns: Sequence[Turn]) -> float:
    """Participants say more than interviewers, ask less, and speak of themselves."""
    asking = sum("?" in turn.text[-60:] for turn in turns) / len(turns)
    text = " ".join(turn.text for turn in turns)
    inward = (1 + len(_SELF.findall(text))) / (1 + len(_OTHER.findall(text)))
    return sum(turn.words for turn in turns) * (1.05 - asking) ** 3 * inward**2
