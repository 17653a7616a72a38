"""Tables and keys with a rubric, or without any target."""

import json

import pytest
from openpyxl import Workbook
from pandas import DataFrame

from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.notes import collect_notes


@pytest.fixture
def read_csv(tmp_path):
    def read_csv(*tables, key=None, **options):
        paths = [tmp_path / f"answers{number}.csv" for number in range(1, len(tables) + 1)]
        for path, content in zip([tmp_path / "key.csv", *paths], [key or "", *tables], strict=True):
            path.write_text(content, encoding="utf-8")
        return read_answers(paths, "de", questions=key and tmp_path / "key.csv", **options)

    return read_csv


def summarize_rubric(answer):
    question = answer.question
    levels, criteria = (
        {item.description: item.points for item in items} for items in (question.levels, question.criteria)
    )
    return levels, criteria, answer.max_score


@pytest.mark.parametrize(
    "header",
    [
        "level_2;level_0;level_0.5",
        "Level 2;LEVEL-0;level_0,5",
        "Stufe 2;Stufe 0;Niveau 0,5",
        "2. düzey;Seviye 0;Düzey 0.5",
        "2 points;0 Punkte;0,5 P",
    ],
)
def test_levels_are_sorted_and_give_the_maximum(read_csv, header):
    first, second = read_csv(f"question;answer;{header}\nWhy?;a;Both;Neither;Half\nWhy?;b;;;")
    assert summarize_rubric(second) == ({"Neither": 0, "Half": 0.5, "Both": 2}, {}, 2)
    assert [level.points for level in first.question.levels] == [0, 0.5, 2]
    assert (first.question, first.question.targets) == (second.question, ())


@pytest.mark.parametrize(
    "header",
    [
        "criterion_1;criterion_1_points;criterion_2;criterion_2_points",
        "Kriterium 1;Kriterium 1 Punkte;Kriterium 5;Punkte Kriterium 5",
        "1. ölçüt;1. ölçüt puanı;Kriter 2;Kriter 2 (puan)",
        "Criterion 1;Points 1;Criterion 2;Points 2",
        "Kriterium 1;Punkte;Kriterium 2;Punkte",
    ],
)
def test_the_points_of_criteria_add_up_in_a_table_and_in_a_key(read_csv, header):
    expected = ({}, {"Cause": 2, "Effect": 1.5}, 3.5)
    assert summarize_rubric(*read_csv(f"Frage;Antwort;{header}\nWhy?;a;Cause;2;Effect;1,5 P")) == expected
    assert summarize_rubric(*read_csv("Name;F1\nAda;a", key=f"Nr;{header}\n1;Cause;2;Effect;1,5")) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (",,Cause,,Effect,", ({}, {"Cause": 1, "Effect": 1}, 2)),
        ("3,,Cause,,Effect,", ({}, {"Cause": 1.5, "Effect": 1.5}, 3)),
        ("3,,Cause,2,Effect,-", ({}, {"Cause": 2, "Effect": 1}, 3)),
        (",,Cause (2 P),,Effect,", ({}, {"Cause": 2, "Effect": 1}, 3)),
        ("2,,Cause,2,Effect,2", ({}, {"Cause": 2, "Effect": 2}, 2)),
        (",Complete,Cause,2,Effect,2", ({"Complete": 3}, {"Cause": 2, "Effect": 2}, 3)),
        (",,Cause,2,,0", ({}, {"Cause": 2}, 2)),
    ],
)
def test_missing_points_and_maxima_are_derived(read_csv, cells, expected):
    header = "question,answer,max_score,level_3,criterion_1,criterion_1_points,criterion_2,criterion_2_points"
    assert summarize_rubric(*read_csv(f"{header}\nWhy?,a,{cells}")) == expected


@pytest.mark.parametrize("is_key", [False, True])
@pytest.mark.parametrize(
    ("header", "first_row", "second_row", "code", "line"),
    [
        ("max_score,level_3", "2,", ",Complete", "rubric-exceeds-max-score", 3),
        ("max_score,criterion_1,criterion_1_points", "2,Cause,3", ",,", "rubric-exceeds-max-score", 2),
        ("criterion_1,criterion_2_points", "Cause,", ",1", "missing-criterion", 3),
        ("criterion_1,criterion_1_points", "Cause,", ",many", "invalid-number", 3),
        ("criterion_1,criterion_1_points", "Cause,-1", ",", "invalid-criterion-points", 2),
        ("criterion_1,criterion_1_points", "Cause,0", ",", "invalid-criterion-points", 2),
        (
            "max_score,criterion_1,criterion_1_points,criterion_2",
            "1,Cause,1,Effect",
            ",,,",
            "missing-criterion-points",
            2,
        ),
        ("criterion_1,criterion_1_points", "Cause,1", "Cause,2", "conflicting-rubric", 3),
        ("level_1", "Names the cause", "Names the effect", "conflicting-rubric", 3),
    ],
)
def test_a_contradiction_is_reported_with_its_line(
    read_csv, raises_code, is_key, header, first_row, second_row, code, line
):
    table = f"question,answer,{header}\nWhy?,a,{first_row}\nWhy?,b,{second_row}"
    with raises_code(code) as raised:
        read_csv(table) if not is_key else read_csv("question,answer\nWhy?,a", key=table)
    raised.match(f"{'key' if is_key else 'answers1'}.csv, line {line}:")


def test_labels_describe_levels_but_level_0_alone_does_not(read_csv):
    first, second = read_csv("question,answer,Stufe 0,Stufe 2\nWhy?,a,falsch,richtig\nHow?,b,falsch,")
    assert (summarize_rubric(first), summarize_rubric(second)) == (({"falsch": 0, "richtig": 2}, {}, 2), ({}, {}, 1))


def test_two_headers_for_one_level_are_an_error(read_csv, raises_code):
    with raises_code("duplicate-column"):
        read_csv("question,answer,level_1,Stufe 1\nWhy?,a,Cause,Effect")


def test_a_rubric_replaces_the_max_score_of_its_question_only(read_csv, raises_code):
    table = "question,target,max_score,level_3,answer\nWhy?,,,Complete,a\nWho?,Ada,2,,b"
    assert [answer.max_score for answer in read_csv(table)] == [3, 2]
    assert [answer.max_score for answer in read_csv(table.replace("Ada,2", "Ada,"))] == [3, 1]
    with raises_code("missing-max-score"):
        read_csv(f"{table}\nWhen?,May,,,c")


@pytest.mark.parametrize(
    ("header", "first_row", "second_row"),
    [
        ("level", "Upper class", "Upper class"),
        ("level_0,level_1", "class a,0", "class a,1"),
        ("Level 1", "B1", "A2"),
        ("Level 1,Level 2", "yes,yes", "yes,"),
        ("Kriterium 1,Kriterium 1 Punkte", "x,1", ",0"),
    ],
)
def test_a_column_of_the_user_is_no_rubric(read_csv, header, first_row, second_row):
    answer, _ = read_csv(f"question,target,answer,{header}\nWhy?,T,a,{first_row}\nWhy?,T,b,{second_row}")
    assert summarize_rubric(answer) == ({}, {}, 1)
    assert list(answer.columns.items())[3:] == list(zip(header.split(","), first_row.split(","), strict=True))


def test_a_rubric_column_can_be_mapped_and_disabled(read_csv):
    columns = {"level_2": "Sehr gut", "level_1": ""}
    (answer,) = read_csv("question,answer,Sehr gut,Stufe 1\nWhy?,a,Complete,Lower class", columns=columns)
    assert (summarize_rubric(answer), answer.columns["input_level_1"]) == (({"Complete": 2}, {}, 2), "Lower class")


def test_what_a_rubric_leaves_out_is_noted(read_csv):
    with collect_notes() as notes:
        read_csv("question,answer,max_score,level_1,Level 2-3\nWhy?,a,3,Incomplete answer,Complete answer")
    assert list(notes.sources_by_message) == [
        "The column 'Level 2-3' is not part of the rubric, which has headers such as level_1.",
        "The rubric describes only 1 of 3 points.",
    ]


def test_an_incomplete_criterion_is_noted(read_csv):
    with collect_notes() as notes:
        read_csv("question,answer,criterion_1,criterion_1_points,criterion_2,critrion_3\nWhy?,a,Cause,2,Effect,Example")
    assert list(notes.sources_by_message) == [
        "The column 'critrion_3' is not part of the rubric, which has headers such as criterion_1.",
        "A criterion without points is worth 1 point.",
    ]


def test_a_rubric_is_read_from_a_data_frame_json_lines_and_a_sheet(tmp_path):
    records = [
        {"question": "Why?", "answer": "a", "criterion_1": "Cause", "criterion_1_points": 2},
        {"question": "Why?", "answer": "b"},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    workbook = Workbook()
    for row in (["question", "target", "answer"], ["Why?", "T", "a"], ["Why?", "T", "b"]):
        workbook.active.append(row)
    sheet = workbook.create_sheet("Raster")
    sheet.append(["Frage", "Kriterium 1", "Kriterium 1 Punkte"])
    sheet.append(["Why?", "Cause", 2])
    workbook.save(tmp_path / "a.xlsx")
    for source in (DataFrame(records), tmp_path / "a.jsonl", tmp_path / "a.xlsx"):
        assert list(map(summarize_rubric, read_answers(source, "en"))) == [({}, {"Cause": 2}, 2)] * 2


def test_a_sheet_that_counts_the_points_is_no_rubric(tmp_path):
    workbook = Workbook()
    statistics = workbook.create_sheet("statistics")
    for row in (["question", "target", "answer"], ["Why?", "T", "a"]):
        workbook.active.append(row)
    for row in (["question", "0 points", "1 point", "2 points"], ["Why?", 3, 5, 7]):
        statistics.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert list(map(summarize_rubric, read_answers(tmp_path / "a.xlsx", "en"))) == [({}, {}, 1)]


def test_a_grade_column_is_checked_against_the_maximum_of_the_rubric(read_csv):
    answers = read_csv("question,answer,level_3,grade\nWhy?,a,Complete,3\nWhy?,b,,0")
    assert [answer.judgement.score for answer in answers] == [3, 0]


@pytest.mark.parametrize(
    ("table", "key", "expected"),
    [
        ("question,answer\nWhy?,a", None, ("", "Why?", 1)),
        ("question_id,answer\n7,a", None, ("7", "", 1)),
        ("question,target,answer\nWhy?,,a", None, ("", "Why?", 1)),
        ("Name,F7\nAda,a", "Nr,Frage,Punkte\n7,Why?,2", ("7", "Why?", 2)),
    ],
)
def test_a_question_needs_neither_target_nor_rubric(read_csv, table, key, expected):
    (answer,) = read_csv(table, key=key)
    assert (answer.question.id, answer.question.text, answer.max_score) == expected


@pytest.mark.parametrize("header", ["traget", "Musterlsung", "model answers", "örnek cevab"])
def test_a_misspelled_target_header_is_an_error(read_csv, raises_code, header):
    table = f"question,{header},answer,score\nWhy?,T,a,1"
    with raises_code("missing-column", header=header):
        read_csv(table)
    assert read_csv(table, columns={"target": ""})[0].question.targets == ()


def test_targets_under_an_unknown_header_are_noted(read_csv):
    with collect_notes() as notes:
        read_csv("question,ideal,room,answer\nWhy?,It is hot.,Room 1,a\nWho?,Ada Kaya,Room 1,b")
    (message,) = notes.sources_by_message
    assert message.startswith("There is no column 'target'. If 'ideal' holds the model answers")


THIS_YEAR = "question_id,question,level_2,answer\n7,Why?,Names both causes,new"


@pytest.mark.parametrize(
    "last_year",
    [
        "question,answer,score\nWhy?,old,2",
        "question_id,answer,score\n7,old,2",
        "question,target,answer,score\nWhy?,T,old,2",
        "question,level_2,answer,score\nWhy? ,Names both causes,old,2",
    ],
)
def test_graded_answers_of_another_input_get_the_same_question(read_csv, last_year):
    new, old = read_csv(THIS_YEAR, last_year)
    assert (old.question, old.max_score, old.judgement.label) == (new.question, 2, "correct")
    assert (new.question.id, new.question.text, len(new.question.levels)) == ("7", "Why?", 1)


@pytest.mark.parametrize(
    "last_year",
    [
        "question_id,question,answer\n8,Why?,old",
        "question,max_score,answer\nWhy?,5,old",
        "question,criterion_1,criterion_1_points,answer\nWhy?,Cause,2,old",
        "question,target,answer\nWhy?,T,old\nWhy?,U,old",
    ],
)
def test_conflicting_or_ambiguous_questions_stay_separate(read_csv, last_year):
    new, *old = read_csv(THIS_YEAR, last_year)
    expected = [answer.question for table in (THIS_YEAR, last_year) for answer in read_csv(table)]
    assert [answer.question for answer in (new, *old)] == expected


@pytest.mark.parametrize(("target", "expected"), [("", 3), ("T", 1)])
def test_a_question_without_targets_gets_the_max_score_of_its_graded_answers(read_csv, target, expected):
    this_year = f"question,target,answer\nWhy?,{target},new"
    new, old = read_csv(this_year, f"question,target,max_score,answer,score\nWhy?,{target},3,old,3")
    assert (new.max_score, old.max_score) == (expected, 3)
