"""The form that shares out a study's narratives."""

from pydantic import BaseModel

from app.fields import Id, Percent


class Assignment(BaseModel):
    coders: list[Id] = []
    double_percent: Percent = 20
    draw_again: bool = False
    """Whether narratives that an earlier draw passed over take part too."""
