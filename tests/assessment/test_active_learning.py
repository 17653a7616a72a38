import pandas as pd
import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from cas_pipeline import grade
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.data.normalization import Tolerance, normalize_answer
from cas_pipeline.assessment.grading.active_learning import rank_answers
from cas_pipeline.assessment.grading.alignment import AnswerAlignment
from cas_pipeline.assessment.grading.duplicates import propagate_grades
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.readers import read_answers

UNCERTAIN = GradePrediction("richtig", 1, 0.6, ReviewReason.LOW_CONFIDENCE)
NEAR_DUPLICATES = ["Tom fand ein altes Fahrrad.", "tom fand ein altes Fahrrad", "Tom fand, ein altes Fahrrrad!"]
DISTINCT_ANSWERS = [
    "Tom fand kein altes Fahrrad.",
    "Tim fand ein altes Fahrrad.",
    "Tom fand elf altes Fahrrad.",
    "Ein Fahrrad.",
]


def create_answers(*answers, **columns):
    return read_answers([pd.DataFrame({"question": "Q", "target": "T", "answer": answers} | columns)], "de")


def list_ranked_texts(answers, predictions):
    results = rank_answers(answers, predictions, [answer.text for answer in answers])
    ranked = sorted(
        (result.grade_next, answer.text) for answer, result in zip(answers, results, strict=True) if result.grade_next
    )
    return [text for _, text in ranked]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1,5 m", "15 m"),
        ("-3", "3"),
        (".5", "5"),
        ("5!", "5"),
        ("CO", "Co"),
        ("3 MW", "3 mW"),
        ("(a+b)*character", "a+b*character"),
    ],
)
def test_signs_and_capitals_that_carry_meaning_keep_answers_apart(first, second):
    assert normalize_answer(first, Tolerance.PUNCTUATION) != normalize_answer(second, Tolerance.PUNCTUATION)


def test_large_groups_rank_first_and_similar_answers_rank_lower():
    answers = create_answers("rote Rosen", "im kalten Winter", "Im kalten Winter.", "im sehr kalten Winter", "sicher")
    predictions = [UNCERTAIN] * 4 + [GradePrediction("richtig", 1, 0.99)]
    assert list_ranked_texts(answers, predictions) == ["im kalten Winter", "rote Rosen", "im sehr kalten Winter"]


def test_a_question_without_grades_comes_first_and_a_graded_group_never():
    answers = create_answers(
        "Hund", "hund", "Katze", "Maus", question=["Q", "Q", "Q", "R"], label=["falsch", "", "", ""]
    )
    assert list_ranked_texts(answers, propagate_grades(answers, [UNCERTAIN] * 4, LabelSet())) == ["Maus", "Katze"]


def test_case_and_the_final_stop_count_only_if_the_teacher_distinguishes_them():
    texts = {"In Köln.": "falsch", "in köln": "", "Essen": "richtig", "essen": "falsch", "Essen ": "", "Essen.": ""}
    answers = create_answers(*texts, label=list(texts.values()))
    results = propagate_grades(answers, [UNCERTAIN] * len(answers), LabelSet.from_answers(answers))
    assert [(results[index].label, results[index].confidence) for index in (1, 4)] == [("falsch", 1), ("richtig", 1)]
    assert [result.review for result in results] == [False] * 5 + [True]


SPANS = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)).map(sorted).map(tuple), max_size=4)


@given(SPANS, SPANS)
def test_splitting_preserves_the_target_text(linked, missing):
    segments = AnswerAlignment("abcdefghi", [(span, span, "") for span in linked], missing).split_target()
    assert "".join(segment.text for segment in segments) == "abcdefghi"
    assert {character for segment in segments if segment.missing for character in segment.text} == {
        character for span in missing for character in "abcdefghi"[slice(*span)]
    }


def test_groups_and_totals_in_the_tables_and_the_report(tmp_path):
    question = {"question_id": "N", "question": "Was fand er?", "target": "Ein altes Fahrrad.", "student": "Ada"}
    inputs = [
        pd.DataFrame(question | {"answer": NEAR_DUPLICATES + DISTINCT_ANSWERS}),
        pd.read_csv(EXAMPLE, dtype=str)[:12],
    ]
    result = grade(inputs, "de", pipeline="comic", out=tmp_path)[:7]
    assert result.answer_group.fillna(0).tolist() == [1, 1, 1, 0, 0, 0, 0]
    attempts = pd.read_excel(tmp_path / "grades.xlsx", "totals")[["student", "score", "max_score", "N"]][:7]
    assert attempts.values.tolist() == [["Ada", score, 1, score] for score in result.score]
    page = html.parse(tmp_path / "report.html")
    assert len(page.xpath("//article[1]//tr[td]")) == 5
    assert page.xpath("string(//article[1]//td/details/summary)").startswith("2 more like it")
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    [row] = page.xpath("//tr[td/div[.='Weil die Mieten zu hoch waren.']]")
    assert "Stelle" in " ".join(row.xpath(".//div/u/text()"))
