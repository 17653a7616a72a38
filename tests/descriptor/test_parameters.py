from pathlib import Path

import pytest
from descriptor.samples import (
    AllParameters,
    format_aggregate,
    format_configuration,
    format_generated,
    format_pair,
    format_parameter,
    format_primitive,
)

from cas_pipeline.descriptor import check_descriptor, load_pipeline

ALL_PARAMETERS = AllParameters.get_import_name()


def load_engine(file, **options):
    return load_pipeline(file, **options).steps[0].engine


@pytest.mark.parametrize("highest_level", ["own", "inner", "outer", "file", "set"])
def test_the_highest_level_takes_precedence(write_file, highest_level):
    def is_set(level):
        order = ["own", "inner", "outer", "file", "set"]
        return order.index(level) <= order.index(highest_level)

    external = "<externalOverrideName>the.text</externalOverrideName>"
    parameters = format_primitive(
        ALL_PARAMETERS, format_configuration(format_parameter("text", extra_xml=external), format_pair("text", "own"))
    )
    inner = format_aggregate(
        format_configuration(format_parameter("a", "k/text"), format_pair("a", "inner") * is_set("inner")), k=parameters
    )
    outer = format_aggregate(
        format_configuration(format_parameter("b", "i/a"), format_pair("b", "outer") * is_set("outer")), i=inner
    )
    files = [write_file("the.text = file" * is_set("file"), "a.settings")]
    settings = {"b": "set"} if is_set("set") else {}
    assert load_engine(write_file(outer), settings_files=files, settings=settings).text == highest_level


def test_the_longer_key_wins(write_file):
    file = write_file(
        format_aggregate(
            format_configuration(format_parameter("all", "a/text", "b/text")), a=AllParameters, b=AllParameters
        )
    )
    steps = load_pipeline(file, settings={"b/text": "special", "all": "general"}).steps
    assert [step.engine.text for step in steps] == ["general", "special"]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("text", "[007]", "[007]"),
        ("number", "007", 7),
        ("share", "1e-3", 0.001),
        ("flag", "True", True),
        ("size", "3", 3),
        ("size", "all", "all"),
        ("limit", "", None),
        ("file", "a.txt", Path("a.txt")),
        ("names", r"[a, b\, c]", ("a", "b, c")),
        ("weights", "1,.5", [1.0, 0.5]),
    ],
)
def test_text_is_converted_to_the_parameter_type(write_file, name, text, value):
    assert getattr(load_engine(write_file(format_generated(AllParameters)), settings={name: text}), name) == value


def test_a_path_is_relative_to_its_descriptor(write_file, tmp_path):
    file = write_file(
        format_primitive(
            ALL_PARAMETERS, format_configuration(format_parameter("file"), format_pair("file", "../a.txt"))
        ),
        "sub/parameters.xml",
    )
    assert load_engine(file).file == tmp_path.resolve() / "a.txt"


@pytest.mark.parametrize(
    ("key", "suggestion"),
    [
        ("k/numbr", "Did you mean 'k/number'?"),
        ("number", "Write its whole key: k/number."),
    ],
)
def test_an_unknown_key_gets_a_suggestion(write_file, raises_code, key, suggestion):
    with raises_code("unknown-parameter", suggestion=suggestion):
        load_pipeline(write_file(format_aggregate(k=AllParameters)), settings={key: "1"})


def test_an_invalid_value_is_reported_with_the_option_that_set_it(write_file, raises_code, command):
    with raises_code("invalid-parameter", parameter="mode", value="slow") as raised:
        load_pipeline(write_file(format_aggregate(k=AllParameters)), settings={"k/mode": "slow"})
    assert str(raised.value).startswith("settings={'k/mode': 'slow'}: ")
    assert command("check pipeline.xml --set k/mode=slow")[1].startswith("--set k/mode=slow: ")


def test_an_invalid_value_is_located_even_if_it_quotes_another_parameter(write_file):
    declarations = format_parameter("text") + format_parameter("mode")
    settings = format_pair("text", "a") + "\n" + format_pair("mode", "parameter 'text'")
    [error] = check_descriptor(
        write_file(format_primitive(ALL_PARAMETERS, format_configuration(declarations, settings)))
    ).problems
    assert (error.parameters["parameter"], error.location) == ("mode", 2)


def test_a_mandatory_parameter_needs_a_value(write_file, raises_code):
    file = write_file(
        format_aggregate(
            k=format_primitive(
                ALL_PARAMETERS, format_configuration(format_parameter("text", extra_xml="<mandatory>true</mandatory>"))
            )
        )
    )
    with raises_code("missing-parameter", parameter="text") as raised:
        load_pipeline(file)
    assert "k/text" in raised.value.message
    assert load_engine(file, settings={"k/text": "here"}).text == "here"


def format_groups(strategy, *overrides, **values):
    settings = "".join(
        f'<settingsForGroup name="{name}">{format_pair("text", value)}</settingsForGroup>'
        for name, value in values.items()
    )
    group = f'<configurationGroup names="en de de-AT">{format_parameter("text", *overrides)}</configurationGroup>'
    return format_configuration(group, settings, f'defaultGroup="en" searchStrategy="{strategy}"')


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("language_fallback", ["Deutsch", "Deutsch", "English"]),
        ("default_fallback", ["Deutsch", "English", "English"]),
        ("none", ["Deutsch", "own", "own"]),
    ],
)
def test_groups_are_searched_by_the_language(write_file, raises_code, strategy, expected):
    own = write_file(format_primitive(ALL_PARAMETERS, format_groups(strategy, en="English", de="Deutsch")), "own.xml")
    outer = write_file(format_aggregate(format_groups(strategy, "k/text", en="English", de="Deutsch"), k=AllParameters))
    for file in (own, outer):
        assert [load_engine(file, language=language).text for language in ("de", "de-AT", "tr")] == expected
        with raises_code("missing-language"):
            load_pipeline(file)


def test_an_override_applies_only_to_its_group(write_file):
    parameters = format_primitive(ALL_PARAMETERS, format_groups("language_fallback", en="English", de="Deutsch"))
    file = write_file(format_aggregate(format_groups("language_fallback", "k/text", en="outer"), k=parameters))
    assert [load_engine(file, language=language).text for language in ("de", "en", "tr")] == [
        "Deutsch",
        "outer",
        "outer",
    ]
