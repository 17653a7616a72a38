"""Compares chemical formulas and reactions, and decides whether a key is one."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.chemistry import Reaction, Species, normalize_chemistry, parse_reaction
from cas_components.kinds.formula.parser import FormulaSyntaxError
from cas_components.kinds.formula.vocabulary import Cue, FormulaWords, replace_words

_ELEMENTAL_MOLECULES = frozenset(("H2", "N2", "O2", "O3", "Cl2", "Br2"))
_SIMPLE_SALT = re.compile("(?:[A-Z][a-z]|[HK])(?:Cl|Br|I|F|O|S|OH|H|CN|OCl|ClO)")


class ChemistryKey(NamedTuple):
    text: str
    """In the form of `normalize_chemistry`."""
    reaction: Reaction


def parse_chemistry_key(text: str, words: FormulaWords) -> ChemistryKey | None:
    try:
        return ChemistryKey(normalized := normalize_chemistry(text), parse_reaction(normalized, words))
    except FormulaSyntaxError:
        return None


def is_chemistry_key(key: ChemistryKey, cues: frozenset[Cue]) -> bool:
    """Test that `key` is chemistry, rather than an acronym, a code, a lone element symbol or algebra."""
    reaction, has_cue = key.reaction, "chemistry" in cues
    if reaction.arrow == "=":
        return _is_balanced(reaction) and len(reaction.species) > 2
    if reaction.arrow:
        return has_cue or _is_balanced(reaction) or any(map(_is_unmistakable, reaction.species))
    if any(map(_is_unmistakable, reaction.species)):
        return True
    first = reaction.species[0]
    if first.coefficient != 1 or len(reaction.species) > 1 or re.search(r"([A-Z])\1\1|^([A-Z])\2", first.spelling):
        return False
    if first.charge or first.mass_number:
        return has_cue or (first.charge != 0 and first.spelling in ("H", "OH", "K"))
    is_symbol = re.fullmatch(r"[(\[]?[A-Z][a-z]?[)\]]?", first.spelling)  # Or the letter of an option.
    return not is_symbol and (has_cue or ("formula" in cues and len(first.atoms) > 1 and first.spelling.isalnum()))


def _is_unmistakable(species: Species) -> bool:
    spelling, has_long_symbol = species.spelling, any(len(symbol) > 1 for symbol, _ in species.atoms)
    if re.search(r"[A-Za-z]1(?!\d)|^([A-Z])\1", spelling):  # H1N1, WW2
        return False
    if len(species.atoms) == 1:
        return spelling in _ELEMENTAL_MOLECULES or (has_long_symbol and bool(species.charge or species.mass_number))
    has_common_element = any(symbol in ("H", "C", "N", "O", "Cl", "Br", "F") for symbol, _ in species.atoms)
    if re.search(r"\d", spelling):
        return has_long_symbol or has_common_element
    return has_long_symbol and bool(_SIMPLE_SALT.fullmatch(spelling))


def compare_chemistry(answer: str, key: ChemistryKey, cues: frozenset[Cue], words: FormulaWords) -> Outcome | None:
    """Return the outcome, or None if `answer` is no chemical formula."""
    text = normalize_chemistry(answer)
    if not key.reaction.arrow:
        text = re.sub(", | ∧ ", " + ", replace_words(text, words))
    is_similar = _flatten_text(text.upper()) == _flatten_text(key.text.upper())
    try:
        outcome = _compare_reactions(parse_reaction(text, words), key.reaction, cues)
    except FormulaSyntaxError:
        return Outcome(0.5, "other case or typography", is_decided=False) if is_similar else None
    if not outcome.share and _flatten_text(text) == _flatten_text(key.text):
        return Outcome(0.5, "other subscript or superscript", is_decided=False)
    if not outcome.share and key.text in re.split(r" (?=[A-Z(])|[(·]|\)$", text):
        return outcome._replace(evidence="further formulas", is_decided=False)
    return outcome


def _flatten_text(text: str) -> str:
    """Remove what distinguishes subscripts from superscripts, and look-alikes: 0 from O, and I from l."""
    return re.sub(r"[\s^_;]", "", text).replace("0", "O").replace("I", "l")


def _compare_reactions(answer: Reaction, key: Reaction, cues: frozenset[Cue]) -> Outcome:
    if bool(answer.arrow) != bool(key.arrow):
        return Outcome(0.0, "not a reaction" if key.arrow else "a reaction", is_decided=False)
    amounts, key_amounts = _sum_amounts(answer), _sum_amounts(key)
    if amounts == key_amounts:
        return _compare_notation(answer, key, cues)
    if not key.arrow:
        return _compare_formulas(answer.species, key.species, cues)
    if amounts == _sum_amounts(Reaction(key.products, key.arrow, key.reactants)):
        return Outcome(0.0, "reversed reaction", is_decided="⇌" not in (answer.arrow, key.arrow))
    if amounts.keys() == key_amounts.keys() and _is_balanced(answer):
        return Outcome(1.0, "other coefficients", is_decided=False)
    if all(species.mass_number for species in answer.species + key.species):
        return Outcome(0.0, "other nuclides")
    if not _is_balanced(answer):
        return Outcome(0.0, "not balanced", is_decided=_is_balanced(key))
    molecules = {item.spelling for item in key.species} & _ELEMENTAL_MOLECULES
    has_single_atom = any(f"{item.spelling}2" in molecules and not item.charge for item in answer.species)
    return Outcome(0.0, "other substances", is_decided=has_single_atom or _has_other_products(answer, key))


def _compare_formulas(answer: Sequence[Species], key: Sequence[Species], cues: frozenset[Cue]) -> Outcome:
    if len(answer) > 1 or len(key) > 1:
        return Outcome(0.0, "other substances", is_decided=False)
    if answer[0].atoms != key[0].atoms:
        # Where no formula is asked for, "O" may be meant as the name of the gas O2.
        is_symbol = key[0].spelling in _ELEMENTAL_MOLECULES and key[0].spelling[:-1] == answer[0].spelling
        is_proton = {(item.spelling, item.charge) for item in (*answer, *key)} == {("H", 1), ("H3O", 1)}
        return Outcome(0.0, "other formula", is_decided=not (is_symbol or is_proton) or "formula" in cues)
    if answer[0].charge != key[0].charge:
        return Outcome(0.0, "other charge")
    if answer[0].mass_number and key[0].mass_number:
        return Outcome(0.0, "other isotope")
    return Outcome(0.5, "other coefficient or mass number", is_decided=False)


def _compare_notation(answer: Reaction, key: Reaction, cues: frozenset[Cue]) -> Outcome:
    """Compare two reactions with the same substances in the same amounts."""
    if {item.spelling for item in answer.species} != {item.spelling for item in key.species}:
        return Outcome(0.5 if "structure" in cues else 1.0, "same atoms in another arrangement", is_decided=False)
    if (answer.arrow == "⇌") != (key.arrow == "⇌"):
        return Outcome(1.0, "other arrow", is_decided=False)
    if any(answer.energy_sides) and any(key.energy_sides) and answer.energy_sides != key.energy_sides:
        return Outcome(0.5, "energy on the other side", is_decided=False)
    states, key_states = _get_states(answer), _get_states(key)
    if key_states and states != key_states and ("states" in cues or not states <= key_states):
        return Outcome(0.5, "other or missing states", is_decided=False)
    return Outcome(1.0)


def _get_states(reaction: Reaction) -> set[tuple[bool, str, str]]:
    sides = ((False, reaction.reactants), (True, reaction.products))
    return {(is_product, item.spelling, item.state) for is_product, side in sides for item in side if item.state}


def _sum_amounts(reaction: Reaction) -> dict[Hashable, Fraction]:
    amounts = defaultdict[Hashable, Fraction](Fraction)
    for is_product, side in enumerate((reaction.reactants, reaction.products)):
        for species in side:
            amounts[is_product, species.identity] += species.coefficient
    return amounts


def _is_balanced(reaction: Reaction) -> bool:
    totals = defaultdict[str, Fraction](Fraction)
    for sign, side in ((1, reaction.reactants), (-1, reaction.products)):
        for species in side:
            for name, count in (*species.atoms, ("charge", species.charge)):
                totals[name] += sign * species.coefficient * count
    return not any(totals.values())


def _has_other_products(answer: Reaction, key: Reaction) -> bool:
    """Test that two balanced reactions are not just two notations, such as the ionic and the molecular equation."""
    if any(species.charge for species in answer.species + key.species) or len(answer.products) != len(key.products):
        return False
    return {*map(_get_empirical_formula, answer.products)} != {*map(_get_empirical_formula, key.products)}


def _get_empirical_formula(species: Species) -> frozenset[tuple[str, int]]:
    divisor = math.gcd(*(count for _, count in species.atoms))
    return frozenset((symbol, count // divisor) for symbol, count in species.atoms)
