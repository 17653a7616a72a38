from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from inception_examples import Annotator, write_project
from pandas import DataFrame

from cas_pipeline import grade
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import Annotation, Structure, load_cas, read_provenance
from cas_pipeline.cas.references import iter_features
from cas_pipeline.cas.structures import Array
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.importing import import_answers
from cas_pipeline.inception.schema import TRANSFERRED_LAYERS
from cas_pipeline.layers.assessment import GoldGrade, Grade, Mark, Submission, Target
from cas_pipeline.layers.kinds import KeySettings, WrongAnswer

WORDS = ["Lena", "Stelle", "Arbeit", "nicht", "Answer 1", ".", "😀", "👩‍🔬", "<&\"'>"]
SEPARATORS = [" ", " ", " ", "\n", "\r\n", "\t"]
SPECIAL_CHARACTERS = ["\xa0", "\u200b", "\ufeff", "\x07", "\x0c", "\x85", "\u2028", "\ufffd"]
TEXTS = st.lists(st.sampled_from(WORDS + SEPARATORS + SPECIAL_CHARACTERS), max_size=9).map("".join)
ANSWERS = st.lists(st.tuples(TEXTS, st.sampled_from(["", "", "0", "1.5", "2"])), min_size=3, max_size=8)
TYPES = [layer.source_type for layer in TRANSFERRED_LAYERS] + [
    class_.uima_name for class_ in (Target, Mark, Submission, GoldGrade, Grade, KeySettings, WrongAnswer)
]


def normalize_value(value):
    if isinstance(value, Annotation):
        return value.begin, value.end
    if isinstance(value, Array):
        return value.elements
    assert not isinstance(value, Structure)
    return round(value, 5) if isinstance(value, float) else value


def read_views(path):
    """Return each view's text, and its exported layers."""
    cas, views = load_cas(path), {}
    for name in (sofa.sofaID for sofa in cas.sofas):
        view = cas.get_view(name)
        views[name] = view.sofa_string
        for type_name in TYPES:
            features = (iter_features(structure, cas.typesystem) for structure in view.select(type_name))
            views[name, type_name] = [
                {key: normalize_value(value) for key, value in pairs if normalize_value(value)} for pairs in features
            ]
    return views


@pytest.mark.slow
@settings(max_examples=8)
@given(ANSWERS, TEXTS, st.sampled_from(["question", "answer"]))
@example([("", "0"), (" \n", ""), (" 👩‍🔬 Stelle\r\nArbeit\x07 \u200b ", ""), ("Stelle", "2")], "😀\n", "question")
def test_round_trip_preserves_texts_ids_and_layers(tmp_path_factory, answers, inserted_text, per):
    directory = tmp_path_factory.mktemp("loop")
    question = {"question": f"Was {inserted_text} sucht Lena?", "text": f"Lena {inserted_text} sucht.", "max_score": 2}
    targets = {"target": f"Eine {inserted_text} Stelle (1 P) hier (1 P)", "target_2": "Lena sucht Arbeit."}
    table = DataFrame(
        question | targets | {"id": f"0{number}/ü", "student": f"S😀{number}", "answer": text, "score": score}
        for number, (text, score) in enumerate(answers)
    )
    grade(table, "de", out=directory / "graded", xmi=True)

    exported = export_answers(directory / "graded/xmi", out=directory / "out", per=per)
    annotators = [Annotator(directory / "out", document=path.name) for path in exported.documents]
    imported = import_answers(write_project(directory / "project.zip", *annotators), out=directory / "back")

    assert not (exported.failures or imported.failures or imported.changed)
    assert [load_cas(path).sofa_string for path in imported.files] == [text for text, _ in answers]
    assert imported.graded == sum(bool(score) for _, score in answers)
    for path in imported.files:
        assert read_views(path) == read_views(directory / "graded/xmi" / path.name)
        assert {record.signature.author for record in read_provenance(load_cas(path)).records} <= {"engine"}


@pytest.mark.slow
def test_round_trip_preserves_the_settings_and_strips_html_once(tmp_path):
    settings = {"kind": "number", "tolerance": "2%", "required": 1, "wrong": "<p>21</p>"}
    table = DataFrame([{"question": "Wie viel?", "target": "12, 13", "answer": "<p>&amp;lt; 12</p>", **settings}])
    grade(table, "de", out=tmp_path / "graded", xmi=True)
    [document] = export_answers(tmp_path / "graded/xmi", out=tmp_path / "out").documents
    project = write_project(tmp_path / "project.zip", Annotator(tmp_path / "out", document=document.name))
    [path] = import_answers(project, out=tmp_path / "back").files
    views = read_views(path)
    assert views == read_views(tmp_path / "graded/xmi" / path.name)
    assert views["_InitialView"] == "&lt; 12"
    assert views["target", KeySettings.uima_name] == [{"kind": "number", "tolerance": "2%", "required": 1}]
    assert views["target", WrongAnswer.uima_name] == [{"value": "21"}]


@pytest.mark.slow
def test_round_trip_preserves_rubrics_and_questions_without_targets(tmp_path):
    criteria = {"criterion_1": "Nennt die Stelle", "criterion_2": "Nennt den Ort"}
    keys = [
        criteria,
        criteria | {"target": "Eine Stelle (1 P)"},
        {"level_0": "Falscher Ort", "level_2": "Nennt Köln"},
        {},
    ]
    table = DataFrame(
        key | {"question": f"Was sucht Lena ({n})?", "answer": "Eine Stelle"} for n, key in enumerate(keys)
    )
    exported = export_answers(table, "de", out=tmp_path / "out")
    annotators = [Annotator(tmp_path / "out", document=path.name) for path in exported.documents]
    imported = import_answers(write_project(tmp_path / "project.zip", *annotators), out=tmp_path / "back")

    assert not (exported.failures or imported.failures or imported.changed)
    assert "0 P: Falscher Ort | 2 P: Nennt Köln" in exported.documents[2].read_text("utf-8")
    for original, restored in zip(read_answers(table, "de"), read_answers(imported.files, "de"), strict=True):
        assert replace(restored.question, targets=()) == replace(original.question, targets=())
        assert (len(restored.question.targets), restored.max_score) == (
            len(original.question.targets),
            original.max_score,
        )
    assert list(map(bool, grade(imported.files, "de").error)) == [False, False, False, True]
