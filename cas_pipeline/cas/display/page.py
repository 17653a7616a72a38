"""A CAS as self-contained HTML without scripts. Coordinates are in pixels."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple
from zlib import crc32

from jinja2 import Environment, StrictUndefined, Template

from cas_pipeline.cas.base import BaseCas
from cas_pipeline.cas.display.content import (
    DisplayLayer,
    LabeledSpan,
    Relation,
    format_features,
    get_covered_text,
    iter_view_layers,
    sanitize_text,
)
from cas_pipeline.cas.display.grid import MAX_DRAWN_CHARACTERS, Grid, Row

MAX_TABLE_ROWS = 500
CELL_WIDTH = 8.43
"""The width of a character in a monospace font of 14 pixels."""
LANE_HEIGHT = 19
"""Also the height of one level of arcs."""
_ROW_COLUMNS, _MAX_ROW_COLUMNS = 115, 600
_MAX_ARCS_PER_ROW = 500


class Connector(NamedTuple):
    """An arc from `start` to `stop` at the height `level`, or a link from `start` above to `stop` below."""

    start: float
    stop: float
    level: int
    label: str
    layer: DisplayLayer


class TextFigure(NamedTuple):
    row: Row
    arcs: list[Connector]

    @property
    def level_count(self) -> int:
        return max((arc.level for arc in self.arcs), default=0)


class LinkFigure(NamedTuple):
    layer: DisplayLayer
    views: tuple[str, str]
    rows: tuple[Row, Row]
    ends: tuple[list[tuple[int, int]], list[tuple[int, int]]]
    """For each row, the left and right columns of the linked annotations."""
    links: list[Connector]


def render_html_page(cas: BaseCas, title: str | None) -> str:
    """Return an HTML document or, if `title` is None, a fragment whose styles affect nothing outside it."""
    views = [
        {
            "name": view.sofa.sofaID,
            "character_count": len(view.sofa.sofaString or ""),
            "layers": layers,
            "text_figures": _build_text_figures(view.sofa.sofaString or "", view.sofa.sofaID, layers),
            "link_figures": list(_iter_link_figures(layers)),
        }
        for view, layers in iter_view_layers(cas)
    ]
    formatter = partial(format_features, system=cas.typesystem)
    return _load_template().render(title=title, views=views, format_features=formatter)


@cache
def _load_template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.finalize = lambda value: round(value, 1) if isinstance(value, float) else value
    # A layer has the same colour in every view and every file.
    environment.filters |= {"sanitize": sanitize_text, "hue": lambda layer: crc32(layer.name.encode()) % 360}
    constants = {
        "CELL_WIDTH": CELL_WIDTH,
        "LANE_HEIGHT": LANE_HEIGHT,
        "MAX_DRAWN_CHARACTERS": MAX_DRAWN_CHARACTERS,
        "MAX_TABLE_ROWS": MAX_TABLE_ROWS,
    }
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"), constants)


def _build_text_figures(text: str, view_name: str, layers: Sequence[DisplayLayer]) -> list[TextFigure]:
    """Return the rows of a view, wrapped where no arc is split if that is possible."""
    arcs = [(layer, arc) for layer in layers for arc in layer.relations if arc.views == (view_name, view_name)]
    ends = [span for _, arc in arcs for span in (LabeledSpan(arc.source, ""), LabeledSpan(arc.target, arc.label))]
    grid = Grid(text, [*ends, *(span for layer in layers for span in layer.spans)])
    arcs = [(layer, arc) for layer, arc in arcs if grid.can_draw(arc.source) and grid.can_draw(arc.target)]
    rows = grid.build_rows(layers, _ROW_COLUMNS, [_get_extent(arc) for _, arc in arcs], _MAX_ROW_COLUMNS)
    figures, row_ends = [TextFigure(row, []) for row in rows], [row.end for row in rows]
    # Short arcs are below long ones, and the arrow of a root starts above all of them.
    for layer, arc in sorted(arcs, key=lambda pair: abs(pair[1].source.begin - pair[1].target.begin) or len(text)):
        begin, end = _get_extent(arc)
        row, connectors = figures[bisect_right(row_ends, begin)]
        if end <= row.end and len(connectors) < _MAX_ARCS_PER_ROW:
            start, stop = _get_center(grid.get_columns(arc.source, row)), _get_center(grid.get_columns(arc.target, row))
            connectors.append(Connector(start, stop, _find_free_level(connectors, start, stop), arc.label, layer))
    return figures


def _get_extent(relation: Relation) -> tuple[int, int]:
    return min(relation.source.begin, relation.target.begin), max(relation.source.end, relation.target.end)


def _get_center(columns: tuple[int, int]) -> float:
    return CELL_WIDTH * sum(columns) / 2


def _find_free_level(arcs: list[Connector], start: float, stop: float) -> int:
    left, right = sorted((start, stop)) if start != stop else (start - 1, stop + 1)
    levels = (arc.level for arc in arcs if min(arc.start, arc.stop) < right and left < max(arc.start, arc.stop))
    return max(levels, default=0) + 1


def _iter_link_figures(layers: Sequence[DisplayLayer]) -> Iterator[LinkFigure]:
    """Yield a figure for each layer and pair of views, with each of the two texts in one row."""
    for layer in layers:
        for views in dict.fromkeys(relation.views for relation in layer.relations if len(set(relation.views)) > 1):
            if links := [link for link in layer.relations if link.views == views and _can_draw_link(link)]:
                source_row, sources = _build_link_row([LabeledSpan(link.source, link.label) for link in links])
                target_row, targets = _build_link_row([LabeledSpan(link.target, "") for link in links])
                connectors = [
                    Connector(_get_center(source), _get_center(target), 0, link.label, layer)
                    for link, source, target in zip(links, sources, targets, strict=True)
                ]
                yield LinkFigure(layer, views, (source_row, target_row), (sources, targets), connectors)


def _can_draw_link(link: Relation) -> bool:
    return all(get_covered_text(end) and end.end <= MAX_DRAWN_CHARACTERS for end in (link.source, link.target))


def _build_link_row(spans: list[LabeledSpan]) -> tuple[Row, list[tuple[int, int]]]:
    grid = Grid(spans[0].annotation.sofa.sofaString, spans)
    row = grid.build_row()
    return row, [grid.get_columns(span.annotation, row) for span in spans]
