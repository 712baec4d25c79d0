"""Cut turns into the segments that coders step through and models score."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from app.core.language.words import spoken
from app.core.transcript import Role, Segment, Turn

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc, Span, Token

_PAUSES = {",", ";", ":", "-", "--", "–", "—", "...", "…"}
# These open the object of a verb, which says little without it: "I knew | that she had left".
_COMPLEMENTS = {"that", "what", "how", "whether", "why", "like", "dass", "ob", "wie", "že"}
_FEWEST_WORDS = 2
_FEWEST_UNTAGGED_WORDS = 4
# The parser's memory grows with its input, so a very long turn goes in as several passages.
_PASSAGE = re.compile(r".{1,5000}\Z|.{1,5000}[.!?]\s|.{1,5000}\s|.{1,5000}", re.DOTALL)


def whole_turns(turns: Sequence[Turn]) -> list[Segment]:
    return [Segment(index, 0, len(turn.text)) for index, turn in enumerate(turns)]


def clauses(pipeline: "Pipeline", turns: Sequence[Turn]) -> list[Segment]:
    """Cut the participant's turns into clauses, and leave the interviewer's whole.

    Segments never overlap, begin and end at white space, and hold all else of the turn.
    """
    segments: list[Segment] = []
    for index, turn in enumerate(turns):
        cuts = {0, len(turn.text)}
        if turn.role is Role.PARTICIPANT:
            cuts.update(_cuts(pipeline, turn.text))
        for start, end in pairwise(sorted(cuts)):
            segments.append(Segment(index, start, start + len(turn.text[start:end].rstrip())))
    return segments


def _cuts(pipeline: "Pipeline", text: str) -> Iterator[int]:
    # The parser sees words and single spaces only, so marks and line wraps do not sway it.
    for passage in _PASSAGE.finditer(spoken(text)):
        runs = list(re.finditer(r"\S+", passage[0]))
        origin, position = {}, 0
        for run in runs:
            origin[position] = passage.start() + run.start()
            position += len(run[0]) + 1
        doc = pipeline(" ".join(run[0] for run in runs))
        for token in _clause_starts(doc):
            # An opening quotation mark goes with its clause.
            while token.idx not in origin and doc[token.i - 1].is_punct:
                token = doc[token.i - 1]
            cut = origin.get(token.idx, 0)
            if cut and text[cut - 1].isspace() and (passage.start() or token.i):
                yield cut


def _clause_starts(doc: "Doc") -> Iterator["Token"]:
    for sentence in doc.sents:
        if not _words(sentence):
            continue
        yield next(token for token in sentence if not token.is_punct)
        joints = [token.i for token in sentence[1:] if _is_joint(token)]
        start = sentence.start
        for joint, following in pairwise([*joints, sentence.end]):
            # "and when we left" is one clause, cut before its first word.
            if _words(doc[joint:following]) < _FEWEST_WORDS:
                following = next((j for j in joints if j > following), sentence.end)
            if _is_clause(doc[start:joint]) and _is_clause(doc[joint:following]):
                start = joint
                yield doc[joint]


def _is_joint(token: "Token") -> bool:
    """Tell whether a clause could begin here."""
    before = token.nbor(-1)
    if token.is_punct or token.lower_ in _COMPLEMENTS or before.pos_ == "CCONJ":
        return False
    if before.text in _PAUSES and before.whitespace_:
        return True
    if token.pos_ == "CCONJ":
        return token.head.pos_ in ("VERB", "AUX") and (
            token.head.tag_ != "VBG" or any(c.dep_ == "aux" for c in token.head.children)
        )
    return token.pos_ == "SCONJ" and token.head.dep_ in ("advcl", "aux", "mo")


def _is_clause(span: "Span") -> bool:
    if not span.doc[0].pos_:
        return _words(span) >= _FEWEST_UNTAGGED_WORDS
    return _words(span) >= _FEWEST_WORDS and any(map(_is_predicate, span))


def _is_predicate(token: "Token") -> bool:
    if token.pos_ not in ("VERB", "AUX") or token.dep_ == "parataxis":  # "you know", "I mean"
        return False
    return token.dep_ == "conj" or token.morph.to_dict().get("VerbForm") == "Fin"


def _words(span: "Span") -> int:
    return sum(not token.is_punct and token.pos_ != "INTJ" for token in span)
