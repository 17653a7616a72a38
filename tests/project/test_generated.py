import shutil
from pathlib import Path

from generate import generate_files

ROOT = Path(__file__).resolve().parents[2]


def test_generated_files_are_current():
    """If this fails, run tools/generate.py."""
    expected = dict(generate_files())
    assert [path.name for path, content in expected.items() if path.read_text(encoding="utf-8") != content] == []
    assert set((ROOT / "descriptors" / "engines").iterdir()) <= set(expected)


def test_java_accepts_every_shipped_descriptor(uima_check, tmp_path):
    for directory in ("descriptors", "typesystem"):
        shutil.copytree(ROOT / directory, tmp_path / "cas_pipeline" / directory)
    assert uima_check("descriptor", tmp_path, *sorted(tmp_path.rglob("*.xml"))) == []
