"""Participants, cues, interviews, narratives and turns."""

from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Index, UniqueConstraint, func
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.core import transcript
from app.core.transcript import Phase, Role
from app.db import Base, Created, Key, in_bin, part_of, refers_to


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("study_id", "pseudonym"),)

    id: Mapped[Key]
    study_id: Mapped[int | None] = part_of("studies", index=False)
    deletion_id: Mapped[int | None] = in_bin()
    pseudonym: Mapped[str]
    variables: Mapped[dict[str, Any]] = mapped_column(default=dict)
    in_check_sample: Mapped[bool | None]
    """None until they have been in a draw."""


class Cue(Base):
    """A prompt under a condition. A counterbalanced prompt is one cue for each condition."""

    __tablename__ = "cues"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies", index=False)
    prompt: Mapped[str]
    condition: Mapped[str]


# A long prompt would not fit into the index itself.
Index("uq_cues_prompt", Cue.study_id, func.md5(Cue.prompt), Cue.condition, unique=True)


class Interview(Base):
    """One sitting of one participant."""

    __tablename__ = "interviews"
    __table_args__ = (UniqueConstraint("participant_id", "name", "sitting"),)

    id: Mapped[Key]
    participant_id: Mapped[int] = part_of("participants", index=False)
    name: Mapped[str]
    """Empty if the interview is named after its participant, so that a rename carries over."""
    sitting: Mapped[str]
    interviewer: Mapped[str]


INTERVIEW_NAME: ColumnElement[str] = func.coalesce(
    func.nullif(Interview.name, ""),
    func.concat_ws("_", Participant.pseudonym, func.nullif(Interview.sitting, "")),
)


class Readiness(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    FAILED = "failed"


class Narrative(Base):
    __tablename__ = "narratives"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies", nullable=True)
    """Null only in the bin."""
    deletion_id: Mapped[int | None] = in_bin()
    interview_id: Mapped[int] = refers_to("interviews")
    cue_id: Mapped[int | None] = refers_to("cues")
    upload_id: Mapped[int] = refers_to("uploads")
    digest: Mapped[str]
    """Of the text as it was uploaded."""
    words: Mapped[dict[str, Any]]
    """The participant's words in each phase."""
    readiness: Mapped[Readiness] = mapped_column(default=Readiness.WAITING)
    problem: Mapped[str] = mapped_column(default="")
    """Why a narrative has failed, or is ready but has no score."""
    double_coded: Mapped[bool | None]
    """Whether it was drawn for a second coder. None until it has been in a draw."""

    turns: Mapped[list["Turn"]] = relationship(order_by="Turn.position", viewonly=True)

    def as_transcript(self, cue: str = "") -> transcript.Narrative:
        turns = [transcript.Turn(t.speaker, t.role, t.text, t.phase) for t in self.turns]
        return transcript.Narrative(participant="", cue=cue, turns=turns)


HAS_TEXT: ColumnElement[bool] = Narrative.words != {}


class Turn(Base):
    __tablename__ = "turns"
    __table_args__ = (UniqueConstraint("narrative_id", "position"),)

    id: Mapped[Key]
    narrative_id: Mapped[int] = part_of("narratives", index=False)
    position: Mapped[int]
    speaker: Mapped[str]
    role: Mapped[Role]
    phase: Mapped[Phase]
    start_seconds: Mapped[float | None]
    end_seconds: Mapped[float | None]
    text: Mapped[str]
    revision: Mapped[int] = mapped_column(default=1)


class Correction(Base):
    """A change to a turn's text, through which offsets into the text before it can be moved."""

    __tablename__ = "corrections"

    turn_id: Mapped[int] = part_of("turns", primary_key=True)
    revision: Mapped[int] = mapped_column(primary_key=True)
    """The revision that it made."""
    user_id: Mapped[int] = refers_to("users", index=False)
    before: Mapped[str]
    after: Mapped[str]
    created_at: Mapped[Created]
