from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import batched, islice
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from cas_components.linguistics.text_reuse import TrigramIndex, WordSequence
from cas_components.plagiarism.passage_finder import PassageFinder
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Learner, Reads, State, Writes
from cas_pipeline.layers.assessment import Submission
from cas_pipeline.layers.style import ClassPassage, SourcePassage

MAX_POSTINGS = 30
"""The number of answers that are examined per trigram. It keeps the time linear in the size of the class."""
MIN_SHARED_TRIGRAMS = 3

_HASH_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)
_VERSION_1_FIELD_NAMES = frozendict(
    expected="expected_words", questions="question_indices", prints="hashes", holders="answer_indices"
)


class IndexedAnswer(NamedTuple):
    id: str
    student: str
    text: str
    expected_words: frozenset[str]
    hashes: NDArray[np.uint64]


class ClassIndex(State):
    """An inverted index from trigram hashes to answers."""

    ids: list[str]
    students: list[str]
    texts: list[str]
    expected_words: list[list[str]]
    """For each question, its words and those of its short targets."""
    question_indices: list[int]
    hashes: np.ndarray
    """The sorted trigram hashes of all answers."""
    answer_indices: np.ndarray
    """The answer of each of `hashes`."""

    @classmethod
    def from_answers(cls, answers: Sequence[IndexedAnswer]) -> Self:
        hashes = np.concatenate([np.empty(0, np.uint64), *(answer.hashes for answer in answers)])
        answer_indices = np.repeat(np.arange(len(answers), dtype=np.int32), [len(answer.hashes) for answer in answers])
        order = np.argsort(hashes, kind="stable")
        questions: dict[frozenset[str], int] = {}
        question_indices = [questions.setdefault(answer.expected_words, len(questions)) for answer in answers]
        return cls(
            ids=[answer.id for answer in answers],
            students=[answer.student for answer in answers],
            texts=[answer.text for answer in answers],
            expected_words=list(map(sorted, questions)),
            question_indices=question_indices,
            hashes=hashes[order],
            answer_indices=answer_indices[order],
        )

    def to_answers(self) -> list[IndexedAnswer]:
        order = np.argsort(self.answer_indices, kind="stable")
        hashes = np.split(self.hashes[order], np.searchsorted(self.answer_indices[order], range(1, len(self.ids))))
        words_by_question = list(map(frozenset, self.expected_words))
        words = [words_by_question[index] for index in self.question_indices]
        return list(map(IndexedAnswer, self.ids, self.students, self.texts, words, hashes, strict=False))

    def find_candidates(self, answer: IndexedAnswer) -> Iterator[int]:
        """Yield the indices of other students' answers, by descending number and rarity of shared trigrams."""
        starts = np.searchsorted(self.hashes, answer.hashes)
        frequencies = np.searchsorted(self.hashes, answer.hashes, side="right") - starts
        counts = np.minimum(frequencies, MAX_POSTINGS)
        postings = self.answer_indices[np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())]
        candidates, inverse, shared_counts = np.unique(postings, return_inverse=True, return_counts=True)
        order = np.argsort(-np.bincount(inverse, 1 / np.repeat(frequencies, counts), len(candidates)), kind="stable")
        for index in candidates[order[shared_counts[order] >= MIN_SHARED_TRIGRAMS]].tolist():
            is_same_answer = self.ids[index] == answer.id and self.texts[index] == answer.text
            if not (is_same_answer or (answer.student and self.students[index] == answer.student)):
                yield index


class ClassMatcher(PassageFinder[ClassPassage], Learner[IndexedAnswer | None, ClassIndex]):
    """Marks the passages that the answer shares with other students' answers, to any question.

    An index of word trigrams selects the most similar answers, and only those are compared with it. A passage that the
    answer copies from a source is not evidence against a classmate.
    """

    supervised = False
    state_version = 2

    submission = Reads(Submission, optional=True)
    source_passages = Reads(SourcePassage, optional=True)
    passages = Writes(ClassPassage)

    partners: int = Field(5, ge=1)
    """The number of most similar answers that each answer is compared with."""

    def get_passage_type(self) -> type[ClassPassage]:
        return ClassPassage

    def collect(self, cas: Cas) -> IndexedAnswer | None:
        words = WordSequence(self.passages.text(cas))
        return self._hash_answer(cas, words, self._find_attributed_words(cas, words))

    def fit(self, records: Sequence[IndexedAnswer | None]) -> ClassIndex:
        return ClassIndex.from_answers([record for record in records if record])

    def refine(self, state: ClassIndex, records: Sequence[IndexedAnswer | None]) -> ClassIndex:
        distinct = {(answer.id, answer.text): answer for answer in (*state.to_answers(), *records) if answer}
        return self.fit(list(distinct.values()))

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        return {_VERSION_1_FIELD_NAMES.get(name, name): value for name, value in fields.items()}

    def apply(self, state: ClassIndex, cases: Sequence[Cas]) -> None:
        for cas in cases:
            words = WordSequence(self.passages.text(cas))
            attributed = self._find_attributed_words(cas, words)
            if answer := self._hash_answer(cas, words, attributed):
                trigrams = set(words.iterate_trigrams())
                for other in islice(state.find_candidates(answer), self.partners):
                    index = TrigramIndex([WordSequence(state.texts[other], state.ids[other], "answer")], trigrams)
                    expected_words = answer.expected_words.union(state.expected_words[state.question_indices[other]])
                    self.passages.extend(cas, list(self.find_passages(words, index, expected_words, attributed)))

    def _hash_answer(self, cas: Cas, answer: WordSequence, attributed: set[int]) -> IndexedAnswer | None:
        """Return None if the answer has too few original words ever to be reported."""
        expected_words = self.get_expected_words(cas)
        is_original = [word not in expected_words and i not in attributed for i, word in enumerate(answer.words)]
        if sum(is_original) < self.min_words:
            return None
        submission, hashes = self.submission.first(cas) or Submission(), _hash_trigrams(answer.words, is_original)
        return IndexedAnswer(submission.answerId or "", submission.student or "", answer.text, expected_words, hashes)

    def _find_attributed_words(self, cas: Cas, answer: WordSequence) -> set[int]:
        """Return the indices of the words that match a source."""
        offsets = [offset for passage in self.source_passages(cas) for offset in passage.marks or ()]
        boundaries = [bisect_left(answer.spans, (offset,)) for offset in offsets]
        return {index for start, stop in batched(boundaries, 2, strict=True) for index in range(start, stop)}


@lru_cache(maxsize=2**17)
def _hash_word(word: str) -> int:
    return crc32(word.encode(errors="replace"))


def _hash_trigrams(words: Sequence[str], is_original: Sequence[bool]) -> NDArray[np.uint64]:
    """Return the distinct hashes of the trigrams that contain an original word."""
    hashes, mask = np.array(list(map(_hash_word, words)), dtype=np.uint64), np.array(is_original, dtype=bool)
    first, second, third = _HASH_MULTIPLIERS
    combined = hashes[:-2] * first + hashes[1:-1] * second + hashes[2:] * third
    return np.unique(combined[mask[:-2] | mask[1:-1] | mask[2:]])
