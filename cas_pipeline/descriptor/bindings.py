"""Resolving external resources: the pipeline's name for each resource of an engine, and its location."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cas_pipeline.cas.type_xml import parse_file_url
from cas_pipeline.descriptor.component import Component
from cas_pipeline.descriptor.nodes import VERBATIM_ATTRIBUTE, Node
from cas_pipeline.descriptor.parameters import UNSPECIFIED_LANGUAGE, join_path, list_language_fallbacks
from cas_pipeline.engine import Engine, Resource
from cas_pipeline.errors import OptionRef, UserError, suggest_choice


class ResourceResolver:
    """Configurations are added outermost first, and the first declaration or binding takes precedence."""

    def __init__(self, caller_locations: Mapping[str, str], datapath: Sequence[Path], language: str | None) -> None:
        self._caller_locations, self._datapath, self._language = caller_locations, datapath, language
        self._declarations: dict[str, Node] = {}
        self._bindings: dict[str, Node] = {}
        self._known_keys: set[str] = set()
        self._used_classes: dict[str, type[Resource]] = {}
        """The class of each resource that an engine uses, by the pipeline's name for it."""

    def add_configuration(self, configuration: Node, prefix: str) -> None:
        for node in configuration.find_all("externalResources/externalResource"):
            self._declarations.setdefault(node.get_text("name"), node)
        for node in configuration.find_all("externalResourceBindings/externalResourceBinding"):
            self._bindings.setdefault(prefix + node.get_text("key"), node)

    def resolve_names(self, engine_class: type[Engine], component: Component, prefix: str) -> dict[str, str]:
        """Return the pipeline's name for each resource key of `engine_class`."""
        names, resources = {}, engine_class.get_resources()
        for key, resource in resources.items():
            self._known_keys.add(prefix + key)
            names[key] = binding.get_text("resourceName") if (binding := self._bindings.get(prefix + key)) else key
            self._used_classes[names[key]] = resource.resource_class
        for node in component.node.find_all("externalResourceDependencies/*"):
            if (key := node.get_text("key")) not in names:
                message = t"{engine_class.__name__} uses no resource {key!r}. {suggest_choice(key, names)}"
                raise node.create_error(message, code="unknown-resource")
            _check_class_name(node.find_first("interfaceName"), resources[key].resource_class)
            if not node.get_boolean("optional") and not self._is_supplied(names[key]):
                remedy = t"Give {OptionRef('bind', {names[key]: 'PATH'})}."
                message = t"The resource {key!r} is not optional."
                raise node.create_error(message, code="missing-resource", remedy=remedy)
        return names

    def _is_supplied(self, name: str) -> bool:
        return name in self._declarations or name in self._caller_locations

    def iter_errors(self, ignored_prefixes: tuple[str, ...]) -> Iterator[UserError]:
        """`ignored_prefixes` are those of the components that were not loaded, whose resources are unknown."""
        for key, node in self._bindings.items():
            if key not in self._known_keys and not key.startswith(ignored_prefixes):
                suggestion = suggest_choice(key, self._known_keys)
                yield node.create_error(t"No engine has the resource {key!r}. {suggestion}", code="unknown-resource")
            elif not self._is_supplied(resource := node.get_text("resourceName")):
                message = t"No <externalResource> is named {resource!r}. {suggest_choice(resource, self._declarations)}"
                yield node.create_error(message, code="undeclared-resource")
        if ignored_prefixes:
            return
        bound_names = {node.get_text("resourceName") for node in self._bindings.values()}
        for resource, node in self._declarations.items():
            if resource not in self._used_classes and resource not in bound_names:
                message = t"No engine uses the resource {resource!r}. Bind it to one, or remove it."
                yield node.create_error(message, code="unused-resource")
        for resource in sorted(self._caller_locations.keys() - self._used_classes.keys()):
            suggestion = suggest_choice(resource, self._used_classes)
            yield UserError(t"The pipeline uses no resource {resource!r}. {suggestion}", code="unknown-resource")

    def resolve_locations(self) -> dict[str, str]:
        """Return the location of each used resource that does not have its default."""
        locations = {
            name: _resolve_location(str(location), [Path()])
            for name, location in self._caller_locations.items()
            if name in self._used_classes
        }
        for name, node in self._declarations.items():
            if name in self._used_classes and name not in locations:
                _check_class_name(node.find_first("implementationName"), self._used_classes[name])
                locations[name] = self._read_location(node, self._used_classes[name])
        return {name: location for name, location in locations.items() if location}

    def _read_location(self, resource: Node, resource_class: type[Resource]) -> str:
        directories = [resource.file.parent, *self._datapath]
        if url := resource.find_first("fileResourceSpecifier/fileUrl"):
            if cache := resource.find_first("*/localCache"):
                message = t"<localCache> is not supported: resources are read in place. Remove it."
                raise cache.create_error(message, code="unsupported-element")
            if url.get(VERBATIM_ATTRIBUTE) or resource_class.is_remote(url.content):
                return url.content
            return _resolve_location(_parse_url(url.content, url), directories)
        if specifier := resource.find_first("fileLanguageResourceSpecifier"):
            return self._find_language_file(specifier, directories)
        remedy = "Use a <fileResourceSpecifier>."
        if node := resource.find_first("uriSpecifier", "customResourceSpecifier", "configurableDataResourceSpecifier"):
            tag = node.tag
            raise node.create_error(t"<{tag}> is not supported.", code="unsupported-element", remedy=remedy)
        raise resource.create_error("The resource has no location.", code="missing-element", remedy=remedy)

    def _find_language_file(self, specifier: Node, directories: Sequence[Path]) -> str:
        if not (language := self._language):
            message, remedy = t"This resource depends on the language.", t"Give {OptionRef('language')}."
            raise specifier.create_error(message, code="missing-language", remedy=remedy)
        prefix, suffix = specifier.get_text("fileUrlPrefix"), specifier.get_text("fileUrlSuffix")
        tags = [*list_language_fallbacks(language), UNSPECIFIED_LANGUAGE]
        names = [_parse_url(prefix + tag + suffix, specifier) for tag in tags]
        for name in names:
            if any((directory / name).exists() for directory in directories):
                return _resolve_location(name, directories)
        expected_name = names[0]
        message = t"The resource has no file for the language {language!r}. Add {expected_name}."
        raise specifier.create_error(message, code="missing-resource")


def _check_class_name(node: Node | None, resource_class: type) -> None:
    """Raise an error if `node` names neither `resource_class` nor one of its base classes."""
    names = [
        name for base in resource_class.__mro__ for name in (f"{base.__module__}.{base.__qualname__}", base.__name__)
    ]
    if node and (name := node.content) and name not in names:
        message = t"The engine opens this resource as {names[0]}, not {name}. Remove <{node.tag}>."
        raise node.create_error(message, code="wrong-resource-class")


def _parse_url(url: str, node: Node) -> str:
    if url.startswith("file:"):
        return parse_file_url(url)
    if "://" in url:
        message = t"Resources are not fetched from {url}. Download the file, and give its path."
        raise node.create_error(message, code="remote-resource")
    return url


def _resolve_location(location: str, directories: Sequence[Path]) -> str:
    """Return the absolute path in the first directory that has it, or else `location`, which may name a model."""
    paths = [join_path(directory, location) for directory in directories if location]
    return next((str(path.resolve()) for path in paths if path.exists()), location)
