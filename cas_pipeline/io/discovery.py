"""Input discovery: the files that a user's paths, patterns, directories and ZIPs stand for."""

import glob
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.archives import Location, is_hidden, is_zip
from cas_pipeline.io.files import BACKUP_DIRECTORY
from cas_pipeline.io.outputs import list_earlier_results

TEXT_SUFFIXES = (".txt", ".md")
_SYSTEM_FILE_NAMES = ("thumbs.db", "desktop.ini")
_MAX_SUGGESTION_CANDIDATES = 1000


class InputFile(NamedTuple):
    location: Location
    relative_path: PurePosixPath
    """The path below the input, in which each ZIP counts as a directory without the suffix."""


class UniqueNames:
    """Assigns names that differ in more than case, by appending -2, -3 and so on."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def reserve(self, name: str) -> str:
        unique_name = name
        while unique_name.casefold() in self._counts:
            self._counts[name.casefold()] += 1
            unique_name = f"{name}-{self._counts[name.casefold()]}"
        self._counts[unique_name.casefold()] = 1
        return unique_name


def expand_patterns(inputs: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Return the distinct paths of `inputs`, with each pattern, such as 'data/**/*.xmi', replaced by its matches."""
    paths: list[Path] = []
    for pattern in map(str, inputs):
        if Path(pattern).exists() or not any(wildcard in pattern for wildcard in "*?["):
            paths.append(Path(pattern))
        elif matches := _match_pattern(pattern):
            files = [match for match in matches if match.is_file()]
            paths += files if "**" in pattern and files else matches
        else:
            raise UserError("No file matches this pattern. Check it.", pattern, code="unmatched-pattern")
    return list(dict.fromkeys(paths))


def _match_pattern(pattern: str) -> list[Path]:
    """Backups match only if `pattern` names their directory."""
    matches = map(Path, sorted(glob.glob(pattern, recursive=True)))  # noqa: PTH207
    return [match for match in matches if BACKUP_DIRECTORY in pattern or BACKUP_DIRECTORY not in match.parts]


def check_input_exists(path: Path) -> None:
    """Raise `UserError` if `path` does not exist, with a suggestion if its directory has a similar name."""
    if not path.exists():
        sibling_names = [file.name for file in islice(path.parent.glob("*"), _MAX_SUGGESTION_CANDIDATES)]
        suggestion = suggest_choice(path.name, sibling_names)
        advice = suggestion if suggestion.startswith("Did you mean") else "Check the path."
        raise UserError(t"There is no such file or directory. {advice}", path, code="input-not-found")


def walk_directory(
    directory: Path, *, skip_results: bool = True, is_leaf: Callable[[Path], bool] | None = None
) -> Iterator[Path]:
    """Yield the files below `directory`, sorted by path, except for hidden files, system files and backups.

    A link to a directory is followed unless its files would be found twice.

    Args:
        directory: An input directory.
        skip_results: Whether to skip the outputs of commands, as `list_earlier_results` defines them.
        is_leaf: Returns true for a subdirectory that is to be yielded itself instead of its files.
    """
    excluded: Container[Path] = list_earlier_results(directory) if skip_results else ()
    visited_roots = [directory.resolve()]

    def walk_children(parent: Path) -> Iterator[Path]:
        for name in sorted(path.name for path in parent.iterdir()):
            if is_hidden(name) or name.lower() in _SYSTEM_FILE_NAMES or (path := parent / name) in excluded:
                continue
            if not path.is_dir():
                yield path
            elif not path.is_symlink() or _register_root(path.resolve(), visited_roots):
                yield from [path] if is_leaf and is_leaf(path) else walk_children(path)

    return walk_children(directory)


def _register_root(target: Path, roots: list[Path]) -> bool:
    """Append `target` to `roots` and return True, unless it contains one of them or lies within one."""
    if any(target.is_relative_to(root) or root.is_relative_to(target) for root in roots):
        return False
    roots.append(target)
    return True


def iter_input_files(path: Path, *, skip_results: bool = True) -> Iterable[InputFile]:
    """Return the files of the input `path`: a file, a directory, a ZIP, or a path inside a ZIP.

    ZIPs are replaced by their members. An unreadable ZIP is returned itself, so that reading it reports the cause.
    `skip_results` is as in `walk_directory`.

    Raises:
        UserError: `path` does not exist. This is raised by the call, before the iteration.
    """
    if path.is_dir():
        files = walk_directory(path, skip_results=skip_results)
        start = len(path.parts)
        return (member for file in files for member in _expand_archive(file, PurePosixPath(*file.parts[start:])))
    if not path.exists():
        archive = next((parent for parent in path.parents if is_zip(parent.name) and parent.is_file()), None)
        members = iter_input_files(archive) if archive else ()
        if selected := [member for member in members if Path(member.location).is_relative_to(path)]:
            return selected
        check_input_exists(path)
    return _expand_archive(path, PurePosixPath(path.name), is_root=True)


def _expand_archive(file: Path, relative_path: PurePosixPath, is_root: bool = False) -> list[InputFile]:
    if is_zip(file.name):
        prefix = PurePosixPath() if is_root else relative_path.with_suffix("")
        with suppress(UserError):
            return [
                InputFile(member, prefix.joinpath(*member.get_unpacked_parts()))
                for member in Location(file).list_members()
            ]
    return [InputFile(Location(file), relative_path)]


def find_text_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Return the text files of `paths` by name, or by path where names repeat. Any other format is an error."""
    files_by_target = {}
    for path in paths:
        check_input_exists(path)
        if not (files := list(walk_directory(path)) if path.is_dir() else [path]):
            raise UserError("There are no texts in this directory. Put .txt files into it.", path, code="no-text-files")
        for file in files:
            if file.suffix.lower() not in TEXT_SUFFIXES:
                message = "Only plain text can be read here. Save it as .txt or .md, or move it."
                raise UserError(message, file, code="unsupported-text-format")
            files_by_target[file.resolve()] = file
    name_counts = Counter(file.name for file in files_by_target.values())
    return {file.name if name_counts[file.name] == 1 else file.as_posix(): file for file in files_by_target.values()}
