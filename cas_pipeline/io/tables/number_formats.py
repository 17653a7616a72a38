"""Renders a number, date or time as Excel displays it under a number format, with the separators of a language."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from cas_pipeline.languages import get_language

_SWAP_SEPARATORS = str.maketrans(".,", ",.")
_SYSTEM_DATE_FORMATS = frozendict({"mm-dd-yy": "", "m/d/yy h:mm": " h:mm"})
"""The built-in formats that stand for the system's short date, each with the time that follows it."""

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"(?:^|;)((?:{_LITERAL}|[^;])*)")
_NUMBER_TOKEN = re.compile(
    rf"{_LITERAL}|(?P<fraction>(?:[#0]+\\? )?[?#0]+/(?:[1-9][0-9]*|[?#0]+))"
    r"|(?P<digits>\.?[#0?][#0?,.]*(?:E[+-]0+)?)|(?P<general>general|@)|.",
    re.IGNORECASE,
)
_DATE_TOKEN = re.compile(rf"\[(?:h+|m+|s+)\]|{_LITERAL}|AM/PM|y+|m+|d+|h+|s+(?:\.0+)?|.", re.IGNORECASE)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def format_number(value: float, number_format: str, language: str) -> str:
    """Return `value` as displayed under `number_format`, such as '1,50 €' for 1.5, '#,##0.00 "€"' and 'de'.

    A format that has conditions, several digit groups or no digits is treated as General.
    """
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    sections = _SECTION.findall(number_format) if number_format != "General" else []
    has_negative_section = number < 0 and len(sections) > 1
    tokens = _tokenize_number_format(sections[has_negative_section]) if sections else []
    if sum(bool(token.lastgroup) for token in tokens) != 1 or re.search(r"\[[<>=]", number_format):
        return _localize_number(_format_general(number), language)
    magnitude = abs(number) * 100 ** sum(token[0] == "%" for token in tokens)
    text = "".join(
        _localize_number(_format_digits(magnitude, token), language) if token.lastgroup else _render_literal(token[0])
        for token in tokens
    ).strip()
    # A negative section that marks the sign only by a color would lose it.
    is_signed = has_negative_section and any(mark in text for mark in "-−(")
    return f"-{text}" if number < 0 and not is_signed and re.search("[1-9]", text) else text


def format_date(value: date | time | timedelta, number_format: str, language: str) -> str:
    """Return `value` as displayed under `number_format`. A date omits a time of midnight.

    The system's short date is the language's, such as 09.11.1989 in German.
    """
    if number_format in _SYSTEM_DATE_FORMATS:
        number_format = get_language(language).short_date_format + _SYSTEM_DATE_FORMATS[number_format]
    moment = _convert_to_datetime(value)
    section = _SECTION.findall(number_format)[0]
    if isinstance(value, date) and moment.time() == time():
        section = re.sub(r"(?<=[dy])\\? h+:mm.*", "", section, flags=re.IGNORECASE)
    tokens = _DATE_TOKEN.findall(section)
    codes = [(index, token.strip("[]")[0].lower()) for index, token in enumerate(tokens) if _is_date_code(token)]
    if not codes:
        return str(value)
    letters = f" {''.join(letter for _, letter in codes)} "
    is_12_hour = "AM/PM" in section.upper()
    # An unescaped slash stands for the system's date separator: German Excel stores 'TT.MM.JJ' as 'dd/mm/yy'.
    date_separator = get_language(language).date_separator
    parts = [date_separator if token == "/" else _render_literal(token) for token in tokens]
    for code_number, (index, _) in enumerate(codes, 1):
        is_minute = letters[code_number - 1] == "h" or letters[code_number + 1] == "s"
        parts[index] = _format_date_code(moment, tokens[index].lower(), language, is_minute, is_12_hour)
    return "".join(parts).strip()


@lru_cache(maxsize=256)
def _tokenize_number_format(section: str) -> list[re.Match[str]]:
    return list(_NUMBER_TOKEN.finditer(section))


def _localize_number(digits: str, language: str) -> str:
    return digits.translate(_SWAP_SEPARATORS) if get_language(language).decimal_mark == "," else digits


def _render_literal(token: str) -> str:
    """Render quoted text, an escaped character or a currency such as [$€-407]. Padding and colors are dropped."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _format_general(number: Decimal) -> str:
    if number and not -10 < number.adjusted() < 20:
        return f"{number.normalize():E}"
    return f"{number.normalize():f}"


def _format_digits(magnitude: Decimal, token: re.Match[str]) -> str:
    if token.lastgroup == "general":
        return _format_general(magnitude)
    if token.lastgroup == "fraction":
        return _format_fraction(Fraction(magnitude), token[0])
    pattern, _, exponent_pattern = token[0].upper().partition("E")
    if not exponent_pattern:
        return _format_fixed(magnitude, pattern)
    significant_count = len(pattern.partition(".")[2]) + 1
    rounded = Context(prec=significant_count, rounding=ROUND_HALF_UP).plus(magnitude)
    exponent = rounded.adjusted() if rounded else 0
    exponent -= exponent % max(len(pattern.partition(".")[0]), 1)  # ##0.0E+0 is engineering notation.
    return f"{_format_fixed(magnitude.scaleb(-exponent), pattern)}E{exponent:+0{len(exponent_pattern)}}"


def _format_fixed(magnitude: Decimal, pattern: str) -> str:
    unscaled = pattern.rstrip(",")  # Each trailing comma divides by 1,000.
    integer_pattern, _, decimal_pattern = unscaled.partition(".")
    scaled = magnitude.scaleb(-3 * (len(pattern) - len(unscaled)))
    rounded = scaled.quantize(Decimal(1).scaleb(-len(decimal_pattern)), context=_ROUNDING)
    integer, _, decimals = format(rounded, ",f" if "," in integer_pattern else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(decimal_pattern.rfind("0") + 1, "0")
    return integer.zfill(integer_pattern.count("0")) + (f".{decimals}" if decimals else "")


def _format_fraction(magnitude: Fraction, pattern: str) -> str:
    whole = int(magnitude) if " " in pattern else 0
    denominator_pattern = pattern.partition("/")[2]
    if denominator_pattern.isdecimal() and int(denominator_pattern):
        denominator = int(denominator_pattern)
        numerator = round((magnitude - whole) * denominator)
    else:
        nearest = (magnitude - whole).limit_denominator(10 ** len(denominator_pattern) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    if " " in pattern and numerator in (0, denominator):
        return str(whole + numerator // denominator)
    return f"{whole or ''} {numerator}/{denominator}".strip()


def _convert_to_datetime(value: date | time | timedelta) -> datetime:
    match value:
        case datetime():
            return value
        case date():
            return datetime.combine(value, time())
        case time():
            return datetime.combine(_EXCEL_EPOCH, value)
    return _EXCEL_EPOCH + value


def _is_date_code(token: str) -> bool:
    return re.fullmatch(r"\[?(y+|m+|d+|h+|s+(\.0+)?|am/pm)\]?", token.lower()) is not None


def _format_date_code(moment: datetime, code: str, language: str, is_minute: bool, is_12_hour: bool) -> str:
    width = min(len(code), 2)
    match code[0], len(code):
        case "[", _:
            unit_seconds = {"h": 3600, "m": 60, "s": 1}[code[1]]
            return f"{int((moment - _EXCEL_EPOCH).total_seconds() // unit_seconds):0{len(code) - 2}}"
        case "a", _:
            return "PM" if moment.hour >= 12 else "AM"
        case "y", length:
            return str(moment.year) if length > 2 else f"{moment.year % 100:02}"
        case "m", 1 | 2:
            return f"{moment.minute if is_minute else moment.month:0{width}}"
        case "m", length:
            return get_language(language).month_names[moment.month - 1][: 3 if length == 3 else None]
        case "d", 1 | 2:
            return f"{moment.day:0{width}}"
        case "d", length:
            return get_language(language).weekday_names[moment.weekday()][: 3 if length == 3 else None]
        case "h", _:
            return f"{(moment.hour % 12 or 12) if is_12_hour else moment.hour:0{width}}"
    seconds, _, decimal_pattern = code.partition(".")
    decimals = f".{moment.microsecond:06}"[: len(decimal_pattern) + 1] if decimal_pattern else ""
    return _localize_number(f"{moment.second:0{len(seconds)}}{decimals}", language)
