"""The whole suite on the two libraries that have a baseline."""

from fnmatch import filter as matching

import pytest
from suite import MATRIX, ROOT

from mpikinds_report import published
from mpikinds_report.results import load_run

WITH_BASELINE = [name for name, entry in MATRIX.items() if entry.baseline]


@pytest.mark.parametrize("library", WITH_BASELINE)
def test_every_result_is_as_the_baseline_expects(whole_run, library):
    finished = whole_run(library)
    assert finished.status == 0, finished.output[-3000:]
    assert len(finished.records) == finished.manifest["selected"] > 4000


def test_the_ob1_baseline_matches_no_case_that_passes_but_for_races(whole_run):
    passes = [
        case for case, outcome in whole_run("openmpi-5-ob1").outcomes.items() if outcome == "pass"
    ]
    lines = (ROOT / MATRIX["openmpi-5-ob1"].baseline).read_text().splitlines()
    entries = [line.split(None, 2) for line in lines if "/" in line.partition(" ")[0]]
    assert len(entries) > 40
    matched = {
        glob: matching(passes, glob)[:1] for glob, _, why in entries if not why.startswith("race:")
    }
    assert {glob: cases for glob, cases in matched.items() if cases} == {}


def test_the_software_gpu_gives_the_outcomes_of_an_h200(whole_run):
    emulated = whole_run("openmpi-5-ob1").records
    pairs = {
        record.id: (record.outcome, emulated[record.id]["outcome"])
        for record in load_run(published.FOLDER / "openmpi-5-ob1-h200").records
        if record.outcome != "skipped" and emulated[record.id]["outcome"] != "skipped"
    }
    assert len(pairs) > 20_000
    assert {case: pair for case, pair in pairs.items() if pair[0] != pair[1]} == {}
