"""Groups near-duplicate answers, and ranks the answers whose grades would improve the grader most."""

import math
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

lazy import numpy as np
lazy from numpy.typing import NDArray

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.data.normalization import Tolerance, get_duplicate_key, normalize_answer
from cas_pipeline.assessment.grading.prediction import GradePrediction, needs_teacher_grade
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.layers.dkpro import NamedEntity, SpellingAnomaly, Token
from cas_pipeline.pos_tags import get_universal_pos

RANKED_SHARE = 0.1
"""This share of the answers under review is ranked, or one per question, within the next two bounds."""
MIN_RANKED, MAX_RANKED = 10, 100
AUDIT_INTERVAL = 10
"""Every tenth rank goes to an audited answer, while there are any."""
MAX_CANDIDATES = 500
"""The number of groups per question, the most uncertain ones, that are considered."""
_BASE_UTILITY = 0.25
_VECTOR_SIZE, _STEM_LENGTH = 512, 5
_MIN_TYPO_LENGTH, _MIN_CAPITALIZED_TYPO_LENGTH = 5, 8


def correct_typos(cas: Cas) -> str:
    """Return the answer in `cas` with those suggestions of the spell checker applied that cannot alter its meaning."""
    text = cas.sofa_string or ""
    if not (typos := cas.select(SpellingAnomaly)):
        return text
    names_and_numbers = [token for token in cas.select(Token) if get_universal_pos(token) in ("PROPN", "NUM")]
    spans = (*names_and_numbers, *cas.select(NamedEntity))
    protected_offsets = {offset for span in spans for offset in range(span.begin, span.end)}
    for typo in reversed(typos):
        correction = next((action.replacement or "" for action in get_elements(typo.suggestions)), "")
        if typo.begin not in protected_offsets and _is_safe_correction(typo.text, correction):
            text = text[: typo.begin] + correction + text[typo.end :]
    return text


def _is_safe_correction(word: str, correction: str) -> bool:
    """A short word or a first letter may be a negation, and a capitalized word a name that the tagger has missed."""
    min_length = _MIN_CAPITALIZED_TYPO_LENGTH if word[:1].isupper() else _MIN_TYPO_LENGTH
    return word.isalpha() and len(word) >= min_length and word[0].lower() == correction[:1].lower()


def rank_answers(
    answers: Sequence[Answer],
    predictions: Sequence[GradePrediction],
    corrected_texts: Sequence[str],
    audit_ids: Container[str] = (),
) -> list[GradePrediction]:
    """Return `predictions` with `answer_group` and `grade_next`. `corrected_texts` are results of `correct_typos`."""
    groups = _group_near_duplicates(answers, corrected_texts)
    shared_groups = (indexes for indexes in groups.values() if len(indexes) > 1)
    group_numbers = {index: number for number, indexes in enumerate(shared_groups, 1) for index in indexes}
    pools: dict[Question, _CandidatePool] = defaultdict(_CandidatePool)
    for (question, text), indexes in groups.items():
        if any(answers[index].judgement for index in indexes):
            pools[question].graded_texts.append(text)
        if open_indexes := [index for index in indexes if needs_teacher_grade(answers[index], predictions[index])]:
            index = max(open_indexes, key=lambda index: _compute_uncertainty(predictions[index]))
            utility = _compute_uncertainty(predictions[index]) * (1 + math.log(len(open_indexes)))
            pools[question].candidates.append(_Candidate(utility, index, text))
    ranks = {index: rank for rank, index in enumerate(_select_batch(list(pools.values()), answers, audit_ids), 1)}
    return [
        replace(prediction, answer_group=group_numbers.get(index), grade_next=ranks.get(index))
        for index, prediction in enumerate(predictions)
    ]


def _select_batch(pools: Sequence[_CandidatePool], answers: Sequence[Answer], audit_ids: Container[str]) -> list[int]:
    """Return the indexes of the answers to grade next: the most useful ones, with audited ones in between."""
    candidates = [candidate.answer_index for pool in pools for candidate in pool.candidates]
    count = min(max(len(pools), round(RANKED_SHARE * len(candidates)), MIN_RANKED), MAX_RANKED)
    selections = chain.from_iterable(islice(pool.select_candidates(), count) for pool in pools if pool.candidates)
    batch = [candidate.answer_index for candidate in nlargest(count, selections, key=attrgetter("utility"))]
    audited = (index for index in candidates if answers[index].id in audit_ids and index not in batch)
    for position, index in zip(range(AUDIT_INTERVAL - 1, count, AUDIT_INTERVAL), list(audited), strict=False):
        batch.insert(position, index)
    return batch[:count]


def _group_near_duplicates(answers: Sequence[Answer], texts: Sequence[str]) -> dict[tuple[Question, str], list[int]]:
    groups: dict[tuple[Question, str], list[int]] = defaultdict(list)
    # The tagger may find a name in only one of two capitalizations, so both use the typo corrections of the first.
    normalized_texts: dict[Hashable, str] = {}
    for index, (answer, text) in enumerate(zip(answers, texts, strict=True)):
        if (key := get_duplicate_key(answer, Tolerance.CAPITALIZATION)) not in normalized_texts:
            normalized_texts[key] = normalize_answer(text, Tolerance.PUNCTUATION)
        groups[answer.question, normalized_texts[key]].append(index)
    return groups


def _compute_uncertainty(prediction: GradePrediction) -> float:
    """The grade of an answer that has failed teaches nothing."""
    return 0.0 if prediction.error else 1 - (prediction.confidence or 0.0) + _BASE_UTILITY


class _Candidate(NamedTuple):
    utility: float
    answer_index: int
    text: str


@dataclass
class _CandidatePool:
    """The groups of one question. Similarity to a graded or selected group lowers a candidate's utility."""

    graded_texts: list[str] = field(default_factory=list)
    candidates: list[_Candidate] = field(default_factory=list)

    def select_candidates(self) -> Iterator[_Candidate]:
        """Yield the candidates greedily, in descending order of their adjusted utility."""
        candidates = sorted(self.candidates, key=lambda candidate: -candidate.utility)[:MAX_CANDIDATES]
        vectors = _vectorize_texts([candidate.text for candidate in candidates])
        utilities = np.array([candidate.utility for candidate in candidates])
        max_similarities = (vectors @ _vectorize_texts(self.graded_texts).T).max(axis=1, initial=0)
        for graded_count in range(len(self.graded_texts), len(self.graded_texts) + len(candidates)):
            adjusted = utilities * (1.1 - max_similarities) / math.sqrt(1 + graded_count)
            best = int(adjusted.argmax())
            yield candidates[best]._replace(utility=float(adjusted[best]))
            utilities[best], max_similarities = -1, np.maximum(max_similarities, vectors @ vectors[best])


def _vectorize_texts(texts: Sequence[str]) -> NDArray[np.float32]:
    """Return unit vectors of hashed word stems, weighted by their length."""
    vectors = np.zeros((len(texts), _VECTOR_SIZE), dtype=np.float32)
    for row, text in enumerate(texts):
        for stem in {word[:_STEM_LENGTH] for word in text.split()}:
            vectors[row, crc32(stem.encode(errors="replace")) % _VECTOR_SIZE] += len(stem)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return vectors
