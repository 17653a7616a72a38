"""The standard columns of answer tables, and their aliases in English, German and Turkish."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, pairwise, product
from pathlib import Path

from cas_pipeline.errors import OptionRef, Text, UserError, suggest_choice
from cas_pipeline.io.tables.cells import fold_text, get_exact_text, is_missing, normalize_column_name, normalize_header
from cas_pipeline.io.tables.grid import Grid, Row, Table, build_table

type Aliases = Mapping[str, Sequence[str]]


ALIASES = frozendict(
    (name, tuple(map(normalize_header, headers)))
    for name, headers in tomllib.loads(Path(__file__).with_name("aliases.toml").read_text("utf-8")).items()
)


def combine_aliases(first_words: Sequence[str], second_words: Sequence[str]) -> list[str]:
    """Return the normalized header of each pair of words, in both orders."""
    pairs = list(product(first_words, second_words))
    return [normalize_header(first + second) for first, second in (*pairs, *(pair[::-1] for pair in pairs))]


REQUIRED_COLUMNS = ("question", "target", "answer")
STANDARD_COLUMN = re.compile(
    r"id|question|question_id|student|text|answer|max_score|goldstatements|(target|label|score)(_[0-9]+)?"
)
MAX_TOTAL = "max_total"
"""The column that holds the maximum score of the whole test of a row's student."""

POINTS_HEADERS = ALIASES["points"]
COLUMN_ALIASES: Aliases = frozendict(
    question=ALIASES["question"],
    target=ALIASES["target"],
    answer=(*combine_aliases(ALIASES["author_words"], ALIASES["answer_words"]), *ALIASES["answer"]),
    question_id=tuple(combine_aliases(ALIASES["question_words"], ALIASES["number_words"])),
    student=ALIASES["student"],
    text=ALIASES["text"],
    label=ALIASES["label"],
    score=(*combine_aliases(ALIASES["earned_words"], (*POINTS_HEADERS, "score")), *POINTS_HEADERS, *ALIASES["score"]),
    max_score=tuple(combine_aliases(ALIASES["maximum_words"], POINTS_HEADERS)),
)
"""The normalized aliases of each column, in order of precedence."""

ROLES_BY_HEADER = frozendict(
    {
        alias: role
        for role in (*REQUIRED_COLUMNS, "score", "label")
        for alias in (normalize_header(role), *COLUMN_ALIASES[role])
    }
    | dict.fromkeys(ALIASES["feedback"], "feedback")
)
"""The roles of the columns that a wide table can have for each question."""

FIRST_NAME_HEADERS, LAST_NAME_HEADERS = ALIASES["first_name"], ALIASES["last_name"]
STUDENT_NUMBER_HEADERS, LOGIN_HEADERS, EMAIL_HEADERS = ALIASES["student_number"], ALIASES["login"], ALIASES["email"]
PERSON_HEADERS = frozenset({"student"}).union(
    FIRST_NAME_HEADERS, LAST_NAME_HEADERS, ALIASES["full_name"], STUDENT_NUMBER_HEADERS, LOGIN_HEADERS, EMAIL_HEADERS
)
STUDENT_ID = normalize_column_name("student_id")
KIND_SOURCE = normalize_column_name("kind_source")

SETTING_NAMES = ("kind", "tolerance", "required", "wrong")
_SETTINGS_BY_HEADER = frozendict((alias, name) for name in SETTING_NAMES for alias in (name, *ALIASES[name]))

_RUBRIC_COLUMN = re.compile(r"level_[0-9]+(\.[0-9]+)?|criterion_[0-9]+(_points)?")
_POINTS_COLUMN = re.compile(r"(max_|model_)?score(_[0-9]+)?|maxtotal")


def parse_column_mapping(columns: Mapping[str, str]) -> dict[str, str]:
    """Validate the user's mapping from column names to headers, and normalize its keys."""
    for name in columns:
        column = normalize_column_name(name)
        if not (STANDARD_COLUMN.fullmatch(column) or is_setting_column(column) or _RUBRIC_COLUMN.fullmatch(column)):
            hint = suggest_choice(name, ["id", *COLUMN_ALIASES, *SETTING_NAMES, "level_1", "criterion_1"])
            raise UserError(
                t"'{name}' is not a column's name. {hint}",
                code="unknown-column-name",
                remedy=t"The form is {OptionRef('columns', {'NAME': 'HEADER'})}.",
            )
    return {normalize_column_name(name): header.strip() for name, header in columns.items()}


def is_setting_column(column: str) -> bool:
    return bool(re.fullmatch(r"kind|tolerance|required|wrong(_[0-9]+)?", column))


def get_setting_name(header: str) -> str:
    """Return the setting that `header` may name, such as wrong for 'Falsche Antwort 2', or an empty string."""
    normalized = normalize_header(header)
    is_wrong_answer = _SETTINGS_BY_HEADER.get(normalized.rstrip("0123456789")) == "wrong"
    return "wrong" if is_wrong_answer else _SETTINGS_BY_HEADER.get(normalized, "")


def select_mapped_columns(columns: Mapping[str, str], header: Sequence[str]) -> dict[str, str]:
    """Return the entries of the user's mapping `columns` that disable a column or name a cell of `header`."""
    folded_cells = {"", *map(fold_text, header)}
    return {name: mapped_header for name, mapped_header in columns.items() if fold_text(mapped_header) in folded_cells}


def is_same_header(first: str, second: str) -> bool:
    return fold_text(first) == fold_text(second)


def standardize_header(
    header: Sequence[str], columns: Mapping[str, str], aliases: Aliases = COLUMN_ALIASES
) -> list[str]:
    """Return `header` with standard column names. The mapping `columns` precedes a standard name, and that an alias."""
    renamed = list(header)
    for name, mapped_header in columns.items():
        mapped = [index for index, cell in enumerate(header) if mapped_header and is_same_header(cell, mapped_header)]
        for index, cell in enumerate(renamed):
            if index in mapped:
                renamed[index] = name
            elif (mapped or not mapped_header) and normalize_column_name(cell) == name and cell == header[index]:
                renamed[index] = f"input_{name}"
    for name, column_aliases in aliases.items():
        if columns.get(name) != "":
            _rename_aliases(renamed, name, column_aliases)
    return renamed


def _rename_aliases(header: list[str], name: str, aliases: Sequence[str]) -> None:
    """Rename the cells of `header` that have the best alias of `name`. 'Musterlösung 2' becomes target_2."""
    ranks = {alias: rank for rank, alias in enumerate(dict.fromkeys((normalize_header(name), *aliases)))}
    candidates = []
    for index, cell in enumerate(map(normalize_header, header)):
        stem = cell.rstrip("0123456789") if name == "target" else cell
        if stem in ranks:
            candidates.append((ranks[stem], index, cell.removeprefix(stem)))
    for _, same_rank in groupby(sorted(candidates), key=lambda candidate: candidate[0]):
        existing = set(map(normalize_column_name, header))
        for _, index, number in same_rank:
            if (column := normalize_column_name(name + number)) not in existing:
                header[index] = column


def parse_numbered_header(header: str) -> tuple[str, str]:
    """Return the role and the question number, such as target and 3 for 'Right answer 3', or two empty strings."""
    match = re.fullmatch(r"(\D{1,30}?)[\s_]*([0-9]+[a-z]?)", header.strip())
    if match and (role := ROLES_BY_HEADER.get(normalize_header(match[1]))):
        return role, match[2]
    return "", ""


def is_metadata_header(header: str) -> bool:
    """Test for a submission's time, state or total, such as 'Grade/10.00'."""
    is_total = re.fullmatch(r"(grade|bewertung|not|puan)/[0-9.,]+", header.casefold())
    return normalize_header(header) in (*ALIASES["state"], *ALIASES["metadata"]) or bool(is_total)


def is_known_header(header: str) -> bool:
    """Test for a standard column, or one about the student, the class or the submission."""
    normalized = normalize_header(header)
    return (
        normalized.rstrip("12") in PERSON_HEADERS
        or normalized in ALIASES["context"]
        or is_metadata_header(header)
        or bool(STANDARD_COLUMN.fullmatch(normalize_column_name(header)))
    )


def is_grade_table(columns: Iterable[str]) -> bool:
    """Test whether the normalized `columns` are those of an output of `grade`."""
    return {"model_label", "model_score"}.issubset(columns)


def has_kind_results(columns: Collection[str]) -> bool:
    """Test whether `grade` wrote the columns `kind` and `evidence`. In tables of release 0.1.0 they are the user's."""
    return is_grade_table(columns) and (KIND_SOURCE in columns or ("kind", "evidence") in pairwise(columns))


def is_key_column(name: str) -> bool:
    """Return whether the column `name` describes the question: its id, text, targets, reading text or maximum."""
    return bool(re.fullmatch(r"question|question_id|text|max_score|target(_[0-9]+)?", normalize_column_name(name)))


def get_target_columns(columns: Iterable[str]) -> list[str]:
    targets = (column for column in columns if re.fullmatch(r"target(_[0-9]+)?", column))
    return sorted(targets, key=lambda column: (len(column), column))


def is_blank_cell(cell: str) -> bool:
    """Test whether `cell`, which describes a question, is missing or only a dash."""
    return is_missing(cell.strip(" -–—"))


def group_cells_by_question(table: Table, column: str) -> Collection[set[str]]:
    """Return the distinct cells of `column` that are not blank, for each question that has any."""
    cells: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for _, row in table.rows:
        if not is_blank_cell(row[column]):
            cells[tuple(row.get(name, "") for name in ("question_id", "question", "target"))].add(row[column].strip())
    return cells.values()


def build_standard_table(
    grid: Grid, header_index: int, header: Sequence[str], required: Sequence[str], remedy: Text
) -> Table:
    """Like `build_table`, with unique standard columns, and with points unaffected by a cell's number format."""
    table = build_table(grid, header_index, header, required, remedy, STANDARD_COLUMN)
    for column in filter(_POINTS_COLUMN.fullmatch, table.headers):
        for _, row in table.rows:
            row[column] = get_exact_text(row[column])
    return table


def assemble_table(rows: Sequence[tuple[str, Row]], headers: Mapping[str, str]) -> Table:
    """Return a table of `rows` that differ in their columns. Columns that `headers` lacks go before the answer."""
    shapes = sorted(dict.fromkeys(tuple(row) for _, row in rows), key=len, reverse=True)
    columns = list(dict.fromkeys(column for shape in shapes for column in shape))
    if "answer" in columns:
        added = [column for column in columns if column not in (*headers, "answer", "label", "score")]
        columns = [column for column in columns if column not in added]
        answer_index = columns.index("answer")
        columns[answer_index:answer_index] = added
    blank_row = dict.fromkeys(columns, "")
    return Table(
        {column: headers.get(column, column) for column in columns},
        [(location, blank_row | row) for location, row in rows],
    )
