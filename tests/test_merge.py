"""Shards: how they are merged, and how one reads alone."""

import json
import re
from xml.etree import ElementTree

import pytest
from results_by_hand import STORED, case, change, skipped, split, write_run
from suite import ROOT

from mpikinds_report import Support
from mpikinds_report.merge import MUST_MATCH
from mpikinds_report.results import load_manifest, validator

NO_EVIDENCE = "cuda:device is required, but no case that moves data in it gave evidence."
ONLY_CPU = (
    "cuda:device is required, but the library reached it only with the CPU, and never through the "
    "GPU's runtime."
)
TOUCHED = {"conditions": ["needs CPU-visible device memory"]}


@pytest.fixture
def shards(tmp_path):
    return split(STORED, tmp_path, 3)


@pytest.fixture
def refusal(report, tmp_path):
    """The message of a merge that must fail and leave nothing."""

    def of(*folders):
        status, text = report("merge", *folders, "-o", tmp_path / "new/merged")
        assert (status, (tmp_path / "new").exists()) == (2, False)
        return text

    return of


@pytest.mark.parametrize("count", [1, 3, 20])  # 20 leaves some without cases
def test_merged_shards_give_the_reports_of_the_whole_run(report, tmp_path, count):
    merged = tmp_path / "merged"
    assert report("merge", *reversed(split(STORED, tmp_path, count)), "-o", merged) == (0, "")
    for form in ("html", "markdown", "csv", "json", "atomics", "junit", "baseline"):
        assert report(form, merged) == report(form, STORED)
    assert report("diff", STORED, merged)[0] == 0
    assert sorted(path.name for path in merged.iterdir()) == ["results.jsonl", "run.json"]


def test_the_manifest_sums_up_the_shards_and_the_logs_come_along(report, tmp_path, shards):
    for shard, calls in zip(shards, (["b"], ["a", "b"], []), strict=True):
        change(shard, unmodelled=calls, launches=4, seconds=0.1)
        (shard / "logs").mkdir()
        for name in ("same.log", f"{shard.name}.log"):
            (shard / "logs" / name).write_text(f"{shard.name}\n")
    assert report("merge", *shards, "-o", tmp_path)[0] == 0
    manifest = json.loads((tmp_path / "run.json").read_text())
    validator("run")(manifest)
    assert manifest == load_manifest(STORED) | {
        "shard": None,
        "jobs": 3,
        "selected": len((STORED / "results.jsonl").read_text().splitlines()),
        "launches": 12,
        "seconds": 0.3,
        "unmodelled": ["a", "b"],
    }
    assert (tmp_path / "logs/same.log").read_text() == "shard-1\nshard-2\nshard-3\n"
    assert len(list((tmp_path / "logs").iterdir())) == 4


@pytest.mark.parametrize(
    ("require", "first", "second", "unmet"),
    [
        ("cuda", skipped("absent"), case("inconclusive"), [NO_EVIDENCE]),
        ("cuda:device", case(moves_data=False), skipped("stopped-early"), [NO_EVIDENCE]),
        ("", skipped("absent"), case("inconclusive"), []),
        ("cuda", skipped("absent"), case(), []),
        ("cuda", skipped("absent"), case("crash"), []),
        ("cuda", skipped("absent"), skipped("blocked"), []),
        ("cuda", skipped("absent"), case("observed", fields={"reading": "x"}), []),
        (
            "cuda",
            skipped("absent"),
            case("observed", fields={"reading": "x", "cause": {"outcome": "error"}}),
            [NO_EVIDENCE],
        ),
        ("", case(fields=TOUCHED), case(), [ONLY_CPU]),
        ("", case(fields=TOUCHED), case(fields={"runtime_copies": 1}), []),
    ],
)
def test_requirements_are_judged_on_all_shards(report, tmp_path, require, first, second, unmet):
    claims = {"mpi_memory_alloc_kinds": "cuda", "queries": {}}
    cases = [first, second | {"procedure": "MPI_Recv"}]
    shards = split(write_run(tmp_path / "run", cases, require=require, claims=claims), tmp_path, 2)
    assert report("merge", *shards, "-o", tmp_path / "merged")[0] == 0
    assert load_manifest(tmp_path / "merged")["unmet"] == unmet


def test_merge_and_the_runner_have_the_same_rules():
    def source(name):
        [path] = (ROOT / "harness/runner").rglob(name)
        return re.sub(r'"\s+"', "", path.read_text())

    for sentence in (NO_EVIDENCE, ONLY_CPU):
        assert sentence.replace("cuda:device", "%s") in source("requirements.c")
    table = source("manifest.c").split("must_match")[1].partition("};")[0]
    assert set(re.findall(r'\{"(\w+)",', table)) - {"format", "shard"} <= set(MUST_MATCH)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"label": "ucx"}, 'another --label: its label has "ucx"'),
        ({"selection_digest": "0"}, "other cases"),
        ({"timeout": 5}, "another --timeout"),
        ({"environment": {"UCX_TLS": "tcp"}}, '{"UCX_TLS": "tcp"}'),
        ({"cells": []}, "other cells"),
        ({"shard": "2/4"}, "parts of different runs"),
        ({"shard": None}, "is no shard"),
        ({"shard": "4/3"}, "there is no shard 4/3"),
        ({"shard": "two"}, "must match pattern"),
        ({"selected": 1000}, "is cut short"),
    ],
)
def test_a_shard_that_does_not_belong_is_named(refusal, shards, members, cause):
    change(shards[1], **members)
    text = refusal(*shards)
    assert str(shards[1]) in text
    assert cause in text


def test_each_missing_repeated_and_unfinished_shard_is_named(refusal, tmp_path):
    shards = split(STORED, tmp_path, 4)
    change(shards[2], complete=False)
    text = refusal(shards[0], shards[0], shards[2])
    for gap in ("2/4 is missing", "4/4 is missing", "1/4 is repeated", f"{shards[2]} is unfin"):
        assert gap in text


def test_a_damaged_or_doubled_record_stops_the_merge(refusal, shards, tmp_path):
    assert "cannot read" in refusal(*shards, tmp_path / "nothing")
    path = shards[2] / "results.jsonl"
    own = path.read_text()
    line = own.count("\n") + 1
    path.write_text(own + '{"id": "torn')
    assert f"{path}:{line}: not JSON" in refusal(*shards)
    path.write_text(own + (shards[0] / "results.jsonl").read_text())
    assert f"{path}:{line}: a second record of" in refusal(*shards)


def test_merge_overwrites_no_results(report, shards):
    before = {path: path.read_bytes() for path in shards[0].iterdir()}
    status, text = report("merge", *shards, "-o", shards[0])
    assert (status, "already holds results" in text) == (2, True)
    assert {path: path.read_bytes() for path in shards[0].iterdir()} == before


@pytest.mark.parametrize("form", ["html", "markdown", "csv", "json", "atomics", "junit"])
def test_every_report_of_a_shard_says_that_it_is_one(report, shards, form):
    status, text = report(form, shards[0])
    assert (status, "shard 1/3" in text) == (0, True)


def test_a_shard_is_no_whole_run(report, shards, tmp_path):
    table = json.loads(report("json", shards[0])[1])
    validator("table")(table)
    assert (table["runs"][0]["complete"], table["runs"][0]["shard"]) == (False, "1/3")
    (suite,) = ElementTree.fromstring(report("junit", shards[0])[1])
    assert suite.get("errors") == "1"
    assert [report("diff", *pair)[0] for pair in ((STORED, shards[0]), (shards[0], STORED))] == [
        3,
        3,
    ]
    for command in ("baseline", "pack"):
        status, text = report(command, shards[0], "-o", tmp_path / "out")
        assert (status, "only shard 1/3" in text, (tmp_path / "out").exists()) == (2, True, False)


def test_a_cell_is_known_only_in_its_own_shard(shards):
    answers = [Support.from_results(one).query("Iallreduce", "cuda:device") for one in shards]
    assert sorted(answer.status for answer in answers) == ["no", "unknown", "unknown"]
    assert all("this is only shard" in answer.conditions[-1] for answer in answers)


def test_a_shard_cannot_say_that_the_library_never_calls_the_runtime(tmp_path):
    copying = case(fields={"runtime_copies": 1, "procedure": "MPI_Recv"})
    whole = write_run(tmp_path / "run", [case(fields=TOUCHED), copying], planned=1)
    folders = whole, split(whole, tmp_path, 2)[0]
    statuses = [Support.from_results(one).query("Send", "cuda:device").status for one in folders]
    assert statuses == ["yes-except", "unconfirmed"]
