from pathlib import Path

import pytest
from backup_files import list_backups
from inception_examples import ANSWER_TABLE, Annotator, write_project

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.outputs.xmi_directory import AnswerXmiWriter
from cas_pipeline.batch.inputs import SerializedCas
from cas_pipeline.cas import Cas, load_cas
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.importing import import_answers
from cas_pipeline.io.outputs import open_output_directory
from cas_pipeline.notes import collect_notes


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_answers(*identifiers):
    answers = [Answer(identifier, Question("Why?", ()), f"text {identifier}") for identifier in identifiers]
    with open_output_directory("out", "grade") as output:
        writer = AnswerXmiWriter(output, answers)
        for answer in answers:
            writer.write(answer, SerializedCas.from_cas(answer.id, Cas(answer.text)))
        writer.remove_outdated()
        output.write("grades.csv", "id")


def list_xmi_names(directory):
    return sorted(path.stem for path in Path(directory).glob("*.xmi"))


def test_outdated_files_are_removed_edited_ones_backed_up_and_foreign_ones_reported():
    write_answers("1", "2", "3")
    Path("out/xmi/user.xmi").write_bytes(Path("out/xmi/2.xmi").read_bytes())
    Path("out/xmi/3.xmi").write_text(Path("out/xmi/3.xmi").read_text().replace("text 3", "edited"))
    with collect_notes() as notes:
        write_answers("1")
    assert list_xmi_names("out/xmi") == ["1", "user"]
    assert [load_cas(path).sofa_string for path in list_backups("out", "xmi/*.xmi")] == ["edited"]
    assert list_backups("out", "xmi/TypeSystem.xml")
    assert [Path(line.partition(": ")[0]).stem for line in notes.format_lines()] == ["2", "3", "user"]


def test_outdated_files_of_a_directory_without_manifest_are_backed_up():
    write_answers("1", "2")
    Path("out/.cas-pipeline/journal").unlink()
    write_answers("1")
    assert (list_xmi_names("out/xmi"), [path.stem for path in list_backups("out", "xmi/*.xmi")]) == (["1"], ["2"])


def test_files_behind_a_link_to_another_directory_are_never_removed():
    write_answers("1")
    Path("archive").mkdir()
    Path("archive/2.xmi").write_bytes(Path("out/xmi/1.xmi").read_bytes())
    Path("out/xmi/link").symlink_to(Path("archive").resolve())
    Path("out/.cas-pipeline/journal").unlink()
    write_answers("1")
    assert list_xmi_names("archive") == ["2"]


@pytest.mark.slow
def test_inception_reruns_leave_only_current_files():
    export_answers(ANSWER_TABLE, "de", out="export", per="answer")
    anna = [Annotator(Path("export"), document=f"{name}.xmi") for name in ("01", "02")]
    export_answers(ANSWER_TABLE[:1], "de", out="export", per="answer")
    assert (list_xmi_names("export/documents"), list_backups("export")) == (["01"], [])
    import_answers(write_project(Path("both.zip"), *anna), out="import")
    import_answers(write_project(Path("one.zip"), anna[0]), out="import")
    assert list_xmi_names("import") == ["01"]
    assert [load_cas(path).sofa_string for path in list_backups("import", "*.xmi")] == ["Die Mieten waren hoch."]
    anna[0].select_layer("Grade")[0].label = "falsch"
    import_answers(write_project(Path("one.zip"), anna[0]), out="import")
    assert len(list_backups("import", "*.xmi")) == 1
    anna[0].select_layer("Grade")[0].label = "richtig"
    import_answers(write_project(Path("other.zip"), anna[0]), out="import")
    assert sorted(path.stem for path in list_backups("import", "*.xmi")) == ["01", "02"]
