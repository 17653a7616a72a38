"""The statements that the pipeline `ontology` extracts from a sentence."""

import pandas as pd
import pytest
from comic_examples import EXAMPLE

import cas_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.layers.ontology import ConceptMention, ExtractorChoice, Statement

MYOSIN, TEACHING = EXAMPLE.parent / "myosin", EXAMPLE.with_name("teaching.owl")
TABLE = pd.read_csv(MYOSIN / "answers.csv")
BIND = {"ontology": MYOSIN / "ontology.csv"}
QUESTIONS = {
    "en": (BIND["ontology"], TABLE.question[0], TABLE.target[0]),
    "de": (MYOSIN / "ontologie.ttl", "Fällt Myosin vom Aktin ab?", "Myosin bleibt am Aktin hängen."),
}


def analyze_answer(text, language, ontology, question, target, question_id="", **options):
    cas = create_answer_cas(Answer("1", Question(question, (Target("1", target),), id=question_id), text), language)
    return cas_pipeline.process("ontology", [cas], language, bind={"ontology": ontology}, **options)[0]


def list_statements(*arguments, **options):
    statements = analyze_answer(*arguments, **options).select(Statement)
    return [f"{'+' if annotation.correct else '-'}{annotation.concept}" for annotation in statements]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "They will fall off.", ["-myosin"]),
        ("en", "Myosin will fall off the microfilaments.", ["-myosin"]),
        ("en", "They will not fall off.", ["+myosin"]),
        ("en", "ATP is still made by the ETCs.", ["-ATP"]),
        ("en", "No ATP is made by the electron transport chain.", ["+ATP"]),
        ("en", "ATP production stops.", ["+ATP"]),
        ("en", "ATP production drops.", []),
        ("en", "The lack of ATP prevents myosin from releasing the filament.", ["+ATP", "+myosin"]),
        ("en", "If ATP were present, myosin would fall off.", []),
        ("en", "ATP allows myosin to release the filament.", []),
        ("en", "Normally myosin falls off.", []),
        ("en", "The dog falls off.", []),
        ("en", "ATP is a protein.", ["-ATP"]),
        ("en", "Myosin is in rigor.", ["+myosin"]),
        ("en", "The adenosine triphosphate levels stay the same.", ["-ATP"]),
        ("en", "It is not true that myosin falls off.", ["+myosin"]),
        ("en", "Some people think that myosin falls off.", []),
        ("en", "Myosin sticks to actin, not ATP.", ["+myosin"]),
        ("en", "ATP is a kind of protein.", ["-ATP"]),
        ("de", "Es stimmt nicht, dass Myosin abfällt.", ["+Myosin"]),
        ("de", "Es fällt ab.", ["-Myosin"]),
        ("de", "Myosin wird abfallen, weil ATP fehlt.", ["-Myosin", "+ATP"]),
        ("de", "Myosin kann sich nicht vom Aktin lösen.", ["+Myosin"]),
        ("de", "ATP wird von der Atmungskette hergestellt.", ["-ATP"]),
        ("de", "Die ATP-Produktion wird verhindert.", ["+ATP"]),
        ("de", "Wenn ATP vorhanden wäre, würde Myosin abfallen.", []),
    ],
)
def test_dependency_rules(language, text, expected):
    assert list_statements(text, language, *QUESTIONS[language]) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "A professor teaches another professor.", ["-professor"]),
        ("en", "Students are taught by professors.", ["+student"]),
        ("en", "No professor teaches a professor.", ["+professor"]),
        ("de", "Professoren werden von Professoren unterrichtet.", ["-Professor"]),
        ("de", "Den Studenten unterrichtet der Professor.", ["+Professor"]),
    ],
)
def test_owl_in_both_languages(language, text, expected):
    target = {"en": "Professors teach students.", "de": "Professoren unterrichten Studenten."}[language]
    assert list_statements(text, language, TEACHING, "?", target) == expected


def test_terms_of_one_concept_are_normalized():
    cas = analyze_answer("ETCs, an electron-transport chain, the protein myosin etc.", "en", *QUESTIONS["en"])
    assert [(annotation.text, annotation.concept) for annotation in cas.select(ConceptMention)] == [
        ("ETCs", "ETC"),
        ("electron-transport chain", "ETC"),
        ("protein myosin", "myosin"),
    ]


def test_example_answers_of_the_paper_get_different_grades():
    grades = cas_pipeline.grade(TABLE[:2], "en", pipeline="ontology", bind=BIND)
    assert grades[["label", "diagnosis"]].values.tolist() == [["correct", "correct"], ["incorrect", "contradiction"]]
    assert "They will fall off" in grades.feedback[1]
    assert "Without ATP the myosin head cannot let go" in grades.feedback[1]


def test_facts_may_hold_for_one_question(tmp_path):
    (path := tmp_path / "o.csv").write_text(
        "concept,relation,object,question\nlamp,is lit,,q1\nlamp,is not lit,,Why is it dark?\n"
    )
    assert list_statements("The lamp is lit.", "en", path, "What now?", "Light.", "Q1") == ["+lamp"]
    assert list_statements("The lamp is lit.", "en", path, "Why is it  dark?", "Night.") == ["-lamp"]
    assert list_statements("The lamp is lit.", "en", path, "What else?", "Nothing.") == []


def test_edited_ontology_is_reloaded(tmp_path):
    for fact, expected in (("is lit", ["+lamp"]), ("is not lit", ["-lamp"])):
        (path := tmp_path / "o.csv").write_text(f"concept,relation\nlamp,{fact}\n")
        assert list_statements("The lamp is lit.", "en", path, "What now?", "Light.") == expected


def test_pattern_timeout_fails_only_its_answer(tmp_path):
    (path := tmp_path / "o.csv").write_text("concept,wrong pattern\nlamp,^(a|aa|a?a)+\\1$\n")
    table = pd.DataFrame({"question": "?", "target": "lamp", "answer": ["a" * 200 + "b", "aaaa"]})
    grades = cas_pipeline.grade(
        table, "en", pipeline="ontology", bind={"ontology": path}, settings={"rules/patterns/seconds": 0.05}
    )
    assert "o.csv, line 2: The pattern" in grades.error[0]
    assert grades.diagnosis[1] == "contradiction"


def test_the_pipeline_needs_an_ontology(raises_code):
    with raises_code("missing-ontology"):
        cas_pipeline.grade(TABLE, "en", pipeline="ontology")


def test_standard_uses_statements_only_with_an_ontology():
    assert not cas_pipeline.features(TABLE, "en").filter(like="statements.").columns.any()
    assert cas_pipeline.features(TABLE, "en", bind=BIND)["statements.incorrect"].tolist() == [0, 1, 0, 1, 1]
    grade = cas_pipeline.grade(TABLE, "en", bind=BIND).iloc[3]
    assert (grade.label, grade.diagnosis) == ("incorrect", "contradiction")


@pytest.fixture(scope="module")
def train_model(tmp_path_factory):
    """The rules do not know 'slip away'."""
    rows = [
        (f"{start} {statement} {end}.", label, f"{label.replace('contradictory', 'incorrect')} myosin: {statement}")
        for start in ("I think", "Surely", "In the end")
        for end in ("for good", "at once", "then")
        for statement, label in (("myosin slips away", "contradictory"), ("myosin sticks to actin", "correct"))
    ]
    table = pd.DataFrame(rows, columns=["answer", "label", "gold_statements"]).assign(
        question=TABLE.question[0], target=TABLE.target[0]
    )
    return lambda **options: (
        cas_pipeline.train(
            table, "en", out=tmp_path_factory.mktemp("model"), pipeline="ontology", bind=BIND, **options
        ).model
    )


@pytest.mark.crf
def test_learning_is_chosen_where_rules_find_nothing(train_model):
    cas = analyze_answer("Maybe myosin slips away today.", "en", *QUESTIONS["en"], model=train_model())
    assert [(annotation.text, annotation.correct, annotation.extractor) for annotation in cas.select(Statement)] == [
        ("myosin slips away", False, "learning")
    ]
    choices = {
        annotation.correct: annotation.choice
        for annotation in cas.select(ExtractorChoice)
        if annotation.concept == "myosin"
    }
    assert choices == {False: "either", True: "rules"}


@pytest.mark.crf
def test_settings_override_the_learned_choice(train_model):
    settings = {"hybrid/use": ["Myosin/incorrect=rules"]}
    statements = list_statements(
        "Maybe myosin slips away.", "en", *QUESTIONS["en"], model=train_model(settings=settings), settings=settings
    )
    assert statements == []


@pytest.mark.crf
def test_extractor_applies_only_to_its_training_question(train_model):
    assert (
        list_statements(
            "Maybe myosin slips away.", "en", BIND["ontology"], "And with ATP?", "It moves.", model=train_model()
        )
        == []
    )
