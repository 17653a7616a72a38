"""The registry of languages, and the part of a language that the framework uses.

`cas_components.lang.Language` implements the protocol and adds the rules that engines use.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Protocol
lazy from importlib.metadata import EntryPoint, entry_points
lazy from pkgutil import resolve_name

from cas_pipeline.errors import UserError

ENTRY_POINT_GROUP = "cas_pipeline.languages"
_BASE_CLASS = "cas_components.lang:Language"


class Language(Protocol):
    """The conventions of a language."""

    code: str
    name: str
    """The English name."""
    has_rules: bool
    """Whether engines can recognize negation, number words, antonyms and non-answers."""
    has_default_parser: bool
    """Whether the default spaCy pipeline has a parser and word vectors."""
    capitalizes_nouns: bool
    encodings: Sequence[str]
    """The Windows code page, followed by the Mac one."""
    decimal_mark: str
    short_date_format: str
    """The system's short date, as an Excel number format."""
    date_separator: str
    month_names: Sequence[str]
    weekday_names: Sequence[str]
    """From Monday."""
    boolean_names: tuple[str, str]
    """The words that Excel converts to false and true."""
    disjunction: str
    """The word 'or'."""

    @property
    def ontology_templates(self) -> Mapping[str, str]:
        """Format strings for feedback, by kind of axiom or message. Empty if ontologies are not supported."""

    def negate_predicate(self, predicate: str) -> str:
        """Return the negation of a verb phrase, such as 'does not eat' for 'eats'."""


@cache
def _find_entry_points() -> dict[str, EntryPoint]:
    return {entry_point.name: entry_point for entry_point in entry_points(group=ENTRY_POINT_GROUP)}


def get_language_codes() -> list[str]:
    """Return the sorted codes of the languages that installed packages register. This imports none of them."""
    return sorted(_find_entry_points())


@cache
def get_language(code: str) -> Language:
    """Return the shared instance of a language.

    Args:
        code: A language code such as "de". The empty string stands for a document that states no language.

    Returns:
        An instance of the class registered for `code`, or else of the base class, which has no rules.

    Raises:
        UserError: If no class is registered for `code` and spaCy does not support it either.

    Example:
        >>> get_language("de").has_rules, get_language("fr").has_rules
        (True, False)
    """
    entry_point = _find_entry_points().get(code)
    language: Language = (entry_point.load() if entry_point else resolve_name(_BASE_CLASS))(code)
    return language


def get_encodings(code: str | None) -> Sequence[str]:
    """Return the code pages for a language tag such as de-AT; the Western European ones if it is unknown."""
    try:
        return get_language((code or "").replace("_", "-").partition("-")[0].lower()).encodings
    except UserError:
        return get_language("").encodings
