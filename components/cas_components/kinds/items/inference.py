"""Infers whether a key with items is a list, a sequence, either or neither."""

import re
from enum import Enum, auto

from cas_components.kinds.items.item_key import ItemKey
from cas_components.kinds.items.splitting import Separator
from cas_components.kinds.items.vocabulary import fold_text
from cas_components.kinds.question_key import QuestionKey
from cas_components.linguistics.key_notation import strip_trailing_mark
from cas_components.linguistics.quantities.parser import parse_quantity
lazy from cas_components.kinds.exact.inference import is_exact_task
lazy from cas_components.kinds.formula.key import parse_formula_key

_DIRECTED_SEPARATORS = (Separator.ARROW, Separator.LESS, Separator.GREATER)
_GAP = r"(?:_{2,}|\.{3,})"
_SUBJECT_AND_PREDICATE = re.compile(r"[^\s,;]+(?: [^\s,;]+)?,(?: [^\s,;.]+){3,}(?P<period>\.)?")
_MATHEMATICAL_ITEM = re.compile(r".*[\^*=√].*|-?[\d.,/]*[a-z](?: ?[-+/] ?\w+)?|\d*(?:[A-Z][a-z]?[\d₀-₉]*)+")


class Ordering(Enum):
    UNORDERED = auto()
    AMBIGUOUS = auto()
    """The key may be a list, a sequence or one term."""
    NATURAL = auto()
    """The items have an order, as phases do, but the question does not ask for it."""
    REQUIRED = auto()


def infer_ordering(key: ItemKey, question: QuestionKey) -> Ordering | None:
    """Return how the order of the items counts, or None if the key belongs to another kind."""
    ordering = _infer_from_cues(key, question)
    # "Name three states" is a list even with a word of grammar, unlike "the three forms of go".
    instruction = key.instruction
    is_given = fold_text(key.items[0].text) in re.findall(r"\w+", instruction.text)
    if key.count and not (is_given or instruction.options_by_label or re.search(_GAP, instruction.text)):
        return ordering
    return None if ordering and is_exact_task(question.targets[0].text, question) else ordering


def _infer_from_cues(key: ItemKey, question: QuestionKey) -> Ordering | None:
    vocabulary = key.vocabulary
    if key.has_relations or _is_subject_and_predicate(key, question):
        return None
    if key.instruction.has_cue(vocabulary.wording_pattern) and not key.count:
        return None
    if key.has_cue(vocabulary.any_order_pattern):
        return Ordering.UNORDERED
    if key.separator is Separator.DISJUNCTION:
        if key.items[0].text[0].isdecimal() and parse_quantity(question.targets[0].text, question.language):
            return None  # 80 km/h
        is_choice = key.count > 1 or get_required_count(key) == 1 < len(key.items) - 1
        return Ordering.UNORDERED if is_choice and not key.has_phrases else None
    if key.has_cue(vocabulary.order_pattern) and key.count in (0, 1, len(key.items)):
        return Ordering.REQUIRED if key.instruction.options or len(key.items) > 2 or not key.has_phrases else None
    if key.separator in _DIRECTED_SEPARATORS:
        return _infer_from_arrows(key)
    ordering = _infer_from_question(key, question)
    is_complete = ordering and get_required_count(key) == len(key.items)
    if is_complete and any(
        parse_formula_key(strip_trailing_mark(target.text), question) for target in question.targets
    ):
        return None
    is_statement = not key.is_terse or fold_text(key.items[0].text) in question.language.lexicon.polar_words
    if ordering is Ordering.UNORDERED and not question.language.has_rules:
        ordering = Ordering.AMBIGUOUS
    return None if ordering is Ordering.AMBIGUOUS and is_statement and not key.count else ordering


def get_ordering(key: ItemKey, question: QuestionKey) -> Ordering | None:
    """Return the result of `infer_ordering`, or None if `question` states its kind."""
    return None if question.kind else infer_ordering(key, question)


def get_required_count(key: ItemKey) -> int:
    """Return how many items earn all points, unless only the marks say so."""
    if key.count:
        return min(key.count, len(key.items))
    is_choice = len(key.items) > 2 or key.has_cue(key.vocabulary.example_pattern)
    return 1 if is_choice and key.instruction.has_cue(key.vocabulary.single_item_pattern) else len(key.items)


def _is_subject_and_predicate(key: ItemKey, question: QuestionKey) -> bool:
    """Test for a sentence with one comma after its subject, as in Turkish."""
    if (
        len(key.items) != 2
        or key.items[0].points
        or not (match := _SUBJECT_AND_PREDICATE.fullmatch(question.targets[0].text))
    ):
        return False
    return key.separator is Separator.PUNCTUATION and (key.has_phrases or bool(match["period"]))


def _infer_from_arrows(key: ItemKey) -> Ordering | None:
    """Inequalities and reactions are formulas."""
    is_mathematical = any(_MATHEMATICAL_ITEM.fullmatch(item.text) for item in key.items)
    is_narrative = not key.is_terse and not key.vocabulary.succession_words.isdisjoint(key.frame.split())
    is_formula = is_mathematical and key.separator is not Separator.ARROW
    return None if key.has_phrases or is_narrative or is_formula or len(key.items) == 2 else Ordering.REQUIRED


def _infer_from_question(key: ItemKey, question: QuestionKey) -> Ordering | None:
    vocabulary, instruction, item_count = key.vocabulary, key.instruction, len(key.items)
    is_choice = get_required_count(key) < item_count
    is_counted = key.count > 1 or is_choice
    is_explanation = instruction.has_cue(vocabulary.explanation_pattern)
    if (key.has_phrases and not is_counted) or (is_explanation and (key.has_phrases or not is_counted)):
        return None
    if re.search(_GAP, instruction.text) and not is_counted:
        return None
    if not is_choice and sorted(map(fold_text, instruction.options)) == sorted(fold_text(i.text) for i in key.items):
        return Ordering.NATURAL  # The question gives every item, so only their order can be the answer.
    if instruction.has_cue(vocabulary.stage_pattern) and not is_choice and item_count > 2:
        return Ordering.NATURAL
    if may_have_roles(key) or key.count > item_count or key.separator is Separator.SPACE:
        return Ordering.AMBIGUOUS
    if is_counted or any(item.points for item in key.items):
        return Ordering.UNORDERED
    if key.separator is Separator.LABEL:
        return Ordering.AMBIGUOUS
    is_plural = instruction.has_cue(vocabulary.plural_pattern) or question.max_score == item_count
    has_symbols = any(len(item.text) == 1 or not item.text[0].isalpha() for item in key.items)
    return Ordering.UNORDERED if is_plural or (item_count > 2 and not has_symbols) else Ordering.AMBIGUOUS


def may_have_roles(key: ItemKey) -> bool:
    """Test whether an item may answer its own part of the question, or the items may form one name."""
    instruction, vocabulary = key.instruction, key.vocabulary
    if len({item.text for item in key.items}) < len(key.items) or instruction.has_cue(vocabulary.role_pattern):
        return True
    if get_required_count(key) == len(key.items) == instruction.enumeration_length:
        return True
    is_coordinated = instruction.has_cue(vocabulary.coordination_pattern)
    if key.count > 1 or get_required_count(key) < len(key.items):
        return is_coordinated and (key.count < 2 or instruction.has_coordinated_count)
    return is_coordinated or instruction.has_cue(vocabulary.composite_pattern)
