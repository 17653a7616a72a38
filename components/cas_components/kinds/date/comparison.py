"""Compares two moments field by field."""

from collections.abc import Collection, Iterator, Sequence

from cas_components.kinds.base import Outcome
from cas_components.kinds.date.moments import HALF_DAY, Moment

_MATCH = Outcome(1.0)
_LESS_PRECISE = Outcome(0.0, "less precise", is_decided=False)
_MORE_PRECISE = Outcome(1.0, "more precise", is_decided=False)
OTHER_ERA = Outcome(0.0, "other era", is_decided=False)
_RECENT_YEARS = range(1900, 2100)
"""The years that two digits identify."""


def compare_readings(answers: Sequence[Moment], keys: Sequence[Moment], given_years: Collection[int]) -> Outcome:
    """Compare the readings of an answer and a key. `given_years` are in the question, and may be omitted."""
    if answers == keys:
        return _MATCH
    outcomes = [combine_outcomes(list(_compare_fields(a, k, given_years))) for a in answers for k in keys]
    if len({(outcome.share, outcome.is_decided) for outcome in outcomes}) == 1:
        return outcomes[0]
    return Outcome(max(outcome.share for outcome in outcomes), "ambiguous date", is_decided=False)


def combine_outcomes(outcomes: Sequence[Outcome]) -> Outcome:
    """Return the worst outcome: a decided failure, then an uncertain one, then an uncertain match."""
    return min(outcomes, key=lambda outcome: (outcome.share, outcome.is_decided == bool(outcome.share)), default=_MATCH)


def _compare_fields(answer: Moment, key: Moment, given_years: Collection[int]) -> Iterator[Outcome]:
    if answer.years and key.years:
        yield _compare_years(answer.years, key.years)
    elif (years := answer.years or key.years) and not (years[0] in given_years and answer.month):
        yield _LESS_PRECISE if key.years else _MORE_PRECISE
    if key.years and key == Moment(
        (key.years[0], key.years[0])
    ):  # A key that is one year accepts any date in that year.
        return
    yield _compare_values(answer.month, key.month, "other month")
    yield _compare_values(answer.day, key.day, "other day")
    if answer.weekday is not None or not key.day:
        yield _compare_values(answer.weekday, key.weekday, "other weekday")
    if answer.seconds is None or key.seconds is None or not (answer.is_twelve_hour or key.is_twelve_hour):
        yield _compare_values(answer.seconds, key.seconds, "other time")
    elif (answer.seconds - key.seconds) % HALF_DAY:
        yield Outcome(0.0, "other time")
    elif answer.seconds != key.seconds and key.seconds // 3600 != 12 != answer.seconds // 3600:
        yield Outcome(1.0, "morning or afternoon", is_decided=False)


def _compare_values(answer: int | None, key: int | None, evidence: str) -> Outcome:
    if answer == key:
        return _MATCH
    return _LESS_PRECISE if answer is None else _MORE_PRECISE if key is None else Outcome(0.0, evidence)


def _compare_years(answer: tuple[int, int], key: tuple[int, int]) -> Outcome:
    if answer == key:
        return _MATCH
    if answer == (key[0] % 100, key[1] % 100) and key[0] in _RECENT_YEARS:
        return _MATCH
    if answer == (key[0] % 100, key[1] % 100) or key == (answer[0] % 100, answer[1] % 100):
        return Outcome(1.0, "abbreviated year", is_decided=False)
    if answer == (-key[1], -key[0]) and key[0] < 0:
        return OTHER_ERA
    if key[0] <= answer[0] and answer[1] <= key[1] + (key[1] - key[0] == 99):
        return _MORE_PRECISE
    return _LESS_PRECISE if answer[0] <= key[0] and key[1] <= answer[1] else Outcome(0.0, "other year")
