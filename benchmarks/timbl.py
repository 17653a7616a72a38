"""Compare the memory-based learner with the timbl program: predictions, time and memory.

FEATURES is a CSV file as `cas-pipeline features` writes it: id, the features, label, score.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cas_pipeline.learning.instances import format_symbol
from cas_pipeline.learning.memory import MemoryBasedClassifier
from cas_pipeline.learning.metric_names import METRICS, Metric
from cas_pipeline.learning.vote import MetricVote

METRIC_CODES = {
    "overlap": "O",
    "levenshtein": "L",
    "numeric": "N",
    "mvdm": "M",
    "jeffrey": "J",
    "dot": "D",
    "cosine": "C",
}


def run_timbl(X: NDArray, y: NDArray, metric: Metric, k: int, test: NDArray | None = None) -> NDArray:
    """Return timbl's predictions for the rows of `test`, or its leave-one-out predictions if `test` is None."""
    # Labels are replaced by indices, because they may contain spaces or commas.
    classes, label_indices = np.unique(y, return_inverse=True)
    with TemporaryDirectory() as directory:
        write_instances(Path(directory, "train"), X, label_indices)
        if test is not None:
            write_instances(Path(directory, "test"), test, np.zeros(len(test), dtype=int))
        test_argument = "leave_one_out" if test is None else "test"
        command = ["timbl", "-f", "train", "-t", test_argument, f"-m{METRIC_CODES[metric]}", f"-k{k}", "-o", "out"]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)
        lines = Path(directory, "out").read_text().splitlines()
    return classes[[int(line.rpartition(",")[2]) for line in lines]]


def write_instances(path: Path, X: NDArray, y: NDArray) -> None:
    path.write_text("".join(f"{','.join(map(format_symbol, row))},{label}\n" for row, label in zip(X, y, strict=True)))


def read_features(path: Path) -> tuple[NDArray, NDArray]:
    """Return the labelled rows, shuffled so that the first N are a sample of all questions."""
    table = pd.read_csv(path, dtype={"label": str}).dropna(subset="label").sample(frac=1, random_state=0)
    return table.drop(columns=["id", "label", "score"]).to_numpy(float), table["label"].to_numpy(str)


def compare_metric(X: NDArray, y: NDArray, metric: Metric, k: int, held_out: NDArray) -> float:
    """Print one table row, and return the seconds of timbl's leave-one-out run."""
    start = time.perf_counter()
    timbl_predictions = run_timbl(X, y, metric, k)
    seconds = time.perf_counter() - start
    learner = MemoryBasedClassifier(metric, k).fit(X, y)
    agreements = [
        learner.leave_one_out() == timbl_predictions,
        learner.leave_one_out(like_timbl=True) == timbl_predictions,
    ]
    if len(held_out):
        agreements.append(learner.predict(held_out) == run_timbl(X, y, metric, k, held_out))
    print(
        f"{metric:<12}{seconds:>10.2f}" + "".join(f"{agreement.mean():>15.2%}" for agreement in agreements), flush=True
    )
    return seconds


def get_peak_megabytes() -> float:
    """Return the peak memory of this process, including Python and its libraries and excluding timbl."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", type=Path, metavar="FEATURES")
    parser.add_argument("--items", type=int, default=5000, metavar="N", help="rows to train on (default: 5000)")
    parser.add_argument("--held-out", type=int, default=0, metavar="N", help="further rows to predict (default: 0)")
    parser.add_argument("-k", type=int, default=1, help="nearest distances (default: 1)")
    arguments = parser.parse_args()
    if not shutil.which("timbl"):
        parser.error("timbl is not on the PATH. On Debian: apt install timbl")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    X, y = read_features(arguments.features)
    X, y, held_out = X[: arguments.items], y[: arguments.items], X[arguments.items :][: arguments.held_out]

    start = time.perf_counter()
    MetricVote(k=arguments.k).fit(X, y).leave_one_out()
    seconds, peak = time.perf_counter() - start, get_peak_megabytes()

    print(f"{len(X)} items, {len(held_out)} held out, {len(set(y))} classes, k={arguments.k}. Same prediction:")
    columns = ["leave-one-out", "like_timbl"] + (["held out"] if len(held_out) else [])
    print(f"{'metric':<12}{'timbl, s':>10}" + "".join(f"{column:>15}" for column in columns))
    timbl_seconds = sum(compare_metric(X, y, metric, arguments.k, held_out) for metric in METRICS)
    print(
        f"seven timbl runs {timbl_seconds:.1f} s, fit and vote {seconds:.2f} s: "
        f"{timbl_seconds / seconds:.0f} times faster"
    )
    print(f"peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main()
