"""Converts the HTML of a rich-text editor to plain text, and detects questions whose subject is markup."""

import html
import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache
from html.entities import html5

lazy from lxml import etree

IMAGE_PLACEHOLDER = "[image]"
"""Replaces an image or another embedded object, so that the text is not blank."""

_BLOCK_TAGS = frozenset({"p", "div", "br", "hr", "blockquote", "pre", "figure", "table", "tr"}).union(
    {"ul", "ol", "li", "dl", "dt", "dd"}, (f"h{level}" for level in range(1, 7))
)
_CELL_TAGS = frozenset({"td", "th"})
_EMBEDDED_TAGS = frozenset({"img", "audio", "video", "iframe", "svg", "math"})
_HIDDEN_TAGS = frozenset({"s", "strike", "del", "style"})
"""Their content is not displayed, or is struck through."""
_OTHER_TAGS = frozenset({"a", "b", "i", "u", "em", "strong", "span", "font", "mark", "small", "big", "center"}).union(
    {"code", "tt", "kbd", "ins", "sub", "sup", "wbr", "figcaption", "source", "html", "body", "meta", "o:p"},
    {"thead", "tbody", "tfoot", "caption", "colgroup", "col"},
)
_EDITOR_TAGS = _BLOCK_TAGS | _CELL_TAGS | _EMBEDDED_TAGS | _HIDDEN_TAGS | _OTHER_TAGS
_VOID_TAGS = frozenset({"br", "hr", "img", "wbr", "col", "meta", "source"})
_WRAPPER_TAGS = frozenset({"p", "div", "span", "br"})
"""An editor adds these even to unformatted text."""

_TAG = re.compile(
    r"""<(?P<slash>/?)(?P<name>[a-zA-Z][a-zA-Z0-9:]*+)
    (?:\s++(?:[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)  # The value rules out 'a<b and c>d'.
           |controls|allowfullscreen|reversed|nowrap))*+
    \s*+/?>""",
    re.VERBOSE,
)
_ENTITY = re.compile(r"&(?:\#[0-9]{1,7}|\#[xX][0-9a-fA-F]{1,6}|(?P<name>[a-zA-Z][a-zA-Z0-9]{1,31}));")
_TOKEN = re.compile(rf"<!--[^<>]*+>|{_TAG.pattern}|&\#?\w{{1,32}};|[<&]", re.VERBOSE)
_WRAPPED = re.compile(r"\s*<(p|div)\b.*</(p|div|ul|ol|table)>\s*", re.DOTALL | re.IGNORECASE)
_VERTICAL_ALIGN = re.compile(r"vertical-align:\s*(sup|sub)")
_MARKUP_TERM = re.compile(
    # A capitalized 'Tag' is the German word for day.
    r"\b(x?html5?|xml|markup|(?-i:tags?)|hyperlink|quell(text|code)|web ?(pages?|seiten?|sayfa\w*)"
    r"|underline|unterstreichen?|altını çiz\w*)\b",
    re.IGNORECASE,
)
_WRAPPER_TERM = re.compile(
    r"paragra(ph|f)|absatz|absätze|break|umbruch|satır|\b(div|span|code|kod\w*)\b", re.IGNORECASE
)

_SCRIPTS = frozendict(
    sup=("^", dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))),
    sub=("_", dict(zip("0123456789+-−–=()n", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙ", strict=True))),
)
"""The operator and the Unicode characters of superscripts and subscripts."""
_PLAIN_SUPERSCRIPTS = frozendict({"st": "st", "nd": "nd", "rd": "rd", "th": "th", "o": "°", "°": "°", "º": "°"})
"""Ordinal suffixes and degree signs are not exponents."""


class MarkupRole(Enum):
    """What the tags and entities in the texts of one question are."""

    FORMATTING = auto()
    TOPIC = auto()
    """The question mentions markup, and the key has none. Only a text in an editor's paragraphs is converted."""
    SUBJECT = auto()
    """The key consists of markup. Only a text in which an editor has escaped the typed tags is converted."""


def may_contain_markup(text: str) -> bool:
    return "<" in text or "&" in text


@lru_cache(maxsize=1024)
def infer_markup_role(question: str, targets: tuple[str, ...]) -> MarkupRole:
    """Return the role of markup in the texts of `question`, given its `targets` as written."""
    visible_question = convert_html(question)
    mentions_markup = bool(_MARKUP_TERM.search(visible_question))
    for target in filter(may_contain_markup, targets):
        tags, plain_target = _find_tag_names(target), convert_html(target)
        # Tags that survive the conversion are unpaired or were escaped, and an editor writes neither by itself.
        if _find_tag_names(plain_target) or (tags and not _WRAPPED.fullmatch(target) and not plain_target):
            return MarkupRole.SUBJECT
        is_only_wrapped = _WRAPPED.fullmatch(target) and tags <= _WRAPPER_TAGS
        if (mentions_markup or _MARKUP_TERM.search(plain_target)) and (
            not is_only_wrapped or _WRAPPER_TERM.search(visible_question)
        ):
            return MarkupRole.SUBJECT
    return MarkupRole.TOPIC if mentions_markup else MarkupRole.FORMATTING


def strip_markup(text: str, role: MarkupRole) -> str:
    """Return `text` without an editor's HTML and entities, as far as `role` allows."""
    is_editor_output = _WRAPPED.fullmatch(text) and (role is MarkupRole.TOPIC or "&lt;" in text or "&amp;" in text)
    return convert_html(text) if role is MarkupRole.FORMATTING or is_editor_output else text


@lru_cache(maxsize=4096)
def convert_html(text: str) -> str:
    """Return the text that a browser displays for `text`, with one line per paragraph or list item.

    Only an editor's tags that are paired or void count as markup, so 'x<y' and 'List<String>' are unchanged.
    """
    if not (tags := _find_markup_tags(text)):
        return _ENTITY.sub(_decode_entity, text)
    source = _TOKEN.sub(lambda match: _escape_literal(match, tags), text)
    is_preformatted = "pre" in tags
    if tags & {"p", "div", "li", "tr"} and not is_preformatted:
        source = re.sub(r"\s+", " ", source)
    parser = etree.HTMLParser(target=_TextCollector(), encoding="utf-8", huge_tree=True)
    lines = str(etree.fromstring(f"<body>{source}".encode(errors="replace"), parser)).splitlines()
    return "\n".join(line.rstrip() if is_preformatted else " ".join(line.split()) for line in lines if line.strip())


def _find_tag_names(text: str) -> set[str]:
    """Return the names of the editor's tags in `text`, paired or not. The B of 'List<B>' is a type parameter."""
    matches = (match for match in _TAG.finditer(text) if match["name"].islower() or not _follows_word(match))
    return {match["name"].lower() for match in matches} & _EDITOR_TAGS


def _follows_word(match: re.Match[str]) -> bool:
    return match.string[match.start() - 1 : match.start()].isalnum()


def _find_markup_tags(text: str) -> set[str]:
    tags = {(match["slash"], match["name"].lower()) for match in _TAG.finditer(text)}
    opened = {name for slash, name in tags if not slash} & _EDITOR_TAGS
    names = {name for name in opened if name in _VOID_TAGS or ("/", name) in tags}
    return names | (opened & {"li"}) if names & {"ul", "ol"} else names


def _decode_entity(match: re.Match[str]) -> str:
    """`html.unescape` alone would also decode the prefix of an unknown name, such as '&not' in '&notes;'."""
    is_known = not match["name"] or f"{match['name']};" in html5
    return html.unescape(match[0]).replace("\xa0", " ") if is_known else match[0]


def _escape_literal(match: re.Match[str], tags: set[str]) -> str:
    """Escape a match of `_TOKEN` unless it is a comment or one of `tags`, so that the parser reads it as text."""
    if match[0].startswith("<!--") or (match["name"] or "").lower() in tags:
        return match[0]
    return html.escape(_ENTITY.sub(_decode_entity, match[0]))


def _format_script(text: str, tag: str) -> str:
    """Return the content `text` of the element `tag`, which is sup or sub, in Unicode or with an operator."""
    operator, characters = _SCRIPTS[tag]
    content, trailing_space = text.strip(), text[len(text.rstrip()) :]
    if tag == "sup" and content in _PLAIN_SUPERSCRIPTS:
        return _PLAIN_SUPERSCRIPTS[content] + trailing_space
    if all(character in characters for character in content):
        return "".join(characters[character] for character in content) + trailing_space
    return f"{operator}({content}){trailing_space}"


class _TextCollector:
    """An lxml parser target that builds the displayed text without a tree."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._open_elements: list[tuple[str, int]] = []
        """The tag of each open element, and the index in `_parts` at which its content starts."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "span" and (alignment := _VERTICAL_ALIGN.search(attributes.get("style", ""))):
            tag = alignment[1]
        if tag in _BLOCK_TAGS:
            self._parts.append("\n")
        self._open_elements.append((tag, len(self._parts)))

    def data(self, text: str) -> None:
        self._parts.append(text)

    def end(self, _tag: str) -> None:
        tag, start = self._open_elements.pop()
        if tag in _SCRIPTS:
            self._parts[start:] = [_format_script("".join(self._parts[start:]), tag)]
        elif tag in _EMBEDDED_TAGS or tag in _HIDDEN_TAGS:
            self._parts[start:] = [f" {IMAGE_PLACEHOLDER} "] if tag in _EMBEDDED_TAGS else []
        elif tag in _BLOCK_TAGS or tag in _CELL_TAGS:
            self._parts.append("\n" if tag in _BLOCK_TAGS else " ")

    def close(self) -> str:
        return "".join(self._parts)
