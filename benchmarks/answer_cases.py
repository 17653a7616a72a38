"""Print the table of docs/kinds/README.md: how files of answers with an `expected` score are graded by default."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from cas_pipeline import grade

LANGUAGES = ("de", "en", "tr")
SCORE_TOLERANCE = 0.01
UNUSED_COLUMNS = ["expected", "fault_class", "language"]


def grade_file(path: Path) -> Iterator[pd.DataFrame]:
    """Yield the grades for each language: that of the column `language`, else of the file name, else German."""
    cases = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "expected" not in cases:
        return
    if "language" not in cases:
        cases["language"] = next((code for code in LANGUAGES if path.stem.endswith(f"-{code}")), "de")
    for language, rows in cases.groupby("language"):
        grades = grade(rows.drop(columns=UNUSED_COLUMNS, errors="ignore"), language)
        grades["file"], grades["expected"] = path.name, rows.expected.astype(float).to_numpy()
        grades["is_right"] = (grades.score - grades.expected).abs() <= SCORE_TOLERANCE
        yield grades[grades.graded_by == "model"]


def print_row(title: str, grades: pd.DataFrame) -> None:
    closed = grades[grades.kind != "meaning"]
    counts = (
        len(grades),
        grades.is_right.sum(),
        (~grades.is_right & ~grades.review).sum(),
        len(closed),
        (closed.is_right & ~closed.review).sum(),
    )
    print(f"| {title} | {' | '.join(map(str, counts))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="CSV files with a column expected")
    parser.add_argument("--out", type=Path, help="a CSV file for all grades")
    arguments = parser.parse_args()
    grades = pd.concat([part for path in arguments.files for part in grade_file(path)], ignore_index=True)
    print("| cases | answers | right score | wrong without review | closed kind | of those, right without review |")
    print("|---|--:|--:|--:|--:|--:|")
    for file_name, file_grades in grades.groupby("file"):
        print_row(str(file_name), file_grades)
    print_row("all", grades)
    if arguments.out:
        grades.to_csv(arguments.out, index=False)


if __name__ == "__main__":
    main()
