"""Compares the order of an answer with that of the key."""

from collections.abc import Sequence

from cas_components.kinds.base import Outcome
from cas_components.kinds.items.inference import Ordering, get_ordering, may_have_roles
from cas_components.kinds.items.mentions import ParsedAnswer
from cas_components.kinds.items.terms import ItemTerms
from cas_components.kinds.items.vocabulary import fold_text
from cas_components.kinds.sequence.order import find_requested_sign, read_order

type Indices = Sequence[int | None]


def score_sequence(answer: ParsedAnswer, terms: ItemTerms) -> Outcome | None:
    """Return the outcome, or None for prose. The share is 1 or 0, unless it is a proposal."""
    order, expected = read_order(answer, terms), terms.item_indices
    actual = [mention.item_index for mention in order.mentions]
    is_certain = all(mention.is_certain for mention in order.mentions)
    if actual == expected:
        doubt = order.doubt or ("" if is_certain else "similar item")
        return Outcome(1.0, doubt, not doubt)
    missing = tuple(item.text for item, index in zip(terms.key.items, expected, strict=True) if index not in actual)
    certain_hits = [mention.item_index for mention in order.mentions if mention.is_hit and mention.is_certain]
    is_misordered = not _is_subsequence(certain_hits, expected)
    if answer.is_prose:
        return None
    # Unknown words before a reversed order may state its direction.
    is_wrong_anyway = is_misordered and not _is_subsequence(certain_hits[::-1], expected)
    if order.doubt or answer.unknown_word_count or not (is_certain or is_wrong_anyway):
        share = 0.0 if is_misordered else _compute_position_share(actual, expected, terms)
        return Outcome(share, order.doubt or "unknown item", False, missing)
    evidence = "missing item" if missing else "extra item" if len(actual) > len(expected) else "wrong order"
    if answer.has_only_labels and _lists_ranks(actual, terms):
        return Outcome(1.0, "numbers may be ranks", False)
    if (proposal := _propose_lenient_share(actual, expected, terms)) is not None:
        return Outcome(proposal, evidence, False, missing)
    return Outcome(0.0, evidence, True, missing)


def _is_subsequence(part: Indices, whole: Indices) -> bool:
    remaining = iter(whole)
    return all(index in remaining for index in part)


def _lists_ranks(actual: Indices, terms: ItemTerms) -> bool:
    """Test whether the numbers of the answer are right as the ranks of the options rather than as their labels."""
    option_indices = [terms.find_option(option) for option in terms.key.instruction.options]
    is_numbered = not {"1", "ii"}.isdisjoint(terms.key.instruction.options_by_label)
    return (
        is_numbered and [option_indices.index(index) for index in actual if index in option_indices] == option_indices
    )


def _compute_position_share(actual: Indices, expected: Indices, terms: ItemTerms) -> float:
    weights = [item.points or 1.0 for item in terms.key.items]
    earned = sum(weight for weight, first, second in zip(weights, actual, expected, strict=False) if first == second)
    return earned / (sum(weights) + max(len(actual) - len(expected), 0))


def _propose_lenient_share(actual: Indices, expected: Indices, terms: ItemTerms) -> float | None:
    """Return a proposal if a teacher may give points for `actual`, which differs from `expected`; else None."""
    key, question = terms.key, terms.question
    if _is_acceptable_variant(list(actual), list(expected), terms):
        return 1.0
    position_share = _compute_position_share(actual, expected, terms)
    ordering = get_ordering(key, question) if set(actual) & set(expected) else None
    if ordering is Ordering.AMBIGUOUS and not (may_have_roles(key) and set(actual) == set(expected)):
        return position_share
    if ordering is Ordering.NATURAL:
        return position_share if _is_subsequence(actual, expected) or question.max_score > 1 else 0.0
    has_points_per_item = key.items[0].points or question.max_score >= len(expected)
    return position_share if has_points_per_item and actual != expected[::-1] else None


def _is_acceptable_variant(actual: list[int | None], expected: list[int | None], terms: ItemTerms) -> bool:
    """Test for an omitted start that the question names, another start of a cycle, or an unspecified direction."""
    instruction, vocabulary = terms.key.instruction, terms.vocabulary
    if actual == expected[1:] and fold_text(terms.key.items[0].text) in instruction.text:
        return True
    has_origin = instruction.has_cue(vocabulary.origin_pattern)
    if instruction.has_cue(vocabulary.cycle_pattern):
        cycle, written = _open_cycle(expected), _open_cycle(actual)
        if any(written == cycle[start:] + cycle[:start] for start in range(1 if has_origin else len(cycle))):
            return True
    lacks_direction = instruction.has_cue(vocabulary.criterion_pattern) and not find_requested_sign(terms)
    return actual == expected[::-1] and lacks_direction and not has_origin


def _open_cycle(indices: list[int | None]) -> list[int | None]:
    return indices[:-1] if indices[0] == indices[-1] else indices
