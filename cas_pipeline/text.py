"""Text normalization that does not depend on the language."""

import re
import unicodedata

_MEANINGFUL_SIGNS = frozenset("%‰&#§*")
_TYPOGRAPHIC_VARIANTS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("’‘‚‛´`ʼʻ′", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff")
    | {"…": "...", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "\N{MICRO SIGN}": "μ", "\N{FRACTION SLASH}": "/"}
)


def compose_unicode(text: str) -> str:
    """Return `text` in Unicode normalization form NFC."""
    return unicodedata.normalize("NFC", text)


def collapse_whitespace(text: str) -> str:
    """Return `text` in NFC, stripped, with one space in place of each run of white space."""
    return " ".join(compose_unicode(text).split())


def normalize_typography(text: str) -> str:
    """Return `text` with ASCII apostrophes, quotes, dashes and full-width characters, and with collapsed white space.

    Unlike NFKC, this keeps superscripts, subscripts and fraction characters, since 2³ is not 23.
    """
    return collapse_whitespace(text.translate(_TYPOGRAPHIC_VARIANTS))


def collapse_repeats(text: str) -> str:
    """Replace each run of one letter with that letter."""
    return re.sub(r"(\w)\1+", r"\1", text)


def normalize_field(text: str) -> str:
    """Return `text` in NFC, stripped, without CRLF and no-break spaces.

    Questions, targets and names must be equal whichever system exports them. Stored checksums depend on this function.
    """
    return compose_unicode(text).replace("\r\n", "\n").replace("\xa0", " ").strip()


def lowercase(text: str) -> str:
    """Return `text` in NFC and lower case. Unlike `str.casefold`, this keeps ß, since Maße is not Masse."""
    return text.lower() if text.isascii() else compose_unicode(text).replace("İ", "i").lower()


def normalize_compatibility(text: str) -> str:
    """Return `text` in Unicode normalization form NFKC."""
    return unicodedata.normalize("NFKC", text)


def fold_compatibility(text: str) -> str:
    """Return `text` in NFKC and casefolded, with i for each of I, İ and ı."""
    return normalize_compatibility(text).replace("İ", "i").replace("ı", "i").casefold()


def strip_accents(text: str) -> str:
    """Return `text` without combining marks, with ss for ß and i for ı."""
    if text.isascii():
        return text
    characters = unicodedata.normalize("NFD", text.replace("ß", "ss").replace("ı", "i"))
    return "".join(character for character in characters if not unicodedata.combining(character))


def is_punctuation(text: str) -> bool:
    """Test the characters of `text`, since taggers mistag stray words. Signs such as % and + are not punctuation."""
    if text.isalnum() or text in _MEANINGFUL_SIGNS:
        return False
    return all(unicodedata.category(character)[0] in "PCZ" for character in text)
