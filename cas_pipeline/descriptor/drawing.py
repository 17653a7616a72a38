"""An SVG diagram of the layers that pass between the steps of a pipeline.

Each step is a row and each layer a column, with a vertical line from its writer to its last reader. Unlike arrows
between boxes, this stays legible with a hundred connections.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import Literal

from lxml import etree
from lxml.builder import ElementMaker

from cas_pipeline.cas import INITIAL_VIEW
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.engine import Pipeline

_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_SVG = ElementMaker(namespace=_SVG_NAMESPACE, nsmap={None: _SVG_NAMESPACE})
_ROW_HEIGHT, _COLUMN_WIDTH, _CHARACTER_WIDTH = 22, 20, 7.4
_GRAY = "#59636e"
_VIEW_COLORS = ("#0b62a4", "#a8500a", "#1a7f4b", "#83399b", _GRAY)
_LEGEND = "■ writes   ○ reads   ◌ reads if present   ✕ reads, but nothing supplies it"
_INPUT_ROW = -1


@dataclass
class _Column:
    writer_rows: list[int] = field(default_factory=list)
    reader_rows: dict[int, Literal["required", "optional", "missing"]] = field(default_factory=dict)


def _build_columns(pipeline: Pipeline) -> dict[Layer, _Column]:
    columns: dict[Layer, _Column] = defaultdict(_Column)
    graph, rows = pipeline.layer_graph, {step.key: row for row, step in enumerate(pipeline.steps)}
    for step, layer in graph.iter_required_inputs():
        if layer.type != TEXT:
            is_input = pipeline.inputs.has_layer(layer, pipeline.typesystem)
            columns[layer].writer_rows = [_INPUT_ROW] if is_input else []
            columns[layer].reader_rows[rows[step.key]] = "required" if is_input else "missing"
    for row, step in enumerate(pipeline.steps):
        for read, writer_keys in graph.writer_keys[step.key].items():
            for layer in (layer for key in writer_keys for layer in pipeline.steps[rows[key]].writes):
                if read.includes(layer, pipeline.typesystem):
                    columns[layer].reader_rows[row] = "required" if read in step.required_layers else "optional"
        for layer in step.writes:
            columns[layer].writer_rows.append(row)
    views = list(dict.fromkeys(layer.view for layer in columns))
    return dict(sorted(columns.items(), key=lambda item: views.index(item[0].view)))


def _build_shape(tag: str, *content: object, **attributes: object) -> etree._Element:
    return _SVG(tag, *content, {name.replace("_", "-"): str(value) for name, value in attributes.items()})


class _Diagram:
    def __init__(self, pipeline: Pipeline) -> None:
        self.columns = _build_columns(pipeline)
        self.labels = [("(the document)", ""), *((step.key, type(step.engine).__name__) for step in pipeline.steps)]
        self.left = 30 + round(_CHARACTER_WIDTH * max(len(key) + len(engine) for key, engine in self.labels))
        self.top = 72 + round(_CHARACTER_WIDTH * max((len(layer.short_name) for layer in self.columns), default=0))
        view_count = len({layer.view for layer in self.columns})
        self.width = max(self.left + _COLUMN_WIDTH * (len(self.columns) + 2 * view_count) + 40, 560)
        self.height = self._get_y(len(pipeline.steps)) + 30

    def _get_y(self, row: int) -> int:
        return self.top + _ROW_HEIGHT * (row + 1)

    def draw_rows(self) -> Iterator[etree._Element]:
        for row, (key, engine) in enumerate(self.labels, _INPUT_ROW):
            y = self._get_y(row)
            if row % 2:
                yield _build_shape(
                    "rect", x=0, y=y - _ROW_HEIGHT // 2, width=self.width, height=_ROW_HEIGHT, fill="#f1f3f5"
                )
            yield _build_shape("text", key, _build_shape("tspan", engine, dx=8, fill=_GRAY), x=10, y=y + 4)

    def draw_columns(self) -> Iterator[etree._Element]:
        x = self.left
        for index, (view, layers) in enumerate(groupby(self.columns, lambda layer: layer.view)):
            color = _VIEW_COLORS[index % len(_VIEW_COLORS)]
            title = "initial view" if view == INITIAL_VIEW else view
            yield _build_shape("text", title, x=x - 6, y=48, fill=color, font_weight="bold")
            for layer in layers:
                tooltip = _build_shape("title", str(layer))
                yield _build_shape("g", tooltip, *self._draw_column(layer, x), fill=color, color=color)
                x += _COLUMN_WIDTH
            x += 2 * _COLUMN_WIDTH

    def _draw_column(self, layer: Layer, x: int) -> Iterator[etree._Element]:
        column = self.columns[layer]
        ys = list(map(self._get_y, [*column.writer_rows, *column.reader_rows]))
        line = {"x1": x, "x2": x, "stroke": "currentColor"}
        yield _build_shape("text", layer.short_name, transform=f"translate({x + 4} {self.top - 18}) rotate(-90)")
        yield _build_shape("line", y1=self.top - 12, y2=min(ys), opacity=0.2, **line)
        yield _build_shape("line", y1=min(ys), y2=max(ys), stroke_width=2, **line)
        for row, status in column.reader_rows.items():
            y = self._get_y(row)
            if status == "missing":
                yield _build_shape("text", "✕", x=x, y=y + 5, fill="#c00", font_size=16, text_anchor="middle")
            else:
                dashes = "2 2" if status == "optional" else "none"
                style = {"fill": "white", "stroke": "currentColor", "stroke_width": 1.5, "stroke_dasharray": dashes}
                yield _build_shape("circle", cx=x, cy=y, r=4.5, **style)
        for row in column.writer_rows:
            yield _build_shape("rect", x=x - 5, y=self._get_y(row) - 5, width=10, height=10)


def render_svg(pipeline: Pipeline) -> str:
    diagram = _Diagram(pipeline)
    root = _build_shape(
        "svg",
        _build_shape("title", f"The flow of layers in {pipeline.name}"),
        _build_shape("rect", width="100%", height="100%", fill="white"),
        _build_shape("text", pipeline.name, x=10, y=24, font_size=17, font_weight="bold"),
        *diagram.draw_rows(),
        *diagram.draw_columns(),
        _build_shape("text", _LEGEND, x=10, y=diagram.height - 12, fill=_GRAY, style="white-space: pre"),
        width=diagram.width,
        height=diagram.height,
        font_family="system-ui, sans-serif",
        font_size=13,
    )
    return etree.tostring(root, encoding="unicode")


def render_html(pipeline: Pipeline) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>{escape(pipeline.name)}</title>\n'
        "<style>body { font-family: system-ui, sans-serif } g:hover { font-weight: bold }</style>\n"
        f"{render_svg(pipeline)}\n<p>{escape(pipeline.description)}</p></html>\n"
    )
