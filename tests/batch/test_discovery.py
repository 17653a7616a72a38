from zipfile import ZipFile

import pytest

from cas_pipeline.io.discovery import UniqueNames, iter_input_files, walk_directory


@pytest.fixture
def root(tmp_path):
    for name in ("b.txt", "a/c.txt", ".hidden/d.txt", "a/Thumbs.db", "cas-pipeline-backups/e.txt", "../outside/f.txt"):
        (path := tmp_path / "root" / name).parent.resolve().mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "root"


def list_names(root, **options):
    return [path.relative_to(root).as_posix() for path in walk_directory(root, **options)]


def test_walk_is_sorted_and_skips_hidden_files_system_files_and_backups(root):
    assert list_names(root) == ["a/c.txt", "b.txt"]
    assert list_names(root, is_leaf=lambda path: path.name == "a") == ["a", "b.txt"]


def test_walk_follows_links_but_finds_no_file_twice(root):
    for name, target in {"loop": "..", "same": "a", "x": "../outside", "y": "../outside"}.items():
        (root / name).symlink_to(target)
    assert list_names(root) == ["a/c.txt", "b.txt", "x/f.txt"]


def test_zips_are_expanded_unless_they_are_unreadable(root, raises_code):
    (root / "broken.zip").write_text("no ZIP")
    with ZipFile(root / "packed.zip", "w") as archive:
        archive.writestr("inner/g.txt", "g")
    paths = [str(file.relative_path) for file in iter_input_files(root)]
    assert paths == ["a/c.txt", "b.txt", "broken.zip", "packed/inner/g.txt"]
    [member] = iter_input_files(root / "packed.zip/inner")
    assert (str(member.relative_path), member.location.read_bytes()) == ("inner/g.txt", b"g")
    with raises_code("input-not-found", advice="Did you mean 'packed.zip'?"):
        iter_input_files(root / "paked.zip")


def test_unique_names_differ_in_more_than_case():
    assert list(map(UniqueNames().reserve, ["a", "a-2", "A", "a-2"])) == ["a", "a-2", "A-3", "a-2-2"]
