"""ROCm, and what runs on real GPUs and clusters need."""

import pytest
from suite import run

SMALL = "api/MPI_Allgather/cuda:device/int,n=1,np=2"


def test_a_library_without_rocm_is_not_yes_though_its_data_arrives(tmp_path):
    result = run(tmp_path, "api/MPI_Send/rocm:*", "--profile", "quick", gpu="emulated-rocm")
    assert set(result.outcomes.values()) == {"pass"}
    column = result.column
    assert column.cell("MPI_Send", "rocm:host").status == "yes-except"
    cell = column.cell("MPI_Send", "rocm:device")
    assert cell.status == "partial"
    assert cell.notes == [
        "the library never calls the GPU's runtime, so this needs CPU-visible device memory"
    ]
    assert result.manifest["placement"] == "one-gpu"


@pytest.mark.parametrize("vendor", ["cuda", "rocm", "level_zero"])
def test_asking_for_hardware_that_is_hidden_is_an_error(tmp_path, vendor):
    hidden = {"CUDA_VISIBLE_DEVICES": "", "ROCR_VISIBLE_DEVICES": "", "ZE_AFFINITY_MASK": "99"}
    result = run(tmp_path, "api/MPI_Send/*", gpu=vendor, **hidden)
    assert result.status == 2
    assert f"--gpu {vendor}: the ranks see no such GPU (" in result.output


def test_a_lasting_gpu_error_fails_its_case_and_no_other(tmp_path):
    later = "api/MPI_Send/cuda:host/int,n=1,np=2"
    result = run(tmp_path, SMALL, later, gpu="emulated-cuda", fault="gpu-fault")
    assert result.outcomes[later] == "pass"
    assert result.outcomes[SMALL] == "crash"
    assert "the GPU has a lasting error" in result.records[SMALL]["message"]


def test_a_cray_mpi_without_its_gpu_library_is_named(tmp_path):
    result = run(tmp_path, SMALL, gpu="emulated-cuda", fault="cray")
    assert "Cray's GTL library is not linked" in result.output
    assert "Set MPICH_GPU_SUPPORT_ENABLED=1" in result.output
