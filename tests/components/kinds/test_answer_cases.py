"""Grades whole files of model-written, model-labelled cases with the default settings."""

from pathlib import Path

import pandas as pd
import pytest

from cas_pipeline import grade

CASES_DIRECTORY = Path(__file__).resolve().parents[2] / "cases" / "answers"


def read_cases(path):
    cases = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "language" not in cases:
        cases["language"] = "en" if path.stem.endswith("-en") else "de"
    return cases.assign(file=path.stem)


def grade_cases(cases):
    """Return the model's grades, with the columns `expected`, `file` and `is_right`."""
    parts = []
    for language, rows in cases.groupby("language"):
        grades = grade(rows.drop(columns=["expected", "fault_class", "language", "file"], errors="ignore"), language)
        parts.append(grades.assign(expected=rows.expected.astype(float).to_numpy(), file=rows.file.to_numpy()))
    grades = pd.concat(parts, ignore_index=True)
    return grades.assign(is_right=(grades.score - grades.expected).abs() < 0.01).query("graded_by == 'model'")


@pytest.fixture(scope="module")
def untrained_grades():
    paths = sorted(path for path in CASES_DIRECTORY.glob("*.csv") if path.stem != "terms-de")
    cases = pd.concat(map(read_cases, paths), ignore_index=True).drop(columns=["score", "student"])
    return grade_cases(cases.fillna({"max_score": "1"}).fillna(""))


def list_answers(grades):
    return grades[["target", "answer", "score"]].values.tolist()


def test_no_wrong_grade_skips_review(untrained_grades):
    assert len(untrained_grades) > 900
    assert list_answers(untrained_grades.query("not is_right and not review")) == []


def test_most_answers_to_closed_kinds_are_right_without_review(untrained_grades):
    closed = untrained_grades.query("kind != 'meaning' and not file.str.startswith('school')")
    assert len(closed) > 250
    assert (closed.is_right & ~closed.review).mean() >= 0.9


@pytest.mark.parametrize("file", ["contradictions-en", "full-marks-in-review-en", "wrong-passes-de", "wrong-passes-en"])
def test_proposed_points_are_right_even_under_review(untrained_grades, file):
    grades = untrained_grades[untrained_grades.file == file]
    assert len(grades) > 0
    assert list_answers(grades.query("not is_right")) == []


@pytest.mark.parametrize(
    "answer",
    ["Sesin yayılması için maddesel ortam gerekmez.", "the quantity demanded doesnt fall when the price rises"],
)
def test_the_negated_words_of_a_target_do_not_earn_all_points(untrained_grades, answer):
    [score] = untrained_grades[untrained_grades.answer == answer].score
    assert score <= 1


def test_ten_graded_answers_make_no_other_grade_worse(untrained_grades):
    after = grade_cases(read_cases(CASES_DIRECTORY / "loop-after-ten.csv"))
    before = untrained_grades.query("file == 'loop-after-ten' and answer in @after.answer")
    assert list_answers(after.query("not is_right and not review")) == []
    assert set(after.query("not is_right").answer) <= set(before.query("not is_right").answer)
    assert len(after.query("expected > 0 and score == 0")) <= len(before.query("expected > 0 and score == 0"))
