"""The examples of Meurers et al. (2011). The expected values are counted from the sentences, as the comments show."""

from comic_examples import analyze_answer, get_alignments, get_comic_features, get_covered_texts

from cas_pipeline.layers.alignment import Alignment, ChunkAlignment
from cas_pipeline.layers.assessment import Given, Keyword

CLINTON = "What was the major moral question raised by the Clinton incident?"
ANSWER_A = (
    "The moral question raised by the Clinton incident was whether a politician's person life is relevant to their "
    "job performance."
)
ANSWER_B = (
    "A basic question for the media is whether a politician's personal life is relevant to his or her performance in "
    "the job."
)
NO_MATCHES = dict.fromkeys(["similarity_match", "type_match", "lemma_match", "synonym_match"], 0)


def test_example_1_two_answers_that_mean_the_same():
    cas = analyze_answer(ANSWER_B, ANSWER_A, CLINTON, "en")
    assert get_covered_texts(cas, Given) == ["question", "the", "the"]
    assert get_covered_texts(cas, Keyword, "target") == [
        "politician",
        "person",
        "life",
        "relevant",
        "job",
        "performance",
    ]
    assert [
        answer_word for answer_word, *_ in get_alignments(cas)
    ] == "whether a politician 's life is relevant to performance job".split()  # noqa: SIM905
    assert get_alignments(cas, ChunkAlignment) == [
        ("a politician's personal life", "a politician's person life", "token"),
        ("his or her performance", "their job performance", "token"),
    ]
    assert get_comic_features(cas) == NO_MATCHES | {
        "keyword_overlap": round(5 / 6, 2),  # all but "person"
        "target_token_overlap": round(10 / 12, 2),  # the 12 from "whether" on, without "person" and "their"
        "learner_token_overlap": 10 / 20,  # 23 words, 3 of them given
        "target_chunk_overlap": 2 / 2,  # "The moral question" and "the Clinton incident" are given
        "learner_chunk_overlap": 2 / 5,  # not "A basic question", "the media" or "the job"
        "target_triple_overlap": round(8 / 11, 2),  # "is" depends on a given word; "person", "their" and "job" differ
        "learner_triple_overlap": 8 / 16,  # of the 20, one is the root and three depend on "question"
        "token_match": 1,
        "variety_of_match": 1,
    }


def test_the_non_answer_of_section_5_earns_nothing_for_what_it_repeats():
    cas = analyze_answer("The moral question raised by the Clinton incident was whatever.", ANSWER_A, CLINTON, "en")
    assert len(get_covered_texts(cas, Given)) == 9
    assert set(get_comic_features(cas).values()) == {0}


def test_figure_2_aligns_nothing_since_every_word_is_given():
    question = "Ist die Wohnung in einem Neubau oder einem Altbau?"
    cas = analyze_answer("Die Wohnung ist in einem Neubau", "Die Wohnung ist in einem Neubau.", question)
    assert (
        get_covered_texts(cas, Given)
        == get_covered_texts(cas, Given, "target")
        == ["Die", "Wohnung", "ist", "in", "einem", "Neubau"]
    )
    assert cas.select(Alignment) == []
    assert list(get_comic_features(cas).values()) == [0] * 13


def test_example_2_givenness_is_a_matter_of_the_surface():
    question = "You've looked at the apples long enough now, what do you want to buy?"
    cas = analyze_answer("I want to buy a green apple.", "A red apple.", question, "en")
    assert get_covered_texts(cas, Given) == ["want", "to", "buy"]
    assert get_comic_features(cas) == NO_MATCHES | {
        "keyword_overlap": 1 / 2,  # apple, not red
        "target_token_overlap": round(2 / 3, 2),
        "learner_token_overlap": 2 / 4,  # I, a, green, apple
        "target_chunk_overlap": 1 / 1,
        "learner_chunk_overlap": 1 / 2,  # "I" is a chunk too
        "target_triple_overlap": 1 / 2,  # a <- apple, not red <- apple
        "learner_triple_overlap": 1 / 2,
        "token_match": 1,
        "variety_of_match": 1,
    }


def test_table_3_counts_each_kind_of_evidence(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("term,synonyms\nAuto,Wagen\n")
    cas = analyze_answer(
        "Peter kauft 3 rote Autos und ein Bild.",
        "Peter kaufte drei rote Wagen und ein Foto.",
        bind={"terms": str(terms)},
    )
    assert [link for link in get_alignments(cas) if link[2] != "token"] == [
        ("kauft", "kaufte", "lemma"),
        ("3", "drei", "type"),
        ("Autos", "Wagen", "synonym"),
        ("Bild", "Foto", "similarity"),
    ]
    values = get_comic_features(cas)
    assert [values.pop("token_match"), values.pop("variety_of_match")] == [4 / 8, 5]
    assert [values.pop(name) for name in NO_MATCHES] == [round(1 / 8, 2)] * 4
    assert list(values.values()) == [1] * 7
