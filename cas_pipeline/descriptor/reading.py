"""Locating a descriptor, and reading it with all its imports."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from importlib.resources import files
from pathlib import Path

from cas_pipeline.cas.type_xml import find_import
from cas_pipeline.descriptor.component import DEFAULT_CONTROLLER_KEY, Component
from cas_pipeline.descriptor.nodes import ErrorList, Node
from cas_pipeline.descriptor.settings_files import ExternalSettings
from cas_pipeline.descriptor.validation import (
    COMPONENTS,
    REMOTE_SPECIFIERS,
    ROOTS,
    iter_component_errors,
    iter_grammar_errors,
)
from cas_pipeline.errors import UserError, UserErrorGroup, suggest_choice
from cas_pipeline.io.decoding import read_xml

MAX_DEPTH, MAX_COMPONENTS = 32, 2000
"""Far beyond real pipelines. Ten files that each import the next ten times would expand to ten billion engines."""

IMPORTABLE_SECTIONS = frozendict(
    typeSystemDescription=("*/typeSystemDescription",),
    typePriorities=("*/typePriorities",),
    fsIndexCollection=("*/fsIndexCollection", "*/fsIndexes"),
    resourceManagerConfiguration=("resourceManagerConfiguration",),
)
"""The root tags of the sections that can be separate files, with their paths in a component."""
_DESCRIPTORS_DIRECTORY = Path(str(files("cas_pipeline.descriptors")))
_TYPES_DIRECTORY = Path(str(files("cas_pipeline.typesystem")))


def list_built_in_descriptors(directory_name: str = "pipelines") -> dict[str, Path]:
    """Return the paths of the built-in "pipelines" or "engines", by name."""
    return {path.stem: path for path in sorted((_DESCRIPTORS_DIRECTORY / directory_name).glob("*.xml"))}


def find_descriptor(source: str | Path) -> Path:
    """Return the file of the built-in pipeline or engine named `source`, or else `source` as a path."""
    pipelines, path = list_built_in_descriptors(), Path(source)
    if isinstance(source, str) and (file := pipelines.get(source) or list_built_in_descriptors("engines").get(source)):
        return file
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1 or path.exists():
        raise UserError("The descriptor file does not exist.", path, code="descriptor-not-found")
    suggestion = suggest_choice(name := str(source), pipelines)
    raise UserError(t"{name!r} is neither a file nor a built-in pipeline. {suggestion}", code="unknown-pipeline")


class DescriptorReader:
    """Reads each file once, and collects in `errors` the problems that need no engine class to detect."""

    def __init__(
        self,
        datapath: Sequence[str | Path] = (),
        settings_files: Sequence[str | Path] = (),
        is_untrusted: bool = False,
        language: str | None = None,
    ) -> None:
        """An untrusted descriptor may refer neither to files nor to the environment. `language` decodes settings."""
        self.datapath, self.is_untrusted = list(map(Path, datapath)), is_untrusted
        for directory in self.datapath:
            if not directory.is_dir():
                raise UserError(t"The datapath '{directory}' is not a directory.", code="invalid-datapath")
        self.external_settings = ExternalSettings(settings_files, language)
        self.errors = ErrorList()
        self.components: dict[Node, Component] = {}
        self._roots: dict[Path, Node] = {}

    def read_root(self, path: Path) -> Node:
        if (resolved_path := path.resolve()) not in self._roots:
            is_built_in = path.is_relative_to(_DESCRIPTORS_DIRECTORY) or path.is_relative_to(_TYPES_DIRECTORY)
            root, grammar_errors = (_parse_built_in_file if is_built_in else _parse_file)(path)
            if (tag := root.tag) not in ROOTS:
                message = t"<{tag}> is not the root element of a UIMA descriptor. {suggest_choice(tag, ROOTS)}"
                raise root.create_error(message, code="unknown-element")
            for tag in ("import", "include", "envVarRef") if self.is_untrusted else ():
                for element in root.element.iter("{*}" + tag):
                    message = t"A stored pipeline must be self-contained. Remove the <{tag}>."
                    raise UserError(message, path, element.sourceline, code="not-self-contained")
            self.errors += grammar_errors
            self._roots[resolved_path] = root
        return self._roots[resolved_path]

    def read_import(self, node: Node) -> Node:
        element = copy(node.element)
        element.sourceline = node.element.sourceline
        try:
            for name, text in node.element.attrib.items():
                element.set(name, self.external_settings.expand_references(text))
        except UserError as error:
            raise (error if error.file else error.with_location(*node.location)) from None
        return self.read_root(find_import(element, node.file, self.datapath))

    def expand_imports(self, section: Node) -> Iterator[Node]:
        """Yield an importable `section` and all that it imports, transitively. As in UIMA, cycles are allowed."""
        sections = [section]
        for node in sections:
            yield node
            for import_node in node.find_all("imports/import") + node.find_all("import"):
                with self.errors.catch_errors():
                    if (imported := self.read_import(import_node)).tag != section.tag:
                        message = t"The import is a <{imported.tag}>, but a <{section.tag}> is expected."
                        raise import_node.create_error(message, code="invalid-import")
                    if imported not in sections:
                        sections.append(imported)

    def read_sections(self, component: Component, tag: str) -> list[Node]:
        """Return the sections of `component` with the root `tag`, and all that they import."""
        sections = (section for path in IMPORTABLE_SECTIONS[tag] for section in component.node.find_all(path))
        return [node for section in sections for node in self.expand_imports(section)]

    def read_component(self, node: Node, ancestors: tuple[Node, ...] = ()) -> Component:
        if (tag := node.tag) not in COMPONENTS:
            is_remote = tag in REMOTE_SPECIFIERS
            remedy = "Remote and packaged Java components cannot run." if is_remote else "Name the descriptor of one."
            raise node.create_error(t"<{tag}> does not describe an engine.", code="not-an-engine", remedy=remedy)
        if node not in self.components:
            component = Component(node)
            for child in node.find_all("delegateAnalysisEngineSpecifiers/*") + node.find_all("flowController"):
                self._add_delegate(component, child, (*ancestors, node))
            _check_limits(node, component.size, component.depth)
            with self.errors.catch_errors():
                self.errors += iter_component_errors(component)
            self.components[node] = component
        return self.components[node]

    def _add_delegate(self, aggregate: Component, node: Node, ancestors: tuple[Node, ...]) -> None:
        if (key := node.get("key") or DEFAULT_CONTROLLER_KEY) in aggregate.delegate_nodes:
            message = t"The key {key!r} is used twice. Give each delegate its own."
            self.errors.append(node.create_error(message, code="duplicate-key"))
        _check_limits(node, 0, len(ancestors))
        aggregate.delegate_nodes[key] = node
        try:
            aggregate.delegates[key] = self.read_component(self._read_specifier(node, ancestors), ancestors)
        except UserError as error:
            if error.code == "descriptor-too-large":  # Reading on could take very long.
                raise
            self.errors += UserErrorGroup([error]).errors

    def _read_specifier(self, delegate: Node, ancestors: tuple[Node, ...]) -> Node:
        if len(children := delegate.find_all()) != 1:
            message = t"<{delegate.tag}> must hold one <import> or one descriptor."
            raise delegate.create_error(message, code="invalid-delegate")
        node = self.read_import(children[0]) if children[0].tag == "import" else children[0]
        if node in ancestors:
            names = dict.fromkeys(ancestor.file.name for ancestor in ancestors[ancestors.index(node) :])
            cycle = " > ".join([*names, node.file.name])
            raise children[0].create_error(t"The imports form a cycle: {cycle}. Remove one.", code="import-cycle")
        return node


def _parse_file(path: Path) -> tuple[Node, Iterable[UserError]]:
    return (root := Node(read_xml(path), path)), iter_grammar_errors(root)


@cache
def _parse_built_in_file(path: Path) -> tuple[Node, Iterable[UserError]]:
    root, errors = _parse_file(path)
    return root, tuple(errors)


def _check_limits(node: Node, size: int, depth: int) -> None:
    if size > MAX_COMPONENTS or depth > MAX_DEPTH:
        limit = f"{MAX_COMPONENTS} components" if size > MAX_COMPONENTS else f"{MAX_DEPTH} levels"
        message = t"The aggregate expands to more than {limit}. Import fewer delegates."
        raise node.create_error(message, code="descriptor-too-large")
