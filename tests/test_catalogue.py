"""The cases that exist."""

import csv
import itertools
import lzma
import re
from collections import defaultdict

import pytest
from suite import ROOT, mpikinds

KINDS = {"system", "mpi:alloc_mem", "cuda:device", "cuda:managed", "cuda:host"}
KINDS |= {kind.replace("cuda", "rocm") for kind in KINDS}
KINDS |= {"level_zero:device", "level_zero:shared", "level_zero:host"}


def listed(*arguments, **how):
    return mpikinds("list", *arguments, **how).stdout.split()


@pytest.fixture(scope="module")
def ids():
    return listed()


def entry_points():
    lines = (ROOT / "spec/procedures.tsv").read_text().splitlines()
    rows = list(csv.DictReader((x for x in lines if not x.startswith("#")), delimiter="\t"))
    names = {row["procedure"] for row in rows}
    return names | {row["procedure"] + "_c" for row in rows if row["large_count"] == "yes"}


def test_every_entry_point_has_quick_cases_on_every_kind():
    cells = {tuple(case.split("/")[1:3]) for case in listed("--profile", "quick", "api/*")}
    assert len(entry_points()) == 270
    assert cells == set(itertools.product(entry_points(), KINDS))


def test_ids_are_unique_need_no_quoting_and_are_the_same_on_every_mpi(ids):
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(r"[\w/:,=-]+", case) for case in ids)
    assert listed(library="openmpi-4") == ids


def test_the_ids_are_the_stored_ones():
    """Users' baselines and scripts name them. `make publish` stores new ones."""
    stored = set(lzma.decompress((ROOT / "tests/case-ids.txt.xz").read_bytes()).decode().split())
    now = set(listed("--profile", "full"))
    assert not sorted(now - stored)[:60]
    unlisted = sorted(stored - now)
    for start in range(0, len(unlisted), 15000):
        some = unlisted[start : start + 15000]
        process = mpikinds("list", *some)
        assert sorted(process.stdout.split()) == some, process.stderr


def test_profiles_nest_and_an_id_selects_itself_in_any(ids):
    full = set(listed("--profile", "full"))
    assert set(listed("--profile", "quick")) < set(ids) < full
    case = min(full - set(ids))
    assert listed(case, "--profile", "quick") == [case]


def test_the_default_profile_has_the_triples_of_the_small_dimensions(ids):
    defaults = {"root": "first", "in_place": "no", "on": "all"}
    prefix = "api/MPI_Gather/cuda:device/int,"
    rows = [
        defaults | dict(part.split("=") for part in case.removeprefix(prefix).split(","))
        for case in ids
        if case.startswith(prefix)
    ]
    values = {
        "n": ["1", "16411"],
        "np": ["2", "3", "4"],
        "root": ["first", "last"],
        "in_place": ["no", "yes"],
        "on": ["all", "send", "recv", "rank0"],
    }
    for names in itertools.combinations(values, 3):
        seen = {tuple(row[name] for name in names) for row in rows if row["n"] != "0"}
        assert set(itertools.product(*(values[name] for name in names))) <= seen


def test_reductions_have_each_legal_operation_for_a_datatype(ids):
    operations = defaultdict(set)
    for case in ids:
        if case.startswith("api/MPI_Allreduce/system/"):
            datatype, operation = case.split("/")[3].split(",")[:2]
            operations[datatype].add(operation)
    arithmetic, bitwise = {"sum", "prod", "max", "min"}, {"band", "bor", "bxor"}
    assert operations["uint16"] == arithmetic | bitwise | {"land", "lor", "lxor"}
    assert operations["aint"] == arithmetic | bitwise
    assert operations["double"] == arithmetic | {"user"}
    assert operations["float_complex"] == {"sum", "prod"}
    assert operations["byte"] == bitwise
    assert operations["short_int"] == {"maxloc", "minloc"}


def test_every_procedure_has_the_everyday_grid_on_device_memory(ids):
    have = set(ids)
    for count, ranks, in_place in itertools.product(
        (1, 131, 8209), (2, 3, 4), ("", ",in_place=yes")
    ):
        assert f"api/MPI_Alltoall/cuda:device/double,n={count},np={ranks}{in_place}" in have
    assert {
        "api/MPI_Send/cuda:device/double,n=131101,np=4,on=all",
        "api/MPI_Send/cuda:device/double,n=1048583,np=2,on=all",
        "api/MPI_Allreduce/cuda:device/double,sum,n=1048583,np=2",
        "api/MPI_Irecv/cuda:device/double,n=131,np=4,on=all,peer=halo",
    } <= have
