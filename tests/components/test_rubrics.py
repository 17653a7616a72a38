"""Questions without targets, and rubrics by criteria, in the pipeline standard."""

import math

import pytest

from cas_components.lang import get_language
from cas_components.meaning.criteria.wording import parse_wording
from cas_pipeline import process
from cas_pipeline.assessment.data.answers import Answer, Question, RubricItem, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.assessment.grading.prediction import read_prediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.layers import assessment as layers
from cas_pipeline.layers.kinds import KindVerdict
from cas_pipeline.layers.meaning import Conflict, Difference, Evasion, Restatement
from cas_pipeline.layers.rubric import CriterionEstimate, CriterionResult

RAIN = "Explain how rain forms."
CRITERIA = (RubricItem(1, "Mentions that water evaporates."), RubricItem(2, "States that heavy droplets fall."))
LEVELS = (RubricItem(0, "No explanation."), RubricItem(3, "The response gives a complete and accurate explanation."))
TARGETS = (Target("none", "Water evaporates, and later heavy droplets fall."),)


def grade_texts(question, texts, language="en", pipeline="standard"):
    cases = [create_answer_cas(Answer("1", question, text, max_score=3), language) for text in texts]
    return process(pipeline, cases, language)


def list_features(cas):
    sets = cas.select(layers.FeatureSet)
    return {name: value for s in sets for name, value in zip(s.names.elements, s.values.elements, strict=True)}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (Question(RAIN, ()), ("none", "", True)),
        (Question(RAIN, (), levels=LEVELS), ("levels", LEVELS[1].description, True)),
        (Question(RAIN, (), criteria=CRITERIA[:1]), ("criteria", CRITERIA[0].description, True)),
        (Question(RAIN, TARGETS, criteria=CRITERIA), ("none", TARGETS[0].text, False)),
    ],
)
def test_only_a_question_without_targets_has_a_placeholder(question, expected):
    [target] = create_answer_cas(Answer("1", question, ""), "en").get_view("target").select(layers.Target)
    assert (target.id, target.text, is_placeholder(target)) == expected


@pytest.mark.parametrize("rubric", [{}, {"levels": LEVELS}, {"criteria": CRITERIA}])
def test_a_placeholder_yields_the_usual_features_and_no_finding_about_a_target(rubric):
    long_answer = "The water does not evaporate in 3 days. " * 8
    texts = ["", "I don't know", "Magic.", long_answer, "sun sea wind cloud drop", LEVELS[1].description]
    cases = grade_texts(Question(RAIN, (), kind="number", wrong_answers=("magic",), **rubric), texts)
    [reference] = grade_texts(Question(RAIN, TARGETS), ["Sun."])
    findings = [
        [finding.kind for layer in (Evasion, Conflict, Difference, KindVerdict) for finding in cas.select(layer)]
        for cas in cases
    ]
    assert findings == [["empty"], ["ignorance"], ["known_wrong"], [], [], []]
    for cas in cases:
        assert list_features(cas).keys() == list_features(reference).keys()
        assert all(map(math.isfinite, list_features(cas).values()))
        assert not cas.select(Restatement)
        assert read_prediction(cas, 3).alignment.target == ""


@pytest.mark.slow
def test_a_pipeline_that_needs_a_target_names_those_that_do_not(command, tmp_path):
    rows = "Wer?,Tom,,Tom,1\nWer?,Tom,,Jan,0\nWo?,,Nennt Berlin.,In Berlin,\n"
    (tmp_path / "a.csv").write_text(f"question,target,criterion_1,answer,score\n{rows}")
    status, output = command("grade a.csv --language de --out o --pipeline comic")
    assert status == 1
    assert "use the pipeline standard, neural or llm" in " ".join(output.split())


@pytest.mark.parametrize(
    ("language", "description", "claim", "options", "count"),
    [
        ("en", "Mentions that water evaporates.", "water evaporates", [], 0),
        ("en", "1 point if the student correctly states that it melts", "it melts", [], 0),
        ("en", "- The answer must refer to gravity", "gravity", [], 0),
        ("en", "Friction is mentioned.", "Friction", [], 0),
        ("en", "Students learn faster", "Students learn faster", [], 0),
        ("en", "States that two atoms bond (e.g. share electrons)", "two atoms bond", ["share electrons"], 0),
        ("en", "The student names two of: iron, tin or zinc", "two of", ["iron", "tin", "zinc"], 2),
        ("en", "Lists the colours: red, blue", "the colours: red, blue", [], 0),
        ("de", "Die Schülerin / der Schüler weist darauf hin, dass Eis schwimmt.", "Eis schwimmt", [], 0),
        ("de", "Die Reibung wird genannt.", "Die Reibung", [], 0),
        ("de", "Gibt zwei Metalle an (z. B. Eisen, Zinn, Zink).", "zwei Metalle", ["Eisen", "Zinn", "Zink"], 2),
        ("tr", "Öğrenci, suyun buharlaştığını belirtmelidir.", "suyun buharlaştığını", [], 0),
        ("tr", "Demir, kalay, çinko gibi iki metal yazar.", "iki metal", ["Demir", "kalay", "çinko"], 2),
        ("fr", "La glace flotte.", "La glace flotte", [], 0),
    ],
)
def test_the_claim_is_separated_from_the_instruction(language, description, claim, options, count):
    wording = parse_wording(description, get_language(language))
    texts = [description[begin:end].strip(" .,(") for begin, end in (wording.claim, *wording.options)]
    assert (texts, wording.required_count) == ([claim, *options], count)


@pytest.mark.parametrize(
    ("language", "criterion", "expected"),
    [
        (
            "en",
            "Mentions that water evaporates.",
            {
                "It is hot, so the water evaporates. Then it rains.": "water evaporates",
                "The water does not evaporate.": "contradicted",
                "He mentions that.": None,
                "": None,
            },
        ),
        (
            "en",
            "The switch is open",
            {"The switch is not closed.": "switch is not closed", "The switch is closed.": "contradicted"},
        ),
        ("en", "Prices of rare metals rise", {"Prices of rare metals fall. It is so.": "contradicted"}),
        ("en", "Gives the voltage as 9 V", {"It shows nine volts.": "nine volts", "The voltage is 4.5 V.": None}),
        ("en", "Suggests trains, trams or bicycles", {"We could use a tram.": "tram", "Use cars.": None}),
        (
            "en",
            "Names two sources (e.g. wind, solar, tides)",
            {"Use wind and tides.": "wind and tides", "Wind, wind and coal.": None, "Not wind or solar.": None},
        ),
        ("en", "Names two advantages", {"It is cheap and quiet.": "cheap and quiet", "It is cheap.": None}),
        ("en", "Gives an example", {"Metals, such as iron.": "such as iron", "Metals.": None}),
        ("en", "Does not claim that ice sinks", {"Ice sinks.": "contradicted", "It is cold.": "It is cold."}),
        (
            "de",
            "Erklärt, dass der Adel keine Steuern zahlte.",
            {
                "Ja, der Adel zahlte keine Steuern.": "Adel zahlte keine Steuern",
                "Der Adel zahlte Steuern.": "contradicted",
            },
        ),
        ("de", "Nennt Wasser und Licht.", {"Licht und Wasser.": "Licht und Wasser", "Wasser und Erde.": None}),
        (
            "de",
            "Die Nachfrage ist größer als das Angebot.",
            {"Das Angebot ist größer als die Nachfrage.": "contradicted"},
        ),
        (
            "tr",
            "Köklerin toprağı tuttuğunu belirtir.",
            {"Çünkü kökler toprağı tutuyor.": "kökler toprağı tutuyor", "Kökler toprağı tutmaz.": "contradicted"},
        ),
        ("tr", "Buharlaşmadan söz eder.", {"Su buharlaşır.": "buharlaşır", "Su donar.": None}),
    ],
)
def test_a_criterion_is_met_by_a_span_or_contradicted(language, criterion, expected):
    cases = grade_texts(Question("?", (), criteria=(RubricItem(3, criterion),)), expected, language)
    estimates = [cas.select(CriterionEstimate)[0] for cas in cases]
    actual = [estimate.text if estimate.probability > 0.5 else estimate.finding for estimate in estimates]
    assert actual == list(expected.values())


@pytest.mark.parametrize("targets", [(), TARGETS])
def test_the_score_is_the_sum_of_the_criteria_met(targets):
    [cas] = grade_texts(Question(RAIN, targets, criteria=CRITERIA), ["It gets cold, and the heavy droplets fall."])
    results = [(r.criterion.number, r.met, r.points, r.text) for r in cas.select(CriterionResult)]
    assert results == [(1, False, 0, ""), (2, True, 2, "heavy droplets fall")]
    prediction = read_prediction(cas, 3)
    assert (round(prediction.score, 4), prediction.review) == (2, True)
    assert (prediction.diagnosis, prediction.missing) == ("missing concept", "Mentions that water evaporates")


def test_denying_a_criterion_is_a_contradiction_and_meeting_its_opposite_is_not():
    criteria = (CRITERIA[0], RubricItem(2, "States that vapour condenses."))
    cases = grade_texts(Question(RAIN, (), criteria=criteria), ["Water does not evaporate.", "The vapour condenses."])
    assert [read_prediction(cas, 3).diagnosis for cas in cases] == ["contradiction", "missing concept"]


def test_copied_wording_goes_to_review_unless_it_is_the_target():
    criteria = (*CRITERIA, RubricItem(1, TARGETS[0].text))
    expected = {
        "mentions that water evaporates": True,
        "Sun. The response gives a complete and acurate explanation!": True,
        "No explanation": True,
        "There is no explanation for it, but the water evaporates.": False,
        TARGETS[0].text: False,
    }
    cases = grade_texts(Question(RAIN, TARGETS, levels=LEVELS, criteria=criteria), expected)
    actual = [read_prediction(cas, 3).review_reason is ReviewReason.COPIED_RUBRIC for cas in cases]
    assert actual == list(expected.values())
