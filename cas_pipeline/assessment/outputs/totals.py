"""The total points of each student."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.assessment.readers.maxima import compute_maxima
from cas_pipeline.assessment.readers.students import Attempt, group_attempts
from cas_pipeline.notes import add_note

TOTAL_COLUMNS = ("score", "max_score", "percent", "answers", "to_review")
MAX_QUESTION_COLUMNS = 100
"""With more questions than this, there is no column for each."""


def assign_question_names(answers: Sequence[Answer]) -> dict[Question, str]:
    """Return a unique column name for each question: its id, or else Q1, Q2 and so on."""
    names: dict[Question, str] = {}
    used_names = {"student", "student_id", "attempt", *TOTAL_COLUMNS}
    for number, question in enumerate(dict.fromkeys(answer.question for answer in answers), 1):
        name = question.id or f"Q{number}"
        while name in used_names:
            name = f"{name} ({number})"
        used_names.add(name)
        names[question] = name
    return names


def compute_totals(answers: Sequence[Answer], rows: Sequence[Row]) -> list[Row]:
    """Return one row per student and attempt, in input order.

    `rows` are the grade rows of `answers`. `max_score` is the maximum of the test, so a question without a row and an
    answer that failed both count as 0 points.
    """
    question_columns, rows = assign_question_names(answers), list(map(_cap_score, answers, rows, strict=True))
    attempts = _drop_duplicates(group_attempts(answers), answers, rows)
    _report_identities(attempts, answers)
    has_ids = any(attempt.student_id for attempt in attempts)
    has_retries = any(attempt.label != "1" for attempt in attempts)
    totals: list[Row] = []
    incomplete_count = 0
    for attempt, maximum in zip(attempts, compute_maxima(answers, attempts), strict=True):
        graded = [(answers[index], rows[index]) for index in attempt.indices]
        incomplete_count += round(sum(answer.max_score for answer, _ in graded), 4) < maximum
        totals.append(
            {
                "student": attempt.student,
                **({"student_id": attempt.student_id} if has_ids else {}),
                **({"attempt": attempt.label} if has_retries else {}),
                **_sum_scores([row for _, row in graded], maximum),
                **_get_question_scores(graded, question_columns),
            }
        )
    if incomplete_count:
        add_note(
            f"In {incomplete_count:,} of {len(totals):,} totals, questions without a row count as 0 points. If "
            "students had different questions, give each row its student's maximum in a column max_total."
        )
    return totals


def _cap_score(answer: Answer, row: Row) -> Row:
    """An outdated grade may exceed a lowered maximum, but a total must not."""
    return {**row, "score": answer.max_score} if (row["score"] or 0) > answer.max_score else row


def _drop_duplicates(attempts: Sequence[Attempt], answers: Sequence[Answer], rows: Sequence[Row]) -> list[Attempt]:
    """Remove the inferred attempts that only repeat earlier rows, as a row or file that was included twice does."""
    content_by_student: dict[tuple[str, str], set[tuple[Question, str, float | None]]] = defaultdict(set)
    unique_attempts = []
    for attempt in attempts:
        content = {(answers[index].question, answers[index].text, rows[index]["score"]) for index in attempt.indices}
        previous_content = content_by_student[attempt.student, attempt.student_id]
        source = answers[attempt.indices[0]].source
        if attempt.is_inferred and content <= previous_content:
            add_note("This row repeats an earlier answer of the same student and counts once in the totals.", source)
            continue
        if attempt.is_inferred:
            add_note(
                "The student has already answered this question, so the totals list a further attempt. If these are "
                "two students, add a column student_id.",
                source,
            )
        previous_content.update(content)
        unique_attempts.append(attempt)
    return unique_attempts


def _report_identities(attempts: Sequence[Attempt], answers: Sequence[Answer]) -> None:
    """Add a note for each name that has several ids, and for each id that has several names."""
    sources_by_name: dict[str, dict[str, str]] = defaultdict(dict)
    names_by_id: dict[str, dict[str, None]] = defaultdict(dict)
    for attempt in attempts:
        sources_by_name[attempt.student].setdefault(attempt.student_id, answers[attempt.indices[0]].source)
        if attempt.student_id:
            names_by_id[attempt.student_id] |= dict.fromkeys(answers[index].student for index in attempt.indices)
    for name, sources in sources_by_name.items():
        if len(sources) > 1 and all(sources.values()):
            listing = "; ".join(f"{student_id or 'none'} in {source}" for student_id, source in sources.items())
            add_note(f"{len(sources)} students are named '{name}'. Their student_id is {listing}.")
    for student_id, student_names in names_by_id.items():
        if len(student_names) > 1:
            listing = ", ".join(map(repr, list(student_names)[:5]))
            add_note(f"The names {listing} have the same student_id {student_id}. Check that they are one student.")


def _sum_scores(rows: Sequence[Row], maximum: float) -> dict[str, float]:
    score, review_count = sum(row["score"] or 0 for row in rows), sum(row["review"] for row in rows)
    values = round(score, 4), maximum, round(100 * score / maximum, 1), len(rows), review_count
    return dict(zip(TOTAL_COLUMNS, values, strict=True))


def _get_question_scores(graded: Sequence[tuple[Answer, Row]], names: Mapping[Question, str]) -> Row:
    if len(names) > MAX_QUESTION_COLUMNS:
        return {}
    scores = {names[answer.question]: round(row["score"], 4) for answer, row in graded if row["score"] is not None}
    return dict.fromkeys(names.values()) | scores
