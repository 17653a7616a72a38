"""Classifies IRIs as concepts or relations, even if they are undeclared, and derives their names and terms."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

import regex

from cas_pipeline.languages import get_language
from cas_pipeline.ontology.axioms import Kind, OntologyData
from cas_pipeline.ontology.owl.rdf import Graph, Node, RdfLiteral, get_local_name, is_entity
from cas_pipeline.text import compose_unicode

PROPERTY_CHARACTERISTICS = frozendict({
    "owl:SymmetricProperty": Kind.SYMMETRIC,
    "owl:AsymmetricProperty": Kind.ASYMMETRIC,
    "owl:TransitiveProperty": Kind.TRANSITIVE,
    "owl:FunctionalProperty": Kind.FUNCTIONAL,
})  # fmt: skip
PROPERTY_PREDICATES = frozendict({
    "rdfs:subPropertyOf": Kind.SUBRELATION,
    "owl:equivalentProperty": Kind.SUBRELATION,
    "owl:propertyDisjointWith": Kind.EXCLUSION,
    "owl:inverseOf": Kind.INVERSE,
})  # fmt: skip
DOMAIN_AND_RANGE = ("rdfs:domain", "rdfs:range")
EQUIVALENCE_PREDICATES = ("owl:equivalentClass", "owl:sameAs")
DISJOINTNESS_PREDICATES = ("owl:disjointWith", "owl:differentFrom", "owl:complementOf")
DEFINITION_PREDICATES = ("owl:unionOf", "owl:intersectionOf", "owl:oneOf", "owl:disjointUnionOf")
MEMBER_PREDICATES = ("owl:members", "owl:distinctMembers")

_CONCEPT_TYPES = ("owl:Class", "rdfs:Class", "owl:NamedIndividual", "owl:Thing", "skos:Concept")
_RELATION_TYPES = ("owl:ObjectProperty", "rdf:Property", *PROPERTY_CHARACTERISTICS)
_IGNORED_TYPES = ("owl:AnnotationProperty", "rdfs:Datatype", "owl:Ontology", "swrl:Variable")
_CLASS_PREDICATES = frozenset({"rdfs:subClassOf", *EQUIVALENCE_PREDICATES, *DISJOINTNESS_PREDICATES})
_FILLER_PREDICATES = frozenset({
    "owl:someValuesFrom", "owl:allValuesFrom", "owl:hasValue", "owl:onClass",
    "owl:sourceIndividual", "owl:targetIndividual",
})  # fmt: skip
_PROPERTY_REFERENCES = ("owl:onProperty", "owl:assertionProperty")
_NAME_PREDICATES = ("skos:prefLabel", "rdfs:label")
_SYNONYM_PREDICATES = ("skos:altLabel", "skos:hiddenLabel", "oboInOwl:hasExactSynonym")
# Splits ATPSynthase, hasATP, IsAbsent, BulbA and Terminal1, but not ETCs, mRNA, NaCl or CO2.
_WORD_BOUNDARY = regex.compile(r"_|(?<=\p{Ll}{2})(?=[\p{Lu}\d])|(?<=\p{Lu}|[\p{L}\d]\p{Ll}|\d)(?=\p{Lu}\p{Ll}{2})")


class EntityIndex:
    """Maps the IRIs of `graph` to names, and adds the names with their terms to `ontology`."""

    def __init__(self, graph: Graph, language: str, ontology: OntologyData) -> None:
        self._graph, self._language, self._untranslated_count = graph, language, 0
        concept_iris, self.object_properties, boolean_properties = _classify_iris(graph)
        relation_iris = sorted(self.object_properties | boolean_properties)
        self.concepts = self._assign_names(concept_iris, ontology.concepts, get_language(language).capitalizes_nouns)
        self.relations = self._assign_names(relation_iris, ontology.relations, keep_capitals=False)
        if count := self._untranslated_count:
            ontology.notes.append(f"Named after their IRIs, having labels but none in '{language}': {count}.")

    def select_texts(self, values: Iterable[Node]) -> list[str]:
        """Return the literals in the ontology's language, followed by those without a language tag."""
        literals = [node for node in values if isinstance(node, RdfLiteral) and node.language in (self._language, "")]
        literals.sort(key=lambda literal: not literal.language)
        return [compose_unicode(literal.value).strip() for literal in literals if literal.value.strip()]

    def _assign_names(
        self, iris: Sequence[str], terms_by_name: dict[str, list[str]], keep_capitals: bool
    ) -> dict[str, str]:
        terms_by_iri = {iri: self._collect_terms(iri, keep_capitals) for iri in iris}
        name_counts = Counter(name for name, *_ in terms_by_iri.values())
        names = {}
        for iri, (name, *terms) in terms_by_iri.items():
            if name_counts[name] > 1:
                terms, qualified = [name, *terms], f"{name} ({unquote(get_local_name(iri))})"
                name_counts[qualified] += 1
                name = qualified if name_counts[qualified] == 1 else f"{qualified[:-1]} {name_counts[qualified]})"
            names[iri], terms_by_name[name] = name, terms
        return names

    def _collect_terms(self, iri: str, keep_capitals: bool) -> list[str]:
        """Return the name of `iri`, followed by its other terms."""
        properties = self._graph.properties.get(iri, {})
        labels = [label for predicate in _NAME_PREDICATES for label in properties.get(predicate, ())]
        names = self.select_texts(labels)
        if not names:
            self._untranslated_count += bool(labels)
            names = [split_local_name(get_local_name(iri), keep_capitals)]
        synonyms = self.select_texts(term for key in _SYNONYM_PREDICATES for term in properties.get(key, ()))
        name, *terms = (" ".join(term.replace("_", " ").split()) or term for term in names + synonyms)
        return [name, *sorted(set(terms) - {name})]


def split_local_name(local_name: str, keep_capitals: bool) -> str:
    """Split camel case and snake case into words. Lowercase title-case words unless `keep_capitals` is true."""
    words = _WORD_BOUNDARY.sub(" ", compose_unicode(unquote(local_name))).split()
    if not keep_capitals:
        words = [word.lower() if len(word) > 1 and word.istitle() and word.isalpha() else word for word in words]
    return " ".join(words) or local_name or "?"


def _classify_iris(graph: Graph) -> tuple[list[str], set[str], set[str]]:
    """Return the concepts, the object properties, and the boolean data properties."""
    subjects_by_type: dict[Node, set[str]] = {}
    for subject, properties in graph.properties.items():
        for rdf_type in properties.get("rdf:type", ()):
            subjects_by_type.setdefault(rdf_type, set()).add(subject)

    def get_instances(*rdf_types: str) -> set[str]:
        return {subject for rdf_type in rdf_types for subject in subjects_by_type.get(rdf_type, ())}

    data_properties, declared_object_properties = map(get_instances, ("owl:DatatypeProperty", "owl:ObjectProperty"))
    ignored = get_instances(*_IGNORED_TYPES)
    candidates = get_instances(*_RELATION_TYPES) | _filter_entities(_find_relation_uses(graph))
    booleans = (data_properties | candidates) & _filter_entities(_find_boolean_uses(graph, data_properties))
    booleans -= ignored | declared_object_properties
    object_properties = _filter_entities(candidates - data_properties - booleans - ignored | declared_object_properties)
    concepts = _filter_entities(_find_concept_uses(graph, object_properties, booleans))
    concepts -= object_properties | data_properties | ignored
    return sorted(concepts | _filter_entities(get_instances(*_CONCEPT_TYPES))), object_properties, booleans


def _filter_entities(nodes: Iterable[Node]) -> set[str]:
    return {node for node in set(nodes) if isinstance(node, str) and is_entity(node)}


def _find_relation_uses(graph: Graph) -> Iterator[Node]:
    for subject, properties in graph.properties.items():
        rdf_types = properties.get("rdf:type", ())
        for predicate, values in properties.items():
            if predicate in DOMAIN_AND_RANGE or predicate in PROPERTY_PREDICATES:
                yield subject
            if predicate in _PROPERTY_REFERENCES or predicate in PROPERTY_PREDICATES:
                yield from [] if "owl:AnnotationProperty" in rdf_types else values
            elif predicate in MEMBER_PREDICATES and "owl:AllDisjointProperties" in rdf_types:
                yield from graph.get_list_items(values[0], graph.files[subject])


def _find_boolean_uses(graph: Graph, data_properties: set[str]) -> Iterator[Node]:
    for subject, properties in graph.properties.items():
        for predicate, values in properties.items():
            value = values[0]
            if predicate == "rdfs:range" and value == "xsd:boolean":
                yield subject
            elif isinstance(value, RdfLiteral) and value.boolean_value is not None:
                is_assertion = predicate in data_properties
                yield predicate if is_assertion else graph.get_first_object(subject, *_PROPERTY_REFERENCES)


def _find_concept_uses(graph: Graph, object_properties: set[str], booleans: set[str]) -> Iterator[Node]:
    for subject, properties in graph.properties.items():
        for predicate, values in properties.items():
            links_concepts = predicate in _CLASS_PREDICATES or predicate in object_properties
            if links_concepts or predicate in booleans or predicate in DEFINITION_PREDICATES:
                yield subject
            if links_concepts or predicate in _FILLER_PREDICATES:
                yield from values
            elif predicate == "rdf:type":
                classes = [value for value in values if not (isinstance(value, str) and value.startswith("owl:"))]
                if any(is_entity(value) or graph.get_objects(value, "owl:onProperty") for value in classes):
                    yield from (subject, *classes)
            elif predicate in DOMAIN_AND_RANGE:
                if subject in object_properties or (subject in booleans and predicate == "rdfs:domain"):
                    yield from values
            elif predicate in DEFINITION_PREDICATES or predicate in MEMBER_PREDICATES:
                yield from (item for head in values for item in graph.get_list_items(head, graph.files[subject]))
