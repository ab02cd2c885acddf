"""A busy machine, an odd path or an odd launcher changes no outcome."""

import lzma
import resource
import shutil
import subprocess
import sys

import pytest
from results_by_hand import STORED
from suite import ROOT, launcher_of, run, script

OPEN_MPI = {"library": "openmpi-5-ob1"}


def test_reads_overlap_with_a_target_that_seldom_gets_the_processor(tmp_path):
    cases = "rma/ordering/system/read_after_read,hints=none,window=allocate"
    assert run(tmp_path, cases, fault="sleepy-accumulate").outcomes == {cases: "pass"}


def test_the_tests_that_send_signals_pass_under_nohup():
    name = "tests/test_resume.py::test_no_rank_outlives_the_runner[SIGHUP]"
    tests = ["nohup", sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", name]
    process = subprocess.run(tests, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert "1 passed" in process.stdout, process.stdout


def test_a_colon_in_the_results_folder_does_not_reach_romio(tmp_path):
    cases = ["api/MPI_File_write_at/system/*", "--profile", "quick"]
    finished = run(tmp_path / "run-07:30", *cases, OMPI_MCA_io="^ompio", **OPEN_MPI)
    assert set(finished.outcomes.values()) == {"pass"}


@pytest.mark.parametrize("megabytes", [40, 90, 150])
def test_a_report_that_runs_out_of_memory_gives_no_answer(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    query = [
        "query",
        "--published",
        "Open MPI 5.0.11, UCX",
        "MPI_Send",
        "system",
        "--where",
        "np=2",
    ]
    process = subprocess.run(
        [sys.executable, "-m", "mpikinds_report", *query],
        capture_output=True,
        text=True,
        preexec_fn=limit,
        timeout=120,
    )
    assert (process.returncode, process.stdout[:3]) in ((2, ""), (0, "yes")), process.stderr
    assert "Traceback" not in process.stderr


def test_a_long_line_under_tagged_output_hides_no_frame(tmp_path):
    launcher = f"{launcher_of('openmpi-5-ob1')} --tag-output"
    cases = ["api/MPI_Allgather/system/*np=2*", "--timeout", "5", "--launcher", launcher]
    finished = run(tmp_path, *cases, fault="long-line", **OPEN_MPI)
    assert set(finished.outcomes.values()) == {"pass"}
    assert not any(record.get("retried") for record in finished.records.values())


def test_a_launcher_that_holds_output_back_is_named(tmp_path):
    wrapper = script(tmp_path / "wrapper", f'{launcher_of("mpich-5")} "$@" | sed s/^/x/')
    finished = run(tmp_path / "r", "api/MPI_Allgather/system/int,n=1,np=2", "--launcher", wrapper)
    assert finished.status == 2
    assert "holds back the output of its ranks" in finished.output


def test_one_failed_launch_does_not_change_how_the_launcher_takes_a_request(tmp_path):
    once = f"[[ $* == *-memory-alloc-kinds* ]] && mkdir {tmp_path}/failed && exit 1"
    wrapper = script(tmp_path / "wrapper", f'{once}\nexec {launcher_of("mpich-5")} "$@"')
    (record,) = run(tmp_path / "r", "kinds/CLI-1/*", "--launcher", wrapper).records.values()
    assert (tmp_path / "failed").exists()
    assert record["reading"] == "-memory-alloc-kinds"


def test_packed_results_that_unpack_to_too_much_are_refused(report, tmp_path):
    shutil.copy(STORED / "run.json", tmp_path)
    stream = lzma.compress((b" " * 99999 + b"\n") * 100, preset=0)
    (tmp_path / "results.jsonl.xz").write_bytes(stream * 200)
    status, text = report("csv", tmp_path)
    assert (status, "more than the limit of 512 MiB" in text) == (2, True)
