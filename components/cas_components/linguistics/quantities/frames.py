"""Classifies the words around a number or a date."""

import re
from functools import cache, lru_cache

from cas_components.lang import Language
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase, strip_accents

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
STEM_LENGTH = 4
_MAX_SUFFIX_LENGTH = 6
"""A longer addition makes a compound: "Wasserstoffperoxid" does not inflect "Wasser"."""
_SENTENCE_BOUNDARY = re.compile(r"(?<=[.?!])(?<!\b\d\.)(?<!\b\d\d\.) ")
"""A period after one or two digits may mark an ordinal: "der 2. Weltkrieg"."""


def get_stem(word: str) -> str:
    """Return a prefix that the inflections of `word` share. It needs no dictionary."""
    return strip_accents(lowercase(word)).partition("'")[0].removesuffix("s")[:STEM_LENGTH]


def collect_stems(text: str, language: Language) -> frozenset[str]:
    """Return the stems of the words of `text` and of their lemmas and roots."""
    return frozenset(map(get_stem, _collect_base_forms(text, language)))


@lru_cache(maxsize=1000)
def _collect_base_forms(text: str, language: Language) -> frozenset[str]:
    """Return the words of `text`, their lemmas and their roots, in lower case and without accents."""
    words, verb_suffix = WORD.findall(text), load_vocabulary(language).verb_suffix
    roots = (verb_suffix.sub("", word) for word in words)
    forms = [*words, *roots, *map(language.lemmatize, words)]
    return frozenset(strip_accents(lowercase(form)).partition("'")[0] for form in forms)


def has_inflection(text: str, word: str, language: Language) -> bool:
    """Test whether a base form in `text` is a prefix of one of `word`, or the reverse, with the same stem."""
    return any(
        (other.startswith(form) or (form.startswith(other) and len(form) - len(other) <= _MAX_SUFFIX_LENGTH))
        and get_stem(form) == get_stem(other)
        for form in _collect_base_forms(word, language)
        for other in _collect_base_forms(text, language)
    )


def is_frame_word(word: str, context: str, language: Language) -> bool:
    """Test whether the lower-case `word` is a listed frame word or inflects a word of `context`."""
    return strip_accents(word) in _load_frame_words(language) or has_inflection(context, word, language)


def refers_to_premise(answer: str, question: str, language: Language) -> bool:
    """Test whether `answer` repeats a word that only a premise of `question` has, and none that only its request has.

    A premise is an earlier statement with a number ("It began in 1939.") or an excluded subject (", not peroxide").
    """
    words = [word for word in WORD.findall(lowercase(answer)) if len(word) > 2]
    if not (words := [word for word in words if not is_frame_word(word, "", language)]):
        return False
    exclusion = load_vocabulary(language).excluded_subject
    sentences = _SENTENCE_BOUNDARY.split(exclusion.sub("", question))
    statements = [sentence for sentence in sentences[:-1] if re.search(r"\d", sentence) and "?" not in sentence]
    premise = " ".join([*statements, *exclusion.findall(question)])
    request = " ".join(sentence for sentence in sentences if sentence not in statements)
    occurrences = {(has_inflection(premise, word, language), has_inflection(request, word, language)) for word in words}
    return (True, False) in occurrences and (False, True) not in occurrences


def is_negation(word: str, language: Language) -> bool:
    is_listed = word in language.lexicon.negations or word in language.lexicon.other_negations
    return is_listed or word.endswith("n't") or bool(load_vocabulary(language).negation_pattern.fullmatch(word))


@cache
def _load_frame_words(language: Language) -> frozenset[str]:
    return frozenset(map(strip_accents, load_vocabulary(language).frame_words))
