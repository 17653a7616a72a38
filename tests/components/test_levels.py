"""The levels of a question's scale, and the grades that `standard` predicts on them."""

import pandas as pd
import pytest

from cas_components.grader_models.levels import LevelIndex, StatedScale, read_stated_scale
from cas_pipeline import grade
from cas_pipeline.layers.rubric import Criterion, RubricLevel


@pytest.mark.parametrize(
    ("scale", "used_shares", "has_labels", "expected"),
    [
        (StatedScale(4), [1], False, (0, 0.25, 0.5, 0.75, 1)),
        (StatedScale(2), [0.75], False, (0, 0.5, 0.75, 1)),
        (StatedScale(1), [0.25], False, (0, 0.25, 1)),
        (StatedScale(10, (0.3, 1.0)), [0.5], False, (0, 0.3, 0.5, 1)),
        (StatedScale(4), [0, 1], True, (0, 1)),
        (StatedScale(100), [0.5], False, ()),
    ],
)
def test_levels_come_from_the_key_and_from_the_teachers_grades(scale, used_shares, has_labels, expected):
    index = LevelIndex([("Q", share) for share in used_shares], {"Q": scale}, has_labels, max_level_count=21)
    assert index.get_levels("Q", scale) == expected


def test_half_points_on_one_scale_do_not_enter_another():
    index = LevelIndex([("Q", 0.75)], {"Q": StatedScale(2)}, False, max_level_count=21)
    assert index.get_levels("R", StatedScale(1)) == (0, 1)


def test_a_rubric_admits_its_levels_or_the_sums_of_its_criteria():
    assert read_stated_scale(4, [RubricLevel(1, "a"), RubricLevel(4, "b")], []).rubric_shares == (0.25, 1)
    assert read_stated_scale(4, [], [Criterion(1, 1, "a"), Criterion(2, 3, "b")]).rubric_shares == (0, 0.25, 0.75, 1)


def test_partial_credit_and_top_marks_pass_for_a_question_with_only_graded_answers():
    contents = ["no idea about plants", "sunlight", "sunlight and water", "sunlight, water and carbon dioxide"]
    frames = [
        f"{subject} {verb}"
        for subject in ("They", "Plants", "Trees", "All of them")
        for verb in ("need", "use", "take", "want", "absorb")
    ]
    rows = [
        {"answer": f"{frame} {content}.", "score": None if index % 4 == 0 else points, "points": points}
        for index, frame in enumerate(frames)
        for points, content in enumerate(contents)
    ]
    grades = grade(pd.DataFrame(rows).assign(question="What does a plant need?", max_score=3), "en")
    predicted = grades[grades.graded_by == "model"]
    assert predicted.score.tolist() == predicted.points.astype(float).tolist()
    assert set(predicted[~predicted.review].score) == {0, 1, 2, 3}


def test_only_the_answers_to_a_question_with_nothing_to_grade_by_fail():
    table = pd.DataFrame({"question": ["Why?", "Who?"], "target": ["", "Tom"], "answer": ["Because it rains.", "Tom"]})
    grades = grade(table, "en")
    assert (grades.score.isna().tolist(), grades.review.tolist()) == ([True, False], [True, False])
    assert "no target, no rubric" in grades.error[0]
