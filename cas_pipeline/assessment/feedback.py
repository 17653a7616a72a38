"""Feedback for a student on the statements of an answer, as plain data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cas_pipeline.cas import Cas
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.ontology import Extraction, Requirement, Statement


@dataclass(frozen=True, slots=True)
class Remark:
    """A statement in the answer, with its character offsets."""

    begin: int
    end: int
    text: str
    reason: str = ""
    """Why the statement is incorrect, in plain words. A learned extractor may give none."""


@dataclass(frozen=True, slots=True)
class Feedback:
    """The correct, incorrect and missing statements of one answer."""

    correct: tuple[Remark, ...] = ()
    incorrect: tuple[Remark, ...] = ()
    missing: tuple[str, ...] = ()
    """The required statements that the answer does not make."""

    def format_lines(self) -> list[str]:
        """Return the lines of the column `feedback`."""
        return [
            *(f"Correct: “{remark.text}”" for remark in self.correct),
            *(f"Incorrect: “{remark.text}” {remark.reason}".rstrip() for remark in self.incorrect),
            *(f"Missing: {wording}" for wording in self.missing),
        ]


def feedback_in(cas: Cas) -> Feedback | None:
    """Return the feedback on an answer that was graded with an ontology.

    Args:
        cas: The graded answer.

    Returns:
        The feedback for the target that decided the grade; None if `cas` has neither statements nor requirements.

    Example:
        `feedback_in(load_cas("out/xmi/1.xmi")).missing`
    """
    statements, requirements = cas.select(Statement), cas.select(Requirement)
    if not (statements or requirements):
        return None
    relevant = [required for grade in cas.select(Grade) for required in requirements if required.target is grade.target]
    unmet = find_unmet_requirements(relevant, statements)
    return Feedback(
        _build_remarks(statement for statement in statements if statement.correct),
        _build_remarks(statement for statement in statements if not statement.correct),
        _deduplicate_texts(required.wording or required.axiom or required.concept for required in unmet),
    )


def find_unmet_requirements(requirements: Sequence[Requirement], statements: Sequence[Extraction]) -> list[Requirement]:
    """Return the `requirements` that none of the correct `statements` meets."""
    correct = [statement for statement in statements if statement.correct]
    return [
        requirement
        for requirement in requirements
        if not any(_meets_requirement(statement, requirement) for statement in correct)
    ]


def _meets_requirement(statement: Extraction, required: Requirement) -> bool:
    """A learned statement has no axiom. It meets every requirement on its concept, or all if it has no concept."""
    if not statement.axiom:
        return not statement.concept or statement.concept.casefold() == (required.concept or "").casefold()
    has_same_terms = not required.object or {statement.concept, statement.object} == {required.concept, required.object}
    return statement.axiom == required.axiom and (has_same_terms or statement.extractor == "pattern")


def _build_remarks(statements: Iterable[Statement]) -> tuple[Remark, ...]:
    """Statements within the span of another form one remark, with all their reasons."""
    groups: list[list[Statement]] = []
    for statement in sorted(statements, key=lambda statement: (statement.begin, -statement.end)):
        if groups and statement.end <= groups[-1][0].end:
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return tuple(map(_merge_statements, groups))


def _merge_statements(group: Sequence[Statement]) -> Remark:
    outermost, reasons = group[0], _deduplicate_texts(statement.reason for statement in group)
    return Remark(outermost.begin, outermost.end, " ".join(outermost.text.split()), " ".join(reasons))


def _deduplicate_texts(texts: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(text.split()) for text in texts if text))
