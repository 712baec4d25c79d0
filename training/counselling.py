"""Fine-tune the starter for counselling codes.

The network reads a stretch of conversation, so a turn is judged with its neighbours in view.
A turn's logits are the mean over its word pieces, among the codes of its speaker.
"""

from collections.abc import Sequence
from functools import partial
from random import Random

import torch
from tokenizers import Tokenizer

from app.core.language.tokens import Tokens
from app.core.models.counselling import CODES, WINDOW, allowed, conversation_tokens
from training.corpora import Conversation
from training.network import Network, fit

ENOUGH_PIECES = 40
"""A turn that a window cuts short is still learned from if this much of it is in view."""


def train(conversations: Sequence[Conversation], tokenizer: Tokenizer, epochs: int = 5) -> Network:
    network = Network(len(CODES))
    losses = []
    for conversation in conversations:
        tokens = conversation_tokens(tokenizer, conversation.turns)
        losses += [
            partial(_loss, network, conversation, tokens, start)
            for start in range(0, len(tokens.ids), WINDOW)
        ]
    fit(network, losses, epochs=epochs, batch=4, rate=1.2e-4)
    return network


def _loss(
    network: Network, conversation: Conversation, tokens: Tokens, near: int, random: Random
) -> torch.Tensor:
    shifted = near + random.randint(-WINDOW // 2, WINDOW // 2)
    low = max(0, min(shifted, len(tokens.ids) - WINDOW))
    high = low + WINDOW
    outputs = network.read([], tokens.ids[low:high], tokens.types[low:high])
    loss = outputs.sum() * 0
    for index, (turn, code) in enumerate(zip(conversation.turns, conversation.codes, strict=True)):
        first, last = tokens.turn_edges[index : index + 2]
        start, end = max(first, low), min(last, high)
        if end - start >= min(last - first, ENOUGH_PIECES):
            logits = outputs[start - low : end - low].mean(0)
            logits = logits.masked_fill(~torch.from_numpy(allowed(turn.role)), -torch.inf)
            loss = loss - logits.log_softmax(0)[CODES.index(code)]
    return loss / 6  # The turns in a typical window.
