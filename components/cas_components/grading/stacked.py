import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from pydantic import Field

from cas_components.grader_models.answer_features import AnswerFeatures, AnswerReader
from cas_components.grader_models.label_scale import GoldLabel, GraderParameters
from cas_components.grader_models.migrations import migrate_stacked_state
from cas_components.grader_models.near_duplicates import NearDuplicateIndex
from cas_components.grader_models.priors import PriorPrediction, read_priors
from cas_components.grader_models.rewordings import RewordingReader
from cas_components.grader_models.stacked_state import StackedGraderState
from cas_components.grader_models.verdicts import compare_with_teacher
from cas_components.lang import get_language
from cas_pipeline.assessment.grading.review import MIN_CONFIDENCE, ReviewPolicy, ReviewReason, read_review_reason
from cas_pipeline.cas import Cas, StringArray
from cas_pipeline.engine import Learner, Reads, Writes
from cas_pipeline.layers.assessment import GoldGrade, GradeScale, TargetGrade
from cas_pipeline.layers.kinds import KindVerdict
from cas_pipeline.learning.stacked.predictor import Prediction

type Record = tuple[AnswerFeatures, GoldLabel] | None


class StackedGrader(Learner[Record, StackedGraderState]):
    """Grades with the shipped model, corrected by the teachers' grades: across questions, and for each question.

    It writes one grade, for the best-matching target. The confidence is calibrated on held-out examples.
    An empty answer is graded as incorrect, and is not used for training.
    """

    pretrained = True
    state_version = 3

    read_answer = AnswerReader()
    read_rewordings = RewordingReader()
    gold = Reads(GoldGrade, optional=True)
    verdicts = Reads(KindVerdict, optional=True)
    grades = Writes(TargetGrade)
    scales = Writes(GradeScale)

    use: tuple[str, ...] = Field(("*",), min_length=1)
    """The features to grade by: their names, patterns such as overlap.*, or types. They must include the prior's."""
    priors: Path | None = None
    """A file from tools/train_priors.py that replaces the shipped model."""

    def collect(self, cas: Cas) -> Record:
        gold, (answer, targets) = self.gold.first(cas), self.read_answer(cas, self.use)
        if not (gold and gold.label and targets and answer.text):
            return None
        overruled_evidence, is_settled = compare_with_teacher(self.verdicts(cas), gold.share)
        rewordings = self.read_rewordings(cas, answer)
        return answer, GoldLabel(gold.label, gold.share, gold.unlabelled, overruled_evidence, is_settled, rewordings)

    def fit(self, records: Sequence[Record]) -> StackedGraderState:
        return self.refine(StackedGraderState(priors=read_priors(self.priors)), records)

    def refine(self, state: StackedGraderState, records: Sequence[Record]) -> StackedGraderState:
        return state.add_examples(*zip(*filter(None, records), strict=True)) if any(records) else state

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        return migrate_stacked_state(fields, version)

    def apply(self, state: StackedGraderState, cases: Sequence[Cas]) -> None:
        groups = defaultdict(list)
        for cas in cases:
            answer, targets = self.read_answer(cas, self.use)
            if targets:
                groups[answer.question].append((cas, answer, targets))
        for question, group in groups.items():
            answers, golds_by_text = [answer for _, answer, _ in group], state.get_golds_by_text(question)
            priors = state.predict_priors(answers)
            grades, scale = _grade_answers(state, answers, priors), _describe_scale(state, question)
            examples = NearDuplicateIndex(state.get_analyzed_examples(question), get_language(cases[0].language))
            for (cas, answer, targets), prior, grade in zip(group, priors, grades, strict=True):
                self.scales.add(cas, scale.create_structure(self.read_rewordings(cas, answer)))
                if golds := golds_by_text.get(answer.text):
                    grade = _grade_duplicate(golds)
                elif not answer.text:
                    grade = TargetGrade(None, scale.incorrect, 0.0, 1.0)
                else:
                    findings = {
                        ReviewReason.NO_REFERENCE: not (scale.example_count or answer.has_reference),
                        ReviewReason.ALTERED_EXAMPLE: grade.confidence >= MIN_CONFIDENCE
                        and examples.alters_example((answer.forms, answer.lemmas), grade.share),
                    }
                    ReviewPolicy().mark_grade(grade, findings, read_review_reason(grade))
                grade.target = targets[prior.target_index]
                self.grades.add(cas, grade)


class _ScaleDescription(NamedTuple):
    """The values of a question's `GradeScale`, of which each CAS needs its own."""

    correct: str
    incorrect: str
    example_count: int
    partial: str | None
    overruled_evidence: list[str]
    has_enough_examples: bool
    accepted_rewordings: set[str]

    def create_structure(self, rewordings: Sequence[str]) -> GradeScale:
        wording = "accepted" if rewordings and self.accepted_rewordings.issuperset(rewordings) else None
        overruled = StringArray(self.overruled_evidence) if self.overruled_evidence else None
        learned = "sufficient" if self.has_enough_examples else None
        return GradeScale(self.correct, self.incorrect, self.example_count, self.partial, overruled, learned, wording)


def _describe_scale(state: StackedGraderState, question: str) -> _ScaleDescription:
    labels, golds = state.scale.label_set, list(chain.from_iterable(state.get_golds_by_text(question).values()))
    return _ScaleDescription(
        correct=labels.get_label_for_share(1),
        incorrect=labels.incorrect,
        example_count=state.count_examples(question),
        partial=labels.get_label_for_share(0.5) if state.golds else None,
        overruled_evidence=sorted({gold.overruled_evidence for gold in golds} - {""}),
        has_enough_examples=state.has_enough_examples(question),
        accepted_rewordings={key for gold in golds if gold.share >= 1 for key in gold.rewordings},
    )


def _grade_by_prior(state: StackedGraderState, answer: AnswerFeatures, prior: PriorPrediction) -> TargetGrade:
    share, has_marks = prior.share, answer.marked_shares[prior.target_index] is not None
    if levels := answer.stated_scale.rubric_shares:
        share = min((0.0, *levels), key=lambda level: abs(level - prior.share))
    is_correct = share >= 1
    label, share = ("correct" if is_correct else "incorrect"), round(share, 6)
    if state.golds:
        label, share = state.scale.decode_prior(share, has_marks or bool(levels))
    grade = TargetGrade(None, label, share, round(prior.probability if is_correct else 1 - prior.probability, 3))
    findings = {
        ReviewReason.ESTIMATED_SCORE: state.parameters.untrained_estimate_floor < share < 1,
        ReviewReason.FEW_EXAMPLES: True,
    }
    return ReviewPolicy().mark_grade(grade, findings)


def _grade_answers(
    state: StackedGraderState, answers: Sequence[AnswerFeatures], priors: Sequence[PriorPrediction]
) -> list[TargetGrade]:
    """Grade answers to one question."""
    if not state.example_count:
        return list(map(partial(_grade_by_prior, state), answers, priors, strict=True))
    return list(map(partial(_grade_by_model, state), answers, priors, state.predict(answers, priors), strict=True))


def _grade_by_model(
    state: StackedGraderState, answer: AnswerFeatures, prior: PriorPrediction, prediction: Prediction
) -> TargetGrade:
    scale, marked_share = state.scale, answer.marked_shares[prior.target_index]
    label, share, confidence = scale.decode_prediction(prediction)
    has_own_examples = state.has_own_examples(answer.question)
    has_examples = state.has_enough_examples(answer.question) if answer.has_target else has_own_examples
    findings = {ReviewReason.FEW_EXAMPLES: not (has_examples and _has_sufficient_evidence(state, answer, prior, share))}
    trusts_model = has_own_examples or (has_examples and scale.has_partial_credit)
    if not (trusts_model or marked_share is None or round(marked_share, 6) == share):
        marked_label = scale.label_set.get_label_for_share(marked_share)
        confidence = min(round(1 - confidence, 3), 0.5)
        grade = TargetGrade(None, marked_label, round(marked_share, 6), confidence)
        findings[ReviewReason.SCORED_BY_MARKS] = True
    elif not has_examples and answer.has_target and confidence < state.parameters.min_override_confidence:
        return _grade_by_prior(state, answer, prior)
    else:
        grade = TargetGrade(None, label, share, confidence)
        findings[ReviewReason.ESTIMATED_SCORE] = not prediction.levels.size and scale.has_wide_range(label)
        findings[ReviewReason.LLM_UNSUPPORTED] = share > 0 and _depends_only_on_llm(
            answer, prior, prediction, state.parameters
        )
    return ReviewPolicy(min_confidence=prediction.threshold).mark_grade(grade, findings)


def _has_sufficient_evidence(
    state: StackedGraderState, answer: AnswerFeatures, prior: PriorPrediction, share: float
) -> bool:
    """Test whether the question's examples suffice for `share`. Overruling a confident prior takes more of them."""
    is_protected = answer.has_target and prior.probability >= state.parameters.min_protected_probability
    if is_protected and share < prior.share:
        return state.count_examples(answer.question) >= state.parameters.min_deduction_examples
    return state.has_informative_examples(answer.question)


def _depends_only_on_llm(
    answer: AnswerFeatures, prior: PriorPrediction, prediction: Prediction, parameters: GraderParameters
) -> bool:
    """An answer can persuade a language model, but not the comparison with the target and the graded answers."""
    matches_target = answer.has_target and prior.lexical_logit >= parameters.min_lexical_logit
    return not (math.isnan(answer.llm_share) or matches_target or prediction.support >= parameters.min_example_support)


def _grade_duplicate(golds: Sequence[GoldLabel]) -> TargetGrade:
    """Return the most frequent of the teachers' labels for an identical answer. A tie goes to the latest."""
    [(label, count)] = Counter(gold.label for gold in reversed(golds)).most_common(1)
    share = fmean(gold.share for gold in golds if gold.label == label)
    grade = TargetGrade(None, label, round(share, 9), round(count / len(golds), 3), taught=True)
    has_conflict = len({(gold.label, gold.share) for gold in golds}) > 1
    return ReviewPolicy().mark_grade(grade, {ReviewReason.CONFLICTING_DUPLICATES: has_conflict})
