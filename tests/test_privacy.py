"""What a run writes and prints may be published."""

import re
import shlex
import subprocess

from results_by_hand import case, write_run
from suite import command, launcher_of, run

ONE = "api/MPI_Allgather/system/int,n=1,np=2"
PRIVATE = {
    "PRTE_MCA_plm_ssh_args": "-J someone@gate.example.org",
    "NCCL_COMM_ID": "node17:2345",
    "OMPI_MCA_orte_precondition_transports": "0123456789abcdef-fedcba9876543210",
    "UCX_AUTH_TOKEN": "hunter2",
    "UNRELATED": "hunter3",
}
ONCE_CUT_SHORT = {"OMPI_MCA_btl_tcp_if_include": "10.20.30.0/24", "I_MPI_ROOT": "/opt/x/lib"}


def rerun_in(text):
    return re.search(r"^(?:  rerun: )?(.* run api/.*)", text, re.MULTILINE)[1]


def test_only_values_that_are_known_to_be_harmless_are_kept(report, tmp_path):
    launcher = f"{launcher_of('mpich-5')} -genv DB_PASS swordfish"
    options = {"fault": "error", "UCX_LOG_LEVEL": "warn", **PRIVATE}
    finished = run(tmp_path, ONE, "--launcher", launcher, **options)
    written = [path.read_text() for path in tmp_path.glob("*.json*")]
    for text in (*written, finished.output, report("show", tmp_path, ONE)[1]):
        assert not [value for value in (*PRIVATE.values(), "swordfish") if value in text]
    assert finished.manifest["environment"]["UCX_LOG_LEVEL"] == "warn"
    assert "/" not in finished.manifest["launcher"]


def test_a_withheld_value_is_never_offered_as_a_real_one(report, tmp_path):
    launcher = ["--launcher", launcher_of("mpich-5"), "--timeout", "7"]
    finished = run(tmp_path, ONE, *launcher, fault="error", **ONCE_CUT_SHORT)
    shown = rerun_in(report("show", tmp_path, ONE)[1])
    for name in ONCE_CUT_SHORT:
        assert f'{name}="${{{name}:?}}"' in shown
    assert '--launcher "${LAUNCHER:?}" --timeout 7' in shown
    assert shown == re.sub(r"\S*mpikinds\S* run", "mpikinds run", rerun_in(finished.output))


def test_values_that_an_earlier_runner_kept_are_not_shown_or_packed(report, tmp_path):
    environment = {**PRIVATE, "OMPI_MCA_btl_tcp_if_include": "24", "OMPI_MCA_pml": "ob1"}
    old = write_run(
        tmp_path / "old", [case()], environment=environment, launcher="mpiexec -genv A b"
    )
    assert report("pack", old, "-o", tmp_path / "packed")[0] == 0
    shown = report("show", old, "api/MPI_Send/cuda:device/0")[1]
    for text in (shown, (tmp_path / "packed/run.json").read_text()):
        assert not [value for value in (*PRIVATE.values(), "=24", "-genv") if value in text]
    assert "OMPI_MCA_pml=ob1" in rerun_in(shown)
    assert "--launcher" in rerun_in(shown)


def test_the_summarys_command_reruns_the_case(tmp_path):
    device = "api/MPI_Allgather/cuda:device/int,n=1,np=2"
    finished = run(tmp_path / "a b", device, gpu="emulated-cuda", fault="device-touch")
    wrapper = shlex.join(str(word) for word in command(fault="device-touch")[:-1])
    again = subprocess.run(
        f"{wrapper} TMPDIR={tmp_path} sh -c {shlex.quote(rerun_in(finished.output))}",
        shell=True,
        capture_output=True,
        text=True,
    )
    assert "1 of 1 cases" in again.stdout
    assert f"host-access {device}" in again.stdout
