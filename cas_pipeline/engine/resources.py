"""Models, word lists and other resources that engines share. Each is loaded once per process."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from stat import S_ISREG
from typing import Any, Self, cast, overload

_file_versions: dict[str | None, tuple[int, int]] = {}
"""The modification time and size of each bound file."""


class Resource(ABC):
    """The base class of resources. The docstring of a subclass tells users what they can bind to it.

    Example:
        class StopWords(Resource):
            "A text file with one word per line."

            @classmethod
            def open(cls, language: str, location: str | None) -> Self:
                resource = cls()
                resource.words = Path(location).read_text().split() if location else []
                resource.version = " ".join(resource.words)
                return resource
    """

    version: str
    """Identifies the content, wherever it is stored. A model refuses to run with a version other than its own."""

    @classmethod
    @abstractmethod
    def open(cls, language: str, location: str | None) -> Self:
        """Load the resource for `language` from `location`, or the default resource if `location` is None."""

    @classmethod
    def is_remote(cls, location: str) -> bool:
        """Return whether `location` is a server that receives documents. A model never stores such a location."""
        return False


class Uses[R: Resource]:
    """Declares a resource, which is named after the attribute. Calling it with a language returns the resource.

    Args:
        resource_class: A subclass of `Resource`.

    Example:
        wordnet = Uses(Wordnet)  # In `process`: self.wordnet(cas.language)
    """

    def __init__(self, resource_class: type[R]) -> None:
        self.resource_class = resource_class

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, engine: None, owner: type) -> Self: ...
    @overload
    def __get__(self, engine: object, owner: type) -> Callable[[str], R]: ...
    def __get__(self, engine: Any, owner: type) -> Self | Callable[[str], R]:
        if engine is None:
            return self
        return partial(load_resource, self.resource_class, engine.locations.get(self.name))


def load_resource[R: Resource](resource_class: type[R], location: str | None, language: str) -> R:
    """Return the cached result of `resource_class.open(language, location)`."""
    return cast("R", _open_resource(resource_class, location, language, _file_versions.get(location)))


@cache
def _open_resource(resource_class: type[Resource], location: str | None, language: str, _version: object) -> Resource:
    return resource_class.open(language, location)


def invalidate_if_modified(location: str) -> None:
    """Reload the file `location` at its next use if it has changed, as in a notebook. Call it only before a run."""
    with suppress(OSError, ValueError):  # The location may be the name of a model.
        if S_ISREG((status := Path(location).expanduser().stat()).st_mode):
            _file_versions[location] = status.st_mtime_ns, status.st_size
