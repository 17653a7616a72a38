import csv

from pandas import DataFrame

from cas_pipeline import authorship

KNOWN = {
    "Ann": [
        "However, the river, which had been rising, was not dangerous; nevertheless, the village was evacuated.",
        "Moreover, the engine, which had been repaired, was not reliable; therefore, the journey was postponed.",
    ],
    "Bob": [
        "i think its cool!! we just go and we play and i win lol",
        "i dont know!! we just eat and we talk and i go home lol",
    ],
}
BY_ANN = "However, the game, which had been planned, was not played; therefore, the team was dismissed."
BY_BOB = "i like the river!! we just swim and we fish and i sleep lol"


def build_known_table():
    return DataFrame([(name, text) for name in KNOWN for text in KNOWN[name]], columns=["student", "answer"])


def test_attribution_uses_style_and_ignores_topic_and_student():
    texts = DataFrame({"answer": [BY_ANN, BY_BOB, ""], "student": ["Bob", "Ann", "Ann"]})
    result = authorship(texts, "en", known=build_known_table())
    assert [row.get("author") for row in result.rows] == ["Ann", "Bob", None]
    assert (result.correct_count, result.validated_count) == (4, 4)
    assert result.table["runner_up"][0] == "Bob" and result.table["margin"][0] > 0


def test_the_command_takes_a_directory_for_each_author(command, tmp_path):
    for name, texts in KNOWN.items():
        (tmp_path / "known" / name).mkdir(parents=True)
        for number, text in enumerate(texts):
            (tmp_path / "known" / name / f"{number}.txt").write_text(text)
    (tmp_path / "letter.txt").write_text(BY_BOB)
    _, output = command("authorship letter.txt --known known --out out.csv --language en")
    assert "cross-validation gives 100% to the right author; guessing gives 50%" in output
    [row] = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (row["id"], row["author"]) == ("letter", "Bob")


def test_a_single_author_is_an_error(raises_code):
    with raises_code("too-few-authors"):
        authorship(DataFrame({"answer": [BY_ANN]}), "en", known=build_known_table()[:2])
