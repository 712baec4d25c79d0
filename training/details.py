"""Fine-tune the starter for autobiographical details.

Every word piece gets a rate for each code, and a clause's expected count is the sum over its
pieces. A narrative's totals therefore do not depend on how it is cut into segments.
"""

from collections.abc import Sequence
from functools import partial
from random import Random

import numpy as np
import torch
from tokenizers import Tokenizer

from app.core.language.tokens import SEP, cue_ids, tokenize
from app.core.models.details import CODES, INTERNAL, WINDOW
from training.corpora import Memory
from training.network import Network, fit

FILLERS = ("um,", "uh,", "um", "uh", "er,", "erm,", "you know,", "like,", "I mean,")
SIDES = torch.tensor([[code in INTERNAL, code not in INTERNAL] for code in CODES]).float()


def train(memories: Sequence[Memory], tokenizer: Tokenizer, epochs: int = 4) -> Network:
    network = Network(len(CODES), bias=-4.4)  # The corpus's mean rate a piece and code.
    losses = [partial(_loss, network, tokenizer, memory) for memory in memories]
    fit(network, losses, epochs=epochs, batch=2, rate=1.5e-4)
    level(network, tokenizer, memories)
    return network


@torch.no_grad()
def level(network: Network, tokenizer: Tokenizer, memories: Sequence[Memory]) -> None:
    """Make each code's predictions sum to its labels: without dropout, they run a few % high."""
    predicted, labelled = torch.zeros(len(CODES)), torch.zeros(len(CODES))
    for memory in memories:
        tokens = tokenize(tokenizer, [memory.text])
        if len(tokens.ids) <= WINDOW:
            outputs = network.read(cue_ids(tokenizer, memory.cue), tokens.ids)
            predicted += torch.nn.functional.softplus(outputs).sum(0)
            found = [code for *_, details in memory.clauses for code in details]
            labelled += torch.tensor([found.count(code) for code in CODES])
    network.head.bias += (labelled / predicted).log()  # Small rates are all but exponential.


def _loss(network: Network, tokenizer: Tokenizer, memory: Memory, random: Random) -> torch.Tensor:
    tokens = tokenize(tokenizer, [memory.text])
    # Labs' cues are often absent, and their transcripts are speech: vary both.
    prefix = cue_ids(tokenizer, memory.cue) if random.random() < 0.7 else [SEP]
    marks = '.,!?;:"' if random.random() < 0.1 else ""
    dropped = {tokenizer.token_to_id(mark) for mark in marks}
    filler_rate = 0.06 if random.random() < 0.12 else 0.0
    fillers = [tokenizer.encode(f, add_special_tokens=False).ids for f in FILLERS]

    ids: list[int] = []
    owners: list[int] = []
    counts: list[list[int]] = []
    for start, end, details in memory.clauses:
        clause: list[int] = []
        for piece in tokens.ids[tokens.within(0, start, end)].tolist():
            if random.random() < filler_rate and str(tokenizer.id_to_token(piece)).isalpha():
                clause += random.choice(fillers)
            clause.append(piece)
        clause = [piece for piece in clause if piece not in dropped]
        if len(ids) + len(clause) > WINDOW:
            break
        ids += clause
        owners += [len(counts)] * len(clause)
        counts.append([details.count(code) for code in CODES])

    outputs = network.read(prefix, np.array(ids))
    truth = torch.tensor(counts).float()
    rates = torch.nn.functional.softplus(outputs)
    expected = torch.zeros_like(truth).index_add(0, torch.tensor(owners), rates)
    return (
        _deviance(expected, truth)
        + 0.5 * _deviance(expected @ SIDES, truth @ SIDES)
        + 0.5 * _deviance(expected.sum(0) @ SIDES, truth.sum(0) @ SIDES)
    ) / 25  # The clauses in a typical narrative.


def _deviance(expected: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    """Half the Poisson deviance."""
    return (expected - truth + torch.xlogy(truth, truth) - truth * (expected + 1e-6).log()).sum()
