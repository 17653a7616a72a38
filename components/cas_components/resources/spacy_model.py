"""A spaCy model, shared by the engines that each write one of its layers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

lazy import numpy as np
lazy import spacy
lazy from numpy.typing import NDArray
lazy from spacy.tokens import Doc
lazy from thinc.api import Model, NumpyOps

from cas_components.lang import get_language
from cas_components.resources.spacy_files import find_model
from cas_pipeline.engine import Resource
from cas_pipeline.errors import UserError
from cas_pipeline.text import compose_unicode

MAX_CHARACTERS = 1_000_000
"""The limit for one passage, for which the parser needs about 1 GB."""
WORDS_PER_BATCH = 2_000
"""Small enough for the arrays of the network to stay in the processor cache."""
IDENTICAL_VECTOR_COSINE = 0.9999
_LONG_RUN = re.compile(r"\S{500}(?=[^\s\u0300-\u036f])")
"""Longer runs without white space are split, since spaCy takes quadratic time on runs such as '!!!...'."""


class Passage(NamedTuple):
    """Words that are parsed together."""

    words: tuple[str, ...]
    spaces: tuple[bool, ...]
    sentence_starts: tuple[int, ...] | None = None
    """The indices of the words that begin a sentence, if the sentences are fixed."""


class Parse:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    @cached_property
    def sentence_starts(self) -> tuple[int, ...]:
        return tuple(sentence.start for sentence in self.doc.sents) if self.doc.has_annotation("SENT_START") else (0,)

    def get_values(self, attribute: str) -> list[str]:
        """Return the value of `attribute` (TAG, POS, LEMMA or DEP) for each word."""
        return list(map(self.doc.vocab.strings.__getitem__, self.doc.to_array(attribute).tolist()))

    def get_heads(self) -> list[int]:
        return [index + offset for index, offset in enumerate(self.doc.to_array("HEAD").astype("int64").tolist())]


class SpacyModel(Resource):
    """The directory of a spaCy model, or the name of an installed one. The default is the medium model of the
    language, such as de_core_news_md or en_core_web_md; for Turkish, it is a dictionary with rules."""

    def __init__(self, nlp: spacy.Language) -> None:
        self.nlp = nlp
        self.version = f"{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}"
        self._entity_pipes = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
        self._recent_parses: dict[Passage, Parse] = {}

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location is None and (nlp := get_language(language).create_spacy_pipeline()):
            return cls(nlp)
        model = find_model(language, location)
        try:
            nlp = spacy.load(model, exclude=["senter"] if location is None else [])
        except (OSError, ValueError, KeyError, ImportError) as error:
            advice = "Delete the directory or bind another model." if isinstance(model, Path) else "Install it again."
            advice = "Install the package that it requires." if isinstance(error, ImportError) else advice
            message = t"The spaCy model cannot be loaded: {error} {advice}"
            raise UserError(message, model, code="invalid-spacy-model") from None
        if (model_language := nlp.lang) not in (language, "xx"):
            message = t"This spaCy model is for {model_language!r}, but the language is {language!r}."
            raise UserError(message, model, code="resource-language-mismatch")
        use_numpy_blas(nlp)
        return cls(nlp)

    def tokenize(self, text: str) -> list[tuple[int, int]]:
        """Return the spans of the tokens, except white space."""
        if (length := len(text)) > MAX_CHARACTERS:
            message = t"A passage has {length:,} characters; the limit is {MAX_CHARACTERS:,}. Split the text."
            raise UserError(message, code="passage-too-long")
        spans = []
        for start, stop in pairwise([0, *(run.end() for run in _LONG_RUN.finditer(text)), length]):
            tokens = self.nlp.tokenizer(text[start:stop]).to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()
            spans += [(start + begin, start + begin + size) for begin, size, is_space in tokens if not is_space]
        return spans

    def parse(self, passages: Sequence[Passage]) -> list[Parse]:
        """Parse `passages`. The parses of the previous call are cached, so consecutive engines run the network once.

        Sentence starts are forced only where the parser would set others. A parse therefore depends only on its
        passage, whether or not this model found the sentences.
        """
        cache, self._recent_parses = self._recent_parses, {}
        parses = self._parse_cached([Passage(passage.words, passage.spaces) for passage in passages], cache)
        pairs = list(zip(passages, parses, strict=True))
        conflicting = [
            passage for passage, parse in pairs if passage.sentence_starts not in (None, parse.sentence_starts)
        ]
        forced = dict(zip(conflicting, self._parse_cached(conflicting, cache), strict=True))
        return [forced.get(passage, parse) for passage, parse in pairs] if forced else parses

    def recognize_entities(self, parses: Sequence[Parse]) -> None:
        """Set `doc.ents`. This takes a quarter of the total time, so `parse` omits it."""
        docs = [parse.doc for parse in dict.fromkeys(parses)]
        self._run_pipes([doc for doc in docs if not doc.has_annotation("ENT_IOB")], self._entity_pipes)

    def find_similar_words(
        self, first_words: Sequence[str], second_words: Sequence[str], min_cosine: float
    ) -> list[tuple[str, str, float]]:
        """Return the pairs of words whose vectors have a cosine of at least `min_cosine`, with that cosine.

        The medium models keep 20,000 vectors and map every other word to its nearest neighbor, so English dog and cat,
        or positive and negative, share one. Such pairs are omitted, as are stop words, which resemble many words.
        """
        left, right = self._find_vector_rows(first_words), self._find_vector_rows(second_words)
        if not (left and right):
            return []
        cosines = self._unit_vectors[[row for _, row in left]] @ self._unit_vectors[[row for _, row in right]].T
        indices = zip(*((cosines >= min_cosine) & (cosines < IDENTICAL_VECTOR_COSINE)).nonzero(), strict=True)
        return [(left[i][0], right[j][0], float(cosines[i, j])) for i, j in indices]

    def get_unit_vectors(self, words: Sequence[str]) -> NDArray[np.float64]:
        """Return one row per word; zeros if the model has no vector for it."""
        rows, strings = self.nlp.vocab.vectors.key2row, self.nlp.vocab.strings
        return self._unit_vectors[[rows.get(strings[word], -1) for word in words]]

    def _find_vector_rows(self, words: Sequence[str]) -> list[tuple[str, int]]:
        rows, strings = self.nlp.vocab.vectors.key2row, self.nlp.vocab.strings
        words = [word for word in words if word.lower() not in self.nlp.Defaults.stop_words]
        return [(word, row) for word in words if (row := rows.get(strings[word])) is not None]

    @cached_property
    def _unit_vectors(self) -> NDArray[np.float64]:
        """The last row is zeros."""
        vectors = np.pad(self.nlp.vocab.vectors.data.astype("float64"), [(0, 1), (0, 0)])
        return vectors / ((vectors**2).sum(axis=1, keepdims=True) ** 0.5).clip(1e-12)

    def _parse_cached(self, passages: Sequence[Passage], cache: dict[Passage, Parse]) -> list[Parse]:
        docs = {passage: self._create_doc(passage) for passage in dict.fromkeys(passages) if passage not in cache}
        self._run_pipes(docs.values(), [name for name in self.nlp.pipe_names if name not in self._entity_pipes])
        cache |= {passage: Parse(doc) for passage, doc in docs.items()}
        self._recent_parses |= {passage: cache[passage] for passage in passages}
        return [cache[passage] for passage in passages]

    def _create_doc(self, passage: Passage) -> Doc:
        starts = set(passage.sentence_starts or ())
        flags: list[bool | int | None] | None = [i in starts for i in range(len(passage.words))] if starts else None
        words = [word if word.isascii() else compose_unicode(word) for word in passage.words]
        return Doc(self.nlp.vocab, words=words, spaces=list(passage.spaces), sent_starts=flags)

    def _run_pipes(self, docs: Iterable[Doc], pipe_names: Sequence[str]) -> None:
        disabled = [name for name in self.nlp.pipe_names if name not in pipe_names]
        for batch in _batch_by_length(docs):
            for _ in self.nlp.pipe(batch, batch_size=len(batch), disable=disabled):
                pass


def use_numpy_blas(nlp: spacy.Language) -> None:
    """Replace the BLIS that spaCy bundles with NumPy's BLAS, which saves a third of the processor time."""
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops if type(layer.ops) is NumpyOps else layer.ops


def _batch_by_length(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """The parser steps through a batch until its longest passage ends, so similar lengths are batched together."""
    batch: list[Doc] = []
    for doc in sorted(docs, key=len):
        if batch and len(doc) * len(batch) > WORDS_PER_BATCH:
            yield batch
            batch = []
        batch.append(doc)
    if batch:
        yield batch
