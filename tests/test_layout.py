"""The folders of the C side depend on each other in one direction."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import PurePath

import pytest
from suite import ROOT

FOLDERS = ("cases", "gpu", "harness", "kinds", "rma")


def part_of(path):
    """A top-level folder; harness/ is only a roof over its subfolders."""
    return "/".join(path.parts[: 2 if path.parts[0] == "harness" else 1])


def folder_of(path):
    return str(path.parent)


def includes(unit_of):
    graph = defaultdict(set)
    for source in (path for folder in FOLDERS for path in (ROOT / folder).rglob("*.[ch]")):
        own = unit_of(source.relative_to(ROOT))
        for name in re.findall(r'^#include "(.*/.*)"', source.read_text(), re.MULTILINE):
            assert (ROOT / name).is_file(), f"{source} must include {name} from the root"
            graph[own] |= {unit_of(PurePath(name))} - {own}
    return graph


@pytest.mark.parametrize("unit_of", [part_of, folder_of])
def test_no_folders_include_each_other(unit_of):
    order = list(TopologicalSorter(includes(unit_of)).static_order())
    assert order.index("harness/base") < order.index("harness/worker") < order.index("cases")


def test_the_base_uses_nothing_and_the_runner_no_case_and_no_gpu():
    graph = includes(part_of)
    assert not graph["harness/base"]
    assert graph["harness/runner"] == {"harness/base", "harness/protocol", "kinds"}


def test_only_the_table_and_its_own_folder_name_a_gpu_vendor():
    sources = [
        *(path for folder in ("harness", "kinds", "rma") for path in (ROOT / folder).rglob("*.c")),
        *(ROOT / "reports/mpikinds_report").glob("*.py"),
    ]
    assert sources
    assert [
        path for path in sources if re.search(r'"(cuda|rocm|level_zero)[":]', path.read_text())
    ] == []
