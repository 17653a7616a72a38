import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.data.markup import convert_html
from cas_pipeline.assessment.data.normalization import get_duplicate_key
from cas_pipeline.assessment.grading.prediction import GradePrediction, read_prediction
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.io.tables.cells import write_csv
from cas_pipeline.layers.assessment import Grade, Mark
from cas_pipeline.layers.kinds import WrongAnswer
from cas_pipeline.layers.ontology import GoldStatement


def create_answer(text, question="Why?", target="Heat", answer_id="1", **settings):
    return Answer(answer_id, Question(question, (Target("1", target),), **settings), text)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p dir="ltr" style="text-align: left;">Ottawa<br></p>', "Ottawa"),
        ("<P>Straße,\n  <B>çiğ</B>dem</P>", "Straße, çiğdem"),
        ("<p><br></p>", ""),
        ("<p>&nbsp;</p>", ""),
        ("Glass doesn&#39;t &amp; won&rsquo;t&nbsp;melt", "Glass doesn't & won’t melt"),
        ("<p>&amp;lt;</p>", "&lt;"),
        ("<p>one</p><p>two<br/>three</p>", "one\ntwo\nthree"),
        ("Metals:<ul><li>iron<li>zinc</ul>", "Metals:\niron\nzinc"),
        ("<table><tr><td>a</td><td>1</td></tr><tr><td>b</td><td>2</td></tr></table>", "a 1\nb 2"),
        ("<pre>if x:\n    y</pre>", "if x:\n    y"),
        ("H<sub>2</sub>O\nCO<sub>2 </sub>gas", "H₂O\nCO₂ gas"),
        ("SO<sub>4</sub><sup>2-</sup>", "SO₄²⁻"),
        ("2<sup>n</sup> 10<sup>&minus;3</sup>", "2ⁿ 10⁻³"),
        ("e<sup>2x</sup> v<sub>max</sub> 2<sup>3<sup>2</sup></sup>", "e^(2x) v_(max) 2^(3²)"),
        ('m<span style="vertical-align: super">2</span>', "m²"),
        ("19<sup>th</sup> century, 20 <sup>o</sup>C", "19th century, 20 °C"),
        ("<p><s>Sydney</s> Canberra</p>", "Canberra"),
        ("<!--StartFragment--><p class=MsoNormal>Heat<o:p></o:p></p>", "Heat"),
        ("<p>x<y, List<B> and R&D &notes;</p>", "x<y, List<B> and R&D &notes;"),
        ('<p><img src="a.png" alt=""></p>', "[image]"),
        ("<span>" * 3000 + "deep" + "</span>" * 3000, "deep"),
    ],
    ids=lambda value: value[:30],
)
def test_html_becomes_the_displayed_text(markup, expected):
    assert convert_html(markup) == expected


@pytest.mark.parametrize(
    "text", ["a < b > c", "x<y", "a<b and c>d", "List<String>", "R&D", "a&&b;", "x&copy", "<b>", " 1  <  2\n", "<3"]
)
def test_other_text_is_unchanged(text):
    assert create_answer(text).plain_text == text


@given(st.lists(st.sampled_from(["<p>", "</p>", "<sup>", "</sup>", "</body>", "<body>", "<br>", "<!--"]) | st.text()))
def test_malformed_markup_keeps_the_preceding_text(parts):
    assert convert_html("<p>first</p>" + "".join(parts)).startswith("first")


@pytest.mark.parametrize(
    ("question", "target", "answer", "expected"),
    [
        ("Which gas?", "<strong>oxygen</strong>", "<em>oxygen</em>", ("oxygen", "oxygen")),
        ("An welchem Tag?", "<b>Montag</b>", "<p>Montag</p>", ("Montag", "Montag")),
        ("Which type?", "List<B>", "<p>List&lt;B&gt;</p>", ("List<B>", "List<B>")),
        ("3 _ 5", "&lt;", "<p>&lt;</p>", ("<", "<")),
        ("What is HTML?", "<p>A language</p>", "<p>A language</p>", ("A language", "A language")),
        ("What makes text bold?", "<b>", "<b></b>", ("<b>", "<b></b>")),
        ("What starts a new line?", "<br>", "<hr>", ("<br>", "<hr>")),
        ("Which HTML element starts a new line?", "br", "<br>", ("br", "<br>")),
        ("How does a line end?", "With a <br> tag", "With a <hr> tag", ("With a <br> tag", "With a <hr> tag")),
        ("Link to x in HTML.", '<a href="x">x</a>', "<p>x</p>", ('<a href="x">x</a>', "<p>x</p>")),
        ("Schreibe einen HTML-Absatz.", "<p>Hallo</p>", "<b>Hallo</b>", ("<p>Hallo</p>", "<b>Hallo</b>")),
        ("HTML'de & nasıl yazılır?", "&amp;", "&#38;", ("&amp;", "&#38;")),
        ("Make x bold.", "<p>&lt;b&gt;x&lt;/b&gt;</p>", "<b>x</b>", ("<b>x</b>", "<b>x</b>")),
        ("Underline the verb.", "Dogs <u>run</u>", "<u>Dogs</u> run", ("Dogs <u>run</u>", "<u>Dogs</u> run")),
    ],
)
def test_markup_is_kept_if_it_is_the_subject(question, target, answer, expected):
    cas = create_answer_cas(create_answer(answer, question, target), "en")
    assert (cas.get_view("target").sofa_string, cas.sofa_string) == expected


def test_every_view_is_converted():
    settings = {"reading_text": "<p>Ice melts.</p>", "wrong_answers": ("<i>Cold</i>",)}
    cas = create_answer_cas(create_answer("<p>Heat</p>", "<p>Why?</p>", "<b>Heat</b> (1&nbsp;P)", **settings), "en")
    target_view = cas.get_view("target")
    assert [cas.get_view(name).sofa_string for name in ("question", "target", "text")] == ["Why?", "Heat", "Ice melts."]
    assert [(mark.begin, mark.points) for mark in target_view.select(Mark)] == [(4, 1)]
    assert [wrong.value for wrong in target_view.select(WrongAnswer)] == ["Cold"]


def test_formatting_does_not_separate_duplicates_but_images_do():
    assert get_duplicate_key(create_answer("<p>Heat</p>")) == get_duplicate_key(create_answer("Heat", answer_id="2"))
    image = '<img src="image.png">'
    assert get_duplicate_key(create_answer(image)) != get_duplicate_key(create_answer(image, answer_id="2"))


@pytest.mark.parametrize(("text", "needs_review"), [('<p><img src="a.png"></p>', True), ("<p><br></p>", False)])
def test_an_image_needs_review(text, needs_review):
    cas = create_answer_cas(create_answer(text), "en")
    cas.add(Grade(label="incorrect", confidence=1.0))
    assert read_prediction(cas, 1).review is needs_review


def test_statements_refer_to_the_plain_text_and_the_output_keeps_the_cells(tmp_path):
    row = {"question": "<p>Why?</p>", "target": "Heat", "answer": "<p>So <b>ice</b> can&#39;t stay</p>"}
    write_csv([row | {"gold_statements": "correct ice: ice can't stay"}], tmp_path / "answers.csv")
    [answer] = read_answers(tmp_path / "answers.csv", "en")
    assert [gold.text for gold in create_answer_cas(answer, "en").select(GoldStatement)] == ["ice can't stay"]
    assert row.items() <= build_grade_rows([answer], [GradePrediction()])[0].items()
