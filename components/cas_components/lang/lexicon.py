"""The schema of a language's word lists. Every field is optional, and all words are in lower case."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from importlib.resources import files
from itertools import permutations, product
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator


def _index_by_word(words_by_value: Mapping[str, str]) -> dict[str, str]:
    return {word: value for value, words in words_by_value.items() for word in words.split()}


def _index_by_first_word(groups: Iterable[str]) -> dict[str, str]:
    return {word: group.split()[0] for group in groups for word in group.split()}


WordSet = Annotated[frozenset[str], BeforeValidator(str.split)]
"""Written as one string of words separated by white space."""
WordTuple = Annotated[tuple[str, ...], BeforeValidator(str.split)]
ValueByWord = Annotated[dict[str, str], BeforeValidator(_index_by_word)]
"""Written as a table from each value to its words."""
CanonicalForms = Annotated[dict[str, str], BeforeValidator(_index_by_first_word)]
"""Written as an array of groups of words, each with its canonical form first."""
Pattern = re.Pattern[str]

_EMPTY: frozenset[str] = frozenset()
_NO_MATCH = re.compile("(?!)")


class Unit(NamedTuple):
    symbol: str
    base: str
    factor: float


@cache
def read_toml(package: str, file_name: str) -> dict[str, Any]:
    """Return the contents of a data file of `package`; empty if there is no such file."""
    file = files(package) / file_name
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


class Lexicon(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """The contents of grammar.toml, opposites.toml and quantities.toml in the package of a language."""

    # Function words
    function_words: WordSet = _EMPTY
    """Words whose presence does not change what an answer claims."""
    prepositions: CanonicalForms = {}
    """The prepositions that a short answer may omit."""
    personal_pronouns: WordSet = _EMPTY
    conjunctions: WordSet = frozenset(",;&")
    """Words and marks that join the items of a list."""
    disjunctions: WordSet = frozenset("/")
    """Words and marks that introduce a second candidate, such as 'or' and 'maybe'."""
    subordinators: WordSet = _EMPTY
    """Conjunctions whose two clauses cannot be exchanged."""
    and_word: str = ""
    or_words: WordSet = _EMPTY
    causal_words: WordSet = _EMPTY
    conditionals: WordSet = _EMPTY
    """Conjunctions that introduce a condition, a time or a concession."""
    clause_openers: WordSet = _EMPTY
    """Words that begin a clause, besides `causal_words` and `conditionals`."""
    clause_continuers: WordSet = _EMPTY
    """Words that begin no clause after a comma, because the negation of the main clause extends over them."""
    name_prepositions: WordSet = _EMPTY
    """Prepositions that are function words only before a name."""
    ambiguous_articles: WordSet = _EMPTY
    """Articles that can also be labels, as in 'bulb A'."""
    superlative_pattern: Pattern = _NO_MATCH

    # Semantic roles
    passive_auxiliaries: WordSet = _EMPTY
    agent_markers: WordSet = _EMPTY
    """The adpositions that mark the agent of a passive clause."""
    symmetric_relations: WordSet = _EMPTY
    sequence_words: WordSet = _EMPTY
    """Words that ask for an order or state one."""
    case_markers: ValueByWord = {}
    """The role that an article or a particle gives its noun phrase."""
    nominative_article: str = ""
    """Set for languages in which the subject may follow the verb."""
    subject_pronouns: WordSet = _EMPTY
    role_interrogatives: WordSet = _EMPTY
    """Interrogatives whose role is unambiguous."""
    possessor_role: str = ""
    companion_role: str = ""
    """The role that can be exchanged with the subject without a change of meaning."""

    # Questions
    interrogatives: ValueByWord = {}
    """The question form of each interrogative."""
    imperatives: ValueByWord = {}
    """The question form of each imperative, if no interrogative follows it."""
    auxiliaries: WordSet = _EMPTY
    whether_words: WordSet = _EMPTY
    fillers: WordSet = _EMPTY
    """Words that are skipped at the start of a question."""
    reason_nouns: WordSet = _EMPTY
    example_words: WordSet = _EMPTY
    """Words that introduce examples rather than alternatives."""
    comparison_words: WordSet = _EMPTY
    degree_adverbs: WordSet = _EMPTY
    light_verbs: WordSet = _EMPTY
    """Verbs of a yes/no question that an answer need not repeat."""
    listing_words: WordSet = _EMPTY
    """Words that ask for a list."""

    # Answers to closed questions
    polar_words: ValueByWord = {}
    """The value yes or no."""
    truth_words: ValueByWord = {}
    """The value yes or no, for words that have it only when they stand alone."""
    alternative_pro_forms: ValueByWord = {}
    """Which alternatives a word stands for: all, first or last."""
    hedges: WordSet = _EMPTY
    exclusion_words: WordSet = _EMPTY
    """Words that reject what follows, but do not negate their clause."""
    preference_words: WordSet = _EMPTY
    """Words that reject the second of two alternatives, unless one of `correlatives` precedes them."""
    correlatives: WordSet = _EMPTY

    # Negation
    negations: WordSet = _EMPTY
    other_negations: WordSet = _EMPTY
    """Rare and nonstandard negations. They are negation cues, but do not affect focus or overlap features."""
    negation_adverbs: WordSet = _EMPTY
    """Adverbs that belong to a preceding negation, such as 'anymore'."""
    negative_prepositions: WordSet = _EMPTY
    absence_words: WordSet = _EMPTY
    prevention_verbs: WordSet = _EMPTY
    """Verbs that negate and also have content."""
    denial_words: WordSet = _EMPTY
    """Words that negate only before `that_word`."""
    that_word: str | None = None
    only_word: str | None = None
    """A negation before it negates nothing."""
    scope_boundaries: WordSet = _EMPTY
    negative_affix_pattern: Pattern = _NO_MATCH
    """Its last group is the base. The base of the group `truncated` may lack a final e or have a linking s."""
    positive_suffixes: WordTuple = ()
    """The opposites of suffixes such as -less."""

    # Non-answers
    ignorance_pattern: Pattern = _NO_MATCH
    """Variants of 'I don't know', without accents, apostrophes and doubled letters."""
    ignorance_fillers: WordSet = _EMPTY
    """Words that may accompany `ignorance_pattern`, in the same spelling."""
    knowledge_pattern: Pattern = _NO_MATCH
    knowledge_denial_pattern: Pattern = _NO_MATCH
    """A target that matches this and `knowledge_pattern` may itself state that something is unknown."""
    example_pattern: Pattern = _NO_MATCH
    foreign_homographs: WordSet = _EMPTY
    """Words of this language that marker_words.toml lists for another."""

    # Semantic types
    time_words: CanonicalForms = {}
    name_pro_forms: ValueByWord = {}
    """The semantic type of words that can stand for any name of that type."""
    type_hypernyms: ValueByWord = {}
    """The semantic type that a hypernym in a wordnet gives a noun."""

    # Word formation
    inflection_suffixes: WordTuple = ()
    productive_prefixes: WordTuple = ()
    contrasting_prefixes: WordSet = _EMPTY
    """Native prefixes that distinguish related terms, as the Greek and Latin ones do."""
    compound_affixes: WordSet = _EMPTY
    """Affixes that a word list contains as words. If there are none, only hyphenated compounds are split."""
    short_nouns: WordSet = _EMPTY
    """Two-letter nouns that occur in compounds."""

    # Opposites
    complementary_pairs: tuple[str, ...] = ()
    """Opposites without intermediate values. Each word before the bar opposes each word after it."""
    contrary_pairs: tuple[str, ...] = ()
    exclusive_groups: tuple[str, ...] = ()
    """Groups of words that exclude each other, such as colors."""

    # Quantities
    unit_names: tuple[str, ...] = ()
    """Each entry is a symbol from units.toml, followed by its names."""
    unit_plural_suffix: str = ""
    prefix_units: WordSet = frozenset("$€£")
    """Symbols that may precede their number."""
    indefinite_articles: WordSet = _EMPTY
    """They mean 1 before a unit, a multiplier or a denominator."""
    ambiguous_numerals: WordSet = _EMPTY
    """Number words that are mostly pronouns."""
    false_numerals: WordSet = _EMPTY
    """Articles and letters that text2num reads as numbers."""
    ordinal_words: WordTuple = ()
    """In ascending order, from first."""
    ordinal_suffixes: WordTuple = ()
    half_hour_word: str | None = None
    """Before an hour, it subtracts thirty minutes."""
    afternoon_markers: WordSet = _EMPTY
    multipliers: dict[str, float] = {}
    denominators: dict[str, float] = {}
    other_numbers: dict[str, float] = {}

    @cached_property
    def subordinating_words(self) -> frozenset[str]:
        return self.conditionals | self.causal_words

    @cached_property
    def clause_boundaries(self) -> frozenset[str]:
        """All words that begin a clause."""
        return self.clause_openers | self.subordinating_words

    @cached_property
    def exclusive_pairs(self) -> frozenset[tuple[str, str]]:
        """The pairs within `exclusive_groups`, in both orders."""
        return frozenset(pair for group in self.exclusive_groups for pair in permutations(group.split(), 2))

    @cached_property
    def complements(self) -> dict[str, set[str]]:
        return _index_opposites(self.complementary_pairs)

    @cached_property
    def antonyms(self) -> dict[str, set[str]]:
        """The opposites of each word, including `exclusive_pairs` unless both words are on one side of a pair."""
        entries = self.complementary_pairs + self.contrary_pairs
        antonyms = _index_opposites(entries)
        synonyms = {pair for entry in entries for side in entry.split("|") for pair in permutations(side.split(), 2)}
        for word, other in self.exclusive_pairs - synonyms:
            antonyms.setdefault(word, set()).add(other)
        return antonyms

    @cached_property
    def ordinals(self) -> dict[str, int]:
        suffixes = ("", *self.ordinal_suffixes)
        return {word + suffix: value for value, word in enumerate(self.ordinal_words, 1) for suffix in suffixes}

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Units by name and symbol. A symbol also counts in lower case, unless that is another unit or 'a'."""
        by_symbol = {
            symbol: Unit(symbol, base, factor)
            for base, factors in read_toml("cas_components.lang", "units.toml")["prose"].items()
            for symbol, factor in factors.items()
        }
        units = {key.lower().replace("²", "2").replace("³", "3"): unit for key, unit in reversed(by_symbol.items())}
        units |= {symbol.lower(): unit for symbol, unit in reversed(by_symbol.items())}
        for symbol, *names in map(str.split, self.unit_names):
            units |= {name + suffix: by_symbol[symbol] for name in names for suffix in ("", self.unit_plural_suffix)}
        return {name: unit for name, unit in (units | by_symbol).items() if name not in ("a", "clock")}


def _index_opposites(entries: Iterable[str]) -> dict[str, set[str]]:
    opposites: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        for left, right in product(*map(str.split, entry.split("|"))):
            opposites[left].add(right)
            opposites[right].add(left)
    return dict(opposites)
