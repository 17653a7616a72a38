"""The passages that an answer shares with another text, as plain data for tables and for display."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.cas import IntegerArray, get_elements
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.job import Job
from cas_pipeline.layers.style import SharedPassage

MATCH_COLUMNS = (
    *("id", "student", "question_id", "kind", "other", "other_student"),
    *("words", "share", "passages", "longest"),
)
_CONTEXT_LENGTH = 50
"""The number of characters that are displayed on each side of a passage."""

type Spans = list[tuple[int, int]]
type Segments = list[tuple[str, bool]]
"""Consecutive parts of a text, each with whether it is shared."""


class Passage(NamedTuple):
    """A `SharedPassage`. `spans` refer to the answer, and `excerpt_spans` to the excerpt of the other text."""

    kind: str
    other: str
    words: int
    share: float
    spans: Spans
    excerpt: str
    excerpt_spans: Spans
    excerpt_begin: int


@dataclass(frozen=True)
class Match:
    """All passages that `answer` shares with one other text."""

    answer: Answer
    kind: str
    other: str
    classmate: Answer | None
    """The other text, if it is one of the input answers."""
    passages: Sequence[Passage]

    @property
    def words(self) -> int:
        return sum(passage.words for passage in self.passages)

    @property
    def share(self) -> float:
        return sum(passage.share for passage in self.passages)

    def to_row(self) -> dict[str, object]:
        longest = max(self.passages, key=lambda passage: passage.share).spans
        return {
            "id": self.answer.id,
            "student": self.answer.student,
            "question_id": self.answer.question.id,
            "kind": self.kind,
            "other": self.other,
            "other_student": self.classmate.student if self.classmate else "",
            "words": self.words,
            "share": round(self.share, 4),
            "passages": len(self.passages),
            "longest": self.answer.plain_text[longest[0][0] : longest[-1][1]],
        }


def extract_passages(flow: Flow, answer: Answer, job: Job) -> list[Passage]:
    return [
        Passage(
            passage.kind or "",
            passage.other or "",
            passage.words,
            passage.share,
            _read_spans(passage.marks) or [(passage.begin, passage.end)],
            passage.excerpt or "",
            _read_spans(passage.otherMarks, passage.excerptBegin),
            passage.excerptBegin,
        )
        for passage in job.cas.select(SharedPassage)
    ]


def _read_spans(array: IntegerArray | None, origin: int = 0) -> Spans:
    offsets = [offset - origin for offset in get_elements(array)]
    return list(zip(offsets[::2], offsets[1::2], strict=True))


def build_matches(answers: Sequence[Answer], passages_by_id: Mapping[str, Sequence[Passage]]) -> list[Match]:
    """Return the matches by descending word count. A pair of answers is listed once, under the larger share."""
    matches: dict[object, Match] = {}
    for match in sorted(_iter_directed_matches(answers, passages_by_id), key=lambda match: -match.share):
        ids = match.answer.id, match.other
        matches.setdefault(frozenset(ids) if match.classmate else (match.kind, ids), match)
    return sorted(matches.values(), key=lambda match: -match.words)


def _iter_directed_matches(
    answers: Sequence[Answer], passages_by_id: Mapping[str, Sequence[Passage]]
) -> Iterator[Match]:
    answers_by_id = {answer.id: answer for answer in answers}
    for answer in answers:
        passages_by_text: dict[tuple[str, str], list[Passage]] = defaultdict(list)
        for passage in passages_by_id.get(answer.id, ()):
            passages_by_text[passage.kind, passage.other].append(passage)
        for (kind, other), passages in passages_by_text.items():
            classmate = answers_by_id.get(other) if kind == "answer" else None
            # An answer in a stored model may have the same id as an input answer.
            is_same = classmate and classmate.plain_text.startswith(passages[0].excerpt, passages[0].excerpt_begin)
            yield Match(answer, kind, other, classmate if is_same else None, passages)


def split_passage(match: Match, passage: Passage) -> tuple[Segments, Segments]:
    """Return `passage` with its context, in the answer and in the other text. An ellipsis marks each truncation."""
    text, spans = match.answer.plain_text, passage.spans
    begin, end = max(0, spans[0][0] - _CONTEXT_LENGTH), min(len(text), spans[-1][1] + _CONTEXT_LENGTH)
    answer_segments = list(_split_text(text, spans, begin, end))
    if begin > 0:
        answer_segments[0] = "… " + re.sub(r"^\S*\s+", "", answer_segments[0][0]), False
    if end < len(text):
        answer_segments[-1] = re.sub(r"\s+\S*\Z", "", answer_segments[-1][0]) + "\xa0…", False
    other_segments = list(_split_text(passage.excerpt, passage.excerpt_spans, 0, len(passage.excerpt)))
    if other_segments[-1][0][-1:].isalnum():
        other_segments.append(("\xa0…", False))
    if passage.excerpt_begin > 0:
        other_segments.insert(0, ("… ", False))
    return answer_segments, other_segments


def _split_text(text: str, spans: Spans, offset: int, stop: int) -> Iterator[tuple[str, bool]]:
    for begin, end in spans:
        yield text[offset:begin], False
        yield text[begin:end], True
        offset = end
    yield text[offset:stop], False
