"""The upload of answer sheets, and the site's error messages for them."""

import csv
import io
import re

import pytest
from openpyxl import Workbook
from site_examples import NURSE, SiteClient, build_upload

from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.web.forms import exams as exam_forms
from cas_pipeline.web.localization import ERROR_MESSAGES
from cas_pipeline.web.models import Answer, Exam, GradeChange

HEADER = "student,question,target,answer,score\n"


def read_class_rows():
    return list(csv.reader(build_upload("klasse.csv").read().decode().splitlines()))


def build_workbook():
    workbook, content = Workbook(), io.BytesIO()
    for row in read_class_rows():
        workbook.active.append(row)
    workbook.save(content)
    return build_upload("Klasse 7b.XLSX", content.getvalue())


def build_german_csv():
    csv.writer(text := io.StringIO(), delimiter=";").writerows(read_class_rows())
    return build_upload("Klasse.csv", text.getvalue().encode("cp1252"))


def test_a_sheet_becomes_a_graded_exam_and_its_grades_are_the_instructors(course, teacher):
    exam = teacher.upload_answers(course, build_upload("leseverstehen.csv"))
    graded_count = sum(
        bool(row["label"]) for row in csv.DictReader(build_upload("leseverstehen.csv").read().decode().splitlines())
    )
    assert (exam.state, exam.questions.first().keys) == ("draft", [NURSE])
    assert Answer.objects.submitted().exclude(score=None).count() == 72
    assert (
        Answer.objects.exclude(teacher_score=None).count()
        == GradeChange.objects.filter(changed_by="teacher").count()
        == graded_count
    )


def test_an_uploaded_sheet_keeps_its_settings_and_shows_html_as_text(course, teacher):
    lines = ["question;target;Typ;Toleranz;wrong;answer", 'Wie viel?;12;Zahl;0,5;21;"<p>12,2 &lt;b&gt;</p>"']
    exam = teacher.upload_answers(course, build_upload("sheet.csv", "\n".join(lines).encode()))
    question, answer = exam.questions.get().convert_to_data(1), Answer.objects.get()
    assert (question.kind, question.tolerance, question.wrong_answers) == ("number", "0.5", ("21",))
    assert answer.load_prediction().kind == "number"
    response = teacher.get_page("group", answer)
    assert "".join(segment.text for segment in response.context["row"]["segments"]) == "12,2 <b>"
    assert "12,2 <b>" not in response.text


@pytest.mark.parametrize("sheet", [lambda: build_upload("klasse.csv"), build_workbook, build_german_csv])
def test_a_class_list_with_its_key(sheet, course, teacher):
    course.students.add((student := SiteClient("s01")).user)
    exam = teacher.upload_answers(course, sheet(), build_upload("loesung.csv"))
    assert list(exam.questions.values_list("name", "points")) == [("F1", 2), ("F2", 1), ("F3", 1)]
    assert exam.attempts.count() == 8
    assert student.get_page("sit", exam).status_code == 404
    teacher.post_form("release", exam)
    rows = student.get_page("sit", exam).context["rows"]
    assert "".join(segment.text for segment in rows[2]["segments"]) == "Bei Regen nimmt sie die Straßenbahn."
    assert rows[0]["score"] == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "7b.csv",
            HEADER + "a,Wo?,Hier.,Da.,1\nb,Wo?,Hier.,Da.,viel\n",
            "7b.csv, line 3: “viel” in the column score is not",
        ),
        ("7b.csv", HEADER + "a,Wo?,Hier.,Da.,5\n", "7b.csv, line 2: The score 5 is not between 0 and"),
        ("7b.csv", HEADER + f"a,Wo?,Hier.,{'a' * 20_001},\n", "7b.csv, line 2: This answer has more than 20,000"),
        ("7b.jsonl", '{"question": "Wo\\u0000?", "target": "Hier.", "answer": ""}', "7b.jsonl, line 1: There is a NUL"),
        ("7b.csv", HEADER, "7b.csv: There are no answers in it."),
        ("7b.xlsx", b"PK\x03\x04broken", "7b.xlsx: "),
        ("7b.pdf", "%PDF", "File extension “pdf” is not allowed."),
        ("7b.csv", "", "The submitted file is empty."),
        ("7b.csv", "a" * (10 * 2**20 + 1), "The file is larger than 10 MB."),
    ],
    ids=["word", "points", "long", "NUL", "header only", "broken", "PDF", "empty", "large"],
)
def test_an_invalid_sheet_is_explained_and_nothing_is_stored(name, content, message, course, teacher):
    [error] = teacher.upload_answers(course, build_upload(name, content))
    assert error.startswith(message)
    assert not Exam.objects.exists()


def test_the_error_for_a_missing_key_names_no_command_line_option(course, teacher):
    [error] = teacher.upload_answers(course, build_upload("7b.csv", HEADER + "a,Wo?,,Da.,\n"))
    assert "a sheet of keys" in error and "--" not in error


def test_students_with_the_same_name_get_separate_attempts_and_no_account_by_name(course, teacher):
    course.students.add(SiteClient("ada").user)
    rows = ["ada,111,Wo?,Berlin,Berlin", "ada,222,Wo?,Berlin,Bonn", "ada,222,Wer?,Lena,Tom", "ada,111,Wer?,Lena,Lena"]
    content = "\n".join(["student,student_id,question,target,answer", *rows])
    exam = teacher.upload_answers(course, build_upload("namesakes.csv", content.encode()))
    attempts = {
        attempt.name: (attempt.student, sorted(answer.text for answer in attempt.answers.all()))
        for attempt in exam.attempts.all()
    }
    assert attempts == {"ada [111]": (None, ["Berlin", "Lena"]), "ada [222]": (None, ["Bonn", "Tom"])}


SHEETS_BY_CODE = frozendict({
    "ambiguous-points-column": "student,question,target,answer,points\n" + "a,Wo?,Hier.,Da.,2\nb,Wer?,Lena,Tom,3\n" * 3,
    "duplicate-column": "question,target,answer,answer\nWo?,Hier.,Da.,Dort.\n",
    "invalid-number": HEADER + "a,Wo?,Hier.,Da.,viel\n",
    "label-contradicts-score": "question,target,answer,label,score\nWo?,Hier.,Da.,richtig,0\n",
    "missing-column": "question,target\nWo?,Hier.\n",
    "missing-targets": HEADER + "a,Wo?,,Da.,\n",
    "no-answers": HEADER,
    "row-width-mismatch": HEADER + "a,Wo?,Hier.,Da.,1,mehr\n",
    "score-out-of-range": HEADER + "a,Wo?,Hier.,Da.,2.5\n",
    "unknown-label": "question,target,answer,label\nWo?,Hier.,Da.,prima\n",
    "unsupported-rubric": "question,level_1,answer\nWo?,Nennt den Ort.,Da.\n",
})  # fmt: skip


@pytest.mark.parametrize("language", ["de", "tr"])
@pytest.mark.parametrize("code", SHEETS_BY_CODE)
def test_a_common_error_is_translated(code, language, course, teacher):
    teacher.cookies["django_language"] = language
    [error] = teacher.upload_answers(course, build_upload("7b.csv", SHEETS_BY_CODE[code]))
    message = str(ERROR_MESSAGES[code])  # The request has activated the language.
    assert re.fullmatch(
        rf"7b\.csv(, (Zeile|satır) \d.*)?: {'.+'.join(map(re.escape, re.split(r'%\(\w+\)s', message)))}.*", error
    )


@pytest.mark.parametrize(
    ("sheet", "key", "expected"),
    [
        ("question,target,anwser\nWo?,Hier.,Da.\n", None, "Rename “anwser” to “answer”."),
        ("question,target,notes\nWo?,Hier.,Da.\n", None, "The columns are 'question', 'target', 'notes'."),
        ("question,answer\nWo?,Da.\n", None, "sheet of keys."),
        ("student,first,second\na,Da.,Dort.\n", "question,target\nWo?,Hier.\n", "of the keys: 'Wo?'."),
        ("question,answer\nWo wohnt Lina?,Da.\n", "question,target\nWo wohnt Lena?,Hier.\n", "'Wo wohnt Lena?'"),
        ("question,target,answer,label\nWo?,Hier.,Da.,richtg\n", None, "Did you mean “richtig”?"),
    ],
)
def test_a_site_message_keeps_the_hints_of_the_error(sheet, key, expected, course, teacher):
    [error] = teacher.upload_answers(course, build_upload("7b.csv", sheet), key and build_upload("key.csv", key))
    assert expected in error


def test_an_error_without_a_site_message_shows_no_option_and_no_temporary_path(course, teacher, monkeypatch):
    def reject_sheet(language, path):
        message = t"{path} conflicts with {OptionRef('encoding', 'utf-8')}."
        raise UserError(message, path, 3, code="new-error", remedy=t"Omit {OptionRef('labels')}.")

    monkeypatch.setattr(exam_forms, "read_answer_sheet", reject_sheet)
    errors = teacher.upload_answers(course, build_upload("7b.csv", HEADER))
    assert errors == ["7b.csv, line 3: 7b.csv conflicts with a setting of the grader."]


def test_graded_answers_without_a_target_are_imported(course, teacher):
    content = "student,question,answer,score\na,Wo?,In Köln.,1\nb,Wo?,In Bonn.,0\nc,Wo?,In Köln.,\n"
    exam = teacher.upload_answers(course, build_upload("7b.csv", content))
    (question,) = exam.questions.all()
    assert (question.keys, [answer.teacher_score for answer in question.answers.order_by("pk")]) == ([], [1, 0, None])
    assert Answer.objects.submitted().get(attempt__name="c").score == 1
