"""The layout of a text and its annotations on a grid of character cells, like an interlinear gloss."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich.cells import cell_len

from cas_pipeline.cas.base import get_sort_key
from cas_pipeline.cas.display.content import DisplayLayer, LabeledSpan, sanitize_text
from cas_pipeline.cas.structures import Annotation, get_span

MAX_DRAWN_CHARACTERS = 20_000
MAX_STACK_DEPTH = 30
_SEGMENT = re.compile(r"\n|[^\S\n]{1,30}|\S{1,30}")


class Bar(NamedTuple):
    left: int
    right: int
    label: str
    annotation: Annotation


@dataclass
class Row:
    begin: int
    end: int
    width: int
    segments: list[tuple[int, str]]
    """Each segment of the text, with the column at which it starts."""
    lanes: list[tuple[DisplayLayer, list[Bar]]] = field(default_factory=list)
    """The lines below the text. The bars of one lane do not overlap."""


class Grid:
    """Splits a text into segments at all annotation boundaries, and widens the segments until the labels fit."""

    def __init__(self, text: str, spans: Iterable[LabeledSpan]) -> None:
        self._text = text = text[:MAX_DRAWN_CHARACTERS]
        drawn_spans = [span for span in spans if self.can_draw(span.annotation)]
        offsets = {offset for span in drawn_spans for offset in get_span(span.annotation)}
        self._boundaries = sorted({0, *offsets, *(match.end() for match in _SEGMENT.finditer(text))})
        self._segments = [
            sanitize_text(text[begin:end].replace("\n", "↵")) for begin, end in pairwise(self._boundaries)
        ]
        widths = list(map(cell_len, self._segments))
        for annotation, label in sorted(drawn_spans, key=lambda span: span.annotation.end - span.annotation.begin):
            start, stop = (bisect_left(self._boundaries, offset) for offset in get_span(annotation))
            min_width = cell_len(label) + 2
            widths[stop - 1] += max(0, min_width - sum(widths[start : min(stop, start + min_width)]))
        self._columns = list(accumulate(widths, initial=0))

    def can_draw(self, annotation: Annotation) -> bool:
        return 0 <= annotation.begin < annotation.end <= len(self._text)

    def get_columns(self, annotation: Annotation, row: Row) -> tuple[int, int]:
        """Return the left and the right column of the part of `annotation` that is in `row`."""
        offsets = row.begin, *(min(max(offset, row.begin), row.end) for offset in get_span(annotation))
        origin, left, right = (self._columns[bisect_left(self._boundaries, offset)] for offset in offsets)
        return left - origin, right - origin

    def build_rows(
        self,
        layers: Sequence[DisplayLayer],
        width: int,
        unbreakable: Iterable[tuple[int, int]] = (),
        max_width: int = 0,
    ) -> list[Row]:
        """Wrap at `width`. A row may grow to `max_width` to avoid a break inside one of the `unbreakable` spans."""
        breaks = self._find_breaks(width, unbreakable, max(width, max_width))
        rows = [self.build_row(start, stop) for start, stop in pairwise(breaks)]
        ends = [row.end for row in rows]
        for layer in layers:
            bars_by_row: dict[int, list[Bar]] = {}
            for annotation, label in self._iter_drawn_spans(layer):
                for index in range(bisect_right(ends, annotation.begin), bisect_left(ends, annotation.end) + 1):
                    bar = Bar(*self.get_columns(annotation, rows[index]), label, annotation)
                    bars_by_row.setdefault(index, []).append(bar)
            for index, bars in bars_by_row.items():
                rows[index].lanes += [(layer, lane) for lane in _assign_lanes(bars)]
        return rows

    def build_row(self, start: int = 0, stop: int | None = None) -> Row:
        """Return a row without lanes for the segments from `start` to `stop`, by default for the whole text."""
        origin, stop = self._columns[start], len(self._segments) if stop is None else stop
        segments = [(self._columns[index] - origin, self._segments[index]) for index in range(start, stop)]
        return Row(self._boundaries[start], self._boundaries[stop], self._columns[stop] - origin, segments)

    def _iter_drawn_spans(self, layer: DisplayLayer) -> Iterator[LabeledSpan]:
        """Yield the spans in text order, except those that begin inside `MAX_STACK_DEPTH` others."""
        open_ends: list[int] = []
        for span in sorted(layer.spans, key=lambda span: get_sort_key(span.annotation)):
            while open_ends and open_ends[0] <= span.annotation.begin:
                heappop(open_ends)
            if self.can_draw(span.annotation) and len(open_ends) < MAX_STACK_DEPTH:
                heappush(open_ends, span.annotation.end)
                yield span

    def _find_breaks(self, width: int, unbreakable: Iterable[tuple[int, int]], max_width: int) -> list[int]:
        """Return the indices of the boundaries between rows. Line ends are preferred, then other whitespace."""
        depth_changes = [0] * (len(self._boundaries) + 1)
        for begin, end in unbreakable:
            depth_changes[bisect_right(self._boundaries, begin)] += 1
            depth_changes[bisect_left(self._boundaries, end)] -= 1
        depths, breaks, last = list(accumulate(depth_changes)), [0], len(self._segments)
        preceding = [self._text[offset - 1 : offset] for offset in self._boundaries]
        while (start := breaks[-1]) < last:
            soft_limit = bisect_right(self._columns, self._columns[start] + width) - 1
            hard_limit = bisect_right(self._columns, self._columns[start] + max_width) - 1
            spaces = [
                index for index in range(start + 1, hard_limit + 1) if index == last or preceding[index].isspace()
            ]
            allowed = [index for index in spaces if depths[index] <= 0]
            fitting = [index for index in allowed if index <= soft_limit]
            line_ends = [index for index in fitting if preceding[index] == "\n"]
            breaks.append((line_ends[:1] or fitting or allowed[:1] or spaces or [max(hard_limit, start + 1)])[-1])
        return breaks


def _assign_lanes(bars: list[Bar]) -> list[list[Bar]]:
    lanes: list[list[Bar]] = []
    for bar in bars:
        if (lane := next((lane for lane in lanes if lane[-1].right <= bar.left), None)) is None:
            lanes.append(lane := [])
        lane.append(bar)
    return lanes
