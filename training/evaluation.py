"""Calibrate and measure exported starters, through the same code that scores users' text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from math import ceil, sqrt
from typing import Any, SupportsFloat

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import cohen_kappa_score, f1_score

from app.core.language.segmenting import whole_turns
from app.core.language.words import count_words
from app.core.models import details
from app.core.models.intervals import LEVEL, Interval, error_terms
from app.core.models.starters import Starter
from app.core.transcript import Narrative, Role, Segment, Turn
from training.corpora import Conversation, Memory

TOTALS = {"internal": details.INTERNAL, "external": details.EXTERNAL, "semantic": ("semantic",)}


class ScoredMemory:
    """A labelled narrative beside the model's reading of its clauses."""

    def __init__(self, starter: Starter, memory: Memory) -> None:
        self.memory = memory
        turn = Turn("", Role.PARTICIPANT, memory.text)
        narrative = Narrative(memory.participant, cue=memory.cue, turns=[turn])
        spans = [Segment(0, 0, len(memory.text)), *(Segment(0, a, b) for a, b, _ in memory.clauses)]
        whole, *self.clauses = starter.predict(narrative, spans)
        self.expected = whole.expected

    def predicted(self, codes: Sequence[str]) -> float:
        return sum(self.expected[code] for code in codes)

    def labelled(self, codes: Sequence[str]) -> int:
        return sum(code in codes for *_, found in self.memory.clauses for code in found)


def calibrate(scored: Sequence[ScoredMemory]) -> dict[str, dict[str, Any]]:
    return {name: asdict(_interval(scored, codes)) for name, codes in TOTALS.items()}


def _interval(scored: Sequence[ScoredMemory], codes: Sequence[str]) -> Interval:
    """Fit the variance's shape by likelihood, then its scale by the conformal quantile."""
    terms = np.array([error_terms(codes, one.expected) for one in scored])
    errors = np.array([one.labelled(codes) - one.predicted(codes) for one in scored])

    def cost(logs: np.ndarray) -> float:
        variance = terms @ np.exp(logs)
        return float((np.log(variance) + errors**2 / variance).sum())

    weights = np.exp(minimize(cost, np.log([0.1, 0.1, 0.1]), bounds=[(-12, 3)] * 3).x)
    standard = errors / np.sqrt(terms @ weights)
    quantile = np.sort(np.abs(standard))[ceil((len(scored) + 1) * LEVEL) - 1]

    by_participant = defaultdict(list)
    for one, error in zip(scored, standard, strict=True):
        by_participant[one.memory.participant].append(error)
    products = [a * b for own in by_participant.values() for a, b in combinations(own, 2)]
    # Few participants gave several narratives, so take the estimate plus its standard error.
    correlation = np.clip(np.mean(products) + 1 / sqrt(len(products)), 0, 1)
    return Interval(codes, (weights * quantile**2).round(5).tolist(), round(float(correlation), 3))


def measure_details(
    scored: Sequence[ScoredMemory], calibration: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    report: dict[str, Any] = {"narratives": len(scored)}
    words = [count_words(one.memory.text) for one in scored]
    for name, codes in TOTALS.items():
        labelled = np.array([one.labelled(codes) for one in scored])
        predicted = np.array([one.predicted(codes) for one in scored])
        interval = Interval(**calibration[name])
        low, high = np.transpose([interval.bounds([one.expected]) for one in scored])
        report[name] = _rounded(
            r=np.corrcoef(labelled, predicted)[0, 1],
            error_sd=np.sqrt(np.mean((labelled - predicted) ** 2)) / labelled.std(),
            coverage=np.mean((low <= labelled) & (labelled <= high)),
            word_count_r=np.corrcoef(labelled, words)[0, 1],
        )
    sides = [
        (
            2 * sum(code in details.INTERNAL for code in found) >= len(found),
            2 * sum(clause.expected[c] for c in details.INTERNAL) >= sum(clause.expected.values()),
        )
        for one in scored
        for (*_, found), clause in zip(one.memory.clauses, one.clauses, strict=True)
        if found
    ]
    exact = [
        sorted(found) == sorted(clause.suggestion)
        for one in scored
        for (*_, found), clause in zip(one.memory.clauses, one.clauses, strict=True)
    ]
    kappa = cohen_kappa_score(*zip(*sides, strict=True))
    return report | _rounded(clause_kappa=kappa, suggestion_exact=np.mean(exact))


def measure_counselling(starter: Starter, conversations: Sequence[Conversation]) -> dict[str, Any]:
    pairs = defaultdict(list)
    for conversation in conversations:
        narrative = Narrative("", turns=conversation.turns)
        predictions = starter.predict(narrative, whole_turns(narrative.turns))
        for turn, code, found in zip(narrative.turns, conversation.codes, predictions, strict=True):
            if turn.role is Role.INTERVIEWER:
                pairs["counsellor"].append((code, found.code))
            elif code != "AMB":
                pairs["client"].append((_direction(code), _direction(found.code)))
    report: dict[str, Any] = {"interviews": len(conversations)}
    for name, found_pairs in pairs.items():
        truth, predicted = zip(*found_pairs, strict=True)
        labels = sorted(set(truth))
        commonest = [max(labels, key=truth.count)] * len(truth)
        report[name] = {"turns": len(truth)} | _rounded(
            macro_f1=f1_score(truth, predicted, labels=labels, average="macro"),
            majority_macro_f1=f1_score(truth, commonest, labels=labels, average="macro"),
        )
    return report


def _direction(code: str) -> str:
    return {"+": "change", "-": "sustain"}.get(code[-1], code)


def _rounded(**figures: SupportsFloat) -> dict[str, float]:
    return {name: round(float(figure), 3) for name, figure in figures.items()}
