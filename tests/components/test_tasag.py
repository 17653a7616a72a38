from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import friedmanchisquare

from cas_components.resources.wordnets import Wordnet
from cas_pipeline import evaluate, grade, train
from cas_pipeline.learning.figures import score_figures
from cas_pipeline.learning.latent_space import LatentSpace, fit_lsa_space
from cas_pipeline.learning.significance import compute_kendalls_w, run_paired_t_test

TERMS = Path(EXAMPLE).with_name("terimler.csv")
OSI = "uygulama, sunum, oturum, ulaşım, ağ, data bağlantı ve fiziksel"


def compute_scores(language, key, *answers, terms=None, measure="hybrid", **columns):
    rows = pd.DataFrame({"question": "?", "target": key, "answer": answers, **columns})
    options = {"bind": {"terms": terms} if terms else {}, "settings": {"scorer/measure": measure}}
    return grade(rows, language, pipeline="tasag", **options).score.tolist()


@pytest.fixture
def terms(tmp_path):
    lines = ["term;synonyms;hypernyms;abbreviations", "poodle;;dog;", "dog;hound;animal;", "local area network;;;LAN"]
    (tmp_path / "terms.csv").write_text("\n".join(lines))
    return tmp_path / "terms.csv"


def test_osi_example_of_the_paper():
    answer = "uygulama, sunum, oturum, taşıma, ağ, veri bağlantısı ve fiziksel katman"
    ascii_answer = "UYGULAMA, SUNUM, OTURUM, tasima, ag, veri baglantisi ve FİZİKSEL katman"
    assert compute_scores("tr", OSI, answer, ascii_answer, terms=TERMS, max_score=10) == pytest.approx(
        [80 / 72**0.5] * 2, abs=0.01
    )
    assert compute_scores("tr", OSI, answer, max_score=10) == pytest.approx([60 / 72**0.5], abs=0.01)


@pytest.mark.parametrize(
    ("language", "key", "same", "other"),
    [
        ("tr", "6 katman", "altı katman", "7 katman"),
        ("tr", "12 kablo", "on iki kablo", "on kablo"),
        ("de", "zwölf Kabel", "12,0 Kabel", "2 Kabel"),
        ("en", "21 cables", "twenty-one cables", "twenty cables"),
    ],
)
def test_digits_count_as_words(language, key, same, other):
    assert compute_scores(language, key, same, other) == [1, 0.5]


def test_abbreviations_are_expanded(terms):
    assert compute_scores("en", "a LAN", "local area networks", "a network", terms=terms) == pytest.approx(
        [1, 3**-0.5], abs=1e-3
    )
    assert compute_scores("tr", "yerel alan ağı", "LAN", terms=TERMS) == [1]


@pytest.mark.parametrize(("answer", "weight"), [("poodle", 1), ("dog", 0.5), ("hound", 0.5), ("animal", 0.25)])
def test_hypernyms_halve_with_each_step(terms, answer, weight):
    expected = (1 + weight) / (2 * (1 + weight**2)) ** 0.5
    assert compute_scores("en", "black poodle", f"black {answer}", terms=terms, measure="ilsa") == pytest.approx(
        [expected], abs=1e-3
    )


def test_hybrid_switches_to_ilsa_at_ten_words(terms):
    nine, ten = (f"{'the ' * count}black poodle" for count in (7, 8))
    assert compute_scores("en", nine, "black dog", terms=terms) == [0.5]
    assert compute_scores("en", ten, "black dog", terms=terms) == pytest.approx([1.5 / 2.5**0.5], abs=1e-3)
    assert compute_scores("en", "black dog", "black hound", terms=terms, measure="lsa") == [0.5]


def test_the_kernel_by_formulas_2_and_3(terms):
    poodle, dog = np.array([2, 1, 1, 0.5]), np.array([0, 2, 2, 1])  # over poodle, dog, hound, animal
    expected = poodle @ dog / np.linalg.norm(poodle) / np.linalg.norm(dog)
    assert compute_scores("en", "poodle", "dog", terms=terms, measure="lsk") == pytest.approx([expected], abs=1e-3)


def test_keys_are_averaged_and_an_empty_answer_gets_nothing():
    assert compute_scores("en", "cats", "cats", "", "the", target_2="dogs", max_score=4) == [2, 0, 0]


@given(st.integers(0, 999), st.integers(1, 4))
def test_lsa_is_the_cosine_in_the_truncated_svd(seed, dimensions):
    matrix = np.random.default_rng(seed).random((6, 8))
    documents = [dict(zip("abcdefgh", row, strict=True)) for row in matrix]
    first, second = (matrix @ np.linalg.svd(matrix)[2][:dimensions].T)[:2]
    expected = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert fit_lsa_space(documents, dimensions).compute_cosine(*documents[:2]) == pytest.approx(expected)
    assert LatentSpace().compute_cosine({"a": 1}, {}) == 0


def test_a_stored_space_makes_scores_independent_of_other_answers(tmp_path):
    answers = pd.read_csv(EXAMPLE, dtype=str).answer
    rows = pd.DataFrame({"question": "?", "target": "Sie hat in Leipzig eine Stelle gefunden.", "answer": answers})
    options = {"pipeline": "tasag", "settings": {"scorer/measure": "ilsa", "scorer/dimensions": 20}}
    early, late, alone = (grade(rows[:count], "de", **options).score for count in (40, 72, 1))
    assert not early.equals(late[:40])
    assert alone[0] == compute_scores("de", rows.target[0], answers[0], measure="cosine")[0]
    model = train(rows[:40], "de", out=tmp_path, **options).model
    assert grade(rows, model=model).score[:40].equals(early)


@pytest.mark.wordnets
def test_kenet_is_extended_by_course_terms(raises_code):
    kenet = Wordnet.open("tr", "kenet")
    assert ("araba" in kenet.synonyms("otomobil"), "soğuk" in kenet.antonyms("sıcak")) == (True, True)
    assert kenet.hypernyms("otomobil")["motorlu taşıt"] == 1
    rows = pd.DataFrame({"question": ["?"], "target": "otomobil, yönlendirici", "answer": "arabalar, router"})
    assert grade(rows, "tr", pipeline="tasag", bind={"wordnet": "kenet", "terms": TERMS}).score[0] == 1
    with raises_code("wordnet-language-mismatch", wordnet_languages="'tr'", language="de"):
        Wordnet.open("de", "kenet")


def test_table_6_of_the_paper_follows_from_table_5():
    instructor = [100, 22, 65, 45, 85, 30, 12, 67, 45, 85]
    ilsa, lsk = [100, 21, 79, 40, 90, 30, 13, 62, 50, 70], [91, 10, 100, 39, 70, 30, 23, 63, 50, 80]
    actual = [score_figures(*pair)["pearson"] for pair in ((instructor, ilsa), (instructor, lsk), (ilsa, lsk))]
    assert actual == pytest.approx([0.967, 0.882, 0.923], abs=5e-4)


@given(st.integers(0, 999))
def test_kendall_chi_square_equals_friedman_chi_square(seed):
    table = np.random.default_rng(seed).integers(0, 5, (8, 3))
    actual = compute_kendalls_w(table)
    assert (actual.chi_square, actual.p) == pytest.approx(tuple(friedmanchisquare(*table)))
    assert (
        compute_kendalls_w(table[:, [0, 0]] + np.arange(8)[:, None] * 9).w,
        compute_kendalls_w([[1, 1], [1, 1]]),
    ) == (1, None)


def test_evaluate_compares_the_pipeline_with_two_raters(tmp_path):
    answers = ["cats dogs", "cats", "mice", "red", "red blue", "green"]
    rows = pd.DataFrame({"question": list("AAABBB"), "target": ["cats dogs"] * 3 + ["red blue"] * 3, "answer": answers})
    rows = rows.assign(student=["<i>", "y", "z"] * 2, max_score=2, score=[2, 1, 0, 2, 1, 1], score_2=[2, 2, 0, 1, 2, 0])
    result = evaluate(rows, "en", pipeline="tasag", cv="none", out=tmp_path)
    kendall = result.metrics["tasag"]["kendall"]
    assert (kendall["raters"], kendall["over"], kendall["w"]) == (3, "students", pytest.approx(162 / 198))
    first = pd.read_csv(tmp_path / "t-tests.csv").iloc[0]
    assert (first.t, first.p) == pytest.approx((-1, 1 - 3**-0.5), abs=1e-3)
    assert "&lt;i&gt;: 4" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert run_paired_t_test([1, 2], [1, 2]) == (None, None)


def test_a_key_of_stop_words_matches_itself():
    assert compute_scores("en", "All of them", "all of them", "above") == [1, 0]
