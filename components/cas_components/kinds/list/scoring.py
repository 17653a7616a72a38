"""Computes the share of the points for the mentions of an answer."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from cas_components.kinds.base import Outcome
from cas_components.kinds.items.categories import compare_members
from cas_components.kinds.items.inference import Ordering, get_ordering, get_required_count
from cas_components.kinds.items.mentions import MAX_ITEM_WORDS, Mention, ParsedAnswer
from cas_components.kinds.items.negation import find_denial
from cas_components.kinds.items.splitting import Separator
from cas_components.kinds.items.terms import WRONG_ITEM, ItemTerms
from cas_components.linguistics.term_equality import TermRelation


def score_list(answer: ParsedAnswer, terms: ItemTerms) -> Outcome | None:
    """Return the outcome, or None if the meaning grader can propose a better share."""
    denial, required_count = find_denial(answer, terms), _get_required_count(terms)
    mentions = [mention for mention in answer.mentions if mention not in denial.mentions]
    hits = {mention.item_index for mention in mentions if mention.is_hit}
    share = _compute_share(hits, terms, required_count)
    may_paraphrase = answer.is_prose or (terms.key.has_phrases and not hits)
    is_denied = bool(denial.mentions) and not mentions
    if share < 1 and not is_denied and (may_paraphrase or (hits and _may_be_synonyms(terms, required_count))):
        return None
    missing = tuple(item.text for index, item in enumerate(terms.key.items) if index not in hits and share < 1)
    if penalty := _compute_surplus_penalty(mentions, len(hits), required_count):
        return Outcome(max(share - penalty, 0.0), "more items than requested", False, missing)
    if not denial.is_certain:
        return Outcome(share, "unclear negation", False, missing)
    if _may_split_name([mention.item_index for mention in mentions if mention.is_hit], terms, required_count):
        item_count = len(terms.key.items)
        if terms.key.has_cue(terms.vocabulary.title_pattern) and item_count - 2 in hits:
            share = min(len(hits - {item_count - 1}) / min(required_count, item_count - 1), 1.0)
        return Outcome(share, "number of items unclear", False, missing)
    if doubt := _find_doubt(answer, terms, share, required_count):
        return Outcome(share, doubt, False, missing)
    if share == 1:
        return Outcome(1.0)
    return Outcome(share, "denied item" if denial.mentions else _describe_loss(mentions, len(hits)), True, missing)


def _get_required_count(terms: ItemTerms) -> int:
    """One mark for all items, as in '(je 1 P)', gives the count if nothing else does."""
    key, question = terms.key, terms.question
    if not key.count and 0 < key.shared_points < question.max_score:
        return min(round(question.max_score / key.shared_points), len(key.items))
    return get_required_count(key)


def _compute_share(hits: Collection[int | None], terms: ItemTerms, required_count: int) -> float:
    """If `max_score` is below the sum of the marks, any items can reach it."""
    weights = [item.points or 1.0 for item in terms.key.items]
    earned = sorted((weight for index, weight in enumerate(weights) if index in hits), reverse=True)
    required_points = sum(sorted(weights, reverse=True)[:required_count])
    if terms.key.items[0].points and terms.question.max_score != 1:
        required_points = min(required_points, terms.question.max_score)
    return min(sum(earned[:required_count]) / required_points, 1.0)


def _compute_surplus_penalty(mentions: Sequence[Mention], hit_count: int, required_count: int) -> float:
    """Each wrong item beyond `required_count` cancels a hit. So does each unknown one beyond `hit_count`."""
    wrong_count = sum(mention.item_index == WRONG_ITEM for mention in mentions)
    unknown_count = sum(each.item_index is None and each.end - each.start <= MAX_ITEM_WORDS for each in mentions)
    miss_count = wrong_count + max(unknown_count - hit_count, 0)
    cancelled_count = miss_count - abs(required_count - hit_count)
    return max(cancelled_count, 0) / required_count if hit_count else 0.0


def _find_doubt(answer: ParsedAnswer, terms: ItemTerms, share: float, required_count: int) -> str:
    """Return why `share` is uncertain, or an empty string."""
    if answer.unknown_word_count:
        return "unknown words"
    doubtful = [mention for mention in answer.mentions if not mention.is_certain]
    if doubtful and not _is_surplus(answer, doubtful, terms, required_count):
        return "similar item" if all(mention.is_hit for mention in doubtful) else "unknown item"
    if share and _offers_alternatives(answer, terms, required_count):
        return "alternatives instead of items"
    if share and (_relates_items(answer, terms) or _has_opposite_frame(answer, terms)):
        return "other relation than requested"
    hits = [mention.item_index for mention in answer.mentions if mention.is_hit]
    if _may_require_order(terms, required_count) and hits != sorted(hits, key=lambda index: index or 0):
        return "order may count"
    if share == 1:
        has_wrong_item = any(each.item_index == WRONG_ITEM for each in answer.mentions) and not answer.negator_indices
        return "more items than requested" if has_wrong_item else ""
    if _may_be_range(answer, terms):
        return "range instead of items"
    return "number of items unclear" if share and _may_require_fewer(terms, required_count) else ""


def _offers_alternatives(answer: ParsedAnswer, terms: ItemTerms, required_count: int) -> bool:
    """Test for 'dog or cat'. With an open key, that matters only if counting both as one item lowers the share."""
    disjunctions = terms.vocabulary.disjunctions
    disjunction_count = sum(not disjunctions.isdisjoint(token.separators.split()) for token in answer.tokens)
    hit_count = len({mention.item_index for mention in answer.mentions if mention.is_hit})
    return disjunction_count > 0 and (not terms.key.is_open or hit_count - disjunction_count < required_count)


def _is_surplus(answer: ParsedAnswer, doubtful: Sequence[Mention], terms: ItemTerms, required_count: int) -> bool:
    """Test for one unknown item at the end of an enumeration that already has the requested number of right ones."""
    *others, last = answer.mentions
    if doubtful != [last] or terms.has_options or answer.negator_indices or last.end - last.start > MAX_ITEM_WORDS:
        return False
    is_enumerated = set(answer.tokens[last.start].separators.split()) <= {",", ";", *terms.vocabulary.conjunctions}
    return is_enumerated and 1 < terms.key.count == required_count <= len({mention.item_index for mention in others})


def _relates_items(answer: ParsedAnswer, terms: ItemTerms) -> bool:
    """Test for 'oxygen from glucose'. A word that precedes the first item too, as in 'in A and in B', lists them."""
    tokens, mentions = answer.tokens, answer.mentions
    leading_words = {token.folded for token in tokens[: mentions[0].start]}
    for mention, following in pairwise(mentions):
        for token in tokens[mention.end - 1 : following.start]:
            is_relation = terms.vocabulary.relation_pattern.fullmatch(token.folded) and not terms.is_item_word(token)
            is_parallel = token.folded in leading_words and token.segment != tokens[mention.start].segment
            if is_relation and token.segment == tokens[following.start].segment and not is_parallel:
                return True
    return False


def _may_split_name(hits: Sequence[int | None], terms: ItemTerms, required_count: int) -> bool:
    """Test whether the share would differ if the last two items of the key were one."""
    key, item_count = terms.key, len(terms.key.items)
    if not key.may_end_in_name or terms.has_options or item_count in (key.count, *key.instruction.numerals):
        return False
    if compare_members(key.items[-2].text, key.items[-1].text, terms.language) is TermRelation.DIFFERENT:
        return False
    has_pair = (item_count - 2, item_count - 1) in pairwise(hits)
    if required_count < item_count:
        # Either part alone may be half of a title.
        has_part = key.has_cue(terms.vocabulary.title_pattern) and not {item_count - 2, item_count - 1}.isdisjoint(hits)
        return (has_pair or has_part) and len(set(hits)) <= required_count
    is_partial = 0 < len(set(hits)) < item_count != terms.question.max_score
    return is_partial and (has_pair or key.has_cue(terms.vocabulary.title_pattern))


def _may_require_order(terms: ItemTerms, required_count: int) -> bool:
    """Test for a question that requests all items and may request their order in words that no cue matches."""
    key, vocabulary = terms.key, terms.vocabulary
    if terms.question.kind or not 2 < required_count == len(key.items) or key.has_cue(vocabulary.any_order_pattern):
        return False
    is_list_request = key.count or key.items[0].points or key.has_cue(vocabulary.plural_pattern) or terms.has_options
    return key.has_cue(vocabulary.order_hint_pattern) or not (is_list_request or terms.is_complete)


def _may_be_range(answer: ParsedAnswer, terms: ItemTerms) -> bool:
    """Test for '1-4' or 'April to June', which names only the first and the last item."""
    indices = [mention.item_index for mention in answer.mentions]
    return indices == [0, len(terms.key.items) - 1] and answer.tokens[-1].separators in ("", " -")


def _may_be_synonyms(terms: ItemTerms, required_count: int) -> bool:
    """Test for a key such as 'large, huge, enormous', where nothing shows that several items are requested."""
    key, question = terms.key, terms.question
    is_weighted = key.items[0].points or question.max_score > 1
    if question.kind or key.count or is_weighted or required_count == 1 or terms.has_options:
        return False
    return not key.instruction.has_cue(terms.vocabulary.plural_pattern) and key.separator is Separator.PUNCTUATION


def _may_require_fewer(terms: ItemTerms, required_count: int) -> bool:
    """Test for a key that may be one term or only examples, or for a lower numeral or `max_score`."""
    key = terms.key
    if get_ordering(key, terms.question) is Ordering.AMBIGUOUS:
        return True
    if key.count or key.items[0].points or required_count < len(key.items):
        return False
    is_definite = key.has_cue(terms.vocabulary.definite_pattern)
    numerals = key.instruction.numerals if is_definite else {*key.instruction.numerals, terms.question.max_score}
    return key.is_open or any(1 < numeral < required_count for numeral in numerals)


def _has_opposite_frame(answer: ParsedAnswer, terms: ItemTerms) -> bool:
    """Test for 'it needs ...' in an answer to a question about products, and the reverse."""
    words = " ".join(answer.tokens[index].folded for index in answer.get_unmatched_indices())
    patterns = (terms.vocabulary.input_pattern, terms.vocabulary.output_pattern)
    requested = list(filter(terms.key.has_cue, patterns))
    return bool(requested) and any(pattern.search(words) for pattern in patterns if pattern not in requested)


def _describe_loss(mentions: Sequence[Mention], hit_count: int) -> str:
    if not all(mention.is_hit for mention in mentions):
        return "wrong item"
    return "repeated item" if len(mentions) > hit_count else "missing item"
