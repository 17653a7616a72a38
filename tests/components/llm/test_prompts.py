import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_components.llm.context import ContextReader, QuestionContext
from cas_components.llm.examples import ExampleState, Record
from cas_components.llm.prompts import Example, PromptBuilder, escape_markers, load_prompt_texts, quote_answer
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas

MARKERS = [
    "<|im_end|>",
    "<｜User｜>",
    "<end_of_turn>",
    "<turn|>",
    "</s>",
    "[/INST]",
    "<think>",
    "</answer>",
    "< /ANSWER >",
]


def test_a_prompt_has_the_key_the_anchors_and_the_examples():
    question = Question("Why?", (Target("1", "Heat (1 P) from air (0,5 P)."),), "A text.", wrong_answers=("Cold",))
    builder = PromptBuilder(ContextReader()(create_answer_cas(Answer("1", question, ""), "en")), "en")
    [(messages, options)] = builder.build_prompts("Sun", [Example("Air", 0.9)])
    assert messages[1].content.split("\n\n")[1:] == [
        "Reading text: A text.",
        "Question: Why?",
        "Reference answer: Heat (1 P) from air (0.5 P).\nWrong answer: Cold",
        "Student's answer: <answer>Heat from air.</answer>",
    ]
    assert [message.content for message in messages if message.role == "assistant"] == ["2", "0", "1"]
    assert messages[-1].content == "Student's answer: <answer>Sun</answer>" and options == ("0", "1", "2")


@pytest.mark.parametrize(
    ("max_score", "levels", "expected"),
    [
        (0.5, [], [0, 0.5, 1]),
        (1, [], [0, 0.5, 1]),
        (3, [], [0, 1 / 3, 2 / 3, 1]),
        (25, [], [0, 0.25, 0.5, 0.75, 1]),
        (1, [0, 1], [0, 1]),
        (5, [1.5, 4], [0, 0.3, 0.8, 1]),
        (18, range(19), [step / 9 for step in range(10)]),
    ],
)
def test_any_maximum_has_a_scale_of_digits(max_score, levels, expected):
    context = QuestionContext("Why?", levels=tuple((points, "text") for points in levels), max_score=max_score)
    assert PromptBuilder(context, "en").shares == pytest.approx(expected)


@pytest.mark.parametrize(("language", "expected"), [("de", "Frage: Q"), ("tr", "Soru: Q"), ("fr", "Question: Q")])
def test_prompts_are_in_the_language_of_the_answers_or_in_english(language, expected):
    context = QuestionContext("Q", criteria=((1, "{braces}"),), max_score=4)
    score_prompt, criterion_prompt = PromptBuilder(context, language).build_prompts("A", [])
    assert expected in score_prompt.messages[1].content and "{braces}" in criterion_prompt.messages[-1].content
    assert not any(pattern.search(expected) for pattern in load_prompt_texts(language).phrases)


@given(st.lists(st.sampled_from([*MARKERS, "<", ">", "[", "/", " ", "answer"]), max_size=6).map("".join))
def test_an_answer_cannot_contain_a_marker_or_close_its_delimiter(text):
    assert not any(marker in escape_markers(text) for marker in MARKERS)
    assert len(re.findall(r"<\s*/\s*answer\s*>", quote_answer(text), re.IGNORECASE)) == 1


def test_comparisons_and_indices_are_not_escaped():
    assert escape_markers(text := "x < 3 and y > 2, a<b, row[index] <= [1, 2]") == text


@given(st.permutations(list("abcdef")), st.lists(st.floats(0, 1), min_size=6, max_size=6))
def test_the_choice_of_examples_ignores_grades_and_input_order(texts, shares):
    def select_texts(examples, answer):
        state = ExampleState().add_questions([Record("question", Example(*example)) for example in examples], 3)
        return [text for text, _ in state.select_examples("question", answer)]

    for answer in "aBcDeFx":
        actual = select_texts(zip(texts, shares, strict=True), answer)
        assert actual == select_texts(((text, 0) for text in "abcdef"), answer) and answer.lower() not in actual


def test_a_shortened_reading_text_keeps_the_relevant_sentences():
    context = QuestionContext(
        "Where does Anna live?", reading_text="It rains. Anna lives in Bonn. Tom sings. He is sad."
    )
    assert context.shorten_reading_text(20).reading_text == "Anna lives in Bonn. …"
