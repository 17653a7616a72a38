"""Detects an answer that negates or reverses a training answer. The grader sees only that the two are similar."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import product

from rapidfuzz import fuzz, process

from cas_components.lang import Language
from cas_components.lang.words import Word
from cas_pipeline.layers.dkpro import Token

MIN_SIMILARITY = 70
"""The percentage of common characters from which two answers are near duplicates, regardless of word order."""
SIMILARITY_MARGIN = 5
"""All training answers within this many percentage points of the most similar one are compared."""
MAX_UNSHARED_WORDS = 4
"""More added words may restore the meaning, and the grader has features for them."""

type AnalyzedText = tuple[str, str]
"""The forms and the lemmas of an answer, each joined by spaces."""


class NearDuplicateIndex:
    """The training answers to one question, with their shares of the points."""

    def __init__(self, examples: Iterable[tuple[AnalyzedText, float]], language: Language) -> None:
        self._examples, self._language = list(dict.fromkeys(examples)), language

    @cached_property
    def _keys(self) -> list[str]:
        return [_sort_words(lemmas) for (_, lemmas), _ in self._examples]

    def alters_example(self, answer: AnalyzedText, share: float) -> bool:
        """Test whether `answer` may alter the meaning of each near duplicate that is graded like its own `share`."""
        matches = process.extract(
            _sort_words(answer[1]), self._keys, scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY, limit=None
        )
        nearest = (self._examples[index] for _, score, index in matches if score >= matches[0][1] - SIMILARITY_MARGIN)
        examples = [text for text, gold_share in nearest if (gold_share > 0) == (share > 0)]
        return bool(examples) and all(_may_alter_meaning(answer, text, self._language) for text in examples)


def _sort_words(text: str) -> str:
    return " ".join(sorted(text.split()))


def _may_alter_meaning(answer: AnalyzedText, example: AnalyzedText, language: Language) -> bool:
    actual, expected = (_parse_words(text) for text in (answer, example))
    lemmas = [word.lemma for word in actual], [word.lemma for word in expected]
    added, removed = Counter(lemmas[0]) - Counter(lemmas[1]), Counter(lemmas[1]) - Counter(lemmas[0])
    if max(added.total(), removed.total()) > MAX_UNSHARED_WORDS:
        return False
    if _count_negations(actual, language) != _count_negations(expected, language):
        return True
    if any(_are_incompatible(*pair, language) for pair in product(added, removed)):
        return True
    if not language.lexicon.prepositions and _has_other_suffixes(actual, expected):
        return True
    return _is_reordered(*lemmas, language)


@lru_cache(maxsize=4096)
def _parse_words(text: AnalyzedText) -> list[Word]:
    return [Word(Token(), form, lemma, "") for form, lemma in zip(*map(str.split, text), strict=False)]


def _count_negations(words: Sequence[Word], language: Language) -> int:
    return sum(bool(language.classify_negation_cue(word)) or language.is_negator(word) for word in words)


def _are_incompatible(first: str, second: str, language: Language) -> bool:
    """Test two different lemmas for numbers, prepositions, opposites or a negative affix."""
    lexicon = language.lexicon
    values = {language.parse_number(lemma) for lemma in (first, second)}
    prepositions = {lexicon.prepositions.get(lemma) for lemma in (first, second)}
    if any(len(group - {None}) == 2 for group in (values, prepositions)):
        return True
    shorter, longer = sorted((first, second), key=len)
    has_negative_affix = shorter in longer and bool(lexicon.negative_affix_pattern.fullmatch(longer))
    return has_negative_affix or second in lexicon.antonyms.get(first, ()) or language.are_contrasting(first, second)


def _has_other_suffixes(actual: Sequence[Word], expected: Sequence[Word]) -> bool:
    """In a language that marks roles by case, an exchange alters the forms of two lemmas."""
    forms, lemmas = {word.form for word in expected}, {word.lemma for word in expected}
    return sum(word.lemma in lemmas and word.form not in forms for word in actual) > 1


def _is_reordered(actual: Sequence[str], expected: Sequence[str], language: Language) -> bool:
    """Compare the order of the content words that occur once in each text, unless one is a symmetric relation."""
    shared = {lemma for lemma in actual if actual.count(lemma) == expected.count(lemma) == 1}
    if not shared.isdisjoint(language.lexicon.symmetric_relations):
        return False
    shared -= language.lexicon.function_words
    return [lemma for lemma in actual if lemma in shared] != [lemma for lemma in expected if lemma in shared]
