from pathlib import Path

import pandas as pd
import pytest

from cas_pipeline.assessment.experiments.synthetic import synthesize
from cas_pipeline.assessment.readers import read_answers

PHRASINGS = Path(__file__).resolve().parents[2] / "examples/myosin/phrasings.csv"
SMALL = pd.DataFrame(
    [("", "T", "Myosin", "richtig", "Es klebt"), ("Q", "", "myosin", "falsch", "Es fällt ab!")],
    columns=["Question", "Target", "Concept", "Label", "Statement"],
)


def get_statement_lines(frame):
    return [line for cell in frame.gold_statements for line in cell.splitlines()]


def test_an_answer_is_a_row_of_an_answer_table():
    assert synthesize(SMALL, "de", answers=1, error_level=0).to_dict("records") == [
        {
            "id": "synthetic-1",
            "question": "Q",
            "target": "T",
            "answer": "Es klebt.",
            "label": "correct",
            "gold_statements": "correct Myosin: Es klebt.",
            "origin": "synthetic",
        }
    ]


def test_each_answer_has_a_statement_on_every_concept_and_reads_back(tmp_path):
    synthesize(PHRASINGS, "en", error_level=0.3, out=tmp_path / "answers.csv")
    answers = read_answers([tmp_path / "answers.csv"], "en")
    for answer in answers:
        assert " ".join(answer.text[statement.begin : statement.end] for statement in answer.statements) == answer.text
        assert sorted(statement.concept for statement in answer.statements) == ["ADP", "ATP", "ETC", "myosin"]
        assert (answer.judgement.label == "correct") == all(statement.correct for statement in answer.statements)
    assert sum(not statement.correct for answer in answers for statement in answer.statements) == pytest.approx(
        1200, rel=0.06
    )
    assert len({tuple(statement.concept for statement in answer.statements) for answer in answers}) == 24


def test_training_and_test_share_no_phrasing_whatever_the_seed_and_the_order():
    reversed_table = pd.read_csv(PHRASINGS)[::-1]
    training = set(get_statement_lines(synthesize(PHRASINGS, "en", error_level=0.5, part="training", seed=1)))
    test = set(get_statement_lines(synthesize(reversed_table, "en", error_level=0.5, part="test", seed=2)))
    assert (len(training), len(test), training & test) == (80, 80, set())


def test_the_seed_determines_the_answers():
    first, repeated, other = (synthesize(PHRASINGS, "en", answers=5, error_level=0.5, seed=seed) for seed in (1, 1, 2))
    assert get_statement_lines(first) == get_statement_lines(repeated) != get_statement_lines(other)


@pytest.mark.parametrize(
    ("table", "options", "code", "detail"),
    [
        (SMALL, {"error_level": 20}, "invalid-error-level", "20"),
        (SMALL, {"answers": 0}, "invalid-answer-count", "0"),
        (SMALL, {"part": "train"}, "unknown-part", "training"),
        (SMALL, {"part": "test"}, "too-few-phrasings", " correct .*'Myosin'"),
        (SMALL, {"out": "answers.xlsx"}, "invalid-output-suffix", "answers.xlsx"),
        (SMALL.assign(Label="teilweise"), {}, "invalid-phrasing-label", "row 1"),
        (SMALL.assign(Statement="Es klebt"), {}, "duplicate-phrasing", "row 2.*row 1"),
        (SMALL.assign(Concept=""), {}, "incomplete-phrasing", "row 1"),
        (SMALL.assign(Target=""), {}, "empty-column", "'target'"),
        (SMALL.drop(columns="Concept"), {}, "missing-column", "'concept'"),
        ("absent.csv", {}, "unreadable-file", "absent.csv"),
    ],
)
def test_invalid_input(raises_code, table, options, code, detail):
    with raises_code(code) as raised:
        synthesize(table, "de", **{"error_level": 0.5} | options)
    assert raised.match(detail)
