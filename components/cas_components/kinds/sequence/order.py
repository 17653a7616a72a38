"""Reads the order that an answer gives its mentions, from labels, arrows and comparison signs."""

from itertools import pairwise
from typing import NamedTuple

from cas_components.kinds.items.labels import LAST_RANK, Label
from cas_components.kinds.items.mentions import Mention, ParsedAnswer
from cas_components.kinds.items.splitting import ROMAN_LABELS, Separator
from cas_components.kinds.items.terms import ItemTerms
from cas_components.kinds.items.tokens import tokenize_items

_OPPOSITE_SIGNS = frozendict({"<": ">", ">": "<"})


class AnswerOrder(NamedTuple):
    mentions: list[Mention]
    doubt: str = ""
    """Why the answer may mean another order; empty if it cannot."""


def read_order(answer: ParsedAnswer, terms: ItemTerms) -> AnswerOrder:
    """Return the mentions of `answer` in the order that it means."""
    mentions = answer.mentions
    if answer.negator_indices or _has_inversion(answer, terms):
        return AnswerOrder(mentions, "unclear order")
    other_words = " ".join(answer.tokens[index].folded for index in answer.get_unmatched_indices())
    if _find_sign(other_words, terms) not in ("", find_requested_sign(terms)):
        return AnswerOrder(mentions, "other direction than requested")
    separators = {sign for token in answer.tokens[1:] for sign in token.separators.split()}
    if not separators.isdisjoint(terms.vocabulary.disjunctions | {"="}) and not answer.labels:
        return AnswerOrder(mentions, "unclear order")
    if any(sign.startswith(("←", "<-")) for sign in separators):
        return AnswerOrder(mentions[::-1], "reversed arrows")
    if signs := separators & _OPPOSITE_SIGNS.keys():
        return _apply_signs(mentions, signs, terms)
    return _apply_labels(answer, terms)


def find_requested_sign(terms: ItemTerms) -> str:
    """Return '<' if the question asks for ascending order, '>' for descending order, or else an empty string."""
    return _find_sign(terms.key.instruction.text, terms)


def _find_sign(text: str, terms: ItemTerms) -> str:
    patterns = {"<": terms.vocabulary.ascending_pattern, ">": terms.vocabulary.descending_pattern}
    matches = ((pattern.search(text), sign) for sign, pattern in patterns.items())
    return min(((match.start(), sign) for match, sign in matches if match), default=(0, ""))[1]


def _has_inversion(answer: ParsedAnswer, terms: ItemTerms) -> bool:
    """Test for a word such as 'after' that follows the first mention, or starts the answer as in 'after B comes A'."""
    first = answer.mentions[0].start
    indices = [index for index in answer.get_unmatched_indices() if index >= first - 1]
    indices += [index for index in answer.labels if index > first]
    return any(answer.tokens[index].folded in terms.vocabulary.inversion_words for index in indices)


def _apply_signs(mentions: list[Mention], signs: set[str], terms: ItemTerms) -> AnswerOrder:
    """'c > b > a' states what 'a < b < c' does. Without a direction in the key, '>' is an arrow."""
    if len(signs) > 1:
        return AnswerOrder(mentions, "mixed comparison signs")
    requested_sign = find_requested_sign(terms)
    written_sign = {Separator.LESS: "<", Separator.GREATER: ">"}.get(terms.key.separator, "")
    key_sign = written_sign or _find_numeric_sign(terms) or requested_sign
    indices = [mention.item_index for mention in mentions]
    is_reversed = indices == list(reversed(range(len(terms.key.items))))
    if not key_sign:
        return AnswerOrder(mentions, "unclear direction" if is_reversed and signs == {"<"} else "")
    if key_sign in signs:
        return AnswerOrder(mentions)
    if is_reversed:
        return AnswerOrder(mentions[::-1], "other direction than requested" if requested_sign else "")
    may_be_arrow = not written_sign and indices == list(range(len(indices)))
    return AnswerOrder(mentions[::-1], "unclear direction" if may_be_arrow else "")


def _find_numeric_sign(terms: ItemTerms) -> str:
    values = [terms.language.parse_number(item.text) for item in terms.key.items]
    numbers = [value for value in values if value is not None]
    signs = {"<" if first < second else ">" for first, second in pairwise(numbers)}
    return signs.pop() if len(numbers) == len(values) and len(signs) == 1 else ""


def _apply_labels(answer: ParsedAnswer, terms: ItemTerms) -> AnswerOrder:
    """Sort by the labels if each mention has one, unless they are the labels that the question assigns."""
    mentions, labels = answer.mentions, sorted(answer.labels.items())
    if len(labels) != len(mentions):
        is_consistent = all(_is_label_at_position(answer, index, label) for index, label in labels)
        return AnswerOrder(mentions, "" if is_consistent else "unclear numbering")
    if all(_is_option_label(label, mention, terms) for (_, label), mention in zip(labels, mentions, strict=True)):
        return AnswerOrder(mentions)
    ranks = [_get_rank(label, len(mentions)) for _, label in labels]
    ordered = [mention for _, mention in sorted(zip(ranks, mentions, strict=True), key=lambda pair: pair[0])]
    has_letters = any(isinstance(label, str) for _, label in labels)
    is_unclear = len(set(ranks)) < len(ranks) or (has_letters and ordered != mentions)
    return AnswerOrder(mentions, "unclear numbering") if is_unclear else AnswerOrder(ordered)


def _get_rank(label: Label, mention_count: int) -> int:
    if isinstance(label, str):
        return ROMAN_LABELS.index(label) + 1 if label in ROMAN_LABELS else ord(label[0]) - ord("a") + 1
    return mention_count if label == LAST_RANK else label


def _is_label_at_position(answer: ParsedAnswer, token_index: int, label: Label) -> bool:
    """Test whether the label precedes the mention of its rank, or follows it within its segment."""
    rank, tokens = _get_rank(label, len(answer.mentions)), answer.tokens
    preceding = [mention for mention in answer.mentions if mention.start < token_index]
    is_postposed = bool(preceding) and tokens[preceding[-1].start].segment == tokens[token_index].segment
    return rank == len(preceding) + 1 or (is_postposed and rank == len(preceding))


def _is_option_label(label: Label, mention: Mention, terms: ItemTerms) -> bool:
    option = terms.key.instruction.options_by_label.get(str(label), "")
    return bool(option) and terms.find_exact(tokenize_items(option, terms.vocabulary)) == mention.item_index
