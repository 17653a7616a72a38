"""Units by dimension and scale. The definitions in lang/units.toml are generated from Pint."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache

from cas_components.lang import Language, get_language
from cas_components.lang.lexicon import read_toml
from cas_components.linguistics.numbers import SUPERSCRIPT_DIGITS
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase, normalize_typography, strip_accents

MAX_UNIT_FACTORS = 6
CURRENCY_SYMBOLS = ("€", "$", "£", "₺", "¥", "CHF")
ERA_SYMBOLS = ("BCE", "CE")
_FACTOR = re.compile(
    r"""(?P<operator>\ ?[*/]\ ?|\ 1/|[.-](?=[^\W\d])|\ ?)
    (?P<open>\()?
    (?P<name>°[CF]\b|[^\W\d_]+|[%‰°$€£₺¥¢])
    (?:\^(?P<exponent>[+-]?\d)(?!\d) | (?P<bare_exponent>[23]|-[123])(?![.,]?\w))?  # m^2, or m2 and s-1
    """,
    re.VERBOSE,
)
_GLUED_SYMBOLS = ("Nm", "Ns", "Ws", "As", "kmh")
"""Products whose exponent belongs to the last factor: Nm^-2 is a pressure."""
_WORD_SYMBOLS = ("a", "as", "in")
"""Symbols that are also common words. They are units only at the end of a phrase."""


@dataclass(frozen=True)
class ScaledUnit:
    """A value in base units is `value * factor + offset`."""

    factor: Fraction = Fraction(1)
    dimension: frozenset[tuple[str, int]] = frozenset()
    """The base units with their exponents."""
    offset: Fraction = Fraction(0)
    symbol: str = field(default="", compare=False)
    """As written, or the symbol for a name."""
    has_ambiguous_case: bool = field(default=False, compare=False)
    """Whether the letter case is nonstandard and fits several units, as "mw" does."""

    def multiply(self, other: ScaledUnit, exponent: int = 1) -> ScaledUnit:
        """Return the product with a power of `other`. In a product, a temperature is a difference and has no offset."""
        powers = Counter(dict(self.dimension))
        powers.update({name: power * exponent for name, power in other.dimension})
        return ScaledUnit(
            self.factor * other.factor**exponent,
            frozenset(item for item in powers.items() if item[1]),
            symbol=f"{self.symbol} {other.symbol}^{exponent}".strip(),
            has_ambiguous_case=self.has_ambiguous_case or other.has_ambiguous_case,
        )

    def convert_value(self, value: Fraction, target: ScaledUnit) -> Fraction:
        """Return `value`, which is in this unit, in the unit `target` of the same dimension."""
        return (value * self.factor + self.offset - target.offset) / target.factor

    @property
    def is_currency(self) -> bool:
        return any(self.dimension == load_units()[symbol].dimension for symbol in CURRENCY_SYMBOLS)


@cache
def load_units() -> dict[str, ScaledUnit]:
    """Return the units by symbol."""
    return {
        symbol: ScaledUnit(
            Fraction(str(row["factor"])), frozenset(row["powers"].items()), Fraction(str(row.get("offset", 0))), symbol
        )
        for symbol, row in read_toml("cas_components.lang", "units.toml")["units"].items()
    }


def match_unit(text: str, index: int, language: Language) -> tuple[ScaledUnit, int] | None:
    """Return the longest unit at `index` of the normalized `text`, and its end.

    All factors after a slash are divisors, as in "J/kg K".
    """
    factors: list[tuple[ScaledUnit, int]] = []
    sign, is_in_parentheses, result = 1, False, None
    while len(factors) < MAX_UNIT_FACTORS and (match := _FACTOR.match(text, index)):
        if not (new_factors := _resolve_factor(match, is_first=not factors, language=language)):
            break
        if factors and factors[-1][0].symbol == "°" and "/" not in match["operator"]:  # 52° N
            break
        sign = -1 if "/" in match["operator"] else sign
        factors += [(unit, exponent * sign) for unit, exponent in new_factors]
        index, is_in_parentheses = match.end(), is_in_parentheses or bool(match["open"])
        if is_in_parentheses and text.startswith(")", index):
            index, is_in_parentheses = index + 1, False
        if not is_in_parentheses:
            result = _multiply_factors(factors), index
    return result


@lru_cache(maxsize=10_000)
def find_unit_name(word: str, language: Language) -> ScaledUnit | None:
    """Return the unit that `word` names in any inflection and with any SI prefix: kilometres, Millivolt."""
    vocabulary, names, word = load_vocabulary(language), _load_unit_names(language), _fold_name(word)
    suffixes = sorted(map(_fold_name, vocabulary.unit_suffixes), key=len)
    for stem in (word, *(word.removesuffix(suffix) for suffix in suffixes if word.endswith(suffix))):
        if stem in names:
            return names[stem]
        for prefix, symbol in vocabulary.unit_prefixes.items():
            if stem.startswith(prefix) and (unit := names.get(stem.removeprefix(prefix))):
                return load_units().get(symbol + unit.symbol)
    return None


def _fold_name(word: str) -> str:
    return strip_accents(lowercase(word))


@cache
def _load_unit_names(language: Language) -> dict[str, ScaledUnit]:
    units: dict[str, ScaledUnit] = {}
    for symbols, *names in map(str.split, load_vocabulary(language).unit_names):
        expression = normalize_typography(symbols).translate(SUPERSCRIPT_DIGITS)
        # A language without rules has no unit names, which ends the recursion.
        if match := match_unit(expression, 0, get_language("")):
            units |= dict.fromkeys(map(_fold_name, names), match[0])
    return units


def _multiply_factors(factors: list[tuple[ScaledUnit, int]]) -> ScaledUnit:
    if len(factors) == 1 and factors[0][1] == 1:
        return factors[0][0]
    product = ScaledUnit()
    for unit, exponent in factors:
        product = product.multiply(unit, exponent)
    return product


def _resolve_factor(match: re.Match[str], is_first: bool, language: Language) -> list[tuple[ScaledUnit, int]]:
    """Return the units and exponents that one match of `_FACTOR` stands for; none if it is no unit."""
    name, operator, remainder = match["name"], match["operator"], match.string[match.end() :]
    exponent, is_juxtaposed = int(match["exponent"] or match["bare_exponent"] or 1), operator.strip() in ("", ".", "-")
    is_word = name in _WORD_SYMBOLS and is_juxtaposed and (not is_first or re.match(r" \S", remainder))
    if is_word or (is_first and operator.strip() in ("*", ".")):
        return []
    if (name in _GLUED_SYMBOLS and exponent != 1) or (name == "ms" and exponent < 0):  # ms^-1 is a speed.
        return _split_symbols(name, exponent)
    unit = load_units().get(name) or find_unit_name(name, language)
    is_in_product = exponent != 1 or "/" in operator or remainder.startswith("/")
    if not unit and (is_first or is_in_product or not is_juxtaposed):
        unit = _find_caseless_symbol(name)
    if unit:
        return [(unit, exponent)]
    return _split_symbols(name, exponent) if is_in_product else []


def _find_caseless_symbol(name: str) -> ScaledUnit | None:
    """Return the unit for a symbol such as "Kg", preferring the one whose prefix has the case of `name`."""
    spelling = re.sub("^u(?=.$|mol)", "μ", name.lower())
    units = [unit for symbol, unit in load_units().items() if symbol.lower() == spelling]
    if not units:
        return None
    unit = max(units, key=lambda unit: unit.symbol[0] == name[0])
    return replace(unit, has_ambiguous_case=len(set(units)) > 1)


def _split_symbols(name: str, exponent: int) -> list[tuple[ScaledUnit, int]]:
    """Read two symbols without a space, as in "gcm^-3". The exponent belongs to the second."""
    units = load_units()
    for index in range(min(len(name) - 1, 4), 0, -1):
        if name[:index] in units and name[index:] in units:
            is_speed = name[index:] == "ms" and exponent < 0
            last_factors = _split_symbols("ms", exponent) if is_speed else [(units[name[index:]], exponent)]
            return [(units[name[:index]], 1), *last_factors]
    return []
