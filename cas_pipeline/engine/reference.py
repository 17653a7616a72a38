"""Markdown reference sections for engines, generated from their declarations."""

from collections.abc import Iterable, Iterator

from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.engine.base import Engine
from cas_pipeline.engine.roles import Learner


def get_summary(docstring: str | None) -> str:
    """Return the first paragraph of `docstring` on one line."""
    return _join_lines((docstring or "").partition("\n\n")[0])


def format_engine_section(engine: type[Engine]) -> str:
    items = "\n".join(f"- **{title}:** {text}" for title, text in _iter_engine_items(engine) if text)
    return f"## {engine.__name__}\n\n{engine.get_docstring()}\n\n{items}"


def _iter_engine_items(engine: type[Engine]) -> Iterator[tuple[str, str]]:
    declarations = engine.get_declarations()
    required = [layer for declaration in declarations if not declaration.optional for layer in declaration.reads]
    optional = [layer for declaration in declarations for layer in declaration.reads if layer not in required]
    yield "Class", f"`{engine.get_import_name()}`"
    yield "Languages", ", ".join(engine.languages)
    yield "Learns", "yes, so `run` needs a model" if issubclass(engine, Learner) else ""
    yield "Reads", _format_layers(required)
    yield "Reads if present", _format_layers(optional)
    yield "Writes", _format_layers(layer for declaration in declarations for layer in declaration.writes)
    for name, resource in engine.get_resources().items():
        yield f"Resource `{name}`", _join_lines(resource.resource_class.__doc__ or "")
    for name, field in engine.model_fields.items():
        value = field.get_default(call_default_factory=True)
        default = ", ".join(map(str, value)) if isinstance(value, tuple | list) else value
        usage = "mandatory" if field.is_required() else f"default `{default}`"
        yield f"Parameter `{name}` ({usage})", _join_lines(field.description or "Not documented.")


def _format_layers(layers: Iterable[Layer]) -> str:
    """Group `layers` by view. The text of a view is listed only if the view has no other layer."""
    layers_by_view: dict[str, list[Layer]] = {}
    for layer in dict.fromkeys(layers):
        layers_by_view.setdefault(layer.view, []).append(layer)
    groups = []
    for view_layers in layers_by_view.values():
        *others, last = [layer for layer in view_layers if layer.type != TEXT] or view_layers
        groups.append(", ".join([*(layer.short_name for layer in others), str(last)]))
    return "; ".join(groups)


def _join_lines(text: str) -> str:
    return " ".join(text.split())
