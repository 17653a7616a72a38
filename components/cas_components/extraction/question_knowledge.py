"""The axioms that hold for one question, the claims that its targets add, and the resolution of incomplete claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from cas_pipeline.languages import get_language
from cas_pipeline.ontology.axioms import IS_A, Axiom, Kind, Pattern
from cas_pipeline.ontology.explanations import explain_proof, verbalize_axiom
from cas_pipeline.ontology.reasoner import Judgement, Reasoner, Triple, convert_to_axiom
from cas_pipeline.text import collapse_whitespace

MAX_CANDIDATES = 8
"""The maximum number of concepts that are tried for an unresolved argument."""
MAX_TARGET_CLAIMS = 50
_ASSERTION_KINDS = (Kind.FACT, Kind.DENIAL)


def normalize_question_key(question: str) -> str:
    return collapse_whitespace(question).casefold()


def get_stated_axiom(judgement: Judgement) -> Axiom:
    """Return the axiom that a judged claim states or violates.

    'Voles do not hunt owls' follows from 'owls hunt voles' by asymmetry, but does not state that fact.
    """
    asymmetries = (axiom for axiom in judgement.proof if judgement.correct and axiom.kind is Kind.ASYMMETRIC)
    return next(asymmetries, judgement.proof[0])


@dataclass(frozen=True, eq=False)
class QuestionKnowledge:
    reasoner: Reasoner
    unary_relations: frozenset[str]
    required_axioms: Sequence[Axiom]
    patterns: Sequence[Pattern]
    question_concepts: Sequence[str] = ()
    target_subjects: Sequence[str] = ()

    def is_complete(self, claim: Triple) -> bool:
        return bool(claim.subject and (claim.object or claim.relation in self.unary_relations))

    def judge_claim(self, claim: Triple, answer_concepts: Sequence[str] = ()) -> tuple[Triple, Judgement] | None:
        """Return `claim` with its arguments resolved and its judgement, or None if the axioms do not decide it.

        A pronoun, an omitted argument or a superclass ('the terminal') is resolved first to the concepts of the
        targets and the question, then to `answer_concepts`, then to the concepts that the axioms relate to these.
        All interpretations that the axioms decide must agree.
        """
        judgement = self.reasoner.judge_triple(claim) if claim.subject or claim.object else None
        if judgement and (self.is_complete(claim) or judgement.proof[0].kind not in _ASSERTION_KINDS):
            return claim, judgement
        if claim.relation == IS_A and self.is_complete(claim):
            return None
        mentioned = list(dict.fromkeys([*self.target_subjects, *self.question_concepts, *answer_concepts]))
        related = list(self._iter_related_concepts(claim, mentioned))
        for subjects, objects in (
            (self.target_subjects or self.question_concepts, self.question_concepts),
            (mentioned, mentioned),
            (mentioned, related),
            (related, ()),
        ):
            if results := list(self._judge_interpretations(claim, subjects, objects)):
                return results[0] if len({judgement.correct for _, judgement in results}) == 1 else None
        return None

    def _judge_interpretations(
        self, claim: Triple, subjects: Sequence[str], objects: Sequence[str]
    ) -> Iterator[tuple[Triple, Judgement]]:
        objects = [""] if claim.relation in self.unary_relations else self._find_referents(claim.object, objects)
        for subject, object_ in product(self._find_referents(claim.subject, subjects), objects):
            triple = claim._replace(subject=subject, object=object_)
            judgement = self.reasoner.judge_triple(triple) if subject != object_ else None
            # An interpretation that only violates a domain or a range is not the one that the student intended.
            if judgement and (judgement.proof[0].kind in _ASSERTION_KINDS or claim.relation == IS_A):
                yield triple, judgement

    def _find_referents(self, concept: str, candidates: Sequence[str]) -> list[str]:
        if concept:
            candidates = [concept, *(name for name in candidates if concept in self.reasoner.get_superclasses(name))]
        return list(dict.fromkeys(candidates))[:MAX_CANDIDATES]

    def _iter_related_concepts(self, claim: Triple, mentioned: Sequence[str]) -> Iterator[str]:
        """Yield the other argument of each assertion about an argument of `claim`, or else about `mentioned`."""
        reasoner = self.reasoner
        relations = [name for name, _ in reasoner.get_implied_relations(claim.relation, True)]
        relations += [other for name in relations for other, _ in reasoner.get_related_relations(Kind.EXCLUSION, name)]
        concepts = [name for name in (claim.subject, claim.object) if name] or mentioned[:MAX_CANDIDATES]
        for kind, relation, concept in product(_ASSERTION_KINDS, relations, concepts):
            outgoing = reasoner.find_axioms(kind, concept, relation)[:MAX_CANDIDATES]
            yield from (axiom.object for axiom in outgoing if axiom.object)
            yield from (axiom.subject for axiom in reasoner.find_axioms(kind, None, relation, concept)[:MAX_CANDIDATES])


class TargetClaim(NamedTuple):
    target_index: int
    triple: Triple
    text: str


class RequiredStatement(NamedTuple):
    target_index: int
    concept: str
    object: str | None
    axiom: str
    wording: str


@lru_cache(maxsize=1024)
def analyze_targets(
    knowledge: QuestionKnowledge,
    claims: tuple[TargetClaim, ...],
    question_concepts: tuple[str, ...],
    target_count: int,
    language: str,
    trust_targets: bool,
) -> tuple[QuestionKnowledge, list[RequiredStatement]]:
    """Return `knowledge` extended by the targets' `claims`, and the statements that a complete answer must make.

    Axioms that are marked as required apply to every target. Without any, each target requires its own claims.
    """
    subjects = list(dict.fromkeys(claim.triple.subject for claim in claims if claim.triple.subject))
    knowledge = replace(knowledge, question_concepts=question_concepts, target_subjects=subjects)
    for _, triple, text in claims[:MAX_TARGET_CLAIMS] if trust_targets else ():
        if knowledge.is_complete(triple) and not knowledge.reasoner.judge_triple(triple):
            reason = get_language(language).ontology_templates["target_quotation"].format(text)
            axiom = convert_to_axiom(triple)._replace(reason=reason)
            knowledge = replace(knowledge, reasoner=Reasoner([axiom], knowledge.reasoner))
    requirements: dict[object, RequiredStatement] = {
        (index, axiom): RequiredStatement(
            index, axiom.subject, None, verbalize_axiom(axiom, language), explain_proof([axiom], language)
        )
        for index, axiom in product(range(target_count), knowledge.required_axioms)
    }
    for index, triple, text in () if requirements else claims[:MAX_TARGET_CLAIMS]:
        if (result := knowledge.judge_claim(triple)) and result[1].correct:
            (subject, _, object_, _), axiom = result[0], get_stated_axiom(result[1])
            requirement = RequiredStatement(index, subject, object_ or None, verbalize_axiom(axiom, language), text)
            requirements.setdefault((index, axiom, result[1].proof[0]), requirement)
    return knowledge, list(requirements.values())
