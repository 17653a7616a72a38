"""Differences between Python strings and the text in files: offset units, and characters that XML forbids.

XML 1.0 forbids most control characters, lone surrogates, U+FFFE and U+FFFF. The writer outputs U+FFFD for each, which
preserves all offsets, and appends a processing instruction that lists the original of every U+FFFD. Other readers
ignore that instruction, and ours restores the text from it.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from uuid import uuid4

from lxml import etree

_MULTI_UNIT_PATTERNS = frozendict(
    {"utf-16": re.compile("[\U00010000-\U0010ffff]"), "utf-8": re.compile("[^\x00-\x7f]")}
)
OFFSET_ENCODINGS = (*_MULTI_UNIT_PATTERNS, "utf-32")

_FORBIDDEN_RANGES = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_FORBIDDEN = re.compile(f"[{_FORBIDDEN_RANGES}]")
_FORBIDDEN_OR_REPLACEMENT = re.compile(f"[{_FORBIDDEN_RANGES}\ufffd]")
_FORBIDDEN_LEAD_BYTES = bytes(set(range(32)) - set(b"\t\n\r")) + b"\xed\xef"
_CHARACTER_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:]]>|\Z)|&#(?:x0*([0-9a-fA-F]{1,4})|0*([0-9]{1,5}));", re.DOTALL)
_INSTRUCTION_START = "<?cas-pipeline-characters "
_INSTRUCTION = re.compile(re.escape(_INSTRUCTION_START) + r"((?:[0-9A-F]{4} )*)\?>")


class OffsetConverter:
    """Converts the offsets into one text between code points (Python) and code units (files, Java).

    The converter is false if both are equal for the whole text.
    """

    def __init__(self, text: str | None, encoding: str = "utf-16") -> None:
        pattern = _MULTI_UNIT_PATTERNS.get(encoding)
        matches = list(pattern.finditer(text)) if pattern and text and not text.isascii() else []
        extra_units = (
            len(match[0].encode("utf-8", "surrogatepass")) - 1 if encoding == "utf-8" else 1 for match in matches
        )
        self._positions = [match.start() for match in matches]
        self._shifts = list(accumulate(extra_units, initial=0))
        self._ends = [position + 1 + shift for position, shift in zip(self._positions, self._shifts[1:], strict=True)]

    def __bool__(self) -> bool:
        return bool(self._positions)

    def to_code_units(self, offset: int) -> int:
        return offset + self._shifts[bisect_left(self._positions, offset)]

    def to_code_points(self, offset: int) -> int:
        """An offset in the middle of a character moves to the end of that character."""
        index = bisect_right(self._ends, offset)
        shifted = offset - self._shifts[index]
        return min(shifted, self._positions[index] + 1) if index < len(self._positions) else shifted


def encode_xml(document: str) -> bytes:
    """Return `document` in UTF-8, with forbidden characters replaced and listed."""
    data = document.encode("utf-8", "surrogatepass")
    # The test on bytes is several times faster than the regular expression.
    if len(data.translate(None, _FORBIDDEN_LEAD_BYTES)) == len(data) or not _FORBIDDEN.search(document):
        return data
    code_points = "".join(f"{ord(character):04X} " for character in _FORBIDDEN_OR_REPLACEMENT.findall(document))
    return f"{replace_forbidden_characters(document)}{_INSTRUCTION_START}{code_points}?>\n".encode()


def replace_forbidden_characters(text: str) -> str:
    """Return `text` as another tool reads it from our XMI."""
    return _FORBIDDEN.sub("\ufffd", text)


def has_replacements(data: bytes) -> bool:
    return data[-16:].rstrip().endswith(b"?>") and _INSTRUCTION_START.encode() in data


class CharacterEscaper:
    """Substitutes placeholders for forbidden characters during parsing.

    It covers our own replacements, the character references of XML 1.1, and the output of non-conforming writers.
    """

    def __init__(self) -> None:
        self._prefix = uuid4().hex
        self._placeholder = re.compile(self._prefix + "([0-9a-f]{4})")
        self._surrogate_pair = re.compile(f"{self._prefix}(d[89ab]..){self._prefix}(d[c-f]..)")

    def escape_document(self, data: bytes) -> bytes:
        """Return the document `data` in UTF-8, with a placeholder for each forbidden character."""
        text = _CHARACTER_REFERENCE.sub(self._escape_reference, data.decode(_get_xml_encoding(data), "surrogatepass"))
        # Some Java versions write an emoji as two references, one for each surrogate.
        text = self._surrogate_pair.sub(lambda pair: bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be"), text)
        code_points = instruction[1].split() if (instruction := _INSTRUCTION.search(text)) else []
        if len(code_points) == text.count("\ufffd"):  # Otherwise the file was edited, and the list is invalid.
            originals = (chr(int(code_point, 16)) for code_point in code_points)
            text = re.sub("\ufffd", lambda _: self._format_placeholder(next(originals)), text)
        return _FORBIDDEN.sub(lambda match: self._format_placeholder(match[0]), text).encode()

    def unescape_value(self, value: str | list[str]) -> str | list[str]:
        return list(map(self._unescape_text, value)) if isinstance(value, list) else self._unescape_text(value)

    def _unescape_text(self, text: str) -> str:
        return self._placeholder.sub(lambda match: chr(int(match[1], 16)), text)

    def _escape_reference(self, match: re.Match[str]) -> str:
        character = chr(int(match[1], 16) if match[1] else int(match[2] or 32))
        return self._format_placeholder(character) if _FORBIDDEN.match(character) else match[0]

    def _format_placeholder(self, character: str) -> str:
        return f"{self._prefix}{ord(character):04x}"


def _get_xml_encoding(data: bytes) -> str:
    """Return the encoding in which lxml reads the document `data`, which need not be well-formed."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(data[:4096], parser)
    return "utf-8" if root is None else root.getroottree().docinfo.encoding or "utf-8"
