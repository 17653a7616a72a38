"""Finds a teacher's terms in plain text: phrases, inflected forms, abbreviations and separable verbs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cas_components.resources.wordnets.term_forms import TermWord, TextWord, get_word_matcher, split_words

MAX_PREFIX_DISTANCE = 15
"""The maximum number of words between a verb and its separated prefix."""
MAX_PARTICLE_DISTANCE = 3
"""The maximum number of words between a phrasal verb and its particle."""
_SENTENCE_MARKS = frozenset(".;:!?")


class TermOccurrence(NamedTuple):
    """An occurrence of a term in a text."""

    names: frozenset[str]
    """The normalized terms that the words can be a form of."""
    spans: tuple[tuple[int, int], ...]
    """One pair of offsets, or two for a verb and its separated particle."""
    inflections: frozenset[str]
    """The inflections that change its meaning, such as a negative or a case suffix."""


class _TermPattern(NamedTuple):
    name: str
    words: Sequence[TermWord]
    separated_words: Sequence[TermWord] = ()
    """The words that follow at a distance."""


class TermIndex:
    """The terms of a table, by the keys of their first word.

    Args:
        surface_forms: Each term as the teacher wrote it, by its normalized name.
        language: The language code.
    """

    def __init__(self, surface_forms: Mapping[str, str], language: str) -> None:
        self.matcher = get_word_matcher(language)
        self._patterns: dict[str, list[_TermPattern]] = defaultdict(list)
        self._word_keys: set[str] = set()
        for name, text in sorted(surface_forms.items()):
            for pattern in self._build_patterns(name, [word.text for word in split_words(text.rstrip("."))]):
                self._word_keys.update(key for word in pattern.words for key in word.keys)
                for key in {*pattern.words[0].keys, pattern.words[0].stem} - {""}:
                    self._patterns[key].append(pattern)

    def has_word(self, word: str) -> bool:
        """Test whether `word` is a form of any word of a term."""
        return bool(word) and not self._word_keys.isdisjoint(self.matcher.get_keys(word))

    def find_occurrences(self, text: str, corrections: Mapping[int, str] = frozendict()) -> list[TermOccurrence]:
        """Return the occurrences in `text`, in order. Of overlapping ones, the first and then the longest is kept.

        `corrections` has the spelling corrections of words, by their begin offset.
        """
        words = [
            word._replace(text=correction)
            if (correction := corrections.get(word.begin)) and not self.has_word(word.text)
            else word
            for word in split_words(text)
        ]
        occurrences: list[TermOccurrence] = []
        used_indices: set[int] = set()
        for start in range(len(words)):
            matches = [match for match in self._match_patterns(words, start) if used_indices.isdisjoint(match[1])]
            if not matches:
                continue
            pattern, indices = max(matches, key=lambda match: len(match[1]))
            used_indices.update(indices)
            names = frozenset(other.name for other, other_indices in matches if other_indices == indices)
            head_index = indices[len(pattern.words) - 1]
            inflections = self.matcher.find_inflections(words[head_index].text, pattern.words[-1])
            occurrences.append(TermOccurrence(names, _merge_spans(words, indices), inflections))
        return occurrences

    def _build_patterns(self, name: str, texts: list[str]) -> Iterator[_TermPattern]:
        rules, parse = self.matcher.rules, self.matcher.parse_term_word
        if len(texts) > 1 and texts[0] in rules.optional_prefixes:
            texts = texts[1:]
        if not texts:
            return
        *modifiers, head = texts
        words = [*(parse(text, is_modifier=True) for text in modifiers), parse(head, is_whole_term=not modifiers)]
        yield _TermPattern(name, words)
        if not rules.infinitive_pattern:
            if len(texts) == 2 and head in rules.particles:
                yield _TermPattern(name, words[:1], words[1:])
        elif head.islower() and rules.infinitive_pattern.fullmatch(head):
            # In a main clause, the finite verb precedes the rest: 'gibt ... Wärme ab', 'wird ... größer'.
            complements = [parse(text) for text in modifiers]
            if complements:
                yield _TermPattern(name, words[-1:], complements)
            for particle in filter(head.startswith, sorted(rules.particles)):
                if rules.infinitive_pattern.fullmatch(verb := head.removeprefix(particle)):
                    yield _TermPattern(name, [parse(verb)], [*complements, parse(particle)])

    def _match_patterns(self, words: Sequence[TextWord], start: int) -> Iterator[tuple[_TermPattern, list[int]]]:
        """Yield each pattern that matches at `start`, with the indices of its words."""
        text = words[start].text
        for key in sorted({*self.matcher.get_keys(text), self.matcher.get_stem(text)}):
            for pattern in self._patterns.get(key, ()):
                if not self._has_words_at(words, start, pattern.words):
                    continue
                indices = list(range(start, start + len(pattern.words)))
                if not pattern.separated_words:
                    yield pattern, indices
                elif index := self._find_separated_words(words, indices[-1] + 1, pattern.separated_words):
                    yield pattern, [*indices, *range(index, index + len(pattern.separated_words))]

    def _has_words_at(self, words: Sequence[TextWord], start: int, term_words: Sequence[TermWord]) -> bool:
        texts = [word.text for word in words[start : start + len(term_words)]]
        return len(texts) == len(term_words) and all(map(self.matcher.is_form_of, texts, term_words, strict=True))

    def _find_separated_words(self, words: Sequence[TextWord], start: int, expected: Sequence[TermWord]) -> int | None:
        """Return the index of `expected` in the clause that continues at `start`. A pair of commas is skipped."""
        rules, comma_count = self.matcher.rules, 0
        max_distance = MAX_PREFIX_DISTANCE if rules.infinitive_pattern else MAX_PARTICLE_DISTANCE
        for index in range(start, min(start + max_distance + 1, len(words))):
            if words[index].text in _SENTENCE_MARKS:
                break
            comma_count += words[index].text == ","
            if comma_count % 2 == 0 and self._has_words_at(words, index, expected):
                following = words[end].text if (end := index + len(expected)) < len(words) else ""
                # Before a noun phrase, a prefix would be a preposition: 'steigt an der Küste'.
                if not (rules.infinitive_pattern and following.isalnum()) or following in rules.particle_followers:
                    return index
        return None


def _merge_spans(words: Sequence[TextWord], indices: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """Return the offsets of each run of consecutive `indices`."""
    begins = [words[index].begin for index in indices if index - 1 not in indices]
    ends = [words[index].end for index in indices if index + 1 not in indices]
    return tuple(zip(begins, ends, strict=True))
