"""Translates the rows of an ontology table into axioms."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cas_pipeline.errors import UserError
from cas_pipeline.ontology.axioms import Axiom, Kind, OntologyData
from cas_pipeline.ontology.builder import OntologyBuilder
from cas_pipeline.ontology.table.names import NameResolver, ParsedRow, detect_relation_rows
from cas_pipeline.ontology.table.predicates import CHARACTERISTICS, Predicate, parse_predicate, remove_negations
from cas_pipeline.ontology.table.rows import OntologyRow, read_ontology_rows

_RELATION_KINDS_BY_CLASS_KIND = frozendict({Kind.SUBCLASS: Kind.SUBRELATION, Kind.DISJOINT: Kind.EXCLUSION})


def read_table_ontology(path: Path, language: str) -> OntologyData:
    rows = list(read_ontology_rows(path, language))
    terms = {term.casefold() for row in rows for term in row.terms}
    phrases = terms | {phrase.casefold() for row in rows for phrase in (*row.subjects, row.relation)}
    parsed_rows = [(row, parse_predicate(row, terms, phrases)) for row in rows]
    return _TableReader(language).read(parsed_rows, detect_relation_rows(parsed_rows, language))


class _TableReader:
    def __init__(self, language: str) -> None:
        self.builder = OntologyBuilder(language)
        self.concepts = NameResolver(self.builder.data.concepts, language)
        self.relations = NameResolver(self.builder.data.relations, language)

    def read(self, rows: Sequence[ParsedRow], relation_flags: Sequence[bool]) -> OntologyData:
        self._declare_names(rows, [self.relations if flag else self.concepts for flag in relation_flags])
        for (row, predicate), is_relation_row in zip(rows, relation_flags, strict=True):
            self._add_row(row, predicate, is_relation_row)
        self.builder.infer_union_disjointness()
        self.builder.data.axioms = list(dict.fromkeys(self.builder.data.axioms))
        return self.builder.data

    def _declare_names(self, rows: Sequence[ParsedRow], resolvers: Sequence[NameResolver]) -> None:
        """Declare all names and terms before any axiom, so that a row can use those of a later row."""
        relation_cells = {row.relation.casefold() for row, _ in rows}
        for (row, _), resolver in zip(rows, resolvers, strict=True):
            for subject in row.subjects:
                relation, negation_count = remove_negations(subject)
                if negation_count and (resolver is self.relations or subject.casefold() in relation_cells):
                    message = t"Name the relation without its negation: '{relation}'."
                    raise UserError(message, row.source, code="negated-relation-name")
                if row.terms:
                    resolver.declare_name(subject, row.terms)
        for (row, predicate), resolver in zip(rows, resolvers, strict=True):
            # "bulb" can be both a term of "bulb A" and the name of its superclass.
            for superclass in predicate.objects if predicate.kind is Kind.SUBCLASS else ():
                names = resolver.find_names(superclass)
                if len(names) > 1 or (names and names in map(resolver.find_names, row.subjects)):
                    resolver.declare_name(superclass)
        for row, predicate in rows:
            # An affirmative row spells the relation as the teacher does; a denial yields only a derived form.
            if predicate.kind in (Kind.FACT, Kind.ONLY):
                self.relations.resolve_name(predicate.relation, row.source)

    def _add_row(self, row: OntologyRow, predicate: Predicate, is_relation_row: bool) -> None:
        translate_row = self._translate_relation_row if is_relation_row else self._translate_concept_row
        for phrase in row.subjects:
            subject = (self.relations if is_relation_row else self.concepts).resolve_name(phrase, row.source)
            if predicate.kind:
                for axiom in translate_row(subject, predicate.kind, predicate, row.source):
                    self.builder.add_axiom(axiom, row.annotations)
            else:
                self.builder.add_patterns("" if is_relation_row else subject, row.annotations)
        if not predicate.kind and row.annotations.questions and not row.annotations.patterns:
            self.builder.data.notes.append(f"{row.source}: The question was ignored: terms hold for all questions.")

    def _translate_concept_row(self, subject: str, kind: Kind, predicate: Predicate, source: str) -> Iterator[Axiom]:
        relation = self.relations.resolve_name(predicate.relation, source) if predicate.is_fact else ""
        objects = [self.concepts.resolve_name(phrase, source) for phrase in predicate.objects]
        for object_ in [self.builder.add_union(objects)] if kind is Kind.ONLY else objects or [""]:
            _reject_self_exclusion(kind, subject, object_, source)
            yield Axiom(kind, subject, relation, object_)

    def _translate_relation_row(self, relation: str, kind: Kind, predicate: Predicate, source: str) -> Iterator[Axiom]:
        if predicate.is_domain_or_range:
            concept = self.builder.add_union([self.concepts.resolve_name(name, source) for name in predicate.objects])
            yield Axiom(kind, concept, relation) if kind is Kind.DOMAIN else Axiom(kind, "", relation, concept)
        elif predicate.declares_characteristics:
            yield from (Axiom(CHARACTERISTICS[name.casefold()], relation=relation) for name in predicate.objects)
        else:
            for phrase in predicate.objects:
                if phrase.casefold() in CHARACTERISTICS or remove_negations(phrase)[1]:
                    remedy = "Write 'is' with symmetric, asymmetric, transitive or functional, or name a relation."
                    raise UserError(t"'{phrase}' is not valid here.", source, code="invalid-object", remedy=remedy)
                other_relation = self.relations.resolve_name(phrase, source)
                _reject_self_exclusion(kind, relation, other_relation, source)
                yield Axiom(_RELATION_KINDS_BY_CLASS_KIND.get(kind, kind), "", relation, other_relation)


def _reject_self_exclusion(kind: Kind, name: str, other_name: str, source: str) -> None:
    if kind is Kind.DISJOINT and name == other_name:
        message = t"Both sides mean '{name}'. Give them different names and terms."
        raise UserError(message, source, code="self-exclusion")
