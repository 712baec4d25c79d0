"""The starter for counselling codes: one code a turn, among those of its speaker."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from app.core.language.encoder import Encoder
from app.core.language.tokens import OTHER, OWN, Tokens, tokenize
from app.core.models.prediction import Prediction
from app.core.transcript import Narrative, Role, Segment, Turn

CLIENT = ("CL+", "CL-", "CT+", "CT-", "AMB", "neutral")
COUNSELLOR = ("question", "reflection", "input", "other")
CODES = CLIENT + COUNSELLOR
WINDOW = 128
MARGIN = 24


def allowed(role: Role) -> NDArray[np.bool_]:
    """Mark the codes that a speaker can get."""
    return np.array([(code in CLIENT) == (role is Role.PARTICIPANT) for code in CODES])


def conversation_tokens(tokenizer: Tokenizer, turns: Sequence[Turn]) -> Tokens:
    typed = [(turn.text, OWN if turn.role is Role.PARTICIPANT else OTHER) for turn in turns]
    return tokenize(tokenizer, typed, mark_turns=True)


def predict(
    encoder: Encoder, narrative: Narrative, segments: Sequence[Segment]
) -> list[Prediction]:
    """Give every segment a probability for each code."""
    tokens = conversation_tokens(encoder.tokenizer, narrative.turns)
    outputs = encoder.read([], tokens, WINDOW, MARGIN)
    masks = {role: allowed(role) for role in Role}
    predictions = []
    for segment in segments:
        pieces = outputs[tokens.within(segment.turn, segment.start, segment.end)]
        logits = pieces.sum(axis=0) / max(1, len(pieces))
        odds = np.exp(logits - logits.max()) * masks[narrative.turns[segment.turn].role]
        expected = dict(zip(CODES, (odds / odds.sum()).tolist(), strict=True))
        predictions.append(Prediction(segment, expected, [CODES[odds.argmax()]]))
    return predictions
