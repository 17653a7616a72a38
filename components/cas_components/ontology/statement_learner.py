from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from cas_components.extraction.learned_extractors import (
    QuestionExtractors,
    SentenceFilter,
    SpansBySentence,
    TokenSpan,
    TrainingSentence,
    predict_spans,
    train_sentence_filter,
)
from cas_components.extraction.readers import GoldSpan, GoldSpanReader, QuestionReader, has_gold_statements
from cas_components.lang import get_language
from cas_components.lang.words import Word
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, within
from cas_pipeline.engine import Learner, Reads, State, Writes
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.dkpro import Sentence
from cas_pipeline.layers.ontology import (
    ConceptMention,
    Extraction,
    HeldOutStatement,
    LearnedStatement,
    RelationMention,
    Requirement,
)
from cas_pipeline.learning.span_tagger import NEGATION, Tokens

FILTERED_THRESHOLD_OFFSET = -3.0
"""Added to `threshold` for the questions whose predictions also pass the sentence filter."""


class TrainingRecord(NamedTuple):
    question: str
    has_gold_statements: bool
    sentences: list[TrainingSentence]


class StatementLearnerState(State):
    questions: dict[str, QuestionExtractors] = {}
    sentence_filter: SentenceFilter | None = None
    held_out: dict[str, SpansBySentence] = {}
    """For each question, the out-of-fold predictions that pass the sentence filter."""


class StatementLearner(Learner[TrainingRecord | None, StatementLearnerState]):
    """Trains an extractor for each concept and function: naive Bayes selects sentences, and a CRF selects tokens.

    It trains on gold statements or, if a question has none, on the labels correct and contradictory. An extractor
    applies only to the question that it was trained on, since the same words may be true for another question.
    """

    languages = ("de", "en")
    pretrained = True
    state_version = 2

    question = QuestionReader()
    gold_spans = GoldSpanReader()
    words = WordReader()
    sentences = Reads(Sentence)
    concepts = Reads(ConceptMention)
    relations = Reads(RelationMention)
    requirements = Reads(Requirement, optional=True)
    statements = Writes(LearnedStatement)
    held_out = Writes(HeldOutStatement)

    threshold: float = 0.5
    """The log odds above which naive Bayes selects a sentence."""

    def collect(self, cas: Cas) -> TrainingRecord | None:
        if (spans := self.gold_spans(cas)) is None:
            return None
        sentences = [
            TrainingSentence(tokens, tuple(_convert_spans(words, spans))) for words, tokens in self._read_sentences(cas)
        ]
        return TrainingRecord(self.question.compute_checksum(cas), has_gold_statements(spans), sentences)

    def fit(self, records: Sequence[TrainingRecord | None]) -> StatementLearnerState:
        return self.refine(StatementLearnerState(), records)

    def refine(self, state: StatementLearnerState, records: Sequence[TrainingRecord | None]) -> StatementLearnerState:
        records_by_question, models = defaultdict(list), dict(state.questions)
        for record in filter(None, records):
            records_by_question[record.question].append(record)
        for question, group in records_by_question.items():
            if previous := models.get(question):
                group.append(TrainingRecord(question, previous.has_gold_statements, previous.sentences))
            has_statements = any(record.has_gold_statements for record in group)
            usable_records = (record for record in group if record.has_gold_statements == has_statements)
            sentences = [sentence for record in usable_records for sentence in record.sentences]
            models[question] = QuestionExtractors.train(sentences, has_statements, self._get_threshold(has_statements))
        sentence_filter, held_out = train_sentence_filter(models)
        return StatementLearnerState(questions=models, sentence_filter=sentence_filter, held_out=held_out)

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        for model in cast(dict[str, dict[str, object]], fields["questions"]).values():
            model["has_gold_statements"] = model.pop("spans")
        fields["sentence_filter"] = fields.pop("screen", None)
        return fields

    def apply(self, state: StatementLearnerState, cases: Sequence[Cas]) -> None:
        for cas in cases if state.questions else ():
            if not (model := state.questions.get(question := self.question.compute_checksum(cas))):
                continue
            sentence_filter = None if model.has_gold_statements else state.sentence_filter
            for words, tokens in self._read_sentences(cas):
                for span in predict_spans(model.extractors, tokens, self._get_threshold(model.has_gold_statements)):
                    if not sentence_filter or sentence_filter.accepts_span(question, tokens, span):
                        self.statements.add(cas, self._create_statement(LearnedStatement, cas, words, span))
                for span in state.held_out[question].get(hash_values(tokens), ()):
                    self.held_out.add(cas, self._create_statement(HeldOutStatement, cas, words, span))

    def _get_threshold(self, has_statements: bool) -> float:
        return self.threshold if has_statements else self.threshold + FILTERED_THRESHOLD_OFFSET

    def _read_sentences(self, cas: Cas) -> Iterator[tuple[list[Word], Tokens]]:
        tokens, language = self.words.tokens(cas), get_language(cas.language)
        names = {token: mention.concept for mention in self.concepts(cas) for token in within(tokens, mention)}
        names |= {token: mention.relation for mention in self.relations(cas) for token in within(tokens, mention)}

        def describe_word(word: Word) -> tuple[str, str, str]:
            tag = NEGATION if language.classify_negation_cue(word) else word.pos
            return word.corrected_lemma, tag, names.get(word.token) or ""

        sentences = self.words.read_parts(cas, self.sentences(cas))
        return ((words, tuple(map(describe_word, words))) for _, words in sentences if words)

    def _create_statement[S: Extraction](self, type_: type[S], cas: Cas, words: Sequence[Word], span: TokenSpan) -> S:
        templates = get_language(cas.language).ontology_templates
        reasons = [templates["similar_correct" if span.correct else "similar_incorrect"]]
        if not span.correct:
            concept, requirements = span.concept.casefold(), self.requirements(cas)
            reasons += [item.axiom or "" for item in requirements if (item.concept or "").casefold() == concept][:1]
        offsets = words[span.start].token.begin, words[span.stop - 1].token.end
        return type_(*offsets, span.concept or None, None, None, span.correct, "learning", None, " ".join(reasons))


def _convert_spans(words: Sequence[Word], spans: Sequence[GoldSpan]) -> Iterator[TokenSpan]:
    for begin, end, concept, correct in spans:
        if indices := [index for index, word in enumerate(words) if word.token.begin < end and begin < word.token.end]:
            yield TokenSpan(indices[0], indices[-1] + 1, concept, correct)
