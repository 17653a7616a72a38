"""Derives lang/units.toml from Pint, whose import and registry would cost each process more than half a second."""

from collections.abc import Iterator

import pint

_PROSE_UNITS = frozendict({
    "": "% ‰", "m": "nm µm μm mm cm dm m km Mm inch ft mi", "m²": "mm² cm² dm² m² ha km²",
    "l": "ml cm³ cl dl l dm³ hl m³", "g": "mg g kg Mg t", "s": "ms s min h day week", "year": "month year",
    "m/s": "m/s km/h km/s mph", "V": "mV V kV MV", "A": "mA A", "Ω": "Ω kΩ", "W": "mW W kW MW", "J": "J kJ kcal kWh",
    "N": "N kN", "Pa": "Pa hPa kPa bar", "Hz": "Hz kHz MHz GHz",
    **{symbol: symbol for symbol in ("€", "$", "£", "°", "°C", "°F", "K", "mol", "m/s²", "clock")},
})  # fmt: skip
"""For each base unit, the symbols that are recognized in prose. Feature values depend on this selection."""

_PREFIXES_BY_SYMBOL = frozendict({
    "m": "pnμmcdkM", "g": "nμmkM", "s": "nμm", "l": "μmcdh", "L": "μmcd", "mol": "nμmk", "M": "μm", "A": "μmk",
    "V": "μmkM", "Ω": "mkM", "W": "μmkMGT", "J": "mkMG", "Wh": "kMGT", "Ah": "m", "eV": "kMG", "cal": "k", "N": "mkM",
    "Pa": "hkMG", "bar": "m", "Hz": "kMGT", "C": "nμm", "F": "pnμm", "T": "μm", "H": "m", "Bq": "kM", "Sv": "μm",
    "B": "kMGT", "bit": "kMG",
})  # fmt: skip
"""The SI prefixes that are in use. With all prefixes, many short words would be units."""
_PLAIN_SYMBOLS = """% ‰ ppm t K °C °F ° rad min h d day week month year century ha inch in ft yd mi mph lb pound oz gal
    acre ly au Å atm mmHg psi hp Wb Gy lm lx cd u KiB MiB GiB"""
_PINT_EXPRESSIONS = frozendict({
    "°": "degree", "a": "are", "Nm": "N*m", "Ns": "N*s", "Ws": "W*s", "As": "A*s", "VA": "V*A", "cc": "cm**3",
    "rpm": "1/min", "PS": "metric_horsepower", "KB": "kB", "Mb": "Mbit", "Gb": "Gbit", "AU": "au", "amu": "u",
    "€": "euro", "ct": "euro/100", "$": "dollar", "¢": "dollar/100", "£": "sterling", "p": "sterling/100",
    "₺": "lira", "kr": "lira/100", "CHF": "franc", "¥": "yen", "dB": "sound_level", "BCE": "before_era", "CE": "era",
})  # fmt: skip
"""The symbols that Pint lacks or reads differently."""
_EXTRA_BASE_UNITS = ("euro", "dollar", "sterling", "lira", "franc", "yen", "sound_level", "before_era", "era")


def generate_unit_table() -> str:
    """Return the content of units.toml."""
    registry = pint.UnitRegistry()
    for name in _EXTRA_BASE_UNITS:
        registry.define(f"{name} = [{name}]")
    lines = [
        "# Generated from Pint by tools/generate.py. The symbols are selected in tools/unit_table.py.",
        "\n# value in base units = value * factor + offset\n[units]",
        *(_format_unit(symbol, registry) for symbol in _list_symbols()),
    ]
    for base, symbols in _PROSE_UNITS.items():
        lines.append(f'\n[prose."{base}"]')
        for symbol in symbols.split():
            factor = 1 if symbol == base else registry.Quantity(1, symbol).m_as(base)
            lines.append(f'"{symbol}" = {factor:.15g}')
    return "\n".join(lines) + "\n"


def _list_symbols() -> Iterator[str]:
    prefixed = (prefix + symbol for symbol, prefixes in _PREFIXES_BY_SYMBOL.items() for prefix in ("", *prefixes))
    yield from dict.fromkeys([*prefixed, *_PLAIN_SYMBOLS.split(), *_PINT_EXPRESSIONS])


def _format_unit(symbol: str, registry: pint.UnitRegistry) -> str:
    expression = registry.parse_expression(_PINT_EXPRESSIONS.get(symbol, symbol))
    factor, base_unit = registry.get_root_units(expression.units, check_nonmult=False)
    origin = registry.Quantity(0, expression.units).to(base_unit)
    powers = ", ".join(f"{name} = {power:g}" for name, power in sorted(origin.unit_items()))
    offset = f", offset = {origin.magnitude:.15g}" if origin.magnitude else ""
    return f'"{symbol}" = {{ factor = {expression.magnitude * factor:.15g}{offset}, powers = {{ {powers} }} }}'
