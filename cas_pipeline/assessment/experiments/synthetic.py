"""Generates synthetic answers, each with one statement about every concept (Gutierrez et al. 2013, IV.B)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

lazy from pandas import DataFrame

from cas_pipeline.assessment.readers.columns import COLUMN_ALIASES, standardize_header
from cas_pipeline.assessment.readers.gold_statements import GOLD_STATEMENTS_COLUMN, format_statement, parse_correctness
from cas_pipeline.assessment.readers.tables import read_answer_grids
from cas_pipeline.batch.csv_output import write_table
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.outputs import open_output_file
from cas_pipeline.io.tables.cells import parse_aliases
from cas_pipeline.io.tables.grid import Grid, SourceFile, build_table, count_columns
from cas_pipeline.io.tables.reading import find_headers, read_dataframe
from cas_pipeline.languages import get_language
from cas_pipeline.text import collapse_whitespace, normalize_field

PARTS = ("training", "test", "all")
PHRASING_COLUMNS = ("question", "target", "concept", "label", "statement")
_HEADER_ALIASES = {
    **{column: COLUMN_ALIASES[column] for column in ("question", "target", "label")},
    "concept": parse_aliases("Begriff, Konzept, kavram"),
    "statement": parse_aliases("Aussage, Formulierung, ifade"),
}

type _Rows = Sequence[tuple[str, Mapping[str, str]]]


@dataclass(frozen=True)
class Phrasings:
    """Correct and incorrect sentences about each concept of one question."""

    name: str
    """The name of the table, for error messages."""
    question: str
    target: str
    concepts: Mapping[str, Mapping[bool, list[str]]]
    """The sentences by concept and by correctness."""


def synthesize(
    phrasings: str | Path | DataFrame,
    language: str,
    *,
    answers: int = 1000,
    error_level: float,
    seed: int = 0,
    part: str = "all",
    out: str | Path | None = None,
) -> DataFrame:
    """Generate labelled answers with their gold statements.

    Args:
        phrasings: A table with the columns question, target, concept, label and statement.
        language: The code of the table's language.
        answers: The number of answers.
        error_level: The probability that a statement is incorrect. The paper does not define its error level exactly.
        seed: The random seed.
        part: "all", "training" or "test". The last two share no phrasing, whatever their seeds.
        out: A CSV file to write the answers to.

    Returns:
        An answer table with the column `gold_statements`.

    Raises:
        UserError: If an argument is out of range, or if the table is invalid or has too few statements.

    Example:
        `synthesize("examples/myosin/phrasings.csv", "en", answers=100, error_level=0.3)`
    """
    _validate_arguments(answers, error_level, part, out)
    table, random = read_phrasings(phrasings, language), Random(f"{seed} {part}")
    labels = [correct for correct, probability in ((True, 1 - error_level), (False, error_level)) if probability]
    sentences = {
        concept: {correct: _select_sentences(table, concept, correct, part) for correct in labels}
        for concept in table.concepts
    }
    rows = []
    for number in range(1, answers + 1):
        draws = [(random.random() >= error_level, concept) for concept in sentences]
        statements = [(correct, concept, random.choice(sentences[concept][correct])) for correct, concept in draws]
        random.shuffle(statements)
        rows.append(_create_answer_row(f"{'synthetic' if part == 'all' else part}-{number}", table, statements))
    if out is not None:
        with open_output_file(out, "ontology synthesize", [phrasings]) as output:
            write_table(output, Path(out).name, rows)
    return DataFrame(rows)


def _validate_arguments(answers: int, error_level: float, part: str, out: str | Path | None) -> None:
    if answers < 1:
        raise UserError(t"The number of answers must be 1 or more, not {answers}.", code="invalid-answer-count")
    if not 0 <= error_level <= 1:
        message = t"The error level is a probability from 0 to 1, such as 0.25, not {error_level:g}."
        raise UserError(message, code="invalid-error-level")
    if part not in PARTS:
        raise UserError(t"The part cannot be '{part}'.", code="unknown-part", remedy=suggest_choice(part, PARTS))
    if out is not None and (Path(out).suffix.lower() != ".csv" or Path(out).is_dir()):
        message = t"The answers are written as CSV. Give a file name that ends in .csv."
        raise UserError(message, out, code="invalid-output-suffix")


def _select_sentences(table: Phrasings, concept: str, correct: bool, part: str) -> list[str]:
    """Split the sentences in the order of their hashes, which depends neither on the seed nor on the row order."""
    sentences = sorted(table.concepts[concept][correct], key=hash_content)
    if len(sentences) < (1 if part == "all" else 2):
        minimum = "one" if part == "all" else "two, one for training and one for the test"
        label = "correct" if correct else "incorrect"
        message = t"There are too few {label} statements about '{concept}'. Write at least {minimum}."
        raise UserError(message, table.name, code="too-few-phrasings")
    return sentences if part == "all" else sentences[part == "test" :: 2]


def _create_answer_row(answer_id: str, table: Phrasings, statements: Sequence[tuple[bool, str, str]]) -> dict[str, str]:
    return {
        "id": answer_id,
        "question": table.question,
        "target": table.target,
        "answer": " ".join(sentence for *_, sentence in statements),
        "label": "correct" if all(correct for correct, *_ in statements) else "contradictory",
        GOLD_STATEMENTS_COLUMN: "\n".join(format_statement(*statement) for statement in statements),
        "origin": "synthetic",
    }


def read_phrasings(source: str | Path | DataFrame, language: str) -> Phrasings:
    """Read a table of phrasings. The first non-empty `question` and `target` apply, and concept names ignore case."""
    get_language(language)  # Rejects an unknown code.
    name = str(source) if isinstance(source, str | Path) else "DataFrame"
    try:
        grids = (
            read_answer_grids(SourceFile(Path(source), language))
            if isinstance(source, str | Path)
            else [read_dataframe(source, name)]
        )
    except OSError as error:
        cause = error.strerror
        raise UserError(t"The phrasings cannot be read: {cause}.", name, code="unreadable-file") from None
    rows = _collect_rows(grids)
    question, target = (_get_first_value(rows, column, name) for column in ("question", "target"))
    return Phrasings(name, question, target, _group_sentences(rows))


def _collect_rows(grids: Sequence[Grid]) -> _Rows:
    """Return the rows of all sheets that have a statement column."""
    sheets = find_headers(
        grids, lambda cells: count_columns(standardize_header(cells, {}, _HEADER_ALIASES), PHRASING_COLUMNS)
    )
    sheets = [(grid, start, standardize_header(header, {}, _HEADER_ALIASES)) for grid, start, header in sheets]
    sheets = [sheet for sheet in sheets if count_columns(sheet[2], ["statement"])] or sheets[:1]
    return [row for grid, start, header in sheets for row in build_table(grid, start, header, PHRASING_COLUMNS).rows]


def _get_first_value(rows: _Rows, column: str, table_name: str) -> str:
    for _, row in rows:
        if row[column].strip():
            return normalize_field(row[column])
    raise UserError(t"The column '{column}' is empty. Fill it in the first row.", table_name, code="empty-column")


def _group_sentences(rows: _Rows) -> dict[str, dict[bool, list[str]]]:
    sentences: dict[str, dict[bool, list[str]]] = {}
    concepts_by_key: dict[str, str] = {}
    sources_by_sentence: dict[str, str] = {}
    for source, row in rows:
        concept, correct, sentence = _parse_phrasing(row, source)
        # A duplicate could end up in both the training part and the test part.
        if (first_source := sources_by_sentence.setdefault(sentence.casefold(), source)) != source:
            first_row = first_source.rpartition(", ")[2]
            message = t"'{sentence:.60}' is in {first_row} already. Delete one."
            raise UserError(message, source, code="duplicate-phrasing")
        concept = concepts_by_key.setdefault(concept.casefold(), concept)
        sentences.setdefault(concept, {True: [], False: []})[correct].append(sentence)
    return sentences


def _parse_phrasing(row: Mapping[str, str], source: str) -> tuple[str, bool, str]:
    concept, label, sentence = collapse_whitespace(row["concept"]), row["label"], collapse_whitespace(row["statement"])
    if not (concept and sentence):
        message = t"This row needs a concept and a statement. Fill them in, or delete it."
        raise UserError(message, source, code="incomplete-phrasing")
    if (correct := parse_correctness(label)) is None:
        message = t"The label '{label:.60}' means neither correct nor incorrect. Use one of them."
        raise UserError(message, source, code="invalid-phrasing-label")
    return concept, correct, sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."
