"""Made-up results."""

import json
from pathlib import Path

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
