"""The charts of the reports, drawn with Matplotlib and returned as inline SVG."""

import io
import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle

from lxml import etree
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType
from numpy.typing import NDArray
from scipy.cluster.hierarchy import dendrogram

from cas_pipeline.assessment.experiments.extractors import RETRIEVAL_METRICS
from cas_pipeline.assessment.experiments.trial import Record

COLORS = ("#1f5fa8", "#b4531b", "#23794a", "#8a3fa0", "#0b7285", "#a3231b")
_NEUTRAL_COLOR = "#8892a0"
_MAX_LABEL_LENGTH = 44
_MAX_STUDENT_MARKERS = 200
_MAX_PANEL_COLUMNS = 3
_STYLE = frozendict(
    {
        "svg.fonttype": "none",  # Text stays selectable, and no glyphs are embedded.
        "svg.hashsalt": "cas-pipeline",  # The default is random, so equal reports would differ.
        "text.parse_math": False,  # Labels are users' text.
        "font.size": 9,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.edgecolor": _NEUTRAL_COLOR,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": "#dde1e7",
        "legend.frameon": False,
        "lines.markersize": 4,
    }
)


class _Chart:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure((width, height), layout="constrained")
        self._tooltips: dict[str, Iterable[str]] = {}

    def add_tooltips(self, line: Line2D, texts: Iterable[str]) -> None:
        """Give each marker of `line` one of `texts`."""
        line.set_gid(group_id := f"series-{len(self._tooltips)}")
        self._tooltips[group_id] = texts

    def add_legend(self, axes: Axes, names: Iterable[str]) -> None:
        self.figure.legend(axes.get_lines(), list(map(_format_label, names)), loc="outside right upper")

    def render_svg(self, description: str) -> Markup:
        stream = io.BytesIO()
        self.figure.savefig(stream, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        root = etree.fromstring(stream.getvalue(), etree.XMLParser(resolve_entities=False, remove_comments=True))
        # SVG inside HTML needs no namespaces, and the ids of groups would repeat across charts.
        for element in root.iter():
            element.tag = etree.QName(element).localname
            if link := element.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
                element.set("href", link)
        for group in root.iter("g"):
            tooltips = self._tooltips.get(group.attrib.pop("id", ""), ())
            for marker, text in zip(group.findall(".//use"), tooltips, strict=False):
                etree.SubElement(marker, "title").text = _format_label(text, 200)
        etree.cleanup_namespaces(root)
        del root.attrib["height"]
        root.attrib.update({"role": "img", "aria-label": description})
        return Markup(etree.tostring(root, encoding="unicode"))


@contextmanager
def _create_chart(width: float, height: float) -> Iterator[_Chart]:
    """Yield a chart of this size in inches, unaffected by the user's Matplotlib configuration."""
    with style.context(dict(_STYLE), after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser chooses the font.
        yield _Chart(width, height)


def _format_label(text: str, max_length: int = _MAX_LABEL_LENGTH) -> str:
    printable = "".join(char if char.isprintable() else " " for char in text)
    return printable if len(printable) <= max_length else f"{printable[: max_length - 1]}…"


def draw_accuracy_intervals(metrics: Mapping[str, Record]) -> Markup:
    records = {name: record for name, record in metrics.items() if "accuracy" in record["intervals"]}
    if not records:
        return Markup()
    with _create_chart(7, 0.5 + 0.25 * len(records)) as chart:
        axes, rows = chart.figure.subplots(), range(len(records))
        lows, highs = zip(*(record["intervals"]["accuracy"] for record in records.values()), strict=True)
        axes.hlines(rows, lows, highs, color=COLORS[0])
        axes.plot([record["accuracy"] for record in records.values()], rows, "o", color=COLORS[0], markersize=6)
        axes.set_yticks(rows, list(map(_format_label, records)))
        axes.set_ylim(len(records) - 0.5, -0.5)
        axes.grid(False, axis="y")
        return chart.render_svg("Accuracy of each pipeline")


def draw_learning_curves(curves: Mapping[str, Sequence[tuple[int, float]]]) -> Markup:
    with _create_chart(8, 2.7) as chart:
        axes = chart.figure.subplots()
        for curve, color in zip(curves.values(), COLORS, strict=False):
            [line] = axes.plot(*zip(*curve, strict=True), "o-", color=color)
            chart.add_tooltips(line, [f"{accuracy:.3f}" for _, accuracy in curve])
        sizes = sorted({size for curve in curves.values() for size, _ in curve})
        axes.set(xscale="log", xlabel="graded training answers", ylabel="accuracy")
        axes.set_xticks(sizes, list(map(str, sizes)))
        axes.minorticks_off()
        chart.add_legend(axes, curves)
        return chart.render_svg("Learning curves")


def draw_review_loops(panels: Mapping[str, Mapping[str, Sequence[Record]]], target: float) -> Markup:
    """Draw agreement against effort. `panels` has the simulated draws by panel title and pipeline."""
    colors = dict(zip(dict.fromkeys(name for draws in panels.values() for name in draws), cycle(COLORS)))
    column_count = min(len(panels), _MAX_PANEL_COLUMNS)
    row_count = math.ceil(len(panels) / column_count)
    with _create_chart(1.5 + 3 * column_count, 0.3 + 2.6 * row_count) as chart:
        axes = None
        for number, (title, draws_by_pipeline) in enumerate(panels.items(), 1):
            axes = chart.figure.add_subplot(row_count, column_count, number, sharey=axes, xlim=(-0.03, 1.03))
            axes.set(title=title, xlabel="effort", ylabel="" if (number - 1) % column_count else "agreement")
            target_line = axes.axhline(target, color=_NEUTRAL_COLOR, linestyle="--")
            for name, draws in draws_by_pipeline.items():
                _draw_draws(chart, axes, draws, colors[name])
        handles = [*(Line2D([], [], color=color, marker="o") for color in colors.values()), target_line]
        chart.figure.legend(handles, [*map(_format_label, colors), f"target {target:g}"], loc="outside right upper")
        return chart.render_svg("Agreement against effort in the simulated review loop")


def _draw_draws(chart: _Chart, axes: Axes, draws: Sequence[Record], color: ColorType) -> None:
    """Draw a line through the rounds of each draw, with a marker where the loop stops."""
    for draw in draws:
        points = [(state["effort"], state["agreement"]) for state in draw["rounds"]]
        axes.plot(*zip(*points, strict=True), color=color, linewidth=1, alpha=0.6)
        effort, agreement = points[-1]
        [marker] = axes.plot(effort, agreement, "o", color=color, markersize=5, zorder=3)
        chart.add_tooltips(marker, [f"effort {effort:.3f}, final agreement {agreement:.3f}"])


def draw_student_totals(totals: Mapping[str, Sequence[float]], raters: Sequence[str]) -> Markup:
    """Draw one line per rater. `totals` has one score per rater for each student."""
    with _create_chart(8, 2.7) as chart:
        axes = chart.figure.subplots()
        for scores, color in zip(zip(*totals.values(), strict=True), COLORS, strict=False):
            [line] = axes.plot(scores, "o-" if len(totals) <= _MAX_STUDENT_MARKERS else "-", color=color)
            chart.add_tooltips(line, [f"{student}: {score:g}" for student, score in zip(totals, scores, strict=True)])
        axes.set(xticks=[], xlabel=f"{len(totals)} students, in the order of the teacher's totals", ylabel="points")
        axes.update_datalim([(0, 0)])
        chart.add_legend(axes, raters)
        return chart.render_svg("Total points of each student")


def draw_configurations(rows: Sequence[Record]) -> Markup:
    """Draw the mean and the range of each metric for the configurations `rows`."""
    names = [row["configuration"] for row in rows]
    ticks = range(len(rows) - 1, -1, -(len(rows) // 15 + 1))
    with _create_chart(10.5, 2.7) as chart:
        for number, (metric, title) in enumerate(RETRIEVAL_METRICS.items(), 1):
            axes = chart.figure.add_subplot(1, len(RETRIEVAL_METRICS), number, title=title, ylim=(-0.05, 1.05))
            for index, (name, row) in enumerate(zip(names, rows, strict=True)):
                best, mean, worst = (row[f"{metric}_{statistic}"] for statistic in ("best", "mean", "worst"))
                marker, color = ("D", COLORS[1]) if name == "hybrid" else ("o", COLORS[0])
                axes.plot([index, index], [worst, best], "_-", color=color, markersize=6)
                [line] = axes.plot(index, mean, marker, color=color, markersize=5)
                extent = f", from {worst:.3f} to {best:.3f}" if best > worst else ""
                chart.add_tooltips(line, [f"{name}: {mean:.3f}{extent}"])
            axes.set_xticks(ticks, [names[index] for index in ticks], rotation=45, ha="right", rotation_mode="anchor")
            axes.grid(False, axis="x")
        return chart.render_svg("Precision, recall and F1 of each configuration")


def draw_dendrogram(linkage: NDArray, labels: Sequence[str], leaf_colors: Sequence[ColorType]) -> Markup:
    """Draw a tree whose distance grows to the right. A link has a color if all its leaves have that color."""
    colors = list(leaf_colors)
    for first, second in linkage[:, :2].astype(int):
        colors.append(colors[first] if colors[first] == colors[second] else _NEUTRAL_COLOR)
    with _create_chart(7.5, 0.7 + 0.19 * len(labels)) as chart:
        axes = chart.figure.subplots()
        tree = dendrogram(linkage, no_plot=True, link_color_func=colors.__getitem__)
        for rows, distances, color in zip(tree["icoord"], tree["dcoord"], tree["color_list"], strict=True):
            axes.plot(distances, rows, color=color)
        # SciPy puts the leaves at 5, 15, 25 and so on.
        axes.set_yticks(range(5, 10 * len(labels), 10), [_format_label(labels[leaf]) for leaf in tree["leaves"]])
        for label, leaf in zip(axes.get_yticklabels(), tree["leaves"], strict=True):
            label.set_color(colors[leaf])
        axes.set(xlabel="Euclidean distance, complete linkage", xlim=(0, None), ylim=(10 * len(labels), 0))
        axes.grid(False, axis="y")
        return chart.render_svg("Dendrogram")
