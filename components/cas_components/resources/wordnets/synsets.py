"""The common representation of all wordnet formats."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cas_components.lang import get_language
from cas_pipeline.errors import UserError
from cas_pipeline.languages import get_language_codes
from cas_pipeline.text import collapse_whitespace, lowercase


class Synset(NamedTuple):
    """One meaning, with its normalized lemmas."""

    lemmas: Sequence[str]
    classes: str = ""
    """Its possible word classes: n, v, a, r (adverb), x (any other). Empty if the source does not state them."""
    hypernyms: Sequence[str] = ()
    """Keys of the more general synsets, which only the source can resolve."""
    antonyms: Sequence[tuple[str, str]] = ()
    """Pairs of one of `lemmas` and its antonym, because antonymy relates words, not meanings."""


class SynsetSource(ABC):
    surface_forms: Mapping[str, str] = frozendict()
    """For a table of terms, each lemma as the teacher wrote it."""
    expansions: Mapping[str, str] = frozendict()
    """For a table of terms, the term that each abbreviation stands for."""

    @abstractmethod
    def get_synsets(self, lemma: str) -> Iterable[Synset]:
        """Return the meanings of a normalized lemma."""

    @abstractmethod
    def get_parents(self, synset: Synset) -> Iterable[Synset]:
        """Return the direct hypernyms."""


class SynsetGraph(SynsetSource):
    """A source that is held entirely in memory."""

    def __init__(self, synsets_by_key: Mapping[str, Synset]) -> None:
        self._by_key = synsets_by_key
        self._by_lemma: dict[str, list[Synset]] = defaultdict(list)
        for synset in synsets_by_key.values():
            for lemma in synset.lemmas:
                self._by_lemma[lemma].append(synset)

    def get_synsets(self, lemma: str) -> Iterable[Synset]:
        return self._by_lemma.get(lemma, ())

    def get_parents(self, synset: Synset) -> Iterable[Synset]:
        return [self._by_key[key] for key in synset.hypernyms if key in self._by_key]


def normalize_lemma(lemma: str) -> str:
    return lowercase(collapse_whitespace(lemma)).casefold()


def check_language(language: str, available: Collection[str], path: Path) -> None:
    """`available` holds the codes of the languages that the wordnet at `path` covers."""
    if language not in available:
        wordnet_languages = ", ".join(map(repr, sorted(available))) or "no language"
        message = t"The wordnet is for {wordnet_languages}. Bind one for {language!r}."
        raise UserError(message, path, code="wordnet-language-mismatch")


def check_format_language(language: str, format_name: str, path: Path) -> None:
    """For a format that exists only in certain languages."""
    codes = [code for code in get_language_codes() if format_name in get_language(code).wordnet_formats]
    check_language(language, codes, path)
