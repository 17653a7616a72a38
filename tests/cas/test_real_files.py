"""Files that DKPro, INCEpTION, WebAnno, cassis and Apache UIMA wrote."""

import json

import cassis
import pytest
from cas_examples import dump_cas

from cas_pipeline.cas import copy_cas, get_type_system, load_cas, read_xmi, save_cas, write_xmi
from cas_pipeline.cas.display.page import render_html_page
from cas_pipeline.cas.display.terminal import render_text
from cas_pipeline.cas.sources import find_sources


@pytest.fixture(scope="module")
def originals(shared):
    cases_by_file = {file: load_cas(file) for file in sorted((shared / "uima/xmi").glob("*/data.xmi"))}
    assert len(cases_by_file) == 44
    return cases_by_file


def test_java_finds_no_difference_after_a_round_trip(originals, uima_check, tmp_path):
    arguments = []
    for file, cas in originals.items():
        directory = tmp_path / file.parent.name
        save_cas(cas, directory / "direct.xmi")
        save_cas(cas, directory / "between.json")
        save_cas(load_cas(directory / "between.json"), directory / "by_json.xmi")
        save_cas(copy_cas(read_xmi(file.read_bytes(), get_type_system())), directory / "without_types.xmi")
        for saved_file in directory.glob("*.xmi"):
            arguments += [file.with_name("typesystem.xml"), file, saved_file]
    assert uima_check("same", *arguments) == []


def test_every_json_file_survives_an_xmi_round_trip(shared):
    sources = list(find_sources([shared / "uima/json"]))
    assert len(sources) == 17
    for source in sources:
        cas = source.load()
        members = json.loads(source.location.read_bytes())["%VIEWS"]["_InitialView"]["%MEMBERS"]
        assert len(cas.select_all_fs()) == len(members), source
        reloaded = read_xmi(write_xmi(cas), cas.typesystem)
        # XMI writes these lists inside their owners, so they no longer share their tails.
        assert write_xmi(reloaded) == write_xmi(cas) and (
            "FsList" in str(source) or dump_cas(reloaded) == dump_cas(cas)
        )


@pytest.mark.parametrize("name", ["casWithEmojiUnicodeTextAndAnnotations", "casWithFloatingPointSpecialValues"])
def test_json_and_xmi_from_java_give_equal_cases(shared, name):
    from_xmi = load_cas(shared / f"uima/xmi/uima-{name}/data.xmi")
    assert dump_cas(load_cas(shared / f"uima/json/array-{name}.json")) == dump_cas(from_xmi)


def test_offsets_after_emoji(shared):
    cas = load_cas(shared / "uima/xmi/uima-xml11-emoji/data.xmi")
    assert [annotation.text for annotation in cas.find_view().index["uima.tcas.Annotation"]] == cas.sofa_string.split()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["dkpro-english", "uima-casWithSofaDataArray", "webanno-SentenceWithEmoji"])
def test_cassis_reads_our_json(shared, name):
    cas = load_cas(shared / "uima/xmi" / name / "data.xmi")
    cassis_cas = cassis.load_cas_from_json(cas.to_json())
    spans = [
        sorted((span.type.name, span.get_covered_text()) for span in version.select_all_annotations())
        for version in (cas, cassis_cas)
    ]
    assert spans[0] == spans[1]
    assert len({bytes(array.elements) for version in (cas, cassis_cas) if (array := version.get_sofa().sofaArray)}) <= 1


def test_every_file_can_be_drawn(originals):
    for cas in originals.values():
        word = next(iter((cas.sofa_string or "").split()), "_InitialView")[:1]
        assert word in render_text(cas) and "_InitialView" in render_html_page(cas, "title")
