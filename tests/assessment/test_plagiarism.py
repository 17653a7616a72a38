import csv
import random

import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from pandas import DataFrame

from cas_components.linguistics.text_reuse import TrigramIndex, WordSequence
from cas_pipeline import plagiarism, train

TIDES = "Tides arise because the moon pulls harder on the near side of our planet than on its centre or far side."
EDITED = (
    "I think tides arise because the moon pulls more on the near side of our planet than on its centre or far side!"
)
ORIGINAL = "The water follows gravity, so there are two bulges, and each coast passes through both of them every day."


def build_table(*answers, **columns):
    ids = list("abcdefgh"[: len(answers)])
    return DataFrame({"id": ids, "question": "Why are there tides?", "target": "Gravity.", "answer": answers} | columns)


def find_matches(*arguments, language="en", **options):
    return plagiarism(*arguments, language, **options)[["id", "kind", "other"]].to_numpy().tolist()


@pytest.fixture
def source_directory(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources" / "book.txt").write_text(f"Chapter one. {TIDES} The sun helps a little.")
    return tmp_path / "sources"


def test_an_edited_copy_is_listed_once_with_its_metrics():
    [row] = plagiarism(build_table(TIDES, ORIGINAL, EDITED), "en").to_dict("records")
    assert (row["id"], row["other"], row["passages"], row["longest"]) == ("a", "c", 1, TIDES[:-1])
    # 20 of 21 words match; 17 are different, and the question has "tides".
    assert (row["share"], row["words"]) == (round(20 / 21, 4), 16)


def test_two_copies_of_a_source_do_not_match_each_other(source_directory):
    assert find_matches(build_table(TIDES, ORIGINAL, EDITED), sources=source_directory) == [
        ["a", "source", "book.txt"],
        ["c", "source", "book.txt"],
    ]


def test_the_reading_text_and_a_long_target_are_sources():
    assert find_matches(build_table(EDITED, ORIGINAL, text=TIDES)) == [["a", "reading text", ""]]
    assert find_matches(build_table(EDITED, target=f"{ORIGINAL} {TIDES} That is all there is to it.")) == [
        ["a", "target", "1"]
    ]


def test_the_question_and_a_short_right_answer_are_not_suspicious(source_directory):
    assert find_matches(build_table(TIDES, TIDES, question=f"Is this true? {TIDES}"), sources=source_directory) == []
    assert find_matches(build_table(TIDES, TIDES, target=TIDES), sources=source_directory) == []
    assert find_matches(build_table(*["Because the moon pulls on the water of the sea."] * 2)) == []
    assert find_matches(EXAMPLE, language="de") == []


def test_answers_to_other_questions_are_compared_but_not_a_students_own():
    questions = ["Why?", "How?"]
    assert find_matches(build_table(TIDES, TIDES, question=questions, student=["Ann", "Bob"])) == [["a", "answer", "b"]]
    assert find_matches(build_table(TIDES, TIDES, question=questions, student="Ann")) == []


def test_case_ligatures_and_invisible_characters_are_normalized():
    text = "İlk fiyat ışık hızında arttı çünkü köydeki herkes aynı gün pazara gidip bütün unu aldı"
    disguised = (
        "ILK ﬁyat IŞIK hı\u200bzında arttı, çu\u0308nkü köydeki her\u00adkes AYNI gün pazara gidip bütün unu aldı"
    )
    assert plagiarism(build_table(text, disguised), "tr")["share"].tolist() == [1]


def test_every_copy_in_a_large_group_is_found_without_listing_all_pairs():
    words = random.Random(0)
    others = [" ".join(f"w{words.randrange(500)}" for _ in range(30)) for _ in range(100)]
    matches = plagiarism(DataFrame({"answer": others + [TIDES] * 100}), "en")
    assert {*matches["id"], *matches["other"]} == set(map(str, range(101, 201)))
    assert len(matches) <= 5 * 100


def test_a_model_holds_an_earlier_class(tmp_path):
    train(build_table(TIDES), "en", out=tmp_path / "model", pipeline="plagiarism")
    matches = find_matches(build_table(EDITED, ORIGINAL, ORIGINAL), model=tmp_path / "model")
    assert sorted(matches) == [["a", "answer", "a"], ["b", "answer", "c"]]


def test_the_command_shows_passages_side_by_side_as_text(command, source_directory, tmp_path):
    (essays := tmp_path / "essays").mkdir()
    (essays / "=ann.txt").write_text(EDITED.replace("more", "<script>"))
    (essays / "bob.txt").write_text(ORIGINAL)
    status, output = command("plagiarism essays --language en --source sources --out out")
    assert status == 0, output
    [row] = csv.DictReader((tmp_path / "out" / "matches.csv").read_text().splitlines())
    assert (row["student"], row["other"]) == ("'=ann", "book.txt")
    page = html.parse(tmp_path / "out" / "report.html")
    answer_side, source_side = page.xpath("//section[@id='match-1']//td")
    assert "pulls <script> on" in answer_side.text_content() and "pulls harder on" in source_side.text_content()
    assert [mark.text for mark in source_side] == [
        "Tides arise because the moon pulls",
        TIDES[TIDES.index("on the") : -1],
    ]


def test_a_source_that_cannot_be_read_is_an_error(raises_code, source_directory):
    (source_directory / "slides.pdf").write_bytes(b"%PDF")
    with raises_code("unsupported-text-format") as raised:
        plagiarism(build_table(TIDES), "en", sources=source_directory)
    raised.match("slides.pdf")
    with raises_code("input-not-found"):
        plagiarism(build_table(TIDES), "en", sources=source_directory / "absent.txt")


WORDS = st.lists(st.sampled_from("abc"), max_size=25)


@given(WORDS, WORDS)
def test_runs_match_word_for_word_and_never_overlap(answer_side, source_side):
    passages = TrigramIndex([WordSequence(" ".join(source_side))]).find_passages(
        WordSequence(" ".join(answer_side)), max_gap=2, min_length=3
    )
    runs = [run for passage in passages for run in passage]
    assert all(answer_side[run.start :][: run.length] == source_side[run.source_start :][: run.length] for run in runs)
    covered = [index for run in runs for index in run.indices]
    assert covered == sorted(set(covered))
    assert bool(runs) == any(
        "".join(answer_side[n : n + 3]) in "".join(source_side) for n in range(len(answer_side) - 2)
    )
