"""Parses canonical tokens as a date, a time of day or both. A text that is ambiguous has several readings."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from cas_components.kinds.date.vocabulary import DateVocabulary

HALF_DAY = 12 * 3600
_DAY, _MONTH, _YEAR = r"(?P<day>\d{1,2})", r"month(?P<month>\d+)", r"(?P<year>\d{1,4})"
_DATE_PATTERNS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_DAY} (?:[-/] )?{_MONTH}(?: (?:[-/] )?{_YEAR})?",
        rf"{_MONTH} {_DAY}(?: {_YEAR})?",
        rf"{_MONTH}(?: {_YEAR})?",
        rf"{_YEAR} {_MONTH}(?: {_DAY})?",
        rf"(?P<year>\d{{4}})[./-](?P<month>\d+)[./-]{_DAY}",
        r"(?P<month>\d+)[./](?P<year>\d{4})",
        _YEAR,
    )
)
_NUMERIC_DATE = re.compile(r"(\d{1,2})(?:[./-]| (?=\d+ \d{4}))(\d{1,2})(?:\.?|[./ -](\d\d|\d{4}))")
_YEAR_SPAN = re.compile(r"(\d{1,2}) century|(\d0|\d{3}0) decade")
_DIGITAL_TIME = re.compile(r"(?<!\S)(?P<hour>\d{1,2}):(?P<minutes>\d\d)(?::(?P<seconds>\d\d))?(?!\S)")
_MARKED_TIME = re.compile(r"(?<!\S)(?P<hour>\d{1,2})(?:[. ](?P<minutes>\d\d?)\.?)?$")
"""It is a time only where a word such as "o'clock", or the key, says so."""
_TIME_MARKERS = frozenset({"clock", "hours", "am", "pm", "night"})


@dataclass(frozen=True)
class Moment:
    """A point or span of time. A field that the text does not state is None."""

    years: tuple[int, int] | None = None
    """The first and the last year, which differ for a decade or a century. Years BC are negative."""
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    seconds: int | None = None
    """Since midnight."""
    is_twelve_hour: bool = False
    """Whether the time may also be twelve hours later."""


def parse_moment(tokens: Sequence[str], vocabulary: DateVocabulary, expects_time: bool) -> list[Moment]:
    """Return the readings of `tokens`, those with the day before the month first; none if they are no moment."""
    weekdays = [int(token.removeprefix("weekday")) for token in tokens if token.startswith("weekday")]
    markers = {token for token in tokens if token in _TIME_MARKERS or token in ("bc", "ad")}
    text = " ".join(token for token in tokens if token not in markers and not token.startswith("weekday"))
    text, time = _extract_time(text, markers, vocabulary, expects_time)
    if len(weekdays) > 1 or (markers & _TIME_MARKERS and time is None) or not (text or weekdays or time):
        return []
    base = replace(time or Moment(), weekday=weekdays[0] if weekdays else None)
    if not text:
        return [base]
    dates = [date for date in _parse_date(text, vocabulary.has_month_first) if _is_valid_date(date)]
    if weekdays:
        dates = [date for date in dates if date.day]
    sign = -1 if "bc" in markers else 1
    return [replace(base, years=_apply_era(date.years, sign), month=date.month, day=date.day) for date in dates]


def _apply_era(years: tuple[int, int] | None, sign: int) -> tuple[int, int] | None:
    return (-years[1], -years[0]) if years and sign < 0 else years


def _parse_date(text: str, has_month_first: bool) -> Iterator[Moment]:
    if match := _NUMERIC_DATE.fullmatch(text):
        yield _create_date(match[3], match[2], match[1])
        if has_month_first:
            yield _create_date(match[3], match[1], match[2])
    elif match := _YEAR_SPAN.fullmatch(text):
        first_year = (int(match[1]) - 1) * 100 if match[1] else int(match[2])
        is_century = match[1] or match[2].endswith("00")
        yield Moment((first_year, first_year + (99 if is_century else 9)))
    else:
        matches = filter(None, (pattern.fullmatch(text) for pattern in _DATE_PATTERNS))
        dates = (_create_date(*map(match.groupdict().get, ("year", "month", "day"))) for match in matches)
        yield from [date for date in dates if _is_valid_date(date)][:1]


def _create_date(year: str | None, month: str | None, day: str | None) -> Moment:
    years = (int(year), int(year)) if year else None
    return Moment(years, int(month) if month else None, int(day) if day else None)


def _is_valid_date(date: Moment) -> bool:
    """February has 29 days in any year, since the answer may use the Julian calendar."""
    if date.month is None:
        return True
    return 1 <= date.month <= 12 and (date.day is None or 1 <= date.day <= calendar.monthrange(2000, date.month)[1])


def _extract_time(
    text: str, markers: set[str], vocabulary: DateVocabulary, expects_time: bool
) -> tuple[str, Moment | None]:
    """Return `text` without its time of day, and that time."""
    if match := re.search(r"(?:12 )?(noon)|(?:12 |0 |24 )?midnight", text):
        return _remove_match(match), Moment(seconds=HALF_DAY if match[1] else 0)
    patterns = [*_compile_spoken_times(vocabulary), (_DIGITAL_TIME, 0, 1)]
    if expects_time or markers & _TIME_MARKERS:
        patterns.append((_MARKED_TIME, 0, 1))
    for pattern, offset, sign in patterns:
        if match := pattern.search(text):
            hour, minutes, seconds = (int(match.groupdict().get(name) or 0) for name in ("hour", "minutes", "seconds"))
            if hour <= 24 and max(minutes, seconds) < 60:
                total_seconds = hour * 3600 + (offset + sign * minutes) * 60 + seconds
                is_twelve_hour = 1 <= hour <= 12 and not match["hour"].startswith("0")
                return _remove_match(match), _create_time(total_seconds, is_twelve_hour, markers)
    return text, None


def _create_time(seconds: int, is_twelve_hour: bool, markers: set[str]) -> Moment:
    if not (is_twelve_hour or ("pm" in markers and seconds < HALF_DAY)):
        return Moment(seconds=seconds % (2 * HALF_DAY))
    seconds %= HALF_DAY
    is_late = "pm" in markers or ("night" in markers and seconds >= HALF_DAY / 2)
    return Moment(seconds=seconds + HALF_DAY * is_late, is_twelve_hour=markers.isdisjoint({"am", "pm", "night"}))


def _remove_match(match: re.Match[str]) -> str:
    return " ".join((match.string[: match.start()] + match.string[match.end() :]).split())


@cache
def _compile_spoken_times(vocabulary: DateVocabulary) -> list[tuple[re.Pattern[str], int, int]]:
    groups = {"hour": r"(?P<hour>\d{1,2})", "minutes": r"(?P<minutes>\d{1,2})"}
    return [
        (re.compile(rf"(?<!\S){template.format_map(groups)}(?!\S)"), offset, sign)
        for template, (offset, sign) in vocabulary.data.spoken_times.items()
    ]
