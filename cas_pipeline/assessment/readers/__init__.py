"""Reads answers from tables, stored CASes and published corpora."""

import codecs
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

lazy from pandas import DataFrame

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.assessment.data.kinds import apply_kind_corrections
from cas_pipeline.assessment.readers.columns import parse_column_mapping
from cas_pipeline.assessment.readers.files import read_source
from cas_pipeline.assessment.readers.maxima import add_max_totals
from cas_pipeline.assessment.readers.question_versions import unify_questions
from cas_pipeline.assessment.readers.sheets import TableOptions
from cas_pipeline.assessment.readers.source import AnswerSource
from cas_pipeline.assessment.readers.students import qualify_namesakes
from cas_pipeline.assessment.readers.tables import add_key, parse_answers, read_answer_grids
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.discovery import expand_patterns
from cas_pipeline.io.tables.grid import SourceFile
from cas_pipeline.io.tables.reading import read_dataframe

type TableSource = str | Path | DataFrame
"""`TypedDict` evaluates its annotations, so naming `DataFrame` in one would import pandas. An alias is lazy."""


def read_answers(
    inputs: TableSource | Iterable[TableSource],
    language: str,
    *,
    encoding: str | None = None,
    labels: Mapping[str, float] | None = None,
    questions: TableSource | None = None,
    columns: Mapping[str, str] | None = None,
    four_labels: bool = False,
    disputed: bool = False,
    custom_kinds: Collection[str] = (),
) -> list[Answer]:
    """Read answers for grading, detecting the format of each input.

    Args:
        inputs: One or more files, directories, ZIPs, glob patterns or DataFrames.
        language: The language code, which selects the candidate encodings and a workbook's number formats.
        encoding: The encoding of text files. It is detected by default.
        labels: The share of the points, from 0 to 1, for each label that is not built in.
        questions: The answer key, as a table file or a DataFrame.
        columns: The header of each standard column that has another name. An empty header disables the column.
        four_labels: Keep the four categories of the Wikipedia reuse corpus instead of two.
        disputed: Keep the CREG answers on which the raters disagree.
        custom_kinds: The question kinds that may be stated besides the built-in ones.

    Returns:
        The answers in input order. Each has a unique id, and each judgement has both a label and a score.

    Raises:
        UserError: If an input is unreadable, ambiguous or empty, or has invalid points.

    Example:
        `answers = read_answers("examples/leseverstehen.csv", "de")`
    """
    options = build_table_options(questions, columns, language, encoding, custom_kinds=custom_kinds)
    answers = _read_inputs(inputs, AnswerSource(Path(), language, encoding, four_labels, disputed, options))
    answers = apply_kind_corrections(unify_questions(answers))
    return fill_labels_and_scores(add_max_totals(answers, options.key), labels)


def read_texts(
    inputs: TableSource | Iterable[TableSource],
    language: str,
    *,
    encoding: str | None = None,
    labels: Mapping[str, float] | None = None,
    questions: TableSource | None = None,
    columns: Mapping[str, str] | None = None,
    four_labels: bool = False,
    disputed: bool = False,
) -> list[Answer]:
    """Like `read_answers`, but also accepts plain text and tables without questions, and ignores tables' grades."""
    options = build_table_options(questions, columns, language, encoding, for_grading=False)
    answers = _read_inputs(inputs, AnswerSource(Path(), language, encoding, four_labels, disputed, options))
    return fill_labels_and_scores(qualify_namesakes(answers), labels)


def _read_inputs(inputs: TableSource | Iterable[TableSource], template: AnswerSource) -> list[Answer]:
    """Read each of `inputs` with the options of `template`."""
    options, items = template.table_options, expand_inputs(inputs)
    template = replace(template, encoding=_normalize_encoding(template.encoding))
    items = [item for item in items if not (isinstance(item, Path) and options.is_key_file(item))] or items
    answers: list[Answer] = []
    for number, item in enumerate(items, 1):
        if isinstance(item, Path):
            name, item_answers = str(item), read_source(replace(template, path=item))
        else:
            name = f"DataFrame {number}" if len(items) > 1 else "DataFrame"
            item_answers = list(parse_answers([read_dataframe(item, name)], options))
        if not item_answers:
            message = "There are no answers in it. A table needs one row for each, below its header."
            raise UserError(message, name, code="no-answers")
        answers += item_answers
    return list(assign_unique_ids(answers))


def expand_inputs(inputs: TableSource | Iterable[TableSource]) -> list[Path | DataFrame]:
    items = [inputs] if isinstance(inputs, str | PathLike) or hasattr(inputs, "columns") else inputs
    return [
        match for item in items for match in (expand_patterns([item]) if isinstance(item, str | PathLike) else [item])
    ]


def get_input_paths(inputs: TableSource | Iterable[TableSource]) -> list[Path]:
    return [item for item in expand_inputs(inputs) if isinstance(item, Path)]


def build_table_options(
    questions: TableSource | None,
    columns: Mapping[str, str] | None,
    language: str,
    encoding: str | None,
    for_grading: bool = True,
    custom_kinds: Collection[str] = (),
) -> TableOptions:
    """Validate the column mapping `columns`, and read the answer key `questions`."""
    options = TableOptions(parse_column_mapping(columns or {}), for_grading=for_grading, custom_kinds=custom_kinds)
    if questions is None:
        return options
    if not isinstance(questions, str | PathLike):
        return add_key(options, [read_dataframe(questions, "DataFrame of questions")])
    source = SourceFile(Path(questions), language, _normalize_encoding(encoding))
    try:
        return replace(add_key(options, read_answer_grids(source, options)), key_file=source.path)
    except OSError as error:
        cause = error.strerror
        message, remedy = t"The key cannot be read: {cause}.", t"Give a table for {OptionRef('questions')}."
        raise UserError(message, source.path, code="unreadable-key", remedy=remedy) from None


def _normalize_encoding(encoding: str | None) -> str | None:
    try:
        return encoding and codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        message = t"The encoding '{encoding}' is unknown. Use a name such as utf-8 or cp1252."
        raise UserError(message, code="unknown-encoding") from None


def assign_unique_ids(answers: Sequence[Answer]) -> Iterator[Answer]:
    """Yield `answers` with unique ids. A missing id becomes the answer's number, and a duplicate gets -2, -3 etc."""
    input_ids, assigned_ids, repeat_counts = {answer.id for answer in answers}, set(), Counter[str]()
    for number, answer in enumerate(answers, 1):
        answer_id = stem = answer.id or str(number)
        while answer_id in assigned_ids or (answer_id != answer.id and answer_id in input_ids):
            repeat_counts[stem] += 1
            answer_id = f"{stem}-{repeat_counts[stem] + 1}"
        assigned_ids.add(answer_id)
        yield answer if answer_id == answer.id else replace(answer, id=answer_id)
