"""Compares one word of an answer with one word of a term."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from cas_components.lang import Language
from cas_components.linguistics.spelling import (
    LONG_WORD_LENGTH,
    MAX_WORD_LENGTH,
    is_doubling_error,
    is_near_confusable,
    is_transposition,
)
from cas_components.linguistics.term_equality.relation import TermRelation
from cas_components.resources.wordlist import WordList
from cas_pipeline.text import collapse_repeats, lowercase, strip_accents

MIN_TYPO_LENGTH = 5
"""Among shorter words, most edits produce another word or an abbreviation."""
MIN_HOMOPHONE_NAME_LENGTH = 7
"""Shorter homophones are often different words: Rad, Rat."""
MAX_ACRONYM_LENGTH = 5
MIN_PHONETIC_SIMILARITY = 0.7

_UMLAUT_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_HOMOPHONE_LETTERS = ({"i", "y"}, {"c", "k"}, {"c", "z"}, {"c", "s"}, {"s", "z"}, {"f", "v"}, {"v", "w"}, {"ä", "e"})
_VOWELS = frozenset("aeiouy")
_PHONETIC_SUBSTITUTIONS = tuple(
    (re.compile(letters), sound)
    for letters, sound in (
        ("t?s?ch|sh|t?z|c(?=[eiy])", "s"), ("ph|[vw]", "f"), ("[cq]", "k"), ("x", "ks"), ("d", "t"), ("y", "i"),
        ("ai", "ei"), ("(?<=.)h", ""),
    )
)  # fmt: skip
_CHEMICAL_TERM = re.compile(
    r"\w*(?:alk|meth?|eth?|prop|but|pent|he(?:x|ks)|hept|o[ck]t|sul(?:f|ph)|nitr|(?:ch|k)lor|phosph|fosf)"
    r"(?:an|en|in|yn|yl|il|at|it|id|ur)(?:ol|al|on)?(?:e|en|es|s|ler|lar)?"
)
"""Systematic names, in which every ending is a real term."""
_OPPOSITE_PREFIX = re.compile(r"h[iy]p(?:o|er)|endo|e(?:x|kz|[ck]t)o|int(?:er|ra)|m[ai][ck]ro|homo|hetero|mono|pol[iy]")


@lru_cache(maxsize=100_000)
def compare_spelling(actual: str, expected: str, language: Language, wordlist: WordList) -> TermRelation:
    """Compare two words, as written, that differ in more than case."""
    typed, intended = lowercase(actual), lowercase(expected)
    if not language.has_rules or max(len(typed), len(intended)) > MAX_WORD_LENGTH:
        return TermRelation.UNKNOWN
    if typed.replace("'", "") == intended.replace("'", ""):
        is_name = expected[0].isupper() and typed.replace("'", "") not in language.lexicon.function_words
        return TermRelation.SAME if is_name and len(intended) > 4 else TermRelation.PROBABLY_SAME
    if not (typed + intended).replace("'", "").isalpha():
        return TermRelation.UNKNOWN
    if are_distinct_terms(typed, intended, language, wordlist):
        return TermRelation.DIFFERENT
    if relation := _compare_diacritics(actual, expected, language, wordlist):
        return relation
    if _are_spelling_variants(typed, intended, language):
        return TermRelation.SAME
    if _differ_in_number(typed, intended, language):
        return TermRelation.PROBABLY_SAME
    if any(not word[1:].islower() and len(word) <= MAX_ACRONYM_LENGTH for word in (actual, expected)):
        return TermRelation.UNKNOWN
    if typed in wordlist or language.restore_letters(actual) in wordlist:
        is_name = expected[0].isupper() and len(intended) >= MIN_HOMOPHONE_NAME_LENGTH
        is_homophone = is_name and _get_phonetic_key(typed) == _get_phonetic_key(intended)
        return TermRelation.PROBABLY_SAME if is_homophone else TermRelation.UNKNOWN
    if typed.partition("'")[2] != intended.partition("'")[2]:
        return TermRelation.UNKNOWN
    return _compare_misspelling(typed, intended, language, wordlist)


def are_distinct_terms(first: str, second: str, language: Language, wordlist: WordList) -> bool:
    """Test for positive evidence that two similar words in lower case are different terms."""
    if second in language.term_rules.confusables.get(first, ()):
        return True
    first_form, second_form = strip_accents(first), strip_accents(second)
    if first_form == second_form or OSA.distance(first_form, second_form, score_cutoff=4) > 4:
        return False
    prefixes = _OPPOSITE_PREFIX.match(first_form), _OPPOSITE_PREFIX.match(second_form)
    if prefixes[0] and prefixes[1] and first_form[prefixes[0].end() :] == second_form[prefixes[1].end() :]:
        return _get_phonetic_key(prefixes[0][0]) != _get_phonetic_key(prefixes[1][0])
    is_systematic = _CHEMICAL_TERM.fullmatch(first_form) and _CHEMICAL_TERM.fullmatch(second_form)
    return bool(is_systematic or (first in wordlist and second in wordlist)) and language.are_contrasting(first, second)


def _compare_diacritics(actual: str, expected: str, language: Language, wordlist: WordList) -> TermRelation | None:
    """Return None unless the words differ only in diacritics or their transliteration."""
    typed, intended = lowercase(actual), lowercase(expected)
    is_transliterated = typed.translate(_UMLAUT_DIGRAPHS) == intended.translate(_UMLAUT_DIGRAPHS)
    if not is_transliterated and strip_accents(typed) != strip_accents(intended):
        return None
    if language.lowercase(expected) in (language.restore_letters(actual), language.lowercase(actual)):
        return TermRelation.SAME
    if not expected[0].isupper() and not all(c.isascii() or c in language.term_rules.letters for c in typed + intended):
        return TermRelation.PROBABLY_SAME  # The accent of a foreign word may be its inflection: parle, parlé.
    if typed not in wordlist or intended not in wordlist:
        return TermRelation.SAME
    if is_transliterated and (not wordlist.count(typed) or wordlist.share_lemma(typed, intended)):
        return TermRelation.SAME
    # Another word results. It is intended if the student's keyboard has diacritics.
    return TermRelation.PROBABLY_SAME if typed.isascii() or is_transliterated else TermRelation.UNKNOWN


def _are_spelling_variants(first: str, second: str, language: Language) -> bool:
    if min(len(first), len(second)) < MIN_TYPO_LENGTH:
        return False
    if language.are_spelling_variants(first, second):
        return True
    for pattern, replacement in language.term_rules.spelling_variants:
        first, second = pattern.sub(replacement, first), pattern.sub(replacement, second)
    return first == second


def _differ_in_number(first: str, second: str, language: Language) -> bool:
    first, second, rules = strip_accents(first), strip_accents(second), language.term_rules
    is_inflected = first in rules.generate_number_forms(second) or second in rules.generate_number_forms(first)
    return is_inflected and min(len(first), len(second)) > 2


def _compare_misspelling(typed: str, intended: str, language: Language, wordlist: WordList) -> TermRelation:
    """`typed` is in no word list, but it may be a rare term, a compound or an inflected form."""
    is_known = intended in wordlist or language.is_well_formed(intended, wordlist)
    typed, intended = language.get_typo_key(typed), language.get_typo_key(intended)
    distance, rank = OSA.distance(typed, intended), _rank_edit(typed, intended)
    is_near = distance <= (1 if len(intended) < LONG_WORD_LENGTH else 2) and typed[0] == intended[0]
    if len(intended) < MIN_TYPO_LENGTH - 1 or not (is_near or _sound_alike(typed, intended)):
        return TermRelation.UNKNOWN
    if typed in language.term_rules.confusables or is_near_confusable(typed, intended, language):
        return TermRelation.UNKNOWN
    near_words = (word for word in wordlist.find_near_words(typed) if _rank_edit(typed, word) >= rank)
    rivals = [word for word in near_words if not _are_forms_of_one_word(word, intended, language, wordlist)]
    if any(are_distinct_terms(word, intended, language, wordlist) for word in rivals):
        return TermRelation.UNKNOWN
    # An added or omitted letter may be an affix (geliyor, gelmiyor), or give another compound or foreign word.
    may_be_affix = len(typed) != len(intended) and not _differs_in_doubling(typed, intended)
    if may_be_affix and language.has_grammatical_suffix(typed):
        return TermRelation.UNKNOWN
    is_well_formed = language.is_well_formed(typed, wordlist)
    if is_well_formed and distance > 1 and rank == 0:
        return TermRelation.UNKNOWN
    may_be_other_word = (may_be_affix or rank == 1) and (is_well_formed or not is_known)
    is_safe = rank > 0 and not (rivals or may_be_other_word or _may_be_other_form(typed, intended, language))
    return TermRelation.SAME if is_safe else TermRelation.PROBABLY_SAME


def _may_be_other_form(typed: str, intended: str, language: Language) -> bool:
    """Test whether an edit that is typical of a typo may still be meant: as an inflection, a prefix or an ending."""
    if _differs_in_doubling(typed, intended):
        return len(typed) < MIN_TYPO_LENGTH - 1 or language.are_contrasting(typed, intended)
    is_inflected = language.stem(typed) == language.stem(intended) and not is_transposition(typed, intended)
    has_other_start = typed[0] != intended[0]
    return len(typed) < MIN_TYPO_LENGTH or has_other_start or is_inflected or language.are_contrasting(typed, intended)


def _are_forms_of_one_word(first: str, second: str, language: Language, wordlist: WordList) -> bool:
    return (
        language.stem(first) == language.stem(second)
        or wordlist.share_lemma(first, second)
        or _are_spelling_variants(first, second, language)
    )


def _differs_in_doubling(typed: str, intended: str) -> bool:
    """A doubled k is written ck."""
    return is_doubling_error(typed.replace("ck", "k"), intended.replace("ck", "k"))


def _rank_edit(typed: str, intended: str) -> int:
    """Return how typical of a typo the difference is, from 3 to 0. An edit of rank 0 often distinguishes terms."""
    if _differs_in_doubling(typed, intended):
        return 3
    if OSA.distance(typed, intended, score_cutoff=1) != 1:
        return 0
    if is_transposition(typed, intended):
        return 2
    index = Prefix.similarity(typed, intended)
    suffix_length = Postfix.similarity(typed, intended)
    if len(typed) != len(intended):
        is_internal = index > 0 and suffix_length >= 2 and len(intended) > MIN_TYPO_LENGTH
        return 0 if not is_internal else 2 if len(typed) < len(intended) else 1
    letters = {typed[index], intended[index]}
    if letters in _HOMOPHONE_LETTERS:
        return 2
    return int(letters <= _VOWELS and len(intended) >= LONG_WORD_LENGTH and index >= 3 and suffix_length >= 3)


def _sound_alike(first: str, second: str) -> bool:
    """Test for the same sounds, or for the same consonants in similar words."""
    keys = _get_phonetic_key(first), _get_phonetic_key(second)
    consonants = {collapse_repeats(key[0] + re.sub("[aeiou]", "", key[1:])) for key in keys}
    is_similar = Indel.normalized_similarity(strip_accents(first), strip_accents(second)) >= MIN_PHONETIC_SIMILARITY
    return keys[0] == keys[1] or (is_similar and len(consonants) == 1)


def _get_phonetic_key(word: str) -> str:
    """Return one form for letters that sound alike in German, English or Turkish."""
    word = strip_accents(word.translate(_UMLAUT_DIGRAPHS))
    for pattern, replacement in _PHONETIC_SUBSTITUTIONS:
        word = pattern.sub(replacement, word)
    return collapse_repeats(word)
