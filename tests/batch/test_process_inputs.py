import pytest
from pandas import DataFrame
from toy_engines import Splitter

from cas_pipeline import process
from cas_pipeline.engine import Pipeline
from cas_pipeline.layers.dkpro import Token


@pytest.mark.parametrize(
    "columns",
    [
        {"id": ["a", "b"], "Text": ["one two", None]},
        {"year": [1, 2], "body": ["one two", ""]},
        {"question": ["Why?"] * 2, "text": ["A reading text"] * 2, "answer": ["one two", ""]},
    ],
)
def test_process_takes_the_text_column_of_a_data_frame(columns):
    cases = process(Pipeline([Splitter()]), DataFrame(columns))
    assert [(cas.sofa_string, len(cas.select(Token))) for cas in cases] == [("one two", 2), ("", 0)]


@pytest.mark.parametrize(
    ("documents", "code", "parameters"),
    [
        (DataFrame({"title": ["a"], "body": ["b"]}), "missing-text-column", {"columns": "'title', 'body'"}),
        ({"a": "b"}, "invalid-documents", {"type_name": "dict"}),
        ([1], "invalid-document-type", {"type_name": "int"}),
    ],
)
def test_process_refuses_documents_without_an_unambiguous_text(raises_code, documents, code, parameters):
    with raises_code(code, **parameters):
        process(Pipeline([Splitter()]), documents)
