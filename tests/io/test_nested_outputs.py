"""A command does not read the results in an output directory nested in its input directory."""

from pathlib import Path

import pytest

from cas_pipeline import convert, evaluate, features, grade, train
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.notes import collect_notes
from cas_pipeline.reuse.plagiarism import detect_plagiarism

ANSWERS = """student,question,target,answer,score
Ann,Why does ice melt?,It gets warm,It gets warm,1
Bob,Why does ice melt?,It gets warm,It is blue,0
Cy,Why does ice melt?,It gets warm,Because it gets warm,1
Dee,Why does ice melt?,It gets warm,No idea,0
"""
ANSWER_COUNTERS = {
    "evaluate": lambda: len(evaluate("data", "en", cv=2, out="data/results").rows),
    "evaluate into the input": lambda: len(evaluate("data", "en", cv=2, out="data").rows),
    "train": lambda: train("data", "en", out="data/results").answers,
    "features": lambda: len(features("data", "en", out="data/features.csv")),
    "plagiarism": lambda: len(detect_plagiarism("data", "en", out="data/results").answers),
    "grade": lambda: len(grade("data", "en", xmi=True, out="data/results")),
    "inception export": lambda: export_answers("data", "en", out="data/results").answers,
}


@pytest.fixture
def data_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    return Path("data")


@pytest.mark.parametrize(
    "command_name", [pytest.param(name, marks=[] if name == "grade" else pytest.mark.slow) for name in ANSWER_COUNTERS]
)
def test_a_rerun_reads_only_the_inputs(data_directory, command_name):
    (data_directory / "answers.csv").write_text(ANSWERS)
    assert [ANSWER_COUNTERS[command_name]() for _ in range(2)] == [4, 4]
    assert not list(data_directory.rglob("cas-pipeline-backups"))


def test_a_rerun_over_plain_texts_reads_only_the_inputs(data_directory):
    for student in ("ann", "bob"):
        (data_directory / f"{student}.txt").write_text("Ice melts because it gets warm.")
    assert [ANSWER_COUNTERS["plagiarism"]() for _ in range(2)] == [2, 2]


@pytest.mark.slow
def test_commands_share_a_nested_output_directory_and_its_foreign_tables_are_read(data_directory):
    (data_directory / "results").mkdir()
    (data_directory / "results" / "answers.csv").write_text(ANSWERS)
    assert [ANSWER_COUNTERS[name]() for name in ("evaluate", "plagiarism")] == [4, 4]
    assert len(list(data_directory.glob("results/cas-pipeline-backups/*/report.html"))) == 1


def test_results_of_other_commands_are_skipped_but_converted_documents_are_read(data_directory):
    (data_directory / "answers.csv").write_text(ANSWERS)
    evaluate("data", "en", cv=2, out="data/metrics")
    grade("data", "en", out="data/graded")
    with collect_notes() as notes:
        assert convert("data", "en", out="documents/class").written == 4
    assert notes.format_lines()[0].startswith(f"{Path('data/graded')}: This output directory is not read as input.")
    assert len(read_answers("documents", "en")) == 4
