"""The upgrade of a database that release 0.1.0 wrote."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

RELEASED_DATABASE = Path(__file__).resolve().parents[1] / "released/0.1.0/site.sqlite3"
RENAMED_FIELDS = import_module("cas_pipeline.web.migrations.0003_rename_fields_and_record_review_reason").RENAMED_FIELDS


def read_tables(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            name.removeprefix("web_"): [dict(row) for row in database.execute(f"SELECT * FROM {name} ORDER BY rowid")]
            for name in names
            if name.startswith("web_")
        }


@pytest.mark.slow
def test_every_stored_value_survives_and_review_flags_become_reasons(tmp_path):
    path = shutil.copy(RELEASED_DATABASE, tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE web_opinion SET review = 1, score = NULL, error = 'Crash.' WHERE answer_id = 1")
    expected = read_tables(path)
    command = [sys.executable, "-m", "cas_pipeline", "serve", "--data", tmp_path, "--reset-password", "teacher"]
    subprocess.run(command, env=os.environ | {"CAS_PIPELINE_DATABASE": ""}, check=True, capture_output=True)

    expected["prediction"] = expected.pop("opinion")
    for table, new_names in RENAMED_FIELDS.items():
        expected[table] = [{new_names.get(name, name): value for name, value in row.items()} for row in expected[table]]
    expected["estimate"] = []
    for row in expected["exam"]:
        row["agreement"] = 0.97
    for row in expected["answer"]:
        row["outdated_basis"] = ""
    for row in expected["prediction"]:
        reason = "grading_failed" if row["error"] else "no_grade" if row["score"] is None else "low_confidence"
        row |= {"review_reason": reason if row.pop("review") else "", "kind": "", "evidence": "", "grade_next": None}
    for row in expected["question"]:
        row |= {"kind": "", "tolerance": "", "required": 0, "wrong_answers": "[]"}
    assert {"", "grading_failed", "low_confidence"} <= {row["review_reason"] for row in expected["prediction"]}
    assert read_tables(path) == expected
