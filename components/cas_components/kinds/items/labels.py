"""Reads the labels in an answer: its own numbering, and references to the options of the question."""

import re
from collections.abc import Sequence
from itertools import pairwise

from cas_components.kinds.items.splitting import ROMAN_LABELS
from cas_components.kinds.items.terms import ItemTerms
from cas_components.kinds.items.tokens import Token, tokenize_items

type Label = int | str
"""A rank from 1, `LAST_RANK`, a lower-case letter or a Roman numeral."""

LAST_RANK = -1

_NUMBERED_LABEL = re.compile(r"(\d{1,2})(?:st|nd|rd|th)?")


def resolve_labels(text: str, terms: ItemTerms) -> str:
    """Replace an answer such as 'b, a, c' or 'bac' with the options that have these labels."""
    options = terms.key.instruction.options_by_label if terms.has_options else {}
    if not options:
        symbols = sorted(item.text.lower() for item in terms.key.items)
        return ", ".join(text) if len(text) > 2 and sorted(text.lower()) == symbols else text
    if ROMAN_LABELS[1] in options and not any(map(str.isalpha, text)) and not terms.is_numeric:
        options = {str(number): option for number, option in enumerate(options.values(), 1)}
    if text.lower() not in options and len(set(text)) == len(text) and set(text.lower()) <= options.keys():
        return ", ".join(options[label] for label in text.lower())
    vocabulary = terms.vocabulary
    connectives = vocabulary.succession_words | vocabulary.initial_words | vocabulary.final_words
    tokens = [
        token for token in tokenize_items(text, vocabulary, lambda digits: False) if token.folded not in connectives
    ]
    references = [token for token in tokens if not token.is_label or token.folded in options]
    is_literal = all(token.text in terms.key.instruction.options for token in references)
    if is_literal or not all(token.folded in options for token in references):
        return text
    return "".join(f"{token.separators or ','} {options.get(token.folded) or f'{token.text}.'}" for token in tokens)


def find_marked_labels(tokens: Sequence[Token], terms: ItemTerms) -> dict[int, Label]:
    """Return labels such as '1.' and 'a)' by token index. They take priority over items that are numbers or letters."""
    labels: dict[int, Label] = {}
    for index, (token, following) in enumerate(pairwise(tokens)):
        is_letter = (len(token.text) == 1 and token.text.isalpha()) or token.folded in ROMAN_LABELS
        if token.is_label and (terms.is_numeric or terms.find_exact([token, following]) is None):
            labels[index] = int(token.text)
        elif is_letter and following.separators[:2] in (" )", " .", " :") and not terms.is_item_word(token):
            labels[index] = token.folded
    return labels


def parse_bare_label(tokens: Sequence[Token], index: int, terms: ItemTerms) -> Label | None:
    """Return the rank that the token at `index` states as an ordinal, or as a number without punctuation."""
    word, vocabulary = tokens[index].folded, terms.vocabulary
    if word in vocabulary.initial_words | vocabulary.final_words:
        return LAST_RANK if word in vocabulary.final_words else 1
    if word in vocabulary.ordinal_adverbs:
        return vocabulary.ordinal_adverbs.index(word) + 1
    if not terms.is_numeric and (match := _NUMBERED_LABEL.fullmatch(word)):
        # A lone number is a value, as in "vitamin B 12".
        numbers = {other[1] for token in tokens if (other := _NUMBERED_LABEL.fullmatch(token.folded))}
        return int(match[1]) if {"1", "2"} <= numbers and int(match[1]) <= len(tokens) else None
    return terms.language.lexicon.ordinals.get(tokens[index].text.lower())
