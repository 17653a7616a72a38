"""Texts far longer than any real answer, on which a quadratic algorithm would take minutes."""

import pandas as pd
from comic_examples import get_covered_texts

from cas_components.extraction.hybrid import merge_extractions
from cas_pipeline import grade, process
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.ontology import LearnedStatement, PatternStatement
from cas_pipeline.learning.span_tagger import NEGATION, extract_sentence_features


def test_a_run_without_white_space_is_split_every_500_characters():
    [cas] = process("preprocess", ["It is " + "a" * 500 + "b" * 500 + "c" * 20 + " long."], "en")
    assert get_covered_texts(cas, Token) == ["It", "is", "a" * 500, "b" * 500, "c" * 20, "long", "."]


def test_a_split_keeps_an_accent_with_its_letter():
    [cas] = process("preprocess", ["a" * 500 + "\N{COMBINING DIAERESIS}bc"], "en")
    assert get_covered_texts(cas, Token) == ["a" * 500 + "\N{COMBINING DIAERESIS}", "bc"]


def test_answers_of_one_repeated_character_are_graded():
    answers = ["The ice melts.", "!" * 10_000, "x" * 100_000]
    graded = grade(pd.DataFrame({"question": "What happens?", "target": "The ice melts.", "answer": answers}), "en")
    assert list(graded.label) == ["correct", "incorrect", "incorrect"]


def test_statements_merge_only_if_they_overlap():
    by_rules = [PatternStatement(10 * n, 10 * n + 5, correct=True) for n in range(20_000)]
    learned = [LearnedStatement(20 * n + 4, 20 * n + 10, correct=True) for n in range(10_001)]
    assert [finder for _, finder in merge_extractions(by_rules, learned)] == ["both", "rules"] * 10_000 + ["learning"]


def test_a_long_statement_merges_with_one_near_its_end():
    learned = [LearnedStatement(0, 100, correct=True), LearnedStatement(10, 20, correct=True)]
    merged = merge_extractions([PatternStatement(90, 95, correct=True)], learned)
    assert [(statement.begin, finder) for statement, finder in merged] == [(90, "both"), (10, "learning")]


def test_a_very_long_sentence_has_the_features_of_a_short_one():
    negation, concept = ("not", NEGATION, ""), ("myosin", "NOUN", "Myosin")
    assert extract_sentence_features((negation, *[concept] * 100_000)) == extract_sentence_features(
        (negation, *[concept] * 4)
    )
