"""The report on graded answers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer, Question, RubricItem
from cas_pipeline.assessment.data.kinds import BUILT_IN_KINDS, KindSource, get_kind_source
from cas_pipeline.assessment.grading.agreement import estimate_agreement
from cas_pipeline.assessment.grading.alignment import AnswerAlignment
from cas_pipeline.assessment.grading.prediction import GradePrediction, adapt_criteria
from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.assessment.outputs.review_status import describe_review_status
from cas_pipeline.assessment.outputs.totals import assign_question_names
from cas_pipeline.assessment.reports import render_report
from cas_pipeline.assessment.reports.rubrics import EvidenceSegment, find_levels, split_at_evidence

MAX_ALIGNMENT_CHARACTERS = 600_000
"""Answers are shown with their alignment, in order of priority, until that has taken this many characters."""
MARKUP_CHARACTERS = 200
"""The estimated size of one alignment's or criterion's HTML markup."""
MAX_BARS = 6
DIAGNOSIS_TEXTS = frozendict(
    {
        "correct": "",
        "missing concept": "Something is missing.",
        "extra concept": "Says more than the target.",
        "blend": "Something is missing, and something else is said.",
        "contradiction": "Contradicts the target.",
        "non-answer": "Does not answer the question.",
    }
)
RUBRIC_DIAGNOSIS_TEXTS = frozendict(
    {
        "missing concept": "",
        "extra concept": "Copies the reading text.",
        "contradiction": "Says something that the rubric or the key rules out.",
    }
)
"""For a question without a target. What is missing is either listed with the criteria, or unknown."""
KIND_SOURCE_TEXTS = frozendict(
    {
        KindSource.INFERRED: "inferred",
        KindSource.IMPLIED: "implied by the key",
        KindSource.KEY: "stated in the key",
        KindSource.TEACHER: "corrected by a teacher",
    }
)


@dataclass
class ReportEntry:
    answer: Answer
    prediction: GradePrediction
    row: Row
    number: int
    """The answer's position in the input, from 1."""
    alignment: AnswerAlignment | None = None
    """None if the answer is shown without its target and the wording of its rubric."""

    def describe_diagnosis(self) -> str:
        """Return a sentence, or nothing. An incorrect statement contradicts the ontology, not necessarily a target."""
        diagnosis, feedback = self.prediction.diagnosis, self.prediction.feedback
        if diagnosis == "contradiction" and feedback and (count := len(feedback.incorrect)):
            return "Makes an incorrect statement." if count == 1 else f"Makes {count} incorrect statements."
        texts = DIAGNOSIS_TEXTS if self.answer.question.targets else DIAGNOSIS_TEXTS | RUBRIC_DIAGNOSIS_TEXTS
        return texts.get(diagnosis, diagnosis)

    def split_at_evidence(self) -> list[EvidenceSegment]:
        return split_at_evidence(self.answer.plain_text, self.prediction.criteria)

    def find_levels(self) -> list[RubricItem]:
        return find_levels(self.answer.question.levels, self.row["score"])

    def get_sort_key(self) -> tuple[bool, bool, float, float]:
        """Answers to review sort first, and those that a teacher has graded last."""
        is_teacher_grade = self.answer.latest_judgement is not None
        confidence = 0 if is_teacher_grade else self.row["confidence"] or 0
        return not self.row["review"], is_teacher_grade, self.prediction.grade_next or math.inf, confidence


class QuestionSection(NamedTuple):
    name: str
    question: Question
    entries: list[ReportEntry]
    groups: list[list[ReportEntry]]
    """`entries` grouped by near-duplicates, each group led by its entry with the highest priority."""

    @property
    def kind(self) -> str:
        """Empty if the pipeline has no kinds and none is stated."""
        return str(self.entries[0].row["kind"])

    def describe_kind_source(self) -> str:
        return KIND_SOURCE_TEXTS[get_kind_source(self.entries[0].answer)]

    def count_reviews(self) -> int:
        return sum(entry.row["review"] for entry in self.entries)

    def compute_shares(self) -> list[float]:
        """An outdated grade may exceed a lowered maximum, and then counts as full points."""
        scored = (entry for entry in self.entries if entry.row["score"] is not None)
        return [min(entry.row["score"] / entry.answer.max_score, 1.0) for entry in scored]

    def compute_histogram(self) -> list[tuple[float, int]]:
        """Return the number of answers for each share of the points, in `MAX_BARS` bins if there are more shares."""
        counts = Counter(dict.fromkeys((0.0, 1.0), 0))
        counts.update(round(share, 3) for share in self.compute_shares())
        if len(counts) <= MAX_BARS:
            return sorted(counts.items())
        bins = Counter(round(share * (MAX_BARS - 1)) for share in self.compute_shares())
        return [(index / (MAX_BARS - 1), bins[index]) for index in range(MAX_BARS)]


def write_report(
    path: Path,
    answers: Sequence[Answer],
    predictions: Sequence[GradePrediction],
    rows: Sequence[Row],
    totals: Sequence[Row],
    pipeline_name: str,
    language: str,
    is_calibrated: bool = True,
) -> None:
    """Write the report on `answers`, given their `predictions`, their grade `rows` and the students' `totals`.

    Unless the pipeline's confidence `is_calibrated`, the report has no estimate of the final agreement.
    """
    entries = [
        ReportEntry(answer, adapt_criteria(prediction, row["score"], answer.max_score), row, number)
        for number, (answer, prediction, row) in enumerate(zip(answers, predictions, rows, strict=True), 1)
    ]
    entries.sort(key=ReportEntry.get_sort_key)
    estimate = estimate_agreement(answers, predictions)
    question_names = assign_question_names(answers)
    sections = list(_build_sections(entries, question_names))
    group_leaders = sorted((group[0] for section in sections for group in section.groups), key=ReportEntry.get_sort_key)
    ranked_entries = (entry for entry in entries if entry.row["grade_next"])
    render_report(
        "grades.html",
        path,
        rows=rows,
        estimate=estimate,
        status_lines=describe_review_status(estimate, is_calibrated),
        sections=sections,
        unaligned_count=len(group_leaders) - _attach_alignments(group_leaders),
        ranked_entries=sorted(ranked_entries, key=lambda entry: entry.row["grade_next"]),
        question_names=question_names,
        totals=totals,
        kinds=list(dict.fromkeys((*BUILT_IN_KINDS, *(section.kind for section in sections if section.kind)))),
        pipeline=pipeline_name,
        language=language,
    )


def _build_sections(entries: Sequence[ReportEntry], names: Mapping[Question, str]) -> Iterator[QuestionSection]:
    groups_by_question: dict[Question, dict[int, list[ReportEntry]]] = {question: {} for question in names}
    for entry in entries:
        # An outdated grade is never collapsed under another answer, since it needs its own confirmation.
        group_number = None if entry.answer.outdated_judgement else entry.prediction.answer_group
        groups_by_question[entry.answer.question].setdefault(group_number or -entry.number, []).append(entry)
    for question, groups in groups_by_question.items():
        members = [entry for group in groups.values() for entry in group]
        yield QuestionSection(names[question], question, members, list(groups.values()))


def _attach_alignments(entries: Sequence[ReportEntry]) -> int:
    """Set `alignment` in as many `entries` as the size limit allows, and return their number."""
    character_count = 0
    for index, entry in enumerate(entries):
        alignment = entry.prediction.alignment
        character_count += len(entry.answer.plain_text) + len(alignment.target) + MARKUP_CHARACTERS
        character_count += MARKUP_CHARACTERS * len(entry.prediction.criteria)
        if character_count > MAX_ALIGNMENT_CHARACTERS:
            return index
        # `missing` is empty where a teacher has given full points.
        entry.alignment = alignment if entry.prediction.missing else alignment._replace(missing=())
    return len(entries)
