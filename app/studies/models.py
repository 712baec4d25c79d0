"""Studies and their members."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import false, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.accounts.models import User
from app.core.codebook import BuiltIn, Unit
from app.core.transcript import Language, Role
from app.db import Base, Created, Key, part_of, refers_to
from app.scoring.models import Model


class Rank(StrEnum):
    """A member's role. Each may do all that those before it may."""

    CODER = "coder"
    RESEARCHER = "researcher"
    OWNER = "owner"

    def covers(self, other: "Rank") -> bool:
        return list(Rank).index(self) >= list(Rank).index(other)

    @property
    def may_invite(self) -> list["Rank"]:
        return {Rank.OWNER: list(Rank), Rank.RESEARCHER: [Rank.CODER]}.get(self, [])


class Study(Base):
    __tablename__ = "studies"

    id: Mapped[Key]
    name: Mapped[str]
    language: Mapped[Language]
    unit: Mapped[Unit]
    starter: Mapped[BuiltIn | None]
    """The built-in codebook that the study began from."""
    model_id: Mapped[int | None] = refers_to("models")
    """The one model version that all reported scores come from."""
    shows_suggestions: Mapped[bool] = mapped_column(default=True)
    check_percent: Mapped[int] = mapped_column(server_default="20")
    """The share of participants that is drawn into the check sample."""
    self_service: Mapped[bool] = mapped_column(server_default=true())
    """Whether coders may take narratives that were not assigned to them."""
    hides_names: Mapped[bool] = mapped_column(server_default=true())
    """Whether coders are kept from names, sittings and conditions, which can give a group away."""
    shares_codings: Mapped[bool] = mapped_column(server_default=false())
    """Whether coders may compare a coding that they have finished with the others'."""
    deleted_at: Mapped[datetime | None]
    is_demo: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]

    model: Mapped[Model | None] = relationship()

    def word_for(self, role: Role) -> str:
        """Give what the study's field calls a speaker."""
        counselling = {Role.PARTICIPANT: "client", Role.INTERVIEWER: "counsellor"}
        return counselling[role] if self.starter is BuiltIn.MOTIVATIONAL else role.value


class Member(Base):
    __tablename__ = "members"

    study_id: Mapped[int] = part_of("studies", primary_key=True)
    user_id: Mapped[int] = part_of("users", primary_key=True, index=True)
    rank: Mapped[Rank]

    study: Mapped[Study] = relationship(lazy="joined", innerjoin=True)
    user: Mapped[User] = relationship()

    @property
    def researches(self) -> bool:
        return self.rank.covers(Rank.RESEARCHER)

    @property
    def sees_names(self) -> bool:
        return self.researches or not self.study.hides_names

    @property
    def may_choose(self) -> bool:
        """Whether they may read and take narratives that were not assigned to them."""
        return self.researches or self.study.self_service
