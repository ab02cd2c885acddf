"""Any well-formed id is a case."""

import random

import pytest
from suite import mpikinds, run

UNLISTED = [
    "api/MPI_Send/system/double,n=100000,np=6",
    "api/MPI_Alltoallw/system/float_complex,n=77,np=5,layout=subarray,blocks=reversed",
    "api/MPI_Allreduce/system/int8,prod,n=300,np=9",
    "api/MPI_Get_accumulate/system/short,max,n=12,np=7,window=allocate,epoch=flush",
    "api/MPI_File_read_at_all/system/long,n=4096,np=5,view=interleaved",
    "rma/atomics/MPI_Fetch_and_op/system/long,sum,n=1,np=5",
]


def test_unlisted_cases_run_and_count_towards_no_profile(tmp_path):
    finished = run(tmp_path, *UNLISTED)
    assert finished.outcomes == dict.fromkeys(UNLISTED, "pass")
    assert {record["profile"] for record in finished.records.values()} == {"none"}
    assert finished.records[UNLISTED[0]]["variant"]["ranks"] == 6
    assert finished.column.cell("MPI_Send", "system").status == "unconfirmed"


def test_an_unlisted_case_can_fail_and_be_debugged(tmp_path):
    assert run(tmp_path, UNLISTED[0], fault="above-32k").outcomes == {UNLISTED[0]: "wrong-data"}
    assert mpikinds("debug", "api/MPI_Send/system/float,n=7,np=2", "--gpu", "none").returncode == 0


def test_the_order_of_values_and_spelt_out_defaults_make_no_other_case():
    listed = mpikinds("list", "api/MPI_Gatherv/cuda:device/*").stdout.split()
    listed = [case for case in listed if "/Q1" not in case]
    generator = random.Random(1)
    respelt = []
    for case in listed:
        folder, _, values = case.rpartition("/")
        datatype, *others = values.split(",")
        others += [] if "comm=" in values else ["comm=intra"]
        generator.shuffle(others)
        respelt.append(f"{folder}/{','.join([datatype, *others])}")
    assert mpikinds("list", *respelt, *listed[:9]).stdout.split() == listed


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("MPI_Allreduce/system/double,band,n=1,np=2", "does not take band on double"),
        ("MPI_Allreduce/system/int,sum,n=4,np=2,layout=vector", "takes no derived datatype"),
        (
            "MPI_Allreduce/system/int,n=1,np=2,in_place=yes,comm=inter",
            "MPI_IN_PLACE is not allowed",
        ),
        ("MPI_Send/system/int,sum,n=1,np=2", "takes no operation"),
        ("MPI_Send/system/int,n=1,np=33", "np must be from 1 to 32"),
        ("MPI_Send/system/int,n=1,np=3,comm=inter", "an even number of ranks"),
        ("MPI_Send/system/double,n=999999999999,np=2", "above the limit of 256 MiB"),
        ("MPI_Send/system/double,n=1e6,np=2", "n must be a whole number"),
        ("MPI_Send/system/double,np=2", "needs a datatype, a count and a number of ranks"),
        ("MPI_Send/system/int,n=1,n=2,np=2", "gives n twice"),
        ("MPI_Send/system/int,n=1,np=2,root=last", "root cannot be 'last', only first"),
        ("MPI_Send/system/int,n=1,np=2,colour=red", "no dimension 'colour'"),
        ("MPI_Send/cuda/int,n=1,np=2", "needs a memory kind"),
        ("MPI_Pack/system/int,n=1,np=2", "np must be 1"),
        ("MPI_Pack_external/system/long,n=1,np=1", "no oracle for long"),
    ],
)
def test_an_id_that_is_no_case_is_refused_with_the_reason(case, reason):
    process = mpikinds("list", f"api/{case}", library="openmpi-5-ob1")
    assert (process.returncode, reason in process.stderr) == (2, True), process.stderr
