import json
from zipfile import ZipFile

import pytest
from additive_engines import list_authors
from inception_examples import ANSWER_TABLE, Annotator, create_zip, write_project
from pandas import read_csv

from cas_pipeline import convert, evaluate, grade, process, run, train
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import load_cas, read_provenance
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.importing import import_answers
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Given, GoldGrade, Grade
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.focus import Focus


@pytest.fixture(scope="module")
def export_directory(tmp_path_factory):
    export_answers(ANSWER_TABLE, "de", out=(out := tmp_path_factory.mktemp("exported")))
    return out


@pytest.fixture
def anna(export_directory):
    return Annotator(export_directory)


@pytest.fixture
def import_project(tmp_path):
    def import_versions(*annotators, **options):
        return import_answers(write_project(tmp_path / "p.zip", *annotators), out=tmp_path / "imported", **options)

    return import_versions


def read_gold_grades(summary):
    return {
        path.stem: (grade.label, grade.share) for path in summary.files for grade in load_cas(path).select(GoldGrade)
    }


TEACHER_GRADES = {"01": ("richtig", 1), "02": ("falsch", 0)}


def test_java_loads_exported_and_imported_files(export_directory, anna, import_project, uima_check, tmp_path):
    assert uima_check("load", export_directory / "TypeSystem.xml", export_directory / "documents/F1.xmi") == []
    files = import_project(anna.edit_grade(3, confirmed=True)).files
    assert uima_check("load", tmp_path / "imported/TypeSystem.xml", *files) == []


def test_layer_file_uses_only_keys_of_a_real_export(export_directory, shared):
    reference_layer = json.loads(ZipFile(shared / "uima/projects/ser-only-2024.zip").read("exportedproject.json"))[
        "layers"
    ][0]
    layers = {layer["name"]: layer for layer in json.loads((export_directory / "layers.json").read_text())}
    for layer in layers.values():
        assert layer.keys() <= reference_layer.keys()
        assert all(feature.keys() <= reference_layer["features"][0].keys() for feature in layer["features"])
        assert not layer["attach_type"] or layer["attach_type"]["name"] in layers
    labels = layers["cas_pipeline.inception.Grade"]["features"][0]["tag_set"]["tags"]
    assert labels == [{"tag_name": "falsch"}, {"tag_name": "richtig"}]


def test_unedited_model_grade_is_not_imported_as_gold(anna, import_project):
    assert len(anna.select_layer("Grade")) == 5
    assert read_gold_grades(import_project(anna)) == TEACHER_GRADES


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"confirmed": True}, ("falsch", 0)),
        ({"label": "richtig"}, ("richtig", 1)),
        ({"points": "1,5"}, ("richtig", 0.75)),
        ({"label": "richtig", "points": "1.5", "confirmed": True}, ("richtig", 0.75)),
        ({"label": None}, None),
        ({"points": "0.0"}, None),
    ],
)
def test_confirmed_or_changed_grade_is_imported_as_gold(anna, import_project, change, expected):
    assert read_gold_grades(import_project(anna.edit_grade(5, **change))).get("05") == expected


def test_unconfirmed_or_deleted_teacher_grade_is_withdrawn(anna, import_project):
    anna.edit_grade(1, confirmed=False).delete_annotations("Grade", "Answer 2")
    assert read_gold_grades(import_project(anna)) == {}


@pytest.mark.parametrize(
    ("change", "code", "value"),
    [
        ({"points": "viel"}, "invalid-points", "viel"),
        ({"points": "3"}, "points-out-of-range", "2"),
        ({"label": "gut so"}, "unknown-label", "labels"),
    ],
)
def test_invalid_grade_is_reported_and_not_imported(anna, import_project, tmp_path, change, code, value):
    summary = import_project(anna.edit_grade(3, **change))
    assert value in summary.failures["F1.xmi (anna), answer 03"]
    assert read_csv(tmp_path / "imported/failures.csv").code.tolist() == [code]
    assert read_gold_grades(summary) == TEACHER_GRADES and len(summary.files) == 5


def test_blind_export_has_no_grades(import_project, tmp_path):
    export_answers(ANSWER_TABLE, "de", out=tmp_path / "blind", blind=True)
    anna = Annotator(tmp_path / "blind")
    assert anna.select_layer("Grade") == [] and {segment.note for segment in anna.select_layer("Segment")} == {
        None,
        "max. 2",
        "1 + 1 points",
    }
    anna.add_annotation("Grade", "Job", label="richtig")
    assert read_gold_grades(import_project(anna)) == TEACHER_GRADES | {"03": ("richtig", 1)}


@pytest.fixture
def corrected_directory(anna, import_project, tmp_path):
    for layer in ("Dependency", "ROOT"):
        for relation in anna.select_layer(layer):
            if "Leipzigsehr" in (relation.Governor.get_covered_text(), relation.Dependent.get_covered_text()):
                anna.cas.remove(relation)
    for layer in ("Token", "POS", "Lemma"):
        anna.delete_annotations(layer, "Leipzigsehr")
    anna.add_annotation("Token", "Leipzig", after="mag")
    anna.add_annotation("Token", "sehr", after="mag")
    answer_word, target_word = anna.add_annotation("AlignedWord", "Job"), anna.add_annotation("AlignedWord", "Arbeit")
    anna.add_annotation("Alignment", "Arbeit", Governor=answer_word, Dependent=target_word)
    anna.delete_annotations("Focus")
    anna.add_annotation("Focus", "einen Job", kind="phrase")
    anna.add_annotation("Focus", "der Arbeit", kind="phrase")
    import_project(
        anna.edit_grade(3, label="richtig", points="2", confirmed=True).edit_grade(
            4, label="falsch", points="0", confirmed=True
        )
    )
    return tmp_path / "imported"


@pytest.mark.parametrize("pipeline", ["standard", pytest.param("comic", marks=pytest.mark.slow)])
def test_later_runs_keep_corrections_and_recompute_other_layers(corrected_directory, tmp_path, pipeline):
    assert train(corrected_directory, "de", out=tmp_path / "model", pipeline=pipeline).answers >= 4
    assert not run(pipeline, corrected_directory, out=tmp_path / "rerun", model=tmp_path / "model").failures
    grade(tmp_path / "rerun", "de", pipeline=pipeline, out=tmp_path / "graded", xmi=True)
    first, third, fourth = (load_cas(tmp_path / f"graded/xmi/{name}.xmi") for name in ("01", "03", "04"))

    assert [token.text for token in fourth.select(Token)] == ["Sie", "mag", "Leipzig", "sehr", "."]
    assert all(token.pos and token.lemma for token in fourth.select(Token))
    assert [given.text for given in fourth.select(Given)] == ["Leipzig"]
    links = {
        (link.answerUnit.text, link.targetUnit.text, link.target.id): link for link in third.select(TokenAlignment)
    }
    assert links["Job", "Arbeit", "2"].targetUnit in third.get_view("target").select(Token)
    assert [focus.text for focus in third.select(Focus)] == ["einen Job"]
    assert first.select(Focus) == []
    for cas in (first, third, fourth):
        assert [focus.text for focus in cas.get_view("target").select(Focus)] == ["der Arbeit"]
    person_types = {
        member.type.short_name
        for member, owner in read_provenance(third).owners.items()
        if owner.signature.author == "person"
    }
    assert person_types == {"Focus", "TokenAlignment", "GoldGrade"}
    assert sorted(set(list_authors(third, TokenAlignment))) == ["engine", "person"]
    assert load_cas(tmp_path / "rerun/03.xmi").select(Grade)


@pytest.mark.slow
def test_corrected_answers_can_be_evaluated_and_exported_again(corrected_directory, tmp_path):
    evaluate(corrected_directory, "de", out=tmp_path / "evaluation", cv="loo")
    assert json.loads((tmp_path / "evaluation/metrics.json").read_text())["standard"]["n"] == 4

    export_answers(corrected_directory, out=tmp_path / "second")
    summary = import_answers(tmp_path / "second", out=tmp_path / "third")
    assert summary.graded == 4 and not summary.changed
    [regraded] = process("standard", [load_cas(tmp_path / "third/01.xmi")])
    assert (regraded.select(Focus), list_authors(regraded.get_view("target"), Focus)) == ([], ["person"])


def test_import_selects_the_curator_one_annotator_or_all(export_directory, import_project, raises_code):
    anna, ben = (
        Annotator(export_directory).edit_grade(5, label="richtig"),
        Annotator(export_directory, "ben").edit_grade(5, confirmed=True),
    )
    with raises_code("uncurated-document", annotators="anna, ben"):
        import_project(anna, ben)
    with raises_code("unknown-annotator", suggestion="Did you mean 'anna'?"):
        import_project(anna, ben, annotator="ana")
    annotators = anna, ben, Annotator(export_directory, "CURATION_USER").edit_grade(5, points="1.5")
    assert read_gold_grades(import_project(*annotators))["05"][1] == 0.75
    assert read_gold_grades(import_project(*annotators, annotator="ben"))["05"][1] == 0
    assert {path.parent.name for path in import_project(*annotators, everyone=True).files} == {"anna", "ben", "curated"}


def test_the_versions_of_several_annotators_are_not_read_together(export_directory, anna, import_project, raises_code):
    summary = import_project(
        anna.edit_grade(5, label="richtig"),
        Annotator(export_directory, "ben").edit_grade(5, label="falsch"),
        everyone=True,
    )
    directory = summary.files[0].parent
    with raises_code("multiple-answer-versions") as raised:
        read_answers(directory.parent, "de")
    assert raised.match(r"(?s)anna\n.*ben")
    assert len(read_answers(directory, "de")) == len(summary.files) / 2


def test_agreement_counts_only_grades_by_annotators(export_directory, import_project):
    annotators = Annotator(export_directory), Annotator(export_directory, "ben")
    for annotator, labels in zip(
        annotators, (["richtig", "falsch", "falsch"], ["richtig", "richtig", "falsch"]), strict=True
    ):
        annotator.delete_annotations("Focus")
        annotator.add_annotation("Focus", "Job")
        for number, label in enumerate(labels, 3):
            annotator.edit_grade(number, label=label, points=None, confirmed=True)
    annotators[1].add_annotation("Focus", "Mieten")
    [pair] = import_project(*annotators, everyone=True).agreement
    assert pair["grades"] == pytest.approx({"n": 3, "agreement": 2 / 3, "kappa": 0.4, "qwk": 0.4})
    assert pair["f1"] == {"Focus": pytest.approx(2 / 3)}


def test_a_curation_without_merged_layers_deletes_nothing(export_directory, anna, import_project):
    curator = Annotator(export_directory, "CURATION_USER")
    for layer in ("Segment", "Focus", "Given"):
        curator.delete_annotations(layer)
    summary = import_project(anna, curator.edit_grade(5, label="richtig"))
    assert read_gold_grades(summary)["05"] == ("richtig", 1) and set(summary.changed) == {"Grade"}


def test_import_reads_nested_zips_and_single_documents(export_directory, anna, tmp_path):
    write_project(tmp_path / "inner.zip", anna.edit_grade(5, label="richtig"), prefix="Klasse 7b/", state="IN_PROGRESS")
    (tmp_path / "mail.zip").write_bytes(create_zip({"inner.zip": (tmp_path / "inner.zip").read_bytes()}))
    summary = import_answers(tmp_path / "mail.zip", out=tmp_path / "a")
    assert summary.graded == 3 and summary.notes == ["Not marked as finished, but taken: F1.xmi (anna)"]

    (tmp_path / "one.zip").write_bytes(anna.export_document())
    Annotator(export_directory, "ben").cas.to_xmi(tmp_path / "two.xmi")
    summary = import_answers([tmp_path / "one.zip", tmp_path / "two.xmi"], out=tmp_path / "b", annotator="anna")
    assert summary.graded == 3 and summary.agreement[0]["annotators"] == ["anna", "ben"]


def test_invalid_alignment_is_reported_and_changed_text_is_refused(anna, import_project, raises_code):
    endpoints = {
        "Governor": anna.add_annotation("AlignedWord", "Warum"),
        "Dependent": anna.add_annotation("AlignedWord", "Job"),
    }
    anna.add_annotation("Alignment", "Job", **endpoints)
    assert "Alignment of 'Job' and 'Warum', which does not join an answer and a target" in import_project(anna).notes[0]
    anna.cas.sofa_string = anna.cas.sofa_string.replace("Mieten", "Kosten")
    with raises_code("changed-segment-layer"):
        import_project(anna)


@pytest.mark.parametrize("name", ["ser-only-2024.zip", "webanno-3.6.1-curated.zip"])
def test_a_project_without_xmi_names_the_export_option(shared, tmp_path, raises_code, name):
    with raises_code("unreadable-project-export"):
        import_answers(shared / "uima/projects" / name, out=tmp_path)
    summary = convert(shared / "uima/projects" / name, out=tmp_path)
    assert summary.written and not summary.failures and "secondary format" in summary.notes[0]


def test_run_reads_a_project_directly(anna, tmp_path):
    summary = run("preprocess", write_project(tmp_path / "p.zip", anna), out=tmp_path / "out")
    assert summary.written == 1
    assert summary.notes[0] == "Steps skipped in 1 document, because their layers exist: chunker, segmenter."
    assert len(load_cas(tmp_path / "out/annotation/F1.xmi/anna/anna.xmi").select("cas_pipeline.inception.Grade")) == 5


def test_deleted_alignments_are_not_recomputed(anna, import_project, tmp_path):
    assert anna.select_layer("Alignment")
    anna.delete_annotations("Alignment")
    import_project(anna)
    grade(tmp_path / "imported", "de", out=tmp_path / "rerun", xmi=True)
    assert load_cas(tmp_path / "rerun/xmi/01.xmi").select(TokenAlignment) == []


@pytest.mark.slow
def test_unedited_project_gets_the_same_grades_as_the_table(anna, import_project, tmp_path):
    import_project(anna)
    columns = ["id", "label", "score", "confidence", "diagnosis", "graded_by"]
    assert grade(tmp_path / "imported", "de")[columns].equals(grade(ANSWER_TABLE, "de")[columns])


def test_import_restores_the_review_reason(anna, import_project, tmp_path):
    grade(ANSWER_TABLE, "de", out=tmp_path / "graded", xmi=True)
    expected = [load_cas(path).select(Grade)[0].reviewReason for path in sorted(tmp_path.glob("graded/xmi/*.xmi"))]
    assert [load_cas(path).select(Grade)[0].reviewReason for path in import_project(anna).files] == expected
    assert any(expected)


def test_undeclared_layer_does_not_count_as_deleted(anna, import_project):
    for layer in ("Focus", "Grade"):
        anna.delete_annotations(layer)
        anna.type_system_xml = anna.type_system_xml.replace(f"inception.{layer}<", f"inception.Other{layer}<")
    summary = import_project(anna)
    assert not summary.changed and read_gold_grades(summary) == TEACHER_GRADES
