"""UIMA's settings files, whose values override the parameters that have an <externalOverrideName>."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from cas_pipeline.errors import OptionRef, UserError, suggest_choice
from cas_pipeline.io.decoding import read_text

MAX_VALUE_LENGTH = 100_000
MAX_REFERENCE_DEPTH = 50
_ASSIGNMENT = re.compile(r"([^\s=:]*)\s*[=:]?\s*(.*)", re.DOTALL)
_INNERMOST_REFERENCE = re.compile(r"(?<!\\)\$\{([^${}]*)\}")
_ARRAY_ELEMENT = re.compile(r"((?:\\.?|[^,\\])*)(?:,|$)")
_CLOSED_ARRAY = re.compile(r"\[(?:\\.|[^\\])*\]")
_ESCAPE_SEQUENCE = re.compile(r"\\([\\${}\[\],=:#! ])")
"""Before any other character a backslash is kept, as in a Windows path. Java would drop it."""


class Assignment(NamedTuple):
    text: str
    location: tuple[Path, int]


class ExternalSettings:
    """The assignments of several files. The first assignment to a name takes precedence."""

    def __init__(self, paths: Iterable[str | Path] = (), language: str | None = None) -> None:
        self.assignments: dict[str, Assignment] = {}
        self.expanded_texts: dict[str, str] = {}
        """Of the names that have been used."""
        for path in map(Path, paths):
            for name, assignment in _read_assignments(path, language):
                self.assignments.setdefault(normalize("NFC", name), assignment)

    def find_assignment(self, name: str) -> Assignment | None:
        return self.assignments.get(normalize("NFC", name))

    def get_value(self, name: str) -> str | list[str]:
        text = self._resolve_name(name, ())
        return split_array(text) if text.startswith("[") else _remove_escapes(text)

    def expand_references(self, text: str, stack: tuple[str, ...] = ()) -> str:
        """Replace each ${name}, also in nested references such as ${a${b}}. `stack` has the names being expanded."""
        while (match := _INNERMOST_REFERENCE.search(text)) and len(text) <= MAX_VALUE_LENGTH:
            text = text[: match.start()] + self._resolve_name(match[1], stack) + text[match.end() :]
        if len(text) > MAX_VALUE_LENGTH:
            message = t"The expanded value exceeds {MAX_VALUE_LENGTH:,} characters. Shorten it."
            raise UserError(message, *self._get_location(stack), code="setting-too-long")
        return text

    def _resolve_name(self, name: str, stack: tuple[str, ...]) -> str:
        location = self._get_location(stack)
        if (name := normalize("NFC", name)) not in self.assignments:
            remedy = (
                suggest_choice(name, self.assignments) if self.assignments else t"Give {OptionRef('settings_files')}."
            )
            raise UserError(
                t"No settings file defines ${{{name}}}.", *location, code="undefined-setting", remedy=remedy
            )
        if len(stack) > MAX_REFERENCE_DEPTH:
            message = t"The references are more than {MAX_REFERENCE_DEPTH} deep. Give ${{{name}}} its value directly."
            raise UserError(message, *location, code="setting-too-deep")
        if name in stack:
            message = t"The references to ${{{name}}} form a cycle. Give it a literal value."
            raise UserError(message, *location, code="setting-cycle")
        if name not in self.expanded_texts:
            self.expanded_texts[name] = self.expand_references(self.assignments[name].text, (*stack, name))
        return self.expanded_texts[name]

    def _get_location(self, stack: tuple[str, ...]) -> tuple[Path | None, int | None]:
        return self.assignments[stack[-1]].location if stack else (None, None)


def split_array(text: str) -> list[str]:
    """Return the elements of "[a, b]" or "a, b". A backslash escapes a comma or a bracket."""
    content = text[1:-1] if _CLOSED_ARRAY.fullmatch(text) else text
    return [_remove_escapes(element.strip()) for element in _ARRAY_ELEMENT.findall(content) if element.strip()]


def _remove_escapes(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub(r"\1", text)


def _read_assignments(path: Path, language: str | None) -> Iterator[tuple[str, Assignment]]:
    if not path.is_file():
        raise UserError("The settings file does not exist.", path, code="settings-file-not-found")
    lines = _iter_logical_lines(read_text(path, language))
    for line_number, line in lines:
        name, text = _ASSIGNMENT.fullmatch(line).groups()  # type: ignore[union-attr]
        parts = [text]
        while text.startswith("[") and not _CLOSED_ARRAY.fullmatch("[" + parts[-1]):
            if (next_line := next(lines, None)) is None:
                raise UserError(t"The array {name!r} has no closing ].", path, line_number, code="unclosed-array")
            parts.append(next_line[1])
        yield name, Assignment(",".join(parts), (path, line_number))


def _iter_logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines without blank lines and comments. A trailing backslash continues a line."""
    first_line_number, joined = 0, ""
    for line_number, line in enumerate([*map(str.strip, text.splitlines()), ""], 1):
        if joined or (line and not line.startswith(("#", "!"))):
            first_line_number, joined = first_line_number if joined else line_number, joined + line
            if (len(line) - len(line.rstrip("\\"))) % 2:
                joined = joined[:-1]
            else:
                yield first_line_number, joined
                joined = ""
