"""Real, unmodified libraries on the software GPU."""

import re
import subprocess

import pytest
from suite import ROOT, built, run

from mpikinds_report.features import TIERS, tier_of

SEND = "MPI_Send/cuda:device/double"
SENDS = ["api/MPI_Send/cuda:device/*", "--profile", "quick"]
MPICH_WITH_PTX = ROOT / ".deps/mpich-4-cuda/lib/libmpi.so"


@pytest.fixture(scope="module")
def openmpi(whole_run):
    return whole_run("openmpi-5-ob1").records


@pytest.mark.parametrize("library", ["openmpi-5-ob1", "openmpi-5-ucx", "openmpi-4", "mvapich-4"])
def test_gpu_aware_libraries_take_their_cuda_paths(tmp_path, library):
    cases = [f"api/MPI_{name}/cuda:*" for name in ("Send", "Bcast", "Neighbor_alltoall")]
    # Not the first message of its job, for which Open MPI 4 has not set up IPC yet.
    between_devices = f"api/{SEND},n=131101,np=2,on=all"
    finished = run(tmp_path, *cases, "--profile", "quick", library=library, gpu="emulated-cuda")
    assert set(finished.outcomes.values()) == {"pass"}
    assert finished.records[between_devices]["ipc_copies"] > 0
    assert finished.manifest["unmodelled"] == []
    assert finished.manifest["evidence"] == "emulated"
    assert finished.manifest["gpu_switch"] is None


@pytest.mark.parametrize("library", ["openmpi-5-ob1", "openmpi-4"])
def test_with_cuda_switched_off_the_summary_names_the_switch(tmp_path, library):
    finished = run(
        tmp_path, *SENDS, library=library, gpu="emulated-cuda", OMPI_MCA_opal_cuda_support="0"
    )
    assert finished.outcomes["api/MPI_Send/cuda:device/double,n=1,np=2"] == "host-access"
    assert "Set OMPI_MCA_opal_cuda_support=1" in finished.output


def test_an_mpi_that_hooks_cudafree_sees_each_free(tmp_path):
    """Otherwise it would use the IPC handles of freed memory, through our fault."""
    case = "api/MPI_Sendrecv/cuda:device/int,n=16411,np=2,stress=rounds"
    record = run(tmp_path, case, library="mvapich-4", gpu="emulated-cuda").records[case]
    assert record["outcome"] == "pass"
    assert record["ipc_copies"] > 0


@pytest.mark.parametrize(
    ("library", "case", "outcome"),
    [
        ("openmpi-5-ucx", "MPI_Rput/system/double,n=1,np=4,epoch=flush,stress=hundreds", "crash"),
        ("openmpi-4.1.6-ucx", f"{SEND},n=8209,np=2,on=all,stress=thread", "pass"),
        ("mvapich-4", f"{SEND},n=262147,np=2,on=all,stress=rounds", "pass"),
    ],
)
def test_a_known_bug_is_found_by_its_value_and_only_where_it_is(tmp_path, library, case, outcome):
    finished = run(tmp_path, f"api/{case}", library=library, gpu="emulated-cuda")
    assert finished.outcomes == {f"api/{case}": outcome}


@pytest.mark.parametrize(
    ("library", "case", "field"),
    [
        ("mvapich-4", f"{SEND},n=8209,np=2,on=all,layout=subarray", "modelled_kernels"),
        ("mvapich-4", "MPI_Reduce_local/cuda:device/float,max,n=131,np=1", "modelled_kernels"),
        ("intel-mpi", "MPI_Allreduce/cuda:device/double,sum,n=8209,np=2", "interpreted_kernels"),
    ],
)
def test_a_record_says_how_its_kernels_ran(tmp_path, library, case, field):
    finished = run(tmp_path, f"api/{case}", library=library, gpu="emulated-cuda")
    record = finished.records[f"api/{case}"]
    assert record["outcome"] == "pass"
    assert [name for name in record if name.endswith("_kernels")] == [field]
    assert f"kernels were {field.split('_')[0]} in 1 case." in " ".join(finished.column.facts())


@pytest.mark.skipif(not MPICH_WITH_PTX.exists(), reason="`ci/lib/build mpich-4-cuda` builds it")
def test_the_model_and_the_interpreter_agree_on_each_kernel_of_a_real_build():
    program = built("mpich-4-cuda") / "tests/compare-kernels"
    command = [ROOT / "ci/with", "mpich-4-cuda", program, MPICH_WITH_PTX]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert output.startswith("3720 of 3720 kernels agree.")


@pytest.mark.parametrize(("peer_access", "uses_ipc"), [("yes", True), ("no", False)])
def test_between_two_gpus_ipc_needs_peer_access(tmp_path, peer_access, uses_ipc):
    case = f"api/{SEND},n=262147,np=2,on=all,gpus=one-each"
    setting = {"MPIKINDS_EMULATED_PEER_ACCESS": peer_access}
    finished = run(tmp_path, case, library="openmpi-5-ucx", gpu="emulated-cuda", **setting)
    assert finished.outcomes == {case: "pass"}
    assert ("ipc_copies" in finished.records[case]) == uses_ipc
    assert finished.manifest["environment"]["MPIKINDS_EMULATED_PEER_ACCESS"] == peer_access


def test_the_place_of_a_cpu_access_is_in_the_library(openmpi):
    message = openmpi["api/MPI_Iallreduce/cuda:device/double,sum,n=1,np=2"]["message"]
    assert re.fullmatch(
        r"rank \d: the CPU \w+ \w+buf\+0 in ompi_op_\w+ \(libmpi\.so\.40\)", message
    )


@pytest.mark.parametrize(
    ("case", "outcome"),
    [
        ("MPI_Buffer_attach/cuda:device/int,n=16411,np=2", "host-access"),
        ("MPI_Pack_external/cuda:device/int,n=1,np=1", "host-access"),
        ("MPI_Win_create/cuda:device/int,n=1,np=2", "error"),
        ("MPI_Put/cuda:device/int,n=1,np=2", "skipped"),
        ("MPI_Reduce_local/cuda:device/int,sum,n=1,np=1", "pass"),
        ("MPI_Allreduce/cuda:device/double,user,n=131,np=4,layout=offset", "wrong-data"),
        ("MPI_File_read_all/cuda:device/double,n=8209,np=4", "host-access"),
        ("MPI_Allgatherv/cuda:device/Q16,array=recvcounts", "observed"),
    ],
)
def test_what_is_known_of_open_mpi_is_found(openmpi, case, outcome):
    assert openmpi[f"api/{case}"]["outcome"] == outcome


@pytest.mark.parametrize(
    ("question", "status", "first_lines"),
    [
        (["MPI_Send"], 0, "yes-except\nexcept MPI_BOTTOM (CPU access)\nexample of bottom: "),
        (["MPI_Allreduce"], 0, "yes-except\n"),
        (["MPI_Neighbor_alltoallv"], 0, "yes-except\n"),
        (["MPI_Iallreduce"], 1, "no\nCPU access\n"),
        (["MPI_Send", "--strict"], 1, "yes-except\n"),
        (["MPI_Send", "--where", "layout=bottom"], 1, "no\n"),
        (["MPI_Send", "--where", "layout=plain", "--strict"], 0, "yes\n"),
        (["MPI_Send", "--where", "type=float"], 0, "yes-except\nexcept MPI_BOTTOM"),
        (
            ["MPI_Allreduce", "--where=type=double", "--where=bytes=1048576", "--where=np=4"],
            0,
            "yes",
        ),
    ],
)
def test_the_answers_for_open_mpi(whole_run, report, question, status, first_lines):
    folder = whole_run("openmpi-5-ob1").folder
    answer = report("query", folder, question[0], "cuda:device", *question[1:])
    assert (answer[0], answer[1][: len(first_lines)]) == (status, first_lines)


def test_the_readings_for_open_mpi(whole_run):
    finished = whole_run("openmpi-5-ob1")
    assert {
        finished.records[f"readings/{case}"]["reading"]
        for case in (
            "Q20/cuda:device/truncated_receive,length=8192",
            "Q21/cuda:device/freed_memory",
        )
    } == {"writes-past-the-buffer", "stays-mapped"}
    readings = finished.column.cell("MPI_Bcast", "cuda:device").readings
    assert "no IPC with a GPU first used after MPI_Init" in readings


def test_the_runner_and_the_reports_agree_on_every_tier(whole_run):
    finished = whole_run("openmpi-5-ob1")
    tiers = {case: record["tier"] for case, record in finished.records.items() if "tier" in record}
    assert set(tiers.values()) == set(TIERS)
    assert {r.id: tier_of(r) for r in finished.column.run.records if r.id in tiers} == tiers


def test_a_pass_that_moved_nothing_is_marked(openmpi):
    passes = {case: record for case, record in openmpi.items() if record["outcome"] == "pass"}
    one_rank = [r for case, r in passes.items() if re.match(r"api/MPI_Bcast/.*np=1", case)]
    assert one_rank
    assert not any(record["moves_data"] for record in one_rank)
    assert openmpi["api/MPI_Bcast/cuda:device/int,n=1,np=2"]["moves_data"]


def test_mpich_has_a_passing_host_case_and_a_device_verdict_for_every_entry_point(whole_run):
    column = whole_run("mpich-5").column
    assert column.counts("system") == {"yes-except": 270}
    assert set(column.counts("cuda:device")) <= {"no", "partial"}
    assert column.counts("cuda:device").total() == 270
    assert column.heading("cuda:device") == "cuda:device (emulated; built without GPU support)"
