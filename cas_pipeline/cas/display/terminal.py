"""A CAS as plain text."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size

from cas_pipeline.cas.base import BaseCas, View
from cas_pipeline.cas.display.content import (
    DisplayLayer,
    Relation,
    format_features,
    get_covered_text,
    iter_view_layers,
    sanitize_text,
)
from cas_pipeline.cas.display.grid import MAX_DRAWN_CHARACTERS, Bar, Grid
from cas_pipeline.cas.typesystem import TypeSystem

MAX_LISTED_ENTRIES = 40
_MARGIN_WIDTH = 18


def render_text(cas: BaseCas, width: int = 100) -> str:
    """Render each view as its text with the spans below it, followed by each layer with its other structures."""
    lines: list[str] = []
    for view, layers in iter_view_layers(cas):
        lines += _render_view(view, layers, cas.typesystem, max(width, 60))
    return "\n".join(map(str.rstrip, lines)).rstrip()


def _render_view(view: View, layers: list[DisplayLayer], system: TypeSystem, width: int) -> Iterator[str]:
    text = view.sofa.sofaString or ""
    yield f"== {sanitize_text(view.sofa.sofaID)} ".ljust(width, "=")
    yield ""
    grid = Grid(text, [span for layer in layers for span in layer.spans])
    for row in grid.build_rows(layers, width - _MARGIN_WIDTH):
        yield _format_line("", row.segments)
        for layer, bars in row.lanes:
            yield _format_line(layer.name, ((bar.left, _format_bar(bar)) for bar in bars))
        yield ""
    if len(text) > MAX_DRAWN_CHARACTERS:
        yield f"The other {len(text) - MAX_DRAWN_CHARACTERS:,} characters are not drawn.\n"
    for layer in layers:
        yield f"{layer.name} ({len(layer.structures):,})" + (f" by {layer.authors}" if layer.authors else "")
        yield from _render_entries(layer, system, width)
    yield ""


def _format_line(name: str, segments: Iterable[tuple[int, str]]) -> str:
    line = ""
    for column, segment in segments:
        line += " " * (column - cell_len(line)) + segment
    return f"{set_cell_size(name, _MARGIN_WIDTH - 1)} {line}"


def _format_bar(bar: Bar) -> str:
    inner_width = bar.right - bar.left - 2
    return f"[{set_cell_size(bar.label + '-' * inner_width, inner_width)}]" if inner_width >= 0 else "]"


def _render_entries(layer: DisplayLayer, system: TypeSystem, width: int) -> Iterator[str]:
    drawn_ids = {id(annotation) for annotation, _ in layer.spans if annotation.begin < annotation.end}
    entries = layer.relations or [structure for structure in layer.structures if id(structure) not in drawn_ids]
    for entry in entries[:MAX_LISTED_ENTRIES]:
        if isinstance(entry, Relation):
            yield f"  {_format_relation(entry)}"
        else:
            values = format_features(entry, system)
            pairs = [f"{name}={value}" for name, value in values.items() if name not in ("text", "begin", "end")]
            yield sanitize_text(f"  {'  '.join(pairs) or '(no values)'}", 4 * width)
    if len(entries) > MAX_LISTED_ENTRIES:
        yield f"  and {len(entries) - MAX_LISTED_ENTRIES:,} more"


def _format_relation(relation: Relation) -> str:
    source, target = (sanitize_text(get_covered_text(end), 40) for end in (relation.source, relation.target))
    source_view, target_view = relation.views
    suffix = f"  (in {sanitize_text(target_view)})" if source_view != target_view else ""
    return f"{source} --{relation.label}--> {target}{suffix}"
