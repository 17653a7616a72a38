from collections.abc import Iterator, Sequence

from pydantic import Field
lazy import regex

from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.readers import QuestionReader
from cas_pipeline.cas import Cas, within
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.errors import UserError
from cas_pipeline.layers.dkpro import Sentence
from cas_pipeline.layers.ontology import ConceptMention, PatternStatement
from cas_pipeline.ontology.axioms import Pattern
from cas_pipeline.ontology.explanations import explain_proof, verbalize_axiom

type Span = tuple[int, int]


class PatternMatcher(Engine):
    """Marks the matches of the regular expressions in the ontology: the paper's extraction rules.

    Each is matched case-insensitively against every sentence: as written, and with each term replaced by its concept.
    """

    question = QuestionReader()
    sentences = Reads(Sentence)
    concepts = Reads(ConceptMention)
    statements = Writes(PatternStatement)
    ontology = Uses(Ontology)

    seconds: float = Field(0.5, gt=0)
    """The timeout for one expression on one sentence. If it expires, the answer fails."""

    def process_batch(self, cases: Sequence[Cas]) -> None:
        ontology = self.ontology(cases[0].language)
        for cas in cases if ontology.contents.patterns else ():
            patterns, concepts = self.question.get_knowledge(cas, ontology).patterns, self.concepts(cas)
            for sentence in self.sentences(cas) if patterns else ():
                variants = (
                    _substitute_concepts(sentence, ()),
                    _substitute_concepts(sentence, within(concepts, sentence)),
                )
                for pattern in patterns:
                    if span := next(self._find_matches(pattern, variants), None):
                        self.statements.add(cas, _create_statement(span, pattern, cas.language))

    def _find_matches(self, pattern: Pattern, variants: Sequence[tuple[str, list[Span]]]) -> Iterator[Span]:
        for text, source_spans in variants:
            try:
                match = regex.search(pattern.expression, text, regex.IGNORECASE, timeout=self.seconds)
            except TimeoutError:
                raise UserError(
                    t"The pattern '{pattern.expression:.80}' took more than {self.seconds:g} s on a sentence. "
                    t"Avoid nested quantifiers, as in (\\w+\\s?)+.",
                    pattern.source,
                    code="pattern-timeout",
                ) from None
            if match and match[0]:
                yield source_spans[match.start()][0], source_spans[match.end() - 1][1]


def _substitute_concepts(sentence: Sentence, mentions: Sequence[ConceptMention]) -> tuple[str, list[Span]]:
    """Return the sentence with each mention replaced by its concept, and the original span of each character."""
    text = " ".join(sentence.text.split("\n"))
    characters = [(character, (offset, offset + 1)) for offset, character in enumerate(text, sentence.begin)]
    for mention in reversed(mentions):
        name = [(character, (mention.begin, mention.end)) for character in mention.concept or ""]
        characters[mention.begin - sentence.begin : mention.end - sentence.begin] = name
    return "".join(character for character, _ in characters), [span for _, span in characters]


def _create_statement(span: Span, pattern: Pattern, language: str) -> PatternStatement:
    statement = PatternStatement(
        *span, pattern.concept, None, None, pattern.correct, "pattern", None, pattern.reason or None
    )
    if axiom := pattern.axiom:
        statement.relation, statement.object = axiom.relation or None, axiom.object or None
        statement.axiom, statement.reason = (
            verbalize_axiom(axiom, language),
            pattern.reason or explain_proof([axiom], language),
        )
    return statement
