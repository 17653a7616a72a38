import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from backup_files import list_backups
from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline.io.files import BACKUP_DIRECTORY
from cas_pipeline.io.output_directory import FileStatus, OutputError
from cas_pipeline.io.outputs import list_earlier_results, open_output_directory, open_output_file
from cas_pipeline.notes import collect_notes


def write_output(directory, name, content, command="grade", **options):
    with open_output_directory(directory, command) as output:
        return output.write(name, content, **options)


def read_backups(directory):
    return sorted(path.read_text() for path in list_backups(directory))


def test_status_survives_a_copy_of_the_directory(tmp_path):
    for name in ("same", "sub/edited", "deleted"):
        write_output(tmp_path / "a", name, "one")
    write_output(tmp_path / "a", "other", "one", "evaluate")
    (tmp_path / "a/sub/edited").write_text("two")
    (tmp_path / "a/user").write_text("one")
    (tmp_path / "a/deleted").unlink()
    shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=shutil.copyfile)
    with open_output_directory(tmp_path / "b", "grade") as output:
        statuses = [output.get_status(name) for name in ("same", "sub/edited", "deleted", "other", "user")]
        assert statuses == ["unchanged", "edited", "absent", "foreign", "foreign"]
        assert output.manifest.list_files(output.command) == ["deleted", "same", "sub/edited"]


def test_rerun_creates_no_backup(tmp_path):
    (tmp_path / "report.html").write_text("one")
    assert [write_output(tmp_path, "report.html", text) for text in ("one", "two", "three")] == [None] * 3
    assert sorted(path.name for path in tmp_path.iterdir()) == [".cas-pipeline", "report.html"]


def test_foreign_file_is_backed_up_and_reported(tmp_path):
    (tmp_path / "report.html").write_text("user")
    with collect_notes() as notes:
        backup = write_output(tmp_path, "report.html", "new")
    assert (backup.name, backup.read_text(), (tmp_path / "report.html").read_text()) == ("report.html", "user", "new")
    [line] = notes.format_lines()
    assert "report.html" in line
    assert str(backup.parent) in line


def test_merged_edit_needs_no_backup_unless_edited_again(tmp_path):
    with open_output_directory(tmp_path, "grade") as output:
        output.write("grades.csv", "written")
        (tmp_path / "grades.csv").write_text("edit 1")
        assert output.write("grades.csv", "merged 1", merged_digest=output.get_digest("grades.csv")) is None
        (tmp_path / "grades.csv").write_text("edit 2")
        digest = output.get_digest("grades.csv")
        (tmp_path / "grades.csv").write_text("edit 3")
        with output.stage_file("grades.csv", merged_digest=digest) as staged_path:
            staged_path.write_text("merged 2")
    assert read_backups(tmp_path) == ["edit 3"]


def test_backups_are_neither_repeated_nor_overwritten(tmp_path):
    with open_output_directory(tmp_path, "grade") as output:
        for text in ("one", "two"):
            (tmp_path / "a").write_text(text)
            assert output.create_backup("a") == output.write("a", "new")
    assert read_backups(tmp_path) == ["one", "two"]


def test_remove_keeps_edits_inputs_and_foreign_files(tmp_path):
    for name in ("sub/same", "edited", "input"):
        write_output(tmp_path, name, "written")
    (tmp_path / "edited").write_text("edit")
    (tmp_path / "user").write_text("user")
    with open_output_directory(tmp_path, "grade", [tmp_path / "input"]) as output:
        for name in ("sub/same", "edited", "input", "user", "absent"):
            output.remove(name)
    assert {path.name for path in tmp_path.iterdir()} == {".cas-pipeline", BACKUP_DIRECTORY, "input", "user"}
    assert read_backups(tmp_path) == ["edit"]


@pytest.mark.parametrize("input_name", ["out/key.csv", "out/../out/key.csv", "link.csv", "out", "."])
def test_input_is_rejected_and_nothing_is_left(tmp_path, input_name, raises_code):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/key.csv").write_text("key")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "out/key.csv")
    with (
        raises_code("output-is-input"),
        open_output_directory(tmp_path / "out", "features", [None, tmp_path / input_name], ["key.csv"]),
    ):
        pytest.fail("The block must not run.")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["key.csv"]


def test_unused_directory_is_removed(tmp_path):
    with open_output_directory(tmp_path / "a/b", "grade") as output:
        assert output.get_status("grades.csv") is FileStatus.ABSENT
    assert not (tmp_path / "a").exists()


def test_name_outside_the_directory_is_rejected(tmp_path, raises_code):
    with raises_code("invalid-output-name", name="../escaped"):
        write_output(tmp_path / "out", "../escaped", "text")


def test_failed_rename_leaves_the_old_file_known(tmp_path, monkeypatch, raises_code):
    def fail_rename(*_):
        raise PermissionError(13, "Permission denied")

    write_output(tmp_path, "grades.xlsx", "old")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_rename)
        with raises_code("write-failed", cause="Permission denied") as raised:
            write_output(tmp_path, "grades.xlsx", "new")
    assert isinstance(raised.value, OutputError) and raised.value.file == tmp_path / "grades.xlsx"
    assert "Close the file" in raised.value.parameters["action"]
    assert (tmp_path / "grades.xlsx").read_text() == "old"
    assert write_output(tmp_path, "grades.xlsx", "newer") is None


def test_single_file_leaves_nothing_beside_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path = tmp_path / "work/features.csv"
    for text in ("one", "two"):
        with open_output_file(path, "features") as output:
            output.write(path.name, text)
    assert list(path.parent.iterdir()) == [path]
    path.write_text("edit")
    with open_output_file(path, "features") as output:
        assert output.write(path.name, "three").read_text() == "edit"


@given(st.lists(st.tuples(st.sampled_from(["user", "grade", "evaluate", "remove"]), st.sampled_from("ab"))))
def test_no_sequence_of_commands_loses_user_content(actions):
    with TemporaryDirectory() as temporary:
        directory, expected = Path(temporary), set()
        for index, (actor, name) in enumerate(actions):
            path = directory / name
            if actor == "user":
                expected -= {path.read_text()} if path.exists() else set()
                expected.add(f"user {index}")
                path.write_text(f"user {index}")
            elif actor == "remove":
                with open_output_directory(directory, "grade") as output:
                    output.remove(name)
            else:
                write_output(directory, name, f"{actor} {index}", actor)
        assert expected <= {*read_backups(directory), *(path.read_text() for path in directory.glob("[ab]"))}


KILLED_WRITER = """
import os, pathlib, sys
from cas_pipeline.io.outputs import open_output_directory

def rename_and_exit(staged_path, target):
    if sys.argv[2] == "after":
        os.replace(staged_path, target)
    os._exit(9)

with open_output_directory(sys.argv[1], "grade") as output:
    pathlib.Path.replace = rename_and_exit
    output.write("grades.csv", "new")
"""


@pytest.mark.slow
@pytest.mark.parametrize(("moment", "expected"), [("before", "old"), ("after", "new")])
def test_file_stays_known_if_the_process_dies_around_the_rename(tmp_path, moment, expected):
    write_output(tmp_path, "grades.csv", "old")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path, moment], check=False).returncode == 9
    assert (tmp_path / "grades.csv").read_text() == expected
    assert write_output(tmp_path, "grades.csv", "newer") is None
    assert list(tmp_path.rglob("*.partial")) == []


def test_damaged_manifest_is_reported(tmp_path, raises_code):
    write_output(tmp_path, "grades.csv", "old")
    (tmp_path / ".cas-pipeline/journal").write_bytes(b"damaged" * 100)
    with raises_code("damaged-manifest"):
        write_output(tmp_path, "grades.csv", "new")


def test_discovery_skips_the_results_that_a_command_has_not_declared_reusable(tmp_path):
    with open_output_directory(tmp_path / "out", "annotate", reusable_suffixes=(".xmi",)) as output:
        output.write("a.xmi", "document")
        output.write("failures.csv", "result")
    with open_output_directory(tmp_path / "out", "count", skip_note="Skipped.") as output:
        output.write("b.xmi", "result")
    with collect_notes() as notes:
        assert list_earlier_results(tmp_path) == {tmp_path / "out/failures.csv", tmp_path / "out/b.xmi"}
    assert notes.format_lines() == [f"{tmp_path / 'out'}: Skipped."]


def test_manifest_of_the_first_release_keeps_its_entries_and_hides_no_document(tmp_path):
    (tmp_path / "out/.cas-pipeline").mkdir(parents=True)
    (tmp_path / "out/a.xmi").write_text("document")
    with closing(sqlite3.connect(tmp_path / "out/.cas-pipeline/journal", autocommit=True)) as connection:
        connection.execute("CREATE TABLE done (key TEXT PRIMARY KEY, entry TEXT) WITHOUT ROWID")
        connection.execute("INSERT INTO done VALUES (?, ?)", (ascii("a"), '["entry"]'))
    assert list_earlier_results(tmp_path) == set()
    with open_output_directory(tmp_path / "out", "run") as output:
        assert output.manifest.get_entry("a") == ["entry"]
    assert list_earlier_results(tmp_path) == set()


def test_manifest_without_policies_hides_results_but_no_document(tmp_path):
    for command, name in [("run", "a.xmi"), ("run", "failures.csv"), ("grade", "b.xmi")]:
        with open_output_directory(tmp_path / "out", command) as output:
            output.write(name, "content")
    with closing(sqlite3.connect(tmp_path / "out/.cas-pipeline/journal", autocommit=True)) as connection:
        connection.execute("DROP TABLE commands")
    expected = {tmp_path / "out/failures.csv", tmp_path / "out/b.xmi"}
    assert list_earlier_results(tmp_path) == expected
    with open_output_directory(tmp_path / "out", "evaluate"):
        pass
    assert list_earlier_results(tmp_path) == expected
