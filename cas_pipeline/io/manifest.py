"""The SQLite database that records which files of an output directory were written, and by which command."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

type JsonValue = Any

_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, command TEXT, digest TEXT, previous TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS commands (command TEXT PRIMARY KEY, policy TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS metadata (command TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS done (key TEXT PRIMARY KEY, entry TEXT) WITHOUT ROWID;
"""


class FileRecord(NamedTuple):
    command: str
    digest: str
    previous_digest: str | None = None
    """Set during a replacement: if the process is killed before the rename, the file still has this digest."""


class ReusePolicy(NamedTuple):
    """How input discovery treats a command's output directory if that lies below an input directory."""

    reusable_suffixes: tuple[str, ...] = ()
    """The suffixes of the files that are documents for other commands. All other files are skipped."""
    skip_note: str | None = None
    """The note that reports skipped files, for output that a user may have meant as input."""


_DEFAULT_POLICIES = frozendict.fromkeys(("run", "inception import"), ReusePolicy((".xmi", ".json")))
"""For manifests that predate the table `commands`: only these commands wrote documents for others."""


class Manifest:
    """File records by relative path, metadata by command, and the entries of finished documents by key.

    Metadata and entries are JSON values. Changes survive a kill of the process after `commit`.
    """

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path)
        try:
            self._connection.executescript(_SCHEMA)
        except sqlite3.Error:
            self._connection.close()
            raise

    def get_file(self, name: str) -> FileRecord | None:
        query = "SELECT command, digest, previous FROM files WHERE name = ?"
        row = self._connection.execute(query, (_encode_name(name),)).fetchone()
        return FileRecord(*row) if row else None

    def set_file(self, name: str, record: FileRecord) -> None:
        self._connection.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", (_encode_name(name), *record))

    def delete_file(self, name: str) -> None:
        self._connection.execute("DELETE FROM files WHERE name = ?", (_encode_name(name),))

    def list_files(self, command: str | None = None) -> list[str]:
        """Return the sorted names of the files that `command` has written, or by default that any command has."""
        query = "SELECT name FROM files WHERE command = coalesce(?, command) ORDER BY name"
        return [name.decode(errors="surrogatepass") for (name,) in self._connection.execute(query, (command,))]

    def set_policy(self, command: str, policy: ReusePolicy) -> None:
        self._connection.execute("REPLACE INTO commands VALUES (?, ?)", (command, json.dumps(policy)))

    def get_metadata(self, command: str) -> JsonValue:
        """Return what `command` has stored about the origin of its output, or None."""
        row = self._connection.execute("SELECT value FROM metadata WHERE command = ?", (command,)).fetchone()
        return json.loads(row[0]) if row else None

    def set_metadata(self, command: str, value: object) -> None:
        self._connection.execute("REPLACE INTO metadata VALUES (?, ?)", (command, json.dumps(value)))

    def get_entry(self, key: str) -> JsonValue:
        """Return the JSON value stored under `key`, or None."""
        row = self._connection.execute("SELECT entry FROM done WHERE key = ?", (ascii(key),)).fetchone()
        return json.loads(row[0]) if row else None

    def set_entry(self, key: str, value: object) -> None:
        self._connection.execute("REPLACE INTO done VALUES (?, ?)", (ascii(key), json.dumps(value)))

    def delete_entry(self, key: str) -> None:
        self._connection.execute("DELETE FROM done WHERE key = ?", (ascii(key),))

    def iter_entries(self) -> Iterator[JsonValue]:
        return (json.loads(entry) for (entry,) in self._connection.execute("SELECT entry FROM done ORDER BY key"))

    def is_empty(self) -> bool:
        return not self._connection.execute("SELECT 1 FROM files UNION ALL SELECT 1 FROM done LIMIT 1").fetchone()

    def commit(self) -> None:
        self._connection.commit()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._connection.close()


def read_policies(path: Path) -> dict[str, ReusePolicy]:
    """Return the policy for each file of the manifest `path`, without locking or changing the manifest.

    The result is empty if the manifest cannot be read or records no files, as in release 0.1.0. It may be incomplete
    while a run writes to the manifest.
    """
    policies, files, uri = dict(_DEFAULT_POLICIES), [], f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        files = connection.execute("SELECT name, command FROM files").fetchall()
        for command, text in connection.execute("SELECT command, policy FROM commands"):
            suffixes, skip_note = json.loads(text)
            policies[command] = ReusePolicy(tuple(suffixes), skip_note)
    return {name.decode(errors="surrogatepass"): policies.get(command, ReusePolicy()) for name, command in files}


def _encode_name(name: str) -> bytes:
    """A file name may contain lone surrogates, which SQLite rejects in text."""
    return name.encode(errors="surrogatepass")
