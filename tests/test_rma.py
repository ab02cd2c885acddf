"""The rma/ suite. REPEATS=20 repeats the tests whose outcome a race could decide."""

import itertools
import json
import os
import signal
from pathlib import Path

import pytest
from suite import mpikinds, processes_with, run, start, wait_until

from mpikinds_report import atomics

repeated = pytest.mark.parametrize("repeat", range(int(os.environ.get("REPEATS", "1"))))
FAULTS = {
    "lost-update": [
        "rma/contention/system/all_ranks,turn=fetch_and_op,np=2,window=allocate",
        "rma/contention/system/all_ranks,turn=swap_lock,np=2,window=allocate",
    ],
    "reordered": ["rma/ordering/system/two_accesses,order=waw,first=single,hints=none,*"],
    "new-value": ["rma/atomics/MPI_Fetch_and_op/system/int64,bxor,*"],
    "wrong-op": ["rma/atomics/MPI_Accumulate/system/uint16,max,*"],
    "late": ["rma/basics/system/f*_completes,call=accumulate,n=1,*"],
}
NATIVE = "rma/native/system/independence,datatype=int64,op=sum,window=allocate,hints=none"


@repeated
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_fails_each_of_its_cases(tmp_path, fault, repeat):
    result = run(tmp_path, *FAULTS[fault], "--timeout", "5", fault=fault)
    assert "wrong-data" in result.outcomes.values()
    for case, outcome in result.outcomes.items():
        # If the update that gets lost is a lock's release, nobody takes the lock again.
        assert outcome == "wrong-data" or (outcome == "hang" and "swap_lock" in case)


@repeated
def test_the_same_cases_and_every_race_pass_without_a_fault(tmp_path, repeat):
    races = ["rma/contention/*np=2*", "rma/ordering/*", "rma/basics/*threads*"]
    result = run(tmp_path, *races, *itertools.chain(*FAULTS.values()))
    assert set(result.outcomes.values()) == {"pass"}
    contended = [record for case, record in result.records.items() if "/contention/" in case]
    assert all(record["measurements"]["overlap"] > 0 for record in contended)


@repeated
@pytest.mark.parametrize(
    ("library", "variables", "reading"),
    [
        ("mpich-5", {}, "completes-without-the-target"),
        ("mpich-5-network", {}, "needs-the-target"),
        ("mpich-5-network", {"MPIR_CVAR_ASYNC_PROGRESS": 1}, "needs-a-progress-thread"),
    ],
)
def test_the_measurement_tells_configurations_apart(tmp_path, library, variables, reading, repeat):
    record = run(tmp_path, NATIVE, library=library, **variables).records[NATIVE]
    assert record["reading"] == reading
    assert set(record["measurements"]) == {"microseconds", "get_microseconds"}


def stopped_workers(marker):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            stopped = (folder / "stat").read_text().rpartition(") ")[2].startswith("T")
            if stopped and marker.encode() in (folder / "environ").read_bytes():
                found.append(folder)
        except OSError:
            continue
    return found


def test_a_stopped_rank_goes_on_without_the_runner_and_does_not_outlive_it(tmp_path):
    marker = f"MARK={tmp_path}"
    with start(tmp_path, "rma/native/*", MARK=tmp_path) as runner:
        wait_until(lambda: stopped_workers(marker))
        runner.send_signal(signal.SIGSTOP)
        wait_until(lambda: [folder.name for folder in stopped_workers(marker)] == [str(runner.pid)])
        wait_until(lambda: len(stopped_workers(marker)) > 1)
    wait_until(lambda: not processes_with(marker))


def test_the_matrix_has_every_pair_twice_and_crosses_them():
    rows = []
    for case in mpikinds("list", "rma/atomics/MPI_Get_accumulate/cuda:device/*").stdout.split():
        datatype, op, *rest = case.rpartition("/")[2].split(",")
        defaults = {
            "datatype": datatype,
            "op": op,
            "window": "create",
            "epoch": "fence",
            "on": "all",
        }
        rows.append(defaults | dict(part.split("=") for part in rest))
    assert len({(row["datatype"], row["op"]) for row in rows if row["on"] == "all"}) == 307
    sizes = {"datatype": 35, "op": 14, "window": 4, "epoch": 4, "on": 4}
    impossible = {("datatype", "op"): 35 * 14 - 307, ("window", "on"): 4}
    for pair in itertools.combinations(sizes, 2):
        seen = {tuple(row[name] for name in pair) for row in rows}
        assert len(seen) == sizes[pair[0]] * sizes[pair[1]] - impossible.get(pair, 0), pair


def test_the_grids_and_their_json(report, whole_run):
    finished = whole_run("openmpi-5-ob1")
    grid = atomics.correctness(finished.column)["system"]
    assert grid["int", "sum"].status == "yes"
    assert grid["int", "lor"].status == "partial"
    assert grid["offset", "max"].failures
    assert ("double", "band") not in grid
    entries = json.loads(report("atomics", finished.folder)[1])["runs"][0]["independence"]
    assert {entry["reading"] for entry in entries if entry["window"] == "shared"} == {
        "completes-without-the-target"
    }


def test_no_latency_comes_from_emulated_device_memory(tmp_path):
    case = "rma/native/cuda:device/independence,datatype=int64,op=max,window=create,hints=none"
    record = run(tmp_path, case, gpu="emulated-cuda", library="openmpi-5-ucx").records[case]
    assert record["reading"] == "needs-the-target"
    assert "measurements" not in record
