"""For benchmark.py: times a run, and compares the outcomes of two."""

import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from entries import ROOT

from mpikinds_report.results import load_run
from mpikinds_report.table import columns_of
from mpikinds_report.verdicts import did_not_run

RESULTS = ROOT / "build/benchmark"


class Measured:
    def __init__(self, folder: Path, seconds: float = 0, megabytes: float = 0) -> None:
        self.folder, self.seconds, self.megabytes = folder, seconds, megabytes
        run = load_run(folder)
        self.launches: int = run.manifest["launches"]
        self.ran: dict[str, str] = {}  # the outcome of each case that was launched
        self.in_cases = 0.0
        self.stopped_early = 0
        with (folder / "results.jsonl").open("rb") as lines:
            self.ended_jobs = sum(b'"ended_job": true' in line for line in lines)
        for record in run.records:
            self.stopped_early += record.skip_reason == "stopped-early"
            self.in_cases += record.seconds
            if record.skip_reason != "absent" and not did_not_run(record):
                self.ran[record.id] = record.outcome
        column = columns_of([run])[0]
        is_whole = not (run.manifest["selection"] or run.shard)
        self.statuses = {cell: column.cell(*cell).status for cell in column.planned if is_whole}

    def __str__(self) -> str:
        return (
            f"{len(self.ran)} cases ran in {self.seconds:.1f} s ({self.in_cases:.0f} s in the "
            f"cases) and {self.launches} launches; {self.ended_jobs} ended a job and "
            f"{self.stopped_early} stopped early; the runner took {self.megabytes:.0f} MB"
        )


def peak_megabytes(pid: int) -> float:
    """Of the runner alone: wait4 would give the largest of all its descendants."""
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0


def measure(name: str, runner: Sequence[str | Path], options: Sequence[str]) -> Measured:
    folder = RESULTS / name
    shutil.rmtree(folder, ignore_errors=True)
    started = time.monotonic()
    megabytes = 0.0
    command = [*runner, "run", "-o", folder, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            megabytes = max(megabytes, peak_megabytes(run.pid))
            time.sleep(0.02)
    seconds = time.monotonic() - started
    if run.returncode not in (0, 1):
        raise SystemExit(f"the runner failed with status {run.returncode}")
    return Measured(folder, seconds, megabytes)


def report_differences(title: str, first: Measured, second: Measured) -> None:
    for what, ours, theirs in (
        ("outcomes", first.ran.items(), second.ran.items()),
        ("statuses", first.statuses.items(), second.statuses.items()),
    ):
        one = {str(key): value for key, value in ours}
        other = {str(key): value for key, value in theirs}
        common = sorted(one.keys() & other.keys())
        differing = [key for key in common if one[key] != other[key]]
        if common:
            print(f"{title}: {len(common) - len(differing)} of {len(common)} {what} agree")
        for key in differing:
            print(f"  {key}: {one[key]}, then {other[key]}")
    if second.statuses:
        print(f"  {len(first.ran.keys() ^ second.ran.keys())} cases ran in only one of the two")
