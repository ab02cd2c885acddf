"""Reads the lines of a plain or packed file of records, within the limits of the format."""

import io
import lzma
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import IO

from .errors import ResultsError
from .packed_index import Stream, streams_of

RECORDS, PACKED_RECORDS = "results.jsonl", "results.jsonl.xz"
MAX_LINE_LENGTH = 1 << 20
MAX_LINES = 5_000_000
MAX_BYTES = 4 << 30
MAX_BYTES_WITHOUT_INDEX = 512 << 20  # when unpacked
BLOCK_BYTES = 128 << 10  # which stays in the processor's cache while it is searched
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
RUNTIME_COPIES = b'"runtime_copies"'


class Lines:
    """The numbered lines of a folder's records.

    With a procedure, whole lines that are not about it are only counted.
    """

    def __init__(self, folder: Path, complete: bool, procedure: str | None = None) -> None:
        self._is_packed = (folder / PACKED_RECORDS).exists() and not (folder / RECORDS).exists()
        self.path = folder / (PACKED_RECORDS if self._is_packed else RECORDS)
        self.records = 0  # so far, with those that were only counted
        self.calls_runtime = False
        self._complete = complete
        self._procedure = procedure
        self._number = 0

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        self.records = self._number = 0
        try:
            with self.path.open("rb") as file:
                if not self._is_packed:
                    yield from self._lines(file, MAX_BYTES)
                elif streams := streams_of(self.path):
                    yield from self._indexed_lines(file, streams)
                else:
                    yield from self._unpacked_lines(file, MAX_BYTES_WITHOUT_INDEX)
        except OSError as error:
            raise ResultsError(f"cannot read {self.path}: {error.strerror}") from error
        except (lzma.LZMAError, EOFError) as error:
            raise ResultsError(f"{self.path}:{self._number + 1}: {error}") from error

    def _indexed_lines(self, file: IO[bytes], streams: list[Stream]) -> Iterator[tuple[int, bytes]]:
        if not self._procedure:
            yield from self._unpacked_lines(file, MAX_BYTES)
            return
        for stream in streams:
            packed = file.read(stream.size)
            if self._procedure in stream.procedures:
                yield from self._unpacked_lines(io.BytesIO(packed), MAX_BYTES)
            else:
                self._number += stream.records
                self.records += stream.records
                self.calls_runtime |= stream.calls_runtime

    def _unpacked_lines(self, packed: IO[bytes], max_bytes: int) -> Iterator[tuple[int, bytes]]:
        with lzma.open(packed) as file:
            yield from self._lines(file, max_bytes)

    def _lines(self, file: io.BufferedIOBase, max_bytes: int) -> Iterator[tuple[int, bytes]]:
        wanted = f'"{self._procedure}"'.encode("utf-8", "replace") if self._procedure else b""
        while block := file.read(BLOCK_BYTES) + file.readline(MAX_LINE_LENGTH):
            if file.tell() > max_bytes:
                raise ResultsError(
                    f"{self.path} holds more than the limit of {max_bytes >> 20} MiB of text"
                )
            block = block if self._number else block.removeprefix(BYTE_ORDER_MARK)
            lines = io.BytesIO(block).readlines() or [b"\n"]
            first = self._number + 1
            self._number += len(lines)
            if len(lines[-1]) >= MAX_LINE_LENGTH or self._number > MAX_LINES:
                raise ResultsError(
                    f"{self.path}:{min(self._number, MAX_LINES + 1)}: "
                    f"past the limit of {MAX_LINES} lines of 1 MiB"
                )
            self.calls_runtime = self.calls_runtime or RUNTIME_COPIES in block
            # Most blocks need no loop in Python. Searching backwards is the faster way.
            if block.rfind(wanted) < 0 and all(map(bytes.endswith, lines, repeat(b"}\n"))):
                self.records += len(lines)
                continue
            for number, line in enumerate(lines, first):
                # The last line of a killed run may be torn.
                if line.isspace() or not (self._complete or line.endswith(b"\n")):
                    continue
                self.records += 1
                if wanted in line or not line.endswith(b"}\n"):
                    yield number, _clean(line)


def _clean(line: bytes) -> bytes:
    """As UTF-8, whatever a library printed, and with its newline."""
    line = line if line.isascii() else line.decode("utf-8", "replace").encode()
    return line if line.endswith(b"\n") else line + b"\n"
