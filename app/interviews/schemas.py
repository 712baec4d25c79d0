"""The forms that place a narrative in its study, and correct it."""

from pydantic import BaseModel

from app.fields import Id, Line, Name, Prompt, Text


class CueForm(BaseModel):
    prompt: Prompt = ""
    condition: Line = ""


class Placement(CueForm):
    participant: Name
    sitting: Line = ""


class TurnForm(BaseModel):
    revision: Id
    text: Text = ""
