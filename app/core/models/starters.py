"""Load a starter model and score narratives with it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from app.core.codebook import BuiltIn
from app.core.language.encoder import Encoder
from app.core.language.identify import other_than_english
from app.core.models import counselling, details
from app.core.models.prediction import Prediction
from app.core.transcript import Language, Narrative, Role, Segment
from app.errors import RecountError
from app.paths import WEIGHTS

_PREDICT = {BuiltIn.AUTOBIOGRAPHICAL: details.predict, BuiltIn.MOTIVATIONAL: counselling.predict}


class Starter:
    def __init__(self, name: BuiltIn, language: Language, folder: Path = WEIGHTS) -> None:
        self._encoder = Encoder(folder / f"{name}-{language}.onnx", folder / "tokenizer.json")
        self._predict = _PREDICT[name]

    def predict(self, narrative: Narrative, segments: Sequence[Segment]) -> list[Prediction]:
        """Score a narrative's segments. The result depends on no other narrative."""
        own = " ".join(turn.text for turn in narrative.turns if turn.role is Role.PARTICIPANT)
        if language := other_than_english(own):
            raise RecountError(f"the text is in {language}, and the model reads English only")
        return self._predict(self._encoder, narrative, segments)


load_starter = cache(Starter)
