"""The cost of provenance in `run`: its share of the file size and of the processor time.

Usage: python benchmarks/provenance.py CORPORA
"""

import gc
import re
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cas_pipeline
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import Cas, save_cas
from cas_pipeline.engine import Engine, Pipeline, Writes
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.provenance.planning import Planner
from cas_pipeline.engine.provenance.tracker import ProvenanceTracker
from cas_pipeline.layers.dkpro import NamedEntity

PROVENANCE_ELEMENT = re.compile(rb"<\w+:Provenance [^>]*>\n")


class CapitalFinder(Engine):
    """Marks capitalized words. It takes almost no time, so it shows the largest share that provenance can have."""

    entities = Writes(NamedEntity)

    def process(self, cas):
        matches = re.finditer(r"\b[A-Z]\w+", cas.sofa_string)
        self.entities.extend(cas, [NamedEntity(*match.span(), "MISC") for match in matches])


def patch_with_timer(method, seconds):
    def call_with_timer(*arguments):
        start = time.process_time()
        try:
            return method(*arguments)
        finally:
            seconds[method.__name__] += time.process_time() - start

    return patch(f"{method.__module__}.{method.__qualname__}", call_with_timer)


def measure_run(title, pipeline, input_directory, output_directory):
    seconds = Counter()
    with ExitStack() as stack:
        for method in (
            Planner.create_job,
            ProvenanceTracker.run_step,
            ProvenanceTracker.finish_jobs,
            Flow._call_engine,
        ):
            stack.enter_context(patch_with_timer(method, seconds))
        start = time.process_time()
        summary = cas_pipeline.run(pipeline, input_directory, "en", out=output_directory)
        total = time.process_time() - start
    assert not summary.failures
    overhead = seconds["create_job"] + seconds["run_step"] - seconds["_call_engine"] + seconds["finish_jobs"]
    contents = [path.read_bytes() for path in output_directory.glob("*.xmi")]
    size, bare_size = sum(map(len, contents)), sum(len(PROVENANCE_ELEMENT.sub(b"", content)) for content in contents)
    print(
        f"{title}: {total:.1f} s, time +{overhead / (total - overhead):.1%}, size +{size / bare_size - 1:.1%}",
        flush=True,
    )


def main(corpora):
    gc.disable()  # A collection would count towards whichever function happens to trigger it.
    answers = read_answers([corpora / "semeval2013/test/2way/sciEntsBank/test-unseen-domains"], "en")
    essays = [answer.text for answer in read_answers([corpora / "wikipedia-reuse"], "en")]
    collections = {
        "2,000 short documents": ("preprocess", [Cas(answer.text, "en") for answer in answers[:2000]]),
        "10 long documents": (
            "preprocess",
            [Cas(" ".join(essays[index : index + 20]), "en") for index in range(0, 70, 7)],
        ),
        "1,000 answers": ("standard", [create_answer_cas(answer, "en") for answer in answers[:1000]]),
    }
    for title, (pipeline, cases) in collections.items():
        cas_pipeline.process(pipeline, cases[:1])  # Loading the models is not part of the measurement.
        with TemporaryDirectory() as temporary:
            directory = Path(temporary)
            for index, cas in enumerate(cases):
                save_cas(cas, directory / f"input/{index:04}.xmi")
            measure_run(f"{pipeline}, {title}", pipeline, directory / "input", directory / "first")
            measure_run(
                "  then a regular expression", Pipeline([CapitalFinder()]), directory / "first", directory / "second"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
