"""Splits an answer into words, grouped by the separators between them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cas_components.kinds.items.splitting import ARROW_PATTERN, BULLET_PATTERN
from cas_components.kinds.items.vocabulary import ItemVocabulary, fold_text
from cas_pipeline.text import is_punctuation

_TOKEN = re.compile(
    rf"""
    (?P<strong>{ARROW_PATTERN}|{BULLET_PATTERN}|<-+(?!\d)|[←<>,;|\n]|[.!?](?!\S))
    |(?P<label>(?<![^\s,;(])\d{{1,2}}(?:\)|[.:](?=\ ?[^\W\d]|\ -?\d)))
    |(?P<number>(?:(?<![\w)])-)?(?:(?<![\w.)])\.)?\d++(?:[.,/:]\d++)*+(?:%|'\w+|(?:st|nd|rd|th)\b)?)
    |(?P<word>
        (?:[^\W\d_]\.)+[^\W\d_]\b                # An abbreviation: e.g
        |\w{{1,3}}(?:\+{{1,2}}|[-\#])(?![\w>+-])  # A symbol with a sign: Na+, C#
        |\w++(?:'\w++)*+[⁺⁻]?
    )
    |(?P<weak>(?<!\w)-|-(?!\w)|[/+&:=()])
    |(?P<other>\S)
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass(slots=True)
class Token:
    text: str
    folded: str
    segment: int
    """The index of its run of words between any two separators."""
    field: int
    """The index of its run of words between two separators that no item contains, such as commas."""
    sentence: int
    separators: str
    """The separators between the previous token and this one."""
    is_label: bool = False
    """Whether it has the form of a list label, such as '1.' or '1)'."""


def tokenize_items(text: str, vocabulary: ItemVocabulary, is_number: Callable[[str], bool] = bool) -> list[Token]:
    """Return the words of `text`. Digits with commas, such as '2,3', are split unless `is_number` accepts them."""
    tokens: list[Token] = []
    segment = field = sentence = 0
    separators = ""
    for category, value in _scan_matches(text, vocabulary, is_number):
        if category in ("strong", "weak"):
            segment, field = segment + 1, field + (category == "strong")
            sentence += value in ".!?\n"
            separators += f" {value}"
        elif category != "other" or not is_punctuation(value):
            is_label = category == "label"
            value = value[:-1] if is_label else value
            tokens.append(Token(value, fold_text(value), segment, field, sentence, separators, is_label))
            separators = ""
    return tokens


def _scan_matches(text: str, vocabulary: ItemVocabulary, is_number: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Yield the category and the text of each match of `_TOKEN`."""
    text = re.sub(vocabulary.idiom_pattern.pattern, " & ", text, flags=re.IGNORECASE)
    disjunction = min(vocabulary.disjunctions, default="")
    text = re.sub(vocabulary.disjunction_pattern.pattern, disjunction, text, flags=re.IGNORECASE)
    for match in _TOKEN.finditer(text):
        category, value = match.lastgroup or "", match[0]
        if category == "number" and "," in value and not is_number(value):
            for digits in value.split(","):
                yield from (("strong", ","), (category, digits))
        elif len(value) > 1 and (fold_text(value) in vocabulary.conjunctions | vocabulary.disjunctions):
            yield "weak", fold_text(value)
        else:
            yield category, value
