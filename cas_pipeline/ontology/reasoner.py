"""Decides whether a statement follows from the axioms or contradicts them (Gutierrez et al. 2013, III.D).

Only the axioms that are reachable from the statement's concepts are visited, so the size of the ontology is irrelevant.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cas_pipeline.ontology.axioms import IS_A, Axiom, Kind

type Proof = tuple[Axiom, ...]
"""The first axiom is the one that the statement repeats or violates. The others connect the statement to it."""
type DirectedRelation = tuple[str, bool]
"""A relation, and whether its subject and object are swapped."""

CACHE_SIZE = 50_000


class Triple(NamedTuple):
    """A statement. An empty `subject` or `object` is a wildcard."""

    subject: str
    relation: str
    object: str = ""
    negated: bool = False


class Judgement(NamedTuple):
    correct: bool
    proof: Proof


class Reasoner:
    """Reasons over `axioms` together with the axioms of `base`."""

    def __init__(self, axioms: Iterable[Axiom], base: Reasoner | None = None) -> None:
        index: dict[Hashable, list[Axiom]] = defaultdict(list)
        for axiom in axioms:
            index[axiom.kind, axiom.subject, axiom.relation, None].append(axiom)
            index[axiom.kind, None, axiom.relation, axiom.object].append(axiom)
            if axiom.kind in (Kind.SUBRELATION, Kind.EXCLUSION, Kind.INVERSE):
                index[axiom.kind, None, None, axiom.object].append(axiom)
        self._indexes: list[dict[Hashable, list[Axiom]]] = [index, *(base._indexes if base else ())]
        self.get_superclasses = lru_cache(CACHE_SIZE)(self._compute_superclasses)
        self.get_implied_relations = lru_cache(CACHE_SIZE)(self._compute_implied_relations)
        self.judge_triple = lru_cache(CACHE_SIZE)(self._compute_judgement)

    def find_axioms(
        self, kind: Kind, subject: str | None, relation: str | None, object_: str | None = None
    ) -> list[Axiom]:
        """Look up axioms by `subject` or by `object_`; the other of the two must be None."""
        return [axiom for index in self._indexes for axiom in index.get((kind, subject, relation, object_), ())]

    def get_disjoint_concepts(self, concept: str) -> Iterator[tuple[str, Axiom]]:
        yield from ((axiom.object, axiom) for axiom in self.find_axioms(Kind.DISJOINT, concept, ""))
        yield from ((axiom.subject, axiom) for axiom in self.find_axioms(Kind.DISJOINT, None, "", concept))

    def get_related_relations(self, kind: Kind, relation: str) -> Iterator[tuple[str, Axiom]]:
        """Yield the other relation of each axiom of `kind` that has `relation` on either side."""
        yield from ((axiom.object, axiom) for axiom in self.find_axioms(kind, "", relation))
        yield from ((axiom.relation, axiom) for axiom in self.find_axioms(kind, None, None, relation))

    def _compute_judgement(self, triple: Triple) -> Judgement | None:
        """Return None if the axioms neither prove nor refute `triple`, or if they do both."""
        proof, refutation = self._prove_triple(*triple[:3]), self.refute_triple(*triple[:3])
        if (proof is None) == (refutation is None):
            return None
        return Judgement((refutation is None) != triple.negated, tuple(dict.fromkeys(proof or refutation or ())))

    def _prove_triple(self, subject: str, relation: str, object_: str) -> Proof | None:
        if relation == IS_A:
            return self.get_superclasses(subject).get(object_) or None
        for concept, proof in self._find_objects(subject, relation).items():
            if not object_ or object_ in self.get_superclasses(concept):
                return proof + self.get_superclasses(concept).get(object_, ())
        return None

    def refute_triple(self, subject: str, relation: str, object_: str) -> Proof | None:
        if relation == IS_A:
            return self._prove_disjointness(subject, object_)
        for (implied, is_inverse), path in self.get_implied_relations(relation, True).items():
            left, right = (object_, subject) if is_inverse else (subject, object_)
            for proof in self._find_refutations(left, implied, right):
                return proof + path
        return None

    def _find_refutations(self, subject: str, relation: str, object_: str) -> Iterator[Proof]:
        for superclass, path in self.get_superclasses(subject).items():
            for denial in self.find_axioms(Kind.DENIAL, superclass, relation):
                if not denial.object or denial.object in self.get_superclasses(object_):
                    yield denial, *path, *self.get_superclasses(object_).get(denial.object, ())
            for restriction in self.find_axioms(Kind.ONLY, superclass, relation):
                if disjointness := self._prove_disjointness(object_, restriction.object):
                    yield restriction, *path, *disjointness
        for excluded, exclusion in self.get_related_relations(Kind.EXCLUSION, relation):
            if proof := self._prove_triple(subject, excluded, object_):
                yield *proof, exclusion
        for asymmetry in self.find_axioms(Kind.ASYMMETRIC, "", relation):
            if subject and object_ and (proof := self._prove_triple(object_, relation, subject)):
                yield *proof, asymmetry
        for functionality in self.find_axioms(Kind.FUNCTIONAL, "", relation):
            for concept, proof in self._find_objects(subject, relation).items():
                if disjointness := self._prove_disjointness(object_, concept):
                    yield *proof, functionality, *disjointness
        for domain in self.find_axioms(Kind.DOMAIN, None, relation, ""):
            if disjointness := self._prove_disjointness(subject, domain.subject):
                yield domain, *disjointness
        for range_ in self.find_axioms(Kind.RANGE, "", relation):
            if disjointness := self._prove_disjointness(object_, range_.object):
                yield range_, *disjointness

    def _prove_disjointness(self, left: str, right: str) -> Proof | None:
        right_superclasses = self.get_superclasses(right)
        for superclass, path in self.get_superclasses(left).items():
            for concept, axiom in self.get_disjoint_concepts(superclass):
                if concept in right_superclasses:
                    return axiom, *path, *right_superclasses[concept]
        return None

    def _find_objects(self, subject: str, relation: str) -> dict[str, Proof]:
        """Return the concepts that `subject` has `relation` to, directly or by transitivity."""
        direct = dict(reversed(list(self._find_direct_objects(subject, relation))))
        for transitivity in self.find_axioms(Kind.TRANSITIVE, "", relation):
            closure = _compute_closure(direct, lambda concept: self._find_direct_objects(concept, relation))
            return {concept: direct.get(concept, (*proof, transitivity)) for concept, proof in closure.items()}
        return direct

    def _find_direct_objects(self, subject: str, relation: str) -> Iterator[tuple[str, Proof]]:
        for (subrelation, is_inverse), path in self.get_implied_relations(relation, False).items() if subject else ():
            if is_inverse:
                for fact in self.find_axioms(Kind.FACT, None, subrelation, subject):
                    yield fact.subject, (fact, *path)
                continue
            for superclass, class_path in self.get_superclasses(subject).items():
                for fact in self.find_axioms(Kind.FACT, superclass, subrelation):
                    yield fact.object, (fact, *class_path, *path)

    def _compute_superclasses(self, concept: str) -> dict[str, Proof]:
        """Return `concept` and its superclasses in breadth-first order."""

        def get_parents(child: str) -> Iterator[tuple[str, Proof]]:
            return ((axiom.object, (axiom,)) for axiom in self.find_axioms(Kind.SUBCLASS, child, ""))

        return _compute_closure({concept: ()}, get_parents) if concept else {}

    def _compute_implied_relations(self, relation: str, more_general: bool) -> dict[DirectedRelation, Proof]:
        """Return the relations that `relation` implies if `more_general` is true, and else those that imply it."""

        def get_successors(node: DirectedRelation) -> Iterator[tuple[DirectedRelation, Proof]]:
            name, is_inverse = node
            for axiom in self.find_axioms(Kind.SYMMETRIC, "", name):
                yield (name, not is_inverse), (axiom,)
            for other, axiom in self.get_related_relations(Kind.INVERSE, name):
                yield (other, not is_inverse), (axiom,)
            for other, axiom in self.get_related_relations(Kind.SUBRELATION, name):
                if (axiom.relation == name) == more_general:
                    yield (other, is_inverse), (axiom,)

        return _compute_closure({(relation, False): ()}, get_successors)


def _compute_closure[Node: Hashable](
    start: dict[Node, Proof], get_successors: Callable[[Node], Iterable[tuple[Node, Proof]]]
) -> dict[Node, Proof]:
    proofs, queue = dict(start), list(start)
    for node in queue:
        for successor, proof in get_successors(node):
            if successor not in proofs:
                proofs[successor] = proofs[node] + proof
                queue.append(successor)
    return proofs


def convert_to_triple(axiom: Axiom) -> Triple:
    """Convert a fact, a denial, a subclass axiom or a disjointness axiom."""
    return Triple(axiom.subject, axiom.relation or IS_A, axiom.object, axiom.kind in (Kind.DENIAL, Kind.DISJOINT))


def convert_to_axiom(triple: Triple) -> Axiom:
    subject, relation, object_, negated = triple
    if relation == IS_A:
        return Axiom(Kind.DISJOINT if negated else Kind.SUBCLASS, subject, "", object_)
    return Axiom(Kind.DENIAL if negated else Kind.FACT, subject, relation, object_)


def find_inconsistencies(axioms: Sequence[Axiom], reasoner: Reasoner) -> dict[Axiom, Proof]:
    """Return the facts and subclass axioms that other axioms refute."""
    assertions = (axiom for axiom in axioms if axiom.kind in (Kind.FACT, Kind.SUBCLASS))
    return {axiom: proof for axiom in assertions if (proof := reasoner.refute_triple(*convert_to_triple(axiom)[:3]))}


def find_contradictions(axioms: Sequence[Axiom], reasoner: Reasoner) -> dict[Triple, Proof]:
    """Return the most general statements that would contradict `axioms`: the paper's "incorrect axioms"."""
    candidates = (triple for axiom in axioms for triple in _generate_violations(axiom, reasoner))
    judgements = ((triple, reasoner.judge_triple(triple)) for triple in candidates)
    return {triple: judgement.proof for triple, judgement in judgements if judgement and not judgement.correct}


def _generate_violations(axiom: Axiom, reasoner: Reasoner) -> Iterator[Triple]:
    kind, subject, relation, object_, *_ = axiom

    def find_disjoint_concepts(concept: str) -> Iterator[str]:
        for superclass in reasoner.get_superclasses(concept):
            yield from (other for other, _ in reasoner.get_disjoint_concepts(superclass))

    if kind in (Kind.FACT, Kind.DENIAL, Kind.SUBCLASS, Kind.DISJOINT):
        triple = convert_to_triple(axiom)
        yield triple._replace(negated=not triple.negated)
    if kind in (Kind.ONLY, Kind.RANGE, Kind.FACT):
        yield from (Triple(subject, relation, other) for other in find_disjoint_concepts(object_))
    if kind is Kind.DOMAIN:
        yield from (Triple(other, relation) for other in find_disjoint_concepts(subject))
    for implied, is_inverse in reasoner.get_implied_relations(relation, True) if kind is Kind.FACT else ():
        left, right = (object_, subject) if is_inverse else (subject, object_)
        yield from (Triple(left, other, right) for other, _ in reasoner.get_related_relations(Kind.EXCLUSION, implied))
        if reasoner.find_axioms(Kind.ASYMMETRIC, "", implied):
            yield Triple(right, implied, left)
