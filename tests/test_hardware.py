"""What real GPUs and clusters need, tried with the software GPU and with stand-ins."""

import os
import shutil
import subprocess

import pytest
from suite import MATRIX, ROOT, built, launcher_of, run, script

DEVICE = "api/MPI_Allgather/cuda:device/int,n=1,np=2"
ON_GPU = {"gpu": "emulated-cuda"}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    stage = tmp_path_factory.mktemp("bundle") / "stage"
    built("openmpi-5-ucx")
    stager = [ROOT / "ci/lib/stage-bundle", stage, "openmpi-5-ucx"]
    subprocess.run(stager, check=True, env=os.environ | {"werror": "ON"})
    yield stage
    shutil.rmtree(stage)


def run_bundle(bundle, *arguments, **variables):
    return subprocess.run(
        [ROOT / "ci/lib/loopback", "bash", bundle / "run", *arguments],
        capture_output=True,
        text=True,
        env=os.environ | variables,
    )


@pytest.fixture
def gpu_machine(bundle, tmp_path):
    """A copy of the bundle whose runner only logs its arguments, on a machine with some driver."""
    copy = tmp_path / "bundle"
    shutil.copytree(
        bundle, copy, symlinks=True, copy_function=os.link, ignore=shutil.ignore_patterns("results")
    )
    (copy / "bin/mpikinds").unlink()
    script(copy / "bin/mpikinds", f'echo "$*" >>{tmp_path}/calls')

    def with_driver(version):
        script(tmp_path / "nvidia-smi", f"echo {version}")
        return run_bundle(copy, PATH=f"{tmp_path}:{os.environ['PATH']}")

    return with_driver


def test_the_bundle_has_each_runtime_that_the_mpis_modules_need(bundle):
    assert {path.name for path in bundle.glob("runtime/lib*")} == {
        "libcudart.so.12",
        "libcudart.so.13",
    }
    process = run_bundle(bundle, "--emulated-only", "api/MPI_Send/cuda:device/int,n=1,np=2")
    assert process.returncode == 0, process.stdout + process.stderr
    assert "1 pass" in process.stdout


def test_the_bundle_checks_the_runtimes_and_the_driver_before_it_runs(gpu_machine, tmp_path):
    process = gpu_machine("575.57.08")
    assert (process.returncode, "needs driver 580 or later" in process.stderr) == (2, True)
    (tmp_path / "bundle/runtime/libcudart.so.13").unlink()
    process = gpu_machine("580.65.06")
    assert (process.returncode, "needs libcudart.so.13" in process.stderr) == (2, True)
    assert not (tmp_path / "calls").exists()


def test_a_short_time_limit_is_for_the_software_gpu_alone(gpu_machine, tmp_path):
    assert not [name for name, entry in MATRIX.items() if "--timeout" in entry.options]
    assert gpu_machine("580.65.06").returncode == 0
    calls = (tmp_path / "calls").read_text().splitlines()
    assert {("--gpu cuda" in call, "--timeout" in call) for call in calls} == {
        (True, False),
        (False, True),
    }


def test_the_time_limit_follows_the_copies_of_a_case_and_the_speed_of_the_gpu(tmp_path):
    cases = "api/MPI_Allgather/cuda:device/int,n=1031,np=2,layout=struct"
    finished = run(tmp_path, cases, "--timeout", "1", fault="slow-gpu", **ON_GPU)
    assert {record["outcome"] for record in finished.records.values()} == {"error"}
    assert all(record["seconds"] > 1 for record in finished.records.values())


def test_the_time_limit_allows_for_what_a_contention_test_takes_by_design(tmp_path):
    case = "rma/contention/system/all_ranks,turn=fetch_and_op,np=2,window=allocate"
    how = {"fault": "one-at-a-time", "PLANTED_MARKER": tmp_path / "lock"}
    record = run(tmp_path / "r", case, "--timeout", "1", **how).records[case]
    assert (record["outcome"], "never overlapped" in record["message"]) == ("inconclusive", True)


def test_a_gpu_that_a_dying_job_still_occupies_is_waited_for(tmp_path):
    assert run(tmp_path, DEVICE, fault="occupied-gpu", **ON_GPU).outcomes == {DEVICE: "pass"}


def test_a_rank_under_flux_takes_the_gpu_of_its_local_id():
    build = built("mpich-5")
    variables = {
        "LD_LIBRARY_PATH": build / "lib/mpikinds/emulated-cuda",
        "LD_PRELOAD": build / "tests/libplanted.so",
        "PLANTED_FAULT": "four-gpus",
        "FLUX_TASK_LOCAL_ID": "2",
        "SLURM_LOCALID": "0",
    }
    rank = [build / "bin/mpikinds-rank", "find-gpu", "cuda"]
    process = subprocess.run(rank, env=variables, capture_output=True, text=True, timeout=60)
    assert "device 2 was set" in process.stderr


def test_a_rank_that_exits_under_srun_is_no_hang(tmp_path):
    waits = '[ "$SLURM_KILL_BAD_EXIT" = 1 ] || set -- -disable-auto-cleanup "$@"'
    srun = script(tmp_path / "srun", f'{waits}\nexec {launcher_of("mpich-5")} "$@"')
    case = "api/MPI_Allgather/system/int,n=1,np=2"
    finished = run(tmp_path / "r", case, "--launcher", srun, "--timeout", "5", fault="exit")
    assert finished.outcomes == {case: "crash"}


def test_virtual_memory_is_made_for_rdma_where_the_device_has_it(tmp_path):
    case = "api/MPI_Send/cuda:device/int,n=16411,np=2,allocator=virtual"
    assert run(tmp_path, case, library="openmpi-5-ob1", fault="rdma-gpu", **ON_GPU).outcomes == {
        case: "pass"
    }


def test_cases_on_gpu_memory_request_their_kind(tmp_path):
    launcher = f"{ROOT}/tests/faults/launcher {launcher_of('mpich-5')}"
    finished = run(tmp_path, DEVICE, "--launcher", launcher, fault="device-on-request", **ON_GPU)
    assert finished.outcomes == {DEVICE: "pass"}
