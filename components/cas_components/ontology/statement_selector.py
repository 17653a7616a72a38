from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from pydantic import StringConstraints

from cas_components.extraction.hybrid import SOURCES_BY_CHOICE, Choice, merge_extractions
from cas_components.extraction.ontology_resource import Ontology
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.layers.ontology import Extraction, ExtractorChoice, LearnedStatement, RuleStatement, Statement

Setting = Annotated[str, StringConstraints(pattern=f"^(.+/)?(correct|incorrect)=({'|'.join(SOURCES_BY_CHOICE)})$")]


class StatementSelector(Engine):
    """The hybrid extractor: selects the statements of each concept and function from rules or from learning."""

    rule_statements = Reads(RuleStatement)
    learned_statements = Reads(LearnedStatement, optional=True)
    choices = Reads(ExtractorChoice, optional=True)
    statements = Writes(Statement)
    ontology = Uses(Ontology)

    use: tuple[Setting, ...] = ()
    """Choices such as myosin/incorrect=learning, or incorrect=rules for all concepts. They override those of an
    ExtractorChooser. `both` keeps the intersection of the two sources, and `either` their union."""
    otherwise: Choice = "rules"
    """The choice where neither `use` nor an ExtractorChooser has one."""

    @cached_property
    def _configured_choices(self) -> dict[tuple[str, bool], str]:
        choices = {}
        for setting in self.use:
            key, _, choice = setting.rpartition("=")
            concept, _, function = key.rpartition("/")
            choices[concept.casefold(), function == "correct"] = choice
        return choices

    def process_batch(self, cases: Sequence[Cas]) -> None:
        if self.use:
            self._validate_concepts(self.ontology(cases[0].language))
        for cas in cases:
            if not (extractions := list(merge_extractions(self.rule_statements(cas), self.learned_statements(cas)))):
                continue
            learned = {((item.concept or "").casefold(), item.correct): item.choice for item in self.choices(cas)}
            for extraction, source in extractions:
                keys = [((extraction.concept or "").casefold(), extraction.correct), ("", extraction.correct)]
                choices = (table[key] for table in (self._configured_choices, learned) for key in keys if key in table)
                if source in SOURCES_BY_CHOICE[next(choices, None) or self.otherwise]:
                    self.statements.add(cas, _create_statement(extraction))

    def _validate_concepts(self, ontology: Ontology) -> None:
        for concept, _ in self._configured_choices:
            if concept and concept not in ontology.concept_names:
                suggestion = suggest_choice(concept, ontology.concept_names)
                raise UserError(
                    t"The parameter 'use' names {concept!r}, which is not a concept of the ontology. {suggestion}",
                    code="unknown-concept",
                )


def _create_statement(source: Extraction) -> Statement:
    triple, explanation = (source.concept, source.relation, source.object), (source.axiom, source.reason)
    return Statement(source.begin, source.end, *triple, source.correct, source.extractor, *explanation)
