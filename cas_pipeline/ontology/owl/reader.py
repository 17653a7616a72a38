"""Translates OWL statements into axioms. Unsupported constructs are counted in the notes and never approximated."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from cas_pipeline.io.tables.cells import normalize_column_name
from cas_pipeline.ontology.axioms import Axiom, Kind, OntologyData
from cas_pipeline.ontology.builder import AxiomAnnotations, OntologyBuilder, parse_required_flag
from cas_pipeline.ontology.owl.entities import (
    DISJOINTNESS_PREDICATES,
    DOMAIN_AND_RANGE,
    EQUIVALENCE_PREDICATES,
    PROPERTY_CHARACTERISTICS,
    PROPERTY_PREDICATES,
    EntityIndex,
)
from cas_pipeline.ontology.owl.rdf import Node, RdfLiteral, get_local_name, is_entity, read_graph
from cas_pipeline.ontology.owl.statements import (
    Annotations,
    Compound,
    Expression,
    Statement,
    StatementExtractor,
    get_operands,
)

_CORRECTNESS_BY_PATTERN_ROLE = frozendict(pattern=True, wrongpattern=False)
_UNSUPPORTED_TERMS = frozenset({
    "owl:InverseFunctionalProperty", "owl:ReflexiveProperty", "owl:IrreflexiveProperty",
    "owl:propertyChainAxiom", "owl:hasKey", "skos:broader", "skos:narrower",
})  # fmt: skip


def read_owl_ontology(path: Path, language: str) -> OntologyData:
    return _OwlReader(path, language).read()


@lru_cache(maxsize=1024)
def _get_annotation_role(predicate: str) -> str:
    return "reason" if predicate == "rdfs:comment" else normalize_column_name(get_local_name(predicate))


class _OwlReader:
    def __init__(self, path: Path, language: str) -> None:
        self.builder, self.ignored_counts = OntologyBuilder(language), Counter[str]()
        self.graph = read_graph(path, language, self.builder.data.notes)
        self.entities = EntityIndex(self.graph, language, self.builder.data)
        self.classes = _ClassTranslator(self.entities, self.builder, self.ignored_counts)

    def read(self) -> OntologyData:
        for statement in StatementExtractor(self.graph, self.ignored_counts):
            self._add_statement(statement)
        self.builder.infer_union_disjointness()
        data = self.builder.data
        data.axioms = sorted(set(data.axioms))
        data.patterns = sorted(set(data.patterns), key=lambda item: (*item[:3], item.axiom or (), *item[4:]))
        data.notes += [f"Ignored {construct}: {count:,}." for construct, count in sorted(self.ignored_counts.items())]
        return data

    def _add_statement(self, statement: Statement) -> None:
        subject, predicate, value, raw_annotations, _ = statement
        if isinstance(value, RdfLiteral) and _get_annotation_role(predicate) in _CORRECTNESS_BY_PATTERN_ROLE:
            if concept := self.classes.get_name(subject):
                annotations = self._parse_annotations({**raw_annotations, predicate: [value]}, statement)
                self.builder.add_patterns(concept, annotations)
            else:
                self.ignored_counts["patterns on something other than a concept"] += 1
            return
        is_equivalence = predicate in (*EQUIVALENCE_PREDICATES, "owl:equivalentProperty")
        axioms = list(self._translate_triple(subject, predicate, value))
        converse = list(self._translate_triple(value, predicate, subject)) if is_equivalence else []
        if axioms or converse or self.classes.pending_coverings:
            annotations = self._parse_annotations(raw_annotations, statement) if raw_annotations else AxiomAnnotations()
            if not annotations.questions:
                self.builder.coverings += self.classes.pending_coverings
            self.classes.pending_coverings.clear()
            for axiom in axioms or converse:
                self.builder.add_axiom(axiom, annotations)
            for axiom in converse if axioms else ():  # An answer need not state both directions of an equivalence.
                self.builder.add_axiom(axiom, annotations._replace(required=False, patterns=()))

    def _translate_triple(self, subject: Expression, predicate: str, value: Expression) -> Iterable[Axiom]:
        has_built_in_type = predicate == "rdf:type" and isinstance(value, str) and not is_entity(value)
        if (term := str(value) if has_built_in_type else predicate) in _UNSUPPORTED_TERMS:
            self.ignored_counts[term] += 1
        elif has_built_in_type:
            if term in PROPERTY_CHARACTERISTICS and subject in self.entities.object_properties:
                return [Axiom(PROPERTY_CHARACTERISTICS[term], relation=self.entities.relations[str(subject)])]
        elif predicate in ("rdfs:subClassOf", "rdf:type") or predicate in EQUIVALENCE_PREDICATES:
            return self.classes.translate_subclass(subject, value)
        elif predicate in DISJOINTNESS_PREDICATES:
            left, right = (subject, value) if self.classes.get_name(subject) else (value, subject)
            return self.classes.translate_subclass(left, Compound("not", (right,)))
        elif predicate in DOMAIN_AND_RANGE or predicate in PROPERTY_PREDICATES:
            return self._translate_property_axiom(subject, predicate, value)
        elif predicate in self.entities.relations or self._has_type(predicate, "owl:DatatypeProperty"):
            return self.classes.translate_subclass(subject, Compound("some", (value,), predicate))
        elif isinstance(value, RdfLiteral) and (role := _get_annotation_role(predicate)) in ("question", "required"):
            self.ignored_counts[f"'{role}' on a class or property instead of an axiom"] += 1
        elif is_entity(predicate) and self.classes.get_name(value) and not self._is_annotation_property(predicate):
            self.ignored_counts["statements whose property is not declared"] += 1
        return ()

    def _translate_property_axiom(self, subject: Expression, predicate: str, value: Expression) -> Iterator[Axiom]:
        relation, other_relation = (self.entities.relations.get(str(node), "") for node in (subject, value))
        if self._is_annotation_property(subject) or str(value).startswith("owl:top"):
            return
        if relation and predicate == "rdfs:domain":
            yield from (Axiom(Kind.DOMAIN, concept, relation) for concept in self.classes.resolve_bounds(value))
        elif relation and predicate == "rdfs:range":
            concepts = self.classes.resolve_bounds(value) if subject in self.entities.object_properties else ()
            yield from (Axiom(Kind.RANGE, "", relation, concept) for concept in concepts)
        elif relation and other_relation:
            yield Axiom(PROPERTY_PREDICATES[predicate], "", relation, other_relation)
        else:
            self.ignored_counts["axioms on anonymous properties, or data properties that are not boolean"] += 1

    def _has_type(self, subject: Expression, rdf_type: str) -> bool:
        return isinstance(subject, str) and rdf_type in self.graph.get_objects(subject, "rdf:type")

    def _is_annotation_property(self, subject: Expression) -> bool:
        return self._has_type(subject, "owl:AnnotationProperty")

    def _parse_annotations(self, annotations: Annotations, statement: Statement) -> AxiomAnnotations:
        values: dict[str, list[Node]] = defaultdict(list)
        for predicate, nodes in annotations.items():
            values[_get_annotation_role(predicate)] += nodes
        subject = get_local_name(statement.subject) if isinstance(statement.subject, str) else "a general axiom"
        source = f"{self.graph.files[statement.node]}, at '{subject}'"
        # Language tags are ignored for these two: an axiom that lost its question would hold for all questions.
        questions, flags = (list(map(_get_node_text, values[role])) for role in ("question", "required"))
        patterns = [
            (expression, correct)
            for role, correct in _CORRECTNESS_BY_PATTERN_ROLE.items()
            for expression in self.entities.select_texts(values[role])
        ]
        reason = " ".join("".join(self.entities.select_texts(values["reason"])[:1]).split())
        required = any(parse_required_flag(flag, source) for flag in flags)
        return AxiomAnnotations(questions, required, reason, patterns, source)


def _get_node_text(node: Node) -> str:
    return " ".join((node.value if isinstance(node, RdfLiteral) else get_local_name(node)).split())


class _ClassTranslator:
    """Translates subclass statements between class expressions."""

    def __init__(self, entities: EntityIndex, builder: OntologyBuilder, ignored_counts: Counter[str]) -> None:
        self.entities, self.builder, self.ignored_counts = entities, builder, ignored_counts
        self.pending_coverings: list[tuple[str, list[str]]] = []
        """The classes that the current statement declares to be subclasses of a union, each with its members."""

    def get_name(self, expression: Expression) -> str:
        """Return the name of a named class, and the empty string for any other expression."""
        return self.entities.concepts.get(expression, "") if isinstance(expression, str) else ""

    def translate_subclass(self, subclass: Expression, superclass: Expression) -> Iterator[Axiom]:
        for member in get_operands(subclass, "or"):
            if subject := self.get_name(member):
                for condition in get_operands(superclass, "and"):
                    yield from self._translate_condition(subject, condition)
            else:
                self.ignored_counts["sufficient conditions and general class axioms"] += 1

    def resolve_bounds(self, expression: Expression) -> Iterator[str]:
        """Yield the concepts that a domain, a range or a universal restriction confines its values to."""
        for conjunct in get_operands(expression, "and"):
            members = [self.get_name(member) for member in get_operands(conjunct, "or")]
            if members and all(members):
                yield self.builder.add_union(members)
            elif conjunct != "owl:Thing":
                self._count_unsupported(conjunct)

    def _count_unsupported(self, expression: Expression) -> None:
        match expression:
            case Compound("and" | "or" | "not" | "some" | "only"):
                self.ignored_counts["nested class expressions"] += 1
            case Compound(construct):
                self.ignored_counts[construct] += 1
            case _:
                self.ignored_counts["statements about data values or built-in classes"] += 1

    def _translate_condition(self, subject: str, condition: Expression) -> Iterator[Axiom]:
        match condition:
            case "owl:Thing":
                pass
            case str() if superclass := self.get_name(condition):
                yield Axiom(Kind.SUBCLASS, subject, object=superclass)
            case Compound("not", (complement,)):
                for disjunct in get_operands(complement, "or"):
                    yield from self._translate_complement(subject, disjunct)
            case Compound("some", (filler,), iri):
                for conjunct in get_operands(filler, "and"):
                    yield from self._translate_existential(Kind.FACT, subject, iri, conjunct)
            case Compound("only", (filler,), iri):
                for conjunct in get_operands(filler, "and"):
                    yield from self._translate_universal(subject, iri, conjunct)
            case Compound("or", operands) if operands and all(members := list(map(self.get_name, operands))):
                self.pending_coverings.append((subject, members))
            case _:
                self._count_unsupported(condition)

    def _translate_complement(self, subject: str, excluded: Expression) -> Iterator[Axiom]:
        match excluded:
            case str() if concept := self.get_name(excluded):
                yield Axiom(Kind.DISJOINT, subject, object=concept)
            case Compound("not", (complement,)):
                for conjunct in get_operands(complement, "and"):
                    yield from self._translate_condition(subject, conjunct)
            case Compound("some", (filler,), iri):
                for disjunct in get_operands(filler, "or"):
                    yield from self._translate_existential(Kind.DENIAL, subject, iri, disjunct)
            case _:
                self._count_unsupported(excluded)

    def _translate_universal(self, subject: str, iri: str, filler: Expression) -> Iterator[Axiom]:
        match filler:
            case "owl:Nothing":
                yield from self._translate_existential(Kind.DENIAL, subject, iri, "owl:Thing")
            case Compound("not", (complement,)):
                yield from self._translate_complement(subject, Compound("some", (complement,), iri))
            case _ if iri in self.entities.object_properties:
                for concept in self.resolve_bounds(filler):
                    yield Axiom(Kind.ONLY, subject, self.entities.relations[iri], concept)
            case _:
                self._count_unsupported(filler)

    def _translate_existential(self, kind: Kind, subject: str, iri: str, filler: Expression) -> Iterator[Axiom]:
        relation = self.entities.relations.get(iri, "")
        boolean = filler.boolean_value if isinstance(filler, RdfLiteral) else None
        # Denying the value false does not assert the value true.
        if relation and (boolean or (boolean is False and kind is Kind.FACT)):
            yield Axiom(kind if boolean else Kind.DENIAL, subject, relation)
        elif iri in self.entities.object_properties and (filler == "owl:Thing" or self.get_name(filler)):
            yield Axiom(kind, subject, relation, self.get_name(filler))
        else:
            self._count_unsupported(filler)
