"""The key and the maximum that a teacher's grade was given for, as stored in the column `graded_against`.

A cell reads `max 2, key 3fa9c1d2: It is less dense than water.` The checksum covers the question, its targets, its
rubric and its reading text; the excerpt is only displayed. The prefix `unconfirmed: ` marks a grade that was written as
outdated.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from cas_pipeline.assessment.data.answers import Answer, GradeBasis, Question, RubricItem
from cas_pipeline.assessment.data.normalization import normalize_cell_value
from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.tables.cells import format_cell

UNCONFIRMED_PREFIX = "unconfirmed: "
REASON_PREFIX = "The teacher's grade predates a change"
UNKNOWN_KEY = "unknown"
"""A checksum that matches no key, for a grade that is known to be outdated but has lost its basis."""

_EXCERPT_LENGTH = 120
_CELL = re.compile(r"max (?P<max_score>[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?), key (?P<checksum>\w+):? ?(?P<excerpt>.*)")


@lru_cache(maxsize=4096)
def compute_basis(question: Question, max_score: float) -> GradeBasis:
    """Return the basis of a grade given now. Spacing, item order and a spreadsheet's re-save do not affect it."""
    targets = sorted({repr(normalize_cell_value(target.text)) for target in question.targets})
    content = ascii((normalize_cell_value(question.text), normalize_cell_value(question.reading_text), targets))
    if question.has_rubric:  # Released tables and databases store the checksums of questions without a rubric.
        content += ascii((_normalize_rubric(question.levels), _normalize_rubric(question.criteria)))
    excerpt = " ".join(" | ".join(target.text for target in question.targets).split())[:_EXCERPT_LENGTH].rstrip()
    return GradeBasis(round(max_score, 9), hash_content(content, 8), excerpt)


def _normalize_rubric(items: Iterable[RubricItem]) -> list[str]:
    return sorted(repr((format_cell(float(item.points)), normalize_cell_value(item.description))) for item in items)


def format_basis(basis: GradeBasis) -> str:
    """Return `basis` as text that `parse_basis` reads."""
    return f"max {format_cell(float(basis.max_score))}, key {basis.key_checksum}: {basis.target_excerpt}".rstrip(": ")


def format_basis_cell(answer: Answer) -> str:
    """Return the `graded_against` cell of `answer`; empty if no teacher has graded it."""
    if (outdated := answer.outdated_judgement) and outdated.basis:
        return UNCONFIRMED_PREFIX + format_basis(outdated.basis)
    return format_basis(compute_basis(answer.question, answer.max_score)) if answer.judgement else ""


def parse_basis(cell: str, source: str = "") -> GradeBasis | None:
    """Return the basis in a `graded_against` cell, or None if the cell is blank."""
    if not (text := " ".join(cell.split()).removeprefix(UNCONFIRMED_PREFIX)):
        return None
    if not (match := _CELL.fullmatch(text)) or not float(match["max_score"]):
        raise UserError(
            t"The graded_against cell '{text:.60}' was edited. Restore it or empty it.",
            source,
            code="malformed-grade-basis",
        )
    return GradeBasis(float(match["max_score"]), match["checksum"], match["excerpt"])


def describe_change(answer: Answer) -> str:
    """Return why the teacher's grade of `answer` needs confirmation and how to give it; empty if it needs none."""
    if not (judgement := answer.outdated_judgement) or not (previous := judgement.basis):
        return ""
    current, changes = compute_basis(answer.question, answer.max_score), []
    if previous.max_score != current.max_score:
        changes.append(f"the maximum was {previous.max_score:g} and is now {current.max_score:g}")
    if previous.key_checksum != current.key_checksum:
        has_other_target = previous.target_excerpt not in ("", current.target_excerpt.rstrip(": "))
        changes.append(f"the target was '{previous.target_excerpt}'" if has_other_target else "the key was edited")
    can_confirm = judgement.score <= answer.max_score
    confirmation = f"set review to false to confirm {judgement.score:g} of {answer.max_score:g}"
    remedy = f"Correct it, or {confirmation}." if can_confirm else "Enter a new score."
    return f"{REASON_PREFIX}: {', and '.join(changes)}. {remedy}"
