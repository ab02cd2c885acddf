"""Measures the suite's speed, and how well its outcomes repeat. Start it with ci/benchmark."""

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from mpikinds_report.results import Record, load_run
from mpikinds_report.verdicts import did_not_run

SAMPLE = 200
SEED = 1


@dataclass(frozen=True)
class Measured:
    seconds: float
    runner_megabytes: float
    launches: int
    ran: dict[str, Record]  # those that were launched

    def __str__(self) -> str:
        return (
            f"{len(self.ran)} cases ran in {self.seconds:.1f} s and {self.launches} launches; "
            f"the runner's peak memory was {self.runner_megabytes:.0f} MB"
        )


def peak_megabytes(pid: int) -> float:
    """Of the runner alone: wait4 would give the largest of all its descendants."""
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0


def measure(runner: Path, *arguments: str, **settings: str) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(runner), "run", "-o", folder, "--gpu", "emulated-cuda", *arguments]
        started = time.monotonic()
        megabytes = 0.0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | settings) as run:
            while run.poll() is None:
                megabytes = max(megabytes, peak_megabytes(run.pid))
                time.sleep(0.05)
        seconds = time.monotonic() - started
        if run.returncode not in (0, 1):
            raise SystemExit(f"the runner failed with status {run.returncode}")
        results = load_run(Path(folder))
    ran = {r.id: r for r in results.records if r.skip_reason != "absent" and not did_not_run(r)}
    return Measured(seconds, megabytes, results.manifest["launches"], ran)


def report_differences(title: str, first: Measured, second: Measured) -> None:
    common = sorted(first.ran.keys() & second.ran.keys())
    differing = [case for case in common if first.ran[case].outcome != second.ran[case].outcome]
    print(f"{title}: {len(common) - len(differing)} of {len(common)} outcomes agree")
    if len(second.ran) > SAMPLE and (once := first.ran.keys() ^ second.ran.keys()):
        procedures = sorted({case.split("/")[1] for case in once})
        print(f"  {len(once)} cases ran in only one of the two, all of {', '.join(procedures)}")
    for case in differing:
        print(f"  {case}: {first.ran[case].outcome}, then {second.ran[case].outcome}")


def measure_scaling(runner: Path) -> None:
    """The runner alone: a stand-in for the worker reports a pass for any number of cases."""
    stand_in = Path(__file__).with_name("stand_in_worker.c")
    root = Path(__file__).resolve().parents[2]
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "bin")
        programs.mkdir()
        for name in ("mpikinds", "mpikinds-rank"):
            (programs / name).write_bytes(runner.with_name(name).read_bytes())
            (programs / name).chmod(0o755)
        common = runner.parent.parent / "harness/libcommon.a"
        worker = programs / "mpikinds-worker"
        subprocess.run(["cc", "-O2", f"-I{root}", stand_in, common, "-o", worker], check=True)
        for cases in (100_000, 1_000_000):
            options = ["--gpu", "none", "--launcher", "env NP={np} {exe}"]
            result = measure(programs / "mpikinds", *options, STAND_IN_CASES=str(cases))
            print(f"The runner alone: {result}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="default runs to compare")
    parser.add_argument("--only", metavar="GLOB", help="time these cases, and nothing else")
    options, run_options = parser.parse_known_args()  # the rest are the entry's, for --only
    runner = options.runner
    if options.only:
        print(f"{options.only}: {measure(runner, options.only, *run_options)}")
        return

    default = measure(runner, "api/*")
    print(f"Default profile: {default}")
    for _ in range(options.repeats - 1):
        again = measure(runner, "api/*")
        report_differences(f"Again, in {again.seconds:.1f} s", default, again)

    isolated = measure(
        runner, "--isolate", *random.Random(SEED).sample(sorted(default.ran), SAMPLE)
    )
    ratio = (isolated.seconds / len(isolated.ran)) / (default.seconds / len(default.ran))
    print(f"With --isolate: {isolated}; that is {ratio:.0f} times as long for each case")
    report_differences("Batched and isolated", default, isolated)

    off = measure(runner, "api/*", OMPI_MCA_opal_cuda_support="0")
    print(
        f"CUDA off: {off}; that is {off.seconds / default.seconds:.2f} times as long as with it on"
    )
    measure_scaling(runner)


if __name__ == "__main__":
    main()
