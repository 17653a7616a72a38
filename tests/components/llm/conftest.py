import pytest

from cas_components.llm import cache


@pytest.fixture(autouse=True)
def cache_path(tmp_path, monkeypatch):
    """The file of an empty result cache."""
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "cas-pipeline" / "llm" / "results.sqlite"
