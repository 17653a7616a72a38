"""Training of the learned extractors, with their out-of-fold predictions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from pydantic import BaseModel
lazy from sklearn.feature_extraction import DictVectorizer
lazy from sklearn.linear_model import LogisticRegression

from cas_pipeline.io.checksums import hash_values
from cas_pipeline.learning.span_tagger import SpanTagger, TaggedSentence, Tokens, extract_sentence_features

FOLD_COUNT = 5
MIN_POSITIVE_SENTENCES = 3
"""The number of distinct sentences that must contain a statement before an extractor is trained for it."""


class TokenSpan(NamedTuple):
    """A statement, by token indices in its sentence."""

    start: int
    stop: int
    concept: str
    correct: bool


type SpansBySentence = dict[str, list[TokenSpan]]
"""The key is the checksum of a sentence's tokens."""


class TrainingSentence(NamedTuple):
    tokens: Tokens
    spans: tuple[TokenSpan, ...]

    @property
    def fold(self) -> int:
        """Derived from the tokens, so that duplicates share a fold."""
        return int(hash_values(self.tokens), 16) % FOLD_COUNT


class Extractor(NamedTuple):
    concept: str
    correct: bool
    tagger: SpanTagger


class QuestionExtractors(BaseModel, defer_build=True):
    has_gold_statements: bool
    """False if the training data consists only of grades."""
    sentences: list[TrainingSentence]
    extractors: list[Extractor]
    held_out: SpansBySentence
    """The out-of-fold predictions for `sentences`."""

    @classmethod
    def train(cls, sentences: Sequence[TrainingSentence], has_gold_statements: bool, threshold: float) -> Self:
        folds, held_out = {sentence: sentence.fold for sentence in sentences}, {}
        for test_fold in sorted(set(folds.values())):
            extractors = _train_extractors([sentence for sentence, fold in folds.items() if fold != test_fold])
            for tokens in (sentence.tokens for sentence, fold in folds.items() if fold == test_fold):
                held_out[hash_values(tokens)] = list(predict_spans(extractors, tokens, threshold))
        return cls(
            has_gold_statements=has_gold_statements,
            sentences=list(folds),
            extractors=_train_extractors(list(folds)),
            held_out=held_out,
        )


def _train_extractors(sentences: Sequence[TrainingSentence]) -> list[Extractor]:
    extractors = []
    for label in sorted({(span.concept, span.correct) for sentence in sentences for span in sentence.spans}):
        examples = []
        for tokens, spans in sentences:
            matching = [span for span in spans if (span.concept, span.correct) == label]
            inside = (any(span.start <= index < span.stop for span in matching) for index in range(len(tokens)))
            examples.append(TaggedSentence(tokens, tuple(inside)))
        if sum(any(example.inside) for example in examples) >= MIN_POSITIVE_SENTENCES:
            extractors.append(Extractor(*label, SpanTagger.train(examples)))
    return extractors


def predict_spans(extractors: Sequence[Extractor], tokens: Tokens, threshold: float) -> Iterator[TokenSpan]:
    """Yield at most one span for each concept, from the extractor with the highest score above `threshold`."""
    scores = [(extractor.tagger.score_sentence(tokens), extractor) for extractor in extractors]
    ascending = sorted(scores, key=lambda pair: pair[0])
    best_extractors = {extractor.concept: extractor for score, extractor in ascending if score > threshold}
    for concept, correct, tagger in best_extractors.values():
        if spans := list(tagger.find_spans(tokens)):
            yield TokenSpan(spans[0][0], spans[-1][1], concept, correct)


class SentenceFilter(BaseModel, defer_build=True):
    """The second phase for questions that have only grades. With one label per sentence, a CRF is logistic regression.

    One filter serves all questions: each feature has a shared weight and a weight for each question.
    """

    weights: dict[str, dict[str, float]] = {}
    """The feature weights for correct statements (key "True") and incorrect ones (key "False")."""

    @classmethod
    def train(cls, examples: Sequence[tuple[str, TrainingSentence]]) -> Self:
        """Train on pairs of a question checksum and a sentence."""
        if not examples:
            return cls()
        vectorizer, weights = DictVectorizer(), {}
        rows = [dict.fromkeys(_extract_features(question, sentence.tokens), 1) for question, sentence in examples]
        matrix = vectorizer.fit_transform(rows).astype(float)
        for correct in (True, False):
            labels = [any(span.correct == correct for span in sentence.spans) for _, sentence in examples]
            if len(set(labels)) == 2:
                coefficients = LogisticRegression(fit_intercept=False, max_iter=500).fit(matrix, labels).coef_[0]
                weights[str(correct)] = dict(
                    zip(vectorizer.feature_names_, coefficients.round(3).tolist(), strict=True)
                )
        return cls(weights=weights)

    def accepts_span(self, question: str, tokens: Tokens, span: TokenSpan) -> bool:
        weights = self.weights.get(str(span.correct), {})
        return sum(weights.get(feature, 0) for feature in _extract_features(question, tokens)) >= 0


def _extract_features(question: str, tokens: Tokens) -> list[str]:
    return [f"{prefix}{name}" for name in ("", *extract_sentence_features(tokens)) for prefix in ("", question)]


def train_sentence_filter(
    models: Mapping[str, QuestionExtractors],
) -> tuple[SentenceFilter, dict[str, SpansBySentence]]:
    """Return the filter, and for each question the out-of-fold predictions that pass an out-of-fold filter."""
    examples = [
        (question, sentence)
        for question, model in models.items()
        if not model.has_gold_statements
        for sentence in model.sentences
    ]
    held_out = {question: dict(model.held_out) for question, model in models.items()}
    for fold in range(FOLD_COUNT):
        fold_filter = SentenceFilter.train([example for example in examples if example[1].fold != fold])
        for question, (tokens, _) in (example for example in examples if example[1].fold == fold):
            spans = held_out[question][checksum := hash_values(tokens)]
            held_out[question][checksum] = [span for span in spans if fold_filter.accepts_span(question, tokens, span)]
    return SentenceFilter.train(examples), held_out
