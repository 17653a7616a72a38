import pytest

from cas_pipeline.cas import Cas, save_cas
from cas_pipeline.inception.checks import find_violations
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.schema import LAYERS
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.dkpro import POS, Chunk, Dependency, DocumentMetaData, Lemma, Sentence, Token


def create_valid_cas():
    cas, first, second = Cas("Er lief. Ja", "de"), Token(0, 2, pos=POS(0, 2)), Token(3, 7, pos=POS(3, 7))
    for annotation in (Sentence(0, 8), first, second, first.pos, second.pos, Dependency(0, 2, second, first)):
        cas.add(annotation)
    return cas, first, second


def test_no_layer_has_a_feature_name_that_inception_forbids():
    names = {name for layer in LAYERS for name in layer.features}
    assert names.isdisjoint({"type", "class", "begin", "end", "sofa", "view", "address", "coveredText"})
    assert not any("__" in name for name in names)


def test_valid_document_has_no_violations():
    assert find_violations(create_valid_cas()[0]) == []


@pytest.mark.parametrize(
    ("create_annotations", "message"),
    [
        (lambda first, second: [Token(1, 2)], "Token 'Er' overlaps Token 'r'"),
        (lambda first, second: [Sentence(9, 9)], "Sentence '' is empty"),
        (lambda first, second: [Chunk(0, 3)], "Chunk 'Er ' starts or ends with white space"),
        (lambda first, second: [Chunk(9, 11)], "Chunk 'Ja' starts or ends outside any sentence"),
        (lambda first, second: [Chunk(9, 12)], "Chunk 'Ja' lies outside the text"),
        (
            lambda first, second: [Dependency(0, 7, first, second)],
            "Dependency 'Er lief' does not have the offsets of its dependent",
        ),
        (lambda first, second: [Dependency(3, 7, None, second)], "Dependency 'lief' lacks an end"),
        (lambda first, second: [Lemma(0, 2)], "Lemma 'Er' is not linked from its token"),
        (
            lambda first, second: [third := Token(7, 8), Dependency(7, 8, second, third)],
            "Dependency '.' joins a token without a part of speech",
        ),
        (lambda first, second: [Token(7, 8, Lemma(7, 8))], "a Lemma is referred to but not indexed"),
        (lambda first, second: [DocumentMetaData(0, 11)], "there is more than one DocumentAnnotation"),
    ],
)
def test_each_violation_is_reported(create_annotations, message):
    cas, first, second = create_valid_cas()
    for annotation in create_annotations(first, second):
        cas.add(annotation)
    assert find_violations(cas) == [message]


def test_invalid_document_is_not_exported(tmp_path):
    cas = create_valid_cas()[0]
    cas.add(Grade(label="correct", share=1.0))
    cas.create_view("question", text="")
    cas.create_view("target", text="Er").add(Token(0, 2))
    save_cas(cas, tmp_path / "in/7.xmi")
    summary = export_answers(tmp_path / "in", out=tmp_path / "out")
    assert summary.documents == [] and "Token 'Er' starts or ends outside any sentence" in summary.failures["7"]
