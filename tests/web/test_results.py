"""Totals, statistics, the plagiarism check, and query counts."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from site_examples import NURSE, RENT, TRAM, SiteClient, drain_queue

from cas_pipeline.web.models import Answer, Prediction


def submit_as_new_student(exam, name, *texts):
    exam.course.students.add((student := SiteClient(name)).user)
    return student.submit_answers(exam, *texts)


def test_statistics(exam, teacher, ann):
    for number, points in enumerate([(2, 1), (2, 1), (1, 1), (1, 0), (0, 0)]):
        for answer, score in zip(
            submit_as_new_student(exam, f"s{number}", f"a{number}", f"b{number}"), points, strict=True
        ):
            teacher.grade_answer(answer, score)
    ann.post_form("start", exam)
    page = teacher.get_page("statistics", exam).context
    assert [page[name] for name in ("student_count", "max_score", "mean", "median")] == [5, 3, 1.8, 2]
    assert [(low, count) for low, _, count in page["bins"] if count] == [(0.9, 2), (0.6, 1), (0.3, 1), (0, 1)]
    statistics = [(row["share"], row["discrimination"], row["teacher_graded_count"]) for row in page["questions"]]
    assert statistics == [(0.6, pytest.approx(1.4 / (2.8 * 1.2) ** 0.5), 5)] * 2
    totals = {str(row): row.total for row in teacher.get_page("results", exam).context["page"]}
    assert totals == {"ann": None, "s0": 3, "s1": 3, "s2": 2, "s3": 1, "s4": 0}


def test_the_most_frequent_missing_parts(exam, teacher, ann, ben):
    ann.submit_answers(exam, NURSE, "Mit dem Fahrrad.")
    ben.submit_answers(exam, NURSE, "Sie fährt mit dem Auto.")
    drain_queue()
    first, second = teacher.get_page("statistics", exam).context["questions"]
    assert (first["missing_parts"], first["discrimination"]) == ([], None)
    assert "Straßenbahn" in second["missing_parts"][0][0]


def test_a_copied_passage_is_found_but_a_restated_key_is_not(exam, teacher, ann, ben):
    story = "Ihre kranke Großmutter wollte endlich wieder täglich im Leipziger Zoo bei den alten Elefanten spazieren."
    ann.submit_answers(exam, story, TRAM)
    ben.submit_answers(exam, f"Ich glaube: {story}", TRAM)
    submit_as_new_student(exam, "eva", RENT, TRAM)
    page = teacher.get_page("plagiarism", exam)
    assert all(text in page.text for text in (">ann</a>", ">ben</a>", "<mark>", "Warum ist Lena", "%</p>"))
    matches = [match for match, _ in page.context["matches"]]
    assert {frozenset((match.answer.student, match.classmate.student)) for match in matches} == {
        frozenset(("ann", "ben"))
    }


def test_queries_do_not_grow_with_the_class(exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, RENT, TRAM)
    routes = ("exam", "review", "results", "statistics", "history", "release")
    pages = [(teacher, route, exam) for route in routes] + [
        *((teacher, "course", exam.course), (teacher, "answers", answer.question), (teacher, "group", answer)),
        *((teacher, "attempt", answer.attempt), (teacher, "export", exam, "csv"), (ann, "sit", exam), (ann, "home")),
    ]

    def count_queries():
        with CaptureQueriesContext(connection) as grading:
            drain_queue()
        counts = {"grading": len(grading)}
        Prediction.objects.update(review_reason="low_confidence")
        for client, route, *arguments in pages:
            with CaptureQueriesContext(connection) as queries:
                client.get_page(route, *arguments)
            counts[route] = len(queries)
        return counts

    baseline = count_queries()
    for number in range(8):
        submit_as_new_student(exam, f"s{number}", RENT, f"Mit der Linie {number}.")
    assert (count_queries(), Answer.objects.count()) == (baseline, 18)
