"""Descriptor elements with their source locations, and the collection of errors about them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from cas_pipeline.errors import Text, UserError, UserErrorGroup

EXTENSION_NAMESPACE = "urn:cas-pipeline"
"""The namespace of the attributes for what UIMA's XML cannot express. Java ignores them."""
VERBATIM_ATTRIBUTE = f"{{{EXTENSION_NAMESPACE}}}verbatim"
NONE_ATTRIBUTE = f"{{{EXTENSION_NAMESPACE}}}none"
INPUT_VIEWS_ATTRIBUTE = f"{{{EXTENSION_NAMESPACE}}}inputViews"


@dataclass(frozen=True)
class Node:
    element: etree._Element
    file: Path

    @property
    def tag(self) -> str:
        return self.element.tag.rpartition("}")[2]

    @property
    def location(self) -> tuple[Path, int]:
        return self.file, self.element.sourceline

    @property
    def content(self) -> str:
        """The text, with each <envVarRef> replaced by the value of that environment variable."""
        text = self.element.text or ""
        for reference in self.find_all("envVarRef"):
            if (name := reference.content) not in os.environ:
                message = t"The environment variable {name!r} is not set."
                raise reference.create_error(message, code="unset-environment-variable")
            text += os.environ[name] + (reference.element.tail or "")
        return text if self.get(VERBATIM_ATTRIBUTE) else text.strip()

    def get(self, attribute: str) -> str:
        return self.element.get(attribute, "")

    def find_all(self, path: str = "*") -> list[Node]:
        """Return the elements at a `path` such as "imports/import", in any namespace or none."""
        return [Node(element, self.file) for element in self.element.iterfind("{*}" + path.replace("/", "/{*}"))]

    def find_first(self, *paths: str) -> Node | None:
        return next((node for path in paths for node in self.find_all(path)), None)

    def get_text(self, path: str) -> str:
        return node.content if (node := self.find_first(path)) else ""

    def get_texts(self, path: str) -> list[str]:
        return [node.content for node in self.find_all(path)]

    def get_boolean(self, path: str) -> bool:
        return self.get_text(path).lower() == "true"

    def create_error(self, message: Text, *, code: str, remedy: Text | None = None) -> UserError:
        return UserError(message, *self.location, code=code, remedy=remedy)


class ErrorList(list[UserError]):
    """Collects errors, so that one pass reports them all."""

    @contextmanager
    def catch_errors(self, file: Path | None = None, line: int | None = None) -> Iterator[None]:
        """Append a `UserError` that the block raises. If it has no file, it gets `file` and `line`."""
        try:
            yield
        except UserError as raised:
            for error in UserErrorGroup([raised]).errors:
                self.append(error if error.file else error.with_location(file, line))
