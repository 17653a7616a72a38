"""Load test of the exam site over loopback, during which the server is killed and restarted.

Each student signs in and starts first. Then, within the window, each autosaves every answer and submits, and retries
any request that fails, as the page does.
"""

import argparse
import os
import random
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import psutil

from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.web.installation import migrate_database, prepare_data_directory

PASSWORD = "only for this benchmark"
QUESTION_COUNT = 10


class StudentClient:
    def __init__(self, name, port, texts):
        self.name, self.texts, self.cookies = name, texts, SimpleCookie()
        self.connection, self.seconds, self.retry_count = HTTPConnection("127.0.0.1", port, timeout=30), {}, 0

    def send_request(self, path, fields=None):
        """Retry until a response arrives, and record the latency of that request under the last segment of `path`."""
        while True:
            headers = {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}
            if fields is not None:
                token = self.cookies["csrftoken"].value
                headers |= {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": token}
            start = time.perf_counter()
            try:
                self.connection.request("GET" if fields is None else "POST", path, urlencode(fields or {}), headers)
                response = self.connection.getresponse()
                response.read()
                break
            except OSError, HTTPException:
                self.connection.close()
                self.retry_count += 1
                time.sleep(random.uniform(1.5, 3))
        assert response.status in (200, 302), (path, response.status)
        self.seconds.setdefault(path.split("/")[-2], []).append(time.perf_counter() - start)
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)

    def start_exam(self, exam):
        self.send_request("/login/")
        self.send_request("/login/", {"username": self.name, "password": PASSWORD})
        self.send_request(f"/sit/{exam}/start/", {})

    def write_answers(self, exam, timestamps, autosave):
        """Autosave each answer at its timestamp; the last answer is sent only with the submission."""
        for count, ((question, text), timestamp) in enumerate(zip(self.texts.items(), timestamps, strict=True), 1):
            time.sleep(max(0, timestamp - time.perf_counter()))
            if autosave and count < len(self.texts):
                self.send_request(f"/sit/{exam}/save/", {f"answer-{question}": text})
        self.send_request(f"/sit/{exam}/submit/", {f"answer-{question}": text for question, text in self.texts.items()})


def start_server(data_directory, port):
    command = [sys.executable, "-m", "cas_pipeline", "serve", "--data", str(data_directory), "--port", str(port)]
    server = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
    assert re.search("http://", server.stdout.readline())
    return server


def kill_server(server):
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()


def create_exam(answers, language, student_count):
    """Return the exam's id and each student's answers, made distinct by appending the student's name."""
    from django.contrib.auth.hashers import make_password

    from cas_pipeline.web.models import Course, Exam, Question, User

    course = Course.objects.create(title="Benchmark", language=language)
    exam = Exam.objects.create(course=course, title="Exam", language=language, published=True, time_limit_minutes=60)
    texts = {f"s{index}": {} for index in range(student_count)}
    for corpus_question in list(dict.fromkeys(answer.question for answer in answers))[:QUESTION_COUNT]:
        question = Question.objects.create(
            exam=exam, text=corpus_question.text, keys=[target.text for target in corpus_question.targets]
        )
        corpus_texts = [answer.text for answer in answers if answer.question == corpus_question]
        for index, name in enumerate(texts):
            texts[name][question.pk] = f"{corpus_texts[index % len(corpus_texts)]} ({name})"
    password = make_password(PASSWORD)
    course.students.set(User.objects.bulk_create(User(username=name, password=password) for name in texts))
    return exam.pk, texts


def measure_exam(answers, language, student_count, window, restart_server, autosave):
    with TemporaryDirectory() as data_directory, socket.socket() as probe, ThreadPoolExecutor(student_count) as pool:
        prepare_data_directory(Path(data_directory))
        migrate_database()
        from cas_pipeline.web.models import Answer, Job

        exam, texts = create_exam(answers, language, student_count)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        server, random_source = start_server(data_directory, port), random.Random(0)
        try:
            clients, start = (
                [StudentClient(name, port, student_texts) for name, student_texts in texts.items()],
                time.perf_counter(),
            )
            list(pool.map(lambda student: student.start_exam(exam), clients))
            metrics = {"all signed in and started, s": time.perf_counter() - start}
            start, futures = time.perf_counter(), []
            for student in clients:
                end = random_source.uniform(0.1, 0.95) * window
                timestamps = [*sorted(random_source.uniform(0, end) for _ in range(len(student.texts) - 1)), end]
                futures.append(
                    pool.submit(student.write_answers, exam, [start + timestamp for timestamp in timestamps], autosave)
                )
            if restart_server:
                time.sleep(window / 2)
                kill_server(server)
                server = start_server(data_directory, port)
            for future in futures:
                future.result()
            metrics["all submitted, s"] = time.perf_counter() - start
            stored_answers = Answer.objects.submitted().filter(question__exam=exam)
            while Job.objects.exists() and time.perf_counter() - start < 300:
                time.sleep(0.2)
            metrics["all graded, s from the start"] = time.perf_counter() - start
        finally:
            kill_server(server)
        graded_answers = set(
            stored_answers.exclude(score=None).values_list("attempt__student__username", "question", "text")
        )
        sent_answers = {(name, *pair) for name, student_texts in texts.items() for pair in student_texts.items()}
        for route in ("submit", "save") if autosave else ("submit",):
            times = [seconds for student in clients for seconds in student.seconds[route]]
            metrics[f"{route}, ms at the 95th percentile"] = 1000 * quantiles(times, n=20)[-1]
        retry_count = sum(student.retry_count for student in clients)
        return metrics | {
            "requests retried": retry_count,
            "answers": len(sent_answers),
            "lost or ungraded": len(sent_answers - graded_answers),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path, help="a table or corpus, whose first ten questions are asked")
    parser.add_argument("--language", default="en")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--no-autosave", action="store_true", help="only submit")
    parser.add_argument("--no-kill", action="store_true")
    parser.add_argument("--database", default="", help="an empty PostgreSQL database, instead of SQLite")
    arguments = parser.parse_args()
    os.environ["CAS_PIPELINE_DATABASE"] = arguments.database
    rows = read_answers([arguments.answers], arguments.language)
    metrics = measure_exam(
        rows,
        arguments.language,
        arguments.students,
        arguments.seconds,
        not arguments.no_kill,
        not arguments.no_autosave,
    )
    for name, value in metrics.items():
        print(f"| {name} | {value:,.1f} |".replace(".0 |", " |"))
