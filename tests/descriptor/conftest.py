import sys

import pytest


@pytest.fixture
def write_file(tmp_path, monkeypatch):
    """Write a file below `tmp_path`. Modules that descriptors import from there are unloaded after the test."""
    monkeypatch.setattr(sys, "path", sys.path[:])

    def write_content(content, name="pipeline.xml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    yield write_content
    for module in tmp_path.rglob("*.py"):
        if str(getattr(sys.modules.get(module.stem), "__file__", "")).startswith(str(tmp_path)):
            del sys.modules[module.stem]
