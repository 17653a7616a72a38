"""Write all generated files. Run it after changing a type system, an engine or a public docstring."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from api_reference import render_api_sections
from class_source import generate_class_source
from unit_table import generate_unit_table

from cas_pipeline.cas import get_type_system
from cas_pipeline.cas.descriptions import TypeDescription, get_short_name
from cas_pipeline.cas.type_xml import list_built_in_files, load_built_in_types, parse_own_types
from cas_pipeline.descriptor import generate_engine_descriptor
from cas_pipeline.engine import Engine
from cas_pipeline.engine.reference import format_engine_section
from cas_pipeline.engine.registry import get_registered_engines
from cas_pipeline.io.decoding import read_xml
from cas_pipeline.io.files import write_file

ROOT = Path(__file__).resolve().parents[1]


def generate_layer_modules() -> Iterator[tuple[Path, str]]:
    types_by_stem = {path.stem: parse_own_types(read_xml(path), path) for path in list_built_in_files()}
    modules = {type_.name: f"cas_pipeline.layers.{stem}" for stem, types in types_by_stem.items() for type_ in types}
    for stem, types in types_by_stem.items():
        docstring = f"Generated from typesystem/{stem}.xml by tools/generate.py."
        yield ROOT / "cas_pipeline" / "layers" / f"{stem}.py", generate_class_source(types, modules, docstring)


def generate_files() -> Iterator[tuple[Path, str]]:
    """Yield the path and content of each file. The layer modules come first, because the engines import them."""
    yield from generate_layer_modules()
    yield ROOT / "components" / "cas_components" / "lang" / "units.toml", generate_unit_table()
    engines = [engine for name, engine in get_registered_engines().items() if name.startswith("cas_components.")]
    for engine in engines:
        yield ROOT / "descriptors" / "engines" / f"{engine.__name__}.xml", generate_engine_descriptor(engine).decode()
    types = sorted(load_built_in_types(), key=lambda type_: get_short_name(type_.name))
    yield _format_page("Engines", "the engines' classes", map(format_engine_section, engines))
    yield _format_page("Types", "typesystem/", (_format_type_section(type_, engines) for type_ in types))
    yield _format_page("API", "the docstrings", render_api_sections())


def _format_type_section(description: TypeDescription, engines: Iterable[type[Engine]]) -> str:
    """Return the section for one type, which lists those of `engines` that write or read it."""
    name, get_subtypes = description.name, get_type_system().get_subtype_names
    lines = [f"- **Type:** `{name}`, a subtype of {get_short_name(description.supertype)}"]
    for feature in description.features:
        element_type = f" of {get_short_name(feature.element_type)}" if feature.element_type else ""
        line = f"- **`{feature.name}`** ({get_short_name(feature.range)}{element_type}) {feature.description}"
        lines.append(line.rstrip())
    writers, readers = [], []
    for engine in engines:
        declarations = engine.get_declarations()
        if any(layer.type in get_subtypes(name) for declaration in declarations for layer in declaration.writes):
            writers.append(engine.__name__)
        reads = (layer for declaration in declarations for layer in declaration.reads + declaration.referenced_layers)
        if any(name in get_subtypes(layer.type) for layer in reads):
            readers.append(engine.__name__)
    for title, engine_names in (("Written by", writers), ("Read by", readers)):
        if engine_names:
            lines.append(f"- **{title}:** {', '.join(engine_names)}")
    return "\n\n".join([f"## {get_short_name(name)}", description.description, "\n".join(lines)])


def _format_page(title: str, source: str, sections: Iterable[str]) -> tuple[Path, str]:
    blocks = [f"# {title}", f"Generated from {source} by `tools/generate.py`.", *sections]
    return ROOT / "docs" / "reference" / f"{title.lower()}.md", "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    for path, content in generate_files():
        write_file(path, content)
