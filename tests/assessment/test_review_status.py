import math

import pandas as pd
import pytest
from grade_examples import edit_row, edit_workbook
from openpyxl import load_workbook

from cas_pipeline import grade
from cas_pipeline.assessment.grading.agreement import AgreementEstimate
from cas_pipeline.assessment.grading.target_agreement import parse_agreement
from cas_pipeline.assessment.outputs.review_status import describe_review_status

ANSWERS = pd.DataFrame(
    {
        "question": "Warum ist Lena nach Leipzig gezogen?",
        "target": "Sie hat dort eine Stelle gefunden.",
        "answer": ["Sie hat dort eine Stelle gefunden.", "Wegen der Arbeit.", "Wegen der Arbeit."],
    }
)


@pytest.mark.parametrize("value", [0.97, "0.97", "0,97", 97, "97", "97%", " 97 % ", "97,0%", None])
def test_the_agreement_is_a_share_or_a_percentage(value):
    assert parse_agreement(value) == 0.97


def test_the_limits_of_the_agreement_are_accepted():
    assert list(map(parse_agreement, [1, "100%", 0.5, 50])) == [1, 1, 0.5, 0.5]


@pytest.mark.parametrize("value", [0, 0.03, -0.97, 1.5, 101, "1%", "0.97%", "", "high", math.nan, math.inf, True, [1]])
def test_an_invalid_agreement_is_rejected(raises_code, value):
    with raises_code("invalid-agreement"):
        grade(ANSWERS, "de", agreement=value)


def test_the_status_names_the_next_step():
    assert describe_review_status(AgreementEstimate(0.9786, 0.95, 0.9999, 40, 20, 1200)) == [
        "Distinct answers: 1,200. Graded by you: 20. Under review: 40.",
        "Estimated agreement with your grading, if you grade all of those: 97.8% (90% interval: 95% to 99.9%).",
        "Next: in each row with a grade_next, correct score or put your initials into graded_by. Save, and rerun.",
    ]
    assert describe_review_status(AgreementEstimate(1, 1, 1, 0, 3, 3))[1:] == [
        "Estimated agreement with your grading: 100%.",
        "Finished: no answer needs your grade.",
    ]


def test_an_uncalibrated_pipeline_reports_no_agreement():
    lines = describe_review_status(AgreementEstimate(0.9, 0.8, 1, 0, 2, 3), is_calibrated=False)
    assert lines[1] == "This pipeline cannot estimate its agreement."


def test_the_python_result_has_the_estimate():
    estimate = grade(ANSWERS, "de").attrs["estimate"]
    assert (estimate["distinct_count"], estimate["graded_count"], estimate["remaining_count"]) == (2, 0, 1)
    assert estimate["lower"] <= estimate["agreement"] <= estimate["upper"] <= 1


def test_the_command_and_the_workbook_show_the_status_of_each_run(command, tmp_path):
    ANSWERS.to_csv(tmp_path / "answers.csv", index=False)
    path, line = tmp_path / "out/grades.xlsx", "grade answers.csv --language de --out out --agreement 95%"
    _, output = command(line)
    status = [text for (text,) in load_workbook(path)["status"].values]
    assert "\n".join(status[1:]) in output and "Under review: 1." in output and "Next: in each row" in output

    edit_row(path, 1, score=1)
    with edit_workbook(path) as workbook:
        workbook["status"]["C1"], workbook["status"].title = "checked on Monday", "Stand"
    _, output = command(line)
    workbook = load_workbook(path)
    assert workbook.sheetnames == ["grades", "Stand"] and workbook["Stand"]["C1"].value == "checked on Monday"
    assert workbook["Stand"]["A4"].value == "Finished: no answer needs your grade."
    assert "Graded by you: 1. Under review: 0." in output
