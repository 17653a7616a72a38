"""Any pipeline as a recommender, over HTTP."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from recommender_examples import build_request, get_suggestions, start_server

from cas_pipeline import process
from cas_pipeline.cas import Cas, get_span, get_type_system
from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription
from cas_pipeline.inception.recommender.messages import Metadata
from cas_pipeline.inception.recommender.service import Recommender
from cas_pipeline.inception.recommender.suggestions import SpanConstraints
from cas_pipeline.layers.dkpro import POS, Dependency, Lemma, Sentence, Token

PHRASE = TypeDescription("webanno.custom.Phrase", features=(FeatureDescription("kind", "uima.cas.String"),))
TEXT = "😀 The old dog barked. A cat slept."
JAVA_CLIENT = """
import java.net.http.*;
class Client { public static void main(String[] arguments) throws Exception {
  var request = HttpRequest.newBuilder(java.net.URI.create(arguments[0])).header("Content-Type", "application/json")
      .POST(HttpRequest.BodyPublishers.ofFile(java.nio.file.Path.of(arguments[1]))).build();
  System.out.print(HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).statusCode());
} }
"""


@pytest.fixture(scope="module")
def recommender():
    return Recommender("preprocess", "en", layers={PHRASE.name: "Chunk:chunkValue"})


@pytest.fixture(scope="module")
def post(recommender):
    with start_server(recommender) as post:
        yield post


def create_document():
    cas = Cas(TEXT, typesystem=get_type_system((PHRASE,)))
    for begin, end in [(0, 1), (2, 5), (6, 9), (10, 13), (14, 20), (20, 21), (22, 23), (24, 27), (28, 33), (33, 34)]:
        cas.add(Token(begin, end))
    cas.add(Sentence(0, 1))
    cas.add(Sentence(2, 21))
    cas.add(Sentence(22, 34))
    return cas


def load_recorded_request(shared, name):
    return json.loads((shared / f"uima/recommender/{name}_sentence_sentiment.json").read_bytes())


def test_java_loads_the_responses_to_recorded_requests(shared, post, uima_check, tmp_path):
    assert post("train", load_recorded_request(shared, "training")).status_code == 204
    request = load_recorded_request(shared, "predict")
    assert post("predict", request).json() == {"document": request["document"]["xmi"]}
    (tmp_path / "types.xml").write_text(request["typeSystem"], encoding="utf-8")
    for layer, feature in [(POS, "PosValue"), (Lemma, "value"), (Dependency, "DependencyType")]:
        request["metadata"] |= {"layer": layer.uima_name, "feature": feature, "anchoringMode": "singleToken"}
        xmi = post("predict", request).json()["document"]
        assert xmi.count('inception_internal_predicted="true"') == 3456  # one for each token
        (tmp_path / f"{feature}.xmi").write_text(xmi, encoding="utf-8")
    assert uima_check("load", tmp_path / "types.xml", *tmp_path.glob("*.xmi")) == []


@pytest.mark.usefixtures("uima_check")
def test_java_http_client_is_served(shared, post, tmp_path):
    (tmp_path / "Client.java").write_text(JAVA_CLIENT)
    request = shared / "uima/recommender/predict_sentence_sentiment.json"
    command = ["java", tmp_path / "Client.java", post("predict").url, request]
    assert subprocess.run(command, capture_output=True, text=True, timeout=60).stdout == "200"


@pytest.mark.parametrize(
    ("mode", "texts"),
    [
        ("characters", ["The old dog", "A cat"]),
        ("tokens", ["The old dog", "A cat"]),
        ("singleToken", ["The", "old", "dog", "A", "cat"]),
        ("sentences", ["The old dog barked.", "A cat slept."]),
    ],
)
def test_chunks_fill_a_custom_layer_in_its_anchoring_mode(post, mode, texts):
    request = build_request(create_document(), PHRASE.name, "kind", anchoringMode=mode, range={"begin": 3, "end": 35})
    assert [(suggestion.text, suggestion.kind) for suggestion in get_suggestions(post, request)] == [
        (text, "NP") for text in texts
    ]


def test_range_is_in_utf16_code_units(post):
    request = build_request(create_document(), Lemma.uima_name, "value", range={"begin": 15, "end": 22})
    suggestions = [
        (suggestion.value, suggestion.value_score_explanation) for suggestion in get_suggestions(post, request)
    ]
    assert suggestions == [("bark", "By SpacyLemmatizer."), (".", "By SpacyLemmatizer.")]


def test_suggestions_exclude_unknown_tags_and_existing_annotations(post):
    cas = create_document()
    for token, tag in [(cas.select(Token)[3], "NN"), (cas.select(Token)[7], "VB")]:
        token.pos = POS(*get_span(token), tag)
        cas.add(token.pos)
    request = build_request(cas, POS.uima_name, "PosValue", range={"begin": 3, "end": 35})
    tags = [{"tag": tag, "description": None} for tag in ("NN", "JJ")]
    request["tagsets"] = [{"tags": tags, "targets": [{"type": POS.uima_name, "feature": "PosValue"}]}]
    assert [(suggestion.text, suggestion.PosValue) for suggestion in get_suggestions(post, request)] == [
        ("old", "JJ"),
        ("cat", "NN"),
    ]


def test_relations_link_the_tokens_of_the_document(post):
    suggestions = get_suggestions(post, build_request(create_document(), Dependency.uima_name, "DependencyType"))
    subjects = [
        (suggestion.Governor.text, suggestion.Dependent.text, suggestion.text)
        for suggestion in suggestions
        if suggestion.DependencyType == "nsubj"
    ]
    assert subjects == [("barked", "dog", "dog"), ("slept", "cat", "cat")]


@given(st.integers(0, 34), st.integers(0, 34), st.sampled_from(["characters", "singleToken", "tokens", "sentences"]))
def test_adjusted_spans_are_trimmed_and_within_a_sentence(first_offset, second_offset, mode):
    cas, metadata = (
        create_document(),
        Metadata(layer="", feature="", projectId=0, anchoringMode=mode, crossSentence=False),
    )
    spans = SpanConstraints(cas, metadata).adjust_span(*sorted((first_offset, second_offset)))
    assert all(TEXT[begin:end] == TEXT[begin:end].strip() != "" for begin, end in spans)
    assert all(
        any(sentence.begin <= begin and end <= sentence.end for sentence in cas.select(Sentence))
        for begin, end in spans
    )
    covered = {offset for begin, end in spans for offset in range(begin, end)}
    assert covered >= {offset for offset in range(*sorted((first_offset, second_offset))) if TEXT[offset] != " "}


@pytest.mark.parametrize("route", ["predict", "train"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Origin": "null"}, 403), ({"Sec-Fetch-Site": "same-origin"}, 403), ({"Content-Type": "text/plain"}, 415)],
)
def test_browser_requests_are_refused(post, route, headers, status):
    response = post(route, build_request(create_document(), Lemma.uima_name, "value"), headers=headers)
    assert response.status_code == status and "access-control-allow-origin" not in response.headers


def test_secret_and_size_limit_are_enforced(recommender):
    request = build_request(create_document(), Lemma.uima_name, "value")
    with start_server(recommender, secret="sesame", max_megabytes=0.2) as post:
        assert [post(route, request).status_code for route in ("predict", "x/predict", "sesame/predict")] == [
            404,
            404,
            200,
        ]
        streamed_response = post(
            "sesame/train", data=iter([b" " * 10_000] * 30), headers={"Content-Type": "application/json"}
        )
        assert streamed_response.status_code == 413 and "limit" in streamed_response.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"metadata": {}}, "metadata.layer: Field required"),
        ({"typeSystem": "<a"}, "typeSystem, line 1: "),
        ({"typeSystem": "<!DOCTYPE a><a/>"}, "DOCTYPE"),
        ({"typeSystem": "<a/>"}, "lacks the feature"),
        ({"document": {"xmi": "<html/>", "documentId": 4}}, "document 4"),
    ],
)
def test_invalid_request_gets_status_400_with_the_cause(post, change, message):
    response = post("predict", build_request(create_document(), Lemma.uima_name, "value") | change)
    assert response.status_code == 400 and message in response.json()["detail"]


def test_language_comes_from_the_document():
    with start_server(Recommender("preprocess")) as post:
        assert "argument 'language'" in post("predict", build_request(create_document(), Lemma.uima_name, "value")).text
        [german] = process("preprocess", ["Hunde bellten."], "de")
        german.select(Lemma)[0].value = "Katze"
        assert [
            suggestion.value for suggestion in get_suggestions(post, build_request(german, Lemma.uima_name, "value"))
        ] == ["Hund"]


def test_unknown_source_layer_is_refused_at_startup(raises_code):
    with raises_code("unknown-source-layer", suggestion="Did you mean 'Chunk:chunkValue'?"):
        Recommender("preprocess", layers={PHRASE.name: "Chunk:value"})
