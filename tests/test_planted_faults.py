"""The suite can fail: faults that a PMPI layer plants get the right outcome, and only there."""

import pytest
from suite import run

BROKEN = "api/MPI_Allgather/system/double,n=1,np=2"
DEVICE = "api/MPI_Allgather/cuda:device/int,n=1,np=2"
SOME_CELLS = ["api/MPI_[A-E]*/system/*", "rma/[bw]*/system/*"]
QUICK = ["--profile", "quick", "--timeout", "1.5"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), *SOME_CELLS, *QUICK[:2])


@pytest.mark.parametrize(
    ("fault", "outcome", "message"),
    [
        ("wrong-bytes", "wrong-data", "rank 1: the double at recvbuf+0 is"),
        ("overrun", "wrong-data", "rank 1: the call wrote past the end of recvbuf"),
        ("error", "error", "rank 1: MPI_Allgather returned error class"),
        ("error-and-hang", "error", "rank 1: MPI_Allgather returned error class"),
        ("crash", "crash", "rank 1: signal 6 (Aborted) in MPI_Allgather"),
        ("exit", "crash", "the job ended"),
        ("hang", "hang", "no progress for "),
    ],
)
def test_each_fault_has_its_outcome_and_no_other_case_changes(
    tmp_path, unbroken, fault, outcome, message
):
    finished = run(tmp_path, *SOME_CELLS, *QUICK, fault=fault)
    assert unbroken.status == 0
    assert finished.status == 1
    assert finished.outcomes == {
        case: outcome if case.startswith("api/MPI_Allgather/") else before
        for case, before in unbroken.outcomes.items()
    }
    assert message in finished.records[BROKEN]["message"]


def test_what_the_library_printed_is_kept(tmp_path):
    run(tmp_path, BROKEN, fault="crash")
    assert "last words" in (tmp_path / "logs/MPI_Allgather.system.log").read_text()


def test_the_librarys_output_cannot_pass_for_a_result(tmp_path):
    assert set(
        run(tmp_path, "api/MPI_Allgather/system/*np=2*", fault="noise").outcomes.values()
    ) == {"pass"}


def test_a_hang_that_does_not_recur_is_not_accepted(tmp_path):
    finished = run(tmp_path / "r", BROKEN, *QUICK, fault="hang-once", PLANTED_MARKER=tmp_path / "m")
    assert finished.records[BROKEN]["outcome"] == "pass"
    assert finished.records[BROKEN]["flaky"]


@pytest.mark.parametrize("fault", ["poison-crash", "poison-data"])
def test_a_case_is_not_blamed_for_its_neighbours(tmp_path, fault):
    finished = run(tmp_path, BROKEN, "api/MPI_Alltoall/system/*", *QUICK, fault=fault)
    assert {o for case, o in finished.outcomes.items() if case != BROKEN} == {"pass"}
    assert sum(record.get("retried", False) for record in finished.records.values()) == 1


@pytest.mark.parametrize(("options", "stops"), [([], True), (["--isolate"], False)])
def test_combinations_stop_early_unless_cases_are_isolated(tmp_path, options, stops):
    cases = "api/MPI_Allgather/system/int,*np=2,layout=*,pointer=[is]*"
    records = run(tmp_path, cases, *options, fault="crash").records.values()
    outcomes = [record.get("skip_reason", record["outcome"]) for record in records]
    assert len(outcomes) > 3
    assert outcomes[3:] == ["stopped-early" if stops else "crash"] * (len(outcomes) - 3)


def test_a_procedure_that_fails_from_its_second_call_on_has_failed(tmp_path):
    cases = "api/MPI_Allgather/mpi:alloc_mem/*np=2"
    finished = run(tmp_path, cases, fault="crash-from-second-call")
    crashes = [record for record in finished.records.values() if record["outcome"] == "crash"]
    assert {record["cause"].get("on_repeat") for record in crashes} == {True}
    assert finished.column.cell("MPI_Allgather", "mpi:alloc_mem").status == "partial"


@pytest.mark.parametrize(
    ("fault", "cell", "prerequisite"),
    [
        ("no-windows", "MPI_Put/system", "MPI_Win_create"),
        ("no-memory", "MPI_Send/mpi:alloc_mem", "MPI_Alloc_mem"),
    ],
)
def test_a_failed_prerequisite_blocks_a_case(tmp_path, fault, cell, prerequisite):
    finished = run(tmp_path, f"api/{cell}/*", *QUICK, fault=fault)
    assert finished.status == 1
    blocks = {(r["skip_reason"], r["blocked_by"]) for r in finished.records.values()}
    assert blocks == {("blocked", prerequisite)}


@pytest.fixture
def gpu_aware(tmp_path):
    """MPICH, with an MPI_Allgather that stages device buffers through the host."""

    def run_with(fault, *options):
        finished = run(
            tmp_path / str(len(list(tmp_path.iterdir()))),
            DEVICE,
            *options,
            gpu="emulated-cuda",
            fault=fault,
        )
        return finished, finished.records[DEVICE]

    return run_with


@pytest.mark.parametrize(
    ("fault", "outcome", "message"),
    [
        ("device-staged", "pass", ""),
        ("device-touch", "host-access", "(libplanted.so)"),
        ("device-no-wait", "wrong-data", "recvbuf+0"),
        ("device-error", "error", "MPI_Allgather returned"),
        ("device-poison", "error", "MPI_Allgather returned"),
        ("device-crash", "crash", "signal 11"),
        ("device-kernel", "inconclusive", "cannot run a kernel (cuLaunchGrid)"),
        ("device-unmodelled", "inconclusive", "does not model cuGraphCreate"),
        ("error", "inconclusive", "the same case on host memory gave error"),
        ("crash", "inconclusive", "the same case on host memory gave crash"),
    ],
)
def test_outcomes_on_device_memory(gpu_aware, fault, outcome, message):
    finished, record = gpu_aware(fault)
    assert record["outcome"] == outcome
    assert message in record["message"]
    assert len(finished.records) == 1  # the host control writes no record
    assert finished.status == (2 if outcome == "inconclusive" else 0)


def test_a_gpu_case_is_not_blamed_for_its_neighbours(tmp_path):
    innocent = "api/MPI_Alltoall/cuda:device/int,n=0,np=2"
    finished = run(tmp_path, DEVICE, innocent, gpu="emulated-cuda", fault="device-poison-others")
    assert finished.outcomes[DEVICE] == "error"
    assert {outcome for case, outcome in finished.outcomes.items() if case != DEVICE} == {"pass"}


def test_a_trapped_access_ends_no_job_and_counts_only_when_required(gpu_aware):
    finished, record = gpu_aware("device-touch", "--require", "cuda")
    assert not any(attempt.get("ended_job") for attempt in finished.attempts)
    assert record["cause"] == {
        "function": "gather_on_device",
        "library": "libplanted.so",
        "buffer": "recvbuf",
    }
    assert record["required"]
    assert finished.status == 1


@pytest.mark.parametrize(
    ("fault", "procedure"), [("returns-early", "MPI_Send"), ("completes-late", "MPI_Rget")]
)
def test_a_call_that_has_not_completed_when_it_says_so_is_found(tmp_path, fault, procedure):
    finished = run(tmp_path, f"api/{procedure}/system/*np=2*", fault=fault)
    assert "wrong-data" in finished.outcomes.values()


def test_locks_on_ordinary_memory_and_unaligned_buffers_are_not_required(tmp_path):
    for record in run(tmp_path, "api/MPI_Put/system/*np=2*").records.values():
        variant = record["variant"]
        locked = variant["epoch"].startswith(("lock", "flush")) and variant["window"] == "create"
        assert record["required"] == (not locked and variant["pointer"] != "unaligned")


def test_a_position_that_is_ignored_is_found(tmp_path):
    finished = run(tmp_path, "api/MPI_Unpack/system/*", *QUICK, fault="position")
    assert set(finished.outcomes.values()) == {"wrong-data"}
