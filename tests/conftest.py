from functools import cache

import publish
import pytest
from suite import MATRIX, ROOT, run

from mpikinds_report.cli import main


@pytest.fixture(scope="session")
def matrix():
    """The published columns, which take some seconds to judge."""
    return publish.published_columns()


@pytest.fixture(scope="session")
def whole_run(tmp_path_factory):
    """The run of an entry of the matrix against its baseline. It is made once, on first use."""

    @cache
    def of(library):
        entry = MATRIX[library]
        options = [*entry.quick_options, "--baseline", ROOT / entry.baseline]
        return run(tmp_path_factory.mktemp(library), *options, library=library, gpu=entry.gpu)

    return of


@pytest.fixture
def report(capsys):
    """Runs mpikinds-report, and gives its exit status and its output."""

    def call(*arguments):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        output = capsys.readouterr()
        return status, output.out + output.err

    return call
