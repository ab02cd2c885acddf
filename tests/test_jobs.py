"""Jobs at once, shards, and the difference between a slow case and one that hangs."""

import os
import uuid
from collections import Counter

import pytest
from suite import (
    Finished,
    launcher_of,
    mpikinds,
    processes_with,
    run,
    script,
    start,
    wait_until,
)

ONE = "api/MPI_Allgather/system/int,n=1,np=2"
CASES = ["api/MPI_All*/system/*np=[12]*", "api/MPI_Send*/cuda:device/*n=1,np=2*", "!*_init*"]
HOW = {"gpu": "emulated-cuda", "fault": "crash"}


def statuses(finished):
    return {cell: finished.column.cell(*cell).status for cell in finished.column.planned}


@pytest.fixture(scope="module")
def one_job(tmp_path_factory):
    finished = run(tmp_path_factory.mktemp("one-job"), *CASES, **HOW)
    assert {"pass", "crash", "skipped", "host-access"} <= set(finished.outcomes.values())
    return finished


def test_eight_jobs_give_the_results_of_one(tmp_path, one_job):
    eight = run(tmp_path, *CASES, "--jobs", "8", **HOW)
    assert (eight.status, eight.manifest["jobs"]) == (one_job.status, 8)
    assert len({attempt.get("slot") for attempt in eight.attempts}) > 2
    assert eight.outcomes == one_job.outcomes
    assert statuses(eight) == statuses(one_job)


def test_merged_shards_give_the_results_of_a_whole_run(tmp_path, one_job, report):
    shards = [run(tmp_path / n, *CASES, "--shard", f"{n}/3", **HOW) for n in "123"]
    cells = [{case.rpartition("/")[0] for case in shard.records} for shard in shards]
    assert sum(map(len, cells)) == len(set.union(*cells))
    assert report("merge", *(shard.folder for shard in shards), "-o", tmp_path / "all")[0] == 0
    merged = Finished(0, "", tmp_path / "all")
    assert merged.outcomes == one_job.outcomes
    assert statuses(merged) == statuses(one_job)

    refused = run(tmp_path / "1", *CASES, "--shard", "2/3", "--resume", **HOW)
    assert (refused.status, "another --shard" in refused.output) == (2, True)


def test_a_required_kind_without_evidence_shows_once_the_shards_are_merged(tmp_path, report):
    cases = [ONE, ONE.replace("system", "cuda:device"), "--require", "cuda"]
    how = {"gpu": "emulated-cuda", "fault": "device-kernel"}
    whole = run(tmp_path / "whole", *cases, **how)
    shards = [run(tmp_path / n, *cases, "--shard", f"{n}/3", **how) for n in "123"]
    assert [shard.status for shard in shards] == [0, 2, 0]  # the last has no case
    assert report("merge", *(shard.folder for shard in shards), "-o", tmp_path / "all")[0] == 0
    assert Finished(0, "", tmp_path / "all").manifest["unmet"] == whole.manifest["unmet"] != []


def test_no_rank_of_eight_jobs_outlives_a_killed_runner_and_no_case_is_lost(tmp_path):
    marker = uuid.uuid4().hex
    options = ["api/MPI_[AB]*/system/double,*n=1,np=2", "--isolate", "--jobs", "8", "--resume"]
    how = {"fault": "stall-on-marker", "PLANTED_MARKER": tmp_path / "stall", "MARKER": marker}
    journal = tmp_path / "r/attempts.jsonl"
    with start(tmp_path / "r", *options, **how) as runner:
        wait_until(lambda: journal.exists() and journal.read_text().count("\n") > 6)
        (tmp_path / "stall").touch()
        wait_until(lambda: processes_with(marker).count("mpikinds-worker") >= 16)
        runner.kill()
    wait_until(lambda: not processes_with(marker))

    (tmp_path / "stall").unlink()
    resumed = run(tmp_path / "r", *options, **how)
    assert (resumed.status, set(resumed.outcomes.values())) == (0, {"pass"})
    listed = mpikinds("list", options[0]).stdout.split()
    assert Counter(attempt["id"] for attempt in resumed.attempts) == Counter(listed)


def test_a_case_that_needs_overlap_runs_alone(tmp_path):
    log = tmp_path / "log"
    launcher = script(
        tmp_path / "launcher",
        f'echo "start $*" >>{log}\n{launcher_of("mpich-5")} "$@"\necho end >>{log}',
    )
    cases = ["rma/contention/system/granularity*create", "rma/basics/system/fence_completes*"]
    cases += ["api/MPI_Bcast/system/*", "--jobs", "4", "--launcher", launcher]
    assert run(tmp_path / "r", *cases).status == 0
    lines = log.read_text().splitlines()
    first = next(n for n, line in enumerate(lines) if "group=" in line)
    events = "".join("e" if line == "end" else "s" for line in lines[first:])
    assert "ss" in events
    assert events.endswith("ese")
    assert events.count("s") == events.count("e")
    assert "group=rma//02--0a-" in lines[-2]


def test_ranks_are_not_pinned(tmp_path):
    library = "openmpi-5-ob1"
    noting = script(tmp_path / "noting", f'nproc >>{tmp_path}/cores\nexec "$@"')
    launcher = f"{launcher_of(library)} -n {{np}} {noting} {{exe}}"
    assert run(tmp_path / "r", ONE, "--launcher", launcher, library=library).status == 0
    assert set((tmp_path / "cores").read_text().split()) == {str(len(os.sched_getaffinity(0)))}


def test_a_slow_case_that_moves_is_no_hang(tmp_path):
    record = run(tmp_path, ONE, "--timeout", "1", fault="slow").records[ONE]
    assert (record["outcome"], record["seconds"] > 1, "retried" in record) == ("pass", True, False)


def test_a_case_that_moves_for_ever_is_a_hang(tmp_path):
    record = run(tmp_path, ONE, "--timeout", "0.5", fault="busy-for-ever").records[ONE]
    assert (record["outcome"], "still at work" in record["message"]) == ("hang", True)


def test_only_the_first_hang_of_its_kind_costs_the_whole_limit(tmp_path):
    cases = ["api/MPI_Allgather/system/*", "--profile", "quick", "--timeout", "1"]
    messages = [attempt["message"] for attempt in run(tmp_path, *cases, fault="hang").attempts]
    brief = "no progress for 0.25 s, after a like case had hung for its whole limit"
    assert messages == ["no progress for 1 s"] * 2 + [brief] * 3


def test_a_glob_that_starts_with_an_exclamation_mark_leaves_cases_out():
    def listed(*globs):
        return set(mpikinds("list", "--profile", "quick", *globs).stdout.split())

    assert listed("api/*", "!*np=4*") == listed("api/*") - listed("*np=4*") != set()
    assert listed("!api/*") == listed() - listed("api/*") != set()
    for globs, cause in [(["!*MPI_Snd*"], "matches no case"), (["!*"], "leave no case")]:
        refused = mpikinds("list", *globs)
        assert (refused.returncode, cause in refused.stderr) == (2, True)
