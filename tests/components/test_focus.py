import pytest
from comic_examples import (
    EXAMPLE,
    analyze_answer,
    analyze_weighted,
    get_alignments,
    get_all_features,
    get_covered_texts,
)
from hypothesis import given
from hypothesis import strategies as st
from pandas import DataFrame

from cas_pipeline import grade, train
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.focus import AlignmentScope, AlternativeMention, Focus, Polarity, QuestionType

FLAT_QUESTION = "Ist die Wohnung in einem Neubau oder einem Altbau?"
FLAT_TARGET = "Die Wohnung ist in einem Neubau."
POLAR_QUESTION, POLAR_TARGET = "Wohnt Lena allein?", "Nein, sie wohnt mit drei Studentinnen zusammen."

CHOICES = {
    ("de", FLAT_QUESTION, FLAT_TARGET): {
        "same": [
            "Die Wohnung ist in einem Neubau", "neubau", "Im Nebau.", "Es ist eine Neubauwohnung.", "Ersteres.",
            "nicht im Altbau, sondern im Neubau", "Nicht im Altbau.", "Im Altbau ist sie nicht.",
            "Im Neubau, weil der Altbau zu teuer war.", "Neubau statt Altbau", "Im Neubau und nicht im Altbau.",
            f"{FLAT_QUESTION} Im Neubau.",
        ],
        "another": [
            "Die Wohnung ist in einem Altbau.", "altbau", "Neubau oder Altbau", "Neubau, Altbau", "Beides.",
            FLAT_QUESTION,
            "nicht im Neubau, sondern im Altbau", "nicht im neubau sondern im altbau", "Es ist kein Neubau.",
            "Weder im Neubau noch im Altbau.", "Im Neubau oder vielleicht im Altbau.",
            "Ich glaube nicht, dass sie im Neubau ist.",
        ],
        "unclear": ["In Leipzig.", "Ja.", ""],
    },
    ("de", "Hat sie zwei oder drei Kinder?", "Drei."): {"same": ["3", "Sie hat drei Kinder."], "another": ["2 Kinder"]},
    ("de", "Steigt der Preis oder sinkt er?", "Er sinkt."): {
        "same": ["Der Preis sinkt."], "another": ["Er steigt."], "unclear": ["Der Preis bleibt gleich."],
    },
    ("de", "Kommt Anna am Montag oder am Dienstag?", "Am Montag."): {"same": ["montags"], "unclear": ["Am Mittwoch"]},
    ("de", "Müssen sie etwas bezahlen?", "Nein."): {"same": ["Sie müssen nichts bezahlen."]},
    ("de", "Wohnt Lena nicht allein?", "Doch."): {"same": ["Sie wohnt allein."], "another": ["Nein."]},
    ("de", POLAR_QUESTION, POLAR_TARGET): {
        "same": ["Nein.", "nein", "Lena wohnt nicht allein.", "Ich glaube nein", "Nein, das ist ja teuer.", "Falsch"],
        "another": ["Ja.", "Sie wohnt allein.", "Ja, mit drei Studentinnen.", "ja oder nein", "Ja. Nein.", "Doch"],
        "unclear": [
            "Sie wohnt mit drei Studentinnen.", "Ich weiß es nicht.", POLAR_QUESTION, "Ihre Mutter wohnt allein.",
        ],
    },
    ("de", "Ist die Wohnung teuer?", "Die Wohnung ist nicht teuer."): {
        "same": ["Nein", "Sie ist billig."], "another": ["Ja", "Die Wohnung ist sehr teuer."],
    },
    ("en", "Is the flat in a new building or an old building?", "The flat is in a new building."): {
        "same": ["new", "It is in a new one.", "It isn't in an old building."],
        "another": ["The flat is in an old building.", "new or old", "Not new but old.", "Neither."],
    },
    ("en", "Is it a series or a parallel circuit?", "It is a parallel circuit."): {
        "same": ["parallel"], "another": ["A series circuit.", "The circuit is in series."],
    },
    ("en", "Which container, A or B, had the dry soil?", "A. Dry soil heats more quickly."): {
        "same": ["Container A had the dry soil.", "A"], "another": ["B had a dry soil.", "B."],
    },
    ("en", "Is the bulb on?", "Yes, the circuit is closed."): {
        "same": ["yes", "The bulb is on.", "It is.", "Yes, there is no gap."],
        "another": ["No.", "no the circuit is closed", "The bulb isn't on.", "It is not.", "yes and no"],
        "unclear": ["I don't know."],
    },
    ("en", "Does she have brothers or sisters?", "Yes, two brothers."): {"same": ["Yes."], "another": ["No."]},
}  # fmt: skip


@pytest.mark.parametrize(
    ("language", "question", "target", "answer", "choice"),
    [(*task, answer, choice) for task, answers in CHOICES.items() for choice in answers for answer in answers[choice]],
)
def test_only_same_choice_aligns(language, question, target, answer, choice):
    cas = analyze_weighted(answer, target, question, language)
    assert [scope.choice for scope in cas.select(AlignmentScope)] == [choice]
    features = get_all_features(cas)
    assert (features["focus.same_choice"], features["focus.another_choice"]) == (choice == "same", choice == "another")
    if choice != "unclear":
        assert (
            len(get_alignments(cas))
            == features["keyword_overlap"]
            == features["learner_token_overlap"]
            == (choice == "same")
        )


def test_figure_2_aligns_only_with_focus():
    cas = analyze_weighted("Die Wohnung ist in einem Neubau", FLAT_TARGET, FLAT_QUESTION)
    assert get_covered_texts(cas, Focus) == get_covered_texts(cas, Focus, "target") == ["in einem Neubau"]
    assert get_alignments(cas) == [("Neubau", "Neubau", "token")]
    assert (
        get_alignments(
            analyze_weighted(
                "Die Wohnung ist in einem Neubau", FLAT_TARGET, FLAT_QUESTION, settings={"aligner/focus": "off"}
            )
        )
        == []
    )


def test_layers_record_rejected_alternatives_and_implicit_polarity():
    annotations = analyze_weighted("Nicht im Neubau, sondern im Altbau.", FLAT_TARGET, FLAT_QUESTION).select(
        AlternativeMention
    )
    assert [(mention.alternative.text, mention.rejected) for mention in annotations] == [
        ("einem Neubau", True),
        ("einem Altbau", False),
    ]
    cas = analyze_weighted("Sie wohnt nicht allein.", POLAR_TARGET, POLAR_QUESTION)
    annotations = [*cas.select(Polarity), *cas.get_view("target").select(Polarity)]
    assert [(cue.text, cue.value, cue.explicit) for cue in annotations] == [
        ("nicht", "no", False),
        ("Nein", "no", True),
    ]


def test_requested_reason_aligns_with_choice():
    question, target = "Can you use foil? Why or why not?", "Yes, metals conduct."
    assert [link[0] for link in get_alignments(analyze_weighted("Yes, metals conduct.", target, question, "en"))] == [
        "Yes", "metals", "conduct",
    ]  # fmt: skip
    assert [link[0] for link in get_alignments(analyze_weighted("No, metals conduct.", target, question, "en"))] == [
        "metals",
        "conduct",
    ]


@pytest.mark.parametrize(
    ("language", "question", "answer", "foci"),
    [
        ("en", "Here are apples, what do you want to buy?", "I want to buy a green apple.", ["a green apple"]),
        ("en", "Why is the bulb off?", "The bulb is off because the bulb is broken.", ["because the bulb is broken"]),
        ("en", "What did the incident raise?", "The incident raised.", []),
        ("de", "Wann ist Lena nach Leipzig gezogen?", "Lena ist im September nach Leipzig gezogen.", ["im September"]),
        ("de", "Wo wohnt Lena?", "Sie wohnt in Leipzig, weil sie dort arbeitet.", ["in Leipzig"]),
        ("de", "Wer hat das Café gegründet?", "Der Rentner Karl Weber hat es gegründet.", ["Der Rentner Karl Weber"]),
        ("de", "Welches Auto kauft er?", "Er kauft das rote Auto.", ["das rote Auto"]),
    ],
)  # fmt: skip
def test_focus_fills_gap_of_wh_question(language, question, answer, foci):
    assert get_covered_texts(analyze_weighted(answer, "x", question, language), Focus) == foci


def test_focus_all_restricts_alignment_to_focus_including_given_words():
    example = "Peter kauft gern das rote Auto.", "Er kauft das rote Auto.", "Welches Auto kauft Peter?"
    assert [link[0] for link in get_alignments(analyze_weighted(*example))] == ["das", "rote"]
    assert [link[0] for link in get_alignments(analyze_weighted(*example, settings={"aligner/focus": "all"}))] == [
        "das",
        "rote",
        "Auto",
    ]


def test_focus_without_layers_raises_error(raises_code):
    with raises_code("missing-focus"):
        analyze_answer("Neubau", FLAT_TARGET, FLAT_QUESTION, settings={"aligner/focus": "choices"})


@pytest.mark.slow
def test_model_grades_unseen_choices(tmp_path):
    train(EXAMPLE, "de", out=tmp_path / "model", pipeline="comic-weighted", workers=0)
    trip = "Fährt Tom mit dem Zug oder mit dem Auto?", "Tom fährt mit dem Zug."
    dog = "Hat Tom einen Hund?", "Nein, er hat eine Katze."
    rows = [(*trip, "Mit dem Zug."), (*trip, "Mit dem Auto."), (*dog, "Er hat keinen Hund."), (*dog, "Ja, eine Katze.")]
    graded = grade(DataFrame(rows, columns=["question", "target", "answer"]), model=tmp_path / "model", workers=0)
    assert list(graded["score"] > 0) == [True, False, True, False]
    assert list(graded["missing"].fillna("")) == ["", "mit dem Zug", "", "Nein"]


@pytest.mark.parametrize(
    ("choice_decides", "labels"), [(True, ["richtig", "falsch"]), (False, ["teilweise richtig"] * 2)]
)
@pytest.mark.slow
def test_choice_overrides_grader_trained_without_choices(choice_decides, labels):
    partial_rows = [
        ("Warum?", "Es regnet.", answer, "teilweise richtig") for answer in ("Es regnet.", "Sonne", "Regen")
    ]
    other_rows = [("Wo?", "In Bonn.", "in Bonn am Rhein", "richtig"), ("Wo?", "In Bonn.", "", "falsch")]
    rows = DataFrame(
        [
            *partial_rows,
            *other_rows,
            (FLAT_QUESTION, FLAT_TARGET, "Neubau", None),
            (FLAT_QUESTION, FLAT_TARGET, "Altbau", None),
        ]
    )
    rows.columns = ["question", "target", "answer", "label"]
    graded = grade(
        rows, "de", pipeline="comic-weighted", settings={"combiner/choice_decides": choice_decides}, workers=0
    )
    assert list(graded["label"][-2:]) == labels
    assert graded["review"][-2:].all()


RANDOM_TEXTS = st.lists(
    st.sampled_from(["oder", "nicht", "ist", "wer", "und", "ja", "nein", "Neubau", "im", "weil", "Erkläre", *",?:)("]),
    max_size=9,
).map(" ".join)


@given(RANDOM_TEXTS, RANDOM_TEXTS, RANDOM_TEXTS)
def test_random_question_has_one_type_and_aligns_within_scope(question, target, answer):
    cas = analyze_weighted(answer, f"{target} x", question, settings={"aligner/focus": "all"})
    assert len(cas.get_view("question").select(QuestionType)) == 1
    [scope] = cas.select(AlignmentScope)
    for link in cas.select(TokenAlignment):
        assert link.answerUnit in scope.answerTokens.elements and link.targetUnit in scope.targetTokens.elements
