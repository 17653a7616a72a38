import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
lazy import pycrfsuite

from cas_pipeline.learning.span_tagger import CRF_PARAMETERS, SpanTagger, TaggedSentence, extract_token_features

TOKENS = st.tuples(st.sampled_from("abcdef"), st.sampled_from(["NOUN", "VERB"]), st.just(""))
SENTENCES = st.lists(TOKENS, min_size=2, max_size=8).map(tuple)


@pytest.mark.crf
@given(st.lists(SENTENCES, min_size=4, max_size=8), SENTENCES)
def test_stored_weights_give_the_best_path_of_crfsuite(tmp_path_factory, training_sentences, sentence):
    examples = [
        TaggedSentence(tokens, (True, False, *(lemma < "d" for lemma, _, _ in tokens[2:])))
        for tokens in training_sentences
    ]
    trainer, tagger = pycrfsuite.Trainer(params=dict(CRF_PARAMETERS), verbose=False), pycrfsuite.Tagger()
    for tokens, inside in examples:
        trainer.append(list(extract_token_features(tokens)), [str(int(label)) for label in inside])
    trainer.train(model_path := str(tmp_path_factory.mktemp("crf") / "model"))
    tagger.open(model_path)
    expected = tagger.tag(list(extract_token_features(sentence)))
    indices = {index for span in SpanTagger.train(examples).find_spans(sentence) for index in range(*span)}
    actual = [str(int(index in indices)) for index in range(len(sentence))]
    assert tagger.probability(actual) > 0.99 * tagger.probability(expected)


def test_training_without_the_extra_names_it(monkeypatch, raises_code):
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    with raises_code("missing-extra", extra="ontology"):
        SpanTagger.train([TaggedSentence((("a", "NOUN", ""), ("b", "VERB", "")), (True, False))])
