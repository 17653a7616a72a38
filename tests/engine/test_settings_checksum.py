"""A stored result is up to date only while the files that its engine depends on are unchanged."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cas_components
from cas_pipeline.engine import Engine, Step
from cas_pipeline.engine.source_code import PRODUCT_SUFFIXES

COMPONENTS_DIRECTORY = Path(cas_components.__file__).parent


class CityFinder(Engine):
    """Reads several lists."""

    lists: tuple[Path, ...] = ()


def test_editing_a_file_in_a_list_parameter_changes_the_checksum(tmp_path):
    data_file, checksums = tmp_path / "cities.txt", []
    for content in ("Berlin", "Berlin", "Paris"):
        data_file.write_text(content)
        checksums.append(Step("step", CityFinder(lists=[data_file])).compute_settings_checksum("en", {}))
    assert checksums[0] == checksums[1] != checksums[2]


@pytest.mark.slow
def test_editing_a_module_that_a_built_in_engine_imports_changes_the_checksum(tmp_path):
    shutil.copytree(COMPONENTS_DIRECTORY, tmp_path / "cas_components")
    code = (
        "from cas_components.context.keywords import KeywordFinder; from cas_pipeline.engine import Step;"
        "print(Step('step', KeywordFinder()).compute_settings_checksum('en', {}))"
    )
    checksums = []
    for suffix in ("", "", "# edited\n"):
        with (tmp_path / "cas_components/linguistics/__init__.py").open("a") as module_file:
            module_file.write(suffix)
        checksums.append(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))
    assert checksums[0] == checksums[1] != checksums[2]


def test_the_checksum_covers_all_data_files_of_the_built_in_engines():
    suffixes = {path.suffix for path in COMPONENTS_DIRECTORY.rglob("*") if path.is_file()}
    assert suffixes - {".pyc", ".typed"} <= set(PRODUCT_SUFFIXES)
