"""The committed table, and the matrix file that it comes from."""

import getpass
import json
import lzma
import re
import socket

import catalogue
import entries
import publish
import pytest
from suite import ROOT, mpikinds

from mpikinds_report import published
from mpikinds_report.pages import conformance
from mpikinds_report.results import validator

MATRIX = ROOT / "ci/matrix.toml"


def test_the_table_is_what_make_publish_writes(matrix):
    files = publish.files_of(matrix)
    assert [str(path) for path, text in files.items() if path.read_text("utf-8") != text] == []
    assert set(publish.TABLE.iterdir()) <= set(files)


def test_the_catalogue_is_what_make_publish_writes():
    ids = mpikinds("list").stdout.split()
    assert catalogue.render(ids) == (ROOT / "docs/catalogue.md").read_text()


def test_every_entry_has_a_whole_run_of_the_default_profile(matrix):
    columns = {column.run.folder.name: column for column in matrix}
    for name, entry in entries.load(MATRIX).items():
        if entry.published:
            manifest = columns[name].run.manifest
            assert (manifest["complete"], manifest["profile"], manifest["selection"]) == (
                True,
                "default",
                [],
            )
            assert entry.version in manifest["library"]
            assert not any(columns[name].missing.values())


def test_the_known_faults_of_memory_kinds_are_in_it(matrix):
    by_title = {column.title: column for column in matrix}
    assert conformance.judge(by_title["Open MPI 6.0.0rc2, ob1"], "DEF-1").text == "violated"
    assert conformance.judge(by_title["MPICH 4.2.3"], "SYN-2").text == "violated"
    assert conformance.judge(by_title["Open MPI 5.0.11, UCX"], "DEF-1").text == "not implemented"


def test_the_rocm_column_used_the_runtime_and_is_never_yes_on_a_condition(matrix):
    column = next(column for column in matrix if column.run.folder.name == "openmpi-6-rocm")
    sends = column.grouped["MPI_Send", "rocm:device", None]
    assert any(record.runtime_copies for record in sends)
    assert any(record.ipc_copies for record in sends)
    assert column.cell("MPI_Send", "rocm:device").status == "yes-except"
    assert "needs CPU-visible device memory" in column.heading("rocm:device")


def test_a_build_without_gpu_support_is_no_verdict_on_its_library(report):
    status, text = report("query", "--published", "MPICH 5.0.2", "MPI_Send", "cuda:device")
    assert (status, "a build without GPU support" in text) == (3, True)
    assert report("query", "--published", "MPICH 5.0.2", "MPI_Send", "system")[0] == 0


def test_the_json_and_the_records_follow_their_schemas():
    validator("table")(json.loads((publish.TABLE / "table.json").read_text()))
    validator("atomics")(json.loads((publish.TABLE / "atomics.json").read_text()))
    for folder in published.folders():
        for line in lzma.decompress((folder / "results.jsonl.xz").read_bytes()).splitlines()[::97]:
            validator("result")(json.loads(line))


def test_nothing_published_names_a_machine_or_a_person():
    own = [re.escape(name) for name in (socket.gethostname(), getpass.getuser()) if len(name) > 6]
    private = re.compile(
        "|".join(
            [r"/home/", r"/root/", r"/Users/", r"\w@\w", r"\.deps/", "/results/", *own]
        ).encode()
    )
    for folder in published.folders():
        assert not private.search((folder / "run.json").read_bytes())
        assert not private.search(lzma.decompress((folder / "results.jsonl.xz").read_bytes()))


def test_the_matrix_file_reads_as_editors_save_it(tmp_path):
    saved = tmp_path / "matrix.toml"
    saved.write_bytes(b"\xef\xbb\xbf" + MATRIX.read_bytes().replace(b"\n", b"  \r\n\r\n"))
    assert entries.load(saved) == entries.load(MATRIX)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[a]\nversion = "1"', "exactly one of conda, pypi, debian, source, prefix"),
        (
            '[a]\nversion = "1"\nsource = { suite = "trixie" }',
            "needs a suite, a package and a recipe",
        ),
        ('[a]\nversion = 1.0\nprefix = "/x"', "version must be text in quotes"),
        ('[a]\nversion = "1"\nprefix = "/x"\nenv = {}', "there is no key 'env'"),
        ('[a]\nversion = "1"\nprefix = "/x"\nenvironment = { X = 1 }', "table of texts"),
        ('[a]\nversion = "1"\nconda = ["x"]\nfolder = "../x"', "only letters"),
        ('[mpich-4.2]\nversion = "1"\nconda = ["x"]', "name with a dot needs quotes"),
        ("\n[a\n", "line 2"),
        ("", "no entries"),
    ],
)
def test_a_bad_matrix_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "matrix.toml").write_text(text)
    with pytest.raises(entries.MatrixError, match=cause):
        entries.load(tmp_path / "matrix.toml")
