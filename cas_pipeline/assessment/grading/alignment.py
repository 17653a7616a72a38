"""The aligned words of an answer and its target, and the target's missing parts, as plain data for display."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Grade, Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.pos_tags import get_universal_pos

type Span = tuple[int, int]
type AlignedPair = tuple[Span, Span, str]
"""A span of the answer, a span of the target, and the evidence for their alignment."""

_FUNCTION_WORD_TAGS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PRON", "PUNCT", "SCONJ"})
_NOTATION_KINDS = ("number", "date", "formula")
"""They compare values, not words, and the numbers of aligned pairs would look like subscripts."""
_EVIDENCE_DESCRIPTIONS = frozendict(
    token="same word",
    spelling="misspelt",
    lemma="another form",
    type="same kind of thing",
    similarity="similar meaning",
)


class TextSegment(NamedTuple):
    text: str
    link: int = 0
    """The number of its aligned pair, from 1; 0 if it is not aligned."""
    note: str = ""
    missing: bool = False


class AnswerAlignment(NamedTuple):
    """The exam site stores this as a JSON array, so the order of the fields must not change."""

    target: str = ""
    """The text of the target that decided the grade."""
    pairs: Sequence[AlignedPair] = ()
    missing: Sequence[Span] = ()
    """The spans of the target that the answer lacks."""

    def split_answer(self, answer: str) -> list[TextSegment]:
        """Split the text `answer` at the boundaries of its aligned spans."""
        notes = [(span, f"{self.target[begin:end]} ({evidence})") for span, (begin, end), evidence in self.pairs]
        return _split_text(answer, notes)

    def split_target(self) -> list[TextSegment]:
        """Split the target at the boundaries of its aligned and missing spans."""
        return _split_text(self.target, [(span, "") for _, span, _ in self.pairs], self.missing)


def read_alignment(cas: Cas) -> AnswerAlignment:
    """Return the alignment of the answer in `cas` with the target that decided its grade; none for a placeholder."""
    for grade in cas.select(Grade):
        if (target := grade.target) and not is_placeholder(target):
            pairs = [] if grade.kind in _NOTATION_KINDS else list(_find_aligned_phrases(cas, target))
            missing = list(_locate_phrases(get_elements(grade.missing), target.text, pairs))
            return AnswerAlignment(target.text, pairs, missing)
    return AnswerAlignment()


def _find_aligned_phrases(cas: Cas, target: Target) -> Iterator[AlignedPair]:
    """Words that are adjacent in both texts form one pair. Function words alone form none."""
    phrases: list[list[TokenAlignment]] = []
    for alignment in cas.select(TokenAlignment):
        if alignment.target is target and alignment.targetUnit:
            if phrases and _is_adjacent(phrases[-1][-1], alignment, cas.sofa_string or "", target):
                phrases[-1].append(alignment)
            else:
                phrases.append([alignment])
    for phrase in phrases:
        if not all(_is_function_word(alignment.answerUnit) for alignment in phrase):
            names = (alignment.evidence or "" for alignment in phrase)
            evidence = dict.fromkeys(_EVIDENCE_DESCRIPTIONS.get(name, name) for name in names)
            target_span = _get_target_span(phrase[0], target)[0], _get_target_span(phrase[-1], target)[1]
            yield (phrase[0].begin, phrase[-1].end), target_span, ", ".join(evidence)


def _get_target_span(alignment: TokenAlignment, target: Target) -> Span:
    unit = alignment.targetUnit or target
    return unit.begin - target.begin, unit.end - target.begin


def _is_adjacent(previous: TokenAlignment, current: TokenAlignment, answer: str, target: Target) -> bool:
    target_gap = target.text[_get_target_span(previous, target)[1] : _get_target_span(current, target)[0]]
    return answer[previous.end : current.begin].isspace() and target_gap.isspace()


def _is_function_word(unit: object) -> bool:
    return isinstance(unit, Token) and get_universal_pos(unit) in _FUNCTION_WORD_TAGS


def _locate_phrases(phrases: Sequence[str], target: str, pairs: Sequence[AlignedPair]) -> Iterator[Span]:
    """Of several occurrences of a phrase, prefer the first that consists of whole words and overlaps no other span."""
    used_spans = [span for _, span, _ in pairs]

    def compute_penalty(span: Span) -> tuple[bool, bool]:
        begin, end = span
        splits_word = target[:begin][-1:].isalnum() or target[end : end + 1].isalnum()
        return splits_word, any(begin < used_end and used_begin < end for used_begin, used_end in used_spans)

    for phrase in filter(None, phrases):
        if spans := [match.span() for match in re.finditer(re.escape(phrase), target)]:
            used_spans.append(min(spans, key=compute_penalty))
            yield used_spans[-1]


def _split_text(text: str, notes: Sequence[tuple[Span, str]], missing: Sequence[Span] = ()) -> list[TextSegment]:
    boundaries = {0, len(text)}.union(*(span for span, _ in notes), *missing)
    links = {
        offset: (number, note)
        for number, (span, note) in enumerate(notes, 1)
        for offset in boundaries.intersection(range(*span))
    }
    return [
        TextSegment(text[begin:end], *links.get(begin, (0, "")), any(start <= begin < stop for start, stop in missing))
        for begin, end in pairwise(sorted(boundaries))
    ]
