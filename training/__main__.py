"""Train, export, calibrate and measure the starters: `python -m training DATA`."""

import argparse
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from app.core.codebook import BuiltIn
from app.core.models import counselling, details
from app.core.models.cards import Card
from app.core.models.starters import Starter
from app.core.transcript import Language
from app.paths import WEIGHTS
from training import corpora, evaluation

LANGUAGE = Language.ENGLISH


def train(name: BuiltIn, data: Path, folder: Path) -> None:
    from training import counselling, details, network  # These need PyTorch; measuring does not.

    tokenizer = network.base_tokenizer()
    if name is BuiltIn.AUTOBIOGRAPHICAL:
        trained = details.train(corpora.memories(data)["train"], tokenizer)
    else:
        trained = counselling.train(corpora.conversations(data)["train"], tokenizer)
    network.export(trained, folder / f"{name}-{LANGUAGE}.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def describe(name: BuiltIn, data: Path, folder: Path) -> Card:
    """Calibrate and measure a starter on data that it was not trained on."""
    starter = Starter(name, LANGUAGE, folder)
    version = hashlib.sha256((folder / f"{name}-{LANGUAGE}.onnx").read_bytes()).hexdigest()[:12]
    if name is BuiltIn.MOTIVATIONAL:
        held_out = corpora.conversations(data)  # The test part alone is five interviews.
        report = evaluation.measure_counselling(starter, held_out["validation"] + held_out["test"])
        return Card(name, version, LANGUAGE, list(counselling.CODES), {}, report)
    parts = corpora.memories(data)
    calibration = evaluation.calibrate(
        [evaluation.ScoredMemory(starter, memory) for memory in parts["validation"]]
    )
    scored = [evaluation.ScoredMemory(starter, memory) for memory in parts["test"]]
    report = evaluation.measure_details(scored, calibration)
    return Card(name, version, LANGUAGE, list(details.CODES), calibration, report)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds details/ and annomi/")
    parser.add_argument("--only", type=BuiltIn, choices=list(BuiltIn))
    parser.add_argument("--folder", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--measure", action="store_true", help="keep the weights, redo the cards")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else BuiltIn:
        if not arguments.measure:
            train(name, arguments.data, arguments.folder)
        card = describe(name, arguments.data, arguments.folder)
        text = json.dumps(asdict(card), indent=2)
        (arguments.folder / f"{name}-{LANGUAGE}.json").write_text(text + "\n", encoding="utf-8")
        print(card.name, json.dumps(card.evaluation, indent=2))


if __name__ == "__main__":
    main()
