"""A user's own engine and type beside a descriptor, which are run, changed and run again."""

import sys
from pathlib import Path
from unittest.mock import Mock

import cassis
import pytest
from faulty_engines import write_texts
from typer.testing import CliRunner

from cas_pipeline import UserError, load_pipeline, process, run
from cas_pipeline.cli import create_app
from cas_pipeline.cli.output import finish_command
from cas_pipeline.descriptor.writing import export_descriptor
from cas_pipeline.engine import Reads
from cas_pipeline.layers.dkpro import Token

ENGINE = '''\
from cas_pipeline.cas import Annotation, uima_type
from cas_pipeline.engine import Engine, Writes

@uima_type("org.example.Measure")
class Measure(Annotation):
    ratio: float = 0.0

class Measurer(Engine):
    """Measures a text."""
    measures = Writes(Measure)
    factor: int = 1

    def process(self, cas):
        from own_rules import letters_per_vowel
        self.measures.add(cas, Measure(0, 1, self.factor * letters_per_vowel(cas.sofa_string)))
'''
RULES = "def letters_per_vowel(text):\n    return len(text) / sum(letter in 'aeiou' for letter in text)\n"


def unload_user_modules():
    """Remove the user's modules from this process, to simulate a new command."""
    for name in ("own_engine", "own_rules"):
        sys.modules.pop(name, None)


@pytest.fixture(autouse=True)
def user_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("own_engine.py").write_text(ENGINE)
    Path("own_rules.py").write_text(RULES)
    Path("own.xml").write_bytes(export_descriptor("own_engine.Measurer", [tmp_path]))
    write_texts(tmp_path / "in", ["bulb", "rhythm", "wire"])
    yield
    unload_user_modules()


def load_measure(name):
    cas = cassis.load_cas_from_xmi(Path("out", name), cassis.load_typesystem(Path("out/TypeSystem.xml")))
    return cas.select("org.example.Measure")[0]


def test_failure_names_the_line_in_the_user_module():
    [cause] = run("own.xml", "in", out="out").failures.values()
    assert cause == "'Measurer' failed: ZeroDivisionError: division by zero (own_rules.py, line 2)"


def test_changed_imported_module_invalidates_all_results():
    run("own.xml", "in", out="out")
    Path("own_rules.py").write_text("def letters_per_vowel(text):\n    return 9.0\n")
    run("own.xml", "in", out="out")  # The old module is still imported in this process.
    unload_user_modules()
    result = run("own.xml", "in", out="out")
    assert (result.written, result.unchanged, load_measure("0000.xmi").ratio) == (3, 0, 9)


def test_results_of_other_settings_are_listed_until_they_are_replaced():
    run("own.xml", "in", out="out")
    assert run("own.xml", "in/0000.txt", out="out").outdated == []
    result = run("own.xml", "in/0000.txt", out="out", settings={"factor": 2})
    assert Path("out/outdated.csv").read_text().split() == ["outdated_file", "0002.xmi"]
    assert "other engines or settings, 1 in all" in result.notes[0]
    assert run("own.xml", "in", out="out", settings={"factor": 2}).outdated == []
    assert not Path("out/outdated.csv").exists()


def define_in_xml(**features):
    types = cassis.TypeSystem()
    measure_type = types.create_type("org.example.Measure")
    for name, range_name in features.items():
        types.create_feature(measure_type, name, range_name)
    types.to_xml("types.xml")
    prefix, _, remainder = Path("own.xml").read_text().partition("<types>")
    imports = '<imports><import location="types.xml"/></imports>'
    Path("own.xml").write_text(prefix + imports + remainder.partition("</types>")[2])


def test_a_type_from_xml_keeps_its_definition():
    define_in_xml(ratio="uima.cas.Float", note="uima.cas.String")
    run("own.xml", "in", out="out")
    measure = load_measure("0002.xmi")
    assert (measure.ratio, measure.note, measure.type.get_feature("ratio").rangeType.name) == (
        2,
        None,
        "uima.cas.Float",
    )


def test_a_feature_that_the_xml_lacks_is_not_dropped():
    define_in_xml(quotient="uima.cas.Float")
    with pytest.raises(UserError, match=r"uses Measure\.ratio, but the XML that defines org\.example\.Measure has no"):
        load_pipeline("own.xml").check()


def test_layer_given_as_a_string_is_refused_with_advice():
    with pytest.raises(TypeError, match=r"@uima_type\('org.example.Measure'\)"):
        Reads(Token, "org.example.Measure")


def test_engine_in_the_working_directory_is_described():
    assert "Measures a text." in CliRunner().invoke(create_app(), ["engines", "own_engine.Measurer"]).output


def test_interrupted_command_explains_how_to_resume(monkeypatch):
    monkeypatch.setattr("cas_pipeline.cli.run.run_pipeline", Mock(side_effect=KeyboardInterrupt))
    result = CliRunner().invoke(create_app(), ["run", "own.xml", "in", "--out", "out"])
    assert "give the same command again" in result.output


def test_errors_name_keyword_arguments_in_python(raises_code):
    with raises_code("missing-model", name="comic") as raised:
        process("comic", ["Ja."], "de")
    assert "the argument 'model'" in str(raised.value)
    with raises_code("unknown-option", name="setings", suggestion="Did you mean 'settings'?"):
        run("own.xml", "in", out="out", setings={})


def test_short_timings_are_not_printed(capsys):
    finish_command({}, "document", {"Tagger": 0.4, "Parser": 0.001})
    finish_command({}, "document", {"Tagger": 4.26, "Parser": 0.08, "Chunker": 0.09})
    assert capsys.readouterr().err == "Seconds per engine: Tagger 4.3, 2 others 0.2\n"
