"""Print the table of docs/rubrics.md: how `standard` decides the criteria of model-written cases without training."""

import argparse
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from cas_pipeline import process
from cas_pipeline.assessment.data.answers import Answer, Question, RubricItem
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.layers.rubric import CriterionEstimate

CASES = Path(__file__).with_name("criteria_cases.toml")


def parse_answer(markup: str) -> tuple[str, dict[int, range]]:
    """Return the text of an answer, and the offsets of the words that meet each criterion."""
    text, open_spans, spans = "", [], {}
    for part in re.split(r"(\[\d: |\])", markup):
        if part.startswith("["):
            open_spans.append((int(part[1]), len(text)))
        elif part == "]":
            number, begin = open_spans.pop()
            spans[number] = range(begin, len(text))
        else:
            text += part
    return text, spans


def decide_criteria(case: dict) -> Iterator[dict]:
    """Yield one row for each answer and criterion of a question."""
    question = Question(case["text"], (), criteria=tuple(RubricItem(1, text) for text in case["criteria"]))
    parsed = list(map(parse_answer, case["answers"]))
    cases = [create_answer_cas(Answer("1", question, text), case["language"]) for text, _ in parsed]
    for cas, (text, spans) in zip(process("standard", cases, case["language"]), parsed, strict=True):
        for estimate in cas.select(CriterionEstimate):
            expected, actual = set(spans.get(estimate.criterion.number, ())), set(range(estimate.begin, estimate.end))
            yield {
                "language": case["language"],
                "answer": text,
                "criterion": estimate.criterion.description,
                "expected": bool(expected),
                "met": estimate.probability > 0.5,
                "probability": estimate.probability,
                "span": estimate.text,
                "overlap": len(expected & actual) / (len(expected | actual) or 1),
            }


def print_row(title: str, rows: pd.DataFrame) -> None:
    is_right, found = rows.met == rows.expected, rows[rows.met & rows.expected]
    shares = (
        is_right.mean(),
        len(found) / rows.met.sum(),
        len(found) / rows.expected.sum(),
        is_right.groupby(rows.answer).all().mean(),
        found.overlap.mean(),
    )
    print(f"| {title} | {len(rows)} | {' | '.join(f'{share:.2f}' for share in shares)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["development", "test"])
    parser.add_argument("--errors", action="store_true", help="list the wrong decisions and the poor spans")
    arguments = parser.parse_args()
    cases = [case for case in tomllib.loads(CASES.read_text("utf-8"))["questions"] if case["split"] == arguments.split]
    rows = pd.DataFrame(row for case in cases for row in decide_criteria(case))
    print("| cases | decisions | accuracy | precision | recall | answers with all right | span overlap |")
    for language, language_rows in rows.groupby("language"):
        print_row(f"{arguments.split}, {language}", language_rows)
    print_row(arguments.split, rows)
    if arguments.errors:
        print(rows[(rows.met != rows.expected) | (rows.met & (rows.overlap < 0.5))].to_csv(sep="|", index=False))


if __name__ == "__main__":
    main()
