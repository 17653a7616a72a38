"""Languages: the base class, and one package of rules and word lists for each of German, English and Turkish."""

from cas_components.lang.base import Language, get_language

__all__ = ["Language", "get_language"]
