"""The review pages and an instructor's corrections."""

import pytest
from site_examples import (
    NURSE,
    RENT,
    TRAM,
    build_upload,
    drain_queue,
    get_form_errors,
    get_history,
    get_notices,
    get_scores,
    update_row,
)

from cas_pipeline.web.models import Answer, Prediction

SIMILAR = "Weil die Mieten viel zu hoch waren."


def test_a_correction_applies_to_identical_answers_and_is_recorded(exam, teacher, ann, ben):
    first, tram = ann.submit_answers(exam, RENT, TRAM)
    duplicate, other_question = ben.submit_answers(exam, f"  {RENT}\n", RENT)
    drain_queue()
    assert teacher.get_page("group", first).context["group_size"] == 2
    teacher.grade_answer(first, "1,5", comment="Fast.")
    drain_queue()
    assert get_scores(first, duplicate, tram, other_question) == [1.5, 1.5, 1, 0]
    assert get_history(duplicate) == [(None, 0, ""), (0, 1.5, "teacher")]
    [group] = teacher.get_page("answers", first.question).context["page"]
    assert (group["size"], group["points"], group["review_count"]) == (2, 1.5, 0)


@pytest.mark.parametrize("released", [False, True])
def test_a_correction_trains_the_grader_until_the_release(released, exam, teacher, ann, ben):
    (corrected, _), (similar, _) = ann.submit_answers(exam, RENT), ben.submit_answers(exam, SIMILAR)
    drain_queue()
    assert get_scores(similar) == [0]
    if released:
        teacher.post_form("release", exam)
    teacher.grade_answer(corrected, 2)
    drain_queue()
    assert get_scores(corrected) == [2]
    assert (get_scores(similar)[0] > 0) == (not released)


def test_a_withdrawn_grade_goes_back_to_the_grader(exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, NURSE)
    drain_queue()
    teacher.grade_answer(answer, 0)
    teacher.grade_answer(answer, "", expected_score=0.0, withdraw="")
    drain_queue()
    assert get_history(answer) == [(None, 2, ""), (2, 0, "teacher"), (0, 2, "teacher")]


def test_withdrawing_after_the_release_leaves_no_answer_without_points(exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, NURSE)
    teacher.grade_answer(answer, 0)
    drain_queue()
    teacher.post_form("release", exam)
    Prediction.objects.filter(answer=answer).update(score=None)
    teacher.grade_answer(answer, "", expected_score=0.0, withdraw="")
    drain_queue()
    assert get_scores(answer) == [2]


def test_a_page_that_is_out_of_date_changes_nothing(exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, RENT)
    teacher.grade_answer(answer, 1)
    assert "graded meanwhile" in get_notices(teacher.grade_answer(answer, 2))[-1]
    assert get_scores(answer) == [1]


@pytest.mark.parametrize("score", ["2.5", "-1", "nan", "inf", "viel", ""])
def test_an_invalid_score_is_rejected(score, exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, RENT)
    assert (len(get_form_errors(teacher.grade_answer(answer, score))), get_scores(answer)) == (1, [None])


def test_a_question_keeps_at_least_the_points_that_were_given(exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, RENT)
    teacher.grade_answer(answer, 2)
    response = teacher.post_form("question", answer.question, text="Warum?", keys=NURSE, points=1)
    assert get_form_errors(response) == ["You have given an answer more points than this. Change that grade first."]


def test_ranked_answers_come_first_and_then_the_least_confident(exam, teacher, ann, ben):
    (higher, _), (lower, _) = ann.submit_answers(exam, RENT), ben.submit_answers(exam, SIMILAR)
    drain_queue()
    Prediction.objects.update(review_reason="", grade_next=None)
    update_row(higher.prediction, review_reason="low_confidence", confidence=0.6)
    update_row(lower.prediction, review_reason="low_confidence", confidence=0.5)
    assert teacher.get_page("review", exam).url == f"/answers/{lower.pk}/?reviewing=1"
    update_row(higher.prediction, grade_next=2)
    assert teacher.get_page("review", exam).url == f"/answers/{higher.pk}/?reviewing=1"
    update_row(lower.prediction, grade_next=1)
    assert teacher.get_page("review", exam).url == f"/answers/{lower.pk}/?reviewing=1"
    assert teacher.get_page("review", exam, skip=1).url == f"/answers/{higher.pk}/?skip=1&reviewing=1"
    page = teacher.post(f"/answers/{lower.pk}/?reviewing=1", {"score": 1, "expected_score": "None"}, follow=True)
    assert (page.context["answer"], page.context["remaining_count"]) == (higher, 1)


def test_a_running_attempt_cannot_be_read_or_graded(exam, teacher, ann):
    ann.post_form("start", exam)
    ann.save_answers(exam, RENT)
    attempt = ann.user.attempts.get()
    assert teacher.grade_answer(attempt.answers.get(), 1).status_code == 404
    assert "Mieten" not in teacher.get_page("attempt", attempt).text


def test_outside_the_review_the_pages_cycle_through_all_answers_to_a_question(exam, teacher, ann, ben):
    (first, _), (second, _) = ann.submit_answers(exam, NURSE), ben.submit_answers(exam, RENT)
    assert teacher.get_page("group", second).status_code == 200  # It has no prediction yet.
    assert teacher.grade_answer(second, 0).url == f"/answers/{first.pk}/?last={second.pk}"
    assert teacher.grade_answer(first, 2).url == f"/questions/{first.question_id}/answers/"


def edit_question(teacher, question, **fields):
    teacher.post_form("question", question, **{"text": question.text, "keys": NURSE, "points": 2} | fields)
    drain_queue()


@pytest.mark.parametrize("fields", [{"points": 4}, {"keys": "Sie studiert dort."}, {"text": "Wohin zog Lena?"}])
def test_a_grade_for_an_earlier_key_goes_to_review_and_decides_nothing_until_confirmed(fields, exam, teacher, ann, ben):
    graded, _ = ann.submit_answers(exam, RENT)
    teacher.grade_answer(graded, 1.75)
    edit_question(teacher, graded.question, **fields)
    duplicate, _ = ben.submit_answers(exam, RENT)
    drain_queue()
    assert get_scores(graded) == [1.75] != get_scores(duplicate)
    assert graded in Answer.objects.needing_review()
    assert "since you gave 1.75 of 2" in teacher.get_page("group", graded).text
    assert "predates a change" in b"".join(teacher.get_page("export", exam, "csv").streaming_content).decode()
    teacher.grade_answer(graded, 1.75, expected_score=1.75)
    drain_queue()
    assert (graded in Answer.objects.needing_review(), get_scores(duplicate)) == (False, [1.75])


def test_undoing_an_edit_restores_the_grades(exam, teacher, ann):
    graded, _ = ann.submit_answers(exam, RENT)
    teacher.grade_answer(graded, 1)
    question = graded.question
    for points, expected in ((4, True), (3, True), (2, False)):
        edit_question(teacher, question, points=points, reading_text=question.reading_text)
        assert (graded in Answer.objects.needing_review()) == expected


def test_an_uploaded_grade_table_keeps_its_outdated_grades_in_review(exam, course, teacher, ann):
    graded, _ = ann.submit_answers(exam, RENT)
    teacher.grade_answer(graded, 1)
    edit_question(teacher, graded.question, points=4)
    content = b"".join(teacher.get_page("export", exam, "csv").streaming_content)
    teacher.upload_answers(course, build_upload("grades.csv", content))
    assert [answer.teacher_score for answer in Answer.objects.needing_review().filter(text=RENT)] == [1, 1]


def test_the_review_page_shows_the_recorded_reason_in_the_users_language(exam, teacher, ann):
    _, answer = ann.submit_answers(exam, NURSE, "Sie nimmt die Tram.")
    drain_queue()
    assert answer.prediction.review_reason == "estimated_score"
    update_row(answer.prediction, review_reason="conflict")
    for language, expected in [
        ("en", "may contradict the key"),
        ("de", "widerspricht vielleicht"),
        ("tr", "çelişiyor"),
    ]:
        assert expected in teacher.get(f"/answers/{answer.pk}/", headers={"Accept-Language": language}).text
    teacher.grade_answer(answer, 0)
    assert "may contradict" not in teacher.get_page("group", answer).text
