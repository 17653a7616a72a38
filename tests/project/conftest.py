import shutil
import sys

import pytest
from comic_examples import EXAMPLE


@pytest.fixture
def command(command, tmp_path, monkeypatch):
    """Run commands in a directory that contains a copy of examples/."""
    shutil.copytree(EXAMPLE.parent, tmp_path / "examples")
    # Loading a descriptor extends sys.path, and each test has its own copy of the example engine.
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if not entry.endswith("shouting")])
    monkeypatch.delitem(sys.modules, "shouting", raising=False)
    yield command
    sys.modules.pop("shouting", None)
