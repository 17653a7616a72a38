import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from comic_examples import EXAMPLE
from lxml import html

from cas_pipeline import grade, process, train
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.batch.model.migrations import FORMAT_VERSION
from cas_pipeline.cas import load_cas
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.origin import Provenance

QUESTION = {"question": "Was hat Tom im Garten gefunden?", "target": "Tom hat drei alte Münzen gefunden."}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(EXAMPLE, "de", out=tmp_path_factory.mktemp("model")).model


@pytest.fixture(scope="module")
def comic_model(tmp_path_factory):
    return train(EXAMPLE, "de", pipeline="comic", out=tmp_path_factory.mktemp("comic")).model


def create_table(*answers, **columns):
    return pd.DataFrame(QUESTION | {"answer": answers} | columns)


def test_graded_rows_train_the_model_and_keep_their_grade():
    table, result = pd.read_csv(EXAMPLE, dtype=str), grade(EXAMPLE, "de")
    graded = table.label.notna()
    assert result.id.tolist() == table.id.tolist()
    assert result.label[graded].tolist() == table.label[graded].tolist()
    assert result.graded_by.tolist() == ["teacher" if is_graded else "model" for is_graded in graded]
    labels = dict(zip(result.answer, result.label, strict=True))
    assert labels["Sie hat eine Stele als Krankenschwester gefunden"] == "richtig"
    assert labels["Weil sie oft allein war."] == "falsch"
    # A graded row is predicted out of fold, so the prediction does not always match.
    assert 0.7 < (result.model_label == result.label)[graded].mean() < 1


def test_a_model_grades_a_new_question(model):
    result = grade(create_table("Drei alte Münzen.", "Einen Hund.", "", "Alte Schuhe."), model=model)
    assert result.label.tolist()[:3] == ["richtig", "falsch", "falsch"]
    assert result.diagnosis.tolist()[:3] == ["correct", "blend", "non-answer"]
    assert result.missing[1] == "drei alte Münzen"


def test_another_number_is_never_passed_without_review(model):
    [row] = grade(create_table("Tom hat vier alte Münzen gefunden."), model=model).itertuples()
    assert row.review or row.label == "falsch"


def test_a_question_that_gives_its_whole_target_goes_to_review_in_comic(comic_model):
    alternative_question = {"question": "Ist es ein Neubau oder ein Altbau?", "target": "Es ist ein Neubau."}
    result = grade(create_table("Es ist ein Neubau.", "Ein Altbau.", **alternative_question), model=comic_model)
    assert result.review_reason.tolist() == [ReviewReason.NO_KEYWORDS.value] * 2


def test_the_best_of_all_targets_counts():
    rows = pd.concat(
        [pd.read_csv(EXAMPLE, dtype=str), create_table("Geld lag in der Erde", target_2="In der Erde lag Geld.")]
    )
    assert grade(rows, "de", pipeline="comic", settings={"selector/strategy": "all"}).label.iloc[-1] == "richtig"


def test_duplicates_get_the_teachers_grade_unless_the_grades_conflict(model):
    result = grade(
        create_table("Geld", "Geld ", "Gold", "Gold", "Gold", label=["correct", "", "correct", "incorrect", ""]),
        model=model,
    )
    assert (result.label[1], result.confidence[1]) == ("correct", 1)
    assert result.review.tolist() == [False, False, True, True, True]
    assert result.review_reason.tolist() == [""] * 2 + [ReviewReason.CONFLICTING_DUPLICATES.value] * 3


def test_scores_are_predicted_in_the_row_s_own_points(model):
    assert grade(create_table("Drei alte Münzen.", "Nichts", max_score=4), model=model).score.tolist() == [4, 0]


def test_a_failed_row_is_kept_and_affects_no_other(comic_model):
    rows = pd.concat([create_table("Drei alte Münzen."), create_table("Ja", question="Warum?", target="")])
    result = grade(rows, model=comic_model)
    assert result.label.tolist() == ["richtig", ""]
    assert result.review[1] and "no target" in result.error[1]


def test_with_one_graded_row_the_others_go_to_review():
    result = grade(create_table("Drei Münzen", "Ein Hund", label=["richtig", ""]), "de")
    assert result.review.tolist() == [False, True]


def test_a_supervised_pipeline_requires_graded_answers(raises_code):
    with raises_code("no-graded-answers", pipeline="comic"):
        grade(create_table("Münzen"), "de", pipeline="comic")


def test_a_correction_survives_running_again_into_the_same_directory(model, tmp_path):
    rows = create_table("Drei alte Münzen.", "Geld")
    assert grade(rows, model=model, out=tmp_path).label[1] == "falsch"
    edited = pd.read_csv(tmp_path / "grades.csv", dtype=str)
    edited.loc[1, "label"] = "richtig"
    edited.to_csv(tmp_path / "grades.csv", index=False)
    assert grade(rows, model=model, out=tmp_path).loc[1, ["label", "graded_by"]].tolist() == ["richtig", "teacher"]


def test_the_report_shows_markup_as_text(model, tmp_path):
    grade(create_table("<script>alert(1)</script> Münzen", student="<b>"), model=model, out=tmp_path)
    page = html.parse(tmp_path / "report.html")
    assert page.xpath("//script | //b") == []
    assert page.xpath("string(//div[@class='text answer'])") == "<script>alert(1)</script> Münzen"
    assert page.xpath("//mark[@title]/text()") == ["Münzen"]


def test_java_loads_the_xmi(model, tmp_path, uima_check):
    grade(
        create_table("Drei 😀 Münzen\x0b.", "", id=["../a", "b"], text="Tom gräbt."),
        model=model,
        out=tmp_path,
        xmi=True,
    )
    files = sorted((tmp_path / "xmi").glob("*.xmi"))
    assert len(files) == 2
    assert uima_check("load", tmp_path / "xmi/TypeSystem.xml", *files) == []


def test_a_corrected_token_leaves_no_stale_grade(model, tmp_path):
    grade(create_table("DreialteMünzen"), model=model, out=tmp_path, xmi=True)
    cas = load_cas(tmp_path / "xmi/1.xmi")
    assert [annotation.label for annotation in cas.select(Grade)] == ["falsch"]
    cas.remove(cas.select(Token)[0])
    cas.add_all([Token(0, 4), Token(4, 8), Token(8, 14)])
    [regraded] = process("standard", [cas], model=model)
    assert [annotation.label for annotation in regraded.select(Grade)] == ["richtig"]


def test_ids_become_safe_and_distinct_file_names(model, tmp_path):
    grade(create_table(*"abcde", id=["a/b", "A_b", "..", "con", "007"]), model=model, out=tmp_path, xmi=True)
    assert {file.stem for file in tmp_path.glob("xmi/*.xmi")} == {"a_b", "A_b-2", "_.", "_con", "007"}


@pytest.mark.slow
def test_a_model_is_plain_data_and_the_same_each_time(model, tmp_path):
    manifest = json.loads((model / "model.json").read_text())
    assert (manifest["format"], manifest["resources"]["spacy"]) == (FORMAT_VERSION, "de_core_news_md-3.8.0")
    assert "keyword_overlap" in manifest["states"]["grader"]["values"]["feature_names"]
    train(create_table("Münzen", "Hund", label=["richtig", "falsch"]), "de", out=tmp_path)
    train(EXAMPLE, "de", out=tmp_path)
    retrained, expected = (
        {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()} for path in (tmp_path, model)
    )
    assert retrained == expected


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"language": "en"}, "model-language-mismatch"),
        ({"pipeline": "preprocess"}, "model-pipeline-mismatch"),
        ({"settings": {"analysis/givenness/ignore_case": False}}, "model-pipeline-mismatch"),
        ({"bind": {"corpus": EXAMPLE}}, "model-resource-mismatch"),
    ],
)
def test_a_model_refuses_what_it_was_not_trained_with(model, raises_code, options, code):
    with raises_code(code):
        grade(create_table("Münzen"), model=model, **options)


def test_settings_after_the_learner_may_differ_from_the_model(comic_model):
    assert grade(create_table("Münzen"), model=comic_model, settings={"combiner/review_below": 1}).review.all()


def test_a_damaged_or_newer_model_is_rejected(model, tmp_path, raises_code):
    shutil.copytree(model, tmp_path, dirs_exist_ok=True)
    next(tmp_path.glob("*.npz")).write_bytes(b"PK")
    with raises_code("damaged-model"):
        grade(create_table("Münzen"), model=tmp_path)
    (tmp_path / "model.json").write_text("[" * 100_000)
    with raises_code("damaged-model"):
        grade(create_table("Münzen"), model=tmp_path)
    (tmp_path / "model.json").write_text('{"format": 99, "written_by": "cas-pipeline 9"}')
    with raises_code("model-too-new", written_by="cas-pipeline 9"):
        grade(create_table("Münzen"), model=tmp_path)


@pytest.mark.slow
def test_stored_answers_with_provenance_pass_through_a_worker(tmp_path):
    """The worker has not imported the class of every type that this process has."""
    table = pd.DataFrame({"question": "Why?", "target": "Heat", "answer": ["Heat", "Wind"], "score": [1, 0]})
    grade(table, "en", out=tmp_path / "graded", xmi=True)
    assert load_cas(tmp_path / "graded/xmi/1.xmi").select(Provenance)
    assert train(tmp_path / "graded/xmi", "en", out=tmp_path / "model", workers=1).answers == 2


def test_importing_the_grading_api_loads_no_slow_library():
    program = "import sys, cas_pipeline.assessment.api; print(*sys.modules.keys() & {'pandas', 'sklearn', 'spacy'})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
