"""The starter for counselling codes: one code a turn, among those of its speaker."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from app.core.language.encoder import Encoder
from app.core.language.tokens import SEP, Tokens, tokenize
from app.core.models.prediction import Prediction
from app.core.transcript import Narrative, Role, Segment, Turn

CLIENT = ("CL+", "CL-", "CT+", "CT-", "AMB", "neutral")
COUNSELLOR = ("question", "reflection", "input", "other")
CODES = CLIENT + COUNSELLOR
WINDOW = 160
MARGIN = 16
CONTEXT = 32
"""How many closing pieces of the turn before are read with a turn."""


def allowed(role: Role) -> NDArray[np.bool_]:
    """Mark the codes that a speaker can get."""
    return np.array([(code in CLIENT) == (role is Role.PARTICIPANT) for code in CODES])


def in_context(tokenizer: Tokenizer, turns: Sequence[Turn]) -> Iterator[tuple[list[int], Tokens]]:
    """Give each turn's pieces, with the end of the turn before it as their prefix."""
    before: list[int] = []
    for turn in turns:
        tokens = tokenize(tokenizer, [turn.text])
        yield [*before, SEP], tokens
        before = tokens.ids[-CONTEXT:].tolist()


def predict(
    encoder: Encoder, narrative: Narrative, segments: Sequence[Segment]
) -> list[Prediction]:
    """Give every segment a probability for each code."""
    read = [
        (tokens, encoder.read(prefix, tokens, WINDOW, MARGIN))
        for prefix, tokens in in_context(encoder.tokenizer, narrative.turns)
    ]
    masks = {role: allowed(role) for role in Role}
    predictions = []
    for segment in segments:
        tokens, outputs = read[segment.turn]
        pieces = outputs[tokens.within(0, segment.start, segment.end)]
        role = narrative.turns[segment.turn].role
        if len(pieces):
            logits = pieces.mean(axis=0)
            odds = np.exp(logits - logits.max()) * masks[role]
        else:  # Only a transcriber's mark, such as [laughs].
            odds = np.array([code in ("neutral", "other") for code in CODES]) * masks[role]
        expected = dict(zip(CODES, (odds / odds.sum()).tolist(), strict=True))
        predictions.append(Prediction(segment, expected, [CODES[odds.argmax()]]))
    return predictions
