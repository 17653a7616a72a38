import numpy as np
import pandas as pd
import pytest
lazy import transformers

from cas_components.resources.transformer import EntailmentModel, SentenceModel
from cas_pipeline import features, grade
from cas_pipeline.engine.resources import load_resource

pytestmark = pytest.mark.neural
TARGET = "The ice melts because the air is warm."
FILLER = "We talked about the weather in class last week and wrote it down. " * 60


def test_batched_inference_matches_the_transformers_pipeline():
    model, answers = (
        load_resource(EntailmentModel, None, "en"),
        ["It melts.", "The ice does not melt at all, it stays hard."],
    )
    classifier = transformers.pipeline("text-classification", str(model.directory), top_k=None, device="cpu")
    for answer, actual in zip(answers, model.infer_pairs([(TARGET, text) for text in answers], "float32"), strict=True):
        scores = {row["label"]: row["score"] for row in classifier({"text": TARGET, "text_pair": answer})}
        assert np.exp(actual.log_probabilities) == pytest.approx(
            [scores[n] for n in ("entailment", "neutral", "contradiction")], abs=1e-4
        )


def test_lower_precision_stays_close():
    model = load_resource(SentenceModel, None, "en")
    exact, approximate = (
        model.encode_texts([TARGET], precision)[TARGET].pool_text() for precision in ("float32", "bfloat16")
    )
    assert exact @ approximate > 0.999


def test_the_end_of_a_long_answer_counts():
    endings = ["", "Warm air thaws the ice.", "The ice never melts, because the air is cold."]
    rows = pd.DataFrame(
        {"question": "What happens?", "target": TARGET, "answer": [FILLER + ending for ending in endings]}
    )
    actual = features(rows, "en", pipeline="neural")
    assert actual["embedding.recall.new"][1] > actual["embedding.recall.new"][0] + 0.05
    assert actual["entailment.contradicted"][2] > actual["entailment.contradicted"][0]


def test_a_text_over_the_token_limit_is_rejected(raises_code):
    with raises_code("text-too-long-for-transformer", token_count=10_001, excerpt=" ".join("a" * 15)):
        load_resource(SentenceModel, None, "en").encode_texts([" ".join("a" * 10_001)], "auto")


def test_a_pair_of_long_texts_is_rejected(raises_code):
    with raises_code("pair-too-long-for-transformer"):
        load_resource(EntailmentModel, None, "en").infer_pairs([(FILLER * 4, FILLER * 4)], "auto")


def test_a_paraphrase_that_overlap_misses():
    rows = pd.DataFrame(
        {"question": ["Why was he late?"], "target": "His car broke down.", "answer": "His vehicle had a breakdown."}
    )
    standard, neural = (grade(rows, "en", pipeline=name) for name in ("standard", "neural"))
    assert neural.score[0] > standard.score[0]


def test_a_directory_without_a_suitable_model_is_rejected(tmp_path, raises_code):
    with raises_code("unloadable-transformer", name=str(tmp_path)):
        SentenceModel.open("en", str(tmp_path))
    with raises_code("unloadable-transformer", cause="Its labels are not entailment, neutral and contradiction."):
        EntailmentModel.open("en", str(load_resource(SentenceModel, None, "en").directory))


def test_german_uses_the_multilingual_model():
    answers = ["Das Eis schmilzt.", "Das Eis bleibt gefroren."]
    rows = pd.DataFrame({"question": "Was geschieht?", "target": "Das Eis taut auf.", "answer": answers})
    assert features(rows, "de", pipeline="neural")["entailment.contradicted"].round().tolist() == [0, 1]
