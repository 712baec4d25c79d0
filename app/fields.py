"""Types for what people type into forms."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from app.core.formats.files import LONGEST
from app.core.transcript import normalise, one_line

_ONE_LINE = BeforeValidator(lambda value: one_line(str(value)))

Id = Annotated[int, Field(ge=0, lt=2**31)]
Line = Annotated[str, Field(max_length=LONGEST["participant"]), _ONE_LINE]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST["participant"]), _ONE_LINE]
Prompt = Annotated[str, Field(max_length=LONGEST["cue"]), _ONE_LINE]
Text = Annotated[str, BeforeValidator(lambda value: normalise(str(value)))]
Paragraph = Annotated[Text, Field(max_length=5000)]
Percent = Annotated[int, Field(ge=0, le=100)]
