"""Data stored by earlier releases opens without loss. tools/store_release.py writes the files; never edit them."""

import csv
import io
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import cassis
import pandas as pd
import pytest
import requests
from site_server import SiteProcess

import cas_pipeline
from cas_pipeline.cas import load_cas, save_cas
from cas_pipeline.layers.assessment import GoldGrade, Grade

ROOT = Path(__file__).resolve().parents[2]
RELEASES = sorted((ROOT / "tests/released").iterdir())
MODELS = [model.parent for release in RELEASES for model in sorted(release.glob("models/*/model.json"))]
PASSWORD = "only for the tests"

for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: f"{model.parents[1].name}-{model.name}")
def test_released_model_reproduces_its_grades(model, monkeypatch):
    monkeypatch.chdir(ROOT)  # One model refers to the example ontology by a relative path.
    grades = cas_pipeline.grade(f"{model}.csv", model=model)
    assert grades.label.tolist() == grades.was_label.tolist()
    assert grades.score.tolist() == pytest.approx(pd.to_numeric(grades.was_score).tolist(), abs=0.05)


@pytest.mark.parametrize(
    ("packages", "is_compatible"), [("0.8.0, simplemma 2.99", True), ("0.8.0, simplemma 1.1.2", False)]
)
def test_released_model_accepts_minor_updates_of_the_word_list(tmp_path, packages, is_compatible):
    model = shutil.copytree(RELEASES[0] / "models/standard", tmp_path / "model")
    manifest = json.loads((model / "model.json").read_text())
    manifest["resources"]["wordlist"] = f"pyspellchecker {packages}"
    (model / "model.json").write_text(json.dumps(manifest))
    if is_compatible:
        assert not cas_pipeline.grade(RELEASES[0] / "models/standard.csv", model=model).error.any()
    else:
        with pytest.raises(cas_pipeline.UserError, match="trained with the wordlist"):
            cas_pipeline.grade(RELEASES[0] / "models/standard.csv", model=model)


@for_each_release
def test_a_graded_xmi_file_keeps_every_structure(release, tmp_path):
    cas = load_cas(stored_path := release / "xmi/002.xmi")
    assert cas.sofa_string == "Weil die Mieten zu hoch waren."
    assert [(item.label, item.share) for item in cas.select(GoldGrade)] == [("falsch", 0)]
    assert cas.select(Grade)[0].target.text == "Sie hat dort eine Stelle als Krankenschwester gefunden."
    save_cas(cas, tmp_path / "again.xmi")
    types = cassis.load_typesystem(release / "xmi/TypeSystem.xml")
    before, after = (cassis.load_cas_from_xmi(path, types) for path in (stored_path, tmp_path / "again.xmi"))
    for view in ("_InitialView", "question", "target", "text"):
        expected_types, actual_types = (
            sorted(fs.type.name for fs in item.get_view(view).select_all_fs()) for item in (before, after)
        )
        assert expected_types == actual_types != []
    assert cas_pipeline.grade(stored_path, "de")[["id", "label", "graded_by"]].values.tolist() == [
        ["002", "falsch", "teacher"]
    ]


def create_signed_in_client(site, name):
    browser = requests.Session()
    token = browser.get(f"{site.address}/login/").cookies["csrftoken"]
    browser.post(f"{site.address}/login/", {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": token})
    return lambda path: browser.get(site.address + path).content.decode()


def read_row_ids(path):
    tables = "answer apitoken attempt course exam gradechange prediction question term user"
    with closing(sqlite3.connect(path)) as database:
        if database.execute("select 1 from sqlite_master where name = 'web_opinion'").fetchone():
            tables = tables.replace("prediction", "opinion")
        return [set(database.execute(f"select rowid from web_{table}")) for table in tables.split()]


@pytest.mark.slow
@for_each_release
def test_released_database_keeps_its_users_answers_and_grades(release, tmp_path):
    before = read_row_ids(database := shutil.copy(release / "site.sqlite3", tmp_path))
    site = SiteProcess(tmp_path, "")
    site.start()
    try:
        teacher, student = create_signed_in_client(site, "teacher"), create_signed_in_client(site, "S01")
        exported = list(csv.DictReader(io.StringIO(teacher("/exams/1/export.csv"), newline="")))
        with (release / "site-grades.csv").open(encoding="utf-8", newline="") as stream:
            expected = list(csv.DictReader(stream))
        assert [{name: row[name] for name in expected[0]} for row in exported] == expected
        assert "Tram" in teacher("/courses/1/terms/")
        assert re.search(r'class="score total">6 / 6', student("/sit/1/"))
        assert "Wegen der Arbeit 🚲" in student("/sit/2/")
        response = requests.post(f"{site.address}/api/grade", json={}, headers={"Authorization": f"Bearer {PASSWORD}"})
        assert response.status_code == 400  # Not 401, so the token is still valid.
    finally:
        site.stop()
    # There may be new rows, because the site submits the attempt whose deadline has passed.
    assert all(expected and expected <= actual for expected, actual in zip(before, read_row_ids(database), strict=True))
