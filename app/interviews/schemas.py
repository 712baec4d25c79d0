"""The forms that place a narrative in its study."""

from pydantic import BaseModel

from app.fields import Line, Name, Prompt


class CueForm(BaseModel):
    prompt: Prompt = ""
    condition: Line = ""


class Placement(CueForm):
    participant: Name
    sitting: Line = ""
