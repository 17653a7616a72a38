"""Stored files contain these checksums, so the expected values are those of release 0.1.0."""

from cas_pipeline.io.checksums import hash_content, hash_file, hash_tree, hash_values


def test_checksums_of_data_are_stable():
    assert hash_values("Größe", [1, None]) == "c7b86584a947c165"
    assert hash_content("abc", 8) == hash_content(b"abc")[:8] == "ba7816bf"


def test_checksums_of_files_and_directories_are_stable(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a").write_bytes(b"abc")
    (tmp_path / "sub" / "b").write_bytes(b"def")
    assert hash_file(tmp_path / "a") == hash_content(b"abc")
    assert (hash_tree(tmp_path / "a"), hash_tree(tmp_path)) == ("4f8b42c22dd3729b", "9c04d30057b754af")
