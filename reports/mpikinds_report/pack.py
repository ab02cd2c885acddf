"""Makes a compact copy of a run."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import ResultsError
from .lines import PACKED_RECORDS, RECORDS, RUNTIME_COPIES
from .packed_index import INDEX, Stream, write_index
from .results import MANIFEST, Run, load_manifest, load_run
from .staging import staged
from .table import name_of
from .upgrade import without_folders

# Larger streams compress better, and a query unpacks one or two.
STREAM_BYTES = 2 << 20


def _column_of(manifest: dict[str, Any]) -> tuple[str, str]:
    """A newer version of the library may replace a column."""
    return re.sub(r" \d[^,]*", "", name_of(manifest)), manifest["evidence"]


def _texts(run: Run) -> Iterator[tuple[bytearray, set[str]]]:
    """The text of each stream, and the procedures that have a cell in it."""
    encode = json.JSONEncoder(separators=(",", ":")).encode
    text, procedures = bytearray(), set[str]()
    for subject in run.records.subjects:
        for line in run.records.lines_of_subject(subject):
            if len(text) >= STREAM_BYTES:
                yield text, procedures
                text, procedures = bytearray(), set()
            record = json.loads(line)
            record |= {"seconds": 0, "message": without_folders(record["message"])}
            text += encode(record).encode() + b"\n"
            if record["procedure"] and not record["clause"]:
                procedures.add(record["procedure"])
    yield text, procedures


def pack(source: Path, target: Path) -> None:
    """Leaves out the logs, the journal, and the times, which would not compress."""
    run = load_run(source)
    # Time on a GPU can run out, and what it gave cannot be had again at will.
    if run.shard or run.manifest["evidence"] != "hardware":
        run.require_whole()
    if (target / RECORDS).exists() or source.resolve() == target.resolve():
        raise ResultsError(f"{target} holds results of its own; name another folder")
    if (target / MANIFEST).exists():
        if _column_of(load_manifest(target)) != _column_of(run.manifest):
            raise ResultsError(f"{target} holds another column; remove it, or use another name")
    elif (target / INDEX).exists():
        raise ResultsError(f"{target} has an {INDEX} of its own; name another folder")
    with staged(target) as folder:
        streams = []
        with (folder / PACKED_RECORDS).open("wb") as file:
            for text, procedures in _texts(run):
                size = file.write(lzma.compress(text))
                streams.append(
                    Stream(size, text.count(b"\n"), sorted(procedures), RUNTIME_COPIES in text)
                )
        write_index(folder / PACKED_RECORDS, streams)
        (folder / MANIFEST).write_text(json.dumps(run.manifest, indent=0) + "\n")
