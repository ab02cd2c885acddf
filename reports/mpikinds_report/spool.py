"""Sorts lines into groups. What does not fit a small buffer goes to a temporary file."""

import os
import weakref
import zlib
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import IO, Generic, TypeVar

from .errors import ResultsError

Key = TypeVar("Key", bound=Hashable)

BUFFER_BYTES = 4 << 20


class Spool(Generic[Key]):
    def __init__(self) -> None:
        self._buffers: dict[Key, list[bytes]] = defaultdict(list)
        self._buffered = 0
        self._pieces: dict[Key, list[tuple[int, int]]] = defaultdict(list)  # size and offset

    @cached_property
    def _file(self) -> IO[bytes]:
        from tempfile import TemporaryFile  # which a query never needs

        file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def add(self, key: Key, line: bytes) -> None:
        self._buffers[key].append(line)
        self._buffered += len(line)
        if self._buffered > BUFFER_BYTES:
            self._flush()

    def finish(self) -> None:
        """Frees the buffer of a large spool, as a report may have many of them."""
        if self._pieces:
            self._flush()

    def _flush(self) -> None:
        try:
            for key, lines in self._buffers.items():
                piece = zlib.compress(b"".join(lines), 1)
                self._pieces[key].append((len(piece), self._file.tell()))
                self._file.write(piece)
            self._file.flush()
        except OSError as error:
            raise ResultsError(
                f"cannot write a temporary file: {error.strerror}; set TMPDIR to another folder"
            ) from error
        self._buffers.clear()
        self._buffered = 0

    def text(self, key: Key) -> bytes:
        """The group's lines, in the order in which they came."""
        stored = (os.pread(self._file.fileno(), *piece) for piece in self._pieces.get(key, ()))
        return b"".join([*map(zlib.decompress, stored), *self._buffers.get(key, ())])
