"""The comparison of an answer with the training answers that it nearly equals."""

import pytest

from cas_components.grader_models.near_duplicates import NearDuplicateIndex
from cas_components.lang import get_language


def analyze_text(text):
    """Return the forms and the lemmas of `text`, in which an inflected word is written form/lemma."""
    words = [word.split("/") for word in text.split()]
    return " ".join(word[0] for word in words), " ".join(word[-1] for word in words)


@pytest.mark.parametrize(
    ("code", "example", "answer", "expected"),
    [
        ("en", "the tea heats the spoon", "the spoon heats the tea", True),
        ("en", "the tea heats the spoon", "the tea never heats the spoon", True),
        ("en", "the tea is hotter/hot than the spoon", "the tea is colder/cold than the spoon", True),
        ("en", "energy flows to the spoon", "energy flows from the spoon", True),
        ("en", "the bulb needs 2 wires", "the bulb needs 3 wires", True),
        ("en", "the tea heats the spoon", "the tea quickly heats a spoon", False),
        ("en", "the tea heats the spoon", "gravity is not involved", False),
        ("en", "the wire touches/touch the bulb", "the bulb touches/touch the wire", False),
        ("de", "die wand ist durchlässig", "die wand ist undurchlässig", True),
        ("tr", "çay kaşığa/kaşık ısı verir/ver", "çay kaşığa/kaşık ısı vermez/ver", True),
        ("tr", "çay kaşığa/kaşık ısı verir/ver", "çaya/çay kaşık ısı verir/ver", True),
        ("tr", "çay kaşığa/kaşık ısı verir/ver", "çay kaşığa/kaşık ısı veriyor/ver", False),
    ],
)
def test_an_answer_alters_an_example(code, example, answer, expected):
    index = NearDuplicateIndex([(analyze_text(example), 1.0)], get_language(code))
    assert index.alters_example(analyze_text(answer), 1.0) is expected


def test_only_examples_with_the_predicted_result_count():
    right, wrong = analyze_text("the tea heats the spoon"), analyze_text("the spoon heats the tea")
    index = NearDuplicateIndex([(right, 1.0), (wrong, 0.0)], get_language("en"))
    answer = analyze_text("the tea heats a spoon")
    assert (index.alters_example(answer, 1.0), index.alters_example(answer, 0.0)) == (False, True)
