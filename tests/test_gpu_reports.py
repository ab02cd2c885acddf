"""Faults that were reported from real GPUs. The software GPU must show each, and only where it is.

`make regressions` runs these. Where no release with the fix can be had, the case must pass with a
library that lacks the fault.
"""

import pytest
from suite import run

OB1, UCX, OLD_UCX = "openmpi-5-ob1", "openmpi-5-ucx", "openmpi-4.1.6-ucx"
OLD, MVAPICH = "openmpi-4", "mvapich-4"
SEND = "api/MPI_Send/cuda:device/double"


def fails(record):
    return record["outcome"] in {"wrong-data", "host-access", "error", "crash", "hang"}


def keeps_the_mapping(record):
    return record["reading"] == "stays-mapped"


def uses_no_ipc(record):
    return record["outcome"] == "pass" and "ipc_copies" not in record


def warns(record):
    """Open MPI 4's launcher at times fails to unpack a warning, and prints that instead."""
    printed = record.get("printed", "")
    return "cuIpcGetMemHandle" in printed or "show_help.c" in printed


# Where it was seen, its case, how it shows, the library that has it, and one that does not.
REPORTS = [
    ("openucx/ucx#5181", f"{SEND},n=8209,np=2,on=all,stress=bare-thread", fails, OLD_UCX, UCX),
    ("openucx/ucx#10526", f"{SEND},n=8209,np=2,on=all,allocator=pitched", fails, OLD_UCX, UCX),
    (
        "JuliaGPU/CUDA.jl#1053",
        f"{SEND},n=8209,np=2,on=all,stress=rounds,allocator=pool",
        warns,
        OLD,
        OB1,
    ),
    (
        "pmodels/mpich#7304",
        f"{SEND},n=262147,np=2,on=all,stress=rounds-runtime-first",
        fails,
        MVAPICH,
        OB1,
    ),
    ("open-mpi/ompi#8597", f"{SEND},n=8209,np=2,on=all,layout=bottom", fails, OB1, MVAPICH),
    ("open-mpi/ompi#9845", "api/MPI_Iallreduce/cuda:device/int,sum,n=1,np=2", fails, OB1, MVAPICH),
    (
        "open-mpi/ompi#10759",
        "api/MPI_Allreduce/cuda:device/double,user,n=131,np=4,layout=offset",
        fails,
        OB1,
        None,
    ),
    (
        "open-mpi/ompi#12971",
        "readings/Q21/cuda:device/freed_memory",
        keeps_the_mapping,
        OB1,
        None,
    ),
    (
        "open-mpi/ompi#13354",
        f"{SEND},n=131101,np=2,on=all,stress=gpu-after-mpi",
        uses_no_ipc,
        OB1,
        MVAPICH,
    ),
    (
        "ROCm/hip-mpi-testsuite",
        "api/MPI_File_read_all/cuda:device/double,n=8209,np=4",
        fails,
        OB1,
        MVAPICH,
    ),
]


def record_of(folder, library, case):
    finished = run(folder / library, case, library=library, gpu="emulated-cuda")
    return finished.records[case]


@pytest.mark.parametrize(
    ("case", "shows", "faulty", "sound"), [pytest.param(*row[1:], id=row[0]) for row in REPORTS]
)
def test_a_fault_that_was_seen_on_a_gpu(tmp_path, case, shows, faulty, sound):
    assert shows(record_of(tmp_path, faulty, case))
    if sound:
        record = record_of(tmp_path, sound, case)
        assert record["outcome"] in {"pass", "observed"}
        assert not shows(record)
