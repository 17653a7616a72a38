"""The rows of answer tables as documents for `run` and `convert`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.documents import create_answer_cas, sanitize_file_stem
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.assessment.readers.files import has_table_header
from cas_pipeline.cas import Cas
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.archives import Location, is_zip
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.discovery import walk_directory
from cas_pipeline.io.tables.reading import TABLE_SUFFIXES


@dataclass(frozen=True)
class RowDocument:
    answer: Answer
    language: str
    stem: PurePosixPath
    file: Path

    def __str__(self) -> str:
        return self.answer.source

    def get_size(self) -> int:
        return self.answer.get_size()

    def digest(self) -> str:
        answer = self.answer
        gold = answer.judgement, answer.target_id, *answer.statements
        return hash_values(answer.id, answer.question, answer.text, answer.student, answer.max_score, *gold)

    def types(self, typesystem: Path | None = None) -> TypeDescriptions:
        return ()

    def load(self, typesystem: Path | None = None, types: TypeDescriptions = (), language: str | None = None) -> Cas:
        return create_answer_cas(self.answer, self.language, types)


class TableFinder:
    """Finds the rows of tables, each named by its id. The stem of a table inside a directory prefixes its rows."""

    def __init__(self, language: str | None, custom_kinds: Collection[str] = ()) -> None:
        self._language, self._custom_kinds = language, custom_kinds
        self.find = cache(self._find_rows)

    @staticmethod
    def is_table(path: Path) -> bool:
        return path.suffix.lower() in TABLE_SUFFIXES and path.is_file()

    def _find_rows(self, path: Path) -> list[RowDocument]:
        if path.is_dir():
            files = [file.relative_to(path) for file in walk_directory(path) if _contains_tables(file)]
            return [row for file in files for row in self._read_rows(path / file, file.with_suffix("").parts)]
        is_table = self.is_table(path) or (is_zip(path.name) and _contains_tables(path))
        return self._read_rows(path, ()) if is_table else []

    def _read_rows(self, path: Path, directories: Sequence[str]) -> list[RowDocument]:
        if not self._language:
            message, remedy = "A table does not state its language.", t"Give {OptionRef('language')}."
            raise UserError(message, path, code="missing-language", remedy=remedy)
        return [
            RowDocument(answer, self._language, PurePosixPath(*directories, sanitize_file_stem(answer.id)), path)
            for answer in read_answers([path], self._language, custom_kinds=self._custom_kinds)
        ]


def _contains_tables(file: Path) -> bool:
    """Test for a table of answers, or a ZIP that contains one."""
    try:
        return any(map(has_table_header, Location(file).list_members() if is_zip(file.name) else [Location(file)]))
    except UserError:
        return False  # The search for CAS files reports the corrupt archive.
