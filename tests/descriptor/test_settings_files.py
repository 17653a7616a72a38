import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_pipeline.descriptor import check_descriptor, check_syntax
from cas_pipeline.descriptor.settings_files import ExternalSettings, split_array
from cas_pipeline.errors import UserError


def read_settings(write_file, content, language=None):
    return ExternalSettings([write_file(content, "a.settings")], language)


SETTINGS = """# a comment
plain = one
plain = ignored
colon: größer
space C:\\\\data
long = a \\
   b
name = plain
indirect = <${${name}}>
array = [ a, b\\,c
  ${plain} ]
"""


@pytest.mark.parametrize("content", [SETTINGS.encode(), SETTINGS.replace("\n", "\r\n").encode("utf-8-sig")])
def test_the_syntax_of_settings_files(write_file, content):
    values = ExternalSettings([write_file(content, "a.settings"), write_file("plain = later", "b.settings")])
    assert {name: values.get_value(name) for name in values.assignments} == {
        "plain": "one",
        "colon": "größer",
        "space": "C:\\data",
        "long": "a b",
        "name": "plain",
        "indirect": "<one>",
        "array": ["a", "b,c", "one"],
    }


@pytest.mark.parametrize(
    ("content", "code", "line"),
    [
        ("a = ${b}\nb = ${a}", "setting-cycle", 2),
        ("a = ${nothing}", "undefined-setting", 1),
        ("\na = [1,\n2", "unclosed-array", 2),
        (
            "a=${v0}\n" + "".join(f"v{n}=${{v{n + 1}}}${{v{n + 1}}}\n" for n in range(40)) + "v40=x",
            "setting-too-long",
            25,
        ),
    ],
)
def test_an_invalid_settings_file_is_reported_with_its_line(write_file, raises_code, content, code, line):
    with raises_code(code) as raised:
        ExternalSettings([write_file(content, "a.settings")]).get_value("a")
    assert raised.value.location == line


def test_a_windows_path_keeps_its_backslashes(write_file):
    values = read_settings(write_file, r"typed = ..\data\terms.csv" + "\n" + r"from_java = C\:\\data")
    assert (values.get_value("typed"), values.get_value("from_java")) == (r"..\data\terms.csv", r"C:\data")
    assert split_array("C:\\a\\,b, D:\\") == ["C:\\a,b", "D:\\"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_the_encoding_is_detected(write_file, encoding):
    assert read_settings(write_file, "söz = ışık\r\n".encode(encoding), "tr").get_value("söz") == "ışık"


def test_names_match_with_decomposed_umlauts(write_file):
    values = read_settings(write_file, "tu\u0308r = auf\nfür = ${tür}")
    assert (values.get_value("fu\u0308r"), values.find_assignment("tu\u0308r").location[1]) == ("auf", 1)


def test_a_long_array_on_many_lines(write_file):
    assert read_settings(write_file, "words = [\n" + "word\n" * 19_000 + "]").get_value("words") == ["word"] * 19_000


def test_references_may_go_fifty_deep(write_file, raises_code):
    chain = "".join(f"n{number} = ${{n{number - 1}}}\n" for number in range(1, 52)) + "n0 = end"
    assert read_settings(write_file, chain).get_value("n50") == "end"
    with raises_code("setting-too-deep"):
        read_settings(write_file, chain).get_value("n51")


def test_a_value_may_have_100_000_characters(write_file, raises_code):
    values = read_settings(write_file, f"half = {'x' * 50_000}\nat = ${{half}}${{half}}\npast = ${{at}}x")
    assert len(values.get_value("at")) == 100_000
    with raises_code("setting-too-long") as raised:
        values.get_value("past")
    assert raised.value.location == 3


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"ab=: \\[],${}#\n", "\na=", "\nb=", "${a}", "${b}"])).map("".join))
def test_any_settings_file_gives_values_or_a_user_error(tmp_path_factory, text):
    (file := tmp_path_factory.getbasetemp() / "any.settings").write_text(text)
    try:
        values = ExternalSettings([file])
        assert all(isinstance(values.get_value(name), str | list) for name in values.assignments)
    except UserError as error:
        assert error.file == file and error.location


def test_an_import_with_an_overlong_name_is_not_found(write_file):
    file = write_file(f'<typePriorities><imports><import location="{"a" * 300}"/></imports></typePriorities>')
    assert [error.code for error in check_syntax(file)] == ["import-not-found"]


def test_a_hundred_languages_are_tried_at_most(write_file):
    names = " ".join(f"l{number}" for number in range(101))
    file = write_file(f"""<analysisEngineDescription><analysisEngineMetaData><configurationParameters>
        <configurationGroup names="{names}"/>
        </configurationParameters></analysisEngineMetaData></analysisEngineDescription>""")
    assert [error.code for error in check_descriptor(file).problems] == ["missing-language"]
