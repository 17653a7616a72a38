"""The conformance checks, run over every built-in engine."""

import pytest
from comic_examples import EXAMPLE

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, RubricItem, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.conformance import conformance
from cas_pipeline.engine.registry import get_registered_engines

PIPELINES = ["comic", "comic-weighted", "comic-style", "standard", "neural", "tasag", "plagiarism", "authorship"]
PIPELINES += ["ontology", "llm"]

BULB = Question(
    "Why is the bulb off?", (Target("1", "The change in London cut two wires."), Target("2", "A gap.")), "A text."
)
ENGLISH_ANSWERS = [
    Answer("1", BULB, "Because 2 wires were cutt 😀 in London by an increase", judgement=Judgement("correct", 1)),
    Answer("2", BULB, "The flow stops, the bulb is brokken.", judgement=Judgement("incorrect", 0)),
    Answer("3", BULB, "The flow in London cut two cables."),
    Answer("4", Question("Is it red or blue? Is it on?", (Target("1", "Yes, red."),)), "Not blue, and it is on."),
    Answer("5", Question("Why do 2 plants not grow?", (Target("1", "They get no sunlight."),)), "No sunlight."),
]
SOURCE_PASSAGE, SHARED_PASSAGE = (" ".join(f"{letter}{index}" for index in range(16)) for letter in "ab")
COPIES = [
    Answer(name, Question("?", BULB.targets, SOURCE_PASSAGE), f"{SOURCE_PASSAGE} {SHARED_PASSAGE}", name)
    for name in ("Ann", "Bob")
]
ONTOLOGIES = {"en": EXAMPLE.parent / "myosin/ontology.csv", "de": EXAMPLE.parent / "myosin/ontologie.ttl"}
ENGLISH_MYOSIN = Question("What does myosin do?", (Target("1", "Myosin sticks to actin."),))
GERMAN_MYOSIN = Question("Was tut Myosin?", (Target("1", "Myosin haftet am Aktin."),))
ONTOLOGY_ANSWERS = {
    "en": [
        Answer("r", ENGLISH_MYOSIN, "It is in rigor.", judgement=Judgement("correct", 1)),
        *(
            Answer(
                f"f{index}",
                ENGLISH_MYOSIN,
                f"Myosin falls off in {index} seconds.",
                judgement=Judgement("contradictory", 0),
            )
            for index in range(2, 12)
        ),
    ],
    "de": [Answer("r", GERMAN_MYOSIN, "Es fällt ab. Es kommt zur Totenstarre, zum Rigor.")],
}
RAIN = Question("Why rain?", (), criteria=(RubricItem(0.5, "Water evaporates."), RubricItem(1.5, "It does not stay.")))
RUBRIC_ANSWERS = [Answer("met", RAIN, "The water evaporates 😀 and does not stay up.")]
CLOSED_ANSWERS = [
    Answer(kind, Question("?", (Target("1", target),), kind=kind, wrong_answers=("0",)), text)
    for kind, target, text in [
        ("number", "5 mW", "5 MW"),
        ("date", "1989-11-09", "19.11.1989"),
        ("formula", "U = R * I", "R = U / I"),
        ("exact", "Aa", "aa"),
        ("list", "Paris, Oslo, Madrid", "Oslo"),
        ("sequence", "Paris, Oslo, Madrid", "Oslo, Paris, Madrid"),
    ]
]


def create_answers(language):
    if language == "en":
        return ENGLISH_ANSWERS
    photo = Question("Was zeigt sie?", (Target("1", "Sie zeigt ein Foto von ihrem Auto."),))
    flat = Answer("y", Question("Neubau oder Altbau?", (Target("1", "Im Neubau."),)), "Kein Altbau.")
    badge = Answer("z", Question("Was haben 2 nicht?", (Target("1", "Kein Namensschild."),)), "kein Namensschild")
    return [*read_answers([EXAMPLE], "de")[::3], Answer("x", photo, "Ein Bild 😀 vom Wagen."), flat, badge]


def test_pipelines_cover_every_engine():
    engine_classes = {type(step.engine) for name in PIPELINES for step in load_pipeline(name).steps}
    assert engine_classes == set(get_registered_engines().values())


def check_conformance(name, language, tmp_path, **options):
    (terms := tmp_path / "terms.csv").write_text("term,synonyms\nAuto,Wagen\nwire,cable\n")
    cases = [create_answer_cas(answer, language) for answer in create_answers(language) + COPIES]
    bind = {"wordnet": str(terms), "terms": str(terms)} if name not in ("plagiarism", "authorship", "ontology") else {}
    if name in ("standard", "neural", "ontology"):
        cases += [create_answer_cas(answer, language) for answer in CLOSED_ANSWERS + RUBRIC_ANSWERS]
        bind["ontology"] = str(ONTOLOGIES[language])
        cases += [create_answer_cas(answer, language) for answer in ONTOLOGY_ANSWERS[language]]
    return conformance(load_pipeline(name, bind=bind), cases, language, **options)


# A pipeline that shares most of its engines with another is checked in one language.
CASES = [
    ("standard", "de"),
    ("standard", "en"),
    ("comic-weighted", "de"),
    ("comic-weighted", "en"),
    ("comic", "en"),
    ("comic-style", "de"),
    ("tasag", "en"),
    ("plagiarism", "en"),
    ("authorship", "de"),
    ("ontology", "en"),
]


@pytest.mark.parametrize(("name", "language"), CASES)
def test_engines_conform(name, language, tmp_path):
    assert check_conformance(name, language, tmp_path, hash_seeds=()) == []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "language"), [*CASES, pytest.param("neural", "en", marks=pytest.mark.neural)])
def test_engines_conform_under_other_hash_seeds(name, language, tmp_path):
    assert check_conformance(name, language, tmp_path) == []


@pytest.mark.slow
def test_standard_conforms_in_turkish():
    """The default model has no parser, names or vectors, so some engines have nothing to write."""
    cases = [create_answer_cas(answer, "tr") for answer in read_answers([EXAMPLE.with_name("sinav.csv")], "tr")[::2]]
    assert [violation for violation in conformance("standard", cases, "tr") if "writes nothing" not in violation] == []
