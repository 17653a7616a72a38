from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from pydantic import Field

from cas_components.features import create_feature_set
from cas_components.lang import get_language
from cas_components.lang.words import Word
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Learner, Reads, State, Writes
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import SelectedTarget, Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import LemmaCounts
from cas_pipeline.layers.weighting import TfIdfFeatures
from cas_pipeline.text import is_punctuation


class Document(NamedTuple):
    checksum: str
    lemmas: tuple[str, ...]


class BagOfLemmas(NamedTuple):
    document: Document
    counts: Counter[str]
    lemma_by_form: dict[str, str]

    def find_lemma(self, word: Word) -> str | None:
        """Lemmatization is less reliable in an answer, so an equal form also matches."""
        for spelling in (word.lemma, word.form, word.correction):
            if lemma := spelling if spelling in self.counts else self.lemma_by_form.get(spelling):
                return lemma
        return None


type Record = tuple[Document | None, Document]
"""The reading text, and the question with its targets."""


class DocumentFrequencies(State):
    of_texts: bool
    """Whether the documents are reading texts, as opposed to questions with their targets."""
    documents: tuple[str, ...]
    """The checksums of the training documents."""
    frequencies: dict[str, int]


class TfIdfFeatureExtractor(Learner[Record, DocumentFrequencies]):
    """Sums the tf.idf weights that the aligned words have in the reading text (Rudzewitz 2015, formulas 7 and 8).

    With fewer than two reading texts, each question with its targets is a document. A document outside the training
    data counts as one more document. The engine learns nothing from the answers or their grades.
    """

    supervised = False

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    reading_text = Reads(LemmaCounts, view="text", optional=True)
    question_tokens = Reads(Token, Token.lemma, view="question")
    target_tokens = Reads(Token, Token.lemma, view="target")
    answer_words = WordReader()
    target_words = WordReader("target")
    alignments = Reads(TokenAlignment)
    features = Writes(TfIdfFeatures)

    decimals: int = Field(1, ge=0, le=15)
    """The number of decimals. Metrics that treat a value as a symbol cannot learn from a unique value."""

    def collect(self, cas: Cas) -> Record:
        text = self._read_text_bag(cas)
        return text and text.document, self._read_question_bag(cas).document

    def fit(self, records: Sequence[Record]) -> DocumentFrequencies:
        of_texts = len({text.checksum for text, _ in records if text}) > 1
        documents = dict(text if of_texts and text else question for text, question in records)
        frequencies = Counter(lemma for lemmas in documents.values() for lemma in lemmas)
        return DocumentFrequencies(
            of_texts=of_texts, documents=tuple(sorted(documents)), frequencies=dict(sorted(frequencies.items()))
        )

    def apply(self, state: DocumentFrequencies, cases: Sequence[Cas]) -> None:
        training_checksums = set(state.documents)
        for cas in cases:
            bag = (self._read_text_bag(cas) if state.of_texts else None) or self._read_question_bag(cas)
            is_unseen = bag.document.checksum not in training_checksums
            for target in (selection.target for selection in self.selections(cas)):
                links, values = [link for link in self.alignments(cas) if link.target is target], {}
                for name, reader, units in (
                    ("tfidf.answer", self.answer_words, [link.answerUnit for link in links]),
                    ("tfidf.target", self.target_words, [link.targetUnit for link in links]),
                ):
                    words = reader.read_tokens(cas, [unit for unit in units if isinstance(unit, Token)])
                    values[name] = round(_sum_weights(words, bag, state, is_unseen), self.decimals)
                self.features.add(cas, create_feature_set(TfIdfFeatures, target, values))

    def _read_text_bag(self, cas: Cas) -> BagOfLemmas | None:
        layer = self.reading_text.first(cas)
        if not (layer and get_elements(layer.forms)):
            return None
        return _build_bag(
            cas.language, *(tuple(get_elements(array)) for array in (layer.forms, layer.lemmas, layer.counts))
        )

    def _read_question_bag(self, cas: Cas) -> BagOfLemmas:
        forms, lemmas = [], []
        for layer in (self.question_tokens, self.target_tokens):
            text, tokens = layer.text(cas), layer(cas)
            forms += [text[token.begin : token.end] for token in tokens]
            lemmas += [token.lemma and token.lemma.value for token in tokens]
        return _build_bag(cas.language, tuple(forms), tuple(lemmas), (1,) * len(forms))


@lru_cache(maxsize=256)
def _build_bag(language: str, forms: Iterable[str], lemmas: Iterable[str | None], counts: Iterable[int]) -> BagOfLemmas:
    normalize = get_language(language).normalize_word
    counter: Counter[str] = Counter()
    lemma_by_form = {}
    for form, lemma, count in zip(forms, lemmas, counts, strict=True):
        if not is_punctuation(form):
            lemma_by_form[normalize(form)] = lemma = normalize(lemma or form)
            counter[lemma] += count
    checksum = hash_content(ascii(sorted(counter.items())), 16)
    return BagOfLemmas(Document(checksum, tuple(counter)), counter, lemma_by_form)


def _sum_weights(words: Sequence[Word], bag: BagOfLemmas, state: DocumentFrequencies, is_unseen: bool) -> float:
    total, document_count = 0.0, len(state.documents) + is_unseen
    for lemma in filter(None, map(bag.find_lemma, words)):
        document_frequency = max(state.frequencies.get(lemma, 0) + is_unseen, 1)
        total += (1 + log(bag.counts[lemma])) * log(document_count / document_frequency)
    return total
