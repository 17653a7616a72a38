"""The effect of the safeguards on the grades of the standard pipeline."""

from functools import cache
from itertools import product

import pytest
from guard_examples import read_safeguard_cases
from pandas import DataFrame

from cas_pipeline import grade
from cas_pipeline.assessment.grading.review import ReviewReason

DIAGNOSES = {"correct", "missing concept", "extra concept", "blend", "contradiction", "non-answer"}


def grade_rows(rows, language):
    return grade(DataFrame(rows), language, pipeline="standard")


def grade_answers(question, target, answers, language="en", teacher_grades=None):
    labels = dict.fromkeys(answers) | (teacher_grades or {})
    rows = [
        {"question": question, "target": target, "answer": answer, "label": label} for answer, label in labels.items()
    ]
    return grade_rows(rows, language).set_index("answer")


@cache
def grade_all_cases(language, is_trained):
    """If `is_trained`, the teacher has graded a copy of the target and two wrong answers to each question."""
    rows = []
    for case in (case for case in read_safeguard_cases() if case.language == language):
        task = {"question": case.question, "target": case.target, "text": case.text}
        rows += [task | {"answer": answer, "expected": kind} for answer, kind in case.expected.items()]
        examples = {f"{case.target} Ok.": "correct", "Banane": "incorrect", "Tennis, Pizza": "incorrect"}
        rows += [task | {"answer": answer, "label": label} for answer, label in examples.items() if is_trained]
    return grade_rows(rows, language).query("graded_by == 'model'")


for_each_language_and_training = pytest.mark.parametrize(
    ("language", "is_trained"),
    [
        pytest.param(language, is_trained, marks=pytest.mark.slow if is_trained or language != "de" else ())
        for language, is_trained in product(("de", "en", "tr"), (False, True))
    ],
)


@for_each_language_and_training
def test_no_answer_with_a_finding_is_correct_without_review(language, is_trained):
    wrong = grade_all_cases(language, is_trained).query("expected not in ('same', 'open', 'unsure')")
    assert len(wrong) > 50
    assert wrong.query("label == 'correct' and not review").answer.tolist() == []


@for_each_language_and_training
def test_a_restatement_is_correct(language, is_trained):
    same = grade_all_cases(language, is_trained).query("expected == 'same'")
    assert same.query("label != 'correct' or score < 1").answer.tolist() == []
    assert is_trained or not same.query("answer == target").review.any()


@for_each_language_and_training
def test_a_non_answer_gets_no_points_and_needs_no_review(language, is_trained):
    rows = grade_all_cases(language, is_trained).query("expected in ('empty', 'ignorance')")
    assert set(zip(rows.score, rows.review, rows.diagnosis, strict=True)) == {(0, False, "non-answer")}


@for_each_language_and_training
def test_every_answer_has_a_diagnosis_and_lacks_only_words_of_its_target(language, is_trained):
    for row in grade_all_cases(language, is_trained).itertuples():
        assert row.diagnosis in DIAGNOSES
        assert all(phrase in row.target for phrase in (row.missing or "").split("; "))


def test_a_clear_case_is_incorrect_without_review():
    result = grade_answers("Why does the bulb light?", "The circuit is closed.", ["The circuit is not closed."])
    assert set(zip(result.label, result.review, result.diagnosis, strict=True)) == {
        ("incorrect", False, "contradiction")
    }


def test_a_reversed_or_negated_training_answer_needs_review():
    teacher_grades = dict.fromkeys(
        ["The tea gives energy to the spoon", "Energy moves from the tea into the spoon", "Metal conducts energy well"],
        "correct",
    ) | dict.fromkeys(["It is shiny", "Because of gravity"], "incorrect")
    altered = ["The spoon gives energy to the tea", "The tea gives no energy to the spoon"]
    question, target = "Why does a spoon in tea get warm?", "Heat is conducted from the hot tea to the cold spoon."
    result = grade_answers(question, target, [*altered, "The tea gives its energy to the spoon"], "en", teacher_grades)
    assert result.index[result.review_reason == ReviewReason.ALTERED_EXAMPLE.value].tolist() == altered


def test_a_teachers_grade_overrules_the_safeguards():
    teacher_grades = {"1918": "correct", "1914": "incorrect"}
    result = grade_answers(
        "When did the war begin?", "It began in 1914.", ["1918 ", "1914 "], teacher_grades=teacher_grades
    )
    assert result.query("graded_by == 'model'").label.tolist() == ["correct", "incorrect"]


def test_not_knowing_goes_to_review_where_the_target_does_not_know_either():
    assert grade_answers("Who stole the ring?", "We do not know.", ["I don't know"]).review.all()


def test_unmet_parts_are_missing_as_a_whole():
    target = "Das Herz pumpt das Blut (1 P). Die Lunge nimmt Sauerstoff auf (1 P)."
    result = grade_answers("Was leisten die Organe?", target, ["Das Herz pumpt das Blut."], "de")
    assert result[["diagnosis", "missing"]].values.tolist() == [["missing concept", "Die Lunge nimmt Sauerstoff auf"]]


def test_missing_words_are_joined_into_phrases():
    target = "The tilt of the axis changes the angle of the sunlight."
    result = grade_answers("Why are there seasons?", target, ["Something changes."])
    assert result.missing.tolist() == ["tilt of the axis; angle of the sunlight"]
