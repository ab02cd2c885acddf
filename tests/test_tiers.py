"""A planted fault gets the status of its tier, and a feature's fault names that feature alone."""

import pytest
from suite import run

from mpikinds_report.features import TIERS


def cell_with(folder, fault, procedure):
    finished = run(folder, f"api/{procedure}/system/*", fault=fault)
    assert finished.status == 1
    return finished.column.cell(procedure, "system")


@pytest.mark.parametrize(
    ("fault", "procedure", "note"),
    [
        ("above-32k", "MPI_Send", "fails above "),
        ("in-place", "MPI_Allreduce", "in place"),
        ("other-root", "MPI_Bcast", "fails when the root is not rank 0"),
        ("status-count", "MPI_Recv", "fails when the receive has room to spare"),
        ("second-start", "MPI_Send_init", "fails with MPI_FLOAT"),
        ("three-ranks", "MPI_Scan", "fails on 3 ranks"),
        ("input-changed", "MPI_Scan", "with separate buffers"),
        ("graph", "MPI_Neighbor_allgather", "fails on a graph"),
        ("file-offset", "MPI_File_write_at", "fails above "),
    ],
)
def test_an_everyday_fault_makes_a_cell_partial(tmp_path, fault, procedure, note):
    cell = cell_with(tmp_path, fault, procedure)
    assert cell.status == "partial"
    assert note in cell.notes[0]


@pytest.mark.parametrize(
    ("fault", "procedure", "feature"),
    [
        ("many-in-flight", "MPI_Issend", "many-requests"),
        ("hundreds", "MPI_Issend", "many-requests"),
        ("second-thread", "MPI_Ssend", "threads"),
        ("wildcard-status", "MPI_Recv", "wildcards"),
        ("displacements", "MPI_Gatherv", "displacements"),
        ("intercommunicator", "MPI_Scatter", "intercommunicators"),
        ("top-bit", "MPI_Reduce_local", "other-datatypes"),
        ("new-value", "MPI_Fetch_and_op", "other-datatypes"),
        ("commutes", "MPI_Allreduce", "user-operations"),
        ("dynamic-window", "MPI_Put", "window-flavors"),
        ("flush-local-fails", "MPI_Get", "epochs"),
        ("view-has-no-gaps", "MPI_File_write_all", "file-views"),
        ("view-has-no-gaps", "MPI_File_read_at", "file-views"),
        ("gaps", "MPI_Recv", "derived-datatypes"),
    ],
)
def test_a_fault_in_one_feature_names_that_feature_and_no_other(
    tmp_path, fault, procedure, feature
):
    cell = cell_with(tmp_path, fault, procedure)
    assert (cell.status, [one.feature for one in cell.exceptions]) == ("yes-except", [feature])


CELL = "api/MPI_Allgatherv/system/*"


@pytest.fixture(scope="module")
def two_faults(tmp_path_factory):
    return run(tmp_path_factory.mktemp("two-faults"), CELL, fault="bottom-and-a-pair")


def test_a_value_that_fails_alone_costs_no_more_launches_and_hides_no_pair(two_faults):
    records = two_faults.records
    with_bottom = [r for r in records.values() if r["variant"]["layout"] == "bottom"]
    assert [record["outcome"] for record in with_bottom].count("crash") == 2
    explained = [record for record in with_bottom if record["outcome"] != "crash"]
    assert {records[record["explained_by"]]["outcome"] for record in explained} == {"crash"}
    for record in explained:
        if record["tier"] == "combination":
            reset = records[record["id"].replace(",layout=bottom", "")]
            assert reset["outcome"] == "pass"
    assert any(record.get("follow_up") for record in records.values())
    cell = two_faults.column.cell("MPI_Allgatherv", "system")
    assert [one.feature for one in cell.exceptions] == [
        "derived-datatypes+intercommunicators",
        "bottom",
    ]


def test_a_cell_runs_its_corners_first_and_then_tier_by_tier(two_faults):
    ran = [two_faults.records[attempt["id"]] for attempt in two_faults.attempts]
    order = [
        (TIERS.index(record["tier"]), record["profile"] != "quick")
        for record in ran
        if not record.get("follow_up")
    ]
    assert order == sorted(order)


def test_a_run_that_is_resumed_among_its_follow_ups_ends_the_same(two_faults, tmp_path):
    for name in ("run.json", "results.jsonl"):
        (tmp_path / name).write_bytes((two_faults.folder / name).read_bytes())
    journal = (two_faults.folder / "attempts.jsonl").read_text().splitlines(keepends=True)
    assert two_faults.records[two_faults.attempts[-3]["id"]]["follow_up"]
    (tmp_path / "attempts.jsonl").write_text("".join(journal[:-2]))
    assert (
        run(tmp_path, CELL, "--resume", fault="bottom-and-a-pair").outcomes == two_faults.outcomes
    )


def test_a_baseline_accepts_an_explained_case_with_the_case_that_explains_it(
    two_faults, tmp_path, report
):
    assert report("baseline", two_faults.folder, "-o", tmp_path / "b.txt")[0] == 0
    assert "skipped" not in (tmp_path / "b.txt").read_text()
    options = ["--baseline", tmp_path / "b.txt"]
    assert run(tmp_path / "r", CELL, *options, fault="bottom-and-a-pair").status == 0


def test_with_fatal_access_the_corners_settle_a_cell(tmp_path):
    how = {"library": "openmpi-5-ob1", "gpu": "emulated-cuda"}
    finished = run(tmp_path, "api/MPI_Iallreduce/cuda:device/[!Q]*", "--fatal-access", **how)
    ran = [record for record in finished.records.values() if "explained_by" not in record]
    assert {(r["profile"], r["outcome"], r["ended_job"]) for r in ran} == {
        ("quick", "host-access", True)
    }
    assert finished.column.cell("MPI_Iallreduce", "cuda:device").status == "no"


def test_a_reduction_whose_doubles_end_the_job_is_still_tried_on_integers(tmp_path):
    assert cell_with(tmp_path, "doubles-crash", "MPI_Reduce_local").status == "partial"


def test_a_quick_run_is_no_plain_yes(tmp_path):
    cell = run(tmp_path, "api/MPI_Bcast/system/*", "--profile", "quick").column.cell(
        "MPI_Bcast", "system"
    )
    assert (cell.status, cell.notes) == ("yes-except", ["except any feature (not tested)"])


def test_a_warning_in_a_passing_case_is_reported_and_lowers_nothing(tmp_path):
    column = run(tmp_path, "api/MPI_Exscan/system/*", fault="warns").column
    assert column.cell("MPI_Exscan", "system").status == "yes"
    assert any(fact.endswith("the library has a word of warning") for fact in column.facts())
