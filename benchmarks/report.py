"""Size and loading time of report.html for 10,000 SemEval answers: python benchmarks/report.py CORPORA [PIPELINE]"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pandas import DataFrame

from cas_pipeline import grade
from cas_pipeline.assessment.readers import read_answers

SPLITS = (
    "training/2way/sciEntsBank",
    "test/2way/sciEntsBank/test-unseen-domains",
    "test/2way/sciEntsBank/test-unseen-questions",
)


def create_table(corpora: Path) -> DataFrame:
    """Create a table in which one answer in a hundred is graded."""
    answers = read_answers([corpora / "semeval2013" / split for split in SPLITS], "en")[:10_000]
    return DataFrame(
        {
            "student": f"S{index % 60}",
            "question": answer.question.text,
            "target": answer.question.targets[0].text,
            "answer": answer.text,
            "label": answer.judgement.label if answer.judgement and index % 100 == 0 else "",
        }
        for index, answer in enumerate(answers)
    )


def time_rendering(page: Path) -> float:
    """Return the minimum of three times from the start of Chromium to a screenshot of the first viewport."""
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([*command, f"--screenshot={page}.png", page.as_uri()], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main(corpora: str, pipeline: str | None = None) -> None:
    with TemporaryDirectory() as directory:
        grade(create_table(Path(corpora)), "en", pipeline=pipeline, out=directory, workers=1)
        report, empty = Path(directory, "report.html"), Path(directory, "empty.html")
        empty.touch()
        print(f"{report.stat().st_size / 1e6:.1f} MB, shown in {time_rendering(report):.1f} s")
        print(f"an empty page is shown in {time_rendering(empty):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
