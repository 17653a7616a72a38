"""Time every command, Python function and page for classes of 1, 30 and 300 students who answer ten questions."""

import argparse
import csv
import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from batches import PEER_COMMAND, PRODUCT_COMMAND, measure_command
from ontology import MYOSIN, write_padded_ontology

import cas_pipeline
from cas_components.resources.spacy_files import find_model
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.importing import import_answers
from cas_pipeline.web.installation import migrate_database, prepare_data_directory

STUDENT_COUNTS = (1, 30, 300)
PHRASINGS = MYOSIN / "phrasings.csv"


class Workload:
    """The input files of one class. A third of the students are graded in `partly_graded`, and all in `graded`."""

    def __init__(self, corpus, student_count, directory):
        self.directory, self.answer_count, rows = directory, 10 * student_count, []
        for question in list(dict.fromkeys(answer.question for answer in corpus))[:10]:
            corpus_answers = [answer for answer in corpus if answer.question == question]
            for index in range(student_count):
                # Beyond the corpus, an answer gets the end of another, so that few texts repeat.
                answer, other = (
                    corpus_answers[index % len(corpus_answers)],
                    corpus_answers[(index + index // len(corpus_answers)) % len(corpus_answers)],
                )
                text = answer.text if answer is other else f"{answer.text} {' '.join(other.text.split()[-3:])}"
                rows.append(
                    (index, [f"s{index}", question.text, question.targets[0].text, text], answer.judgement.label)
                )
        self.ungraded, self.partly_graded, self.graded = (
            self._write_table(name, [[*cells, label if is_graded(index) else ""] for index, cells, label in rows])
            for name, is_graded in (
                ("bare", lambda index: False),
                ("marked", lambda index: index % 3 == 1),
                ("labelled", lambda index: 1),
            )
        )
        self.ontology = write_padded_ontology(self.answer_count, directory / "ontology.csv")
        self.model = cas_pipeline.train(self.graded, "en", out=directory / "model").model
        cas_pipeline.run("preprocess", [self.ungraded], language="en", out=directory / "xmi")
        self.xmi, self.exported = directory / "xmi", directory / "exported"
        export_answers(self.ungraded, "en", out=self.exported)

    def _write_table(self, name, rows):
        with (file := self.directory / f"{name}.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["student", "question", "target", "answer", "label"], *rows])
        return file

    def list_operations(self):
        """Map each operation to its command, its function and the name of its output file (empty for a directory)."""
        api, language_flag, ungraded, graded = cas_pipeline, ["--language", "en"], self.ungraded, self.graded
        known = graded if self.answer_count > 10 else self.directory.parent / "30/labelled.csv"
        synthetic = [
            "ontology",
            "synthesize",
            PHRASINGS,
            *language_flag,
            "--error-level",
            0.3,
            "--answers",
            self.answer_count,
        ]
        return {
            "grade, no labels": (
                ["grade", ungraded, *language_flag],
                lambda out: api.grade(ungraded, "en", out=out),
                "",
            ),
            "grade, a third graded": (
                ["grade", self.partly_graded, *language_flag],
                lambda out: api.grade(self.partly_graded, "en", out=out),
                "",
            ),
            "grade --model": (
                ["grade", ungraded, "--model", self.model],
                lambda out: api.grade(ungraded, model=self.model, out=out),
                "",
            ),
            "grade --xmi": (
                ["grade", ungraded, *language_flag, "--xmi"],
                lambda out: api.grade(ungraded, "en", out=out, xmi=True),
                "",
            ),
            "train": (["train", graded, *language_flag], lambda out: api.train(graded, "en", out=out), ""),
            "evaluate": (["evaluate", graded, *language_flag], lambda out: api.evaluate(graded, "en", out=out), ""),
            "features": (
                ["features", ungraded, *language_flag],
                lambda out: api.features(ungraded, "en", out=out),
                "f.csv",
            ),
            "cluster-tags": (
                ["cluster-tags", graded, *language_flag],
                lambda out: api.cluster_tags(graded, "en", out=out),
                "",
            ),
            "plagiarism": (
                ["plagiarism", ungraded, *language_flag],
                lambda out: api.plagiarism(ungraded, "en", out=out),
                "",
            ),
            "authorship": (
                ["authorship", ungraded, "--known", known, *language_flag],
                lambda out: api.authorship(ungraded, "en", known=known, out=out),
                "a.csv",
            ),
            "run preprocess": (
                ["run", "preprocess", ungraded, *language_flag],
                lambda out: api.run("preprocess", [ungraded], language="en", out=out),
                "",
            ),
            "convert": (
                ["convert", self.xmi, "--to", "json"],
                lambda out: api.convert([self.xmi], out=out, to="json"),
                "",
            ),
            "inception export": (
                ["inception", "export", ungraded, *language_flag],
                lambda out: export_answers(ungraded, "en", out=out),
                "",
            ),
            "inception import": (
                ["inception", "import", self.exported / "documents"],
                lambda out: import_answers([self.exported / "documents"], out=out),
                "",
            ),
            "ontology check": (
                ["ontology", "check", self.ontology, *language_flag],
                lambda _: api.check_ontology(self.ontology, "en"),
                "o.csv",
            ),
            "ontology synthesize": (
                synthetic,
                lambda out: api.synthesize(PHRASINGS, "en", error_level=0.3, answers=self.answer_count, out=out),
                "s.csv",
            ),
        }

    def create_output_path(self, name=""):
        return Path(mkdtemp(dir=self.directory)) / name


def time_call(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def print_row(name, cells):
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def measure_operations(workloads, only):
    spacy_model = find_model("en", None)
    baseline = [
        measure_command(*PEER_COMMAND, "pipe", spacy_model, workload.ungraded, workload.create_output_path())
        for workload in workloads
    ]
    print_row("bare spaCy", [*(f"{seconds:.1f}" for seconds, _ in baseline), "1", f"{baseline[-1][1]:,.0f}"])
    for name in (name for name in workloads[0].list_operations() if not only or name in only):
        jobs = [(workload, *workload.list_operations()[name]) for workload in workloads]
        runs = [
            measure_command(*PRODUCT_COMMAND, *command, "--out", workload.create_output_path(file))
            for workload, command, _, file in jobs
        ]
        calls = [time_call(call, workload.create_output_path(file)) for workload, _, call, file in jobs[:1] + jobs][
            1:
        ]  # the first loads models
        ratio, megabytes = f"{runs[-1][0] / baseline[-1][0]:.1f}", f"{runs[-1][1]:,.0f}"
        print_row(
            f"`{name}`",
            [*(f"{seconds:.1f}" for seconds, _ in runs), ratio, megabytes, *(f"{seconds:.2f}" for seconds in calls)],
        )
    document = next(workloads[0].xmi.glob("[0-9]*.xmi"))
    for command in (["--help"], ["engines"], ["check", "standard"], ["show", document]):
        print_row(f"`{command[0]}`", [f"{measure_command(*PRODUCT_COMMAND, *command)[0]:.1f}"])
    seconds, _ = measure_command(
        *PRODUCT_COMMAND, "descriptor", "standard", "--out", workloads[0].create_output_path("d.xml")
    )
    print_row("`descriptor`", [f"{seconds:.1f}"])


def measure_pages(workloads, directory):
    """Print the milliseconds that each page takes in Django, without the network."""
    os.environ["CAS_PIPELINE_DATABASE"] = ""
    prepare_data_directory(directory)
    migrate_database()
    from django.test import Client
    from django.urls import reverse

    from cas_pipeline.web import models, urls
    from cas_pipeline.web.services import imports, queue

    times = {}
    for workload in workloads:
        teacher = models.User.objects.create(username=f"t{workload.answer_count}", role="administrator")
        course = teacher.taught_courses.create(title="Course", language="en")
        names = (f"s{index}" for index in range(workload.answer_count // 10))
        course.students.set(models.User.objects.get_or_create(username=name)[0] for name in names)
        exam = course.exams.create(title="Exam", language="en", published=True, instant_feedback=True)
        imports.import_answers(exam, read_answers([workload.partly_graded], "en"), teacher)
        times.setdefault("grading the upload", []).append(time_call(queue.process_jobs))
        answer = models.Answer.objects.filter(question__exam=exam).first()
        keys = {"courses": course, "exams": exam, "sit": exam, "questions": answer.question, "answers": answer}
        keys["attempts"] = answer.attempt
        for route in (route for route in urls.urlpatterns if getattr(route, "name", None)):
            part, browser = str(route.pattern).partition("/")[0], Client(SERVER_NAME="localhost")
            browser.force_login(answer.attempt.student if part == "sit" else teacher)
            for suffix in (
                (["csv"], ["xlsx"], ["zip"]) if route.name == "export" else [[]] * (part not in ("setup", "reset"))
            ):
                path = reverse(route.name, args=[keys[part].pk, *suffix] if route.pattern.converters else [])
                first_seconds = time_call(browser.get, path)
                if first_seconds > 2 or browser.get(path).status_code != 405:
                    repeated_seconds = [time_call(browser.get, path) for _ in range(1 if first_seconds > 0.5 else 5)]
                    times.setdefault(" ".join([route.name, *suffix]), []).append(median(repeated_seconds))
    for name, seconds in sorted(times.items(), key=lambda pair: -pair[1][-1]):
        print_row(name, [f"{1000 * value:,.0f}" for value in seconds])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013")
    parser.add_argument("--only", action="append", help="an operation's name, or pages")
    arguments = parser.parse_args()
    answers = read_answers([arguments.corpora / "semeval2013/test/3way/sciEntsBank/test-unseen-questions"], "en")
    with TemporaryDirectory() as temporary_directory:
        workloads = []
        for count in STUDENT_COUNTS:
            (Path(temporary_directory) / str(count)).mkdir()
            workloads.append(Workload(answers, count, Path(temporary_directory) / str(count)))
        if arguments.only != ["pages"]:
            measure_operations(workloads, arguments.only)
        if not arguments.only or "pages" in arguments.only:
            measure_pages(workloads, Path(temporary_directory) / "site")
