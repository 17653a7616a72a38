"""The maximum score of the test that each attempt belongs to, including the questions that it has no row for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.readers.columns import ALIASES, MAX_TOTAL
from cas_pipeline.assessment.readers.key import AnswerKey
from cas_pipeline.assessment.readers.students import Attempt, get_cell, group_attempts
from cas_pipeline.io.tables.cells import format_cell, normalize_header, parse_number
from cas_pipeline.io.tables.grid import parse_location
from cas_pipeline.notes import add_note

_MAX_TOTAL_HEADER = normalize_header(MAX_TOTAL)

type QuestionSet = frozenset[Question]


class _Section(NamedTuple):
    """A set of rows whose students were all asked the same questions."""

    table: str = ""
    group: str = ""
    wide_row: str = ""
    """The location of a row of a wide table. Such a row lists all questions that its student was asked."""


def compute_maxima(answers: Sequence[Answer], attempts: Sequence[Attempt]) -> list[float]:
    """Return the maximum score of each of `attempts`: its column `max_total`, or else the sum over its test.

    Only the columns of `answers` are used, so a grade table that is read back gives the same result.
    """
    sections = [_Section(group=get_cell(answer, ALIASES["test"])) for answer in answers]
    return _sum_points(answers, attempts, _infer_tests(answers, attempts, sections))


def add_max_totals(answers: Sequence[Answer], key: AnswerKey | None) -> list[Answer]:
    """Return `answers`, with the column `max_total` if `compute_maxima` could not derive it from their columns.

    That is the case if the maximum depends on the table that a row came from, or on questions of `key` that no row
    answers.
    """
    locations = [parse_location(answer.source) for answer in answers]
    unanswered = key.find_unanswered({answer.question for answer in answers}) if key else []
    is_single_long_table = len({table for table, _ in locations}) < 2 and not any(row for _, row in locations)
    if (is_single_long_table and not unanswered) or not (attempts := group_attempts(answers)):
        return list(answers)
    sections = [
        _Section(location.table, get_cell(answer, ALIASES["test"]), location.wide_row)
        for answer, location in zip(answers, locations, strict=True)
    ]
    tests = _infer_tests(answers, attempts, _pool_single_students(attempts, sections) if key else sections)
    unanswered_points = 0.0
    if key and unanswered and not all(_get_stated_maximum(answers, attempt) for attempt in attempts):
        effect = "are not part of the maximum of this input"
        if len(set(tests)) == 1 and not all(section.wide_row for section in sections):
            effect = "count as 0 points in every total"
            unanswered_points = sum(entry.max_score for entry in unanswered)
        names = ", ".join(repr(entry.name[:40]) for entry in unanswered[:10]) + (", ..." if unanswered[10:] else "")
        add_note(f"Questions of the key that no row or column answers {effect}: {names}.")
    maxima = _sum_points(answers, attempts, tests, unanswered_points)
    if not unanswered and maxima == compute_maxima(answers, attempts):
        return list(answers)
    result = list(answers)
    for attempt, maximum in zip(attempts, maxima, strict=True):
        for index in attempt.indices:
            if (columns := answers[index].columns) and not get_cell(answers[index], (_MAX_TOTAL_HEADER,)):
                other_columns = {name: columns[name] for name in columns if normalize_header(name) != _MAX_TOTAL_HEADER}
                result[index] = replace(answers[index], columns={**other_columns, MAX_TOTAL: format_cell(maximum)})
    return result


def _get_stated_maximum(answers: Sequence[Answer], attempt: Attempt) -> float:
    """Return the largest `max_total` among the rows of `attempt`, or 0 if none has one."""
    cells = {get_cell(answers[index], (_MAX_TOTAL_HEADER,)): answers[index].source for index in attempt.indices}
    return max(parse_number(cell, MAX_TOTAL, source) or 0.0 for cell, source in cells.items())


def _sum_points(
    answers: Sequence[Answer], attempts: Sequence[Attempt], tests: Sequence[QuestionSet], extra_points: float = 0.0
) -> list[float]:
    points: dict[Question, float] = defaultdict(float)
    for answer in answers:
        points[answer.question] = max(points[answer.question], answer.max_score)
    test_points = {test: sum(points[question] for question in test) for test in set(tests)}
    maxima = []
    for attempt, test in zip(attempts, tests, strict=True):
        attempt_answers = [answers[index] for index in attempt.indices]
        answered_points = sum(answer.max_score for answer in attempt_answers)
        missing_points = test_points[test] - sum(points[answer.question] for answer in attempt_answers) + extra_points
        stated = _get_stated_maximum(answers, attempt)
        maxima.append(round(max(stated, answered_points) if stated else answered_points + missing_points, 4))
    return maxima


def _pool_single_students(attempts: Sequence[Attempt], sections: Sequence[_Section]) -> list[_Section]:
    """Merge the long tables that hold one student each, since such a table does not show what was asked."""
    students: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for attempt in attempts:
        for index in attempt.indices:
            students[sections[index].table].add((attempt.student, attempt.student_id))
    return [
        section if section.wide_row or len(students[section.table]) > 1 else section._replace(table="")
        for section in sections
    ]


def _infer_tests(
    answers: Sequence[Answer], attempts: Sequence[Attempt], sections: Sequence[_Section]
) -> list[QuestionSet]:
    """Return the questions of each attempt's test: those of its sections, extended to the largest such superset."""
    answered: dict[_Section, dict[int, set[Question]]] = defaultdict(lambda: defaultdict(set))
    for attempt_index, attempt in enumerate(attempts):
        for index in attempt.indices:
            answered[sections[index]][attempt_index].add(answers[index].question)
    asked: list[QuestionSet] = [frozenset()] * len(attempts)
    for by_attempt in answered.values():
        for attempt_indices, questions in _split_disjoint_tests(by_attempt):
            for index in attempt_indices:
                asked[index] = asked[index] | questions if asked[index] else questions
    tables: dict[QuestionSet, set[str]] = defaultdict(set)
    for attempt, questions in zip(attempts, asked, strict=True):
        tables[questions].update(sections[index].table for index in attempt.indices)
    candidates = sorted(tables, key=len, reverse=True)

    @cache
    def find_superset(questions: QuestionSet, wide_tables: frozenset[str]) -> QuestionSet:
        """The header of a wide table is complete, so only a test that includes `wide_tables` can extend it."""
        larger_tests = takewhile(lambda test: len(test) > len(questions), candidates)
        return next((test for test in larger_tests if questions < test and wide_tables <= tables[test]), questions)

    return [
        find_superset(questions, frozenset(sections[i].table for i in attempt.indices if sections[i].wide_row))
        for attempt, questions in zip(attempts, asked, strict=True)
    ]


def _split_disjoint_tests(by_attempt: Mapping[int, set[Question]]) -> list[tuple[list[int], QuestionSet]]:
    """Return the attempt indices and the questions of each test in one section.

    Groups of students that share no question took different tests, provided that each group has several attempts and
    several questions. Otherwise the missing rows are more likely to be skipped questions.
    """
    component_of: dict[Question, set[Question]] = {}
    for questions in by_attempt.values():
        connected = {id(members): members for question in questions if (members := component_of.get(question))}
        merged, *others = sorted(connected.values(), key=len, reverse=True) or [set()]
        for question in questions.union(*others):
            merged.add(question)
            component_of[question] = merged
    components: dict[int, tuple[list[int], set[Question]]] = {}
    for index, questions in by_attempt.items():
        component = component_of[next(iter(questions))]
        components.setdefault(id(component), ([], component))[0].append(index)
    if all(len(indices) > 1 and len(questions) > 1 for indices, questions in components.values()):
        return [(indices, frozenset(questions)) for indices, questions in components.values()]
    return [(list(by_attempt), frozenset(component_of))]
