"""Made-up results."""

import json
from pathlib import Path

from mpikinds_report.results import load_manifest

STORED = Path(__file__).parent / "format-1"
HOSTILE = "<script>x</script> | *a* [b](http://c) `d` _e_ \x1b[2J &amp;"


def case(outcome="pass", moves_data=True, fields=None, **variant):
    return {"outcome": outcome, "moves_data": moves_data, "variant": variant} | (fields or {})


def skipped(reason, **fields):
    return case("skipped", fields={"skip_reason": reason, **fields})


def write_run(folder, cases, planned=None, **changes):
    manifest = json.loads((STORED / "run.json").read_text())
    cell = {"procedure": "MPI_Send", "memory": "cuda:device", "clause": None}
    manifest["cells"] = [cell | {"cases": planned or len(cases)}]
    manifest["selection"] = [f"api/MPI_Send/cuda:device/{n}" for n in range(len(cases))]
    manifest["profile"] = "default"
    common = cell | {
        "required": False,
        "profile": "quick",
        "seconds": 0,
        "conditions": [],
        "message": "",
    }
    folder.mkdir(exist_ok=True)
    (folder / "run.json").write_text(json.dumps(manifest | changes))
    (folder / "results.jsonl").write_text(
        "".join(
            json.dumps(common | {"id": f"api/MPI_Send/cuda:device/{n}"} | one) + "\n"
            for n, one in enumerate(cases)
        )
    )
    return folder


def split(source, parent, count):
    """Makes the shards of a run, as `mpikinds run --shard` would. Cells take turns."""
    manifest = load_manifest(source)
    cells, lines = {}, [[] for _ in range(count)]
    for line in (source / "results.jsonl").read_text().splitlines(keepends=True):
        record = json.loads(line)
        cell = record["procedure"], record["memory"], record["clause"]
        lines[cells.setdefault(cell, len(cells)) % count].append(line)
    folders = [parent / f"shard-{number}" for number in range(1, count + 1)]
    for number, (folder, own) in enumerate(zip(folders, lines, strict=True), 1):
        folder.mkdir(parents=True)
        (folder / "results.jsonl").write_text("".join(own))
        members = {"shard": f"{number}/{count}", "jobs": number, "selected": len(own), "unmet": []}
        (folder / "run.json").write_text(json.dumps(manifest | members))
    return folders


def change(folder, **members):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | members))
