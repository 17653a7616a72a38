from collections import Counter

import pytest

from cas_pipeline.assessment.readers import read_answers

CREG = """<CAMCorpus><Texts><Text id="4"><p>Lena wohnt in Leipzig.</p></Text></Texts><Questions>
<Question id="1" text_id="4" questionForm="where" comprehensionType="literal"><questionString>Wo?</questionString>
<TargetAnswers><TargetAnswer id="8"><answerText/></TargetAnswer>
<TargetAnswer id="9"><answerText>In Leipzig.</answerText></TargetAnswer></TargetAnswers><StudentAnswers>
<StudentAnswer id="a"><diagnosis binary="Y" detailed="CORRECT"><answerText>Leipzig</answerText></diagnosis>
<diagnosis binary="true" closestTA_id="9"><answerText>Leipzik</answerText></diagnosis></StudentAnswer>
<StudentAnswer id="b"><diagnosis binary="N" closestTA_id="8"><answerText>Sachsen</answerText></diagnosis>
<diagnosis binary="Y"><answerText>Sachsen</answerText></diagnosis></StudentAnswer>
</StudentAnswers></Question></Questions></CAMCorpus>"""


@pytest.fixture
def read_corpus(shared):
    return lambda name, **options: read_answers([shared / "corpora" / name], "en", **options)


@pytest.mark.parametrize(
    ("name", "size", "labels"),
    [
        ("semeval2013/training/2way/beetle", 3941, 2),
        ("semeval2013/test/3way/beetle/test-unseen-answers", 439, 3),
        ("semeval2013/test/3way/beetle/test-unseen-questions", 819, 3),
        ("semeval2013/training/3way/sciEntsBank", 4969, 3),
        ("semeval2013/test/2way/sciEntsBank/test-unseen-answers", 540, 2),
        ("semeval2013/test/2way/sciEntsBank/test-unseen-questions", 733, 2),
        ("semeval2013/test/2way/sciEntsBank/test-unseen-domains", 4562, 2),
        pytest.param("semeval2013/training/2way", 3941 + 4969, 2, marks=pytest.mark.slow),
        ("saf-de/training", 1534, 3),
        ("saf-de/unseen_answers", 271, 3),
        ("saf-de/unseen_questions", 602, 3),
        ("mohler2011", 2273, 3),
        ("wikipedia-reuse", 95, 2),
        ("creg-format", 7, 1),
        ("asap-sas", 5224, 3),
    ],
)
def test_the_corpora_have_their_published_sizes(read_corpus, name, size, labels):
    answers = read_corpus(name)
    assert len(answers) == len({answer.id for answer in answers}) == size
    assert len({answer.judgement.label for answer in answers}) == labels


@pytest.mark.parametrize(
    ("name", "choice"),
    [("saf-de", "unseen_answers"), ("semeval2013/training", "3way"), ("semeval2013/test/2way/beetle", "questions")],
)
def test_a_directory_that_mixes_splits_or_schemes_lists_its_subdirectories(read_corpus, raises_code, name, choice):
    with raises_code("mixed-corpora") as raised:
        read_corpus(name)
    assert choice in raised.value.parameters["choices"]


def test_fields_that_leak_the_label_are_not_read(read_corpus):
    for answer in read_corpus("semeval2013/training/2way/beetle") + read_corpus("saf-de/unseen_questions"):
        assert not answer.target_id and not answer.columns


def test_mohler_is_scored_out_of_five_and_free_of_markup(read_corpus):
    answers = read_corpus("mohler2011")
    assert len({answer.question for answer in answers}) == 81
    assert (answers[0].judgement.score, answers[0].max_score, answers[0].judgement.has_label) == (3.5, 5, False)
    assert max(float(answer.columns["rater_2"]) for answer in answers) == 5
    assert not any("<br>" in answer.text or "&gt;" in answer.text for answer in answers)


def test_asap_has_levels_with_their_key_elements_and_no_targets(read_corpus):
    answer = next(answer for answer in read_corpus("asap-sas") if answer.question.id == "6")
    *lower_levels, highest_level = answer.question.levels
    assert (answer.question.targets, answer.max_score, answer.judgement.has_score) == ((), 3, True)
    assert [(level.points, level.description) for level in lower_levels[:2]] == [(0, "Other"), (1, "One key element")]
    heading, first_item = "Key elements of cell membrane processes:", "- Selective permeability allows"
    assert highest_level.description.startswith(f"Three key elements\n{heading}\n{first_item}")
    assert "Cells use passive transport" not in highest_level.description


def test_wikipedia_has_four_labels_on_request(read_corpus):
    answers = read_corpus("wikipedia-reuse", four_labels=True)
    assert Counter(answer.judgement.label for answer in answers) == {"non": 38, "heavy": 19, "light": 19, "cut": 19}
    assert {(answer.question.text, len(answer.question.targets)) for answer in answers} == {("", 1)}


def test_creg_keeps_the_first_transcription_of_answers_that_the_raters_agree_on(tmp_path):
    path = tmp_path / "data.xml"
    path.write_text(CREG)
    (answer,) = read_answers([path], "de")
    assert (answer.text, answer.judgement.label, answer.target_id) == ("Leipzig", "correct", "9")
    assert [target.id for target in answer.question.targets] == ["9"]
    assert (answer.question.reading_text, answer.question.form) == ("Lena wohnt in Leipzig.", "where")
    disputed = read_answers([path], "de", disputed=True)[1]
    assert (disputed.judgement.label, disputed.second_judgement.label, disputed.target_id) == (
        "incorrect",
        "correct",
        "",
    )


def test_a_malformed_file_in_a_corpus_is_an_error(tmp_path, raises_code):
    (tmp_path / "good.xml").write_text(CREG)
    (tmp_path / "cut.xml").write_text(CREG[:200])
    with raises_code("malformed-xml") as raised:
        read_answers([tmp_path], "de")
    assert "cut.xml" in str(raised.value.file)
