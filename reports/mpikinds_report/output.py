"""Writes a report to a file or to standard output."""

import sys
from collections.abc import Iterable
from pathlib import Path

from .errors import ResultsError
from .lines import PACKED_RECORDS, RECORDS
from .results import MANIFEST


def write(text: str | Iterable[str], path: Path | None) -> None:
    """A long text comes in pieces."""
    pieces = [text] if isinstance(text, str) else text
    data = (piece.encode("utf-8", "replace") for piece in pieces)
    if path is None:
        sys.stdout.buffer.writelines(data)
        sys.stdout.buffer.flush()
        return
    if path.name in (MANIFEST, RECORDS, PACKED_RECORDS):
        raise ResultsError(f"{path} is the name of a results file; choose another")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(data)
