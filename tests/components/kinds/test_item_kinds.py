"""Properties and settings of the kinds `list` and `sequence`. item_cases.txt has the examples."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kind_examples import find_verdicts, get_fits, get_kind_result

from cas_pipeline.cas import get_elements

ITEMS_BY_LANGUAGE = {
    "en": ["iron", "carbon dioxide", "Neon", "table salt"],
    "de": ["Eisen", "Öl", "reines Wasser", "Zink"],
    "tr": ["demir", "ışık", "İyot", "sofra tuzu"],
}
LIST_QUESTIONS = {"en": "Name four substances.", "de": "Nenne vier Stoffe.", "tr": "Dört madde yazınız."}
SEQUENCE_QUESTIONS = {"en": "Put them in order.", "de": "Ordne die Stoffe.", "tr": "Sırasıyla yazınız."}
FRAGMENTS = [*"12a-<>,;:.()/\n ²İ\ue000", "iron", "zinc", " not ", " and ", " then ", "->", "1.", "b)", "3/4", "(2 P)"]

languages = st.sampled_from(sorted(ITEMS_BY_LANGUAGE))
separators = st.sampled_from([", ", ",", "; ", " ", "\n", " - ", " / ", " -> ", " → ", " & ", "\n• ", ". "])
permutations = st.permutations(range(4))
texts = st.text(max_size=30) | st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


@settings(max_examples=40)
@given(languages, permutations, st.integers(1, 4), separators)
def test_each_item_of_a_list_earns_its_share_in_any_order(language, order, item_count, separator):
    items = ITEMS_BY_LANGUAGE[language]
    answer = separator.join(items[index] for index in order[:item_count])
    assert get_kind_result("list", answer, ", ".join(items), LIST_QUESTIONS[language], language) == item_count / 4


@settings(max_examples=40)
@given(languages, permutations, separators)
def test_only_the_order_of_the_key_passes_as_a_sequence(language, order, separator):
    items, question = ITEMS_BY_LANGUAGE[language], SEQUENCE_QUESTIONS[language]
    answer, key = separator.join(items[index] for index in order), ", ".join(items)
    assert get_kind_result("sequence", separator.join(items), key, question, language) == 1
    assert get_kind_result("sequence", answer, key, question, language) == (order == sorted(order))


@settings(max_examples=20)
@given(permutations)
def test_numbering_gives_the_order(order):
    items = ITEMS_BY_LANGUAGE["en"]
    answer = " ".join(f"{index + 1}. {items[index]}" for index in order)
    assert get_kind_result("sequence", answer, ", ".join(items), SEQUENCE_QUESTIONS["en"]) == 1


@settings(max_examples=60)
@given(texts, texts | st.just("iron, zinc, 3/4"), texts, languages, st.sampled_from(["list", "sequence"]))
def test_arbitrary_text_gets_a_verdict(answer, key, question, language, kind):
    assert 0 <= find_verdicts(answer, key, question, language, kind=kind)[kind].share <= 1


def test_required_takes_priority_over_the_question():
    assert get_kind_result("list", "zinc", "iron, zinc, tin, lead, gold", "Name two metals.", required=4) == 0.25


def test_missing_has_the_words_of_the_key():
    verdict = find_verdicts("gas", "Solid, Liquid, Gas", "Name the three states of matter.")["list"]
    assert (list(get_elements(verdict.missing)), verdict.evidence) == (["Solid", "Liquid"], "missing item")


@pytest.mark.parametrize(("answer", "share"), [("whale, bat, shark", 0.5), ("whale, shark, bat, trout", 0)])
def test_surplus_wrong_items_cancel_hits_in_the_proposal(answer, share):
    verdict = find_verdicts(answer, "whale, bat", "Which are mammals: whale, shark, bat, trout?")["list"]
    assert (verdict.share, verdict.status) == (share, "uncertain")


def test_a_wrong_answer_does_not_reject_its_right_items():
    arguments = "iron, zinc, tin", "Name two metals."
    assert get_kind_result("list", "zinc, iron", *arguments, wrong_answers=("iron, zinc, wood",)) == 1
    assert get_kind_result("list", "zinc, wood", *arguments, wrong_answers=("iron, zinc, wood",)) == 0.5


def test_a_stated_list_keeps_pairs_together():
    key = "France - Paris, Spain - Madrid"
    assert get_kind_result("list", "Spain: Madrid; France: Paris", key, kind="list") == 1
    assert get_kind_result("list", "Spain - Paris, France - Madrid", key, kind="list") in ("uncertain", "unparsed")


def test_a_language_without_vocabulary_splits_at_punctuation():
    assert get_fits("rouge, jaune, bleu", "Les couleurs ?", "fr")["list"] == "possible"
    assert get_kind_result("list", "bleu; rouge", "rouge, jaune, bleu", language="fr", required=2) == 1


def test_word_with_the_ending_of_an_item_is_proposed_no_points():
    verdict = find_verdicts("traction", "hydraulic action, abrasion, attrition", "Name two processes.")["list"]
    assert (verdict.status, verdict.share) == ("uncertain", 0)
