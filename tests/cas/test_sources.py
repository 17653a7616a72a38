import gzip
import pickle
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from cas_examples import build_xmi

from cas_pipeline.cas import Cas, load_cas
from cas_pipeline.cas import sources as sources_module
from cas_pipeline.cas.descriptions import TypeDescription
from cas_pipeline.cas.sources import find_sources
from cas_pipeline.cas.type_xml import serialize_types
from cas_pipeline.io import archives


def build_zip(members):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return directory


def build_type_file(name):
    return serialize_types([TypeDescription(name)])


def load_texts(*inputs):
    return [(f"{source.stem}.xmi", source.load().sofa_string) for source in find_sources(inputs)]


def test_documents_are_found_in_order_and_nothing_else(tmp_path):
    inner = build_zip({"anna.xmi": build_xmi("", "nested"), "TypeSystem.xml": build_type_file("my.A")})
    project = {"annotation/doc.txt/anna.zip": inner, "exportedproject.json": '{"name": 1}', "__MACOSX/a.xmi": "x"}
    files = {
        "z.v1.txt": "Größe\r\n".encode("cp1252"),
        "b/c.json.gz": gzip.compress(Cas("json").to_json().encode()),
        "a.xml": build_xmi("", "xml"),
        "project.zip": build_zip(project),
        "TypeSystem.xml": build_type_file("my.B"),
        "other.xml": b"<a/>",
        ".hidden/a.xmi": b"",
        "notes.md": b"",
    }
    assert load_texts(write_files(tmp_path, files)) == [
        ("a.xmi", "xml"),
        ("b/c.xmi", "json"),
        ("project/annotation/doc.txt/anna/anna.xmi", "nested"),
        ("z.v1.xmi", "Größe\r\n"),
    ]
    assert load_texts(tmp_path / "TypeSystem.xml", tmp_path / "b/c.json.gz") == [("c.xmi", "json")]
    assert load_cas(tmp_path / "project.zip/annotation/doc.txt/anna.zip/anna.xmi").sofa_string == "nested"


def test_outputs_neither_collide_nor_escape_their_directory(tmp_path):
    write_files(
        tmp_path, {"in.zip": build_zip({"../../a.txt": "up", "/b.txt": "root", "A.xmi": build_xmi("", "namesake")})}
    )
    assert load_texts(tmp_path / "in.zip") == [("A.xmi", "namesake"), ("a-2.xmi", "up"), ("b.xmi", "root")]


def test_the_nearest_type_system_applies_unless_one_is_given(tmp_path):
    archive = build_zip({"x/a.xmi": build_xmi(""), "TypeSystem.xml": build_type_file("my.InZip")})
    files = {
        "TypeSystem.xml": build_type_file("my.Top"),
        "a/deep/a.xmi": build_xmi(""),
        "c.zip": archive,
        "given.xml": build_type_file("my.G"),
    }
    files |= {"b/a.xmi": build_xmi(""), "b/typesystem.xml.gz": gzip.compress(build_type_file("my.Near"))}
    sources = list(find_sources([write_files(tmp_path, files)]))
    assert [source.types()[0].name for source in sources] == ["my.Top", "my.Near", "my.InZip"]
    system = sources[2].load(tmp_path / "given.xml", (TypeDescription("my.Extra"),)).typesystem
    assert [name for name in ("my.G", "my.Extra", "my.InZip") if system.contains_type(name)] == ["my.G", "my.Extra"]


def test_imports_are_resolved_and_a_changed_type_system_is_read_again(tmp_path):
    importer = b'<typeSystemDescription><imports><import location="t/a.xml"/></imports></typeSystemDescription>'
    write_files(
        tmp_path, {"a.xmi": build_xmi(""), "TypeSystem.xml": importer, "t/a.xml": build_type_file("my.Imported")}
    )
    assert load_cas(tmp_path / "a.xmi").typesystem.contains_type("my.Imported")
    write_files(tmp_path, {"TypeSystem.xml": build_type_file("my.New")})
    assert load_cas(tmp_path / "a.xmi").typesystem.contains_type("my.New")


def test_an_error_in_the_type_system_refers_to_that_file(tmp_path, raises_code):
    write_files(
        tmp_path, {"a.xmi": build_xmi(""), "TypeSystem.xml": serialize_types([TypeDescription("my.A", "my.Absent")])}
    )
    with raises_code("undefined-type", type_name="my.A") as raised:
        load_cas(tmp_path / "a.xmi")
    assert raised.value.file == str(tmp_path / "TypeSystem.xml")


def test_a_zip_is_opened_once_and_its_type_system_read_once(tmp_path, monkeypatch):
    calls = []
    for module, name in [(archives, "ZipFile"), (sources_module, "resolve_types")]:
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *args, original=original, name=name: calls.append(name) or original(*args)
        )
    members = {f"{number}.xmi": build_xmi("", str(number)) for number in range(20)} | {
        "TypeSystem.xml": build_type_file("my.Once")
    }
    sources = pickle.loads(pickle.dumps(list(find_sources([write_files(tmp_path, {"a.zip": build_zip(members)})]))))
    assert len({source.load().typesystem for source in sources}) == len({id(source.types()) for source in sources}) == 1
    assert len({source.digest() for source in sources}) == 20
    assert calls == ["ZipFile", "resolve_types"]


def build_nested_zip(depth):
    return build_zip({"in.zip": build_nested_zip(depth - 1)} if depth > 1 else {"a.txt": "deep"})


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.txt.gz", gzip.compress(b" " * 3_000_000), "unpacked-size-exceeded"),
        ("a.zip", build_zip({"a.txt.gz": gzip.compress(b" " * 3_000_000)}), "unpacked-size-exceeded"),
        (
            "a.zip",
            build_zip({f"{index}.zip": build_zip({"a.txt": b" " * 900_000}) for index in range(5)}),
            "compression-ratio-exceeded",
        ),
        ("a.zip", build_nested_zip(4), "zip-depth-exceeded"),
    ],
    ids=["gzip", "gzip in a ZIP", "many members", "nesting"],
)
def test_an_archive_beyond_the_limits_fails_alone(name, content, code, tmp_path, monkeypatch, raises_code):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    rejected, valid = find_sources([write_files(tmp_path, {name: content, "b.zip": build_nested_zip(3)})])
    with raises_code(code):
        rejected.load()
    assert valid.load().sofa_string == "deep"


def test_a_missing_input_is_rejected_before_the_first_document(tmp_path, raises_code):
    with raises_code("input-not-found") as raised:
        next(find_sources([write_files(tmp_path, {"a.txt": b"a"}), tmp_path / "absent"]))
    assert raised.value.file == tmp_path / "absent"


def test_load_cas_requires_exactly_one_document(tmp_path, raises_code):
    write_files(tmp_path, {"a.zip": build_zip({"a.txt": "", "b.txt": ""})})
    with raises_code("ambiguous-document", example=f"{tmp_path / 'a.zip'}/a.txt"):
        load_cas(tmp_path / "a.zip")
