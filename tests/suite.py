"""Drives the builds that ci/test makes."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
RUNNERS = {
    "mpich-5": BUILD / "mpich-5/bin/mpikinds-sanitized",
    "mpich-5-network": BUILD / "mpich-5/bin/mpikinds",
    "mpich-4": BUILD / "mpich-4/bin/mpikinds",
    "openmpi-5-ob1": BUILD / "openmpi-5/bin/mpikinds",
    "openmpi-5-ucx": BUILD / "openmpi-5/bin/mpikinds",
    "openmpi-4": BUILD / "openmpi-4/bin/mpikinds",
    "mvapich-4": BUILD / "mvapich-4/bin/mpikinds",
}
# A distinct status, so that a sanitizer's report is not taken for a failed case.
SANITIZERS = {
    "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99",
}


def command(*arguments, library="mpich-5", fault=None, **variables):
    variables |= SANITIZERS
    if fault:
        variables |= {"PLANTED_FAULT": fault, "LD_PRELOAD": BUILD / "mpich-5/tests/libplanted.so"}
    settings = [f"{name}={value}" for name, value in variables.items()]
    return [ROOT / "ci/with", library, *settings, RUNNERS[library], *arguments]


def mpikinds(*arguments, **how):
    return subprocess.run(
        command(*arguments, **how), capture_output=True, text=True, errors="replace", timeout=600
    )


def records_in(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


@dataclass
class Finished:
    status: int
    output: str
    folder: Path

    @property
    def records(self):
        return {record["id"]: record for record in records_in(self.folder)}

    @property
    def outcomes(self):
        return {record["id"]: record["outcome"] for record in records_in(self.folder)}

    @property
    def manifest(self):
        return json.loads((self.folder / "run.json").read_text())


def run(folder, *arguments, gpu="none", **how):
    process = mpikinds("run", "-o", folder, "--gpu", gpu, *arguments, **how)
    assert process.returncode != 99, process.stderr
    return Finished(process.returncode, process.stdout + process.stderr, folder)


def processes_with(marker):
    """The live processes whose environment has this text."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if marker.encode() in (folder / "environ").read_bytes():
                found.append((folder / "exe").readlink().name)
        except OSError:
            continue
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
