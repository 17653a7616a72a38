"""Reads the directory of the Wikipedia reuse corpus."""

from collections.abc import Iterator
from functools import partial

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, Target
from cas_pipeline.assessment.readers.source import AnswerSource, FileReader
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.tables.grid import build_table, count_columns
from cas_pipeline.io.tables.reading import find_headers, read_grids


class WikipediaReader(FileReader):
    """The Wikipedia reuse corpus of Clough and Stevenson (2011). The source article is the target."""

    name = "Wikipedia reuse"
    _INDEX_FILE = "file_information.csv"
    _COLUMNS = ("file", "task", "category")
    _BINARY_LABELS = frozendict(non="non", heavy="plagiarised", light="plagiarised", cut="plagiarised")

    def detect(self, source: AnswerSource) -> bool:
        return (source.path / self._INDEX_FILE).is_file()

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        entries = list(self._read_index(source))
        questions = {
            task: Question("", (Target("1", file.read_text().strip()),), id=task)
            for _, file, task, category in entries
            if category == "orig"
        }
        for location, file, task, category in entries:
            if category == "orig":
                continue
            if category not in self._BINARY_LABELS:
                hint = suggest_choice(category, self._BINARY_LABELS)
                raise UserError(t"The category '{category}' is unknown. {hint}", location, code="unknown-category")
            if task not in questions:
                message = t"Task '{task}' has no source article. Add its file with the category orig."
                raise UserError(message, location, code="incomplete-corpus")
            yield Answer(
                file.path.stem,
                questions[task],
                file.read_text(),
                student=file.path.stem.partition("_")[0],
                judgement=Judgement.from_parts(category if source.four_labels else self._BINARY_LABELS[category]),
                source=str(file.path),
            )

    def _read_index(self, source: AnswerSource) -> Iterator[tuple[str, AnswerSource, str, str]]:
        """Yield the location, file, task and category of each row."""
        score_header = partial(count_columns, columns=self._COLUMNS)
        grid, header_index, _ = find_headers(read_grids(source / self._INDEX_FILE, score_header), score_header)[0]
        for location, row in build_table(grid, header_index, None, self._COLUMNS).rows:
            yield location, source / row["file"].strip(), row["task"].strip(), row["category"].strip().lower()
