"""Python source for the types of a type system file, as JCasGen generates Java."""

import keyword
import textwrap
from collections.abc import Iterable, Mapping

from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription, get_short_name, sort_supertypes_first
from cas_pipeline.cas.structures import CLASSES_BY_TYPE, Structure

_DECLARATIONS_BY_RANGE = frozendict(
    String="str | None = None",
    Boolean="bool = False",
    **dict.fromkeys(("Byte", "Short", "Integer", "Long"), "int = 0"),
    **dict.fromkeys(("Float", "Double"), "float = 0.0"),
)


def generate_class_source(types: Iterable[TypeDescription], modules: Mapping[str, str], docstring: str) -> str:
    """Return the source of a module with a class per type. `modules` maps other types to their classes' modules."""
    sorted_types = sort_supertypes_first(types)
    own_names = {type_.name for type_ in sorted_types}
    imports = {Structure.__module__: {"uima_type"}}

    def import_class(type_name: str) -> str:
        if type_name.startswith("uima."):
            class_name = CLASSES_BY_TYPE.get(type_name, Structure).__name__
            imports[Structure.__module__].add(class_name)
            return class_name
        if type_name not in own_names:
            imports.setdefault(modules[type_name], set()).add(get_short_name(type_name))
        return get_short_name(type_name)

    def format_attribute(feature: FeatureDescription) -> str:
        declaration = _DECLARATIONS_BY_RANGE.get(feature.range.removeprefix("uima.cas."))
        if declaration is None:
            argument = f"[{import_class(feature.element_type)}]" if feature.element_type else ""
            declaration = f"{import_class(feature.range)}{argument} | None = None"
        return f"    {feature.name}: {declaration}\n{_format_docstring(feature.description)}"

    classes = []
    for type_ in sorted_types:
        class_name = get_short_name(type_.name)
        header = f'@uima_type("{type_.name}")\nclass {class_name}({import_class(type_.supertype)}):\n'
        body = "".join(format_attribute(feature) for feature in type_.features if not keyword.iskeyword(feature.name))
        classes.append(header + _format_docstring(type_.description or class_name) + (body and "\n" + body))
    import_lines = "".join(
        f"from {module} import {', '.join(sorted(names, key=_get_isort_key))}\n"
        for module, names in sorted(imports.items())
    )
    return f'"""{docstring}"""\n\nfrom __future__ import annotations\n\n{import_lines}\n\n' + "\n\n".join(classes)


def _get_isort_key(name: str) -> tuple[bool, bool, str]:
    return not name.isupper(), name.islower(), name.lower()


def _format_docstring(text: str) -> str:
    return textwrap.fill(f'"""{text}"""', 120, initial_indent="    ", subsequent_indent="    ") + "\n" if text else ""
