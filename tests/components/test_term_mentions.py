"""An answer with a teacher's synonym is graded like one with the target's word. The cases are model-written."""

import pytest
from pandas import DataFrame

import cas_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.cas import get_elements
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.lexicon import TermMention

TABLE = """term;synonyms
Nukleus;Zellkern
Mitochondrium;Kraftwerk der Zelle
Bewegungsenergie;kinetische Energie
USA;Vereinigte Staaten
zunehmen;ansteigen
"""


@pytest.fixture(scope="module")
def bind(tmp_path_factory):
    (path := tmp_path_factory.mktemp("terms") / "terms.csv").write_text(TABLE, encoding="utf-8")
    return {"terms": str(path)}


def analyze_answer(question, target, answer, bind):
    cas = create_answer_cas(Answer("1", Question(question, (Target("1", target),)), answer), "de")
    return cas_pipeline.process("standard", [cas], "de", bind=bind)[0]


def grade_answers(question, target, answers, bind, pipeline="standard"):
    table = DataFrame({"question": question, "target": target, "answer": answers})
    return cas_pipeline.grade(table, "de", bind=bind, pipeline=pipeline)


def test_phrases_separated_verbs_and_typos_are_marked(bind):
    answer = "Im Kraftwerk der Zelle nimmt die Aktivität zu, im Zellkren nicht."
    cas = analyze_answer("Was geschieht im Mitochondrium?", "Im Zellkern geschieht wenig.", answer, bind)
    mentions = [(get_elements(mention.names), mention.head.text, mention.given) for mention in cas.select(TermMention)]
    assert mentions == [
        (["kraftwerk der zelle"], "Kraftwerk", True),
        (["zunehmen"], "nimmt", False),
        (["zellkern"], "Zellkren", False),
    ]


def test_every_word_of_a_phrase_is_aligned_with_its_synonym(bind):
    cas = analyze_answer("Was wird zu Wärme?", "kinetische Energie", "Bewegungsenergie", bind)
    links = {(link.answerUnit.text, link.targetUnit.text) for link in cas.select(TokenAlignment)}
    assert links == {("Bewegungsenergie", "Energie"), ("Bewegungsenergie", "kinetische")}


@pytest.mark.parametrize("pipeline", ["standard", "tasag"])
@pytest.mark.parametrize(
    ("question", "target", "answer", "synonym_answer"),
    [
        ("Was macht der Druck?", "Er nimmt zu.", "Er nimmt langsam zu.", "Er steigt langsam an."),
        (
            "Wo begann die Krise?",
            "In den Vereinigten Staaten.",
            "Nicht in den Vereinigten Staaten.",
            "Nicht in den USA.",
        ),
        (
            "Woher stammt die Wärme?",
            "Sie stammt aus der Bewegungsenergie des Autos.",
            "Die Bewegungsenergie wird umgewandelt.",
            "Die kinetische Energie wird umgewandelt.",
        ),
    ],
)
def test_synonym_gets_the_same_grade(bind, pipeline, question, target, answer, synonym_answer):
    expected, actual = grade_answers(question, target, [answer, synonym_answer], bind, pipeline).to_dict("records")
    assert actual["score"] == pytest.approx(expected["score"], abs=0.05)
    assert (actual["label"], actual["review"]) == (expected["label"], expected["review"])


def test_repeating_the_question_is_no_synonym_of_the_target(bind):
    grades = grade_answers("Wie heißt das Kraftwerk der Zelle?", "Mitochondrium", ["Kraftwerk der Zelle"], bind)
    assert grades.label[0] == "incorrect"
