"""The starter for autobiographical details: expected counts of nine codes."""

from collections.abc import Sequence

import numpy as np

from app.core.language.encoder import Encoder, Floats
from app.core.language.tokens import LONGEST_CUE, cue_ids, tokenize
from app.core.models.prediction import Prediction
from app.core.transcript import Narrative, Role, Segment

INTERNAL = (
    "internal_event",
    "internal_place",
    "internal_time",
    "internal_perceptual",
    "internal_emotion",
)
EXTERNAL = ("external_event", "semantic", "repetition", "other")
CODES = INTERNAL + EXTERNAL
WINDOW = 512 - LONGEST_CUE - 3
MARGIN = 64


def predict(
    encoder: Encoder, narrative: Narrative, segments: Sequence[Segment]
) -> list[Prediction]:
    """Score the participant's segments. The interviewer's words are never even read."""
    own = [turn.role is Role.PARTICIPANT for turn in narrative.turns]
    texts = [turn.text if mine else "" for turn, mine in zip(narrative.turns, own, strict=True)]
    tokens = tokenize(encoder.tokenizer, texts)
    outputs = encoder.read(cue_ids(encoder.tokenizer, narrative.cue), tokens, WINDOW, MARGIN)
    rates = np.logaddexp(0, outputs)
    predictions = []
    for segment in segments:
        if own[segment.turn]:
            counts = rates[tokens.within(segment.turn, segment.start, segment.end)].sum(axis=0)
            expected = dict(zip(CODES, counts.tolist(), strict=True))
            predictions.append(Prediction(segment, expected, suggest(counts)))
    return predictions


def suggest(counts: Floats) -> list[str]:
    """Round expected counts to whole details: the total first, then by largest remainder."""
    left = counts.copy()
    codes = []
    for _ in range(round(float(counts.sum()))):
        best = int(left.argmax())
        codes.append(CODES[best])
        left[best] -= 1
    return codes
