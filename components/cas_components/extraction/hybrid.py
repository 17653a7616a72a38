"""The combination of the statements that rules and learned extractors find."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal

from cas_components.extraction.readers import GoldSpan
from cas_pipeline.layers.ontology import Extraction

Choice = Literal["rules", "learning", "both", "either"]
SOURCES_BY_CHOICE = frozendict(
    rules=frozenset({"both", "rules"}),
    learning=frozenset({"both", "learning"}),
    both=frozenset({"both"}),
    either=frozenset({"both", "rules", "learning"}),
)
"""The sources of the statements that each choice keeps."""
DUPLICATE_WINDOW = 10


def is_same_statement(first: Extraction, second: Extraction | GoldSpan) -> bool:
    """Test for overlap, equal correctness and equal concepts. A statement without a concept matches any concept."""
    concepts = {name.casefold() for name in (first.concept, second.concept) if name}
    overlaps = first.begin < second.end and second.begin < first.end
    return overlaps and first.correct == second.correct and len(concepts) < 2


class _IntervalIndex:
    """Statements in text order, searched by bisection because a long answer has thousands."""

    def __init__(self, statements: Sequence[Extraction]) -> None:
        self._statements = statements
        self._begins = [statement.begin for statement in statements]
        self._max_ends = list(accumulate((statement.end for statement in statements), max))

    def __contains__(self, statement: Extraction) -> bool:
        start, stop = bisect_right(self._max_ends, statement.begin), bisect_left(self._begins, statement.end)
        return any(is_same_statement(statement, other) for other in self._statements[start:stop])


def merge_extractions(
    rule_statements: Sequence[Extraction], learned_statements: Sequence[Extraction]
) -> Iterator[tuple[Extraction, str]]:
    """Yield each distinct statement with its source. If both find it, keep the rule's, which has an explanation."""
    distinct: list[Extraction] = []
    learned_index = _IntervalIndex(learned_statements)
    for statement in rule_statements:
        recent = distinct[-DUPLICATE_WINDOW:]
        if not any(is_same_statement(statement, other) and statement.axiom == other.axiom for other in recent):
            distinct.append(statement)
            yield statement, "both" if statement in learned_index else "rules"
    rule_index = _IntervalIndex(distinct)
    yield from ((statement, "learning") for statement in learned_statements if statement not in rule_index)
