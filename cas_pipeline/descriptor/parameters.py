"""The parameters that a descriptor declares, their settings, and the conversion between text and Python values."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeAliasType, get_args, get_origin

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from cas_pipeline.descriptor.nodes import NONE_ATTRIBUTE, VERBATIM_ATTRIBUTE, Node
from cas_pipeline.descriptor.settings_files import split_array
from cas_pipeline.errors import UserError, suggest_choice

UNSPECIFIED_LANGUAGE = "x-unspecified"
DESCRIPTOR_PRIORITY, SETTINGS_FILE_PRIORITY, CALLER_PRIORITY = range(3)
_SEARCH_STRATEGIES = ("none", "default_fallback", "language_fallback")
_PARSERS: Mapping[str, Callable[[str], object]] = frozendict(
    integer=int, long=int, float=float, double=float, boolean=lambda text: text.lower() == "true"
)
_UIMA_TYPES: Mapping[object, str] = frozendict({bool: "Boolean", int: "Integer", float: "Float"})
_COLLECTION_TYPES = (tuple, list, set, frozenset)


class Setting(NamedTuple):
    value: object
    group: str | None = None
    """None applies to every group."""
    priority: int = DESCRIPTOR_PRIORITY
    location: tuple[Path, int] | None = None
    """A relative path in `value` is resolved against the directory of this file."""


@dataclass(frozen=True)
class Parameter:
    node: Node
    group: str | None

    @cached_property
    def name(self) -> str:
        return self.node.get_text("name")

    def iter_overrides(self) -> Iterator[tuple[Node, str, str]]:
        """Yield each override with the key of its delegate and the name of the overridden parameter."""
        for node in self.node.find_all("overrides/*"):
            key, _, name = node.content.rpartition("/")
            yield node, key, name


class Parameters:
    """The parameters of one descriptor. `declarations` lists a parameter once for each of its groups."""

    def __init__(self, metadata: Node) -> None:
        self._metadata = metadata
        self._node = node = metadata.find_first("configurationParameters") or metadata
        groups = [(name, group) for group in node.find_all("configurationGroup") for name in group.get("names").split()]
        group_names = list(dict.fromkeys(name for name, _ in groups))
        common = node.find_all("commonParameters/configurationParameter")
        self.declarations = [
            *(Parameter(child, None) for child in node.find_all("configurationParameter")),
            *(Parameter(child, name) for name in group_names or [None] for child in common),  # type: ignore[list-item]
            *(Parameter(child, name) for name, group in groups for child in group.find_all("configurationParameter")),
        ]
        self.names = list(dict.fromkeys(parameter.name for parameter in self.declarations))
        self.languages = set(group_names) - {node.get("defaultGroup"), UNSPECIFIED_LANGUAGE}
        """The groups that only a language selects."""

    def get_groups(self, name: str) -> set[str | None]:
        """Return the groups that declare the parameter `name`, with None for a declaration outside all groups."""
        return {parameter.group for parameter in self.declarations if parameter.name == name}

    def _find_parameter(self, name: str, group: str | None) -> Parameter | None:
        return next((item for item in self.declarations if (item.name, item.group) == (name, group)), None)

    def iter_settings(self, parent: Node | None = None) -> Iterator[tuple[str, Setting]]:
        """Yield the valid settings of the descriptor, or those that the element `parent` of a CPE has for it."""
        for pair, group in _iter_pairs(parent or self._metadata):
            parameter = self._find_parameter(pair.get_text("name"), group)
            if parameter and not any(_iter_value_errors(pair, parameter)):
                value = pair.find_all("value/*")[0]
                is_verbatim = any(node.get(VERBATIM_ATTRIBUTE) for node in [value, *value.find_all()])
                yield (
                    parameter.name,
                    Setting(_parse_element(value), group, location=None if is_verbatim else value.location),
                )
        for parameter in () if parent else self.declarations:
            if parameter.node.get(NONE_ATTRIBUTE):
                yield parameter.name, Setting(None, parameter.group)

    def select_setting(self, settings: Sequence[Setting], language: str | None) -> Setting | None:
        """Return the first of `settings` with the highest priority in the first group that `language` selects."""
        for group in self._list_search_order(language):
            if candidates := [setting for setting in settings if setting.group in (None, group)]:
                return max(candidates, key=lambda setting: setting.priority)
        return None

    def _list_search_order(self, language: str | None) -> list[str]:
        strategy, default = self._node.get("searchStrategy") or "language_fallback", self._node.get("defaultGroup")
        if not language:
            return [default]
        if strategy == "none":
            return [language]
        return [*(list_language_fallbacks(language) if strategy == "language_fallback" else [language]), default]

    def iter_errors(self) -> Iterator[UserError]:
        if (strategy := self._node.get("searchStrategy")) and strategy not in _SEARCH_STRATEGIES:
            message = t"The search strategy {strategy!r} is unknown. {suggest_choice(strategy, _SEARCH_STRATEGIES)}"
            yield self._node.create_error(message, code="unknown-search-strategy")
        seen = set()
        for declaration in self.declarations:
            if ((parameter := declaration.name), declaration.group) in seen:
                message = t"The parameter {parameter!r} is declared twice. Remove one declaration."
                yield declaration.node.create_error(message, code="duplicate-parameter")
            seen.add((parameter, declaration.group))
        yield from self.iter_setting_errors(self._metadata)

    def iter_setting_errors(self, parent: Node) -> Iterator[UserError]:
        for pair, group in _iter_pairs(parent):
            if declaration := self._find_parameter(parameter := pair.get_text("name"), group):
                yield from _iter_value_errors(pair, declaration)
            elif groups := " or ".join(sorted(name or "no group" for name in self.get_groups(parameter))):
                message = t"{parameter!r} is set in {group or 'no group'}, but declared in {groups}. Move it there."
                yield pair.create_error(message, code="parameter-group-mismatch")
            else:
                suggestion = suggest_choice(parameter, self.names)
                message = t"{parameter!r} is set, but is not a declared parameter. {suggestion}"
                yield pair.create_error(message, code="unknown-parameter")


def list_language_fallbacks(language: str) -> list[str]:
    """For "de-AT-1996", return that tag, "de-AT" and "de"."""
    return [language, *(language[: match.start()] for match in reversed(list(re.finditer("[-_]", language))))]


def _iter_pairs(parent: Node) -> Iterator[tuple[Node, str | None]]:
    """Yield each <nameValuePair> with the name of its group."""
    yield from ((pair, None) for pair in parent.find_all("configurationParameterSettings/nameValuePair"))
    for group in parent.find_all("configurationParameterSettings/settingsForGroup"):
        yield from ((pair, group.get("name")) for pair in group.find_all("nameValuePair"))


def _parse_element(node: Node) -> object:
    if (tag := node.tag) == "array":
        return list(map(_parse_element, node.find_all()))
    try:
        return _PARSERS.get(tag, str)(value := node.content)
    except ValueError:
        message = t"{value!r} is not a valid {tag}. Write a plain number, such as 3 or 0.5."
        raise node.create_error(message, code="invalid-number") from None


def _iter_value_errors(pair: Node, declaration: Parameter) -> Iterator[UserError]:
    parameter, tag, values = declaration.name, declaration.node.get_text("type").lower(), pair.find_all("value/*")
    is_multi_valued = declaration.node.get_boolean("multiValued")
    if len(values) != 1 or (values[0].tag == "array") != is_multi_valued:
        expected = f"an <array> of <{tag}>, as it is multi-valued" if is_multi_valued else f"one <{tag}>"
        yield pair.create_error(t"The <value> of {parameter!r} must hold {expected}.", code="wrong-value-type")
        return
    for value in values[0].find_all() if is_multi_valued else values:
        try:
            if value.tag != tag:
                message = t"{parameter!r} is declared as {tag.title()}. Write <{tag}>, not <{value.tag}>."
                raise value.create_error(message, code="wrong-value-type")
            _parse_element(value)
        except UserError as error:
            yield error


def get_uima_type(hint: object) -> tuple[str, bool]:
    """Return UIMA's type for a Python type `hint`, and whether it is multi-valued. The fallback is String."""
    element_types = _list_element_types(hint)
    types = {
        type_
        for option in element_types or _flatten_union(hint)
        for type_ in (map(type, get_args(option)) if get_origin(option) is Literal else [option])
    } - {NoneType}
    return _UIMA_TYPES.get(types.pop(), "String") if len(types) == 1 else "String", element_types is not None


def format_value(value: object) -> str:
    """Return the text from which `convert_value` restores `value` exactly."""
    data = to_jsonable_python(value, inf_nan_mode="constants")
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def convert_value(value: object, hint: object, base_directory: Path | None) -> object:
    """Convert text to the type `hint`. An unconvertible value is returned, for the engine's validation to report."""
    if (element_types := _list_element_types(hint)) is None:
        return _convert_scalar(value, _flatten_union(hint), base_directory)
    if isinstance(elements := split_array(value) if isinstance(value, str) else value, _COLLECTION_TYPES):
        return [_convert_scalar(element, element_types, base_directory) for element in elements]
    return value


def join_path(directory: Path, path: str) -> Path:
    """Return `directory / path`, with a leading ~ in `path` expanded."""
    return directory / (Path(path).expanduser() if path.startswith(("~/", "~\\")) else path)


def _convert_scalar(value: object, types: list[Any], base_directory: Path | None) -> object:
    if not isinstance(value, str) or str in types or Any in types:
        return value
    if not value and NoneType in types:
        return None
    if Path in types:
        return join_path(base_directory, value).resolve() if base_directory else Path(value)
    for choice in (choice for type_ in types if get_origin(type_) is Literal for choice in get_args(type_)):
        if format_value(choice) == value:
            return choice
    for type_ in types:
        with suppress(ValueError, TypeError):
            return TypeAdapter(type_).validate_json(value)
    return value


def _flatten_union(hint: object) -> list[object]:
    """Return the alternatives of `hint`, without their constraints."""
    if isinstance(hint, TypeAliasType):
        return _flatten_union(hint.__value__)
    if get_origin(hint) is Annotated:
        return _flatten_union(get_args(hint)[0])
    if get_origin(hint) is UnionType:
        return [option for argument in get_args(hint) for option in _flatten_union(argument)]
    return [hint]


def _list_element_types(hint: object) -> list[object] | None:
    """Return the element types of a multi-valued parameter, or None for a single-valued one."""
    options = [option for option in _flatten_union(hint) if option is not NoneType]
    if not all((get_origin(option) or option) in _COLLECTION_TYPES for option in options):
        return None
    arguments = (argument for option in options for argument in get_args(option) or [str] if argument is not ...)
    return [type_ for argument in arguments for type_ in _flatten_union(argument)]
