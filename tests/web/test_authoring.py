"""Creating and publishing an exam."""

from site_examples import NURSE, TRAM, build_exam_settings, get_form_errors, get_notices


def test_from_a_draft_to_an_open_exam(course, teacher, ann):
    teacher.post_form(
        "new_exam",
        course,
        title="Test",
        language="de",
        pipeline="standard",
        step=0.5,
        agreement=0.97,
        time_limit_minutes=20,
    )
    exam = course.exams.get()
    assert get_notices(teacher.post_form("publish", exam)) == ["Add a question first."]
    teacher.post_form("new_question", exam, text="Warum?\r\nErkläre.", keys=[f" {NURSE} ", "", "Arbeit."], points="1,5")
    teacher.post_form("new_question", exam, text="Wie?", keys=TRAM, points=1)
    teacher.post_form("move_question", exam.questions.last())
    assert list(exam.questions.values_list("text", "keys", "points")) == [
        ("Wie?", [TRAM], 1),
        ("Warum?\nErkläre.", [NURSE, "Arbeit."], 1.5),
    ]
    teacher.post_form("publish", exam)
    ann.post_form("start", exam)
    assert ann.get_page("sit", exam).context["seconds"] in range(1190, 1201)
    assert "Students have started" in get_notices(teacher.post_form("publish", exam, withdraw=""))[-1]


def test_a_question_needs_a_key_that_can_be_stored(exam, teacher):
    assert get_form_errors(teacher.post_form("new_question", exam, text="Wo?", keys=" ", points=1)) == [
        "This field is required."
    ]
    response = teacher.post_form("new_question", exam, text="Wo?", keys="H\0ier", points=1)
    assert get_form_errors(response) == ["Null characters are not allowed."]


def test_an_exam_closes_after_it_opens(exam, teacher):
    times = build_exam_settings(exam, opens_at="2030-05-01T10:00", closes_at="2030-05-01T09:00")
    assert get_form_errors(teacher.post_form("exam_settings", exam, **times)) == ["The exam must close after it opens."]


def test_closing_an_exam_that_has_not_opened(exam, teacher):
    teacher.post_form("exam_settings", exam, **build_exam_settings(exam, opens_at="2130-05-01T10:00"))
    teacher.post_form("close", exam)
    exam.refresh_from_db()
    assert exam.state == "closed"
