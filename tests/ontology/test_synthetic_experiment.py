import re
import subprocess
import sys
from pathlib import Path

import pytest

from cas_pipeline import evaluate
from cas_pipeline.assessment.experiments.synthetic import synthesize

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/myosin"


@pytest.mark.slow
@pytest.mark.crf
def test_the_benchmark_prints_its_tables_as_synthetic():
    command = [sys.executable, ROOT / "benchmarks/ontology_synthetic.py", "--answers", "60", "--levels", "0.5"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.startswith("Synthetic answers: 60 for training")
    assert "| incorrect | 2ML-2ER |" in output
    rules = re.findall(r"^\| 50% \| (\w+) \| ([\d.]+) / ([\d.]+) ", output, re.MULTILINE)
    assert [(function, float(precision) > 0.7, float(recall) > 0.3) for function, precision, recall in rules] == [
        ("correct", True, True),
        ("incorrect", True, True),
    ]


@pytest.mark.crf
def test_learning_finds_the_phrasings_that_it_has_seen():
    training, test = (
        synthesize(EXAMPLE / "phrasings.csv", "en", answers=count, error_level=0.5, part="training", seed=count)
        for count in (150, 40)
    )
    result = evaluate(training, "en", test=test, pipeline="ontology", bind={"ontology": str(EXAMPLE / "ontology.csv")})
    rows = {row["configuration"]: row for row in result.metrics["ontology"]["statements"]["configurations"]}
    assert rows["8ML"]["f1_mean"] > 0.8
