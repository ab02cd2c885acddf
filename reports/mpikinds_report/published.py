"""The results that come with the package, and how they are packed."""

import json
import lzma
import re
from pathlib import Path
from typing import Any

from .results import (
    MANIFEST,
    PACKED_RECORDS,
    RECORDS,
    ResultsError,
    library_name,
    load_manifest,
    load_run,
    record_lines,
    records_path,
)
from .table import name_of
from .upgrade import without_folders

FOLDER = Path(__file__).with_name("published")


def folders() -> list[Path]:
    return sorted(path.parent for path in FOLDER.glob(f"*/{MANIFEST}"))


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9.]", "", name.lower())


def find(name: str) -> Path:
    """By a column's title, or by library and version if only one column has them."""
    manifests = {folder: load_manifest(folder) for folder in folders()}
    titles = {folder: name_of(manifest) for folder, manifest in manifests.items()}
    found = [folder for folder, title in titles.items() if _key(title) == _key(name)] or [
        folder
        for folder, manifest in manifests.items()
        if _key(library_name(manifest["library"])) == _key(name)
    ]
    if len(found) != 1:
        choices = "; ".join(titles[folder] for folder in found or titles)
        raise ResultsError(
            f"'{name}' names {'several' if found else 'no'} published columns; choose from: "
            f"{choices}"
        )
    return found[0]


def _column_of(manifest: dict[str, Any]) -> tuple[str, str]:
    """A newer version of the library may replace a column."""
    return re.sub(r" \d[^,]*", "", name_of(manifest)), manifest["evidence"]


def pack(source: Path, target: Path) -> None:
    """Leaves out the logs, the journal, and the times, which would not compress."""
    manifest = load_run(source).manifest
    if not manifest["complete"]:
        raise ResultsError(f"the run in {source} is unfinished; finish it with --resume")
    if (target / RECORDS).exists() or source.resolve() == target.resolve():
        raise ResultsError(f"{target} holds results of its own; name another folder")
    if (target / MANIFEST).exists() and _column_of(load_manifest(target)) != _column_of(manifest):
        raise ResultsError(f"{target} holds another column; remove it, or use another name")
    records = [
        json.loads(line) | {"seconds": 0} for _, line in record_lines(records_path(source), True)
    ]
    for record in records:
        record["message"] = without_folders(record["message"])
    text = "".join(
        json.dumps(record, separators=(",", ":")) + "\n"
        for record in sorted(records, key=lambda record: record["id"])
    )
    target.mkdir(parents=True, exist_ok=True)
    (target / PACKED_RECORDS).write_bytes(lzma.compress(text.encode()))
    (target / MANIFEST).write_text(json.dumps(manifest, indent=0) + "\n")
