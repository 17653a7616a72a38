"""Parses chemical formulas and reactions."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from typing import NamedTuple

lazy import periodictable

from cas_components.kinds.formula.notation import Rewrites, apply_rewrites, convert_latex, convert_scripts
from cas_components.kinds.formula.parser import FormulaSyntaxError
from cas_components.kinds.formula.vocabulary import FormulaWords
from cas_pipeline.text import fold_compatibility

_REWRITES: Rewrites = (
    (r"_\{(\([a-z]+\))\}", r"\1"),
    (r"\^[({]([-+\d]+)[)}]", r"^\1;"),  # The semicolon ends a superscript.
    (r"\^(\d+[-+]|[-+]\d?|\d+)(?![-+\d;])", r"^\1;"),
    (r"_\{(\d+)\}", r"_\1"),
    (r"[↑↓]", ""),
    (r"<-+>|<=+>|[⇄⇆⇋↔⟷⇔]", "⇌"),
    (r"--+ ?\(?[^\W_]{3,}\)? ?-+>|(?<= )>(?= .*\+)", "→"),  # With a condition, or typed as a bare ">".
    (r"-+>|=+>|[⟶➔➜➝➞⇒⟹🡪]", "→"),
    (r"<-+|⟵", "←"),
    (r"½", "1/2"),
)
_PLUS = re.compile(
    r"""\s\+\s? (?=[\w(\[^]) (?![1-9]\b(?!\s[A-Ze]|[/.,]))       # After a space, but not in "Fe +3";
        | (?<!\^) \+ (?= [\d/]*\s?[A-Z\[] | \d*e | \([A-Z] )   # directly before a species;
        | (?<=[-+;)]) \+\s (?=\w)                              # or directly after a charge or a state.""",
    re.VERBOSE,
)
"""A plus sign between two species, as opposed to a charge."""
_SPECIES = re.compile(
    r"""(?: (?P<coefficient> [1-9]\d{0,2}(?:/[1-9])? | \d{1,2}[.,]\d{1,2} ) \s? )?
        (?: (?:_\d+)? \^(?P<mass_number>\d{1,3}); (?:_\d+)? \s? )?
        (?P<body> [A-Z(\[] .*? | e )
        (?P<charge> \^[-+\d]{1,3}; | \s?\((?:\d?[-+]|[-+]\d)\) | \s\d[-+] | \s?(?:[-+]\d|\+{1,3}|-{1,3}) )?
        (?: \s? \( (?P<state>aq|s|l|g|k|suda) \) )?""",
    re.VERBOSE,
)
_ISOTOPE = re.compile(r"([A-Z][a-z]?)-(\d{2,3}|(?<=H-)[23]|(?<=He-)[34])")
_GENERAL_COUNT = re.compile(r"_?[({]?([2-9]?)n(?: ?([-+]) ?(\d))?[)}]?")
"""A count in a general formula such as CnH2n+2."""
_CHAIN_LENGTH = 17
_TOKEN = re.compile(r"([A-Z][a-z]?|[)\]])_?([1-9]\d{0,2})?|([(\[])|(?:[-=≡]|(?<=\d) )(?=[A-Z(])|(.)")
_MAX_BRACKET_DEPTH = 4


class Species(NamedTuple):
    atoms: frozenset[tuple[str, int]]
    charge: int
    mass_number: int
    spelling: str
    """The symbols, counts, brackets and multiple bonds in the written order."""
    state: str
    coefficient: Fraction

    @property
    def identity(self) -> tuple[frozenset[tuple[str, int]], int, int]:
        return self.atoms, self.charge, self.mass_number


class Reaction(NamedTuple):
    """A reaction, or just its left side if there is no arrow."""

    reactants: tuple[Species, ...]
    arrow: str = ""
    products: tuple[Species, ...] = ()
    energy_sides: tuple[bool, ...] = ()
    """Whether the reactants, and whether the products, have a term such as "heat"."""

    @property
    def species(self) -> tuple[Species, ...]:
        return self.reactants + self.products


@cache
def _load_element_symbols() -> frozenset[str]:
    """Leave out the superheavy elements, since "Nh3" and "Cn" are typos rather than their compounds."""
    return frozenset(element.symbol for element in periodictable.elements if element.number <= 103)


def normalize_chemistry(text: str) -> str:
    """Return `text` with one spelling for each arrow and script. In a general formula, n becomes `_CHAIN_LENGTH`."""
    text = convert_scripts(convert_latex(text))
    if re.match(r"C_?[({]?n[)}]?H", text):
        text = _GENERAL_COUNT.sub(_compute_general_count, text)
    return apply_rewrites(text, _REWRITES)


def _compute_general_count(match: re.Match[str]) -> str:
    factor, sign, offset = match.groups("")
    return str(int(factor or 1) * _CHAIN_LENGTH + int(sign + offset or 0))


def parse_reaction(text: str, words: FormulaWords) -> Reaction:
    """Parse `text`, which is in the form of `normalize_chemistry`, or raise `FormulaSyntaxError`."""
    # "=" is an arrow in "C + O2 = CO2", but a double bond in "CH2=CH2".
    has_equals_arrow = not re.search("[→⇌←]", text) and re.search(r"\+| = ", text)
    left, *rest = re.split("(=)" if has_equals_arrow else "([→⇌←])", text)
    if not rest:
        return Reaction(_parse_side(left, words))
    if len(rest) > 2:
        raise FormulaSyntaxError("The reaction has more than one arrow.")
    arrow, sides = ("→", (rest[1], left)) if rest[0] == "←" else (rest[0], (left, rest[1]))
    energy_sides = tuple(bool(words.energy_terms & {*re.findall(r"\w+", fold_compatibility(side))}) for side in sides)
    return Reaction(_parse_side(sides[0], words), arrow, _parse_side(sides[1], words), energy_sides)


def _parse_side(text: str, words: FormulaWords) -> tuple[Species, ...]:
    items = [item.strip() for item in _PLUS.split(text.strip())]
    formulas = [item for item in items if fold_compatibility(item) not in words.energy_terms]
    return tuple(map(_parse_species, formulas or items))


def _parse_species(text: str) -> Species:
    if not (match := _SPECIES.fullmatch(_ISOTOPE.sub(r"^\2;\1", text))):
        raise FormulaSyntaxError(f"The text {text!r} is not a chemical formula.")
    body, charge = match["body"], match["charge"] or ""
    # Without a caret, the last digit is the charge in Fe3+, SO42-, (CO3)2- and [Fe(CN)6]4-, but a count in NH4+.
    if charge in ("+", "-") and re.fullmatch(r"[A-Z][a-z]?\d|.*[\d\]]\d|\([^()]+\)\d", body):
        body, charge = body[:-1], body[-1] + charge
    body = re.sub(r"^[(\[]([^()\[\]]+)[)\]]$", r"\1", body) if charge else body
    body = re.sub(r" ?[·*•∙⋅.×] ?| x ", "·", body)
    return Species(
        frozenset(() if body == "e" else _count_atoms(body).items()),
        _parse_charge(charge or ("-" if body == "e" else "")),
        int(match["mass_number"] or 0),
        re.sub(r"[-_ ]", "", body),
        {"k": "s", "suda": "aq"}.get(match["state"], match["state"] or ""),
        Fraction((match["coefficient"] or "1").replace(",", ".")),
    )


def _parse_charge(text: str) -> int:
    if not (signs := re.findall("[-+]", text)):
        if text:
            raise FormulaSyntaxError(f"The charge {text!r} has no sign.")
        return 0
    return int(signs[0] + (re.sub(r"\D", "", text) or str(len(signs))))


def _count_atoms(formula: str) -> Counter[str]:
    formula = re.sub(r"·(?:([1-9]\d?) ?)?([^·]+)", r"(\2)\1", formula)  # The hydrate CuSO4·5H2O is CuSO4(H2O)5.
    stack = [Counter[str]()]
    for symbol, count, opening_bracket, other in _TOKEN.findall(formula):
        if opening_bracket and len(stack) <= _MAX_BRACKET_DEPTH:
            stack.append(Counter())
        elif symbol in (")", "]") and len(stack) > 1:
            group = stack.pop()
            stack[-1].update({element: amount * int(count or 1) for element, amount in group.items()})
        elif symbol in _load_element_symbols():
            stack[-1][symbol] += int(count or 1)
        elif symbol or opening_bracket or other:
            raise FormulaSyntaxError(f"The formula {formula!r} has an unknown symbol or an unmatched bracket.")
    if len(stack) > 1 or not stack[0]:
        raise FormulaSyntaxError(f"The formula {formula!r} is incomplete.")
    return stack[0]
