"""The notation of answer keys: alternatives, optional parts and rejected answers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, permutations, product
from typing import NamedTuple

from cas_components.lang import Language
from cas_pipeline.text import collapse_whitespace, fold_compatibility, normalize_compatibility
lazy from cas_components.lang.notation_words import NotationWords, load_notation_words
lazy from cas_components.linguistics.key_alternatives import (
    MAX_TERM_WORDS,
    are_synonyms,
    expand_inline_slashes,
    find_elliptical_alternative,
    is_short_form,
    split_alternatives,
)
lazy from cas_components.linguistics.question_topics import Topic, find_topics

MAX_KEY_LENGTH = 200
MAX_VARIANT_WORDS = 14
"""A longer text is prose, in which slashes and parentheses are punctuation."""
MAX_VARIANT_COUNT = 32

_NOTATION_HINT = re.compile(r"[/(\[;:]| [A-Z]{2,5} ")
_TRAILING_NOTE = re.compile(r"\s(?:\(([^()]+)\)|\[([^\[\]]+)\])\.?$|(?:;| [-–])\s([^;()]+)$")
_BRACKETED_MARK = re.compile(r"\s\[[1-9]\d?\]")
_OPERAND_PREFIX = re.compile(r"(?:[\w\])] ?[-+*=!]?=|,|\S [+*]|^return|\S in)$")
"""Code after which "[1]" is a list literal."""
_PARENTHESIS = re.compile(r"\(([^()]*)\)")
_CODE_OR_FORMULA = re.compile(
    r"[=+*^<>{}\[\]_\\|→·×]|://|\(\)|/ ?\(\w{1,3}\W\w{1,3}\)|\b(?:AND|NOT|XOR|SELECT|WHERE)\b"
)
_SIGNIFICANT_CONTENT = re.compile(r"[IVX]+|aq|[\W\d]*|\w\W+\w")
"""Oxidation states, states of matter, numbers and coordinates are not optional."""


class KeyVariants(NamedTuple):
    accepted: tuple[str, ...]
    """The answers that a target stands for. A target without notation stands for itself."""
    rejected: tuple[str, ...] = ()
    """The answers that it names as wrong."""
    uncertain: tuple[str, ...] = ()
    """The accepted answers that may be only a part of one, such as "cell" in "cell / plasma membrane"."""


def expand_key(target: str, language: Language, question: str = "") -> KeyVariants:
    """Return the answers that a target accepts and rejects. Notation that is ambiguous is not expanded.

    Args:
        target: The target answer, as written.
        language: The language of the key's notes and of its word for OR.
        question: The question, which may give or exclude one half of a key such as "carbon dioxide (CO2)".

    Returns:
        At most `MAX_VARIANT_COUNT` accepted variants, and the rejected answers.

    Example:
        >>> from cas_components.lang import get_language
        >>> expand_key("(Jane) Austen (do not accept Austin)", get_language("en"))
        KeyVariants(accepted=('Jane Austen', 'Austen'), rejected=('Austin',), uncertain=())
    """
    target = strip_trailing_mark(target)
    if len(target) > MAX_KEY_LENGTH or not _NOTATION_HINT.search(target):
        return KeyVariants((target,))
    return _expand_notation(target, language, question)


def strip_trailing_mark(target: str) -> str:
    """Return "mitosis" for "mitosis [2]". A `target` with several such marks is unchanged, since they weight items."""
    if "[" not in target or not (mark := _BRACKETED_MARK.search(target)) or target[mark.end() :].strip(". \n"):
        return target
    text = target[: mark.start()].rstrip()
    return text if text and not _OPERAND_PREFIX.search(text) else target


@lru_cache(maxsize=4096)
def _expand_notation(target: str, language: Language, question: str) -> KeyVariants:
    words, text = load_notation_words(language), collapse_whitespace(target)
    main_text, accepted_notes, rejected_notes = _split_notes(text, words)
    rejected = _expand_texts(rejected_notes, words)
    variants = _expand_texts([main_text, *accepted_notes], words)
    excluded = {*rejected, *_list_excluded_forms(variants, question, language)}
    fragment, completion = find_elliptical_alternative(main_text, words)
    accepted = tuple(variant for variant in (*variants, completion) if variant and variant not in excluded)
    is_unchanged = accepted in ((), (text,)) or len(accepted) > MAX_VARIANT_COUNT
    return KeyVariants((target,) if is_unchanged else accepted, rejected, (fragment,) if fragment in accepted else ())


def _list_excluded_forms(variants: Sequence[str], question: str, language: Language) -> Iterator[str]:
    """Yield the half of each pair of a name and its short form that `question` gives, or does not ask for."""
    words = load_notation_words(language)
    for name, short_form in permutations(variants[:MAX_VARIANT_COUNT] if question else (), 2):
        if is_short_form(normalize_compatibility(short_form), name, words):
            topics, text = find_topics(question, language), fold_compatibility(question)
            given = [form for form in (name, short_form) if re.search(_build_word_pattern(form), text)]
            if len(given) == 1:
                yield from given
            elif Topic.LONG_FORM in topics:
                yield short_form
            elif Topic.SHORT_FORM in topics:
                yield name


def _build_word_pattern(text: str) -> str:
    return rf"\b{re.escape(fold_compatibility(text))}\b"


def _split_notes(text: str, words: NotationWords) -> tuple[str, list[str], list[str]]:
    """Return `text` without its trailing notes, the answers that they accept, and those that they reject."""
    accepted: list[str] = []
    rejected: list[str] = []
    while note := _TRAILING_NOTE.search(text):
        clauses = [words.parse_note(clause.strip()) for clause in note[note.lastindex or 0].split(";")]
        if not all(clauses):
            break
        text = text[: note.start()].rstrip(" ,;")
        for is_accepted, answers in filter(None, clauses):
            # A comma in a key may belong to one list, so it separates the answers of a note only otherwise.
            parts = [answers] if ", " in text else words.split_enumeration(answers)
            (accepted if is_accepted else rejected).extend(part.strip("\"“”„' ") for part in parts)
    if text.count(" ") >= MAX_TERM_WORDS:
        # After a sentence, "(or X)" may replace only its last words.
        accepted = [answer for answer in accepted if answer.split()[:1] == text.split()[:1]]
    return text, accepted, rejected


def _expand_texts(texts: Iterable[str], words: NotationWords) -> tuple[str, ...]:
    variants = (
        variant
        for text in texts
        for alternative in split_alternatives(text, words)
        for variant in _expand_alternative(alternative, words)
    )
    return tuple(dict.fromkeys(filter(None, variants)))


def _expand_alternative(text: str, words: NotationWords) -> list[str]:
    if text.count(" ") >= MAX_VARIANT_WORDS or _CODE_OR_FORMULA.search(text):
        return [text]
    phrases = _expand_parentheses(text, words)
    return [variant for phrase in phrases for variant in expand_inline_slashes(phrase, words)]


def _expand_parentheses(text: str, words: NotationWords) -> list[str]:
    """Return `text` with and without each optional part, and the content of a parenthesis that is a synonym."""
    matches = list(_PARENTHESIS.finditer(text))
    if not matches or len(matches) != text.count("(") or not all(_is_optional(match, words) for match in matches):
        return [text]
    choices: list[list[str]] = []
    for index, part in enumerate(_PARENTHESIS.split(text)):
        choices.append([*split_alternatives(part, words), ""] if index % 2 else [part])
    variants = [_join_parts(parts) for parts in islice(product(*choices), MAX_VARIANT_COUNT + 1)]
    head, content = text[: matches[0].start()], matches[0][1]
    is_gloss = matches[0].end() >= len(text.rstrip(".")) and head.endswith(" ")
    if is_gloss and are_synonyms(head.strip(), normalize_compatibility(content), words):
        variants.append(content)
    return variants


def _is_optional(match: re.Match[str], words: NotationWords) -> bool:
    content, before, after = match[1].strip(), match.string[: match.start()], match.string[match.end() :]
    if _SIGNIFICANT_CONTENT.fullmatch(content) or words.has_negation(content) or not (before + after).strip(" ."):
        return False
    stem, ending = re.split(r"\W", before)[-1], re.split(r"\W", after)[0]
    if not stem and not ending:
        # Single letters are labels or variables, except for the article in "(a) dog".
        return len(content) > 1 or (not before and "(" not in after)
    is_affix = content.strip("-'").isalpha() and (stem + ending).isalpha() and len(stem + ending) >= 3
    if not is_affix or stem.lower() in words.function_names:
        return False
    if not ending:
        return bool(words.optional_ending.fullmatch(f"{stem}({content})"))
    if not stem:
        return not words.has_negation(content.rstrip("-") + "-")
    return len(content) <= 3 and (content + ending).islower()


def _join_parts(parts: Iterable[str]) -> str:
    return re.sub(r" (?=[.,;!?](?: |$))", "", collapse_whitespace("".join(parts)))
