"""Validates teachers' judgements, and derives a missing label or score."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from cas_pipeline.assessment.data.answers import Answer, Judgement
from cas_pipeline.assessment.data.grade_basis import compute_basis
from cas_pipeline.assessment.data.labels import CANONICAL_LABELS, LabelSet, get_canonical_label
from cas_pipeline.errors import OptionRef, UserError


def fill_labels_and_scores(answers: Sequence[Answer], shares: Mapping[str, float] | None = None) -> list[Answer]:
    """Return the answers with both label and score in every judgement, and one spelling for each label.

    A judgement whose basis is not the answer's key and maximum moves to `outdated_judgement`.
    """
    answers = list(map(_classify_judgement, answers))
    as_graded = list(map(_restore_graded_state, answers))
    for answer in as_graded:
        _check_scores(answer)
    labels, declared = LabelSet.from_answers(answers, shares), LabelSet(shares)
    # Outdated grades must not affect the labels of the valid ones, but may use labels of their own.
    has_outdated = any(answer.outdated_judgement for answer in answers)
    all_labels = LabelSet.from_answers(as_graded, shares) if has_outdated else labels

    def complete_judgement(judgement: Judgement | None, answer: Answer, label_set: LabelSet) -> Judgement | None:
        if judgement is None:
            return None
        if judgement.has_score and judgement.has_label:
            _check_agreement(judgement, declared.get_share(judgement.label), answer)
        return _derive_missing_part(judgement, answer, label_set)

    def complete_answer(answer: Answer, graded: Answer) -> Answer:
        if answer.outdated_judgement and (outdated := complete_judgement(graded.judgement, graded, all_labels)):
            if not outdated.has_score:  # A label means a share of the points, so its score follows the new maximum.
                outdated = replace(outdated, score=round(outdated.score / graded.max_score * answer.max_score, 9))
            return replace(answer, outdated_judgement=outdated)
        if not (answer.judgement or answer.second_judgement):
            return answer
        first = complete_judgement(answer.judgement, answer, labels)
        second = complete_judgement(answer.second_judgement, answer, labels)
        return replace(answer, judgement=first, second_judgement=second)

    return list(map(complete_answer, answers, as_graded, strict=True))


def _classify_judgement(answer: Answer) -> Answer:
    """Put the latest judgement into `judgement` or `outdated_judgement`, according to its basis."""
    if not (latest := answer.latest_judgement) or not (basis := latest.basis):
        return answer
    current = compute_basis(answer.question, answer.max_score)
    if latest.has_score and basis.max_score < latest.score <= current.max_score:
        # The score was typed for the raised maximum, which the table did not show yet.
        latest = replace(latest, basis=replace(basis, max_score=current.max_score))
    if latest.basis == current:
        return replace(answer, judgement=latest, outdated_judgement=None)
    return replace(answer, judgement=None, second_judgement=None, outdated_judgement=latest)


def _restore_graded_state(answer: Answer) -> Answer:
    """Return `answer` with an outdated judgement as its judgement, and with the maximum that it was given for."""
    if not (outdated := answer.outdated_judgement) or not outdated.basis:
        return answer
    return replace(answer, judgement=outdated, max_score=outdated.basis.max_score)


def is_same_grade(first: Judgement | None, second: Judgement | None) -> bool:
    """Return whether two judgements agree. A part that was derived in both does not count."""
    if first is None or second is None:
        return first is second
    compares_labels, compares_scores = first.has_label or second.has_label, first.has_score or second.has_score
    if compares_labels and get_canonical_label(first.label) != get_canonical_label(second.label):
        return False
    return not compares_scores or math.isclose(first.score, second.score)


def _derive_missing_part(judgement: Judgement, answer: Answer, labels: LabelSet) -> Judgement:
    """Parts that were derived before are derived again, since max_score or a label's share may have changed."""
    label, score = judgement.label, judgement.score
    if not judgement.has_score:
        if (share := labels.get_share(label)) is None:
            raise _create_unknown_label_error(label, answer)
        score = round(share * answer.max_score, 9)
    label = labels.get_spelling(label) if judgement.has_label else labels.get_label_for_share(score / answer.max_score)
    return replace(judgement, label=label, score=score)


def _check_scores(answer: Answer) -> None:
    max_score = answer.max_score
    for judgement in (answer.judgement, answer.second_judgement):
        if judgement and judgement.has_score and not 0 <= (score := judgement.score) <= max_score:
            raise UserError(
                t"The score {score:g} is not between 0 and the maximum of {max_score:g}. "
                t"Correct it, or give the question's points in the column max_score.",
                answer.source,
                code="score-out-of-range",
            )


def _check_agreement(judgement: Judgement, share: float | None, answer: Answer) -> None:
    """Only opposites conflict, since a teacher may deduct points from a correct answer."""
    label, score, max_score = judgement.label, judgement.score, answer.max_score
    if share is None and _find_similar_label(label):
        raise _create_unknown_label_error(label, answer)
    if (share, score) in ((1, 0), (0, max_score)):
        raise UserError(
            t"The label '{label}' contradicts the score, {score:g} of {max_score:g}. "
            t"Correct one of them, or empty it so that it follows the other.",
            answer.source,
            code="label-contradicts-score",
        )


@lru_cache(maxsize=1024)
def _find_similar_label(label: str) -> str:
    """Return the known label of which `label` may be a misspelling, or an empty string."""
    return "".join(get_close_matches(label.casefold(), CANONICAL_LABELS, n=1, cutoff=0.85))


def _create_unknown_label_error(label: str, answer: Answer) -> UserError:
    suggestion, option = _find_similar_label(label), OptionRef("labels", {label[:60]: 0.5})
    hint = t"Did you mean '{suggestion}'? If not," if suggestion else t"Use one such as correct, richtig or yanlış, or"
    return UserError(
        t"The label '{label:.60}' is unknown.",
        answer.source,
        code="unknown-label",
        remedy=t"{hint} give its share of the points: {option}.",
    )
