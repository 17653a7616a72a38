"""Word lists with frequency counts, and the search for words near a misspelling."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from statistics import median
from typing import Self

from cas_components.lang import get_language
from cas_components.resources.hunspell import generate_forms, is_hunspell
from cas_pipeline.engine import Resource
from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_tree
from cas_pipeline.io.decoding import read_text
from cas_pipeline.text import compose_unicode, lowercase

MAX_TITLE_LINES = 2

_REMEDY = "Bind a text file with one word per line, with or without a count, or a Hunspell .dic file."
_COUNT = r"(?P<count>\d{1,3}(?:[.,' \xa0\u202f]\d{3})+|\d+)(?:[.,]0+)?"
_SEPARATOR = r'"?\s*[\s,;|]\s*"?'
_ENTRY_PATTERNS = (
    # Frequency lists often have a rank before the word, or more columns after the count.
    re.compile(rf"(?:\d+{_SEPARATOR})?(?P<word>\D.*?){_SEPARATOR}{_COUNT}(?:\"?[\t,;|].*)?"),
    re.compile(rf"{_COUNT}{_SEPARATOR}(?P<word>.+)"),
)
_NON_WORD = re.compile(r"[\t,;|<=\0]|(\s\S+){3}")


class WordList(Resource):
    """A text file with one word per line, with or without counts, or a Hunspell .dic file beside its .aff."""

    def __init__(self, counts: Mapping[str, int], version: str = "", lemmas: Mapping[str, str] = frozendict()) -> None:
        """`counts` has lowercase keys. The keys of `lemmas` are words too, but too rare to be corrections."""
        self.version, self._counts, self._lemmas = version, counts, lemmas
        self.find_near_words = cache(self._find_near_words)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location is None:
            default = get_language(language).load_word_list()
            return cls(*default) if default else cls({}, "none")
        path = Path(location).expanduser()
        try:
            if not is_hunspell(path):
                return cls(_read_counts(path, language), hash_tree(path))
            counts = dict.fromkeys(map(lowercase, generate_forms(path)), 1)
            return cls(counts, "-".join(hash_tree(path.with_suffix(suffix)) for suffix in (".dic", ".aff")))
        except OSError as error:
            message = t"The word list cannot be read: {error.strerror}."
            raise UserError(message, path, code="unreadable-file", remedy=_REMEDY) from None

    def __contains__(self, word: str) -> bool:
        """The comparison is case-insensitive."""
        word = lowercase(word)
        return word in self._counts or bool(self._get_lemmas(word))

    def share_lemma(self, first: str, second: str) -> bool:
        """Return whether two lowercase words are known forms of one lemma."""
        return not self._get_lemmas(first).isdisjoint(self._get_lemmas(second))

    def count(self, word: str) -> int:
        """Return the frequency of a lowercase word: 1 in a list without counts, 0 if it is rare or unknown."""
        return self._counts.get(word, 0)

    def is_common(self, word: str) -> bool:
        """Return whether the count of `word` exceeds the median. In a list without counts, every word is common."""
        return self.count(word) > self._median_count or self.count(word) == self._median_count == 1

    def _get_lemmas(self, word: str) -> set[str]:
        return {lemma for form in (word, word.capitalize()) if (lemma := self._lemmas.get(form))}

    def _find_near_words(self, word: str) -> tuple[str, ...]:
        """Return the words at edit distance 1 that keep the first letter, or transpose it with the second."""
        edits = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)]
        for index in range(1, len(word) + 1):
            head, tail = word[:index], word[index:]
            edits.append(head + tail[1:])
            edits += [f"{head}{letter}{ending}" for ending in (tail, tail[1:]) for letter in self._alphabet]
        return tuple(sorted((self._counts.keys() & edits) - {word}))

    @cached_property
    def _median_count(self) -> float:
        return median(self._counts.values() or [0])

    @cached_property
    def _alphabet(self) -> list[str]:
        return [letter for letter in set("".join(self._counts)) if letter.isalpha() or letter == "'"]


def _read_counts(path: Path, language: str) -> Counter[str]:
    """Return the count of each lowercase word. Title and header lines above the first entry are skipped."""
    counts: Counter[str] = Counter()
    has_header = False
    text = get_language(language).lowercase(compose_unicode(read_text(path, language)))
    for line_number, line in enumerate(text.splitlines(), 1):
        word, count = (line, 1) if line.isalpha() else _parse_entry(line)
        if word.isalpha() or (word and not _NON_WORD.search(word)):
            counts[word] += max(count, 1)
        elif word and (has_header or counts.total() > MAX_TITLE_LINES):
            entry = line[:40]
            raise UserError(t"'{entry}' is not one word.", path, line_number, code="invalid-word-entry", remedy=_REMEDY)
        elif re.search(r"[\t,;|]", word):
            has_header = True
    if not any(map(str.isalpha, counts)):
        raise UserError("No line holds a word, alone or with an integer.", path, code="empty-word-list", remedy=_REMEDY)
    return counts


def _parse_entry(line: str) -> tuple[str, int]:
    line = line.strip(' \t\xa0,;|"\ufeff')
    if line.startswith("#"):
        return "", 0
    for pattern in _ENTRY_PATTERNS:
        if match := pattern.fullmatch(line):
            return match["word"].strip('" '), int(re.sub(r"\D", "", match["count"]))
    return line, 1
