import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from cas_components.kinds.base import Fit, KindEngine, Outcome
from cas_components.kinds.date.moments import Moment, parse_moment
from cas_components.kinds.date.vocabulary import DateVocabulary, get_vocabulary, split_tokens
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.linguistics.key_notation import expand_key
from cas_components.linguistics.quantities.frames import refers_to_premise
from cas_components.linguistics.quantities.parser import parse_quantity
from cas_pipeline.engine import Writes
from cas_pipeline.layers.kinds import DateVerdict
lazy from cas_components.kinds.date.comparison import OTHER_ERA, combine_outcomes, compare_readings

MAX_WORDS = 20
MAX_UNKNOWN_WORDS = 3
"""An answer with more words that are neither in the question nor part of a date is left to the meaning grader."""
_RELATIONS = ("before", "after")
_PERIOD_SEPARATORS = ("until", "-")
_UNAMBIGUOUS = re.compile(
    r"month|weekday|century|clock|noon|night|\b(am|pm|bc)\b|\d{4} decade|(half|quarter) (after|before|until|past|to)"
    r"|\d([./-])\d+\4\d{4}|\d{4}-\d\d-\d\d"
)
"""Canonical tokens that only a date or a time has."""
_PLAUSIBLE = re.compile(r"\d:\d\d|\d([./-])\d+\1\d\d|\d\.\d+\.|^[12]\d{3} (-|until) ([12]\d)?\d\d$")
"""These may also be a ratio, a duration, a version number or a range."""
_WEAK = re.compile(r"\b([12]\d{3}|ad|decade|half|quarter|hours)\b|\d (after|before) \d")
"""These are usually quantities, unless the question asks for a date."""
_NAME = re.compile(r"(month|weekday)\d+")
_INVALID_TIME = re.compile(r"\d\d?[:.][6-9]\d( (clock|am|pm))?")
_CHEMICAL_INDEX = re.compile(r"[A-Z]\d")
"""H2SO4 has the tokens of an hour and of "Sonntag"."""
_NUMBER_LIKE = re.compile(r"\d+([./]\d+)?")


class DateExpression(NamedTuple):
    endpoints: tuple[list[Moment], ...]
    """The readings of a moment, or those of the start and of the end of a period."""
    relation: str
    """before, after or empty."""
    tokens: tuple[str, ...]


class DateKind(KindEngine[DateExpression]):
    """Compares dates, times of day, weekdays, decades, centuries and periods, in each language's spellings.

    An ambiguous answer, such as 7/4/1776 in English, is uncertain, and so is one that is more or less precise than the
    key.
    """

    kind = "date"
    verdicts = Writes(DateVerdict)

    def parse_key(self, key: KeyText, question: QuestionKey) -> DateExpression | None:
        vocabulary = get_vocabulary(question.language)
        if key.text.count(" ") >= MAX_WORDS or not vocabulary.may_contain_date(key.text):
            return None
        if _CHEMICAL_INDEX.search(key.text):
            return None
        asks_for_time = vocabulary.has_cue(question.text, vocabulary.data.time_cues)
        if _NUMBER_LIKE.fullmatch(key.text) and not (question.kind or asks_for_time or _asks_for_date(question)):
            return None
        tokens, unknown_word_count = vocabulary.canonicalize_text(key.text, _get_context(question))
        quantity = parse_quantity(key.text, question.language)
        is_duration = quantity and quantity.unit and quantity.unit.symbol == "min"
        return None if unknown_word_count or is_duration else _parse_expression(tokens, vocabulary, asks_for_time)

    def infer_fit(self, keys: Sequence[DateExpression], question: QuestionKey) -> Fit | None:
        vocabulary = get_vocabulary(question.language)
        if vocabulary.has_cue(question.text, vocabulary.data.wording_cues):
            return None
        text = " ".join(token for key in keys for token in key.tokens)
        if all(_NAME.fullmatch(token) for token in text.split()):
            return self._infer_name_fit(question)
        is_time = all(key.endpoints[0][0].seconds is not None for key in keys)
        if _UNAMBIGUOUS.search(text) or (is_time and vocabulary.has_cue(question.text, vocabulary.data.time_cues)):
            return Fit.CERTAIN
        if _asks_for_date(question) and (_PLAUSIBLE.search(text) or _WEAK.search(text)):
            return Fit.CERTAIN
        return Fit.POSSIBLE if _PLAUSIBLE.search(text) else None

    def _infer_name_fit(self, question: QuestionKey) -> Fit | None:
        """The name of a month or a weekday may be another word, as in "can / may"."""
        vocabulary = get_vocabulary(question.language)
        if _asks_for_date(question) or vocabulary.has_cue(question.text, vocabulary.data.name_cues):
            return Fit.CERTAIN
        variants = (text for key in question.targets for text in expand_key(key.text, question.language).accepted)
        return Fit.POSSIBLE if all(self.parse_key(KeyText(text), question) for text in variants) else None

    def compare_answer(self, answer: str, key: DateExpression, question: QuestionKey) -> Outcome | None:
        vocabulary = get_vocabulary(question.language)
        if answer.count(" ") >= MAX_WORDS:
            return None
        working, _, result = answer.rpartition("=")
        is_calculation = answer.count("=") == 1 and re.search(r"\d.*[+-].*\d", working)
        tokens, unknown_word_count = vocabulary.canonicalize_text(
            result if is_calculation else answer, _get_context(question)
        )
        if re.fullmatch(r"\d\d?", " ".join(tokens)):
            tokens += tuple(token for token in key.tokens if token in ("century", "decade"))
        expects_time = key.endpoints[0][0].seconds is not None and not key.endpoints[0][0].month
        if expects_time and not unknown_word_count and _INVALID_TIME.fullmatch(" ".join(tokens)):
            return Outcome(0.0, "invalid time")
        parts = (tuple(part) for is_separator, part in groupby(tokens, "or".__eq__) if not is_separator)
        candidates = [_parse_expression(part, vocabulary, expects_time) for part in parts]
        outcomes = [_compare_expressions(candidate, key, question) for candidate in candidates if candidate]
        if unknown_word_count > MAX_UNKNOWN_WORDS or not outcomes or None in candidates:
            return None
        outcome = combine_outcomes(outcomes)
        is_wrong = outcome.is_decided and not outcome.share
        if len(outcomes) > 1:
            is_hedge = any(part.is_decided and not part.share for part in outcomes)
            return Outcome(0.0, "several answers", is_hedge and not unknown_word_count)
        # Further words cannot make another year right, but they may shift a time or a day: "the day following Monday".
        if unknown_word_count and not (is_wrong and outcome.evidence == "other year" and re.search(r"\d{4}", answer)):
            return Outcome(outcome.share, outcome.evidence or "further words", is_decided=False)
        if outcome.share and _has_other_event(answer, question):
            return Outcome(0.0, "other event", is_decided=False)
        if outcome.share and vocabulary.has_cue(question.text, vocabulary.data.form_cues):
            is_same_form = split_tokens(answer) == split_tokens(question.targets[0].text)
            return outcome if is_same_form else Outcome(float(tokens == key.tokens), "other form", is_decided=False)
        return outcome


def _asks_for_date(question: QuestionKey) -> bool:
    vocabulary = get_vocabulary(question.language)
    return vocabulary.has_cue(question.text, vocabulary.data.date_cues)


def _has_other_event(answer: str, question: QuestionKey) -> bool:
    """Test for "It began in 1945" in reply to "It began in 1939. When did it end?"."""
    key_tokens = {token for target in question.targets for token in split_tokens(target.text)}
    added_text = " ".join(token for token in split_tokens(answer) if token not in key_tokens)
    return refers_to_premise(added_text, question.text, question.language)


def _get_context(question: QuestionKey) -> str:
    """Return the text that an answer may repeat. It must choose among the words of a question with alternatives."""
    has_alternatives = question.language.disjunction in split_tokens(question.text)
    return "" if has_alternatives else question.text


def _parse_expression(tokens: Sequence[str], vocabulary: DateVocabulary, expects_time: bool) -> DateExpression | None:
    if readings := parse_moment(tokens, vocabulary, expects_time):
        return DateExpression((readings,), "", tuple(tokens))
    for relation in _RELATIONS:
        remainder = [token for token in tokens if token != relation]
        if relation in (*tokens[:1], *tokens[-1:]) and (readings := parse_moment(remainder, vocabulary, expects_time)):
            return DateExpression((readings,), relation, tuple(tokens))
    if len(indices := [index for index, token in enumerate(tokens) if token in _PERIOD_SEPARATORS]) != 1:
        return None
    [index] = indices
    period = _parse_period(tokens[:index], tokens[index + 1 :], vocabulary, expects_time)
    return period and DateExpression(period, "", tuple(tokens))


def _parse_period(
    start_tokens: Sequence[str], end_tokens: Sequence[str], vocabulary: DateVocabulary, expects_time: bool
) -> tuple[list[Moment], list[Moment]] | None:
    """The start takes what it omits from the end, as in "1 to 3 May 1945" and "431-404 BC"."""
    if len(start_tokens) == 1 and start_tokens[0].isdigit() and end_tokens[1:] and end_tokens[0].isdigit():
        start_tokens = [*start_tokens, *end_tokens[1:]]
    if re.fullmatch(r"\d{4} \d\d", " ".join([*start_tokens, *end_tokens])):  # 1618-48
        end_tokens = [start_tokens[0][:2] + end_tokens[0]] if start_tokens and end_tokens else []
    ends = parse_moment(end_tokens, vocabulary, expects_time)
    if not (ends and (starts := parse_moment(start_tokens, vocabulary, expects_time or ends[0].seconds is not None))):
        return None
    return [replace(start, years=start.years or ends[0].years) for start in starts], ends


def _compare_expressions(answer: DateExpression, key: DateExpression, question: QuestionKey) -> Outcome:
    if len(answer.endpoints) != len(key.endpoints):
        return Outcome(0.0, "period or moment", is_decided=False)
    given_years = [int(digits) for digits in re.findall(r"\b\d{4}\b", question.text)]
    pairs = zip(answer.endpoints, key.endpoints, strict=True)
    outcome = combine_outcomes(
        [compare_readings(readings, key_readings, given_years) for readings, key_readings in pairs]
    )
    if outcome == OTHER_ERA and "ad" in answer.tokens:
        return outcome._replace(is_decided=True)
    if answer.relation == key.relation:
        return outcome
    return Outcome(0.0, "before or after", is_decided=bool(answer.relation) and outcome == Outcome(1.0))
