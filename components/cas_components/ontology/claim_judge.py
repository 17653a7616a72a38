from collections.abc import Iterator, Sequence

from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.question_knowledge import (
    MAX_CANDIDATES,
    QuestionKnowledge,
    TargetClaim,
    analyze_targets,
    get_stated_axiom,
)
from cas_components.extraction.readers import QuestionReader
from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.cas import Cas, within
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Sentence
from cas_pipeline.layers.ontology import Claim, ConceptMention, DependencyStatement, Requirement
from cas_pipeline.ontology.explanations import explain_proof, verbalize_axiom
from cas_pipeline.ontology.reasoner import Judgement, Triple


class ClaimJudge(Engine):
    """Marks each claim that follows from the ontology or contradicts it, and lists what a complete answer must state.

    A condition is never incorrect, and neither is a conclusion from a condition that is not known to hold.
    """

    question = QuestionReader()
    question_concepts = Reads(ConceptMention, view="question")
    targets = Reads(Target, view="target")
    target_claims = Reads(Claim, view="target")
    sentences = Reads(Sentence)
    concepts = Reads(ConceptMention)
    claims = Reads(Claim)
    statements = Writes(DependencyStatement)
    requirements = Writes(Requirement)
    ontology = Uses(Ontology)

    trust_targets: bool = True
    """If true, a target's claims that the ontology does not decide are axioms for its question."""

    def process_batch(self, cases: Sequence[Cas]) -> None:
        ontology = self.ontology(cases[0].language)
        for cas in cases if ontology else ():
            concepts = tuple(dict.fromkeys(mention.concept or "" for mention in self.question_concepts(cas)))
            targets, claims = self.targets(cas), self.target_claims(cas)
            target_claims = tuple(
                TargetClaim(index, _convert_claim(claim), claim.text)
                for index, target in enumerate(targets)
                for claim in within(claims, target)
                if not (claim.supposed or is_placeholder(target))
            )
            knowledge = self.question.get_knowledge(cas, ontology)
            knowledge, requirements = analyze_targets(
                knowledge, target_claims, concepts, len(targets), cas.language, self.trust_targets
            )
            self.requirements.extend(cas, (Requirement(targets[index], *fields) for index, *fields in requirements))
            self.statements.extend(cas, self._judge_claims(cas, knowledge))

    def _judge_claims(self, cas: Cas, knowledge: QuestionKnowledge) -> Iterator[DependencyStatement]:
        claims, mentions = self.claims(cas), self.concepts(cas)
        recent_concepts: list[str] = []
        for sentence in self.sentences(cas):
            concepts = [mention.concept or "" for mention in within(mentions, sentence)]
            recent_concepts = list(dict.fromkeys([*concepts, *recent_concepts]))[:MAX_CANDIDATES]
            results = {
                claim: knowledge.judge_claim(_convert_claim(claim), recent_concepts)
                for claim in claims
                if sentence.begin <= claim.begin < sentence.end
            }
            is_counterfactual = any(
                claim.supposed and not (result and result[1].correct) for claim, result in results.items()
            )
            reported = set()
            for claim, (triple, judgement) in ((claim, result) for claim, result in results.items() if result):
                key = judgement.correct, judgement.proof[0], get_stated_axiom(judgement)
                if (judgement.correct or not is_counterfactual) and key not in reported:
                    reported.add(key)
                    yield _create_statement(claim, triple, judgement, cas.language)


def _convert_claim(claim: Claim) -> Triple:
    return Triple(claim.subject or "", claim.relation or "", claim.object or "", claim.negated)


def _create_statement(claim: Claim, triple: Triple, judgement: Judgement, language: str) -> DependencyStatement:
    topic, other = triple.subject, triple.object or None
    if claim.aboutObject and triple.object:
        topic, other = triple.object, triple.subject or None
    axiom, reason = verbalize_axiom(get_stated_axiom(judgement), language), explain_proof(judgement.proof, language)
    return DependencyStatement(
        claim.begin, claim.end, topic, triple.relation, other, judgement.correct, "dependencies", axiom, reason
    )
