"""The differences of answers that nearly equal a target, and the points and review that follow from them."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from comic_examples import EXAMPLE, create_answer
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_pipeline import grade, load_pipeline
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.assessment import FeatureSet, Grade
from cas_pipeline.layers.meaning import Difference, Restatement

ICE = "en", "Why does ice float?", "Ice is less dense than liquid water."
GASES = "en", "What do plants do in photosynthesis?", "They take in carbon dioxide and release oxygen."
PRIME = "en", "Define a prime number.", "A whole number greater than 1 that is divisible only by 1 and itself."
ATP = "en", "Which organelle makes most of a cell's ATP?", "The mitochondria produce most of the ATP."
CELLS = "en", "What do they do?", "Red blood cells carry oxygen (1 P). White blood cells fight infections (1 P)."
PLANTS = "en", "Explain what plants need.", "They need sunlight (1 P), water (1 P) and carbon dioxide (1 P)."
LIGHT = "en", "What do plants need to grow?", "They need light."
SQUARES = "en", "How are squares and rectangles related?", "Every square is a rectangle."
SHAPES = "en", "How are the shapes related?", "All squares are rectangles, but only some rectangles are squares."
ECLIPSE = "de", "Was passiert?", "Die Erde steht zwischen Sonne und Mond und wirft ihren Schatten auf den Mond."
ROTATION = "tr", "Gece ve gündüz nasıl oluşur?", "Dünya'nın kendi ekseni etrafında dönmesiyle oluşur."
MELTING = "de", "Was passiert beim Schmelzen?", "Ein fester Stoff wird flüssig."
OSMOSIS = (
    "de",
    "Was ist Osmose?",
    "Osmose ist die Diffusion von Wasser durch eine Membran von der niedrigen zur hohen Konzentration.",
)
DENSITY = "de", "Warum schwimmt Eis auf Wasser?", "Weil Eis eine geringere Dichte als Wasser hat."
HEAT = "tr", "Isı hangi yönde akar?", "Isı sıcak maddeden soğuk maddeye akar."
SOUND = "tr", "Şimşeği neden önce görürüz?", "Işık sesten daha hızlıdır."


@cache
def load_flow(language):
    return Flow(load_pipeline("standard"), language)


def grade_answer(task, text):
    language, question, target = task
    flow = load_flow(language)
    jobs = flow.annotate([create_answer_cas(create_answer(text, target, question), language)])
    flow.apply(jobs, {})
    return jobs[0].cas


@pytest.mark.parametrize(
    ("task", "text", "kind"),
    [
        (MELTING, "Ein flüssiger Stoff wird fest.", "order"),
        (GASES, "They take in oxygen and release carbon dioxide.", "order"),
        (GASES, "They release carbon dioxide and take in oxygen.", "order"),
        (CELLS, "White blood cells carry oxygen. Red blood cells fight infections.", "order"),
        (SQUARES, "Every rectangle is a square.", "order"),
        (OSMOSIS, "Die Diffusion von Wasser durch eine Membran von der hohen zur niedrigen Konzentration.", "order"),
        (ECLIPSE, "Der Mond steht zwischen Sonne und Erde und wirft seinen Schatten auf die Erde.", "order"),
        (SHAPES, "All rectangles are squares, but only some squares are rectangles.", "order"),
        (ROTATION, "Dünya'nın Güneş etrafında dönmesiyle oluşur.", "replacement"),
        (HEAT, "Isı soğuk maddeden sıcak maddeye akar.", "order"),
        (ICE, "Ice is heavier than liquid water.", "comparative"),
        (DENSITY, "Weil Eis die gleiche Dichte wie Wasser hat.", "comparative"),
        (SOUND, "Ses ışıktan daha hızlıdır.", "comparative"),
        (SQUARES, "Some squares are rectangles.", "quantifier"),
        (PRIME, "A whole number greater than 1 that is divisible only by 2 and itself.", "number"),
        (ATP, "The nucleus produces most of the ATP.", "replacement"),
        (PLANTS, "They do not need sunlight, water or carbon dioxide.", "negation"),
    ],
)
def test_a_contradicting_difference_earns_no_points(task, text, kind):
    cas = grade_answer(task, text)
    [result] = cas.select(Grade)
    assert {difference.kind for difference in cas.select(Difference) if difference.effect == "contradicting"} == {kind}
    assert (result.share, result.label, result.diagnosis) == (0, "incorrect", "contradiction")


@pytest.mark.parametrize(
    ("task", "text"),
    [
        (GASES, "They release oxygen and take in carbon dioxide."),
        (ATP, "Most of the ATP is produced by the mitochondria."),
        (MELTING, "Flüssig wird ein fester Stoff."),
        (("de", "Was tut Lena?", "Lena besucht jeden Samstag ihre Oma."), "Jeden Samstag besucht Lena ihre Oma."),
        (("de", "Was macht Tom?", "Tom schenkt seiner Mutter ein Buch."), "Seiner Mutter schenkt Tom ein Buch."),
        (("tr", "Ali ne yaptı?", "Ali dün annesine kitap verdi."), "Dün Ali annesine kitap verdi."),
        (HEAT, "Isı soğuk maddeye sıcak maddeden akar."),
        (ICE, "Water is denser than ice."),
        (ICE, "Because its density is lower than that of water."),
        (ICE, "Ice is not as dense as water."),
        (DENSITY, "Weil Wasser nicht so leicht ist wie Eis"),
        (SOUND, "Ses ışık kadar hızlı değildir."),
        (LIGHT, "They need nothing but light."),
        (SHAPES, "Only some rectangles are squares, but all squares are rectangles."),
        (("de", "Wie heißt es, wenn ein Stoff Elektronen abgibt?", "Oxidation"), "der Stoff wird oxidiert"),
        (("de", "Wer druckt den Euro?", "die Europäische Zentralbank"), "europ. Zentralbank in Frankfurt"),
        (("tr", "Yasama yetkisi kime aittir?", "Türkiye Büyük Millet Meclisi"), "TBMM'ye aittir"),
        (("en", "What process do plants use to make food?", "photosynthesis"), "plants use photosynthesis"),
        (("en", "Why do we see lightning first?", "Light travels faster than sound."), "light is faster than sound"),
        (("en", "Which is larger, Mars or Venus?", "Venus is larger than Mars."), "Mars is smaller than Venus."),
    ],
)
def test_a_harmless_difference_earns_all_points_with_review(task, text):
    [result] = grade_answer(task, text).select(Grade)
    assert (result.share, result.label, result.review) == (1, "correct", True)


@pytest.mark.parametrize(
    ("task", "text", "expected_share"),
    [
        (CELLS, "Red blood cells carry oxygen. White blood cells do not fight infections.", 0.5),
        (PRIME, "A whole number greater than 1 that is divisible by 1 and itself.", 0),
        (DENSITY, "Weil Eis eine Dichte hat", 0),
        (("en", "Which planet is closest to the Sun?", "Mercury"), "Mercury and Venus", 0),
        (("en", "Which gas do plants take in?", "carbon dioxide"), "carbon dioxide or CO2", 1),
        (("en", "Which sugar is found in milk?", "lactose"), "lactone", 0),
        (DENSITY, "Weil Eis auf Wasser schwimmt.", 0),
        (DENSITY, "Weil Eis eine höhere oder geringere Dichte als Wasser hat.", 0),
    ],
)
def test_only_what_the_answer_claims_earns_points(task, text, expected_share):
    assert grade_answer(task, text).select(Grade)[0].share == expected_share


@pytest.mark.parametrize(
    ("task", "text", "expected_review"),
    [
        (LIGHT, "They do not need light.", False),
        (LIGHT, "Don't they need light?", True),
        (("en", "Why did the plant die?", "It did not get water."), "Water", True),
        (("en", "Is the sun a star?", "Yes."), "No.", False),
        (("en", "Isn't the sun a star?", "Yes."), "No, it is a star.", True),
        (("de", "Was braucht ein Feuer?", "Ein Feuer braucht Sauerstoff."), "Ohne Sauerstoff kein Feuer.", True),
        (("de", "Fährt sie mit dem Bus oder mit dem Rad?", "Mit dem Rad."), "Statt mit dem Bus mit dem Rad.", True),
    ],
)
def test_a_conflict_skips_review_only_if_nothing_can_cancel_it(task, text, expected_review):
    assert grade_answer(task, text).select(Grade)[0].review == expected_review


def test_differences_refer_to_both_texts_and_become_features():
    cas = grade_answer(ATP, "A nucleus produces most of the ATP.")
    assert [(d.kind, d.text, d.targetUnit.text) for d in cas.select(Difference)] == [
        ("replacement", "nucleus", "mitochondria"),
        ("inflection", "produces", "produce"),
    ]
    values = {name: value for row in cas.select(FeatureSet) for name, value in zip(row.names, row.values, strict=True)}
    assert (values["difference.contradicting"], values["difference.equivalent"]) == (1, 0)


def test_a_literal_target_has_no_differences():
    cas = grade_answer(ICE, "ice is less dense than liquid water")
    assert (cas.select(Restatement)[0].literal, cas.select(Difference)) == (True, [])


def test_similarity_to_graded_answers_does_not_outweigh_a_difference():
    rows = pd.read_csv(EXAMPLE, dtype=str)
    result = grade(rows[rows.question == "Wann ist das Reparaturcafé geöffnet?"], "de").set_index("answer")
    assert result.loc["Jeden ersten Montag im Monat.", ["score", "review"]].tolist() == [0, True]


def test_a_model_without_the_step_sends_a_restatement_to_review():
    _, question, target = MELTING
    rows = pd.DataFrame({"question": question, "target": target, "answer": ["Flüssig wird ein fester Stoff."]})
    result = grade(rows, model=Path(__file__).parents[1] / "released/0.1.0/models/standard")
    assert result.review_reason[0] == ReviewReason.DIFFERENT_WORDING.value


WORDS = "ice", "water", "is", "not", "less", "denser", "than", "as", "and", "or", "only", "2", "all", ",", "."
WORD_LISTS = st.lists(st.sampled_from(WORDS), max_size=9)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(WORD_LISTS, WORD_LISTS)
def test_differences_of_arbitrary_texts_lie_inside_the_answer(target_words, answer_words):
    text = " ".join(answer_words)
    cas = grade_answer(("en", "Why?", " ".join(["ice", *target_words])), text)
    assert all(0 <= difference.begin < difference.end <= len(text) for difference in cas.select(Difference))
