import pandas as pd
import pytest
from grade_examples import write_tables

from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import save_cas
from cas_pipeline.layers.ontology import GoldStatement

ANSWER = "They will fall off.\nThe  chain stops, so it stops. No ATP is made."


def read_marked_answer(cell):
    frame = pd.DataFrame({"question": "Q", "target": "T", "answer": [ANSWER], "Gold statements": cell})
    return read_answers([frame], "en")[0]


def get_gold_annotations(answer):
    return [
        (statement.correct, statement.concept, statement.text)
        for statement in create_answer_cas(answer, "en").select(GoldStatement)
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("incorrect myosin: They will fall off", (False, "myosin", "They will fall off")),
        ("RICHTIG electron transport chain: the chain stops", (True, "electron transport chain", "The  chain stops")),
        ('nicht richtig CHEBI:15422: "No ATP"', (False, "CHEBI:15422", "No ATP")),
        ("doğru ATP:is made.", (True, "ATP", "is made.")),
    ],
)
def test_a_line_marks_the_words_that_it_quotes(line, expected):
    assert get_gold_annotations(read_marked_answer(line)) == [expected]


def test_a_repeated_line_marks_the_next_occurrence():
    assert [
        statement.begin for statement in read_marked_answer("correct ETC: stops\n\ncorrect ETC: stops").statements
    ] == [31, 44]


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("incorrect myosin", "invalid-gold-statement"),
        ("myosin: They will fall off", "invalid-gold-statement"),
        ("partially correct myosin: They will fall off", "invalid-gold-statement"),
        ("incorrect myosin: They drop", "quote-not-in-answer"),
        ("correct ATP: No ATP\ncorrect ATP: No ATP", "duplicate-gold-statement"),
    ],
)
def test_an_invalid_line_is_reported_with_its_row(raises_code, cell, code):
    with raises_code(code) as raised:
        read_marked_answer(cell)
    assert raised.value.file == "DataFrame, row 1"


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx"])
def test_statements_pass_through_a_stored_cas_and_a_grade_table(tmp_path, name):
    original = read_marked_answer("correct ATP: No ATP is made\nincorrect myosin: off. The chain")
    save_cas(create_answer_cas(original, "en"), tmp_path / "1.xmi")
    [stored] = read_answers([tmp_path / "1.xmi"], "en")
    write_tables(build_grade_rows([stored], [GradePrediction("correct", 1.0, 0.9)]), tmp_path)
    [reread] = read_answers([tmp_path / name], "en")
    expected = [(False, "myosin", "off.\nThe  chain"), (True, "ATP", "No ATP is made")]
    assert get_gold_annotations(original) == get_gold_annotations(stored) == get_gold_annotations(reread) == expected
