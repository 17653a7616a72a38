import json

import numpy as np
import pandas as pd
import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st

from cas_components.grader_models.priors import read_priors
from cas_pipeline import evaluate, features, grade, process, train
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas, split_point_marks
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.layers.assessment import Grade, TargetPart

PLANTS = "What do plants need for photosynthesis?"


def create_table(question, target, answers, **columns):
    return pd.DataFrame({"question": question, "target": target, "answer": answers, **columns})


@pytest.fixture
def graded():
    return pd.read_csv(EXAMPLE, dtype=str).dropna(subset="label").reset_index(drop=True)


def test_untrained_grades_are_mostly_correct_and_errors_go_to_review(graded):
    result = grade(graded.drop(columns="label"), "de")
    is_correct = (result.label == "correct") == (graded.label == "richtig")
    assert set(result.label) == {"correct", "incorrect"}
    assert is_correct.mean() > 0.8
    assert result.review[~is_correct].all()


def test_every_target_counts():
    rows = create_table("Why is the lamp off?", "The battery is empty.", ["A wire is broken."])
    assert grade(rows, "en").label[0] == "incorrect"
    assert grade(rows.assign(target_2="One of the wires is broken."), "en").label[0] == "correct"


@pytest.mark.parametrize(
    ("text", "plain_text", "marks"),
    [
        ("Licht (0,5 P) und Wasser [1 Punkt].", "Licht und Wasser.", [(5, 0.5), (16, 1.0)]),
        ("a (je 0.25-0.5 P) b (½ pt)", "a b", [(1, 0.5), (3, 0.5)]),
        ("In (1914) at (3 pm), f(2p) = 1", "In (1914) at (3 pm), f(2p) = 1", []),
    ],
)
def test_marks_are_removed_from_a_target(text, plain_text, marks):
    assert split_point_marks(text) == (plain_text, marks)


@given(st.text(st.sampled_from("ab (1.,P)[]"), max_size=30))
def test_mark_offsets_are_sorted_and_inside_the_text(text):
    plain_text, marks = split_point_marks(text)
    assert [offset for offset, _ in marks] == sorted(offset for offset, _ in marks if 0 <= offset <= len(plain_text))


@pytest.mark.parametrize(
    ("target", "parts"),
    [
        ("Note this. They need light (1 P) and water (2 P).", [("They need light", 1), ("and water", 2)]),
        ("(1 P) bright light, (2 P) fresh water", [("bright light", 1), ("fresh water", 2)]),
        ("Leaves absorb light, and roots draw water.", [("Leaves absorb light", 0), ("and roots draw water", 0)]),
    ],
)
def test_a_target_is_split_into_parts(target, parts):
    [cas] = process(
        "standard", [create_answer_cas(Answer("1", Question(PLANTS, (Target("1", target),)), "Light"), "en")], "en"
    )
    assert [(part.text, part.points) for part in cas.get_view("target").select(TargetPart)] == parts
    assert len(cas.select(Grade)) == 1


def test_marks_give_partial_credit_by_part():
    target = "Sunlight (2 P), water (1 P) and carbon dioxide (1 P)."
    answers = ["Water, sunlight and carbon dioxide.", "They need sunlight and water.", "Only water.", "A good teacher."]
    result = grade(create_table(PLANTS, target, answers, max_score=4), "en")
    assert result.score.tolist() == [4, 3, 1, 0]
    assert "carbon dioxide" in result.missing[1] and "water" not in result.missing[1]


def test_a_few_examples_generalize_beyond_the_target():
    training = {
        "They need the sun to shine.": "correct",
        "Sun.": "correct",
        "The sun is needed.": "correct",
        "They need soil.": "incorrect",
        "Fertiliser and love.": "incorrect",
    }
    new = ["They need a lot of sun.", "They need a lot of soil."]
    assert grade(create_table(PLANTS, "Radiant energy.", new), "en").label.tolist() == ["incorrect", "incorrect"]
    result = grade(create_table(PLANTS, "Radiant energy.", [*new, *training], label=["", "", *training.values()]), "en")
    assert result.label[:2].tolist() == ["correct", "incorrect"]


def test_examples_that_are_all_correct_do_not_make_everything_correct():
    rows = create_table(
        PLANTS, "Light and water.", ["Water and light", "light, water", "Cats."], label=["richtig"] * 2 + [""]
    )
    assert grade(rows, "en").label[2] == "falsch"


@pytest.mark.slow
def test_points_are_learned(shared):
    answers = [
        answer for answer in read_answers([shared / "corpora/mohler2011"], "en") if answer.question.id.startswith("1.")
    ]
    cells = [(a.question.text, a.question.targets[0].text, a.text, a.judgement.score, a.max_score) for a in answers]
    rows = pd.DataFrame(cells, columns=["question", "target", "answer", "score", "max_score"])
    trained, untrained = (evaluate(rows, "en", cv=cv, workers=1).metrics["standard"] for cv in (3, "none"))
    assert trained["pearson"] > max(untrained["pearson"], 0.7) and trained["rmse"] < untrained["rmse"]


@pytest.mark.slow
def test_a_model_equals_direct_training_and_reproduces_training_grades(graded, tmp_path):
    known, new = graded[graded.index % 4 > 0][:30], graded[graded.index % 4 == 0].drop(columns="label")
    first = train(known[:20], "de", out=tmp_path / "first").model
    model = train(known[20:], model=first, out=tmp_path / "model").model
    columns = ["label", "score", "confidence", "review"]
    direct = grade(pd.concat([new, known]), "de")[: len(new)]
    assert grade(new, model=model, workers=1)[columns].equals(direct[columns])
    duplicate = known[:1].assign(label="falsch")
    relabelled_model = train(pd.concat([duplicate, known[1:]]), "de", out=tmp_path / "relabelled_model").model
    assert grade(duplicate.drop(columns="label"), model=relabelled_model)[columns].values.tolist() == [
        ["falsch", 0, 1, False]
    ]


def test_priors_are_plain_numbers_and_can_be_replaced(tmp_path, raises_code):
    *_, prior = read_priors(None)
    assert prior.weights.keys() < set(features(create_table(PLANTS, "Light.", ["Sun"]), "en").columns)
    (tmp_path / "own.json").write_text(json.dumps([prior.model_dump() | {"intercept": 9}]))
    rows = create_table("Why do plants bend?", "They grow towards the light.", ["They have a good teacher."])
    assert grade(rows, "en", settings={"grader/priors": tmp_path / "own.json"}).label[0] == "correct"
    with raises_code("missing-prior-features"):
        train(rows.assign(label="correct"), "en", out=tmp_path / "model", settings={"grader/use": "ComicFeatures"})


def test_overlap_ignores_order_and_demotes_given_words():
    answers = ["water, light", "Plants need photosynthesis.", "light"]
    result = features(create_table(PLANTS, "Plants need light and water.", answers), "en")["overlap.recall.new"]
    assert result[0] > 0.75 > result[2] > 0.25 > result[1] > 0
    assert np.isfinite(features(create_table(PLANTS, "?", ["", "…", "x"]), "en").select_dtypes("number")).all().all()


SUGAR = "Plants use sunlight to make sugar by photosynthesis."
MARKED = "Sunlight (2 P) and water (1 P)"


def test_a_confident_label_with_an_uncertain_score_goes_to_review():
    training = [f"Plants make sugar in {count} ways." for count in range(12)]
    result = grade(
        create_table(PLANTS, SUGAR, ["Bananas are tasty.", *training], max_score=10, score=[None, *[2, 5, 9] * 4]), "en"
    )
    assert result.review[0]


def test_one_partial_grade_does_not_raise_an_unrelated_answer():
    rows = create_table(
        PLANTS, SUGAR, ["Bananas are tasty.", "They use sunlight for sugar."], max_score=10, score=[None, 8]
    )
    assert grade(rows, "en").score[0] < 4


def test_one_example_does_not_make_the_negated_target_correct():
    answers = ["Plants do not use sunlight to make sugar by photosynthesis.", "They make sugar with sunlight."]
    assert grade(create_table(PLANTS, SUGAR, answers, label=["", "correct"]), "en").score[0] == 0


def test_marks_apply_despite_other_graded_questions_and_respect_negation():
    marked = create_table(PLANTS, MARKED, ["sunlight", "water", "water but not sunlight"], max_score=3)
    other = create_table("Who purrs?", "Cats.", ["A cat", "Dogs"], label=["correct", "incorrect"], max_score=1)
    assert (
        grade(marked, "en").score.tolist()[:2] == grade(pd.concat([marked, other]), "en").score.tolist()[:2] == [2, 1]
    )
    assert grade(marked, "en").score[2] <= 1


def test_the_target_keeps_its_points_despite_a_lowercase_variant():
    result = grade(create_table("The symbol of magnesium?", "Mg", ["Mg", "mg"], score=[None, 0]), "en")
    assert (result.score[0], result.review[0]) == (1, True)


def test_a_priors_file_of_release_0_1_0_is_read(tmp_path):
    (path := tmp_path / "priors.json").write_text('[{"intercept": 1, "targets": 2, "weights": {}, "nothing": -3}]')
    [prior] = read_priors(path)
    assert (prior.target_count_weight, prior.no_overlap_logit) == (2, -3)
