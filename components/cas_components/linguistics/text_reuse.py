"""Finds the passages that one text copies from others."""

import re
import sys
from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from cas_pipeline.text import fold_compatibility

type Trigram = tuple[str, str, str]

MIN_RUN_LENGTH = 3
MAX_OCCURRENCES = 20
"""Per trigram in the index. A copy of a later occurrence is still found through its rarer trigrams."""

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_WORD = re.compile(f"[^\\W_](?:[^\\W_]|[\u0300-\u036f{_INVISIBLE}])*")
_IGNORED_CHARACTERS = str.maketrans("", "", _INVISIBLE + "\N{COMBINING DOT ABOVE}")


@lru_cache(maxsize=2**17)
def _normalize_word(word: str) -> str:
    return sys.intern(fold_compatibility(word).translate(_IGNORED_CHARACTERS))


class WordSequence:
    """The words of a text, without case, punctuation, ligatures and invisible characters."""

    def __init__(self, text: str, name: str = "", category: str = "") -> None:
        self.text, self.name, self.category = text, name, category
        self.words = list(map(_normalize_word, _WORD.findall(text)))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in _WORD.finditer(self.text)]

    def iterate_trigrams(self) -> Iterator[Trigram]:
        return zip(self.words, self.words[1:], self.words[2:], strict=False)


class SharedRun(NamedTuple):
    """Consecutive words that occur in both the copy and `source`. The positions are word indices."""

    start: int
    length: int
    source: WordSequence
    source_start: int

    @property
    def indices(self) -> range:
        return range(self.start, self.start + self.length)

    def is_continuation_of(self, previous: SharedRun, max_gap: int) -> bool:
        gap = self.start - previous.start - previous.length
        source_gap = self.source_start - previous.source_start - previous.length
        return self.source is previous.source and gap <= max_gap and 0 <= source_gap <= max_gap


class TrigramIndex:
    """Possible sources, indexed by trigram."""

    def __init__(self, sources: Sequence[WordSequence], trigrams: Container[Trigram] | None = None) -> None:
        """For a single query, it is faster to index only its `trigrams`."""
        self._occurrences: dict[Trigram, list[tuple[WordSequence, int]]] = {}
        for source in sources:
            for index, trigram in enumerate(source.iterate_trigrams()):
                is_needed = trigrams is None or trigram in trigrams
                if is_needed and len(occurrences := self._occurrences.setdefault(trigram, [])) < MAX_OCCURRENCES:
                    occurrences.append((source, index))

    def find_passages(self, copy: WordSequence, max_gap: int, min_length: int) -> list[list[SharedRun]]:
        """Join runs with at most `max_gap` words between them in both texts. A passage needs `min_length` words."""
        passages: list[list[SharedRun]] = []
        for run in self.find_runs(copy, max_gap):
            if passages and run.is_continuation_of(passages[-1][-1], max_gap):
                passages[-1].append(run)
            else:
                passages.append([run])
        return [runs for runs in passages if sum(run.length for run in runs) >= min_length]

    def find_runs(self, copy: WordSequence, max_gap: int) -> Iterator[SharedRun]:
        """Yield the longest run at each position, from left to right. A tie goes to the run that continues the last."""
        last, min_start = None, 0
        for index, occurrences in enumerate(map(self._occurrences.get, copy.iterate_trigrams())):
            if occurrences and index >= min_start:
                runs = [_extend_run(copy.words, index, min_start, *occurrence) for occurrence in occurrences]
                last = max(
                    runs, key=lambda run: (run.length, last is not None and run.is_continuation_of(last, max_gap))
                )
                min_start = last.start + last.length
                yield last


def compute_run_lengths(copy_words: Sequence[str], source_words: Sequence[str]) -> list[int]:
    copy, source = WordSequence(""), WordSequence("")
    copy.words, source.words = list(copy_words), list(source_words)
    return [run.length for run in TrigramIndex([source]).find_runs(copy, max_gap=0)]


def _extend_run(words: Sequence[str], index: int, min_start: int, source: WordSequence, source_index: int) -> SharedRun:
    source_words, shift = source.words, source_index - index
    start, stop = index, index + MIN_RUN_LENGTH
    min_start, max_stop = max(min_start, -shift), min(len(words), len(source_words) - shift)
    while start > min_start and words[start - 1] == source_words[start - 1 + shift]:
        start -= 1
    while stop < max_stop and words[stop] == source_words[stop + shift]:
        stop += 1
    return SharedRun(start, stop - start, source, start + shift)
