"""The text form of provenance. It is compact because it is part of every file.

`steps` is the version digit followed by the Base64 of a raw Deflate stream, which uses that version's preset
dictionary. Versions 2 to 4 differ only in these files, which must not change. The stream is a JSON array of the
layers, the signatures, the layers with tombstones, and the settings checksums.

`hashes` has a semicolon-separated segment for each signature, then one of originals and one of tombstones. A
signature's segment has a comma-separated fingerprint group for each type layer, then two lists of indices into all the
stored fingerprints: the filled and the overwritten structures. The originals are one group with an entry for each index
in those lists: `encode_offsets` of the structure, and its content fingerprint before the first edit.
"""

import json
import math
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from cas_pipeline.cas.layer import Layer
from cas_pipeline.cas.provenance.fingerprints import CONTENT_LENGTH, LINK_LENGTH, NO_LINKS
from cas_pipeline.cas.provenance.records import Author, Signature

FORMAT_VERSION = "4"
MAX_TABLE_BYTES = 10_000_000
MIN_CONTENT_LENGTH = 4
_FLAG_COUNT = 4
_FALSE_MATCH_BITS = 17
"""Fingerprints have this many bits more than the size of their layer, up to the 32 of the checksum."""


class TableRow(NamedTuple):
    signature: Signature
    stale_layers: frozenset[Layer]
    needs_rerun: bool
    is_output_edited: bool
    destructive: bool
    locked: bool


@cache
def _read_dictionary(version: str) -> bytes:
    if version not in ("2", "3", FORMAT_VERSION):
        raise ValueError(f"There is no dictionary for the format version {version!r}.")
    return files(__package__).joinpath(f"dictionary-{version}.txt").read_bytes()


def format_table(rows: Sequence[TableRow], tombstone_layers: Sequence[Layer]) -> bytes:
    """Return the uncompressed JSON of `steps`."""
    used_layers = {layer for row in rows for layer in (*row.signature.writes, *row.signature.reads, *row.stale_layers)}
    indices = {layer: index for index, layer in enumerate(sorted(used_layers.union(tombstone_layers)))}

    def index_layers(layers: Iterable[Layer]) -> list[int]:
        return [indices[layer] for layer in layers]

    records = [
        [
            *(signature.author, signature.engine, signature.pipeline, signature.key, signature.parameters),
            *(index_layers(signature.writes), index_layers(signature.reads)),
            *(index_layers(sorted(stale)), sum(flag << bit for bit, flag in enumerate(flags))),
        ]
        for signature, stale, *flags in rows
    ]
    # The settings come last, because they change with each release and would interrupt dictionary matches.
    settings = " ".join(row.signature.settings for row in rows)
    deleted = index_layers(tombstone_layers)
    table = [[[layer.view, layer.name] for layer in indices], records, deleted, settings]
    return json.dumps(table, separators=(",", ":")).encode()


@lru_cache(maxsize=256)
def encode_table(rows: tuple[TableRow, ...], tombstone_layers: tuple[Layer, ...]) -> str:
    compressor = zlib.compressobj(9, wbits=-zlib.MAX_WBITS, zdict=_read_dictionary(FORMAT_VERSION))
    compressed = compressor.compress(format_table(rows, tombstone_layers)) + compressor.flush()
    return FORMAT_VERSION + b64encode(compressed, padded=False).decode()


@lru_cache(maxsize=256)
def decode_table(text: str) -> tuple[list[TableRow], list[Layer]]:
    """Invert `encode_table`. Damaged text raises ValueError, TypeError, LookupError or zlib.error."""
    decompressor = zlib.decompressobj(-zlib.MAX_WBITS, zdict=_read_dictionary(text[:1]))
    table = decompressor.decompress(b64decode(text[1:], padded=False), MAX_TABLE_BYTES)
    names, records, deleted, settings = json.loads(table)
    layers = [Layer.parse(str(view), str(name)) for view, name in names]
    rows = []
    for (author, *fields, writes, reads, stale, flags), checksum in zip(records, settings.split(" "), strict=True):
        writes, reads, stale = (tuple(layers[index] for index in indices) for indices in (writes, reads, stale))
        engine, pipeline, key, parameters = map(str, fields)
        signature = Signature(Author(author), writes, reads, engine, pipeline, key, parameters, checksum)
        rows.append(TableRow(signature, frozenset(stale), *(bool(flags >> bit & 1) for bit in range(_FLAG_COUNT))))
    return rows, [layers[index] for index in deleted]


def encode_group(fingerprints: Sequence[str], layer_size: int) -> str:
    """Return a digit for the stored width, then the truncated fingerprints. Link parts are omitted if none has one."""
    if not fingerprints:
        return ""
    content_length = _get_content_length(layer_size)
    has_links = "".join(fingerprints).count(NO_LINKS) < len(fingerprints)
    start, end = 0 if has_links else LINK_LENGTH, LINK_LENGTH + content_length
    width_digit = content_length - MIN_CONTENT_LENGTH + 3 * has_links
    return str(width_digit) + "".join([fingerprint[start:end] for fingerprint in fingerprints])


@lru_cache(maxsize=1024)
def _get_content_length(layer_size: int) -> int:
    return min(max(math.ceil((layer_size.bit_length() + _FALSE_MATCH_BITS) / 6), MIN_CONTENT_LENGTH), CONTENT_LENGTH)


def decode_group(text: str) -> list[str]:
    """Return the fingerprint prefixes of a group, all of one length."""
    if not text:
        return []
    has_links, extra_length = divmod(int(text[0]), 3)
    width, prefix = MIN_CONTENT_LENGTH + extra_length + LINK_LENGTH * has_links, "" if has_links else NO_LINKS
    if (len(text) - 1) % width:
        raise ValueError("a fingerprint is truncated")
    return [prefix + text[start : start + width] for start in range(1, len(text), width)]


def encode_offsets(structure: object) -> str:
    """Return `LINK_LENGTH` characters with the lowest nine bits of each offset, which locate a correction."""
    bits = getattr(structure, "begin", 0) % 512 * 512 + getattr(structure, "end", 0) % 512
    return b64encode((bits << 6).to_bytes(3)).decode()[:LINK_LENGTH]


def decode_offsets(text: str) -> tuple[int, int]:
    return divmod(int.from_bytes(b64decode(text[:LINK_LENGTH] + "A")) >> 6, 512)


def encode_indices(indices: Iterable[int]) -> str:
    """Return runs of consecutive indices, as in "3-7.9"."""
    groups = groupby(enumerate(sorted(indices)), lambda pair: pair[1] - pair[0])
    runs = ([index for _, index in group] for _, group in groups)
    return ".".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def decode_indices(text: str) -> Iterator[slice]:
    for run in filter(None, text.split(".")):
        first, _, last = run.partition("-")
        yield slice(int(first), int(last or first) + 1)
