"""Decoding of text and XML files."""

import os
from typing import Protocol

from lxml import etree
lazy import chardet

from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.files import UnreadableFileError
from cas_pipeline.languages import get_encodings
from cas_pipeline.notes import add_note

_UTF_8 = ("ascii", "utf-8", "utf-8-sig")
_UTF_16 = ("utf-16", "utf-16-le", "utf-16-be")


class Readable(Protocol):
    """A path, or a member of a ZIP."""

    def __fspath__(self) -> str: ...

    def read_bytes(self) -> bytes: ...


def _read_bytes(path: Readable) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnreadableFileError(error, path) from None


def _detect_encoding(data: bytes, language: str | None) -> str | None:
    code_pages = get_encodings(language)
    return chardet.detect(
        data,
        max_bytes=len(data) + 1,  # The default examines only the first 200,000 bytes.
        include_encodings=(*_UTF_8, *_UTF_16, *code_pages),
        no_match_encoding=code_pages[0],  # No language model scores a text of symbols, such as 2×3.
        compat_names=False,
    )["encoding"]


def read_text(path: Readable, language: str | None = None, encoding: str | None = None) -> str:
    """Return the text of the file `path`, without a byte-order mark.

    Unless `encoding` is given, it is detected among UTF-8, UTF-16 and the code pages of `language`, and a note names
    it if it is not UTF-8.

    Raises:
        UserError: If the file cannot be read, or is not text in that encoding.
    """
    data = _read_bytes(path)
    remedy = t"Save it as UTF-8, or specify its encoding with {OptionRef('encoding')}."
    if not (codec := encoding or _detect_encoding(data, language)):
        message = "This is not text in UTF-8, UTF-16 or a Windows or Mac code page."
        raise UserError(message, path, code="undecodable-text", remedy=remedy)
    try:
        text = data.decode(codec)
    except UnicodeError:
        raise UserError(t"This is not text in {codec}.", path, code="undecodable-text", remedy=remedy) from None
    if not encoding and codec not in _UTF_8:
        add_note(f"Read in the detected encoding {codec}. If characters look wrong, save the file as UTF-8.", path)
    return text.removeprefix("\ufeff")


def decode_prefix(data: bytes, language: str | None = None) -> str:
    """Return the first bytes `data` of a file as text, for recognizing its format; empty if they are not text."""
    codec = _detect_encoding(data, language)
    return data.decode(codec, "replace") if codec else ""


def read_xml(path: Readable) -> etree._Element:
    return parse_xml(_read_bytes(path), path)


def parse_xml(data: bytes, path: os.PathLike[str]) -> etree._Element:
    """Return the root element, without comments, network access or entity expansion. Errors refer to `path`."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg
        remedy = "Save it as UTF-8, and declare that." if "encoding" in cause.lower() else "Correct that line."
        message = t"This is not well-formed XML: {cause}."
        raise UserError(message, path, error.lineno, code="malformed-xml", remedy=remedy) from None
    if root.getroottree().docinfo.doctype:
        raise UserError("A DOCTYPE is not allowed. Remove it.", path, code="doctype-not-allowed")
    return root
