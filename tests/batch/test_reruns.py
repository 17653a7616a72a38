"""`run` and `convert` into directories that already contain files."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import cassis
import pytest
from backup_files import list_backups
from faulty_engines import BarSplitter, FaultyEngine, read_files, write_texts
from toy_engines import Splitter

from cas_pipeline import convert, run
from cas_pipeline.cas import load_cas
from cas_pipeline.descriptor import generate_engine_descriptor
from cas_pipeline.engine import Pipeline

PIPELINE = Pipeline([Splitter(), FaultyEngine()])
OTHER_PIPELINE = Pipeline([Splitter(pattern=".")])


@pytest.fixture(autouse=True)
def input_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_texts(tmp_path / "in", ["one", "two"])


def write_foreign_corpus(xmi_path, type_file):
    """Write an XMI file with an integer feature, which cannot be read correctly without its type system."""
    types = cassis.TypeSystem()
    types.create_feature(mark := types.create_type("foreign.Mark"), "weight", "uima.cas.Integer")
    cas = cassis.Cas(types, sofa_string="foreign")
    cas.add(mark(begin=0, end=7, weight=3))
    for path, content in ((Path(xmi_path), cas.to_xmi().encode()), (Path(type_file), types.to_xml().encode())):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def read_weights(path):
    return [mark.weight for mark in load_cas(path).select("foreign.Mark")]


def edit_text(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(f'"{old}"', f'"{new}"'))


def test_foreign_xmi_is_backed_up_with_its_types_and_is_no_input_later(command):
    write_foreign_corpus("out/0000.xmi", "out/TypeSystem.xml")
    original = read_files(Path("out"))
    status, output = command("convert in --out out --to xmi --workers 0")
    [backup] = list_backups("out", "*.xmi")
    assert (status, str(backup.parent) in output) == (0, True)
    assert read_files(backup.parent) == original
    assert (load_cas("out/0000.xmi").sofa_string, read_weights(backup)) == ("one", [3])
    for index, inputs in enumerate(["out", "out/**/*.xmi"]):
        assert convert(inputs, out=f"copy{index}").written == 2
    assert convert(backup.parent, out="restored").written == 1


@pytest.mark.parametrize(
    "type_file",
    ["out/TypeSystem.xml", "out/typesystem.xml", "out/TYPESYSTEM.XML", "out/typesystem.xml.gz", "typesystem.xml"],
)
def test_existing_type_system_is_not_shadowed(type_file):
    write_foreign_corpus("out/other.xmi", type_file)
    original = Path(type_file).read_bytes()
    run(PIPELINE, "in", "en", out="out")
    assert read_weights("out/other.xmi") == [3]
    types = cassis.load_typesystem(Path("out/TypeSystem.xml"))
    assert [cassis.load_cas_from_xmi(Path("out", name), types).sofa_string for name in ("other.xmi", "0000.xmi")] == [
        "foreign",
        "one",
    ]
    assert original in [path.read_bytes() for path in (Path(type_file), *list_backups("out"))]


def test_java_loads_foreign_and_new_files_with_the_merged_type_system(tmp_path, uima_check):
    write_foreign_corpus("out/other.xmi", "out/typesystem.xml")
    run(PIPELINE, "in", "en", out="out")
    assert uima_check("load", *(tmp_path / "out" / name for name in ("TypeSystem.xml", "other.xmi", "0000.xmi"))) == []


def test_conflicting_type_system_is_refused_before_any_work(raises_code):
    write_foreign_corpus("out/other.xmi", type_file := Path("out/typesystem.xml"))
    type_file.write_text(
        type_file.read_text()
        .replace("foreign.Mark", "toy.Count")
        .replace("weight", "number")
        .replace("uima.cas.Integer", "uima.cas.String")
    )
    original = read_files(Path("out"))
    with raises_code("output-type-conflict", type_files="out/typesystem.xml"):
        run(PIPELINE, "in", "en", out="out")
    assert read_files(Path("out")) == original


def test_edited_output_stays_until_it_is_recomputed_and_is_then_backed_up():
    run(PIPELINE, "in", "en", out="out")
    edit_text("out/0000.xmi", "one", "ONE")
    assert run(PIPELINE, "in", "en", out="out").unchanged == 2
    assert load_cas("out/0000.xmi").sofa_string == "ONE"
    for pipeline in (OTHER_PIPELINE, PIPELINE):
        assert run(pipeline, "in", "en", out="out").written == 2
    assert [load_cas(path).sofa_string for path in list_backups("out", "*.xmi")] == ["ONE"]


def test_edited_part_of_a_multiplier_is_backed_up_when_it_becomes_obsolete():
    Path("in/0000.txt").write_text("left|right")
    run(Pipeline([BarSplitter(), Splitter()]), "in", "en", out="out")
    edit_text("out/0000.parts/1.xmi", "left", "LEFT")
    run(PIPELINE, "in", "en", out="out")
    assert not Path("out/0000.parts/1.xmi").exists()
    assert [load_cas(path).sofa_string for path in list_backups("out", "**/*.xmi")] == ["LEFT"]


def test_rerun_of_a_copied_project_creates_no_backup(tmp_path):
    run(PIPELINE, "in", "en", out="out")
    for name in ("in", "out"):
        shutil.copytree(name, tmp_path / "copy" / name, copy_function=shutil.copyfile)
    Path("copy/in/0000.txt").write_text("new")
    summary = run(PIPELINE, "copy/in", "en", out="copy/out")
    assert (summary.written, summary.unchanged, list_backups("copy/out")) == (1, 1, [])


def test_result_of_another_input_with_the_same_name_is_backed_up():
    convert("in", out="out")
    convert(write_texts(Path("late"), ["late"]), out="out")
    assert [load_cas(path).sofa_string for path in list_backups("out", "*.xmi")] == ["one"]


def test_directory_with_the_released_journal_is_backed_up_once():
    run(PIPELINE, "in", "en", out="out")
    Path("out/failures.csv").write_bytes(b"document,cause\r\nin/0002.txt,broken\r\n")
    with closing(sqlite3.connect("out/.cas-pipeline/journal")) as journal, journal:
        for key, entry in journal.execute("SELECT * FROM done").fetchall():
            journal.execute("REPLACE INTO done VALUES (?, ?)", (key, json.dumps(json.loads(entry)[:4])))
        journal.executescript("DROP TABLE files; DROP TABLE metadata")
    assert run(PIPELINE, "in", "en", out="out").unchanged == 2
    assert not Path("out/failures.csv").exists()
    edit_text("out/0000.xmi", "one", "ONE")
    for pipeline in (OTHER_PIPELINE, PIPELINE, OTHER_PIPELINE):
        assert run(pipeline, "in", "en", out="out").written == 2
    assert [load_cas(path).sofa_string for path in list_backups("out", "*.xmi")] == ["ONE", "two"]


def test_outputs_of_failed_and_removed_inputs_are_listed_as_outdated():
    write_texts(Path("in"), ["one", "two", "three"])
    run(PIPELINE, "in", "en", out="out")
    Path("in/0000.txt").write_text("raise")
    Path("in/0001.txt").unlink()
    assert run(PIPELINE, "in", "en", out="out").outdated == ["0000.xmi", "0001.xmi"]
    assert Path("out/outdated.csv").read_text().split() == ["outdated_file", "0000.xmi", "0001.xmi"]
    write_texts(Path("in"), ["one", "two"])
    assert run(PIPELINE, "in", "en", out="out").outdated == []
    assert not Path("out/outdated.csv").exists()


def test_unrelated_failure_list_stays():
    Path("out").mkdir()
    Path("out/failures.csv").write_text("student,exam\n")
    convert("in", out="out")
    assert Path("out/failures.csv").read_text() == "student,exam\n"


@pytest.mark.parametrize("role", ["option", "input", "import"])
def test_type_system_that_the_run_reads_is_not_replaced(raises_code, role):
    write_foreign_corpus("out/corpus/other.xmi", "out/TypeSystem.xml")
    imports = '<typeSystemDescription><imports><import location="out/TypeSystem.xml"/>'
    descriptor = generate_engine_descriptor(Splitter).decode()
    start, end = descriptor.index("<typeSystemDescription"), descriptor.index("</typeSystemDescription>")
    Path("engine.xml").write_text(f"{descriptor[:start]}{imports}</imports>{descriptor[end:]}")
    original = read_files(Path("out"))
    arguments = {
        "option": {"descriptor": PIPELINE, "inputs": "in", "typesystem": "out/TypeSystem.xml"},
        "input": {"descriptor": PIPELINE, "inputs": "out/corpus/other.xmi"},
        "import": {"descriptor": "engine.xml", "inputs": "in"},
    }
    with raises_code("output-is-input") as raised:
        run(**arguments[role], language="en", out="out")
    assert Path(raised.value.file).name == "TypeSystem.xml"
    assert read_files(Path("out")) == original
