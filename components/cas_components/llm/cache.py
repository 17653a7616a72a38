"""Scores prompts, and stores each result so that no later run repeats it."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from platformdirs import user_cache_path

from cas_components.resources.language_model.base import Backend, Probabilities, Prompt
from cas_pipeline.batch.runner import track_progress
from cas_pipeline.errors import FatalError

LOCK_TIMEOUT_SECONDS = 60

type Results = dict[Prompt, Probabilities | None]
"""As `Backend.score_prompts` yields them. A prompt on which a server has failed is absent."""


def score_with_cache(backend: Backend, prompts: Iterable[Prompt], description: str) -> Results:
    """Return the results of `prompts`, and call `backend` only for the distinct ones that are not cached.

    `description` is for the progress display.
    """
    keys = {prompt: _compute_key(backend, prompt) for prompt in prompts}
    results: Results = {}
    if not keys:
        return results
    with _open_database() as database:
        for prompt, key in keys.items():
            for (value,) in database.execute("SELECT probabilities FROM results WHERE key = ?", [key]):
                results[prompt] = None if (stored := json.loads(value)) is None else tuple(stored)
        if pending := sorted(keys.keys() - results.keys()):
            with track_progress(description, len(pending)) as advance:
                for index, probabilities in backend.score_prompts(pending):
                    results[pending[index]] = probabilities
                    if probabilities is not None or backend.has_fixed_context:
                        row = keys[pending[index]], json.dumps(probabilities)
                        database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)
                    advance(1)
    return results


def _compute_key(backend: Backend, prompt: Prompt) -> bytes:
    return hashlib.sha256(json.dumps([backend.cache_key, prompt]).encode()).digest()


@contextmanager
def _open_database() -> Iterator[sqlite3.Connection]:
    """Each statement is committed at once, so an interrupt loses no result."""
    path = user_cache_path("cas-pipeline") / "llm" / "results.sqlite"
    remedy = "Delete the file, or set XDG_CACHE_HOME to a writable directory."
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = t"The cache directory cannot be created: {error.strerror}. Set XDG_CACHE_HOME to a writable one."
        raise FatalError(message, path.parent, code="cache-not-writable") from None
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS, autocommit=True)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, probabilities TEXT)")
            yield database
    except sqlite3.Error as error:
        message = t"The language model's cache cannot be used: {error}."
        raise FatalError(message, path, code="unusable-llm-cache", remedy=remedy) from None
