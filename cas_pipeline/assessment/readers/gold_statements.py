"""The column `gold_statements`, which has one statement per line: `incorrect myosin: They will fall off`."""

import re
import unicodedata
from collections.abc import Container, Iterable

from cas_pipeline.assessment.data.answers import MarkedStatement
from cas_pipeline.assessment.data.history import parse_label
from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.cas import Cas
from cas_pipeline.errors import UserError
from cas_pipeline.layers.ontology import GoldStatement

GOLD_STATEMENTS_COLUMN = "gold_statements"

_CORRECTNESS_BY_LABEL = frozendict(correct=True, incorrect=False, contradictory=False)
_SYNTAX = "Write one to a line, with correct or incorrect, the concept and a quote: 'incorrect myosin: They fall off'."
_QUOTATION_MARKS = "\"'„“”‚‘’«»"


def parse_correctness(label: str) -> bool | None:
    """Return None for a `label` that means neither correct nor incorrect."""
    return _CORRECTNESS_BY_LABEL.get(get_canonical_label(label))


def get_gold_statements(cas: Cas) -> tuple[MarkedStatement, ...]:
    """Return the distinct `GoldStatement`s that have both text and a concept."""
    statements = {
        MarkedStatement(gold.begin, gold.end, concept, bool(gold.correct))
        for gold in cas.select(GoldStatement)
        if gold.text.strip() and (concept := (gold.concept or "").strip())
    }
    return tuple(sorted(statements))


def format_statement(correct: bool, concept: str, quote: str) -> str:
    return " ".join(f"{'correct' if correct else 'incorrect'} {concept}: {quote}".split())


def format_statements(statements: Iterable[MarkedStatement], answer: str) -> str:
    return "\n".join(format_statement(mark.correct, mark.concept, answer[mark.begin : mark.end]) for mark in statements)


def parse_statements(cell: str, answer: str, location: str) -> tuple[MarkedStatement, ...]:
    """Return the statements in `cell`, sorted by offset. A repeated line marks the next occurrence of its quote."""
    statements: list[MarkedStatement] = []
    for line in filter(str.strip, cell.splitlines()) if parse_label(cell) else ():
        statements.append(_parse_line(line.strip(), answer, statements, location))
    return tuple(sorted(statements))


def _parse_line(line: str, answer: str, previous: Container[MarkedStatement], location: str) -> MarkedStatement:
    prefix, _, quote = line.partition(": " if ": " in line else ":")
    if not (quote := quote.strip()):
        message = t"The gold statement '{line:.60}' has no quote after a colon. {_SYNTAX}"
        raise UserError(message, location, code="invalid-gold-statement")
    correct, concept = _parse_prefix(prefix, location)
    if not (spans := _find_quote(quote, answer)):
        message = t"The gold statement quotes '{quote:.60}', which is not in the answer. Copy the words from it."
        raise UserError(message, location, code="quote-not-in-answer")
    for span in spans:
        if (statement := MarkedStatement(*span, concept, correct)) not in previous:
            return statement
    message = t"The gold statement '{line:.60}' is there twice. Delete one."
    raise UserError(message, location, code="duplicate-gold-statement")


def _parse_prefix(prefix: str, location: str) -> tuple[bool, str]:
    """Split `prefix` into a label of one or two words, such as 'nicht richtig', and the concept."""
    words = prefix.split()
    for length in (1, 2):
        if words[length:] and (correct := parse_correctness(" ".join(words[:length]))) is not None:
            return correct, " ".join(words[length:])
    message = t"A gold statement begins with '{prefix:.60}', which is not a label and a concept. {_SYNTAX}"
    raise UserError(message, location, code="invalid-gold-statement")


def _find_quote(quote: str, answer: str) -> list[tuple[int, int]]:
    """Return the spans of `quote`, ignoring spacing: whole words first, then case-insensitive, then partial words."""
    for words in filter(None, (quote.split(), quote.strip(_QUOTATION_MARKS).split())):
        pattern = r"\s+".join(map(_build_word_pattern, words))
        searches = ((rf"(?<!\w){pattern}(?!\w)", 0), (rf"(?<!\w){pattern}(?!\w)", re.IGNORECASE), (pattern, 0))
        if spans := [match.span() for search, flags in searches for match in re.finditer(search, answer, flags)]:
            return spans
    return []


def _build_word_pattern(word: str) -> str:
    """Match `word` in composed and decomposed form, since answers are not normalized."""
    forms = dict.fromkeys((word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)))
    return f"(?:{'|'.join(map(re.escape, forms))})"
