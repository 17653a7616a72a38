"""No command destroys its input, another command's output or the user's file."""

import shutil
from pathlib import Path

import pytest
from backup_files import list_backups
from faulty_engines import read_files
from pandas import DataFrame
from toy_engines import MajorityClassifier

import cas_pipeline
from cas_pipeline.batch.model import Model
from cas_pipeline.engine import Inputs, Pipeline
from cas_pipeline.layers.assessment import GoldGrade

ROOT = Path(__file__).resolve().parents[2]
ANSWERS = [("Heat", "correct"), ("The heat melts it", "correct"), ("Wind", "incorrect"), ("A cold stone", "incorrect")]
TABLE = DataFrame(
    {"question": "What melts ice?", "target": "The heat", "student": f"S{index % 2}", "answer": answer, "label": label}
    for index, (answer, label) in enumerate(ANSWERS)
)


class RefittingClassifier(MajorityClassifier):
    """Predicts the most frequent label of the latest training."""

    def refine(self, state, records):
        return self.fit(records)


LEARNER = Pipeline([RefittingClassifier()], inputs=Inputs(frozenset({GoldGrade.uima_name})))
OPTIONS = "--language en"


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cas_pipeline.io.outputs.user_cache_path", lambda _: tmp_path / "cache")
    Path("out").mkdir()
    TABLE.to_csv("answers.csv", index=False)
    shutil.copy(ROOT / "examples/myosin/ontology.csv", ".")
    shutil.copy(ROOT / "examples/myosin/phrasings.csv", ".")
    Path("text.txt").write_text("Ice melts.")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("show text.txt --out out/page.html", "page.html"),
        ("check preprocess --language en --draw out/flow.svg", "flow.svg"),
        ("descriptor preprocess --out out/own.xml --force", "own.xml"),
        ("ontology check ontology.csv --language en --out out/list.csv", "list.csv"),
        ("ontology synthesize phrasings.csv --language en --error-level 0.5 --answers 2 --out out/a.csv", "a.csv"),
    ],
)
def test_single_file_of_the_user_is_backed_up_once(command, line, name):
    Path("out", name).write_text("user")
    (first_status, printed), (second_status, _) = command(line), command(line)
    [backup] = list_backups("out")
    assert (first_status, second_status, backup.name, backup.read_text()) == (0, 0, name, "user")
    assert str(backup.parent) in printed
    assert {path.name for path in Path("out").iterdir()} == {name, backup.parents[1].name}


@pytest.mark.parametrize(
    ("operation", "out", "name", "options"),
    [
        ("features", "out/a.arff", "a.arff", {}),
        ("authorship", "out/a.csv", "a.csv", {"known": "answers.csv"}),
        ("cluster_tags", "out", "report.html", {}),
    ],
)
def test_assessment_output_backs_up_the_file_of_the_user_once(operation, out, name, options):
    Path("out", name).write_text("user")
    for _ in range(2):
        getattr(cas_pipeline, operation)("answers.csv", "en", out=out, **options)
    assert [(path.name, path.read_text()) for path in list_backups("out")] == [(name, "user")]


@pytest.mark.slow
def test_reports_of_different_commands_are_all_kept():
    Path("out/report.html").write_text("user")
    for folds in (2, "loo"):
        cas_pipeline.evaluate("answers.csv", "en", out="out", cv=folds)
    evaluation = Path("out/report.html").read_bytes()
    for _ in range(2):
        cas_pipeline.plagiarism("answers.csv", "en", out="out")
    assert [path.read_bytes() for path in list_backups("out")] == [b"user", evaluation]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"features answers.csv --questions out/key.csv --out out/key.csv {OPTIONS}", "key.csv"),
        (f"features 'out/*.csv' --out out/a.csv {OPTIONS}", "a.csv"),
        (f"features out --out out/a.csv {OPTIONS}", "a.csv"),
        (f"features out/a.failures.csv --out out/a.csv {OPTIONS}", "a.failures.csv"),
        (f"features answers.csv --bind terms=out/a.csv --out out/a.csv {OPTIONS}", "a.csv"),
        (f"evaluate answers.csv --test 'out/*.csv' --out out {OPTIONS}", "predictions.csv"),
        (f"plagiarism out --out out {OPTIONS}", "matches.csv"),
        (f"authorship answers.csv --known out --out out/a.csv {OPTIONS}", "a.csv"),
        (f"train out/failures.csv --out out {OPTIONS}", "failures.csv"),
        (f"convert out/failures.csv --out out --to xmi {OPTIONS}", "failures.csv"),
        (f"inception export out/failures.csv --out out {OPTIONS}", "failures.csv"),
        ("ontology check out/a.csv --language en --out out/a.csv", "a.csv"),
    ],
)
def test_input_is_refused_before_any_work(command, line, name):
    shutil.copy("answers.csv", Path("out", name))
    status, printed = command(line)
    assert (status, f"{name}: The output would replace this input" in printed) == (2, True)
    assert [path.name for path in Path("out").iterdir()] == [name]
    assert Path("out", name).read_bytes() == Path("answers.csv").read_bytes()


def train_model(table, language="en", **options):
    cas_pipeline.train(table, language, out="out", pipeline=LEARNER, **options)
    return read_files(Path("out"))


def test_retraining_on_more_answers_replaces_the_model():
    old, new = train_model(TABLE[:2]), train_model(TABLE.assign(label="incorrect"))
    assert (old != new, len(new), list_backups("out")) == (True, 3, [])


@pytest.mark.parametrize(
    "arguments",
    [
        {"table": TABLE, "language": "de"},
        {"table": TABLE[2:]},
        {"table": TABLE.assign(label="incorrect"), "model": "out"},
    ],
    ids=["other language", "other answers", "base model"],
)
def test_different_model_is_backed_up_whole(arguments):
    original = train_model(TABLE[:2])
    train_model(**arguments)
    [backup] = list_backups("out", "model.json")
    assert read_files(backup.parent) == original
    assert Model.open(backup.parent).digest != Model.open(Path("out")).digest


def test_released_model_is_backed_up_whole_and_once():
    released = ROOT / "tests/released/0.1.0/models/standard"
    shutil.copytree(released, "out", dirs_exist_ok=True)
    train_model(TABLE[:2])
    train_model(TABLE)
    [backup] = list_backups("out", "model.json")
    assert read_files(backup.parent) == read_files(released)
    assert len(list(Path("out").glob("*.npz"))) == 1


def test_run_shares_a_directory_with_a_model():
    train_model(TABLE)
    assert cas_pipeline.convert("text.txt", out="out").written == 1
    assert list_backups("out") == []
