"""Checksums of plain data, file contents and directories.

Models, manifests, grade tables and XMI files store these values, so no function may change its result.
"""

import hashlib
from pathlib import Path


def hash_values(*values: object) -> str:
    """Return 16 hexadecimal digits that depend on `ascii(values)`. Sort sets first, since their order varies."""
    return hashlib.blake2b(ascii(values).encode(), digest_size=8).hexdigest()


def hash_content(content: str | bytes, length: int = 64) -> str:
    """Return the first `length` hexadecimal digits of the SHA-256 of `content`. Text is encoded as UTF-8."""
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:length]


def hash_file(path: Path) -> str:
    """Return `hash_content` of the file `path`, without holding the file in memory."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def hash_tree(path: Path) -> str:
    """Return 16 hexadecimal digits that depend on the content of the file `path`, or of all files below it."""
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return hash_content(b"".join(bytes.fromhex(hash_file(file)) for file in paths if file.is_file()), 16)
