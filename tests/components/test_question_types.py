import pytest
from comic_examples import analyze_weighted, get_all_features, get_covered_texts

from cas_pipeline.layers.focus import Alternative, QuestionPart, QuestionType

FORMS = {
    "de": {
        "Wie viele Zimmer hat die Wohnung?": "how",
        "Woraus besteht das Dach?": "what",
        "Frage 2: Womit fährt Lena zur Arbeit?": "what",
        "Seit wann gibt es das Café?": "when",
        "Woher kommt Lena?": "where",
        "In welcher Stadt wohnt sie?": "which",
        "Mit wem wohnt sie zusammen?": "who",
        "Warum ist sie umgezogen?": "why",
        "Aus welchem Grund zieht sie um?": "why",
        "Erklären Sie, warum der Preis steigt.": "why",
        "Nennen Sie zwei Städte.": "what",
        "Was sagt sie, wenn sie gefragt wird?": "what",
        "Wohnt Lena allein?": "yes/no",
        "Raucht Peter?": "yes/no",
        "Lena ist Studentin. Hat sie ein Auto?": "yes/no",
        "Kommt er oder nicht?": "yes/no",
        "Berlin liegt in Bayern. Richtig oder falsch?": "yes/no",
        "Ist die Wohnung in einem Neubau oder einem Altbau?": "alternative",
        "Wer hat das Café gegründet und warum?": "several",
        "Was kauft sie, wer bezahlt die Ware?": "several",
        "Ist die Wohnung teuer? Begründen Sie Ihre Antwort.": "several",
        "Lesen Sie den Text.": "other",
        "": "other",
    },
    "en": {
        "How long is the river?": "how",
        "When the switch is open, why is the bulb off?": "why",
        "When did the war end?": "when",
        "Where does she live?": "where",
        "To whom did he write?": "who",
        "Which bulb, which is in the picture, is on?": "which",
        "When Paula added water, it fizzed. What does that tell her?": "what",
        "Explain your reasoning.": "why",
        "Describe what you see.": "what",
        "Is the bulb on?": "yes/no",
        "If the wire is cut, will the bulb light?": "yes/no",
        "Will the bulb light if switch X or switch Y is open?": "yes/no",
        "Is the flat new or old?": "alternative",
        "Can you use foil? Why or why not?": "several",
        "Who came and what did he bring?": "several",
        "Draw an arrow.": "other",
    },
}
OPTIONS = {
    "de": {
        "Ist die Wohnung in einem Neubau oder einem Altbau?": ["einem Neubau", "einem Altbau"],
        "Ist Lena mit dem Bus oder mit dem Fahrrad gefahren?": ["mit dem Bus", "mit dem Fahrrad"],
        "Steigt oder sinkt der Preis?": ["Steigt", "sinkt"],
        "Ist das Auto rot, grün oder blau?": ["rot", "grün", "blau"],
        "Hat sie zwei oder drei Kinder?": ["zwei", "drei"],
        "Was ist größer: Berlin oder Bonn?": ["Berlin", "Bonn"],
        "Wo wohnt sie? Im Neubau oder im Altbau?": ["Im Neubau", "im Altbau"],
        "Neubau oder Altbau?": ["Neubau", "Altbau"],
    },
    "en": {
        "Is the flat in a new building or an old building?": ["a new building", "an old building"],
        "Does the price rise or fall when demand grows?": ["rise", "fall"],
        "Which container, A or B, had the dry soil?": ["A", "B"],
        "Did she leave before or after the meal?": ["before", "after"],
        "Is X less than, greater than, or the same as Y?": ["less than", "greater than", "the same"],
        "Did she buy a car or rent a bike?": ["buy a car", "rent a bike"],
    },
}


def flatten_cases(examples):
    return [(language, *example) for language, cases in examples.items() for example in cases.items()]


def remove_case_and_marks(question):
    return question.lower().rstrip("?.")


def analyze_question(question, language):
    return analyze_weighted("x", "y", question, language)


@pytest.mark.parametrize("transform", [str, remove_case_and_marks])
@pytest.mark.parametrize(("language", "question", "form"), flatten_cases(FORMS))
def test_question_has_one_form(language, question, form, transform):
    assert [
        question_type.value
        for question_type in analyze_question(transform(question), language).get_view("question").select(QuestionType)
    ] == [form]


@pytest.mark.parametrize("transform", [str, remove_case_and_marks])
@pytest.mark.parametrize(("language", "question", "options"), flatten_cases(OPTIONS))
def test_alternatives_are_marked(language, question, options, transform):
    assert get_covered_texts(analyze_question(transform(question), language), Alternative, "question") == list(
        map(transform, options)
    )


def test_parts_exclude_introduction():
    cas = analyze_question("Look at the circuit. Can you use foil? Explain your answer.", "en")
    parts = cas.get_view("question").select(QuestionPart)
    assert [(part.text, part.value) for part in parts] == [
        ("Can you use foil?", "yes/no"),
        ("Explain your answer.", "why"),
    ]


def test_one_of_eleven_indicators_is_set():
    features = {
        name: value
        for name, value in get_all_features(analyze_question("Raucht Peter?", "de")).items()
        if "question." in name
    }
    assert len(features) == 11
    assert {name: value for name, value in features.items() if value} == {"question.yes_no": 1}
