from collections.abc import Sequence

from cas_components.grading.missing_phrases import MAX_PHRASES, find_missing_phrases
from cas_components.linguistics.equivalents import EquivalentFinder
from cas_components.linguistics.scopes import ScopeReader
from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.assessment.grading.criteria import format_criterion
from cas_pipeline.cas import Cas, StringArray, get_elements, within
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Grade, Keyword, PartMatch, Target, TargetPart
from cas_pipeline.layers.dkpro import Sentence, Token
from cas_pipeline.layers.focus import Focus
from cas_pipeline.layers.kinds import KindVerdict
from cas_pipeline.layers.meaning import Conflict, Difference, Evasion, Negation
from cas_pipeline.layers.ontology import Statement
from cas_pipeline.layers.rubric import CriterionEstimate, CriterionResult
from cas_pipeline.pos_tags import CONTENT_TAGS, get_universal_pos

MIN_PART_CREDIT = 0.5
"""The credit from which a part counts as met, unless nothing else explains the lost points."""


class Diagnoser(Engine):
    """Diagnoses why an answer loses points, and lists the parts or phrases of the target that it lacks.

    It uses evasions, conflicts, statements and the target's parts where other engines have written them. With a
    rubric by criteria, it lists the criteria that are not met.
    """

    compared = ScopeReader()
    equivalents = EquivalentFinder()
    tokens = Reads(Token, view="target")
    sentences = Reads(Sentence, view="target", optional=True)
    keywords = Reads(Keyword, view="target")
    foci = Reads(Focus, view="target", optional=True)
    parts = Reads(TargetPart, view="target", optional=True)
    negations = Reads(Negation, view="target", optional=True)
    alignments = Reads(TokenAlignment)
    matches = Reads(PartMatch, optional=True)
    conflicts = Reads(Conflict, optional=True)
    differences = Reads(Difference, optional=True)
    evasions = Reads(Evasion, optional=True)
    statements = Reads(Statement, optional=True)
    verdicts = Reads(KindVerdict, optional=True)
    estimates = Reads(CriterionEstimate, optional=True)
    results = Reads(CriterionResult, optional=True)
    grades = Writes(Grade.diagnosis, Grade.missing)

    def process(self, cas: Cas) -> None:
        has_incorrect_statement = any(not statement.correct for statement in self.statements(cas))
        for grade in self.grades(cas):
            if grade.share >= 1 or grade.target is None:
                grade.diagnosis = "correct" if grade.share >= 1 else "missing concept"
            elif self.results(cas) or is_placeholder(grade.target):
                self._diagnose_by_rubric(cas, grade)
            elif verdict := self._find_deciding_verdict(cas, grade):
                self._diagnose_verdict(cas, grade, verdict)
            else:
                self._diagnose_grade(cas, grade, grade.target)
            if has_incorrect_statement:
                grade.diagnosis = "contradiction"

    def _diagnose_by_rubric(self, cas: Cas, grade: Grade) -> None:
        """Without criteria, it is unknown what the answer lacks."""
        unmet = [result.criterion for result in self.results(cas) if result.criterion and not result.met]
        is_contradicted = any(e.finding == "contradicted" and e.criterion in unmet for e in self.estimates(cas))
        conflicts = [conflict for conflict in self.conflicts(cas) if conflict.target is grade.target]
        diagnosis = self._diagnose_by_safeguards(cas, grade, conflicts)
        grade.diagnosis = diagnosis or ("contradiction" if is_contradicted else "missing concept")
        unmet.sort(key=lambda criterion: criterion.number)
        grade.missing = StringArray([format_criterion(criterion.description or "") for criterion in unmet])

    def _find_deciding_verdict(self, cas: Cas, grade: Grade) -> KindVerdict | None:
        verdicts = self.verdicts(cas) if grade.evidence else ()
        return next((verdict for verdict in verdicts if verdict.evidence == grade.evidence), None)

    def _diagnose_verdict(self, cas: Cas, grade: Grade, verdict: KindVerdict) -> None:
        """Only a decided verdict without points shows that the answer states something other than the key."""
        if not grade.share and any(evasion.decisive for evasion in self.evasions(cas)):
            grade.diagnosis = "non-answer"
        else:
            grade.diagnosis = "contradiction" if verdict.status == "decided" and not grade.share else "missing concept"
        whole_target = [verdict.target.text] if verdict.target and not grade.share else []
        grade.missing = StringArray(get_elements(verdict.missing)[:MAX_PHRASES] or whole_target)

    def _diagnose_grade(self, cas: Cas, grade: Grade, target: Target) -> None:
        conflicts = [conflict for conflict in self.conflicts(cas) if conflict.target is target]
        aligned = self._find_aligned_tokens(cas, target)
        missing = self._find_unmet_parts(cas, target) or self._find_missing_phrases(cas, target, aligned, conflicts)
        diagnosis = self._diagnose_by_safeguards(cas, grade, conflicts)
        grade.diagnosis = diagnosis or self._diagnose_by_overlap(cas, target, aligned, missing)
        grade.missing = StringArray(missing)

    def _find_aligned_tokens(self, cas: Cas, target: Target) -> set[object]:
        """Return the tokens of the answer and of `target` that have a counterpart in the other."""
        aligned: set[object] = set()
        for alignment in self.alignments(cas):
            if alignment.target is target:
                aligned.update((alignment.answerUnit, alignment.targetUnit))
        for equivalent in self.equivalents(cas, target):
            aligned.update(equivalent.answer, equivalent.target)
        return aligned

    def _diagnose_by_safeguards(self, cas: Cas, grade: Grade, conflicts: Sequence[Conflict]) -> str | None:
        if evasion := self.evasions.first(cas):
            return "extra concept" if evasion.kind == "pasted" else "non-answer"
        if any(conflict.kind == "hedge" for conflict in conflicts):
            return "extra concept"
        has_contradicting_difference = any(
            difference.target is grade.target and difference.effect == "contradicting" and difference.kind != "omission"
            for difference in self.differences(cas)
        )
        has_contradictory_label = get_canonical_label(grade.label or "") == "contradictory"
        return "contradiction" if conflicts or has_contradicting_difference or has_contradictory_label else None

    def _diagnose_by_overlap(self, cas: Cas, target: Target, aligned: set[object], missing: Sequence[str]) -> str:
        new_tokens, scope = self.compared(cas, target)[0], self.compared.find_scope(cas, target)
        if not new_tokens:
            return "non-answer"
        has_extra_content = any(
            token not in aligned and get_universal_pos(token) in CONTENT_TAGS for token in new_tokens
        )
        if has_extra_content or (scope and scope.choice == "another"):
            return "blend" if missing else "extra concept"
        return "missing concept"

    def _find_unmet_parts(self, cas: Cas, target: Target) -> list[str]:
        matches = [(match.credit, match.part) for match in self.matches(cas) if match.target is target and match.part]
        has_marks = any(part.points for _, part in matches)
        if len(matches) < 2 or not (has_marks or len(within(self.sentences(cas), target)) > 1):
            return []
        matches = [(credit, part) for credit, part in matches if part.points or not has_marks]
        threshold = MIN_PART_CREDIT if any(credit < MIN_PART_CREDIT for credit, _ in matches) else 1
        unmet = [(credit, part) for credit, part in matches if credit < threshold]
        costliest = sorted(unmet, key=lambda match: (match[0] - 1) * (match[1].points or 1))[:MAX_PHRASES]
        return [part.text.strip(" \n\t,;.") for _, part in sorted(costliest, key=lambda match: match[1].begin)]

    def _find_missing_phrases(
        self, cas: Cas, target: Target, aligned: set[object], conflicts: Sequence[Conflict]
    ) -> list[str]:
        """A missing choice includes its whole focus ('nicht im Altbau'), and a negation its scope."""
        keywords = self.compared.find_keyword_offsets(cas, target, self.keywords(cas))
        tokens = within(self.tokens(cas), target)
        missing_tokens = {token for token in tokens if token.begin in keywords and token not in aligned}
        if (scope := self.compared.find_scope(cas, target)) and scope.targetChoice in missing_tokens:
            choices = (within(tokens, focus) for focus in self.foci(cas) if focus.kind == "choice")
            missing_tokens.update(*(choice for choice in choices if scope.targetChoice in choice))
        for unit in (conflict.targetUnit for conflict in conflicts if conflict.kind != "hedge" and conflict.targetUnit):
            missing_tokens.update(within(tokens, unit), get_elements(unit.scope) if isinstance(unit, Negation) else ())
        return find_missing_phrases(tokens, missing_tokens, aligned, cas.language)
