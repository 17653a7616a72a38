import pytest
from descriptor.samples import CountConsumer, PhraseReader, format_generated, format_pair
from toy_engines import Splitter, run_flow

from cas_pipeline.descriptor import ErrorThreshold, check_descriptor, load_cpe, load_pipeline
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.dkpro import Sentence

CPE = f"""<cpeDescription>
  <collectionReader><collectionIterator>
    <descriptor><import location="PhraseReader.xml"/></descriptor>
  </collectionIterator></collectionReader>
  <casProcessors casPoolSize="3">
    <casProcessor deployment="integrated" name="Word splitter">
      <descriptor><include href="Splitter.xml"/></descriptor>
      <filter/>
      <errorHandling><errorRateThreshold action="disable" value="3/100"/><timeout max="9"/></errorHandling>
    </casProcessor>
    <casProcessor deployment="integrated" name="counter">
      <descriptor><import location="CountConsumer.xml"/></descriptor>
      <configurationParameterSettings>{format_pair("file", "counts.txt")}</configurationParameterSettings>
    </casProcessor>
  </casProcessors>
  <cpeConfig><numToProcess>2</numToProcess><deployAs>immediate</deployAs></cpeConfig>
</cpeDescription>"""


@pytest.fixture(autouse=True)
def component_files(write_file):
    for engine in (PhraseReader, Splitter, CountConsumer):
        write_file(format_generated(engine), f"{engine.__name__}.xml")


def test_a_cpe_runs(write_file, tmp_path):
    cpe = load_cpe(write_file(CPE), settings={"reader/phrases": "a b, c, d e f"})
    documents = dict(cpe.iter_documents())
    run_flow(Flow(cpe.pipeline, "en"), list(documents.values()))
    cpe.pipeline.complete_collection()
    assert (list(documents), (tmp_path / "counts.txt").read_text()) == (["phrase0", "phrase1"], "[2, 1]")
    assert cpe.pipeline.inputs.layers == {Sentence.uima_name}
    assert cpe.thresholds == {"Word splitter": ErrorThreshold(3, 100, "disable")}
    assert "no effect here: <timeout>, casPoolSize" in cpe.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "code", "parameters"),
    [
        ("<filter/>", "<filter>where x</filter>", "unsupported-element", {"tag": "filter"}),
        ('"integrated"', '"remote"', "unsupported-element", {"tag": "casProcessor"}),
        ("3/100", "3%", "invalid-error-threshold", {}),
        ('"disable"', '"disabel"', "unknown-action", {"suggestion": "Did you mean 'disable'?"}),
        (">2<", ">two<", "invalid-number", {}),
        ("PhraseReader.xml", "Splitter.xml", "wrong-base-class", {"key": "reader"}),
        ('"Splitter.xml"', '"${NOT_SET}/a.xml"', "import-not-found", {"href": "${NOT_SET}/a.xml"}),
        ("<name>file", "<name>fiel", "unknown-parameter", {"suggestion": "Did you mean 'file'?"}),
        ('name="counter"', 'name="Word splitter"', "duplicate-key", {"count": 2}),
    ],
)
def test_an_invalid_cpe_is_rejected(write_file, raises_code, old, new, code, parameters):
    with raises_code(code, **parameters):
        load_cpe(write_file(CPE.replace(old, new)))


def test_an_error_in_a_cpe_has_its_line(write_file, tmp_path):
    [error] = check_descriptor(write_file(CPE.replace("<filter/>", "<filter>where x</filter>"))).problems
    assert (error.file, error.location) == (tmp_path / "pipeline.xml", 8)


def test_load_pipeline_rejects_a_cpe(write_file, raises_code):
    with raises_code("unexpected-cpe"):
        load_pipeline(write_file(CPE))
