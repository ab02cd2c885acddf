"""Makes one run from the shards of `mpikinds run --shard I/N`."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from .errors import ResultsError
from .lines import PACKED_RECORDS, RECORDS, Lines
from .requirements import Tally
from .results import MANIFEST, checked_records, load_manifest
from .staging import staged

LOGS = "logs"
JOURNAL = "attempts.jsonl"
MAX_SHOWN = 300
MAX_MISSING_NAMED = 1000
# What --resume compares (must_match in harness/runner/results/manifest.c), and three more.
MUST_MATCH = {
    "suite_version": "another version of mpikinds",
    "library": "another MPI",
    "library_build": "another build of the MPI",
    "evidence": "another --gpu",
    "gpu": "another GPU or driver",
    "placement": "ranks that were placed differently",
    "profile": "another --profile",
    "selection": "other globs",
    "memory": "another --memory",
    "selection_digest": "other cases",
    "require": "another --require",
    "timeout": "another --timeout",
    "isolate": "another --isolate",
    "fatal_access": "another --fatal-access",
    "launcher": "another --launcher",
    "environment": "another environment",
    "request": "a launcher that took another request for memory kinds",
    "claims": "a library that claimed other support",
    "gpu_switch": "a library whose GPU support was switched differently",
    "label": "another --label",
    "required_kinds": "other required kinds",
    "cells": "other cells",
}


class Shard:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        if not manifest.get("shard"):
            raise ResultsError(f"{folder} is no shard: it was run without --shard")
        self.folder = folder
        self.name: str = manifest["shard"]
        self.number, self.count = map(int, self.name.split("/"))
        if self.number > self.count:
            raise ResultsError(f"{folder / MANIFEST}: there is no shard {self.name}")
        # The cells are most of a manifest, and there may be hundreds of shards.
        self.manifest: dict[str, Any] = {**manifest, "cells": None}


def _difference(ours: object, theirs: object) -> tuple[str, str]:
    """Of a long list or object, only the parts that differ."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        same = [key for key in ours if key in theirs and ours[key] == theirs[key]]
        ours, theirs = ({k: v for k, v in one.items() if k not in same} for one in (ours, theirs))
    elif isinstance(ours, list) and isinstance(theirs, list):
        pairs = enumerate(zip(ours, theirs, strict=False))
        start = next((n for n, (a, b) in pairs if a != b), min(len(ours), len(theirs)))
        ours, theirs = ours[start:], theirs[start:]
    return json.dumps(ours)[:MAX_SHOWN], json.dumps(theirs)[:MAX_SHOWN]


def _load(folders: Sequence[Path], first: dict[str, Any]) -> list[Shard]:
    shards: list[Shard] = []
    for folder in folders:
        manifest = load_manifest(folder)
        shards.append(shard := Shard(folder, manifest))
        if shard.count != shards[0].count:
            raise ResultsError(
                f"{folder} is shard {shard.name} and {folders[0]} is shard {shards[0].name}, so "
                "they are parts of different runs"
            )
        for member, difference in MUST_MATCH.items():
            if manifest.get(member) != first.get(member):
                ours, theirs = _difference(manifest.get(member), first.get(member))
                raise ResultsError(
                    f"{folder} was made with {difference}: its {member} has {ours}, where "
                    f"{folders[0]} has {theirs}"
                )
    return sorted(shards, key=lambda shard: shard.number)


def _gaps(shards: Sequence[Shard]) -> Iterator[str]:
    count = shards[0].count
    folders: dict[int, list[str]] = defaultdict(list)
    for shard in shards:
        folders[shard.number].append(str(shard.folder))
    missing = (number for number in range(1, count + 1) if number not in folders)
    for number in islice(missing, MAX_MISSING_NAMED):
        yield f"shard {number}/{count} is missing"
    for number, names in folders.items():
        if len(names) > 1:
            yield f"shard {number}/{count} is repeated, in {' and '.join(names)}"
    for shard in shards:
        if not shard.manifest["complete"]:
            yield f"shard {shard.name} in {shard.folder} is unfinished (finish it with --resume)"


def _join_records(shards: Sequence[Shard], path: Path) -> Tally:
    tally = Tally()
    sources = [(Lines(shard.folder, complete=True), shard.manifest) for shard in shards]
    with path.open("wb") as file:
        for line, record in checked_records(sources):
            file.write(line)
            tally.add(record)
    return tally


def _join_logs(shards: Sequence[Shard], folder: Path) -> None:
    """Cells in different shards may have logs of the same name."""
    for shard in shards:
        for path in sorted(shard.folder.glob(f"{LOGS}/*")):
            # A link could bring in any file of this machine.
            if path.is_file() and not path.is_symlink():
                folder.mkdir(exist_ok=True)
                with path.open("rb") as log, (folder / path.name).open("ab") as joined:
                    shutil.copyfileobj(log, joined)


def _totals(shards: Sequence[Shard]) -> dict[str, Any]:
    manifests = [shard.manifest for shard in shards]
    return {
        "shard": None,
        "jobs": max(one.get("jobs", 1) for one in manifests),
        "selected": sum(one["selected"] for one in manifests),
        "launches": sum(one["launches"] for one in manifests),
        "seconds": round(sum(one.get("seconds", 0) for one in manifests), 1),
        "unmodelled": sorted({call for one in manifests for call in one.get("unmodelled", [])}),
    }


def merge(folders: Sequence[Path], target: Path) -> None:
    for name in (MANIFEST, RECORDS, PACKED_RECORDS, JOURNAL, LOGS):
        if (target / name).exists():
            raise ResultsError(f"{target} already holds results ({name}); name another folder")
    first = load_manifest(folders[0])
    shards = _load(folders, first)
    if gaps := list(_gaps(shards)):
        raise ResultsError(f"cannot merge: {'; '.join(gaps)}")
    manifest = shards[0].manifest | _totals(shards) | {"cells": first["cells"]}
    with staged(target) as folder:
        manifest["unmet"] = _join_records(shards, folder / RECORDS).unmet(manifest)
        _join_logs(shards, folder / LOGS)
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
