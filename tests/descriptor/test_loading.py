import sys
import time
from pathlib import Path

import pytest
from descriptor.samples import (
    AllParameters,
    format_aggregate,
    format_capabilities,
    format_file_url,
    format_generated,
    format_mappings,
    format_primitive,
    format_resources,
)
from toy_engines import Caser, Linker, Splitter

from cas_pipeline.descriptor import load_pipeline

MODULE = "from cas_pipeline.engine import Engine\nclass Mine(Engine):\n    pass\n"


def test_nested_keys_views_and_sources(write_file):
    sofas = format_capabilities("<inputSofas><sofaName>prompt</sofaName></inputSofas>")
    inner = format_aggregate(sofas, format_mappings(("link", "question", "prompt")), split=Splitter, link=Linker)
    inner = write_file(inner, "sub/inner.xml")
    outer = format_mappings(("t", "_InitialView", "target"), ("t", "prompt", "text"))
    steps = load_pipeline(write_file(format_aggregate(a="sub/inner.xml", t="sub/inner.xml", after=outer))).steps
    assert [(step.key, step.views) for step in steps] == [
        ("a/split", {}),
        ("a/link", {"question": "prompt"}),
        ("t/split", {"_InitialView": "target"}),
        ("t/link", {"_InitialView": "target", "question": "text"}),
    ]
    assert steps[0].source == (inner, 2)


def test_a_delegate_may_run_twice(write_file):
    steps = load_pipeline(
        write_file(format_aggregate(flow="aba", a=Splitter, b=Caser)), settings={"a/pattern": "x"}
    ).steps
    assert [step.key for step in steps] == ["a", "b", "a#2"]
    assert steps[2].engine.pattern == "x"


def test_imports_by_name_use_the_datapath_and_settings(write_file, tmp_path, raises_code):
    write_file(format_generated(Splitter), "lib/org/Split.xml")
    file = write_file(format_aggregate(a='<import name="org.${which}"/>'))
    options = {"settings_files": [write_file("which Split", "a.settings")]}
    assert load_pipeline(file, datapath=[tmp_path / "lib"], **options).steps[0].engine == Splitter()
    with raises_code("import-not-found") as raised:
        load_pipeline(file, **options)
    assert "org.Split" in raised.value.message and raised.value.errors[0].location == 2


def test_a_built_in_pipeline_is_loaded_by_name(raises_code):
    assert load_pipeline("comic").inputs.views == {"question", "target", "text"}
    with raises_code("unknown-pipeline", suggestion="Did you mean 'comic'?"):
        load_pipeline("commic")


@pytest.mark.parametrize(("name", "replaced_keys"), [("comic-weighted", {"aligner"}), ("comic-style", {"grader"})])
def test_the_variants_of_comic_contain_its_steps_in_order(name, replaced_keys):
    """Their descriptors repeat the delegates of comic, because importing it would prefix every key."""
    expected = [step for step in load_pipeline("comic").steps if step.key not in replaced_keys]
    assert [step for step in load_pipeline(name).steps if step in expected] == expected


def test_resources_are_named_and_located_outermost_first(write_file, tmp_path, monkeypatch):
    near, far = write_file("", "sub/near.txt").resolve(), write_file("", "far.txt").resolve()
    declaration = format_resources("mine", format_file_url("file:near.txt"), "a/words", "b/words")
    write_file(format_aggregate(a=AllParameters, b=AllParameters, c=AllParameters, after=declaration), "sub/i.xml")
    file = write_file(
        format_aggregate(i="sub/i.xml", after=format_resources("yours", format_file_url("a_model"), "i/b/words"))
    )
    monkeypatch.chdir(tmp_path)
    pipeline = load_pipeline(file, bind={"words": "far.txt"})
    assert [step.engine.locations["words"] for step in pipeline.steps] == [str(near), "a_model", str(far)]
    assert load_pipeline(file, bind={"mine": "other"}).steps[0].engine.locations == {"words": "other"}


def test_a_resource_may_have_a_file_for_each_language(write_file, raises_code):
    german = write_file("", "words_de.txt").resolve()
    specifier = "<fileUrlPrefix>words_</fileUrlPrefix><fileUrlSuffix>.txt</fileUrlSuffix>"
    declaration = format_resources(
        "words", f"<fileLanguageResourceSpecifier>{specifier}</fileLanguageResourceSpecifier>"
    )
    file = write_file(format_aggregate(k=AllParameters, after=declaration))
    assert load_pipeline(file, language="de-AT").bindings == {"words": str(german)}
    with raises_code("missing-resource", expected_name="words_en.txt"):
        load_pipeline(file, language="en")


@pytest.mark.parametrize(
    ("declaration", "code", "parameters"),
    [
        (
            format_resources("w", format_file_url("a"), "k/word"),
            "unknown-resource",
            {"suggestion": "Did you mean 'k/words'?"},
        ),
        (format_resources("w", format_file_url("a")), "unused-resource", {"resource": "w"}),
        (format_resources("words", format_file_url("https://example.org/a")), "remote-resource", {}),
        (
            format_resources("words", format_file_url("a") + "<implementationName>org.Map</implementationName>"),
            "wrong-resource-class",
            {"name": "org.Map"},
        ),
        (
            format_resources("words", "<uriSpecifier><uri>a</uri></uriSpecifier>"),
            "unsupported-element",
            {"tag": "uriSpecifier"},
        ),
    ],
)
def test_invalid_resources_are_rejected(write_file, raises_code, declaration, code, parameters):
    with raises_code(code, **parameters):
        load_pipeline(write_file(format_aggregate(k=AllParameters, after=declaration)))


@pytest.mark.parametrize(
    ("name", "source", "code", "parameters", "location"),
    [
        ("mine.Min", MODULE, "unknown-engine", {"suggestion": "Did you mean 'Mine'?"}, ("pipeline.xml", 1)),
        ("min.Mine", MODULE, "module-not-found", {"module": "min"}, ("pipeline.xml", 1)),
        ("mine.Mine", "\nimport absent", "import-failed", {"reason": "No module named 'absent'"}, ("mine.py", 2)),
        ("mine.Mine", "\n\nclass", "import-failed", {"exception": "SyntaxError"}, ("mine.py", 3)),
        ("mine.Mine", "Mine = 1", "wrong-base-class", {}, ("pipeline.xml", 1)),
    ],
)
def test_an_invalid_engine_module_is_reported(write_file, raises_code, name, source, code, parameters, location):
    write_file(source, "mine.py")
    with raises_code(code, **parameters) as raised:
        load_pipeline(write_file(format_primitive(name)))
    assert [(Path(error.file).name, error.location) for error in raised.value.errors] == [location]


def test_a_module_cannot_shadow_another(write_file, raises_code):
    write_file(MODULE, "tokenize.py")
    with raises_code("shadowed-module", module="tokenize"):
        load_pipeline(write_file(format_primitive("tokenize.Mine")))


def test_a_stored_pipeline_imports_only_trusted_modules(write_file, raises_code):
    module, file = write_file(MODULE, "mine.py"), write_file(format_primitive("mine.Mine"))
    with raises_code("untrusted-module", module="mine"):
        load_pipeline(file, registered_only=True)
    assert "mine" not in sys.modules
    assert load_pipeline(file, registered_only=True, modules=[str(module)]).steps[0].key == "Mine"
    with raises_code("not-self-contained"):
        load_pipeline(
            write_file(format_aggregate(a="pipeline.xml"), "outer.xml"), registered_only=True, modules=["mine"]
        )


def test_a_java_class_is_named_with_the_engines_that_could_replace_it(write_file, raises_code):
    outputs = format_capabilities("<outputs><type>org.example.Token</type></outputs>")
    with raises_code("foreign-engine", name="org.example.Tokenizer") as raised:
        load_pipeline(write_file(format_primitive("org.example.Tokenizer", outputs, "java")))
    assert "SpacySegmenter (Token)" in raised.value.message


@pytest.mark.parametrize(
    ("files", "code", "parameters"),
    [
        (
            {"0": format_aggregate(a="1.xml"), "1": format_aggregate(a="0.xml")},
            "import-cycle",
            {"cycle": "0.xml > 1.xml > 0.xml"},
        ),
        ({n: format_aggregate(a=f"{n + 1}.xml") for n in range(500)}, "descriptor-too-large", {"limit": "32 levels"}),
        (
            {n: format_aggregate(**dict.fromkeys("abcdefghij", f"{n + 1}.xml")) for n in range(12)},
            "descriptor-too-large",
            {"limit": "2000 components"},
        ),
        (
            {n: format_aggregate(flow="a" * 10, a=f"{n + 1}.xml") for n in range(12)},
            "descriptor-too-large",
            {"limit": "2000 components"},
        ),
        ({"0": '<!DOCTYPE a [<!ENTITY e "x">]>' + format_primitive("&e;")}, "doctype-not-allowed", {}),
    ],
    ids=["cycle", "deep", "wide", "repeated", "doctype"],
)
def test_unbounded_descriptors_are_rejected_quickly(write_file, raises_code, files, code, parameters):
    first, *_ = [write_file(content, f"{name}.xml") for name, content in files.items()]
    start = time.process_time()
    with raises_code(code, **parameters):
        load_pipeline(first)
    assert time.process_time() - start < 2
