"""The audit: a random sample of a test's answers, which the teacher grades however confident the grader is."""

import math
from collections.abc import Sequence
from heapq import nsmallest

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.normalization import Tolerance, normalize_answer
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.tables.grid import parse_location

AUDIT_SHARE = 0.05
MIN_AUDIT_COUNT, MAX_AUDIT_COUNT = 3, 200


def select_audit_ids(answers: Sequence[Answer]) -> set[str]:
    """Return the ids of the audited `answers`, duplicates included.

    The sample depends only on the texts, by their checksums. It is thus independent of all grades and predictions, and
    the same in each run, whatever the order of the rows.
    """
    keys = {answer.id: _get_sampling_key(answer) for answer in select_test_answers(answers)}
    distinct_keys = set(keys.values())
    count = min(max(math.ceil(AUDIT_SHARE * len(distinct_keys)), MIN_AUDIT_COUNT), MAX_AUDIT_COUNT)
    sample = set(nsmallest(count, distinct_keys, key=lambda key: hash_values(*key)))
    return {answer_id for answer_id, key in keys.items() if key in sample}


def select_test_answers(answers: Sequence[Answer]) -> list[Answer]:
    """Return `answers` without the tables that arrived fully graded, such as last year's, unless all did.

    A grade table does not record which input a row came from, so none of its rows that arrived graded is selected.
    """
    pairs = [(parse_location(answer.source).table, answer) for answer in answers]
    test_tables = {table for table, answer in pairs if _arrived_ungraded(answer) and not answer.is_from_grade_table}
    return [answer for table, answer in pairs if table in test_tables or _arrived_ungraded(answer)] or list(answers)


def _arrived_ungraded(answer: Answer) -> bool:
    return not answer.judgement or answer.is_graded_in_review


def _get_sampling_key(answer: Answer) -> tuple[str, str]:
    return answer.question.text or answer.question.id, normalize_answer(answer.plain_text, Tolerance.CASE)
