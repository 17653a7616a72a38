import re
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from descriptor.samples import (
    AllParameters,
    PrefixRouter,
    format_aggregate,
    format_capabilities,
    format_configuration,
    format_controller,
    format_file_url,
    format_mappings,
    format_pair,
    format_parameter,
    format_primitive,
    format_resources,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from toy_engines import Caser, Linker, Splitter

from cas_pipeline.descriptor import check_descriptor, check_syntax, load_pipeline


def test_syntax_check_agrees_with_apache_uima_on_real_files(shared):
    directory = shared / "uima"
    expected = dict(line.split("\t") for line in (directory / "descriptors/VERDICTS.tsv").read_text().splitlines()[1:])
    datapath = [directory / "descriptors/datapath"]
    assert len(expected) == 38
    assert {
        name: "rejected" if check_syntax(directory / name, datapath) else "accepted" for name in expected
    } == expected


def test_real_settings_files_complete_an_import(shared):
    directory = shared / "uima/descriptors/core/TextAnalysisEngineImplTest"
    files = [directory / "testExternalOverride.settings", directory / "testExternalOverride2.settings"]
    assert check_syntax(directory / "AggregateWithExternalOverrides.xml", settings_files=files) == []


SOFA = format_capabilities("<inputSofas><sofaName>question</sofaName></inputSofas>")
PLAIN = format_primitive("a.B", format_configuration(format_parameter("p")) + format_capabilities(""))
SOFA_AWARE = format_primitive("a.B", SOFA)
GROUPED = format_primitive(
    "a.B", format_configuration(f'<configurationGroup names="de">{format_parameter("p")}</configurationGroup>')
)
EDGE_CASES = [
    format_aggregate(a=SOFA_AWARE),
    format_aggregate(SOFA, a=SOFA_AWARE),
    format_aggregate(SOFA, a=PLAIN),
    format_aggregate(SOFA, format_mappings(("a", "_InitialView", "question")), a=PLAIN),
    format_aggregate(SOFA, format_mappings(("a", "_InitialView", "question")), a=format_primitive("a.B")),
    format_aggregate(after=format_mappings(("a", "_InitialView", "x"), ("a", "_InitialView", "y")), a=PLAIN),
    format_aggregate(after=format_mappings(("b", "_InitialView", "x")), a=PLAIN),
    format_aggregate("<typeSystemDescription/>", a=PLAIN),
    format_aggregate(format_configuration(format_parameter("q")), a=PLAIN),
    format_aggregate(format_configuration(format_parameter("q", "a/p")), a=GROUPED),
    format_aggregate(
        format_configuration(f'<configurationGroup names="de">{format_parameter("q", "a/p")}</configurationGroup>'),
        a=PLAIN,
    ),
    format_primitive("a.B", format_configuration(format_parameter("p"), format_pair("q", "x"))),
    format_primitive("a.B", format_configuration(format_parameter("p") * 2)),
    format_primitive("a.B", format_configuration(format_parameter("p"), format_pair("p", "1", "integer"))),
    format_primitive(
        "a.B", format_configuration(format_parameter("p", type="Integer"), format_pair("p", "1.5", "integer"))
    ),
    format_primitive("a.B", format_configuration(format_parameter("p", type="Path"))),
    format_primitive("a.B", format_configuration(format_parameter("p"), attributes='colour="red"')),
    format_primitive("a.B", "<capabilitys/>"),
    *(
        '<cpeDescription><collectionReader><collectionIterator><descriptor><import location="absent.xml"/></descriptor>'
        f"</collectionIterator></collectionReader><casProcessors {attributes}/></cpeDescription>"
        for attributes in ('casPoolSize="2"', 'processingUnitThreadCount="1"', 'processingUnitThreadCount="value"')
    ),
    format_primitive(
        "a.B", '<typeSystemDescription><imports><import name="no.Types"/></imports></typeSystemDescription>'
    ),
]


def test_syntax_only_agrees_with_java_on_edge_cases(write_file, uima_check, tmp_path):
    files = [write_file(content, f"{number}.xml") for number, content in enumerate(EDGE_CASES)]
    rejected = [Path(line.split("\t")[1]).name for line in uima_check("descriptor", tmp_path, *files)]
    assert [file.name for file in files if check_syntax(file)] == rejected


def test_all_problems_are_reported_at_once(write_file, command):
    write_file(
        format_primitive(
            AllParameters.get_import_name(),
            format_configuration(format_parameter("mode"), "\n" + format_pair("mode", "slow")),
        ),
        "parameters.xml",
    )
    write_file(
        format_aggregate(
            "<vendr/>", flow=["case", "split", "parameters"], parameters="parameters.xml", split=Splitter, case=Caser
        )
    )
    status, output = command("check pipeline.xml --set split/patern=x")
    assert status == 2
    for expected in (
        "Did you mean 'split/pattern'",
        r"parameters.xml, line 2: The parameter 'mode' of AllParameters cannot be 'slow'",
        r"pipeline.xml, line \d+: <vendr> is not allowed in <analysisEngineMetaData>. Did you mean 'vendor'",
        r"pipeline.xml, line \d+: 'case' \(Caser\) reads Token.*'split' \(Splitter\) writes it later",
        "4 problems found",
    ):
        assert re.search(expected, output)


def test_unused_settings_and_delegates_get_notes(write_file):
    file = write_file(format_aggregate(flow="a", a=Splitter, b=Caser))
    result = check_descriptor(file, settings_files=[write_file("unused = 1", "a.settings")])
    assert result.problems == []
    assert [note.rpartition(": ")[2] for note in result.notes] == [
        "No parameter has the <externalOverrideName> 'unused'.",
        "'b' is not in the flow, so it never runs.",
    ]


COMPLETE_DESCRIPTOR = format_aggregate(
    format_configuration(format_parameter("p", "k/number", type="Integer"), format_pair("p", 3, "integer")) + SOFA,
    format_controller(PrefixRouter)
    + format_mappings(("q", "_InitialView", "question"))
    + format_resources("w", format_file_url("a"), "k/words"),
    q=Splitter,
    a=Splitter,
    link=Linker,
    k=AllParameters,
)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(st.data())
def test_a_damaged_descriptor_gives_located_errors_and_no_exception(write_file, data):
    root = etree.fromstring(COMPLETE_DESCRIPTOR)
    element = data.draw(st.sampled_from(list(root.iterdescendants())))
    match data.draw(st.sampled_from(["remove", "repeat", "empty", "garble"])):
        case "remove":
            element.getparent().remove(element)
        case "repeat":
            element.addnext(deepcopy(element))
        case "empty":
            element.clear()
        case "garble":
            element.text = "./x"
    file = write_file(etree.tostring(root))
    assert all(problem.file for problem in check_descriptor(file).problems + check_syntax(file))


def test_the_drawing_shows_writers_readers_and_missing_layers(write_file, command):
    write_file(format_aggregate(split=Splitter, link=Linker))
    assert command("check pipeline.xml --draw flow.svg")[0] == 2
    columns = {
        column[0].text: [etree.QName(s).localname for s in column[4:]]
        for column in etree.parse("flow.svg").iter("{*}g")
    }
    assert columns == {"Token in the view 'question'": ["text"], "Token": ["circle", "rect"], "Link": ["rect"]}


def test_descriptor_exports_a_built_in_and_keeps_an_existing_file(command):
    assert command("descriptor comic --out comic.xml")[0] == 0
    assert load_pipeline(Path("comic.xml")) == load_pipeline("comic")
    assert command("descriptor Aligner --out comic.xml")[0] == 2
    assert "Did you mean 'Aligner'" in command("descriptor Alinger --out a.xml")[1]


def test_each_language_that_a_descriptor_names_is_checked(write_file):
    group = f'<configurationGroup names="other de tr">{format_parameter("p", "k/mode")}</configurationGroup>'
    values = {"other": "fast", "de": "exact", "tr": "yavaş"}
    settings_xml = "".join(
        f'<settingsForGroup name="{name}">{format_pair("p", value)}</settingsForGroup>'
        for name, value in values.items()
    )
    file = write_file(
        format_aggregate(format_configuration(group, settings_xml, 'defaultGroup="other"'), k=AllParameters)
    )
    assert [problem.parameters["value"] for problem in check_descriptor(file).problems] == ["yavaş"]
    assert check_descriptor(file, language="de").problems == []


def test_the_documented_commands_succeed(write_file, command):
    page = (Path(__file__).parents[2] / "docs/descriptors.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        write_file(content, name)
    lines = re.findall(r"^cas-pipeline ((?:check|descriptor) .*)", page, re.MULTILINE)
    assert [command(line)[0] for line in lines] == [0] * 5
    assert load_pipeline("mine.xml").steps[-1].engine.ignore_case is False


@pytest.mark.slow
def test_check_loads_no_heavy_library():
    code = "import sys, cas_pipeline.descriptor as d; print(d.check_descriptor('comic').problems, *sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert output[0] == "[]"
    assert not {"spacy", "sklearn", "networkx"} & set(output)
