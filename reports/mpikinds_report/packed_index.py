"""The index of packed records, with which a query unpacks only the streams that it needs."""

import zlib
from pathlib import Path

import msgspec

INDEX = "index.json"
MAX_INDEX_LENGTH = 16 << 20


class Stream(msgspec.Struct):
    """One of the xz streams that make up the file. Each has whole lines."""

    size: int  # packed
    records: int
    procedures: list[str]  # those with a cell of the table in it
    calls_runtime: bool


class Index(msgspec.Struct):
    checksum: int
    streams: list[Stream]


def _checksum(packed: Path, streams: list[Stream]) -> int:
    """Of the file and of its description, so that damage to any byte of either shows."""
    checksum = zlib.crc32(msgspec.json.encode(streams))
    with packed.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def write_index(packed: Path, streams: list[Stream]) -> None:
    index = Index(_checksum(packed, streams), streams)
    packed.with_name(INDEX).write_bytes(msgspec.json.encode(index) + b"\n")


def streams_of(packed: Path) -> list[Stream] | None:
    """None unless the index is that of this very file, which must then be read whole."""
    try:
        with packed.with_name(INDEX).open("rb") as file:
            index = msgspec.json.decode(file.read(MAX_INDEX_LENGTH), type=Index)
        return index.streams if index.checksum == _checksum(packed, index.streams) else None
    except (OSError, ValueError, RecursionError):
        return None
