"""The network behind both starters: MiniLM with one output a code on every word piece."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from transformers import AutoModel, get_linear_schedule_with_warmup

from app.core.language.tokens import Integers, frame

BASE = "sentence-transformers/all-MiniLM-L6-v2"


def base_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(BASE)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Network(torch.nn.Module):
    def __init__(self, outputs: int, bias: float = 0.0) -> None:
        super().__init__()
        torch.manual_seed(0)
        # Attention dropout would rule out the fused CPU kernel.
        self.encoder = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, outputs)
        torch.nn.init.constant_(self.head.bias, bias)

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
        # Nothing is ever padded, so the layers are called without an attention mask.
        embedded = self.encoder.embeddings(input_ids=ids, token_type_ids=types)
        return self.head(self.encoder.encoder(embedded).last_hidden_state)

    def read(self, prefix: Sequence[int], ids: Integers) -> torch.Tensor:
        """Give a row of outputs for each of `ids`."""
        return self(*map(torch.from_numpy, frame(prefix, ids)))[0, 1 + len(prefix) : -1]


def fit(
    network: Network,
    losses: Sequence[Callable[[Random], torch.Tensor]],
    *,
    epochs: int,
    batch: int,
    rate: float,
) -> None:
    """Minimise the examples' losses. They run one at a time, which on a CPU beats padding."""
    optimiser = torch.optim.AdamW(
        [
            {"params": [p for p in network.encoder.parameters() if p.requires_grad], "lr": rate},
            {"params": network.head.parameters(), "lr": 2e-3},
        ],
        fused=True,
    )
    steps = epochs * (len(losses) // batch)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 16, steps)
    random = Random(0)
    network.train()
    for epoch in range(1, epochs + 1):
        total = 0.0
        for seen, example in enumerate(random.sample(losses, len(losses)), 1):
            loss = example(random)
            (loss / batch).backward()
            total += loss.item()
            if seen % batch == 0:
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
        print(f"epoch {epoch} of {epochs}: loss {total / len(losses):.4f}", file=sys.stderr)
    network.eval()


def export(network: Network, target: Path) -> None:
    """Write the network as int8 ONNX, with 7-bit weights for processors without VNNI."""
    # The fused kernel exports with masks and NaN guards, which cost a sixth of the run time.
    network.encoder.set_attn_implementation("eager")
    example = (torch.ones((1, 16), dtype=torch.long), torch.zeros((1, 16), dtype=torch.long))
    pieces = torch.export.Dim("pieces", min=2, max=512)
    program = torch.onnx.export(
        network,
        example,
        input_names=["ids", "types"],
        output_names=["outputs"],
        dynamic_shapes=({1: pieces}, {1: pieces}),
    )
    model = program.model_proto
    # The exporter notes each node's stack trace, with the paths of the machine that ran it.
    for part in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output):
        del part.metadata_props[:]
    del model.graph.value_info[:]
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, f"{folder}/full.onnx")
        quantize_dynamic(
            f"{folder}/full.onnx",
            target,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
