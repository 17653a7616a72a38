"""Reading files on disk and inside ZIPs, gzipped or not, with limits on their unpacked size."""

import gzip
import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from cas_pipeline.errors import UserError
from cas_pipeline.io.files import BACKUP_DIRECTORY, UnreadableFileError

MAX_UNPACKED_BYTES = 256 * 2**20
"""The limit for one compressed file."""
MAX_COMPRESSION_RATIO = 200
"""The limit for a ZIP, including nested ones, whose total unpacked size exceeds `MAX_UNPACKED_BYTES`."""
MAX_ZIP_DEPTH = 3
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Location:
    """A file, or a member of a ZIP."""

    file: Path
    members: tuple[str, ...] = ()
    """If `file` is a ZIP, the name of a member; if that is a ZIP too, the name of one of its members; and so on."""

    def __fspath__(self) -> str:
        return "/".join([str(self.file), *self.members])

    __str__ = __fspath__

    @property
    def name(self) -> str:
        return PurePosixPath(self.members[-1]).name if self.members else self.file.name

    @property
    def container(self) -> Location:
        return Location(self.file, self.members[:-1])

    def join_member(self, name: str) -> Location:
        return Location(self.file, (*self.members, name))

    def get_unpacked_parts(self) -> list[str]:
        """Return the path of a member below its outermost ZIP, with each inner ZIP as a directory of its stem."""
        directories = (inner_zip[: -len(".zip")] for inner_zip in self.members[:-1])
        return split_member_path("/".join([*directories, self.members[-1]]))

    def get_size(self) -> int:
        """Return the size in bytes, which for a gzipped file is the packed size, or 0 if the file is unreadable."""
        try:
            if self.members:
                return self.container.open_archive().getinfo(self.members[-1]).file_size
            return self.file.stat().st_size
        except OSError, UserError:
            return 0

    def read_bytes(self, max_bytes: int | None = None) -> bytes:
        """Return the unpacked content, or its first `max_bytes` bytes."""
        with self._convert_errors(), self._open_stream() as stream:
            is_gzipped = stream.peek(2)[:2] == _GZIP_MAGIC  # type: ignore[attr-defined]
            if not (is_gzipped or self.members):
                return stream.read(-1 if max_bytes is None else max_bytes)
            data = (gzip.GzipFile(fileobj=stream) if is_gzipped else stream).read(max_bytes or MAX_UNPACKED_BYTES + 1)
        self._check_size(len(data))
        return data

    def open_archive(self) -> ZipFile:
        """Return this file as a ZIP. The most recent ones stay open, since opening reads the whole member list."""
        with self._convert_errors():
            status = self.file.stat()
            # The process id keeps a forked worker from sharing the file position of its parent.
            return _open_cached_archive(self, status.st_mtime_ns, status.st_size, os.getpid())

    def list_members(self) -> list[Location]:
        """Return the files in this ZIP and in nested ZIPs, sorted, without hidden ones."""
        members = []
        with self._convert_errors():
            remaining_bytes = max(MAX_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * self.file.stat().st_size)
        for location, info in self._walk_members():
            if (remaining_bytes := remaining_bytes - info.file_size) < 0:
                remedy = "If you trust it, unpack it yourself."
                message = t"This ZIP unpacks to over {MAX_COMPRESSION_RATIO} times its size."
                raise UserError(message, self, code="compression-ratio-exceeded", remedy=remedy)
            if not is_zip(location.name):
                members.append(location)
        return members

    def _open_stream(self) -> IO[bytes]:
        if not self.members:
            return self.file.open("rb")
        archive = self.container.open_archive()
        self._check_size(archive.getinfo(self.members[-1]).file_size)
        return archive.open(self.members[-1])

    def _check_size(self, byte_count: int) -> None:
        if byte_count > MAX_UNPACKED_BYTES:
            megabytes = MAX_UNPACKED_BYTES >> 20
            message = t"This unpacks to over {megabytes} MB. If you trust it, unpack it yourself."
            raise UserError(message, self, code="unpacked-size-exceeded")

    def _walk_members(self) -> Iterator[tuple[Location, ZipInfo]]:
        if len(self.members) >= MAX_ZIP_DEPTH:
            message = t"ZIPs are nested more than {MAX_ZIP_DEPTH} deep here. Unpack the outer ones."
            raise UserError(message, self, code="zip-depth-exceeded")
        infos = {info.filename: info for info in self.open_archive().infolist() if not info.filename.endswith("/")}
        for name in sorted(infos, key=split_member_path):
            if not any(map(is_hidden, split_member_path(name))):
                yield (member := self.join_member(name)), infos[name]
                if is_zip(name):
                    yield from member._walk_members()

    @contextmanager
    def _convert_errors(self) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, KeyError) as error:
            cause = str(error)
            message = t"This cannot be unpacked: {cause}. Copy or export it again."
            raise UserError(message, self, code="damaged-archive") from None
        except RuntimeError:
            message = t"This is encrypted, or uses an unsupported compression method. Unpack it yourself."
            raise UserError(message, self, code="unsupported-archive") from None
        except OSError as error:
            raise UnreadableFileError(error, self) from None


@lru_cache(maxsize=2 * MAX_ZIP_DEPTH)
def _open_cached_archive(location: Location, *_cache_key: int) -> ZipFile:
    return ZipFile(BytesIO(location.read_bytes()) if location.members else location.file)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", BACKUP_DIRECTORY)


def split_member_path(member: str) -> list[str]:
    """Return the components of a member's path, without any that could escape the directory it is extracted to."""
    return [part.replace(":", "_") for part in member.replace("\\", "/").split("/") if part not in ("", ".", "..")]
