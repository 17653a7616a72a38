"""Closed classes, such as countries and elements. Two members of one class are never synonyms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

lazy from babel import Locale
lazy from babel.core import get_global

from cas_components.kinds.items.vocabulary import fold_text, load_vocabulary
from cas_components.lang import Language
from cas_components.linguistics.term_equality import TermRelation
lazy from cas_components.kinds.exact.symbols import are_equivalent_symbols


class Member(NamedTuple):
    category: str
    canonical_name: str
    is_exact: bool
    """False for a name that is only sometimes accepted, as 'England' is for the United Kingdom."""


def compare_members(text: str, term: str, language: Language) -> TermRelation:
    """Return the relation of `text` to `term`; `UNKNOWN` unless one class has both."""
    if len(text) == len(term) == 1 and are_equivalent_symbols(text.upper(), term.upper()):
        return TermRelation.PROBABLY_SAME
    pairs = product(find_members(text, language), find_members(term, language))
    siblings = [(first, second) for first, second in pairs if first.category == second.category]
    matches = [a.is_exact and b.is_exact for a, b in siblings if a.canonical_name == b.canonical_name]
    if matches:
        return TermRelation.SAME if any(matches) else TermRelation.PROBABLY_SAME
    return TermRelation.DIFFERENT if siblings else TermRelation.UNKNOWN


def find_members(name: str, language: Language) -> list[Member]:
    """Return the members that have `name`. The letters are a class too."""
    if len(name) == 1 and name.isalpha():
        return [Member("letters", fold_text(name), is_exact=False)]
    return _index_members(language).get(_normalize_name(name, language), [])


def _normalize_name(name: str, language: Language) -> str:
    """Remove case, accents, spaces, articles and a suffix after an apostrophe."""
    words = re.findall(r"\w+", re.sub(r"'\w+$", "", fold_text(name)))
    return "".join(word for word in words if word not in load_vocabulary(language).articles)


@cache
def _index_members(language: Language) -> Mapping[str, list[Member]]:
    members = defaultdict(list)
    for category, names in _generate_members(language):
        for name in names:
            member = Member(category, _normalize_name(names[0], language), "~" not in name)
            members[_normalize_name(name, language)].append(member)
    return members


def _generate_members(language: Language) -> Iterator[tuple[str, list[str]]]:
    """Yield the category and the names of each member, the canonical name first."""
    if not (categories := load_vocabulary(language).categories):
        return
    for category, members in categories.items():
        yield from ((category, member.split("|")) for member in members.split(","))
    yield from (("months", [name]) for name in language.month_names)
    yield from (("weekdays", [name]) for name in language.weekday_names)
    locale = Locale(language.code)
    # Only countries have time zones, and each zone is named after a city.
    for territory, zones in get_global("territory_zones").items():
        if territory.isalpha() and territory != "ZZ":
            yield "countries", [locale.territories.get(territory, territory)]
            yield from (("cities", [locale.time_zones.get(z, {}).get("city", z.split("/")[-1])]) for z in zones)
