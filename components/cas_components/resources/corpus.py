"""Word association in a corpus: PMI-IR (Turney 2001), with document counts in place of search hits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from math import log2
from pathlib import Path
from typing import Self

from cas_components.lang import get_language
from cas_pipeline.engine import Resource
from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_tree
from cas_pipeline.io.decoding import read_text
from cas_pipeline.io.discovery import walk_directory
from cas_pipeline.text import compose_unicode

MIN_COOCCURRENCES = 3
"""Without a minimum, two rare words that co-occur once would have the highest PMI."""

_WORD = re.compile(r"\w+(?:-\w+)*")
_REMEDY = "Bind a text file with one document per line, or a directory with one document per .txt file."


class Corpus(Resource):
    """A text file with one document per line, or a directory with one per .txt file. Empty unless one is bound."""

    def __init__(self, documents: Iterable[str], language: str, version: str = "none") -> None:
        self.version, self.document_count = version, 0
        self._lemmatize = cache(lambda word: get_language(language).lemmatize(word).casefold())
        self._get_cooccurrence_count = cache(self._count_cooccurrences)
        self._postings: dict[str, list[int]] = defaultdict(list)
        for document in documents:
            words = set(_WORD.findall(compose_unicode(document)))
            for lemma in set(map(self._lemmatize, words)):
                self._postings[lemma].append(self.document_count)
            self.document_count += bool(words)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location is None:
            return cls((), language)
        path = Path(location).expanduser()
        try:
            corpus = cls(_read_documents(path, language), language, hash_tree(path))
        except OSError as error:
            message = t"The corpus cannot be read: {error.strerror}."
            raise UserError(message, path, code="unreadable-file", remedy=_REMEDY) from None
        if (document_count := corpus.document_count) <= MIN_COOCCURRENCES:
            message = t"The corpus has too few documents for PMI: {document_count}."
            raise UserError(message, path, code="corpus-too-small", remedy=_REMEDY)
        return corpus

    def __bool__(self) -> bool:
        return self.document_count > 0

    def pmi(self, first: str, second: str) -> float:
        """Return log2(p(first, second) / (p(first) p(second))), or 0 with fewer than three shared documents."""
        if (count := self._get_cooccurrence_count(first, second)) < MIN_COOCCURRENCES:
            return 0.0
        return log2(count * self.document_count / (len(self._get_postings(first)) * len(self._get_postings(second))))

    def normalised_pmi(self, first: str, second: str) -> float:
        """Return PMI / -log2 p(first, second), from -1 to 1. It is 1 for words that only occur together."""
        pmi = self.pmi(first, second)
        return pmi and pmi / log2(self.document_count / self._get_cooccurrence_count(first, second))

    def _get_postings(self, lemma: str) -> list[int]:
        """The caller's lemmatizer may have left a form that simplemma reduces further."""
        if not (self and lemma.strip()):
            return []
        return self._postings.get(lemma.casefold()) or self._postings.get(self._lemmatize(lemma), [])

    def _count_cooccurrences(self, first: str, second: str) -> int:
        rare, frequent = sorted((self._get_postings(first), self._get_postings(second)), key=len)
        return len(set(rare).intersection(frequent)) if rare else 0


def _read_documents(path: Path, language: str) -> Iterator[str]:
    if path.is_dir():
        files = walk_directory(path, skip_results=False)
        yield from (read_text(file, language) for file in files if file.suffix.lower() == ".txt")
    else:
        yield from read_text(path, language).splitlines()
