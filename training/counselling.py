"""Fine-tune the starter for counselling codes.

A turn is read after the end of the turn before it. Its logits are the mean over its word pieces,
among the codes of its speaker.
"""

from collections.abc import Sequence
from functools import partial
from random import Random

import torch
from tokenizers import Tokenizer

from app.core.language.tokens import Tokens
from app.core.models.counselling import CODES, WINDOW, allowed, in_context
from app.core.transcript import Role
from training.corpora import Conversation
from training.network import Network, fit


def train(conversations: Sequence[Conversation], tokenizer: Tokenizer, epochs: int = 3) -> Network:
    network = Network(len(CODES))
    losses = [
        partial(_loss, network, prefix, tokens, turn.role, code)
        for one in conversations
        for turn, code, (prefix, tokens) in zip(
            one.turns, one.codes, in_context(tokenizer, one.turns), strict=True
        )
        if len(tokens.ids)
    ]
    fit(network, losses, epochs=epochs, batch=16, rate=8e-5)
    return network


def _loss(
    network: Network, prefix: list[int], tokens: Tokens, role: Role, code: str, _: Random
) -> torch.Tensor:
    logits = network.read(prefix, tokens.ids[:WINDOW]).mean(0)
    logits = logits.masked_fill(~torch.from_numpy(allowed(role)), -torch.inf)
    return -logits.log_softmax(0)[CODES.index(code)]
