from math import log, sqrt

import pytest
from comic_examples import analyze_answers, create_answer, get_all_features
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_components.features.style import COSINE_FEATURES


def compute_styles(*examples, language="en", **options):
    """Each example is an answer, its target and optionally its question."""
    cases = analyze_answers("comic-style", [create_answer(*example) for example in examples], language, **options)
    return [
        {
            name.removeprefix("style."): value
            for name, value in get_all_features(cas).items()
            if name.startswith("style.")
        }
        for cas in cases
    ]


def assert_includes(actual, expected):
    assert {name: actual[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_features_of_words_tags_and_phrases():
    [actual] = compute_styles(("The dog chased the cat", "The dog chased a big bird"))
    assert_includes(
        actual,
        {
            "lexical.learner_word_length": 18 / 5,
            "lexical.target_word_length": 20 / 6,
            "lexical.learner_type_token_ratio": 4 / 5,
            "lexical.target_type_token_ratio": 1,
            "lexical.word_1": (2 + 1 + 1) / sqrt(7 * 6),
            "lexical.word_2": 2 / sqrt(4 * 5),
            "lexical.word_3": 1 / sqrt(3 * 4),
            # DT NN VBD DT NN, and DT NN VBD DT JJ NN
            "syntactic.pos_1": (4 + 4 + 1) / sqrt(9 * 10),
            "syntactic.pos_2": (2 + 1 + 1) / sqrt(6 * 5),
            "syntactic.pos_3": 2 / sqrt(3 * 4),
            "syntactic.pos_4": 1 / sqrt(2 * 3),
            "syntactic.pos_5": 0,
            "syntactic.chunk_tags": 1,
            "syntactic.noun_phrases": 1 / 2,
            "semantic.learner_triple_overlap": 2 / 4,
            "semantic.target_triple_overlap": 2 / 5,
            "containment.word_1": 3 / 4,
            "containment.word_2": 2 / 4,
            "containment.word_3": 1 / 3,
            "containment.word_4": 0,
            "subsequence.learner": 3 / 5,
            "subsequence.target": 3 / 6,
        },
    )


def test_features_of_characters():
    [actual] = compute_styles(("Abab 12", "Abab B 1"))
    assert_includes(
        actual,
        {
            "characters.grams_1": (1 + 4 + 1 + 2 + 1) / sqrt(9 * 12),
            "characters.grams_2": 5 / sqrt(6 * 7),
            "characters.grams_3": 3 / sqrt(5 * 6),
            "characters.grams_4": 2 / sqrt(4 * 5),
            "characters.grams_5": 1 / sqrt(3 * 4),
            "characters.upper": 1 / sqrt(2),
            "characters.lower": 1,
            "characters.digits": 1 / sqrt(2),
            "characters.learner_letter_share": 4 / 7,
            "characters.learner_upper_share": 1 / 7,
            "characters.learner_lower_share": 3 / 7,
            "characters.target_letter_share": 5 / 8,
        },
    )


def test_the_interpolated_feature_joins_all_vectors():
    [actual] = compute_styles(("the dogs", "the cows"))
    # No element repeats. Shared and all: word n-grams, character n-grams, lower case, POS n-grams, chunks, phrases.
    shared, elements = 1 + 12 + 5 + 3 + 1 + 0, 3 + 30 + 7 + 3 + 1 + 1
    assert actual["interpolated.all"] == pytest.approx(shared / elements, abs=1e-6)


def test_stop_word_ngrams_detect_a_reworded_copy():
    [actual] = compute_styles(("The hound of a king is in the yard", "The dog of a queen is on the roof"))
    # the of a is in the, and the of a is on the
    assert_includes(actual, {"stopwords.grams_2": 3 / 5, "stopwords.grams_3": 2 / 4, "stopwords.grams_4": 1 / 3})


def test_reordered_sentences_are_still_a_copy():
    [actual] = compute_styles(
        ("Cats sleep all day. Dogs bark at strangers.", "Dogs bark at night. Cats sleep all day.")
    )
    expected = {"learner": 4 / 8, "by_sentence": 7 / 8, "whole_sentences": 4 / 8}
    expected |= {"longest_run": log(1 + 4), "typical_run": log(1 + (16 + 9) / 7)}
    assert_includes(actual, {f"subsequence.{name}": value for name, value in expected.items()})


def test_a_misspelled_word_matches_through_its_correction():
    [actual] = compute_styles(("mit der Strasenbahn", "mit der neuen Straßenbahn"), language="de")
    assert_includes(actual, {"lexical.learner_spelling_overlap": 1, "lexical.target_spelling_overlap": 3 / 4})


def test_synonyms_count_once_a_wordnet_is_bound(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("term,synonyms\nAuto,Wagen\n")
    example = "ein Wagen", "ein rotes Auto"
    [without] = compute_styles(example, language="de")
    [actual] = compute_styles(example, language="de", bind={"wordnet": terms})
    assert without["semantic.learner_synonym_overlap"] == 1 / 2
    assert_includes(actual, {"semantic.learner_synonym_overlap": 1, "semantic.target_synonym_overlap": 2 / 3})


def test_given_words_are_excluded_on_both_sides():
    pair = "Lena wohnt in Bonn", "Lena wohnt in Kiel"
    with_question, without_question = compute_styles((*pair, "Wo wohnt Lena?"), pair, language="de")
    assert_includes(with_question, {"lexical.word_1": 1 / 2, "characters.grams_3": 1 / 5, "characters.upper": 0})
    assert without_question["lexical.word_1"] == 3 / 4


TEXTS = st.lists(st.sampled_from(["the", "Dog", "runs", "of", "42", ",", "😀", "\n"]), max_size=8).map(" ".join)


@settings(max_examples=15)
@given(TEXTS.filter(str.strip), TEXTS.filter(str.strip))
def test_similarities_are_symmetric_and_shares_lie_between_0_and_1(first, second):
    forward, backward = compute_styles((first, second), (second, first))
    assert all(0 <= value <= 1 for name, value in forward.items() if not name.endswith(("word_length", "_run")))
    assert_includes(forward, {name: backward[name] for name in COSINE_FEATURES if not name.startswith("syntactic")})
