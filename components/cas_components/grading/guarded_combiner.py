from collections.abc import Sequence

from cas_components.grading.denied_parts import compute_undenied_share
from cas_components.grading.kind_decision import apply_verdicts, get_kind_name
from cas_components.linguistics.words import NewTokenReader
from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.assessment.grading.review import DecisionBasis, ReviewPolicy, ReviewReason, read_review_reason
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Coverage, Grade, GradeScale, PartMatch, Submission, Target, TargetGrade
from cas_pipeline.layers.focus import AlternativeMention
from cas_pipeline.layers.kinds import KindVerdict
from cas_pipeline.layers.meaning import Conflict, Difference, Evasion, Negation, Restatement
from cas_pipeline.layers.ontology import Statement
from cas_pipeline.pos_tags import CONTENT_TAGS, get_universal_pos

NON_ANSWER_CONFIDENCE = 0.99
RESTATEMENT_CONFIDENCE = 0.9
DECISIVE_CONFLICT_CONFIDENCE = 0.9
DISPUTED_CONFIDENCE = 0.6
"""The highest confidence of a grade that a safeguard disputes, if the grader has no examples for the question."""
DISPUTE_DISCOUNT = 0.9
"""The factor on the confidence of a disputed grade. It is mild, since examples show what a conflict is worth."""
MIN_CONFIDENCE_AGAINST_RESTATEMENT = 0.8
MAX_UNDISPUTED_SHARE = 0.25
"""A grade with at most this share of the points is consistent with a conflict."""
MIN_EXAMPLES_TO_OVERRULE = 20
"""With this many examples for the question, the grader's grade stands despite a conflict or a difference."""
MAX_SINGLE_TERM_WORDS = 3
MAX_SHORT_ANSWER_WORDS = 5
MIN_ESTIMATED_SHARE = 0.1
MIN_WORD_MATCH = 0.5
RELIABLE_CONFLICTS = frozenset({"number", "alternative", "negation"})
"""The other kinds need review: a thing may have two names, and the lists of antonyms and symmetric relations are
incomplete."""

_POLICY = ReviewPolicy()


class GuardedCombiner(Engine):
    """Gives the answer its best grade, unless a question kind or a safeguard overrules it.

    A literal target is correct, and an empty answer or 'I don't know' is incorrect. While few answers to the question
    have been graded, the answer earns nothing for the parts of the target that it denies, and nothing at all if a
    statement contradicts an ontology. A grade that a teacher gave to a duplicate always stands.
    """

    grades = Reads(TargetGrade)
    scale = Reads(GradeScale, optional=True)
    conflicts = Reads(Conflict)
    evasions = Reads(Evasion)
    restatements = Reads(Restatement)
    differences = Reads(Difference, optional=True)
    question_negations = Reads(Negation, view="question", optional=True)
    mentions = Reads(AlternativeMention, optional=True)
    matches = Reads(PartMatch, optional=True)
    coverages = Reads(Coverage, optional=True)
    submission = Reads(Submission, optional=True)
    new_tokens = NewTokenReader()
    statements = Reads(Statement, optional=True)
    verdicts = Reads(KindVerdict, optional=True)
    grade = Writes(Grade)

    def process(self, cas: Cas) -> None:
        grades = self.grades(cas)
        if best := max(grades, key=lambda grade: (grade.taught, grade.share, grade.confidence), default=None):
            grade = self._decide_grade(cas, best)
            grade.kind, grade.basis = get_kind_name(self.verdicts(cas)), grade.basis or DecisionBasis.RULE.value
            self.grade.add(cas, _POLICY.check_language(cas, grade))

    def _decide_grade(self, cas: Cas, best: TargetGrade) -> Grade:
        if best.taught:
            grade = Grade(best.target, best.label, best.share, best.confidence)
            return _POLICY.mark_grade(grade, previous=read_review_reason(best))
        scale = self.scale.first(cas) or GradeScale("correct", "incorrect")
        settled_grade = self._apply_safe_rules(cas, best, scale)
        grade = settled_grade or self._apply_safeguards(cas, best, scale)
        return apply_verdicts(grade, self.verdicts(cas), scale, is_settled=settled_grade is not None)

    def _apply_safe_rules(self, cas: Cas, best: TargetGrade, scale: GradeScale) -> Grade | None:
        """Return the grade of a literal target, a known wrong answer or a non-answer."""
        if restatement := next((restatement for restatement in self.restatements(cas) if restatement.literal), None):
            return _grade_restatement(best, restatement, scale)
        is_known_wrong = any(conflict.kind == "known_wrong" for conflict in self.conflicts(cas))
        if is_known_wrong or any(evasion.decisive for evasion in self.evasions(cas)):
            return Grade(best.target, scale.incorrect, 0.0, NON_ANSWER_CONFIDENCE)
        return None

    def _apply_safeguards(self, cas: Cas, best: TargetGrade, scale: GradeScale) -> Grade:
        evasion = self.evasions.first(cas)
        conflicts = [conflict for conflict in self.conflicts(cas) if conflict.target is best.target]
        has_incorrect_statement = any(not statement.correct for statement in self.statements(cas))
        reason = ReviewReason.INCORRECT_STATEMENT if has_incorrect_statement else ReviewReason.CONFLICT
        is_disputed = conflicts or has_incorrect_statement or self._find_contradictions(cas, best.target)
        grade = _dispute_grade(best, evasion, scale, reason if is_disputed else None)
        if scale.examples >= MIN_EXAMPLES_TO_OVERRULE:
            return grade
        if has_incorrect_statement:
            return _limit_share(grade, 0.0, scale, reason)
        if scale.wording and scale.learned and grade.share >= 1:
            return grade
        if not evasion and (equivalent_target := self._find_equivalent_target(cas, scale)):
            return _grade_equivalent(grade, equivalent_target, scale)
        grade = self._remove_denied_points(cas, grade, conflicts, scale)
        if not scale.learned and self._lacks_content(cas, grade):
            return _limit_share(grade, 0.0, scale, ReviewReason.EVASION)
        if not scale.learned and _is_spurious_estimate(grade) and not self._has_marks(cas, grade):
            return _limit_share(grade, 0.0, scale, ReviewReason.FEW_EXAMPLES)
        is_reworded = self.differences(cas) or self.restatements(cas)
        findings = {ReviewReason.DIFFERENT_WORDING: is_reworded and grade.share > 0}
        return _POLICY.mark_grade(grade, findings, read_review_reason(grade))

    def _find_contradictions(self, cas: Cas, target: Target | None) -> list[Difference]:
        return [d for d in self.differences(cas) if d.target is target and d.effect == "contradicting"]

    def _find_equivalent_target(self, cas: Cas, scale: GradeScale) -> Target | None:
        """Return a target that the answer rewords, or restates with other spellings, short forms or omissions."""
        differences = self.differences(cas)
        targets = [difference.target for difference in differences if difference.effect == "equivalent"]
        omits_only = all(d.kind == "omission" and d.effect == "uncertain" for d in differences)
        # A grader that has learned from other questions still underrates a short answer such as 'No'.
        trusts_rule = not scale.learned or len(self.restatements.text(cas).split()) <= MAX_SHORT_ANSWER_WORDS
        for target in (restatement.target for restatement in self.restatements(cas) if trusts_rule):
            if omits_only or (_is_single_term(target) and not self._find_contradictions(cas, target)):
                targets.append(target)
        return next(iter(targets), None)

    def _remove_denied_points(self, cas: Cas, grade: Grade, conflicts: Sequence[Conflict], scale: GradeScale) -> Grade:
        """Limit `grade` to the parts of its target that the answer does not deny."""
        denials: list[Conflict | Difference] = [
            *self._find_contradictions(cas, grade.target),
            *(conflict for conflict in conflicts if conflict.decisive),
        ]
        if grade.share < 1 and not scale.learned:
            denials += [conflict for conflict in conflicts if conflict.kind != "hedge"]
        elif conflicts and not scale.learned and self._has_only_target_words(cas, grade.target):
            denials += [conflict for conflict in conflicts if conflict.kind == "negation"]
        if not denials:
            return grade
        matches = [match for match in self.matches(cas) if match.target is grade.target]
        units, submission = [denial.targetUnit for denial in denials if denial.targetUnit], self.submission.first(cas)
        max_share = compute_undenied_share(matches, units, submission.maxScore if submission else 0)
        if any(conflict.decisive for conflict in conflicts) and not (max_share and self._has_marks(cas, grade)):
            return _grade_decisive_conflict(grade, scale, not scale.examples and self._is_reliable(cas, conflicts))
        return _limit_share(grade, max_share, scale, ReviewReason.CONFLICT)

    def _is_reliable(self, cas: Cas, conflicts: Sequence[Conflict]) -> bool:
        """Test whether `conflicts` are positive evidence of a wrong answer. Two conflicts may cancel out."""
        if len(conflicts) > 1 or conflicts[0].kind not in RELIABLE_CONFLICTS:
            return False
        if conflicts[0].kind != "alternative":
            return True
        # 'No' is ambiguous after a negative question, and a longer answer may name an alternative to rule it out.
        return not (self.question_negations(cas) or len(self.mentions(cas)) > 1 or self._has_new_content(cas))

    def _has_marks(self, cas: Cas, grade: Grade) -> bool:
        return any(match.target is grade.target and match.part and match.part.points for match in self.matches(cas))

    def _has_new_content(self, cas: Cas) -> bool:
        return any(get_universal_pos(token) in CONTENT_TAGS for token in self.new_tokens(cas))

    def _has_only_target_words(self, cas: Cas, target: Target | None) -> bool:
        """Test whether the answer has no noun, verb or adjective of its own, which might cancel a negation."""
        scores = (get_elements(coverage.answerForms) for coverage in self.coverages(cas) if coverage.target is target)
        scores_by_token = dict(zip(self.new_tokens.tokens(cas), next(scores, ()), strict=False))
        words = (token for token in self.new_tokens(cas) if get_universal_pos(token) in CONTENT_TAGS - {"ADV"})
        return all(scores_by_token.get(token, 0) >= MIN_WORD_MATCH for token in words)

    def _lacks_content(self, cas: Cas, grade: Grade) -> bool:
        """Test whether the points of `grade` are only for a heap of keywords or for the words of the question."""
        if is_placeholder(grade.target):
            return False
        evasion_kind = evasion.kind if (evasion := self.evasions.first(cas)) else None
        if evasion_kind == "heap" and self._has_marks(cas, grade):
            return False  # A target with marks is often answered by a list of keywords.
        if not 0 < grade.share < 1:
            target_length = len(grade.target.text.split()) if grade.target else 0
            return evasion_kind == "heap" and target_length >= 2 * len(self.evasions.text(cas).split())
        # Under marks, a part may consist of an option that the question lists.
        return evasion_kind not in (None, "pasted") or not (self._has_new_content(cas) or self._has_marks(cas, grade))


def _grade_restatement(best: TargetGrade, restatement: Restatement, scale: GradeScale) -> Grade:
    if best.share >= 1:
        return Grade(restatement.target, best.label, 1.0, max(best.confidence, RESTATEMENT_CONFIDENCE))
    is_disputed = (
        scale.examples > 0 and best.label != scale.correct and best.confidence >= MIN_CONFIDENCE_AGAINST_RESTATEMENT
    )
    grade = Grade(restatement.target, scale.correct, 1.0, 0.5 if is_disputed else RESTATEMENT_CONFIDENCE)
    return _POLICY.mark_grade(grade, {ReviewReason.DISPUTED_RESTATEMENT: is_disputed})


def _is_spurious_estimate(grade: Grade) -> bool:
    """Test for a negligible share, or a partial share for a target that is a single term or name."""
    return 0 < grade.share < (1 if _is_single_term(grade.target) else MIN_ESTIMATED_SHARE)


def _is_single_term(target: Target | None) -> bool:
    return target is not None and not is_placeholder(target) and len(target.text.split()) <= MAX_SINGLE_TERM_WORDS


def _grade_equivalent(grade: Grade, target: Target, scale: GradeScale) -> Grade:
    label, confidence = (grade.label, grade.confidence) if grade.share >= 1 else (scale.correct, DISPUTED_CONFIDENCE)
    return _POLICY.mark_grade(Grade(target, label, 1.0, confidence), {ReviewReason.DIFFERENT_WORDING: True})


def _grade_decisive_conflict(grade: Grade, scale: GradeScale, is_reliable: bool) -> Grade:
    if not is_reliable:
        return _limit_share(grade, 0.0, scale, ReviewReason.CONFLICT)
    if grade.share > 0:
        return Grade(grade.target, scale.incorrect, 0.0, DECISIVE_CONFLICT_CONFIDENCE)
    if grade.label == scale.incorrect:
        return Grade(grade.target, grade.label, 0.0, max(grade.confidence, DECISIVE_CONFLICT_CONFIDENCE))
    return grade


def _limit_share(grade: Grade, max_share: float, scale: GradeScale, reason: ReviewReason) -> Grade:
    """Return `grade` if its share is at most `max_share`, and else a grade with that share that needs review."""
    if grade.share <= max_share:
        return grade
    label = (max_share > 0 and scale.partial) or scale.incorrect
    return _POLICY.mark_grade(Grade(grade.target, label, round(max_share, 6), DISPUTED_CONFIDENCE), {reason: True})


def _dispute_grade(
    best: TargetGrade, evasion: Evasion | None, scale: GradeScale, conflict_reason: ReviewReason | None
) -> Grade:
    """Return the grader's grade, with less confidence if it gives points despite an evasion or a conflict."""
    ignores_evasion = evasion is not None and best.share > 0
    ignores_conflict = conflict_reason and (best.share > MAX_UNDISPUTED_SHARE or best.label == scale.correct)
    grade = Grade(best.target, best.label, best.share, best.confidence, basis=DecisionBasis.MODEL.value)
    if ignores_evasion or ignores_conflict:
        discounted = best.confidence * DISPUTE_DISCOUNT
        grade.confidence = round(discounted if scale.examples else min(discounted, DISPUTED_CONFIDENCE), 3)
    findings = {
        # These two kinds are not decisive only where the target itself says that something is unknown.
        ReviewReason.EVASION: ignores_evasion or (evasion and evasion.kind in ("empty", "ignorance")),
        conflict_reason or ReviewReason.CONFLICT: ignores_conflict,
    }
    return _POLICY.mark_grade(grade, findings, read_review_reason(best))
