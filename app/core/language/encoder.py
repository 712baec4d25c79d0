"""Run a fine-tuned encoder through onnxruntime."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from app.core.language.tokens import Tokens, frame, windows

Floats = NDArray[np.float64]


class Encoder:
    """A network that gives a row of outputs for every word piece."""

    def __init__(self, network: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Whole narratives are spread over threads instead, which scales better.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            os.fspath(network), options, providers=["CPUExecutionProvider"]
        )
        self.tokenizer = Tokenizer.from_file(os.fspath(tokenizer))

    def read(self, prefix: Sequence[int], tokens: Tokens, size: int, margin: int) -> Floats:
        """Encode text of any length in overlapping windows.

        Windows are never batched: int8 scales are set per run, so a text's outputs would depend
        on its neighbours in the batch.
        """
        kept = []
        for read, keep in windows(len(tokens.ids), size, margin):
            ids, types = frame(prefix, tokens.ids[read])
            outputs = self._session.run(["outputs"], {"ids": ids, "types": types})[0][0]
            shift = 1 + len(prefix) - read.start
            kept.append(outputs[keep.start + shift : keep.stop + shift])
        return np.concatenate(kept, dtype=np.float64)
