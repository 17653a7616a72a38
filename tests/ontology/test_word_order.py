"""Short sentences that the tagger or the parser gets wrong. The ontologies and sentences are model-written."""

from functools import cache

import pytest

import cas_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.layers.assessment import Grade

FOOD_WEBS = {
    "en": "hunts,preys on; catches; fishes,is,asymmetric\nowl,,hunts,vole\nbear,,hunts,fish\n",
    "de": "jagt,frisst; ernährt sich von,is,asymmetric\nEule,,jagt,Maus\nFuchs,,jagt,Hase\n",
}
OWLS, BEARS = ("en", "Owls hunt voles."), ("en", "Bears catch fish.")
EULEN, FUCHS = ("de", "Eulen jagen Mäuse."), ("de", "Der Fuchs frisst den Hasen.")
CASES = [
    (*OWLS, "Owls hunt voles.", "correct"),
    (*OWLS, "barn owls hunt field voles", "correct"),
    (*OWLS, "Voles are preyed on by owls.", "correct"),
    (*OWLS, "Voles hunt owls.", "contradiction"),
    (*OWLS, "vole hunts owl", "contradiction"),
    (*OWLS, "voles hunt for owls", "contradiction"),
    (*OWLS, "Owls are preyed on by voles.", "contradiction"),
    (*OWLS, "Voles don't hunt owls.", "missing concept"),
    (*OWLS, "Owls hunt cats.", "missing concept"),
    (*BEARS, "Bears fish fish.", "correct"),
    (*BEARS, "Fish catch bears.", "contradiction"),
    (*EULEN, "Eulen können Mäuse jagen.", "correct"),
    (*EULEN, "mäuse werden von eulen gejagt", "correct"),
    (*EULEN, "Mäuse jagt die Eule.", "correct"),
    (*EULEN, "Eulen ernähren sich von Mäusen.", "correct"),
    (*EULEN, "Eulen jagt die Maus.", "contradiction"),
    (*FUCHS, "Hasen werden von Füchsen gefressen.", "correct"),
    (*FUCHS, "Den Hasen frisst der Fuchs.", "correct"),
    (*FUCHS, "Den Fuchs frisst der Hase.", "contradiction"),
]


@pytest.fixture(scope="module")
def grade_cases(tmp_path_factory):
    """Return a function that grades all `CASES` of a language in one run."""

    @cache
    def grade_language(language):
        path = tmp_path_factory.mktemp(language) / "ontology.csv"
        path.write_text(f"concept,terms,relation,object\n{FOOD_WEBS[language]}", encoding="utf-8")
        pairs = [(target, answer) for code, target, answer, _ in CASES if code == language]
        answers = [Answer("1", Question("?", (Target("1", target),)), answer) for target, answer in pairs]
        cases = [create_answer_cas(answer, language) for answer in answers]
        cases = cas_pipeline.process("ontology", cases, language, bind={"ontology": path})
        return {pair: cas.select(Grade)[0] for pair, cas in zip(pairs, cases, strict=True)}

    return grade_language


@pytest.mark.parametrize(("language", "target", "answer", "expected"), CASES)
def test_roles_follow_terms_word_order_and_case(grade_cases, language, target, answer, expected):
    grade = grade_cases(language)[target, answer]
    assert (grade.diagnosis, grade.review) == (expected, expected != "correct")
