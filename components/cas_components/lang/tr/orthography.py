"""Turkish letters: their case, and their restoration in text that was typed without them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import product

lazy from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY
lazy from wordfreq import get_frequency_dict

from cas_pipeline.text import compose_unicode

MAX_WORD_LENGTH = 40
MIN_FREQUENCY_RATIO = 10
"""How much more frequent a word with Turkish letters must be to replace a known word. Counts include ASCII typing."""
_LOWERCASE_I = str.maketrans("Iİ", "ıi")
_ASCII_LETTERS = str.maketrans("çğıöşüâîû’", "cgiosuaiu'", "\N{COMBINING DOT ABOVE}")
_AMBIGUOUS_CONSONANTS = frozendict(c="cç", g="gğ", s="sş")
_MAX_AMBIGUOUS_CONSONANTS = 4


def lowercase_turkish(text: str) -> str:
    """Convert IŞIK to ışık, and İZMİR to izmir."""
    return compose_unicode(text).translate(_LOWERCASE_I).lower()


def fold_to_ascii(word: str) -> str:
    """Convert Ağ, AĞ and ag to ag."""
    return lowercase_turkish(word).translate(_ASCII_LETTERS)


@cache
def load_lemmas() -> Mapping[str, str]:
    """Return the lemmas of over a million forms."""
    return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary("tr")


@cache
def load_counts() -> dict[str, int]:
    """Return the occurrences of the common forms per billion words."""
    return {word: round(frequency * 1e9) for word, frequency in get_frequency_dict("tr").items()}


@cache
def _index_by_ascii() -> dict[str, str]:
    counts, words = load_counts(), dict[str, str]()
    for word in sorted(counts, key=counts.__getitem__, reverse=True):
        words.setdefault(fold_to_ascii(word), word)
    return words


@lru_cache(maxsize=200_000)
def restore_letters(word: str) -> str:
    """Return `word` in lower case with Turkish letters: ağ for AG, katmanında for katmaninda. Unknown words stay."""
    typed = word.lower() if word.isascii() else lowercase_turkish(word)
    typed = typed.replace("’", "'").replace("\N{COMBINING DOT ABOVE}", "")
    head, apostrophe, suffix = typed.partition("'")
    if apostrophe and head:
        head = restore_letters(re.split("['’]", word)[0])
        return f"{head}'{next(_harmonize_suffix(head, suffix)) if suffix.isascii() else suffix}"
    if not typed.isalpha() or not 1 < len(typed) <= MAX_WORD_LENGTH:
        return typed
    lemmas, counts, ascii_form = load_lemmas(), load_counts(), fold_to_ascii(typed)
    commonest = _index_by_ascii().get(ascii_form)
    if commonest == typed or (typed in lemmas and not word.isascii()):
        return typed
    if commonest and (typed not in lemmas or counts[commonest] > MIN_FREQUENCY_RATIO * max(counts.get(typed, 0), 1000)):
        return commonest
    return typed if typed in lemmas else next(filter(lemmas.__contains__, _generate_spellings(ascii_form)), typed)


def _generate_spellings(word: str) -> Iterator[str]:
    """Continue each common word that begins `word`, the longest first, by vowel harmony."""
    for index in range(len(word) - 1, 1, -1):
        if common_word := _index_by_ascii().get(word[:index]):
            for stem in dict.fromkeys((common_word, word[:index])):
                yield from (stem + suffix for suffix in _harmonize_suffix(stem, word[index:]))


def _harmonize_suffix(stem: str, suffix: str) -> Iterator[str]:
    choices, vowel, ambiguous_count = [], ["e", *re.findall("[aeıioöuü]", stem)][-1], 0
    for letter in suffix:
        letter = "ı" if letter == "i" and vowel in "aıou" else "ü" if letter == "u" and vowel in "eiöü" else letter
        vowel = letter if letter in "aeıioöuü" else vowel
        ambiguous_count += letter in _AMBIGUOUS_CONSONANTS
        is_open = ambiguous_count <= _MAX_AMBIGUOUS_CONSONANTS
        choices.append(_AMBIGUOUS_CONSONANTS.get(letter, letter) if is_open else letter)
    return map("".join, product(*choices))
