"""Parses a criterion as teachers write it: 'The student names two renewable sources (e.g. wind, solar, tides)'."""

import re
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, model_validator

from cas_components.lang import Language
from cas_components.lang.lexicon import ValueByWord
from cas_pipeline.text import lowercase

type Span = tuple[int, int]

_Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda pattern: re.compile(pattern, re.IGNORECASE))]
_NO_MATCH = re.compile("(?!)")
_MACROS = ("verb", "participle")
_LEADING_MARKS = re.compile(r"\s*(?:[-–•*]\s+|\(?(?:\d|[a-z])\)\s*|\d\.\s+(?=[A-ZÄÖÜ]\w+\s))?")
_LIST_START = re.compile(r"[:(](?=[^,;/)]+[,;/])")


class Cue(BaseModel, extra="forbid", frozen=True, defer_build=True):
    criterion: _Pattern
    """The words of a criterion that asks for a kind of content, as 'Gives an example' does."""
    answer: _Pattern
    """The words that introduce such content."""


class RubricLexicon(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """The schema of rubric.toml in the package of a language. Every field is optional.

    The file may also define the patterns `verb` and `participle`, which the others include by their name in braces.
    """

    prefix: _Pattern = re.compile("")
    """The start of a criterion that addresses the grader: 'The student explains that'."""
    suffix: _Pattern = _NO_MATCH
    """The same at its end: 'is mentioned'."""
    filler: _Pattern = _NO_MATCH
    """The same anywhere: 'at least', 'and explains that'."""
    prohibition: _Pattern = _NO_MATCH
    """The start or end of a criterion that is met by not saying something: 'Does not claim that'."""
    statement: _Pattern = _NO_MATCH
    """A word which shows that the claim is a statement, whose numbers do not count items: 'that'."""
    false_negation: _Pattern = _NO_MATCH
    """Words that look negated only because of the suffix that the instruction requires."""
    examples: _Pattern = _NO_MATCH
    """Words that precede a list of accepted items."""
    trailing_examples: _Pattern = _NO_MATCH
    """Words that follow such a list."""
    counts: ValueByWord = {}
    """The words for the number of items that are required."""
    cues: tuple[Cue, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def expand_macros(cls, data: dict[str, Any]) -> dict[str, Any]:
        fields = {name: value for name, value in data.items() if name not in _MACROS}
        for macro in data.keys() & _MACROS:
            # Inline flags are valid only at the start of a pattern, or for a group.
            group = f"(?x:{data[macro].removeprefix('(?x)')})"
            fields |= {k: v.replace(f"{{{macro}}}", group) for k, v in fields.items() if isinstance(v, str)}
        return fields


class CriterionWording(NamedTuple):
    """Offsets are those of the description."""

    claim: Span
    """What the answer must say. With `options`, it may only name their category."""
    fillers: list[Span]
    false_negations: list[Span]
    options: list[Span]
    required_count: int
    """How many items the criterion asks for; 0 if it states no number."""
    is_prohibition: bool
    has_instruction: bool
    """Whether words that address the grader surround the claim."""


@cache
def load_rubric_lexicon(language: Language) -> RubricLexicon:
    return RubricLexicon.model_validate(language.read_data("rubric.toml"))


def parse_wording(description: str, language: Language) -> CriterionWording:
    lexicon = load_rubric_lexicon(language)
    prohibition = lexicon.prohibition.search(description)
    body = _remove_match((0, len(description)), prohibition) if prohibition else (0, len(description))
    claim, option_list = _split_option_list(description, _strip_prefix(description, body, lexicon), lexicon)
    claim = _strip_suffix(description, claim, lexicon)
    options = _split_options(description, _strip_suffix(description, option_list, lexicon), language)
    patterns = lexicon.filler, lexicon.false_negation
    fillers, false_negations = ([match.span() for match in pattern.finditer(description)] for pattern in patterns)
    has_instruction = any(map(str.isalpha, description[: claim[0]] + description[claim[1] :]))
    count = _find_count(description, claim, lexicon)
    return CriterionWording(claim, fillers, false_negations, options, count, bool(prohibition), has_instruction)


def _remove_match(span: Span, match: re.Match[str]) -> Span:
    """Return `span` without a `match` at its start or end."""
    return (match.end(), span[1]) if match.start() == span[0] else (span[0], match.start())


def _strip_prefix(text: str, span: Span, lexicon: RubricLexicon) -> Span:
    begin = span[0]
    for pattern in (_LEADING_MARKS, lexicon.prefix):
        if (match := pattern.match(text, begin, span[1])) and re.search(r"\w", text[match.end() : span[1]]):
            begin = match.end()
    return begin, span[1]


def _strip_suffix(text: str, span: Span, lexicon: RubricLexicon) -> Span:
    matches = (m for m in lexicon.suffix.finditer(text, *span) if not re.search(r"\w", text[m.end() : span[1]]))
    return next(((span[0], m.start()) for m in matches if re.search(r"\w", text[span[0] : m.start()])), span)


def _split_option_list(text: str, span: Span, lexicon: RubricLexicon) -> tuple[Span, Span]:
    """Return the claim, and the list of accepted items, which may be empty.

    A list after a colon or in parentheses counts only if the claim has a count: otherwise all its items are required.
    """
    begin, end = span
    marker = lexicon.examples.search(text, begin, end)
    if not marker and (start := _LIST_START.search(text, begin, end)):
        marker = start if _find_count(text, (begin, start.start()), lexicon) else None
    if marker:
        is_enclosed = text.count("(", begin, marker.end()) > text.count(")", begin, marker.end())
        closing = text.find(")", marker.end(), end) if is_enclosed else -1
        return (begin, marker.start()), (marker.end(), closing if closing >= 0 else end)
    if (marker := lexicon.trailing_examples.search(text, begin, end)) and _find_count(
        text, (marker.end(), end), lexicon
    ):
        return (marker.end(), end), (begin, marker.start())
    return span, (end, end)


def _split_options(text: str, span: Span, language: Language) -> list[Span]:
    words = (*sorted(language.lexicon.or_words), language.lexicon.and_word)
    separator = "|".join((r"[;\n]|,(?!\d)|(?<!\d)/", *(rf"\b{re.escape(word)}\b" for word in words if word)))
    bounds = [span[0], *(offset for m in re.compile(separator).finditer(text, *span) for offset in m.span()), span[1]]
    return [(begin, end) for begin, end in zip(bounds[::2], bounds[1::2], strict=True) if text[begin:end].strip(" .")]


def _find_count(text: str, span: Span, lexicon: RubricLexicon) -> int:
    """Return the first count above 1 in `span`, or 1 if it starts with an indefinite article."""
    if lexicon.statement.search(text, 0, span[1]):
        return 0
    values = {**lexicon.counts, **{count: count for count in lexicon.counts.values()}}
    words = re.findall(r"\w+", lowercase(lexicon.filler.sub("", text[span[0] : span[1]])))
    counts = [int(values.get(word, 0)) for word in words] or [0]
    return next((count for count in counts if count > 1), counts[0])
