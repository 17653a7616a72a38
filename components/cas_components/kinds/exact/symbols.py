"""Keys in which every letter counts: symbols, genotypes and base sequences."""

import re
from dataclasses import dataclass

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.frames import strip_term_frame
from cas_components.kinds.exact.task import Task
from cas_components.linguistics.question_topics import Topic
from cas_pipeline.text import lowercase, normalize_compatibility

_SYMBOL = re.compile(r"[^\W\d_]{1,3}|[^\w\s]{1,2}|°[CF]")
_WORD_OR_COMPOUND = re.compile(r"[^\W\d_][a-z]{2}|(?![MG][A-Z])(?:[A-Z][a-z]?){2,}")
"""Ohm is a word and KCl a chemical formula, but MW and GHz are symbols."""
_GENOTYPE = re.compile(r"(?i:([a-z])\1){1,4}|X{1,3}Y{0,2}")
_BASE_SEQUENCE = re.compile(r"[ACGTU]{3,}")
_EQUIVALENT_SYMBOLS = [set(group.split()) for group in ("l L", "ml mL", "U V", "E W", "s d h", "μ u", "* × · x")]
"""Symbols that conventions use for the same unit, quantity or operation."""


@dataclass(frozen=True)
class SymbolKey:
    symbol: str
    task: Task

    def compare_answer(self, answer: str) -> Outcome | None:
        symbol = _read_term(answer, self.symbol, self.task)
        if symbol == self.symbol:
            return Outcome(1.0)
        if len(symbol) > 2 and (unit := self.task.language.lexicon.units.get(lowercase(symbol))):
            if unit.symbol != self.symbol:
                return Outcome(0.0, "other unit", is_decided=unit.factor == 1 and (unit.symbol + self.symbol).isalpha())
            is_symbol_required = self.task.has_topic(Topic.SYMBOL)
            return Outcome(float(not is_symbol_required), is_decided=not is_symbol_required)
        if are_equivalent_symbols(symbol, self.symbol):
            return Outcome(0.5, "other convention", is_decided=False)
        if lowercase(symbol) == lowercase(self.symbol):
            return Outcome(0.0, "other case", is_decided=len(symbol) == 1 or not self.symbol.islower())
        if (symbol + self.symbol).islower() and symbol[-1] == self.symbol[-1]:
            return Outcome(0.0, "other prefix", is_decided=False)
        if lowercase(symbol) in self.task.words and self.task.has_topic(Topic.SHORT_FORM) and len(symbol) > 2:
            return Outcome(0.0, "repeats the question")
        # A longer text may be the name of the symbol, and other characters may imitate it, as "<=" does for "≤".
        is_comparable = symbol.isascii() == self.symbol.isascii() and symbol.isalpha() == self.symbol.isalpha()
        return Outcome(0.0, "other symbol") if is_comparable and _SYMBOL.fullmatch(symbol) and len(symbol) < 3 else None


@dataclass(frozen=True)
class GenotypeKey:
    genotypes: frozenset[str]
    task: Task

    def compare_answer(self, answer: str) -> Outcome | None:
        genotypes = _read_genotypes(answer, self.task) or _read_genotypes(_read_term(answer, "", self.task), self.task)
        if not genotypes:
            return None
        if genotypes == self.genotypes:
            return Outcome(1.0)
        if genotypes & self.genotypes:
            share = len(genotypes & self.genotypes) / len(genotypes | self.genotypes)
            return Outcome(share, "other genotypes", False, tuple(sorted(self.genotypes - genotypes)))
        # The student may have chosen other letters for the alleles.
        has_same_letters = set("".join(genotypes).lower()) <= set("".join(self.genotypes).lower()) | {"x", "y"}
        return Outcome(0.0, "other genotype", has_same_letters)


@dataclass(frozen=True)
class BaseSequenceKey:
    bases: str

    def compare_answer(self, answer: str) -> Outcome | None:
        if not (bases := _read_bases(answer.upper())):
            return None
        # The same strand may be written from its other end.
        return Outcome(1.0) if bases == self.bases else Outcome(0.0, "other bases", bases != self.bases[::-1])


type GeneticKey = GenotypeKey | BaseSequenceKey


def parse_symbol_key(key: str, task: Task) -> SymbolKey | GeneticKey | None:
    """Return `key` as a genotype, a base sequence or a symbol, if the question or its shape shows that it is one."""
    is_genetics = task.has_topic(Topic.GENETICS)
    if is_genetics and (bases := _read_bases(key)) and not _GENOTYPE.fullmatch(bases):
        return BaseSequenceKey(bases)
    if (is_genetics or re.fullmatch("(?:[A-Z][a-z]){2,4}", key)) and (genotypes := _read_genotypes(key, task)):
        return GenotypeKey(genotypes, task)
    symbol = normalize_compatibility(key)
    is_symbol = task.has_topic(Topic.SYMBOL, Topic.UNIT) or (is_genetics and len(symbol) == 1)
    if not is_symbol or not _SYMBOL.fullmatch(symbol) or _WORD_OR_COMPOUND.fullmatch(symbol):
        return None
    return SymbolKey(symbol, task)


def are_equivalent_symbols(first: str, second: str) -> bool:
    """Test whether conventions use both symbols for one thing, as U and V for voltage."""
    return any({first, second} <= group for group in _EQUIVALENT_SYMBOLS)


def _read_term(answer: str, key: str, task: Task) -> str:
    term = strip_term_frame(normalize_compatibility(answer), key, task)
    return term.strip(".\"'") or term


def _read_bases(text: str) -> str | None:
    bases = re.sub(r"[ .-]", "", text)
    return bases if _BASE_SEQUENCE.fullmatch(bases) else None


def _read_genotypes(text: str, task: Task) -> frozenset[str] | None:
    """Return the genotypes that `text` lists, each with its alleles in a canonical order."""
    separators = {"x", task.language.lexicon.and_word, *task.language.lexicon.or_words}
    parts = [part for part in re.split(r"[\s,;/×.]+", text) if part and part not in separators]
    if len({part.lower() for part in parts}) == len(parts) and all(len(part) == 2 for part in parts):
        # In "Aa Bb", a space separates two genes of one genotype.
        parts = ["".join(parts)] if parts and re.fullmatch(r"\w\w(?: \w\w)+", text) else parts
    if not parts or not all(map(_GENOTYPE.fullmatch, parts)):
        return None
    return frozenset("".join(sorted(part, key=lambda allele: (allele.lower(), allele))) for part in parts)
