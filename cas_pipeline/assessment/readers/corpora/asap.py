"""Reads the answers of ASAP Short Answer Scoring, whose questions have a rubric by level and no target."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, RubricItem
from cas_pipeline.assessment.readers.source import AnswerSource, FileReader
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import parse_number
from cas_pipeline.io.tables.grid import build_table, count_columns
from cas_pipeline.io.tables.reading import find_headers, read_grids

_ANSWER_FILE, _QUESTION_FILE = "answers.csv", "question_meta.json"
_COLUMNS = ("id", "question_id", "answer", "level")
_REMEDY = "Copy the corpus again."


class AsapReader(FileReader):
    """ASAP-SAS (Hewlett Foundation 2012). `sample_solution` is not part of the corpus and is not read."""

    name = "ASAP-SAS"

    def detect(self, source: AnswerSource) -> bool:
        return (source.path / _QUESTION_FILE).is_file() and (source.path / _ANSWER_FILE).is_file()

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        questions = _read_questions(source / _QUESTION_FILE)
        score_header = partial(count_columns, columns=_COLUMNS)
        grid, header_index, _ = find_headers(read_grids(source / _ANSWER_FILE, score_header), score_header)[0]
        for location, row in build_table(grid, header_index, None, _COLUMNS).rows:
            if (question_id := row["question_id"].strip()) not in questions:
                message = t"The question_id {question_id!r} is not in {_QUESTION_FILE}."
                raise UserError(message, location, code="incomplete-corpus", remedy=_REMEDY)
            yield Answer(
                row["id"].strip(),
                questions[question_id],
                row["answer"],
                max_score=questions[question_id].levels[-1].points,
                judgement=Judgement.from_parts(score=parse_number(row["level"], "level", location)),
                source=location,
            )


def _read_questions(file: AnswerSource) -> dict[str, Question]:
    try:
        return {
            question_id: Question(metadata["question"], (), id=question_id, levels=_parse_levels(metadata))
            for question_id, metadata in json.loads(file.read_text()).items()
        }
    except ValueError, KeyError, TypeError, AttributeError:
        message = "This file must map each question_id to an object with 'question' and 'rubrics'."
        raise UserError(message, file.path, code="incomplete-corpus", remedy=_REMEDY) from None


def _parse_levels(metadata: Mapping[str, Any]) -> tuple[RubricItem, ...]:
    """The raters' lists of accepted content are appended to the highest level, since the levels refer to them."""
    *lower_levels, (max_points, description) = sorted((float(key), text) for key, text in metadata["rubrics"].items())
    highest_level = max_points, "\n".join((description, *_format_content_lists(metadata)))
    return tuple(RubricItem(*level) for level in (*lower_levels, highest_level))


def _format_content_lists(metadata: Mapping[str, Any]) -> Iterator[str]:
    """Yield a heading for each list in `metadata`, at any depth, and then a line for each of its items."""
    for key, value in metadata.items():
        if key in ("sample_solution", "dataset_info"):
            continue
        if isinstance(value, dict):
            yield from _format_content_lists(value)
        elif isinstance(value, list):
            yield key.replace("_", " ").capitalize() + ":"
            yield from (f"- {item}" for item in value)
