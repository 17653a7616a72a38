"""The formulas of Rudzewitz (2015). The expected values are counted from the sentences."""

from math import log

import pytest
from comic_examples import EXAMPLE, analyze_answers, analyze_weighted, create_answer, get_all_features
from hypothesis import given
from hypothesis import strategies as st

from cas_components.features.pos import TAGSETS, PosFeatureExtractor, build_groups, compute_overlaps
from cas_pipeline import UserError, evaluate

VARIANTS = ("local", "semi_global", "global", "interpolated", "linear")
EXACT = {"pos/variants": VARIANTS, "pos/decimals": 12, "tfidf/decimals": 12}


def compute_shopping_features(groups):
    # New in the answer: kauft, rote, Äpfel, und, Milch, und, Seife. Aligned: kauft, Äpfel, und, Milch.
    # New in the target: kauft, Äpfel, und, frische, Milch. All but frische are aligned.
    example = "Peter kauft rote Äpfel und Milch und Seife.", "Peter kauft Äpfel und frische Milch.", "Was tut Peter?"
    return get_all_features(analyze_weighted(*example, settings=EXACT | {"pos/groups": groups}))


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("nominal.answer", [2 / 3, 2 / 4, 2 / 7, 2 / 21, 61 / 126]),
        ("verbal.answer", [1, 1 / 4, 1 / 7, 1 / 28, 13 / 28]),
        ("adjv.answer", [0, 0, 0, 0, 0]),
        ("rest.answer", [1 / 2, 1 / 4, 1 / 7, 1 / 56, 25 / 84]),
        ("nominal.target", [1, 2 / 4, 2 / 5, 1 / 5, 19 / 30]),
    ],
)
def test_formulas_2_to_6(group, expected):
    actual = compute_shopping_features("coarse")
    assert [actual[f"pos.{variant}.{group}"] for variant in VARIANTS] == pytest.approx(expected)


def test_each_set_of_groups_has_its_own_names():
    actual = compute_shopping_features("stts,universal,tags,content:N* ADJ,none:CARD")
    assert sum(name.startswith("stts.local.") for name in actual) == 2 * 11
    assert actual["stts.local.conjunctions.answer"] == actual["upos.local.CCONJ.answer"] == 1 / 2
    assert actual["tag.local.KON.target"] == 1
    assert (actual["pos.local.content.answer"], actual["pos.local.none.answer"]) == (2 / 4, 0)


def test_english_tags_fall_into_the_same_groups():
    settings = {"pos/groups": "coarse,stts,tags", "pos/variants": "local"}
    actual = get_all_features(
        analyze_weighted("The wires touch a metal.", "The wires touch two bulbs.", "Why?", "en", settings)
    )
    assert (actual["pos.local.nominal.answer"], actual["pos.local.verbal.answer"]) == (1 / 2, 1)
    assert (actual["stts.local.articles.answer"], actual["stts.local.numbers.target"]) == (1 / 2, 0)
    assert actual["tag.local.NNS.target"] == 1 / 2


@pytest.mark.parametrize("name", ["coarse", "stts", "tags"])
def test_each_of_the_51_word_tags_of_the_stts_is_in_one_group(name):
    groups = build_groups((name,), "stts")
    assert [sum(group.contains(tag, "X") for group in groups) for tag in TAGSETS["stts"]] == [1] * 51


@pytest.mark.parametrize(
    ("groups", "cause"),
    [(["nouns"], "NAME:TAG"), (["verbs:VVINFL"], "'VVINFL'"), (["coarse", "rest:ART"], "'rest' occurs twice")],
)
def test_invalid_groups_are_rejected(groups, cause):
    with pytest.raises(UserError, match=cause):
        PosFeatureExtractor(groups=groups)


@given(st.tuples(*[st.integers(0, 20)] * 4))
def test_the_variants_are_ordered_shares(counts):
    hits, misses, other_hits, other_misses = counts
    actual = compute_overlaps(hits, hits + misses, hits + other_hits, sum(counts))
    assert 0 <= actual["interpolated"] <= actual["global"] <= min(actual["local"], actual["semi_global"])
    assert actual["global"] - 1e-12 <= actual["linear"] <= 1


FOX = "Der Fuchs jagt Hasen. Der Fuchs frisst. Der Fuchs schläft im Wald."
TEXTS = [
    create_answer("Der Fuchs jagt im Wald Mäuse.", "Ein Fuchs jagt Mäuse im Wald und frisst.", "Wer jagt?", FOX),
    create_answer("x", "y", "Wo?", "Der Wald liegt im Tal."),
    create_answer("x", "y", "Wann?", "Wir essen im Sommer."),
    create_answer("x", "y", "Was?", "Wir essen im Sommer."),
]


def get_tfidf_sums(cas):
    return [get_all_features(cas)[f"tfidf.{side}"] for side in ("answer", "target")]


def test_formulas_7_and_8():
    # Three texts. Fuchs: thrice in this one alone. Wald: once, in two texts. im: in all. Mäuse: not in the text.
    # jagt is given, and frisst is not aligned.
    expected = (1 + log(3)) * log(3 / 1) + 1 * log(3 / 2)
    assert get_tfidf_sums(analyze_answers("comic-weighted", TEXTS, settings=EXACT)[0]) == pytest.approx([expected] * 2)


def test_an_unseen_text_counts_as_one_more_document():
    unseen = analyze_answers("comic-weighted", TEXTS[::-1], settings=EXACT, training_count=3)[-1]
    assert get_tfidf_sums(unseen) == get_tfidf_sums(analyze_answers("comic-weighted", TEXTS, settings=EXACT)[0])


@pytest.mark.parametrize("text", ["", FOX])
def test_with_fewer_than_two_texts_the_questions_are_the_documents(text):
    answers = [
        create_answer("Copper wire.", "Copper wire, bare copper.", "What conducts?", text),
        create_answer("x", "A wire.", "Why?", text),
        create_answer("x", "Glass.", "What insulates?", text),
    ]
    expected = (1 + log(2)) * log(3 / 1) + 1 * log(3 / 2)
    assert get_tfidf_sums(analyze_answers("comic-weighted", answers, "en", EXACT)[0]) == pytest.approx([expected] * 2)


@pytest.mark.slow
def test_the_experiment_has_all_configurations_of_the_thesis():
    metrics = evaluate(EXAMPLE, "de", experiment="rudzewitz-2015", workers=1).metrics
    assert len(metrics) == 1 + 6 * 5 + 3 and next(iter(metrics)) == "baseline"
    assert len({figures["accuracy"] for figures in metrics.values()}) > 1
