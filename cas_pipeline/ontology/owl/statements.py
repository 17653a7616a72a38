"""Extracts OWL statements with their annotations from an RDF graph. Class expressions become comparable values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, count
from pathlib import Path
from typing import NamedTuple

from cas_pipeline.errors import UserError
from cas_pipeline.ontology.owl.entities import DEFINITION_PREDICATES, MEMBER_PREDICATES
from cas_pipeline.ontology.owl.rdf import Graph, Node, RdfLiteral, get_local_name, is_blank, is_entity

MAX_DEPTH = 50
MAX_OPERAND_COUNT = 100_000
MAX_DISJOINT_MEMBERS = 1000
"""A disjoint group yields one axiom for each pair of members."""

_LIST_OPERATORS = frozendict({"owl:intersectionOf": "and", "owl:unionOf": "or", "owl:oneOf": "or"})
_QUANTIFIERS = frozendict({"owl:someValuesFrom": "some", "owl:hasValue": "some", "owl:allValuesFrom": "only"})
_EXACT_CARDINALITIES = ("owl:cardinality", "owl:qualifiedCardinality")
_MIN_CARDINALITIES = ("owl:minCardinality", "owl:minQualifiedCardinality", *_EXACT_CARDINALITIES)
_MAX_CARDINALITIES = ("owl:maxCardinality", "owl:maxQualifiedCardinality", *_EXACT_CARDINALITIES)
_DISJOINT_GROUPS = (
    ("owl:AllDisjointClasses", "owl:disjointWith"),
    ("owl:AllDifferent", "owl:disjointWith"),
    ("owl:AllDisjointProperties", "owl:propertyDisjointWith"),
)
_GENERAL_AXIOM_PREDICATES = ("rdfs:subClassOf", "owl:equivalentClass", "owl:disjointWith", "rdfs:subPropertyOf")
_LABEL_PREDICATES = ("rdfs:label", "rdfs:comment", "skos:prefLabel", "skos:altLabel")


class Compound(NamedTuple):
    """An anonymous class expression."""

    operator: str
    """and, or, not, some or only; for an unsupported construct, its plural name for the ontology's notes."""
    operands: tuple[Expression, ...] = ()
    relation: str = ""


type Expression = Node | Compound
type Annotations = Mapping[str, list[Node]]


class Statement(NamedTuple):
    subject: Expression
    predicate: str
    value: Expression
    annotations: Annotations
    node: str
    """The RDF subject that holds the statement, for error messages."""


def get_operands(expression: Expression, operator: str) -> tuple[Expression, ...]:
    """Return the operands of `expression` if it has `operator`, and else the expression itself."""
    if isinstance(expression, Compound) and expression.operator == operator:
        return expression.operands
    return (expression,)


class StatementExtractor:
    """Iterates over the statements of `graph`, and counts unsupported constructs in `ignored_counts`.

    Disjoint groups are expanded to pairs, and a negative assertion becomes a class expression.
    """

    def __init__(self, graph: Graph, ignored_counts: Counter[str]) -> None:
        self._graph, self._ignored_counts = graph, ignored_counts

    def __iter__(self) -> Iterator[Statement]:
        # Protégé writes an annotated statement twice, each with its own blank nodes, so they are matched by value.
        annotated: dict[tuple[Expression, str, Expression], list[Statement]] = defaultdict(list)
        for node, properties in self._graph.properties.items():
            if "owl:Axiom" in properties.get("rdf:type", ()):
                subject, value = (self._parse_object(node, f"owl:annotated{end}") for end in ("Source", "Target"))
                predicate = str(self._graph.get_first_object(node, "owl:annotatedProperty"))
                annotated[subject, predicate, value].append(Statement(subject, predicate, value, properties, node))
        for statement in self._extract_asserted_statements():
            if not annotated or statement[:3] not in annotated:
                yield from self._expand_definition(statement)
        for statements in annotated.values():
            for statement in statements:
                yield from self._expand_definition(statement)

    def _extract_asserted_statements(self) -> Iterator[Statement]:
        for node, properties in self._graph.properties.items():
            rdf_types = properties.get("rdf:type", ())
            if "owl:NegativePropertyAssertion" in rdf_types:
                filler = self._parse_object(node, "owl:targetIndividual", "owl:targetValue")
                relation = str(self._graph.get_first_object(node, "owl:assertionProperty"))
                subject = self._parse_object(node, "owl:sourceIndividual")
                yield Statement(subject, "owl:disjointWith", Compound("some", (filler,), relation), properties, node)
            elif predicates := [predicate for group_type, predicate in _DISJOINT_GROUPS if group_type in rdf_types]:
                group = self._parse_object(node, *MEMBER_PREDICATES)
                yield from self._expand_group(group, predicates[0], properties, node)
            elif "swrl:Imp" in rdf_types:
                self._ignored_counts["SWRL rules"] += 1
            elif "owl:Ontology" not in rdf_types and "owl:Axiom" not in rdf_types:
                for predicate, values in properties.items():
                    if predicate in _GENERAL_AXIOM_PREDICATES if is_blank(node) else predicate not in _LABEL_PREDICATES:
                        subject = self._parse_node(node, node)
                        for value in values:
                            yield Statement(subject, predicate, self._parse_node(value, node), {}, node)

    def _expand_definition(self, statement: Statement) -> Iterator[Statement]:
        subject, predicate, value, annotations, node = statement
        if predicate in DEFINITION_PREDICATES:
            operator = "and" if predicate == "owl:intersectionOf" else "or"
            definition = _combine_operands(operator, list(get_operands(value, "lists")))
            statement = Statement(subject, "owl:equivalentClass", definition, annotations, node)
        yield statement
        if predicate == "owl:disjointUnionOf":
            yield from self._expand_group(value, "owl:disjointWith", annotations, node)

    def _expand_group(
        self, group: Expression, predicate: str, annotations: Annotations, node: str
    ) -> Iterator[Statement]:
        members = get_operands(group, "lists")
        if len(members) > MAX_DISJOINT_MEMBERS:
            self._ignored_counts[f"disjoint groups of more than {MAX_DISJOINT_MEMBERS:,} members"] += 1
        else:
            for left, right in combinations(members, 2):
                yield Statement(left, predicate, right, annotations, node)

    def _parse_object(self, node: str, *predicates: str) -> Expression:
        return self._parse_node(self._graph.get_first_object(node, *predicates), node)

    def _parse_node(self, node: Node, owner: str) -> Expression:
        if not is_blank(node):
            return node
        location = "" if is_blank(owner) else f"at '{get_local_name(owner)}'"
        return _parse_expression(self._graph, node, self._graph.files[owner], location)


def _parse_expression(graph: Graph, root: Node, path: Path, location: str) -> Expression:
    visit_counter = count()

    def parse(node: Node, depth: int) -> Expression:
        if depth > MAX_DEPTH or next(visit_counter) > MAX_OPERAND_COUNT:
            message = (
                t"A class expression contains itself, is nested more than {MAX_DEPTH} deep or has more than "
                t"{MAX_OPERAND_COUNT:,} parts. Give its inner parts names of their own."
            )
            raise UserError(message, path, location, code="ontology-too-deep")
        if not is_blank(node):
            return node
        if graph.get_objects(node, "owl:onProperty"):
            filler = graph.get_first_object(node, *_QUANTIFIERS, "owl:onClass", "owl:onDataRange") or "owl:Thing"
            return _parse_restriction(graph, node, parse(filler, depth + 1))
        if complement := graph.get_first_object(node, "owl:complementOf"):
            return Compound("not", (parse(complement, depth + 1),))
        for predicate, operator in _LIST_OPERATORS.items():
            if head := graph.get_first_object(node, predicate):
                items = graph.get_list_items(head, path)
                return _combine_operands(operator, [parse(item, depth + 1) for item in items])
        if graph.get_objects(node, "rdf:first"):
            return Compound("lists", tuple(parse(item, depth + 1) for item in graph.get_list_items(node, path)))
        return Compound("anonymous individuals, properties and datatypes")

    return parse(root, 0)


def _combine_operands(operator: str, expressions: list[Expression]) -> Expression:
    operands = [operand for expression in expressions for operand in get_operands(expression, operator)]
    return operands[0] if len(operands) == 1 else Compound(operator, tuple(operands))


def _parse_restriction(graph: Graph, node: Node, filler: Expression) -> Expression:
    relation = graph.get_first_object(node, "owl:onProperty")
    if not isinstance(relation, str) or not is_entity(relation):
        return Compound("restrictions on an inverse or built-in property")
    for predicate, operator in _QUANTIFIERS.items():
        if graph.get_objects(node, predicate):
            return Compound(operator, (filler,), relation)
    minimum = _parse_cardinality(graph.get_first_object(node, *_MIN_CARDINALITIES))
    maximum = _parse_cardinality(graph.get_first_object(node, *_MAX_CARDINALITIES))
    existential = Compound("some", (filler,), relation)
    if maximum == 0:
        return Compound("not", (existential,))
    if (minimum, maximum) == (1, None):
        return existential
    # The cardinality remains as an unsupported operand, so that "not (R min 2 B)" never becomes "not (R some B)".
    cardinality = Compound("counts in restrictions", (RdfLiteral(f"{minimum} to {maximum}"), filler), relation)
    return Compound("and", (existential, cardinality)) if minimum else cardinality


def _parse_cardinality(node: Node) -> int | None:
    digits = node.value.strip().removeprefix("+") if isinstance(node, RdfLiteral) else ""
    return int(digits) if digits.isdecimal() and len(digits) < 20 else None
