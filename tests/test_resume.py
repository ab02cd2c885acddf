"""Results survive the runner's end, and no rank does."""

import json
import signal
import subprocess
import uuid

import pytest
from results_by_hand import STORED
from suite import command, lines_of, processes_with, run, start, wait_until

ONE = "api/MPI_Allgather/system/int,n=1,np=2"
CASES = ["api/MPI_A*/system/*np=[12]*", "api/MPI_Send*/cuda:device/*n=1,np=2*"]
HOW = {"gpu": "emulated-cuda", "fault": "crash"}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), *CASES, **HOW)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, unbroken, ending):
    path = tmp_path / "attempts.jsonl"
    half = (unbroken.folder / "attempts.jsonl").stat().st_size // 2
    with start(tmp_path, *CASES, **HOW) as runner:
        wait_until(lambda: path.exists() and path.stat().st_size > half)
        runner.send_signal(ending)
        output = runner.stdout.read()
    assert not json.loads((tmp_path / "run.json").read_text())["complete"]
    assert ending == signal.SIGKILL or "--resume" in output
    for torn in (path, tmp_path / "results.jsonl"):
        torn.write_bytes(torn.read_bytes()[:-40])

    resumed = run(tmp_path, *CASES, "--resume", **HOW)
    assert resumed.outcomes == unbroken.outcomes
    assert not list(tmp_path.glob("mpikinds-io-*"))
    assert {"pass", "crash", "skipped", "host-access"} <= set(resumed.outcomes.values())
    assert resumed.status == unbroken.status == 1
    assert resumed.manifest["complete"]


@pytest.mark.parametrize(
    "ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP], ids=lambda number: number.name
)
def test_no_rank_outlives_the_runner(tmp_path, ending):
    marker = uuid.uuid4().hex
    with start(tmp_path, ONE, "--timeout", "600", fault="hang", MARKER=marker) as runner:
        wait_until(lambda: (tmp_path / "run.json").exists())
        wait_until(lambda: processes_with(marker).count("mpikinds-worker") == 2)
        second = run(tmp_path, ONE, "--resume", "--timeout", "600", fault="hang")
        runner.send_signal(ending)
        runner.wait(60)
    wait_until(lambda: not processes_with(marker))
    assert "another mpikinds is writing" in second.output
    assert lines_of(tmp_path / "results.jsonl") == []


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_an_ended_job_leaves_no_shared_memory(tmp_path, fault):
    """In a /dev/shm of its own, where that is allowed, as other jobs may be running."""
    script = 'mount -t tmpfs none /dev/shm && touch /dev/shm/older && "$@" >&2; ls /dev/shm'
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    if subprocess.run([*private, "true"], capture_output=True, text=True).stdout != "older\n":
        pytest.skip("no mount namespace")
    arguments = command("run", ONE, "-o", tmp_path, "--gpu", "none", "--timeout", "1", fault=fault)
    assert subprocess.check_output([*private, *arguments], text=True) == "older\n"
    assert lines_of(tmp_path / "results.jsonl")[0]["outcome"] == fault


def test_results_are_never_overwritten_or_mixed(tmp_path):
    assert run(tmp_path, ONE).status == 0
    stored = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, how, cause in [
        ([ONE], {}, "already holds results"),
        ([ONE, "--resume"], {"library": "openmpi-5-ob1"}, "another MPI"),
        ([ONE, "--resume"], {"gpu": "emulated-cuda"}, "another --gpu"),
        ([ONE, "--resume"], {"MPIR_CVAR_BCAST_MIN_PROCS": "3"}, "another environment"),
        ([ONE, "--resume", "--profile", "full"], {}, "another --profile"),
        ([ONE, "--resume", "--timeout", "1"], {}, "another --timeout"),
        (["api/MPI_Send/*", "--resume"], {}, "other globs"),
    ]:
        finished = run(tmp_path, *arguments, **how)
        assert finished.status == 2
        assert cause in finished.output
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == stored


def test_another_build_of_the_same_version_is_refused(tmp_path):
    manifest = run(tmp_path, ONE).manifest
    (tmp_path / "run.json").write_text(json.dumps(manifest, indent=7))
    assert run(tmp_path, ONE, "--resume").status == 0
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"library_build": "0"}))
    assert "another build of the MPI" in run(tmp_path, ONE, "--resume").output


def test_damage_before_the_last_line_is_named_and_left_alone(tmp_path):
    run(tmp_path, ONE)
    path = tmp_path / "attempts.jsonl"
    path.write_text(path.read_text().replace("\n", "\n{oops\n", 1))
    stored = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "attempts.jsonl:2 is damaged" in run(tmp_path, ONE, "--resume").output
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == stored


def test_the_journal_alone_gives_the_same_records(tmp_path):
    cases = [
        "kinds/SYN-2/*",
        "rma/contention/system/granularity*",
        ONE,
        "api/MPI_Bcast/cuda:d*=1,np=2",
    ]
    run(tmp_path, *cases, **HOW)
    path = tmp_path / "results.jsonl"
    records = path.read_text()
    path.write_text("")
    assert run(tmp_path, *cases, "--resume", **HOW).status == 1
    assert path.read_text() == records
    for member in ("exchange", "measurements", "cause"):
        assert f'"{member}"' in records


def test_a_preloaded_tool_of_the_same_name_in_another_folder_is_refused(tmp_path):
    assert run(tmp_path, ONE, LD_PRELOAD="/A/tool.so").status == 0
    assert run(tmp_path, ONE, "--resume", LD_PRELOAD="/A/tool.so").status == 0
    finished = run(tmp_path, ONE, "--resume", LD_PRELOAD="/B/tool.so")
    assert (finished.status, "another environment" in finished.output) == (2, True)


def test_the_folder_for_file_cases_of_a_killed_run_is_removed_by_the_next(tmp_path):
    how = {"fault": "hang-once", "PLANTED_MARKER": tmp_path / "hung"}
    options = [ONE, "--timeout", "600", "--resume", "--io-dir", tmp_path / "io"]
    with start(tmp_path / "r", *options, **how):
        wait_until((tmp_path / "hung").exists)
    assert list((tmp_path / "io").iterdir())
    assert run(tmp_path / "r", *options, **how).status == 0
    assert not list((tmp_path / "io").iterdir())


def test_a_run_that_has_no_journal_is_refused_and_left_alone(tmp_path):
    for name in ("run.json", "results.jsonl"):
        text = (STORED / name).read_text()
        (tmp_path / name).write_text(text.replace('"complete": true', '"complete": false'))
    stored = {path: path.read_bytes() for path in tmp_path.iterdir()}
    finished = run(tmp_path, ONE, "--resume")
    assert (finished.status, "an earlier mpikinds made it" in finished.output) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == stored
