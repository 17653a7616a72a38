import re
import subprocess
import sys
from pathlib import Path

import pytest
from comic_examples import EXAMPLE


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grade examples/leseverstehen.csv --out o", "--language"),
        ("grade examples/leseverstehen.csv --language qq --out o", "de, en, tr"),
        ("grade absent.csv --language de --out o", "absent.csv"),
        ("grade no_target.csv --language de --out o", "target"),
        ("grade examples/leseverstehen.csv --language de --out no_target.csv", "no_target.csv"),
        ("grade examples/leseverstehen.csv --language de --out o --pipeline comik", "Did you mean 'comic'"),
        ("grade examples/leseverstehen.csv --language de --out o --pipeline preprocess", "cannot grade"),
        ("grade examples/leseverstehen.csv --language de --out o --pipeline broken.xml", "broken.xml, line 1"),
        ("grade examples/leseverstehen.csv --language de --out o --set grader/k", "--set takes KEY/PARAMETER=VALUE"),
        ("grade examples/leseverstehen.csv --language de --out o --bind wordnte=x", "Did you mean 'wordnet'"),
        ("grade examples/leseverstehen.csv --out o --model examples", "not a model"),
        ("run comic examples --language de --out o", "--model"),
        ("engines Alinger", "Did you mean 'Aligner'"),
    ],
)
def test_invalid_invocation_prints_one_line_and_exits_with_2(command, line, message):
    Path("no_target.csv").write_text("question,answer\nWer?,Tom\n")
    Path("broken.xml").write_text("<analysisEngineDescription>")
    status, output = command(line)
    assert (status, output.count("\n")) == (2, 1)
    assert message in output
    assert not Path("o").exists()


def test_a_failed_row_gives_status_1(command):
    Path("a.csv").write_text("question,target,answer,label\nWer?,Tom,Tom,richtig\nWer?,Tom,Jan,falsch\nWo?,,Da,\n")
    status, output = command("grade a.csv --language de --out o")
    assert status == 1
    assert "1 answer failed:\n  3: The question has no target" in output


def test_engines_are_listed_and_described(command):
    assert re.search(r"^Givenness +Marks the words", command("engines")[1], re.MULTILINE)
    assert "Token in the view 'question'" in command("engines Givenness")[1]


@pytest.mark.slow
@pytest.mark.parametrize("line", ["--help", "engines", "check comic", "convert {example} --language de --out {out}"])
def test_light_commands_load_neither_spacy_nor_scikit_learn(line, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # for workers too
    line = line.format(example=EXAMPLE, out=tmp_path)
    process = subprocess.run([sys.executable, "-m", "cas_pipeline", *line.split()], capture_output=True, text=True)
    assert process.returncode == 0
    assert not re.search(r"\| +(spacy|sklearn)$", process.stderr, re.MULTILINE)
