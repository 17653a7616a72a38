import pandas as pd
import pytest

from cas_pipeline.assessment.data.labels import LabelSet, find_equivalent_label, parse_label_shares
from cas_pipeline.assessment.readers import read_answers


def read_judgements(*grades, max_score=1, **options):
    """Read (label, score) pairs as a table, and return the completed pairs."""
    frame = pd.DataFrame(grades, columns=["label", "score"]).assign(question="Q", target="T", answer="A")
    answers = read_answers([frame.assign(max_score=max_score)], "de", **options)
    return [(answer.judgement.label, answer.judgement.score) if answer.judgement else None for answer in answers]


@pytest.mark.parametrize(
    ("label", "share"),
    [
        *[(label, 1) for label in ("Richtig", "DOĞRU", "dogru", "TRUE", "r", "1.0", "richtig.")],
        *[(label, 0.5) for label in ("Partially_correct", "teilweise  richtig", "KISMEN DOĞRU", "0,5")],
        *[(label, 0) for label in ("YANLIŞ", "falsch", "contradictory", "non_domain", "0")],
        ("gut", None),
    ],
)
def test_known_labels_have_a_share(label, share):
    assert LabelSet().get_share(label) == share


def test_spellings_of_one_label_are_one_class_and_contradictory_is_another():
    written = ["Richtig", "richtig", "richtig", " r", "correct", "incorrect", "F", "contradictory"]
    labels = [label for label, _ in read_judgements(*[(label, None) for label in written])]
    assert labels == 5 * ["richtig"] + 2 * ["incorrect"] + ["contradictory"]


def test_what_is_missing_is_derived_and_a_blank_is_not_a_zero():
    grades = read_judgements(("richtig", None), (None, 0), (None, 1), (None, None), max_score=4)
    assert grades == [("richtig", 4), ("falsch", 0), ("teilweise richtig", 1), None]


def test_scores_stay_within_the_labels_of_binary_data():
    grades = read_judgements(("doğru", None), ("yanlış", None), (None, 2), (None, 3), max_score=4)
    assert grades[2:] == [("yanlış", 2), ("doğru", 3)]


def test_an_unknown_label_takes_its_share_from_its_scores():
    assert read_judgements(("gut", 3), ("gut", 4), ("Gut", None), max_score=5)[2] == ("gut", 3.5)


def test_shares_from_the_user_add_labels_and_override_known_ones():
    shares = parse_label_shares(["2=1", "1 = 0,5"])
    assert read_judgements(("2", None), ("1", None), ("richtig", None), labels=shares) == [
        ("2", 1),
        ("1", 0.5),
        ("richtig", 1),
    ]


@pytest.mark.parametrize(
    ("grade", "code", "parameters"),
    [
        (("gut", None), "unknown-label", {"label": "gut"}),
        (("richtg", 1), "unknown-label", {"suggestion": "richtig"}),
        (("richtig", 0), "label-contradicts-score", {}),
        (("falsch", 1), "label-contradicts-score", {}),
        ((None, 3), "score-out-of-range", {"score": 3, "max_score": 1}),
        ((None, -1), "score-out-of-range", {"score": -1}),
        ((None, "1/2"), "invalid-number", {}),
    ],
)
def test_invalid_grades_are_rejected_with_their_row(raises_code, grade, code, parameters):
    with raises_code(code, **parameters) as raised:
        read_judgements(grade)
    assert "row 1" in str(raised.value)


@pytest.mark.parametrize("setting", ["gut", "gut=2", "=1", "gut=nan", "gut=viel"])
def test_an_invalid_share_is_rejected(setting, raises_code):
    with raises_code("invalid-label-share"):
        parse_label_shares([setting])


@pytest.mark.parametrize(
    ("used", "incorrect"),
    [
        ([], "incorrect"),
        (["richtig"], "falsch"),
        (["contradictory", "contradictory", "Incorrect", "correct"], "Incorrect"),
        (["contradictory", "correct"], "incorrect"),
        (["plagiarised", "non"], "non"),
    ],
)
def test_an_empty_answer_gets_the_datas_word_for_incorrect(used, incorrect):
    assert LabelSet(used=used).incorrect == incorrect


def test_a_label_is_matched_to_a_models_classes_by_meaning():
    classes = ["contradictory", "Incorrect", "Correct"]
    matched = [find_equivalent_label(label, classes) for label in ("falsch", "DOĞRU", "teilweise")]
    assert matched == ["Incorrect", "Correct", "teilweise"]
