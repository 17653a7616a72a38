import shutil
import zipfile

import pandas as pd
import pytest
from comic_examples import EXAMPLE
from faulty_engines import BarSplitter, FaultyEngine, TextListReader, TextListWriter, read_files, write_texts
from toy_engines import Caser, Count, Splitter

from cas_pipeline import convert, grade, process, run, train
from cas_pipeline.cas import Cas, load_cas, save_cas
from cas_pipeline.descriptor import generate_engine_descriptor
from cas_pipeline.engine import Pipeline
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.dkpro import POS, Lemma

PIPELINE = Pipeline([Splitter(), FaultyEngine()])


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_texts(tmp_path / "in", ["one", "two", "three"])
    return tmp_path


def get_counts(summary):
    return summary.written, summary.unchanged, len(summary.failures)


def test_outputs_keep_the_relative_paths_of_inputs(working_directory):
    write_texts(working_directory / "in/deep", ["four"])
    with zipfile.ZipFile("more.zip", "w") as archive:
        archive.writestr("packed/five.txt", "five")
    (working_directory / "table.csv").write_text("id,question,target,answer\n007,Who?,Bond,James\n")
    run(PIPELINE, ["in", "*.zip", "table.csv"], "en", out="out")
    assert sorted(read_files(working_directory / "out")) == [
        "0000.xmi", "0001.xmi", "0002.xmi", "007.xmi", "TypeSystem.xml",
        "deep/0000.xmi", "deep/TypeSystem.xml", "packed/TypeSystem.xml", "packed/five.xmi",
    ]  # fmt: skip
    assert load_cas("out/007.xmi").get_view("target").sofa_string == "Bond"


def test_two_inputs_never_share_an_output(working_directory):
    write_texts(working_directory / "other", ["uno"])
    (working_directory / "other/0000.TXT").write_text("UNO")
    convert(["in/0000.txt", "other"], out="out")
    written = {
        name: load_cas(working_directory / "out" / name).sofa_string
        for name in read_files(working_directory / "out")
        if ".xmi" in name
    }
    assert written == {"in/0000.xmi": "one", "other/0000.xmi": "UNO", "other/0000-2.xmi": "uno"}


@pytest.mark.parametrize(("inputs", "out"), [("xmi", "xmi"), ("xmi/0000.xmi", "xmi"), ("xmi/0000.xmi", "link")])
def test_inputs_are_never_overwritten(working_directory, raises_code, inputs, out):
    convert("in", out="xmi")
    (working_directory / "link").symlink_to("xmi")
    original_files = read_files(working_directory / "xmi")
    with raises_code("output-is-input"):
        run(PIPELINE, inputs, "en", out=out)
    assert read_files(working_directory / "xmi") == original_files


def test_output_directory_inside_the_input_is_not_read(working_directory):
    assert [get_counts(run(PIPELINE, "in", "en", out="in/out")) for _ in range(2)] == [(3, 0, 0), (0, 3, 0)]


def test_only_changed_documents_are_processed_again(working_directory):
    (working_directory / "offset").write_text("100")
    assert get_counts(run(PIPELINE, "in", "en", out="out")) == (3, 0, 0)
    (working_directory / "in/0000.txt").write_text("altered")
    (working_directory / "out/0001.xmi").unlink()
    assert get_counts(run(PIPELINE, "in", "en", out="out")) == (2, 1, 0)
    assert get_counts(run(Pipeline([Splitter(pattern="."), FaultyEngine()]), "in", "en", out="out")) == (3, 0, 0)
    assert get_counts(run(PIPELINE, "in", "en", out="out")) == (3, 0, 0)
    assert get_counts(run(PIPELINE, "in", "en", out="out", bind={"offset": working_directory / "offset"})) == (3, 0, 0)
    assert load_cas("out/0000.xmi").select(Count)[0].number == 107


def test_collection_may_mix_languages(working_directory):
    texts = {"a": ("Hunde bellten.", "de"), "b": ("Dogs barked.", "en"), "c": ("Kinder spielten.", "de-AT")}
    cases = [Cas(*arguments) for arguments in texts.values()]
    for name, cas in zip([*texts, "unknown"], [*cases, Cas("Text.", "qq")], strict=True):
        save_cas(cas, f"mixed/{name}.xmi")
    assert get_counts(summary := run("preprocess", "mixed", out="out")) == (3, 0, 1)
    assert list(summary.failures) == ["mixed/unknown.xmi"]
    for results in (process("preprocess", cases), [load_cas(f"out/{name}.xmi") for name in texts]):
        assert [cas.select(Lemma)[0].value for cas in results] == ["Hund", "dog", "Kind"]
    assert get_counts(run("preprocess", "mixed", out="out")) == (0, 3, 1)


def test_failures_are_listed_until_they_are_fixed(working_directory):
    (working_directory / "in/0001.txt").write_text("raise")
    (working_directory / "in/broken.xmi").write_text("<xmi")
    assert get_counts(summary := run(PIPELINE, "in", "en", out="out")) == (2, 0, 2)
    failures = pd.read_csv("out/failures.csv").set_index("document")
    assert failures.cause["in/0001.txt"].startswith(
        "'FaultyEngine' failed: ValueError: requested failure (faulty_engines.py, line "
    )
    assert failures.code["in/broken.xmi"] == "not-xmi"
    assert failures.code.to_dict() == summary.failure_codes
    (working_directory / "in/0001.txt").write_text("fine")
    (working_directory / "in/broken.xmi").unlink()
    assert get_counts(run(PIPELINE, "in", "en", out="out")) == (1, 2, 0)
    assert not (working_directory / "out/failures.csv").exists()


def test_two_slices_give_the_same_files_as_the_whole_pipeline(working_directory):
    pipeline = Pipeline([Splitter(), Caser(), FaultyEngine()])
    run(pipeline, "in", "en", out="whole")
    run(pipeline, "in", "en", out="half", until="Splitter")
    assert load_cas("half/0000.xmi").select(POS) == []
    run(pipeline, "half", out="rest", start="Caser")
    assert read_files(working_directory / "rest") == read_files(working_directory / "whole")
    assert "lacks Token" in run(pipeline, "in", "en", out="none", start="Caser").failures["in/0000.txt"]


def test_multiplied_cases_are_written_and_consumers_receive_earlier_outputs(working_directory):
    (working_directory / "in/0001.txt").write_text("left|right")
    for _ in range(2):
        run(Pipeline([BarSplitter(), Splitter(), TextListWriter(file="list")]), "in", "en", out="out")
        assert (working_directory / "list").read_text() == "one left right three"
    assert load_cas("out/0001.parts/2.xmi").sofa_string == "right"


CPE = """<cpeDescription>
<collectionReader><collectionIterator><descriptor><import location="TextListReader.xml"/></descriptor>
</collectionIterator></collectionReader>
<casProcessors casPoolSize="1" processingUnitThreadCount="1">
<casProcessor deployment="integrated" name="faulty"><descriptor><import location="FaultyEngine.xml"/></descriptor>
<errorHandling><errorRateThreshold action="{}" value="1/3"/></errorHandling></casProcessor>
</casProcessors></cpeDescription>"""


@pytest.mark.parametrize(
    ("action", "written", "failed"),
    [("continue", "1246", "0357"), ("terminate", "124", "035"), ("disable", "12467", "035")],
)
def test_cpe_error_threshold_is_applied(working_directory, action, written, failed):
    for engine in (TextListReader, FaultyEngine):
        (working_directory / f"{engine.__name__}.xml").write_bytes(generate_engine_descriptor(engine))
    (working_directory / "cpe.xml").write_text(CPE.format(action))
    texts = ["raise", "a", "b", "raise", "c", "raise", "d", "raise"]
    summary = run("cpe.xml", language="en", out="out", settings={"reader/texts": texts})
    assert "".join(sorted(file.stem for file in (working_directory / "out").glob("*.xmi"))) == written
    assert "".join(name[-1] for name in summary.failures) == failed


def test_all_real_files_pass_through_convert(working_directory, shared, uima_check):
    inputs = sorted(shared.glob("uima/xmi/*/data.xmi"))
    assert get_counts(convert(inputs, out="out")) == (44, 0, 0)
    copies = [working_directory / "out" / file.parent.name / "data.xmi" for file in inputs]
    triples = [(file.with_name("typesystem.xml"), file, copy) for file, copy in zip(inputs, copies, strict=True)]
    assert uima_check("same", *(path for triple in triples for path in triple)) == []


@pytest.mark.slow
def test_grade_reads_all_input_forms_and_run_applies_a_model(working_directory):
    expected = grade(EXAMPLE, "de", out="graded", xmi=True)[["id", "label"]]
    (working_directory / "tables").mkdir()
    shutil.copy(EXAMPLE, "tables")
    for inputs in (
        "graded/xmi",
        shutil.make_archive("xmi", "zip", "graded/xmi"),
        "tables",
        shutil.make_archive("t", "zip", "tables"),
    ):
        assert grade(inputs, "de")[["id", "label"]].equals(expected)
    run("standard", EXAMPLE, model=train(EXAMPLE, "de", out="model").model, out="out")
    assert load_cas("out/004.xmi").select(Grade)[0].label == "richtig"
