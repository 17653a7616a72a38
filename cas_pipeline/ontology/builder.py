"""Adds annotated axioms and union concepts to an ontology. The OWL reader and the table reader share it."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cas_pipeline.errors import UserError
from cas_pipeline.languages import get_language
from cas_pipeline.ontology.axioms import Axiom, Kind, OntologyData, Pattern

SPELLINGS: Mapping[str, Mapping[str, Sequence[str]]] = tomllib.loads(
    Path(__file__).with_name("spellings.toml").read_text("utf-8")
)


class AxiomAnnotations(NamedTuple):
    """What a teacher attaches to an axiom, in the cells of a row or in OWL annotations."""

    questions: Sequence[str] = ()
    required: bool = False
    reason: str = ""
    patterns: Sequence[tuple[str, bool]] = ()
    """Pairs of a regular expression and whether its matches are correct."""
    source: str = ""


def parse_required_flag(value: str, source: str) -> bool:
    key, spellings = value.strip().casefold(), SPELLINGS["required"]
    if key not in spellings["true"] and key not in spellings["false"]:
        message = t"'{value:.60}' does not say whether this is required. Write yes or no."
        raise UserError(message, source, code="invalid-required-flag")
    return key in spellings["true"]


class OntologyBuilder:
    def __init__(self, language: str) -> None:
        self.data = OntologyData()
        self.coverings: list[tuple[str, list[str]]] = []
        """Pairs of a concept and a list of concepts whose union contains it."""
        self._union_separator = f" {get_language(language).disjunction} "
        self._union_names: dict[tuple[str, ...], str] = {}

    def add_axiom(self, axiom: Axiom, annotations: AxiomAnnotations) -> None:
        """Add `axiom` and the patterns of `annotations`, once for each question."""
        concept = axiom.object if axiom.kind is Kind.RANGE else axiom.subject
        for question in annotations.questions or [""]:
            annotated = Axiom(*axiom[:4], question, annotations.required, annotations.reason)
            self.data.axioms.append(annotated)
            self._append_patterns(concept, annotated, question, annotations)

    def add_patterns(self, concept: str, annotations: AxiomAnnotations) -> None:
        """Add the patterns of `annotations` for `concept`, without an axiom."""
        for question in annotations.questions or [""]:
            self._append_patterns(concept, None, question, annotations)

    def _append_patterns(self, concept: str, axiom: Axiom | None, question: str, annotations: AxiomAnnotations) -> None:
        if annotations.patterns and not concept:
            message = "A pattern is about a concept. Move it to a concept or to a fact about one."
            raise UserError(message, annotations.source, code="pattern-without-concept")
        self.data.patterns += [
            Pattern(expression, correct, concept, axiom, question, annotations.reason, annotations.source)
            for expression, correct in annotations.patterns
        ]

    def add_union(self, concepts: Iterable[str]) -> str:
        """Return the name of a concept "A or B", so that a domain, a range or an "only" always names one concept."""
        members = tuple(sorted(set(concepts)))
        if len(members) == 1:
            return members[0]
        if members not in self._union_names:
            name = self._union_separator.join(members)
            while name in self.data.concepts:
                name += "′"
            self._union_names[members], self.data.concepts[name] = name, []
            self.data.axioms += [Axiom(Kind.SUBCLASS, member, object=name) for member in members]
            self.coverings.append((name, list(members)))
        return self._union_names[members]

    def infer_union_disjointness(self) -> None:
        """Make each union disjoint with the concepts that all its members are disjoint with. Call it last."""
        if not self.coverings:
            return
        parents, children, disjoint = (defaultdict[str, set[str]](set) for _ in range(3))
        for axiom in self.data.axioms:
            if axiom.kind is Kind.SUBCLASS and not axiom.question:
                parents[axiom.subject].add(axiom.object)
                children[axiom.object].add(axiom.subject)
            elif axiom.kind is Kind.DISJOINT and not axiom.question:
                disjoint[axiom.subject].add(axiom.object)
                disjoint[axiom.object].add(axiom.subject)
        for name, members in self.coverings:
            disjoint_by_member = [
                {concept for ancestor in _traverse_graph([member], parents) for concept in disjoint[ancestor]}
                for member in members
            ]
            common = set.intersection(*(set(_traverse_graph(concepts, children)) for concepts in disjoint_by_member))
            # Subclasses inherit disjointness, so the roots suffice, unless a cycle of equivalent classes has no root.
            roots = {concept for concept in common if not (parents[concept] - children[concept]) & common}
            roots |= common.difference(_traverse_graph(roots, children))
            self.data.axioms += [Axiom(Kind.DISJOINT, name, object=root) for root in sorted(roots - disjoint[name])]


def _traverse_graph(start_nodes: Iterable[str], successors: Mapping[str, set[str]]) -> Iterator[str]:
    visited = set(stack := list(start_nodes))
    while stack:
        yield (node := stack.pop())
        stack += successors[node] - visited
        visited |= successors[node]
