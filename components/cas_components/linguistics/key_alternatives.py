"""Decides whether a slash or an upper-case OR in an answer key separates alternatives."""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from math import prod

from cas_components.lang.notation_words import NotationWords
from cas_pipeline.text import lowercase

MAX_TERM_WORDS = 4
"""Longer alternatives must be parallel, since the slash may separate only two words of one sentence."""
MAX_INLINE_VARIANTS = 16

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_SLASH_GROUP = re.compile(rf"(?<!\S){_WORD.pattern}(?:/{_WORD.pattern})+(?=[.,;!?]?(?:\s|$))")
_OPERATOR = re.compile(r"[=+*^<>{}\[\]_\\|→·×²³√]|://| - ")
_LOGIC_KEYWORD = re.compile(r"\b(?:AND|NOT|XOR|SELECT|WHERE|IF|UND|NICHT)\b")
_SOLUTION = re.compile(r"[a-z]\w? ?(?:= ?[-−–]?[\d.,/√]+|[<>≤≥].*)")
"""One case of a solution set, as in "x = 2 OR x = 3"."""
_COMPOUND_FORMULA = re.compile(r"(?=.*[a-z\d])(?:[A-Z][a-z]?\d{0,2}){2,}|[HNOFI]2|O3|Cl2|Br2|[A-Z][a-z]")
_ELLIPSIS = re.compile(rf"(?P<fragment>{_WORD.pattern}) / (?P<phrase>{_WORD.pattern}(?: {_WORD.pattern}){{1,3}})")
_ACRONYM = re.compile(r"[a-z]?[A-ZÄÖÜÇĞİŞ]{2,6}")


def split_alternatives(text: str, words: NotationWords) -> list[str]:
    """Return the alternatives that each replace the whole of `text`."""
    parts = _split_outside_parentheses(text, words.or_separator)
    is_logic = _LOGIC_KEYWORD.search(text) or all(len(part) == 1 and part.isalpha() for part in parts)
    if is_logic or all(map(_SOLUTION.fullmatch, parts)):
        return [text]
    return [alternative for part in parts for alternative in _split_at_slashes(part, words)]


def expand_inline_slashes(text: str, words: NotationWords) -> list[str]:
    """Return a variant of `text` for each choice among the words that slashes join, as in "he/she goes"."""
    text = _join_spaced_function_words(text, words)
    groups = [match for match in _SLASH_GROUP.finditer(text) if _are_alternative_words(match[0].split("/"), words)]
    choices = [match[0].split("/") for match in groups]
    if not groups or prod(map(len, choices)) > MAX_INLINE_VARIANTS:
        return [text]
    preceding_words = text[: groups[0].start()].lower().split()
    if len(preceding_words) == 1 and preceding_words[0] in words.auxiliaries and groups[0].end() == len(text):
        # In "has gone/went", only the first choice is right under both readings.
        return [text[: groups[0].start()] + choices[0][0]]
    # Function words agree with each other, as in "he/she lost his/her key".
    must_agree = len(set(map(len, choices))) == 1 and all(words.is_function_word(choice[0]) for choice in choices)
    combinations = zip(*choices, strict=True) if must_agree else product(*choices)
    return [_replace_groups(text, groups, combination) for combination in combinations]


def are_synonyms(first: str, second: str, words: NotationWords) -> bool:
    """Test whether one text is the acronym or the chemical formula of the other."""
    return is_short_form(first, second, words) or is_short_form(second, first, words)


def is_short_form(symbol: str, name: str, words: NotationWords) -> bool:
    """Test whether `symbol` is the acronym or the chemical formula of `name`."""
    is_formula = bool(_COMPOUND_FORMULA.fullmatch(symbol)) and words.is_substance(name)
    return name.count(" ") < MAX_TERM_WORDS + 2 and (is_formula or _is_acronym(symbol, name))


def find_elliptical_alternative(text: str, words: NotationWords) -> tuple[str, str]:
    """Return "cell" and "cell membrane" for "cell / plasma membrane", or two empty strings."""
    if not (match := _ELLIPSIS.fullmatch(text)):
        return "", ""
    fragment, phrase = match["fragment"], match["phrase"]
    is_complete = lowercase(fragment) in lowercase(phrase).split() or are_synonyms(fragment, phrase, words)
    if is_complete or any(map(words.is_function_word, phrase.split())):
        return "", ""
    return fragment, f"{fragment} {phrase.partition(' ')[2]}"


def _is_acronym(acronym: str, name: str) -> bool:
    """The letters of `acronym` must occur in `name` in order, and include the initial of each long word."""
    letters, name = lowercase(acronym), lowercase(name)
    if not _ACRONYM.fullmatch(acronym) or len(name) < 3 * len(letters):
        return False
    remaining = iter(name)
    initials = [word[0] for word in name.split() if len(word) > 3]
    has_initials = initials[:1] == [letters[0]] and (len(initials) > 1 or len(name) > 12)
    return has_initials and all(letter in remaining for letter in letters) and set(initials) <= set(letters)


def _split_outside_parentheses(text: str, separator: str) -> list[str]:
    parts = [part.strip() for part in re.split(rf"(?:{separator})(?![^(]*\))", text)]
    return parts if all(parts) else [text]


def _split_at_slashes(text: str, words: NotationWords) -> list[str]:
    if "/" not in text or _OPERATOR.search(text):
        return [text]
    parts = _split_outside_parentheses(_join_spaced_function_words(text, words), r" /+ ?|/ ")
    if len(parts) == 1:
        parts = _split_outside_parentheses(text, "/")
        if not all(_are_whole_phrases(left, right, words) for left, right in pairwise(parts)):
            return [text]
    return parts if _are_alternative_phrases(parts, words) else [text]


def _join_spaced_function_words(text: str, words: NotationWords) -> str:
    """Return "he/she goes" for "he / she goes", in which the slash separates only two words."""
    parts = [part.split() for part in text.split(" / ")]
    if not all(parts) or len({part[0].lower() for part in parts}) < len(parts):
        return text
    is_inline = all(words.are_same_class(left[-1], right[0]) for left, right in pairwise(parts))
    return text.replace(" / ", "/") if is_inline else text


def _are_whole_phrases(left: str, right: str, words: NotationWords) -> bool:
    """Test whether a slash without spaces separates `left` and `right`, rather than its two adjacent words."""
    left_words, right_words = left.lower().split(), right.lower().split()
    if left_words[0] == right_words[0] or left_words[-1] == right_words[-1] or are_synonyms(left, right, words):
        return True
    if words.are_same_class(left_words[-1], right_words[0]) and len(left_words + right_words) > 2:
        return False
    starts_phrase = len(right_words) > 1 and words.is_function_word(right_words[0])
    return left.endswith((".", "!", "?")) or starts_phrase


def _are_alternative_phrases(parts: Sequence[str], words: NotationWords) -> bool:
    if words.is_fixed_term(parts) or words.is_quotient(parts) or not any(_has_word(part, words) for part in parts):
        return False
    # In "red / green, blue" the slash belongs to one item of a list.
    if len({bool(words.list_separator.search(part)) for part in parts}) > 1:
        return False
    word_sets = [set(_WORD.findall(part.lower())) for part in parts]
    if max(map(len, word_sets)) <= MAX_TERM_WORDS or all(part[0].isupper() and part[-1] in ".!?" for part in parts):
        return True
    have_same_start = len({part.split()[0] for part in parts}) == 1
    return have_same_start or all(2 * len(a & b) >= max(len(a), len(b)) for a, b in pairwise(word_sets))


def _has_word(text: str, words: NotationWords) -> bool:
    """Test for a word that is no variable, function or unit."""
    return any(
        words.is_function_word(word) if len(word) == 2 else len(word) > 2 and word not in words.function_names
        for word in _WORD.findall(text.lower())
        if word not in words.units
    )


def _are_alternative_words(parts: Sequence[str], words: NotationWords) -> bool:
    if words.is_fixed_term(parts) or words.is_quotient(parts) or all(part.isupper() for part in parts):
        return False
    if len({part.lower() for part in parts}) < len(parts) or words.optional_ending.fullmatch("{}({})".format(*parts)):
        return False
    have_vowels = all(re.search("(?i)[aeiouäöüıéèà]|..y", part) and len(part) > 1 for part in parts)
    return (have_vowels and max(map(len, parts)) > 2) or (
        all(map(words.is_function_word, parts)) and max(map(len, parts)) > 1
    )


def _replace_groups(text: str, groups: Sequence[re.Match[str]], replacements: Sequence[str]) -> str:
    for group, replacement in zip(reversed(groups), reversed(replacements), strict=True):
        text = text[: group.start()] + replacement + text[group.end() :]
    return text
