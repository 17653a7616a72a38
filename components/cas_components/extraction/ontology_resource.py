"""An ontology as a resource, with its reasoner and its vocabulary."""

from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from cas_components.extraction.question_knowledge import QuestionKnowledge, normalize_question_key
from cas_components.extraction.vocabulary import Vocabulary
from cas_pipeline.engine import Resource
from cas_pipeline.engine.resources import load_resource
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.ontology.axioms import Axiom, Kind, OntologyData
from cas_pipeline.ontology.loading import read_ontology, validate_ontology_language
from cas_pipeline.ontology.reasoner import Reasoner


class Ontology(Resource):
    """OWL as RDF/XML or Turtle, or a table of concepts, terms and facts. Empty unless one is bound."""

    def __init__(self, contents: OntologyData, language: str) -> None:
        self.contents, self.language = contents, language
        patterns = [pattern._replace(source="") for pattern in contents.patterns]
        self.version = hash_values(contents.concepts, contents.relations, contents.axioms, patterns) if self else "none"
        self._axioms: dict[str, list[Axiom]] = defaultdict(list)
        for axiom in contents.axioms:
            self._axioms[normalize_question_key(axiom.question)].append(axiom)
        self.reasoner = Reasoner(self._axioms[""])
        self._required = [axiom for axiom in self._axioms[""] if axiom.required]
        self.get_question_knowledge = lru_cache(1024)(self._build_question_knowledge)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location is None:
            return cls(OntologyData(), language)
        validate_ontology_language(language, location)
        return cls(read_ontology(Path(location).expanduser(), language), language)

    def __bool__(self) -> bool:
        return bool(self.contents.concepts)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.contents, self.language)

    @cached_property
    def concept_names(self) -> frozenset[str]:
        """The casefolded names of the concepts."""
        return frozenset(map(str.casefold, self.contents.concepts))

    @cached_property
    def unary_relations(self) -> frozenset[str]:
        """The relations that never have an object, such as 'is absent', and those that they exclude."""
        assertions = [axiom for axiom in self.contents.axioms if axiom.kind in (Kind.FACT, Kind.DENIAL, Kind.ONLY)]
        relations = {axiom.relation for axiom in assertions if not axiom.object}
        relations |= {
            excluded
            for relation in relations
            for excluded, _ in self.reasoner.get_related_relations(Kind.EXCLUSION, relation)
        }
        relations |= {
            narrower for relation in relations for narrower, _ in self.reasoner.get_implied_relations(relation, False)
        }
        return frozenset(relations - {axiom.relation for axiom in assertions if axiom.object})

    def _build_question_knowledge(self, question_id: str, question: str) -> QuestionKnowledge:
        """Collect the axioms and patterns that apply to one question."""
        keys = {normalize_question_key(question_id), normalize_question_key(question)} - {""}
        axioms = [axiom for key in sorted(keys) for axiom in self._axioms.get(key, ())]
        patterns = [
            pattern
            for pattern in self.contents.patterns
            if not pattern.question or normalize_question_key(pattern.question) in keys
        ]
        required = [axiom for axiom in axioms if axiom.required] or self._required
        return QuestionKnowledge(
            Reasoner(axioms, self.reasoner) if axioms else self.reasoner, self.unary_relations, required, patterns
        )


class RequiredOntology(Resource):
    """The same ontology, for an engine that cannot run without one."""

    def __init__(self, version: str) -> None:
        self.version = version

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location is None:
            option = OptionRef("bind", {"ontology": "FILE"})
            raise UserError(
                "This pipeline needs an ontology: OWL, or a table.",
                code="missing-ontology",
                remedy=t"Give it with {option}.",
            )
        return cls(load_resource(Ontology, location, language).version)
