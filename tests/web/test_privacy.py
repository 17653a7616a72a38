"""Confidentiality of keys, isolation of courses, and HTML escaping."""

import re

import pytest
from site_examples import (
    NURSE,
    RENT,
    TRAM,
    SiteClient,
    build_upload,
    create_course,
    create_exam,
    drain_queue,
    update_row,
)

from cas_pipeline.web.models import Answer, Attempt, Prediction, Term


@pytest.mark.parametrize("instant_feedback", [False, True])
def test_nothing_of_the_key_reaches_a_student_before_the_release(instant_feedback, exam, teacher, ann):
    update_row(exam, instant_feedback=instant_feedback)
    pages = [
        ann.get_page("sit", exam),
        ann.post_form("start", exam),
        ann.save_answers(exam, "Arbeit"),
        ann.get_page("sit", exam),
    ]
    first, second = ann.submit_answers(exam, "Sie hat dort eine Stele gefunden.", "")
    drain_queue()
    statement = {"begin": 18, "end": 23, "text": "Stele", "reason": "Grund der Ontologie"}
    Prediction.objects.update(feedback={"correct": [], "incorrect": [statement], "missing": ["Satz der Ontologie"]})
    teacher.grade_answer(second, 0, comment="Lies Zeile 5.")
    drain_queue()
    pages += [ann.get_page("home"), ann.save_answers(exam, "x"), ann.get_page("sit", exam)]
    secrets = ("Krankenschwester", "Stelle", "Straßenbahn", "Grund der Ontologie", "Satz der Ontologie", "Zeile 5")

    assert [secret for secret in secrets for page in pages if secret in page.text] == []
    assert pages[-1].context["total"] == (first.prediction.score if instant_feedback else None)
    teacher.post_form("release", exam)
    assert [secret for secret in secrets if secret not in ann.get_page("sit", exam).text] == []


def test_questions_are_hidden_until_the_start_and_a_draft_altogether(exam, ann):
    assert "Leipzig" not in ann.get_page("sit", exam).text
    update_row(exam, published=False)
    assert (ann.get_page("sit", exam).status_code, "Lesen" in ann.get_page("home").text) == (404, False)


def test_an_answer_to_another_exams_question_is_not_stored(exam, ann):
    foreign = create_exam(create_course(SiteClient("other", "instructor"))).questions.first()
    ann.post_form("start", exam)
    ann.post_form("save", exam, **{f"answer-{foreign.pk}": "Hallo"})
    assert not Answer.objects.exists()


@pytest.mark.parametrize(
    "extra", [{}, {"terms-0-DELETE": "on"}, {"terms-0-course": "OTHER"}, {"terms-INITIAL_FORMS": 0}]
)
def test_the_form_of_terms_does_not_reach_another_course(extra, course, teacher):
    other = create_course(SiteClient("other", "instructor"))
    term = Term.objects.create(course=other, term="Tram")
    fields = {"terms-TOTAL_FORMS": 1, "terms-INITIAL_FORMS": 1, "terms-0-id": term.pk, "terms-0-term": "Mine"}
    fields |= {name: other.pk if value == "OTHER" else value for name, value in extra.items()}
    assert "Tram" not in teacher.post_form("terms", course, **fields).text
    assert list(other.terms.values_list("pk", "term")) == [(term.pk, "Tram")]


def test_only_its_owner_revokes_a_token(teacher):
    teacher.post_form("tokens", name="Moodle")
    SiteClient("other", "instructor").post_form("tokens", revoke=teacher.user.tokens.get().pk)
    assert teacher.user.tokens.count() == 1


def test_markup_stays_text_on_every_page(exam, teacher, ann, ben, administrator):
    tag = '"></textarea><blink>'
    update_row(exam.course, title=tag)
    update_row(exam, title=tag, instructions=tag)
    update_row(ann.user, first_name=tag)
    exam.questions.update(text=tag, reading_text=tag, keys=[f"{NURSE} {tag}", tag])
    Term.objects.create(course=exam.course, term=tag)
    copied = f"{RENT} {tag} Außerdem wollte ihre kranke Großmutter endlich wieder täglich im Leipziger Zoo spazieren."
    pages = [
        ann.get_page("sit", exam),
        ann.post_form("start", exam),
        ann.save_answers(exam, tag),
        ann.get_page("sit", exam),
    ]
    answer, _ = ann.submit_answers(exam, copied, tag)
    ben.submit_answers(exam, copied, TRAM)
    teacher.grade_answer(answer, 1, comment=tag)
    drain_queue()
    teacher.post_form("release", exam)
    routes_by_object = {
        exam: "exam exam_settings preview results statistics plagiarism history release close delete_exam new_question",
        exam.course: "course course_settings terms",
        answer.question: "question answers delete_question",
        answer: "group",
        Attempt.objects.get(student=ann.user): "attempt",
    }
    pages += [teacher.get_page(route, row) for row, routes in routes_by_object.items() for route in routes.split()]
    pages += [
        ann.get_page("sit", exam),
        ann.get_page("home"),
        teacher.get_page("home"),
        teacher.post_form("tokens", name=tag),
    ]
    pages += [
        administrator.post_form("import_users", file=build_upload("list.csv", "username,first name\neva,<blink>\n"))
    ]
    pages += [administrator.get_page("admin:web_user_changelist")]

    html_pages = [page for page in pages if page.status_code == 200 and re.match("text/html", page["Content-Type"])]
    assert len(html_pages) == 27
    assert [
        page.wsgi_request.path for page in html_pages if "<blink>" in page.text or "&lt;blink" not in page.text
    ] == []


def test_pages_are_neither_cached_nor_framed(ann):
    response = ann.get_page("home")
    assert response["Cache-Control"] == "no-store"
    assert "frame-ancestors 'none'" in response["Content-Security-Policy"]
