"""The available pipelines, with a course's terms and its ontology."""

import pytest
from site_examples import (
    NURSE,
    RENT,
    TRAM,
    build_exam_settings,
    build_upload,
    drain_queue,
    get_form_errors,
    get_notices,
    get_scores,
    update_row,
)

from cas_pipeline.web.models import Answer, Prediction
from cas_pipeline.web.services.grading_input import BUILT_IN_PIPELINES, build_grading_config

MANAGEMENT_FORM = {"terms-TOTAL_FORMS": 1, "terms-INITIAL_FORMS": 0}


@pytest.mark.parametrize("pipeline", sorted(set(BUILT_IN_PIPELINES) - {"neural", "ontology"}))
def test_each_pipeline_grades_a_sheet(pipeline, course, teacher):
    teacher.post_form(
        "terms", course, upload="", file=build_upload("Begriffe.csv", "Begriff;Synonyme\nStraßenbahn;Tram\n")
    )
    lines = build_upload("leseverstehen.csv").read().decode().splitlines()
    teacher.upload_answers(course, build_upload("two questions.csv", "\n".join(lines[:25])), pipeline=pipeline)
    assert set(Prediction.objects.values_list("error", flat=True)) == {""}
    assert Answer.objects.submitted().exclude(score=None).count() == 24
    assert Prediction.objects.get(answer__text__contains="eine Stele").score == (0.5 if pipeline == "tasag" else 1)


def test_a_supervised_pipeline_grades_once_it_has_training_answers(exam, teacher, ann, ben):
    update_row(exam, pipeline="comic")
    graded, ungraded = ann.submit_answers(exam, NURSE, RENT), ben.submit_answers(exam, NURSE, TRAM)
    drain_queue()
    assert Answer.objects.needing_review().count() == 4
    teacher.grade_answer(graded[0], 2)
    teacher.grade_answer(graded[1], 0)
    drain_queue()
    assert get_scores(*ungraded) == [2, 1]


def test_new_terms_regrade_unreleased_exams(exam, teacher, ann):
    _, answer = ann.submit_answers(exam, "", "Sie fährt mit der Bimmel.")
    drain_queue()
    before = get_scores(answer)[0]
    teacher.post_form(
        "terms", exam.course, **MANAGEMENT_FORM, **{"terms-0-term": "Straßenbahn", "terms-0-synonyms": "Tram; Bimmel"}
    )
    drain_queue()
    assert before < get_scores(answer)[0] == 1


def test_a_placeholder_is_rejected_as_a_term(course, teacher):
    response = teacher.post_form(
        "terms", course, **MANAGEMENT_FORM, **{"terms-0-term": "-", "terms-0-synonyms": "Tram"}
    )
    assert response.context["formset"].errors == [{"term": ["This field is required."]}]


def test_terms_are_imported_once(course, teacher):
    for _ in range(2):
        teacher.post_form("terms", course, upload="", file=build_upload("terimler.csv"))
    assert course.terms.count() == 6
    assert course.terms.get(term="yineleyici").synonyms == "tekrarlayıcı; repeater"
    teacher.post_form("terms", course, upload="", file=build_upload("t.csv", "term,synonyms\nTram,Ba\0hn\n"))
    assert course.terms.get(term="Tram").synonyms == "Bahn"
    response = teacher.post_form("terms", course, upload="", file=build_upload("t.csv", "\0\1\2\3" * 50))
    assert get_form_errors(response, "upload_form")[0].startswith("t.csv")


def test_the_ontology_explains_wrong_statements(course, teacher):
    errors = teacher.upload_answers(course, build_upload("myosin/answers.csv"), language="en", pipeline="ontology")
    assert errors == ["This needs an ontology in the course's settings, and German or English."]
    teacher.post_form("course_settings", course, title="Cells", language="en", file=build_upload("myosin/ontology.csv"))
    exam = teacher.upload_answers(course, build_upload("myosin/answers.csv"), language="en", pipeline="ontology")
    correct, incorrect = Answer.objects.order_by("pk")[:2]
    assert (get_scores(correct), correct.prediction.feedback["incorrect"]) == ([1], [])
    [statement] = incorrect.prediction.feedback["incorrect"]
    assert "fall off" in statement["text"] and "fall off" in teacher.get_page("group", incorrect).text
    assert "feedback" in teacher.get_page("export", exam, "csv").getvalue().decode().splitlines()[0]


def test_an_invalid_ontology_is_not_stored(course, teacher):
    response = teacher.post_form(
        "course_settings", course, title="Cells", language="en", file=build_upload("mine.ttl", "<a> <b")
    )
    course.refresh_from_db()
    assert (get_form_errors(response)[0][:8], course.ontology_name) == ("mine.ttl", "")


def test_a_pipeline_cannot_be_named_by_its_path(exam, teacher):
    response = teacher.post_form(
        "exam_settings", exam, **build_exam_settings(exam, pipeline="examples/shouting/pipeline.xml")
    )
    assert "valid choice" in get_form_errors(response)[0]


def test_the_notes_on_an_ontology_name_the_uploaded_file(course, teacher):
    upload = build_upload("facts.csv", "concept,terms,question\nant,emmet,q1\n")
    [note] = get_notices(teacher.post_form("course_settings", course, title="Ants", language="en", file=upload))
    assert note.startswith("facts.csv, line 2: ")


def test_an_ontology_is_not_used_for_a_language_without_ontology_support(exam, teacher):
    update_row(exam.course, ontology_name="facts.csv", ontology=b"concept\nant\n")
    fields = build_exam_settings(exam, language="tr", pipeline="ontology")
    assert "needs an ontology" in get_form_errors(teacher.post_form("exam_settings", exam, **fields))[0]
    assert build_grading_config("tr", "standard", exam.course).resources == ()
