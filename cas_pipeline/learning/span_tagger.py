"""Two-phase extraction, as in Kylin: naive Bayes classifies sentences, and a CRF tags their tokens."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from pydantic import BaseModel
lazy import pycrfsuite
lazy from sklearn.feature_extraction.text import CountVectorizer
lazy from sklearn.naive_bayes import MultinomialNB

from cas_pipeline.errors import MissingExtraError

Tokens = tuple[tuple[str, str, str], ...]
"""For each token: its lemma, its part of speech, and the concept or relation that it names."""

NEGATION = "NEG"
"""The part of speech of a negation."""
NAIVE_BAYES_ALPHA = 0.5
CRF_PARAMETERS = frozendict(c2=0.3, max_iterations=50)


class TaggedSentence(NamedTuple):
    tokens: Tokens
    inside: tuple[bool, ...]
    """Whether each token belongs to the statement. All are false if the sentence does not contain it."""


class SpanTagger(BaseModel, defer_build=True):
    """The weights of both phases, as plain data."""

    prior: float
    """The prior log odds that a sentence contains the statement."""
    odds: dict[str, float]
    """The log odds ratio of each sentence feature."""
    weights: dict[str, float]
    """The CRF weight of each token feature for the state "inside", relative to "outside"."""
    transitions: list[list[float]]

    @classmethod
    def train(cls, sentences: Sequence[TaggedSentence]) -> Self:
        """At least one of `sentences` must contain the statement."""
        prior, odds = _train_naive_bayes(sentences)
        weights, transitions = _train_crf([sentence for sentence in sentences if any(sentence.inside)])
        return cls(prior=prior, odds=odds, weights=weights, transitions=transitions)

    def score_sentence(self, tokens: Tokens) -> float:
        return self.prior + sum(self.odds.get(feature, 0) for feature in extract_sentence_features(tokens))

    def find_spans(self, tokens: Tokens) -> Iterator[tuple[int, int]]:
        """Yield the start and stop index of each run of tokens inside the statement."""
        start = 0
        for is_inside, run in groupby(self._decode_states(tokens)):
            stop = start + len(list(run))
            if is_inside:
                yield start, stop
            start = stop

    def _decode_states(self, tokens: Tokens) -> list[int]:
        """Run Viterbi. CRFsuite reads only its own binary files, which a model must not contain."""
        scores, backpointers = [0.0, 0.0], []
        for index, features in enumerate(extract_token_features(tokens)):
            emission = sum(self.weights.get(feature, 0) for feature in features)
            transitions = self.transitions if index else [[0.0, 0.0], [0.0, 0.0]]
            steps = [max((scores[i] + transitions[i][state], i) for i in (0, 1)) for state in (0, 1)]
            scores = [score + emission * state for state, (score, _) in enumerate(steps)]
            backpointers.append([previous for _, previous in steps])
        states, state = [], int(scores[1] > scores[0])
        for previous_states in reversed(backpointers):
            states.append(state)
            state = previous_states[state]
        return states[::-1]


def extract_sentence_features(tokens: Tokens) -> list[str]:
    units = (f"={name}" if name else lemma for lemma, tag, name in tokens if tag != "PUNCT")
    unigrams = [unit for unit, _ in groupby(units)]
    bigrams = [f"{left} {right}" for left, right in pairwise(["^", *unigrams, "$"])]
    tags = [tag for _, tag, _ in tokens]
    tag_counts = [f"{min(tags.count(tag), 4)} {tag}" for tag in ("VERB", "NOUN")]
    polarity = tags.count(NEGATION) % 2
    polar_names = [f"{polarity} {name}" for _, _, name in tokens if name]
    return list(dict.fromkeys([*polar_names, *(lemma for lemma, _, _ in tokens), *unigrams, *bigrams, *tag_counts]))


def extract_token_features(tokens: Tokens) -> Iterator[list[str]]:
    padded = [("", "", "")] * 2 + list(tokens) + [("", "", "")] * 2
    for index in range(len(tokens)):
        window = (
            f"{offset}{field} {value}"
            for offset, token in enumerate(padded[index : index + 5], -2)
            for field, value in zip("ltc", token, strict=True)
            if value
        )
        yield ["bias", f"half {2 * index // len(tokens)}", *window]


def _train_naive_bayes(sentences: Sequence[TaggedSentence]) -> tuple[float, dict[str, float]]:
    # An empty negative sentence represents all unseen sentences, so that there are always two classes.
    vectorizer = CountVectorizer(analyzer=extract_sentence_features)
    vectors = vectorizer.fit_transform([(), *(sentence.tokens for sentence in sentences)])
    labels = [False, *(any(sentence.inside) for sentence in sentences)]
    classifier = MultinomialNB(alpha=NAIVE_BAYES_ALPHA).fit(vectors, labels)
    odds = (classifier.feature_log_prob_[1] - classifier.feature_log_prob_[0]).round(4).tolist()
    prior = classifier.class_log_prior_[1] - classifier.class_log_prior_[0]
    return round(float(prior), 4), dict(zip(vectorizer.get_feature_names_out(), odds, strict=True))


def _train_crf(sentences: Sequence[TaggedSentence]) -> tuple[dict[str, float], list[list[float]]]:
    if all(all(sentence.inside) for sentence in sentences):
        return {"bias": 1.0}, [[0.0, 0.0], [0.0, 0.0]]
    if not find_spec("pycrfsuite"):
        raise MissingExtraError("Training on marked statements", "python-crfsuite", "ontology")
    trainer, tagger = pycrfsuite.Trainer(params=dict(CRF_PARAMETERS), verbose=False), pycrfsuite.Tagger()
    # Features are numbered, because CRFsuite's weight dump cannot represent every character.
    feature_ids: dict[str, str] = {}
    for tokens, inside in sentences:
        rows = [
            [feature_ids.setdefault(feature, str(len(feature_ids))) for feature in features]
            for features in extract_token_features(tokens)
        ]
        trainer.append(rows, [str(int(label)) for label in inside])
    with TemporaryDirectory() as directory:
        trainer.train(model_path := str(Path(directory) / "crf"))
        with tagger.open(model_path):
            dump = tagger.info()
    weights = {
        feature: dump.state_features.get((feature_id, "1"), 0) - dump.state_features.get((feature_id, "0"), 0)
        for feature, feature_id in feature_ids.items()
    }
    transitions = [[dump.transitions.get((previous, state), 0.0) for state in "01"] for previous in "01"]
    return {feature: round(weight, 4) for feature, weight in weights.items() if weight}, transitions
