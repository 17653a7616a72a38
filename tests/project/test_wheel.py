import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = {
    "cas_pipeline": "cas_pipeline",
    "components/cas_components": "cas_components",
    "typesystem": "cas_pipeline/typesystem",
    "descriptors": "cas_pipeline/descriptors",
}


@pytest.mark.slow
def test_wheel_contains_exactly_the_source_files(tmp_path):
    expected = set()
    for directory, package in PACKAGES.items():
        copy = shutil.copytree(ROOT / directory, tmp_path / directory, ignore=shutil.ignore_patterns("__pycache__"))
        expected |= {f"{package}/{path.relative_to(copy).as_posix()}" for path in copy.rglob("*") if path.is_file()}
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    expected |= {"cas_pipeline/examples/__init__.py", "cas_pipeline/examples/leseverstehen.csv"}
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=tmp_path, check=True, capture_output=True
    )
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
