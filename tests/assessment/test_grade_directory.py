"""Running `grade` again into the same directory loses nothing."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from grade_examples import CASES, TABLE_NAMES, edit_row, edit_workbook, list_backups, read_rows, run_grade
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font

import cas_pipeline
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.session import GradingSession
from cas_pipeline.assessment.outputs import grade_directory
from cas_pipeline.assessment.outputs.sheet_references import SheetMove, UnmappableReferenceError, map_formula
from cas_pipeline.assessment.outputs.workbook_update import WorkbookUpdate
from cas_pipeline.io.tables.grid import SourceFile
from cas_pipeline.io.tables.workbook import read_workbook
from cas_pipeline.notes import collect_notes

CLASS, KEY = CASES / "class.csv", CASES / "key.csv"
GRADE = f"grade --questions {KEY.as_posix()} --language en --out out"
STUDENTS = {
    "Ann": "It is less dense than water,Heat",
    "Bob": "It is lighter,Warmth",
    "Cy": "It is cold,Wind",
    "Di": "It is lighter,=Sun",
    "Ed": "It has air in it,Salt",
}


@pytest.fixture
def out(tmp_path):
    run_grade(CLASS, tmp_path / "out", questions=KEY)
    return tmp_path / "out"


@pytest.fixture
def grade_students(out):
    """Grade the named students from a file of the given name, and return the notes."""

    def run_for_students(*names, file_name="class.csv", key=KEY):
        path = out.parent / file_name
        path.write_text("\n".join(["Name,Q1,Q2", *(f"{name},{STUDENTS[name]}" for name in names)]))
        with collect_notes() as notes:
            run_grade(path, out, questions=key)
        return "\n".join(notes.format_lines())

    return run_for_students


def get_column(path, column, sheet="grades", key="id"):
    return {row[key]: row[column] for row in read_rows(path, sheet) if row[column] != ""}


def list_students(out):
    return [row["student"] for row in read_rows(out / "grades.xlsx", "totals")]


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_corrections_alone_leave_no_backup(out, name):
    for index in range(3):
        run_grade(CLASS, out, questions=KEY)
        edit_row(out / name, index, score=1, graded_by="AK")
    run_grade(out / name, out)
    assert list_backups(out) == []


@pytest.mark.parametrize("input_name", [None, *TABLE_NAMES])
@pytest.mark.parametrize("name", TABLE_NAMES)
def test_an_added_column_follows_its_answer(out, grade_students, name, input_name):
    edit_row(out / name, 2, Remark="See me")
    if input_name:
        run_grade(out / input_name, out)
    for _ in range(2):
        grade_students("Di", "Cy", "Bob", "Ann")
        assert [get_column(out / table, "Remark") for table in TABLE_NAMES] == [{"Bob_Q1": "See me"}] * 2
    assert list_backups(out) == []


def test_an_added_column_can_be_edited_in_either_table_and_deleted(out):
    edit_row(out / "grades.xlsx", 0, Remark="one")
    edit_row(out / "grades.csv", 1, Remark="two")
    run_grade(CLASS, out, questions=KEY)
    edit_row(out / "grades.csv", 0, Remark="")
    run_grade(out / "grades.xlsx", out)
    assert get_column(out / "grades.xlsx", "Remark") == {"Ann_Q2": "two"}
    with edit_workbook(out / "grades.xlsx") as workbook:
        workbook["grades"].delete_cols(workbook["grades"].max_column)
    run_grade(out / "grades.csv", out)
    assert ("Remark" in read_rows(out / "grades.csv")[0], list_backups(out)) == (False, [])


def test_conflicting_remarks_leave_a_backup(out):
    edit_row(out / "grades.xlsx", 0, Remark="one")
    edit_row(out / "grades.csv", 0, Remark="two")
    run_grade(CLASS, out, questions=KEY)
    [backup] = list_backups(out)
    assert [read_rows(path)[0]["Remark"] for path in (out / "grades.csv", backup)] == ["one", "two"]


def test_sheets_formulas_comments_and_formatting_follow_the_rows(out, grade_students):
    edit_row(out / "grades.xlsx", 2, Double="=I4*2")
    edit_row(out / "grades.xlsx", 1, "totals", Oral=3)
    with edit_workbook(out / "grades.xlsx") as workbook:
        workbook["grades"]["G4"].comment, workbook["grades"]["G4"].font = Comment("Copied?", "AK"), Font(italic=True)
        workbook["grades"]["A9"], workbook["grades"]["I9"] = "Mean", "=AVERAGE(I2:I7)"
        workbook.create_sheet("Marks").append(["student", "answer", "=totals!B3", "=SUM(grades!$I$2:$I$7)"])
    for _ in range(2):
        grade_students("Di", "Ann", "Cy", "Bob")
        workbook = load_workbook(out / "grades.xlsx")
        cell = workbook["grades"]["G8"]
        assert (cell.value, cell.comment.text, cell.font.italic) == ("It is lighter", "Copied?", True)
        assert get_column(out / "grades.xlsx", "Double") == {"Bob_Q1": "=I8*2"}
        assert workbook["grades"]["I11"].value == "=AVERAGE(I2:I9)"
        assert list(workbook["Marks"].values) == [("student", "answer", "=totals!B5", "=SUM(grades!$I$2:$I$9)")]
        assert get_column(out / "grades.xlsx", "Oral", "totals", "student") == {"Bob": 3}
        assert (workbook["grades"]["G3"].value, workbook["grades"]["G3"].data_type) == ("=Sun", "s")
    assert len(run_grade(out / "grades.xlsx", out)) == 8
    assert list_backups(out) == []


@pytest.mark.parametrize(
    ("name", "sheet", "cells"),
    [
        ("grades.xlsx", "totals", {"score": 99}),
        ("grades.xlsx", "grades", {"diagnosis": "vague"}),
        ("grades.xlsx", "grades", {"target_2": "Buoyancy"}),
        ("grades.csv", "grades", {"target": "Buoyancy"}),
    ],
)
def test_an_edit_that_cannot_be_carried_over_is_backed_up_once(out, grade_students, name, sheet, cells):
    edit_row(out / name, 0, sheet, **cells)
    content = (out / name).read_bytes()
    assert f"Not carried over: edits of the {sheet} in '{next(iter(cells))}'" in grade_students("Ann", "Bob", "Cy")
    assert grade_students("Ann", "Bob", "Cy") == ""
    assert [backup.read_bytes() for backup in list_backups(out)] == [content]


def test_a_review_flag_set_by_the_teacher_is_backed_up(out):
    run_grade(CLASS, out, questions=KEY, prediction=GradePrediction("correct", 1.0, 0.99))
    edit_row(out / "grades.xlsx", 0, review="true")
    run_grade(CLASS, out, questions=KEY)
    assert [backup.name for backup in list_backups(out)] == ["grades.xlsx"]


def test_a_chart_is_backed_up_once(out, grade_students):
    with edit_workbook(out / "grades.xlsx") as workbook:
        (chart := BarChart()).add_data(Reference(workbook["totals"], 2, 2, 2, 4))
        workbook["totals"].add_chart(chart)
    assert "charts" in grade_students("Ann", "Bob", "Cy")
    assert grade_students("Ann", "Bob", "Cy") == ""
    assert len(list_backups(out)) == 1


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('=IF($A2="B2",C$3,LOG10(A1))', '=IF($A3="B2",B$2,LOG10(A1))'),
        ("=SUM(C2:C4,C:C,A2:C2)+C6", "=SUM(B2:B6,B:B,A3:B3)+B8"),
        ("='My sheet'!C2+Other!C2*Max", "='My sheet'!B3+Other!C2*Max"),
        ("=SUM(A2:A3)", None),
        ("=A4", None),
    ],
)
def test_references_follow_moved_cells(formula, expected):
    moves = {"My sheet": SheetMove({2: 3, 3: 2}, {1: 1, 3: 2}, 1, old_last_row=4, new_last_row=6, old_last_column=3)}
    if expected:
        assert map_formula(formula, "My sheet", moves) == expected
    else:
        with pytest.raises(UnmappableReferenceError):
            map_formula(formula, "My sheet", moves)


@pytest.mark.parametrize("file_name", ["late.csv", "class.csv"])
def test_late_students_are_added_to_the_class(out, grade_students, file_name):
    edit_row(out / "grades.xlsx", 2, score=2, Remark="Fine")
    assert "kept from earlier runs, besides those of this input: 6" in grade_students("Di", file_name=file_name)
    grade_students("Di", file_name=file_name)
    assert list_students(out) == ["Ann", "Bob", "Cy", "Di"]
    grade_students("Ann", "Bob", "Cy")
    assert list_students(out) == ["Ann", "Bob", "Cy", "Di"]
    assert get_column(out / "grades.csv", "history") == {"Bob_Q1": "ungraded > [correct] 2"}
    assert (get_column(out / "grades.csv", "Remark"), list_backups(out)) == ({"Bob_Q1": "Fine"}, [])


def test_late_students_get_the_teachers_grades_and_the_result_has_only_their_rows(out):
    edit_row(out / "grades.xlsx", 2, score=1.5)
    late = pd.DataFrame({"Name": ["Di"], "Q1": "It is lighter", "Q2": "Heat"})
    assert cas_pipeline.grade(late, "en", questions=KEY, out=out).score.tolist() == [1.5, 1]
    assert len(read_rows(out / "grades.csv")) == 8


def test_a_new_key_for_late_students_applies_to_the_class(out, grade_students):
    edit_row(out / "grades.xlsx", 2, score=2)
    grade_students("Di", file_name="late.csv", key=CASES / "key-more-points.csv")
    assert [row["max_score"] for row in read_rows(out / "grades.xlsx", "totals")] == [7] * 4
    assert "the maximum was 2" in get_column(out / "grades.csv", "review_reason")["Bob_Q1"]


def test_a_late_file_without_the_column_of_a_question_gets_the_maximum_of_the_class(out, grade_students):
    run_grade(pd.DataFrame({"Name": ["Di"], "Q2": "Heat"}), out, questions=KEY)
    assert [row["max_score"] for row in read_rows(out / "grades.xlsx", "totals")] == [3] * 4
    grade_students("Ann", "Bob", "Cy")
    assert [row["max_score"] for row in read_rows(out / "grades.xlsx", "totals")] == [3] * 4


def test_one_student_can_be_graded_again(out, grade_students):
    grade_students("Bob", file_name="bob.csv")
    assert sorted(list_students(out)) == ["Ann", "Bob", "Cy"]


def test_anonymous_late_answers_are_added_once(tmp_path):
    for name, answers in [("class", "abc"), ("late", "da"), ("late", "da"), ("class", "abc")]:
        pd.DataFrame({"question": "Q", "target": "T", "answer": list(answers)}).to_csv(tmp_path / name, index=False)
        result = run_grade(tmp_path / name, tmp_path / "out")
    assert [answer.text for answer in result] == list("abcda")


@pytest.mark.parametrize(("names", "file_name"), [(["Ann", "Bob"], "less.csv"), (["Ann"], "class.csv")])
def test_students_who_were_removed_from_the_input_are_in_the_backup(out, grade_students, names, file_name):
    assert "rows that are not in the input" in grade_students(*names, file_name=file_name)
    assert list_students(out) == names
    assert [len(read_rows(backup)) for backup in list_backups(out)] == [6, 6]


def test_no_outdated_xmi_file_is_left(command):
    assert command(f"{GRADE} {CLASS.as_posix()} --xmi")[0] == 0
    assert command(f"{GRADE} {CASES.as_posix()}/less.csv --xmi")[0] == 0
    assert sorted(path.stem for path in Path("out/xmi").glob("*.xmi")) == ["Ann_Q1", "Ann_Q2", "Bob_Q1", "Bob_Q2"]
    assert command("grade out/xmi --language en --out out")[0] == 0
    assert len(list(Path("out/xmi").glob("*.xmi"))) == 4
    assert command(f"{GRADE} {CASES.as_posix()}/less.csv")[0] == 0
    assert list(Path("out").glob("xmi/*.xmi")) == []


def test_a_teachers_own_workbook_keeps_its_sheets_and_stays_the_input(command):
    Path("out").mkdir()
    path = Path(shutil.copyfile(CASES / "own-workbook.xlsx", "out/grades.xlsx"))
    original = {sheet.title: list(sheet.values) for sheet in load_workbook(path)}
    assert command("grade out/grades.xlsx --language en --out out")[0] == 0
    workbook = load_workbook(path)
    assert workbook.sheetnames == ["grades", "totals", "Answers", "Key", "Term marks", "status"]
    assert {title: list(workbook[title].values) for title in original} == original
    edit_row(path, 2, score=1.5)
    with edit_workbook(path) as workbook:
        workbook["Answers"].append(["Di", "It is lighter", "Heat", "Di@x.org"])
    assert command("grade out/grades.xlsx --language en --out out")[0] == 0
    assert [row["score"] for row in read_rows(path) if row["answer"] == "It is lighter"] == [1.5, 1.5]
    assert [backup.read_bytes() for backup in list_backups("out")] == [(CASES / "own-workbook.xlsx").read_bytes()]
    assert cas_pipeline.train(path, "en", out="model").answers == 1


def test_an_own_workbook_whose_answers_need_formulas_is_refused_unchanged(tmp_path, raises_code):
    path = Path(shutil.copyfile(CASES / "own-workbook.xlsx", tmp_path / "grades.xlsx"))
    with edit_workbook(path) as workbook:
        workbook["Answers"]["C3"] = "=C2"
    content = path.read_bytes()
    with raises_code("input-has-formulas"):
        cas_pipeline.grade(path, "en", out=tmp_path)
    assert path.read_bytes() == content


def test_foreign_files_are_backed_up_and_the_key_is_never_replaced(command):
    Path("out").mkdir()
    Path("out/report.html").write_text("Mine")
    (workbook := Workbook()).active.append(["Pupil", "Term 1"])
    workbook.save("out/grades.xlsx")
    assert command(f"{GRADE} {CLASS.as_posix()}")[0] == 0
    assert [backup.name for backup in list_backups("out")] == ["grades.xlsx", "report.html"]
    shutil.copyfile(KEY, "grades.csv")
    status, printed = command(f"grade {CLASS.as_posix()} --questions grades.csv --language en --out .")
    assert (status, "grades.csv" in printed) == (2, True)


@pytest.mark.parametrize(("module", "function"), [(GradingSession, "grade_answers"), (grade_directory, "write_csv")])
@pytest.mark.parametrize("name", TABLE_NAMES)
def test_a_correction_saved_during_the_run_takes_effect(out, monkeypatch, name, module, function):
    original, pending_edits = getattr(module, function), [{"score": 1.5, "Remark": "Late"}]

    def save_correction(*arguments, **options):
        if pending_edits:
            edit_row(out / name, 2, **pending_edits.pop())
        return original(*arguments, **options)

    monkeypatch.setattr(module, function, save_correction)
    answers = pd.concat([pd.read_csv(CLASS), pd.DataFrame([{"Name": "Di", "Q1": "It is lighter", "Q2": "Sun"}])])
    cas_pipeline.grade(answers, "en", questions=KEY, out=out)
    rows = [row for row in read_rows(out / "grades.xlsx") if row["answer"] == "It is lighter"]
    assert [(row["score"], row["graded_by"], row["Remark"]) for row in rows] == [
        (1.5, "teacher", "Late"),
        (1.5, "model", ""),
    ]
    assert list_backups(out) == []


def test_a_released_directory_keeps_added_columns_and_sheets(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "released/0.1.0/grades", tmp_path / "out")
    edit_row(out / "grades.xlsx", 2, Remark="See me")
    edit_row(out / "grades.xlsx", 0, "totals", Oral=3)
    with edit_workbook(out / "grades.xlsx") as workbook:
        workbook.create_sheet("Marks").append(["Ann", "A"])
    run_grade(CLASS, out, questions=KEY)
    assert get_column(out / "grades.csv", "Remark") == {"Bob_Q1": "See me"}
    assert get_column(out / "grades.xlsx", "Oral", "totals", "student") == {"Ann": 3}
    assert load_workbook(out / "grades.xlsx").sheetnames == ["grades", "totals", "Marks"]


@settings(max_examples=10)
@given(st.lists(st.text(), min_size=1, max_size=3, unique_by=str.strip))
def test_any_answer_reads_back_from_an_updated_workbook(tmp_path_factory, texts):
    out = tmp_path_factory.mktemp("out")
    table = pd.DataFrame({"question": "Q", "target": "T", "answer": [*texts, "a\r\nb\x00", "#NAME?", "=1+1"]})
    expected = run_grade(table, out)
    with edit_workbook(out / "grades.xlsx") as workbook:
        workbook["grades"].delete_rows(2, len(table))
    run_grade(table, out)
    assert run_grade(out / "grades.xlsx", out) == expected


def test_number_formats_are_kept_and_are_no_edit(out):
    edit_row(out / "grades.xlsx", 2, score=0.4)
    with edit_workbook(out / "grades.xlsx") as workbook:
        for row in range(2, 8):
            workbook["grades"][f"I{row}"].number_format, workbook["grades"][f"J{row}"].number_format = "0", "0%"
    for _ in range(2):
        assert [answer.judgement and answer.judgement.score for answer in run_grade(CLASS, out, questions=KEY)][
            1:4
        ] == [
            None,
            0.4,
            None,
        ]
    assert (load_workbook(out / "grades.xlsx")["grades"]["J2"].number_format, list_backups(out)) == ("0%", [])


def test_a_stated_maximum_of_the_class_follows_the_key_of_late_students(tmp_path):
    def create_table(name):
        return pd.DataFrame({"student": [name], "question_id": "Q1", "answer": "It is light"})

    run_grade(create_table("Ann").assign(max_total=10), tmp_path, questions=KEY)
    run_grade(create_table("Bob"), tmp_path, questions=CASES / "key-more-points.csv")
    assert get_column(tmp_path / "grades.xlsx", "max_score", "totals", "student") == {"Ann": 12, "Bob": 7}


@pytest.mark.parametrize("lines", [[1, 2], [2, 1], [2]])
def test_a_correction_and_a_total_stay_with_their_student_when_a_namesake_arrives(tmp_path, lines):
    out, rows = tmp_path / "out", (CASES / "namesake-2.csv").read_text().replace("Wind", "Warmth").splitlines()
    [first, _] = run_grade(CASES / "namesake-1.csv", out, questions=KEY)
    edit_row(out / "grades.xlsx", 1, score=1)
    edit_row(out / "grades.xlsx", 0, "totals", Oral=3)
    (tmp_path / "both.csv").write_text("\n".join(rows[line] for line in [0, *lines]))
    answers = run_grade(tmp_path / "both.csv", out, questions=KEY)
    assert [(answer.student_id, answer.text) for answer in answers if answer.judgement] == [
        (first.student_id, "Warmth")
    ]
    assert get_column(out / "grades.xlsx", "Oral", "totals", "student_id") == {first.student_id: 3}
    assert list_students(out) == ["Ada Kaya"] * 2


def test_a_correction_in_a_table_that_numbers_namesakes_finds_its_student(tmp_path):
    cells = {"student": ["Ada Kaya (2)", "Ada Kaya"], "question_id": "Q2", "answer": ["Warmth", "Wind"]}
    run_grade(pd.DataFrame(cells), tmp_path, questions=KEY)
    edit_row(tmp_path / "grades.xlsx", 0, score=1)
    answers = run_grade(pd.DataFrame(cells | {"student": "Ada Kaya", "student_id": [1, 2]}), tmp_path, questions=KEY)
    assert [(answer.student_id, bool(answer.judgement)) for answer in answers] == [("1", True), ("2", False)]


@pytest.mark.parametrize("indexes", [[2], [0, 2]])
def test_a_question_without_a_key_can_be_graded_by_hand(tmp_path, indexes):
    answers = pd.DataFrame({"Name": ["Ann"], "Q1": "It is less dense than water", "Q2": "Heat", "Q3": "Frozen water"})
    run_grade(answers, tmp_path, questions=KEY)
    for index in indexes:
        edit_row(tmp_path / "grades.xlsx", index, score=1)
    row = cas_pipeline.grade(answers, "en", questions=KEY, out=tmp_path).iloc[2]
    assert (row.score, row.review, row.error) == (1, False, "")


def test_late_students_without_names_continue_the_numbering(tmp_path):
    def grade_file(name, *students):
        (tmp_path / name).write_text("\n".join(["Q1,Q2", *(STUDENTS[student] for student in students)]))
        answers = run_grade(tmp_path / name, tmp_path / "out", questions=KEY)
        return {answer.student: answer.text for answer in answers if answer.question.id == "Q2"}

    expected = {"1": "Heat", "2": "Warmth", "3": "Wind", "4": "Salt"}
    grade_file("class.csv", "Ann", "Bob", "Cy")
    edit_row(tmp_path / "out/grades.xlsx", 0, score=1)
    assert grade_file("late.csv", "Ed") == expected
    edit_row(tmp_path / "out/grades.xlsx", 7, score=1)
    assert grade_file("late.csv", "Ed") == expected
    assert grade_file("class.csv", "Ann", "Bob", "Cy") == expected
    assert grade_file("late.csv", "Ed", "Ann") == expected | {"5": "Heat"}
    assert grade_file("all.csv", "Ann", "Bob", "Cy", "Ed", "Ann") == expected | {"5": "Heat"}
    assert list(get_column(tmp_path / "out/grades.csv", "history")) == ["1_Q1", "4_Q2"]
    assert list_backups(tmp_path / "out") == []


@pytest.mark.parametrize("is_workbook_input", [False, True])
def test_corrected_rows_can_be_deleted_from_the_workbook(out, is_workbook_input, raises_code):
    edit_row(out / "grades.xlsx", 4, score=2)
    run_grade(CLASS, out, questions=KEY)
    with raises_code("unmatched-correction", answer="It is cold", student=" of Cy"):
        run_grade(CASES / "less.csv", out, questions=KEY)
    with edit_workbook(out / "grades.xlsx") as workbook:
        workbook["grades"].delete_rows(6, 2)
    run_grade(out / "grades.xlsx" if is_workbook_input else CASES / "less.csv", out, questions=KEY)
    assert list_students(out) == ["Ann", "Bob"]
    assert [get_column(backup, "score")["Cy_Q1"] for backup in list_backups(out) if backup.suffix == ".csv"] == ["2"]


def test_a_correction_follows_a_name_that_is_retyped_in_the_input_and_the_workbook(out):
    edit_row(out / "grades.xlsx", 2, score=2)
    run_grade(CLASS, out, questions=KEY)
    edit_row(out / "grades.xlsx", 2, student="Robert")
    answers = run_grade(pd.read_csv(CLASS).replace("Bob", "Robert"), out, questions=KEY)
    assert [(answer.student, answer.judgement.score) for answer in answers if answer.judgement] == [("Robert", 2)]


def test_late_students_survive_a_workbook_that_was_open_while_they_were_graded(out, grade_students):
    with edit_workbook(out / "grades.xlsx") as workbook:
        grade_students("Di", file_name="late.csv")
        workbook["grades"]["I4"] = 2
    grade_students("Ann", "Bob", "Cy")
    assert list_students(out) == ["Ann", "Bob", "Cy", "Di"]
    assert list(get_column(out / "grades.csv", "history")) == ["Bob_Q1"]


def test_a_settings_file_is_never_replaced(tmp_path, raises_code):
    (settings_file := tmp_path / "report.html").write_text("# No settings\n")
    with raises_code("output-is-input"):
        cas_pipeline.grade(CLASS, "en", questions=KEY, out=tmp_path, settings_files=[settings_file])


def test_a_grade_for_a_question_without_a_key_goes_to_review_once_the_key_has_it(tmp_path):
    out, key = tmp_path / "out", tmp_path / "key.csv"
    run_grade(CASES / "extra.csv", out, questions=KEY)
    edit_row(out / "grades.xlsx", 2, score=1, Remark="Good")
    key.write_text(f"{KEY.read_text().rstrip()}\nQ3,What is ice?,Solid water,2\n")
    assert run_grade(CASES / "extra.csv", out, questions=key)[2].outdated_judgement.score == 1
    assert (get_column(out / "grades.csv", "Remark"), list_backups(out)) == ({"Ann_Q3": "Good"}, [])


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(
    ("value", "is_plain"),
    [("Heat", True), (1.125, True), (7, True), ("=A1", False), ("a_x000D_", False), (True, False)],
)
def test_plain_grids_equal_those_of_the_reader(tmp_path, value, is_plain, language):
    (workbook := Workbook()).active.append(["first", None, "third"])
    workbook.active["B4"] = value
    workbook.create_sheet("Empty")
    workbook.create_sheet("Hidden").append(["text"])
    workbook["Hidden"].sheet_state = "hidden"
    workbook.save(path := tmp_path / "grades.xlsx")
    grids = WorkbookUpdate(path.read_bytes()).read_plain_grids(str(path), language)
    assert grids == (read_workbook(SourceFile(path, language)) if is_plain else None)


def test_a_sorted_class_regains_its_order_when_late_students_are_added(out, grade_students):
    with edit_workbook(out / "grades.xlsx") as workbook:
        workbook["grades"].move_range("A2:V3", rows=6)
        workbook["grades"].delete_rows(2, 2)
    grade_students("Di", file_name="late.csv")
    assert (list_students(out), list_backups(out)) == (["Ann", "Bob", "Cy", "Di"], [])


def test_the_report_does_not_count_failed_answers_as_graded(tmp_path):
    cas_pipeline.grade(CASES / "extra.csv", "en", questions=KEY, out=tmp_path, pipeline="tasag")
    assert "0 graded by a teacher, 2 by the pipeline" in (tmp_path / "report.html").read_text(encoding="utf-8")
