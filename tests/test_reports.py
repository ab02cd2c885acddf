"""The reports, on made-up results."""

import json
import lzma
import random
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from results_by_hand import HOSTILE, STORED, case, skipped, write_run

from mpikinds_report.cli import main
from mpikinds_report.results import load_manifest, load_run
from mpikinds_report.rules import Term, find_rules
from mpikinds_report.table import columns_of

FAILED_CONTROL = "the same case on host memory gave crash (signal 11), so this says nothing"


def cell_of(folder, cases, planned=None):
    return columns_of([load_run(write_run(folder, cases, planned))])[0].cell(
        "MPI_Send", "cuda:device"
    )


@pytest.mark.parametrize(
    ("cases", "status"),
    [
        ([case(), skipped("not-applicable")], "yes"),
        ([case(), case("hang")], "partial"),
        ([case(), skipped("blocked", blocked_by="MPI_Win_create")], "partial"),
        ([case(fields={"conditions": ["needs CPU-visible memory"]})], "partial"),
        ([case("host-access"), case(moves_data=False)], "no"),
        ([skipped("blocked", blocked_by="MPI_Win_create")], "no"),
        (
            [case("error"), case("inconclusive", fields={"inconclusive_reason": "fails-on-host"})],
            "no",
        ),
        ([case("error"), case("inconclusive", fields={"message": FAILED_CONTROL})], "no"),
        (
            [case("error"), case("inconclusive", fields={"inconclusive_reason": "kernel"})],
            "unconfirmed",
        ),
        ([case("hang"), skipped("stopped-early")], "unconfirmed"),
        ([case(), case("inconclusive")], "unconfirmed"),
        ([case(), skipped("stopped-early")], "unconfirmed"),
        ([case(fields={"flaky": True})], "unconfirmed"),
        ([case(fields={"retried": True})], "unconfirmed"),
        ([case(moves_data=False)], "unconfirmed"),
        ([skipped("absent")], "absent"),
        ([case("inconclusive")], "unknown"),
    ],
)
def test_statuses(tmp_path, cases, status):
    assert cell_of(tmp_path, cases).status == status


def test_a_cell_that_an_unfinished_run_never_reached_is_unknown(tmp_path):
    [column] = columns_of([load_run(write_run(tmp_path, [], planned=3, complete=False))])
    assert column.cell("MPI_Send", "cuda:device").status == "unknown"


def test_cases_that_were_not_selected_keep_a_cell_from_yes(tmp_path):
    cell = cell_of(tmp_path, [case(), case(fields={"profile": "full"})], planned=2)
    assert (cell.status, cell.notes) == ("unconfirmed", ["1 case not run"])


def test_a_reading_lowers_no_cell(tmp_path):
    reading = case("inconclusive", fields={"clause": "Q16"})
    assert cell_of(tmp_path, [case(), reading], planned=1).status == "yes"


@pytest.mark.parametrize(
    ("fails", "note"),
    [
        (lambda v: v["in_place"] == "yes", "fails in place (error)"),
        (lambda v: v["bytes"] > 2000, "fails above 64 KiB (error)"),
        (lambda v: v["bytes"] > 8 and v["ranks"] == 3, "fails on 3 ranks above 1 KiB (error)"),
        (lambda v: v["op"] != "max", "works only with MPI_MAX (otherwise error)"),
        (
            lambda v: (v["ranks"] + v["bytes"] // 8 + len(v["in_place"])) % 2 and v["bytes"] < 2000,
            "fails in 18 of 54 everyday cases, such as 0 (error)",
        ),
    ],
)
def test_a_partial_cell_says_which_everyday_cases_fail(tmp_path, fails, note):
    variants = [
        {"in_place": in_place, "bytes": size, "ranks": ranks, "op": op}
        for in_place in ("no", "yes")
        for size in (8, 1048, 65672)
        for ranks in (2, 3, 4)
        for op in ("sum", "max", "min")
    ]
    cases = [case("error" if fails(variant) else "pass", **variant) for variant in variants]
    assert cell_of(tmp_path, cases).notes == [note]


VECTOR = {"layout": "vector"}
ON_HOST = {"inconclusive_reason": "fails-on-host", "cause": {"outcome": "wrong-data"}}


@pytest.mark.parametrize(
    ("others", "notes"),
    [
        ([case(**VECTOR)], []),
        (
            [case("crash", **VECTOR), case("wrong-data", layout="struct")],
            ["except derived datatypes (wrong data, crash)"],
        ),
        (
            [case("inconclusive", fields=ON_HOST, **VECTOR)],
            ["except derived datatypes (wrong data; on host memory too)"],
        ),
        ([case("inconclusive", **VECTOR)], ["except derived datatypes (no evidence)"]),
        (
            [case(fields={"retried": True}, **VECTOR)],
            ["except derived datatypes (passed only on a second try)"],
        ),
        (
            [case("hang", **VECTOR), case("error", comm="inter", **VECTOR)],
            ["except derived datatypes (hang)"],
        ),
        (
            [case(**VECTOR), case(comm="inter"), case("error", comm="inter", **VECTOR)],
            ["except derived datatypes with intercommunicators (error)"],
        ),
        (
            [case("inconclusive", **VECTOR), case("error", comm="inter", ranks=1, **VECTOR)],
            [
                "except derived datatypes (no evidence)",
                "except some combinations of features (error)",
            ],
        ),
    ],
)
def test_exceptions(tmp_path, others, notes):
    cell = cell_of(tmp_path, [case(), *others])
    assert (cell.status, cell.notes) == ("yes-except" if notes else "yes", notes)


def test_a_feature_is_not_blamed_where_its_case_fails_without_it(tmp_path):
    cases = [
        case("error" if ranks == 4 else "pass", ranks=ranks, layout=layout)
        for ranks in (2, 4)
        for layout in ("plain", "vector")
    ]
    assert cell_of(tmp_path, cases).notes == ["fails on more than 2 ranks (error)"]


def test_a_cell_that_does_not_work_names_the_features_that_do(tmp_path):
    cases = [case("host-access", on="all"), case(on="send"), case("host-access", on="recv")]
    cell = cell_of(tmp_path, cases)
    assert (cell.status, cell.notes[1]) == ("no", "works with mixed host and GPU buffers (on=send)")


@pytest.mark.parametrize(("copies", "status"), [(1, "yes-except"), (0, "partial")])
def test_a_pass_that_needs_the_cpu_is_an_exception_only_for_a_gpu_aware_library(
    tmp_path, copies, status
):
    touched = case(fields={"conditions": ["needs CPU-visible device memory"]})
    copying = case(fields={"runtime_copies": copies} if copies else {})
    [column] = columns_of([load_run(write_run(tmp_path, [touched, copying]))])
    assert column.cell("MPI_Send", "cuda:device").status == status
    assert "needs CPU-visible device memory" in column.heading("cuda:device")


def test_no_rule_matches_a_forbidden_case_and_every_separable_case_is_matched():
    generator = random.Random(1)
    for _ in range(100):
        terms = [Term(n, generator.getrandbits(40) & generator.getrandbits(40)) for n in range(12)]
        wanted = generator.getrandbits(40)
        forbidden = ~wanted & generator.getrandbits(40) & generator.getrandbits(40)
        matched = 0
        for rule in find_rules(terms, wanted, forbidden):
            assert not rule.cases & forbidden
            matched |= rule.cases
        assert not any(
            term.cases & wanted & ~matched for term in terms if not term.cases & forbidden
        )


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def rendered(form, capsys, *folders):
    assert main([form, *map(str, folders)]) == 0
    source = capsys.readouterr().out
    return Page(
        MarkdownIt("commonmark").enable("table").render(source) if form == "markdown" else source
    )


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_text_from_a_library_stays_text(tmp_path, capsys, form):
    def page_with(text):
        cases = [case(op="sum"), case("error", fields={"message": text}, op=text)]
        return rendered(
            form, capsys, write_run(tmp_path, cases, library=text, environment={"UCX_TLS": text})
        )

    page = page_with(HOSTILE)
    assert page.tags == page_with("plain").tags
    assert page.text.count(HOSTILE[:40]) >= 2


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_evidence_is_marked_and_never_merged(tmp_path, capsys, form):
    emulated = write_run(tmp_path / "a", [case()], evidence="emulated", complete=False)
    hardware = write_run(tmp_path / "b", [case("crash")], evidence="hardware")
    text = rendered(form, capsys, emulated, hardware).text
    for expected in (
        "cuda:device (emulated)",
        "cuda:device (hardware)",
        "5.0.11 (a)",
        "5.0.11 (b)",
        "unfinished",
    ):
        assert expected in text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("run.json", "{", "run.json:1: not JSON"),
        ("run.json", "[]", "run.json:1: data must be object"),
        ("run.json", '{"format": 2}', "has format 2, and this release reads format 1"),
        ("results.jsonl", '\n{"id": 3}\n', "results.jsonl:2: Expected `str`, got `int`"),
        ("results.jsonl", "\n\n" + "[" * 100000 + "\n", "results.jsonl:3"),
        ("results.jsonl", '{"id": "torn', "results.jsonl:1: not JSON"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_named(tmp_path, capsys, name, content, cause):
    (write_run(tmp_path, [case()]) / name).write_text(content)
    assert main(["markdown", str(tmp_path)]) == 2
    assert cause in capsys.readouterr().err


def test_the_torn_line_of_a_killed_run_is_dropped_and_it_gives_no_baseline(tmp_path, capsys):
    path = write_run(tmp_path, [case()], complete=False) / "results.jsonl"
    path.write_text(path.read_text() + '{"id": "torn')
    assert len(load_run(tmp_path).records) == 1
    assert main(["baseline", str(tmp_path)]) == 2
    assert "unfinished" in capsys.readouterr().err


def test_a_report_does_not_overwrite_results(tmp_path):
    stored = (write_run(tmp_path, [case()]) / "run.json").read_bytes()
    assert main(["markdown", str(tmp_path), "-o", str(tmp_path / "run.json")]) == 2
    assert (tmp_path / "run.json").read_bytes() == stored


def test_stored_results_of_format_1_still_open():
    column = columns_of([load_run(STORED)])[0]
    assert column.title == "Open MPI 5.0.11"
    assert column.cell("MPI_Send", "cuda:device").status == "yes-except"
    assert column.cell("MPI_Iallreduce", "cuda:device").status == "no"
    assert column.cell("MPI_Send_c", "system").status == "absent"


@pytest.fixture
def small_buffers(monkeypatch):
    """So that a small run takes the ways of a large one."""
    monkeypatch.setattr("mpikinds_report.spool.BUFFER_BYTES", 1000)
    monkeypatch.setattr("mpikinds_report.lines.BLOCK_BYTES", 1000)
    monkeypatch.setattr("mpikinds_report.pack.STREAM_BYTES", 1000)


def stored_with(folder, edit):
    """A copy of the stored run, with the lines that `edit` makes of its own."""
    lines = (STORED / "results.jsonl").read_bytes().splitlines(keepends=True)
    folder.mkdir()
    (folder / "run.json").write_text(json.dumps(load_manifest(STORED) | {"selected": len(lines)}))
    (folder / "results.jsonl").write_bytes(b"".join(edit(lines)))
    return folder


@pytest.mark.parametrize(
    "edit",
    [
        reversed,
        lambda lines: random.Random(1).sample(lines, len(lines)),
        lambda lines: [b"\xef\xbb\xbf", *(line.replace(b"\n", b"\r\n\r\n") for line in lines)],
        lambda lines: [*lines[1:], lines[0].rstrip()],
    ],
)
def test_no_report_depends_on_the_order_or_the_line_endings(report, tmp_path, request, edit):
    failing = stored_with(
        tmp_path / "failing", lambda lines: [one.replace(b'"pass"', b'"hang"') for one in lines]
    )

    def reports(folder):
        return [
            *(report(form, folder) for form in ("html", "json", "junit", "baseline")),
            report("query", folder, "Send", "cuda:device"),
            report("diff", failing, folder)[1].partition("agree")[2],
        ]

    expected = reports(STORED)
    request.getfixturevalue("small_buffers")
    assert reports(stored_with(tmp_path / "edited", edit)) == expected


@pytest.mark.usefixtures("small_buffers")
@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda lines: lines[:-1], "is cut short"),
        (lambda lines: [*lines[:-1], lines[-1][:-9]], "not JSON"),
        (lambda lines: [*lines[:-1], lines[-1][:-9] + b"\n"], "not JSON"),
        (lambda lines: [*lines, *lines], "a second record of"),
        (lambda lines: [b"x" * (2 << 20), *lines], "results.jsonl:1: past the limit"),
    ],
)
def test_a_query_refuses_damage_outside_its_cell(report, tmp_path, edit, cause):
    status, text = report("query", stored_with(tmp_path / "run", edit), "Iallreduce", "cuda:device")
    assert (status, cause in text) == (2, True)


@pytest.mark.usefixtures("small_buffers")
def test_a_packed_run_answers_alike_with_its_index_and_without(report, tmp_path, monkeypatch):
    def answers(folder):
        kinds = "system", "cuda:device"
        names = "Send", "Send_c", "Iallreduce"
        return [report("query", folder, name, kind) for name in names for kind in kinds]

    assert report("pack", STORED, "-o", tmp_path)[0] == 0
    index = tmp_path / "index.json"
    streams = json.loads(index.read_text())["streams"]
    opened, lzma_open = [], lzma.open
    monkeypatch.setattr(lzma, "open", lambda file: opened.append(file) or lzma_open(file))
    report("query", tmp_path, "Iallreduce", "system")
    assert 0 < len(opened) == sum("MPI_Iallreduce" in one["procedures"] for one in streams)
    assert len(opened) < len(streams)

    assert answers(tmp_path) == answers(STORED)
    index.write_text(index.read_text().replace("MPI_Send", "MPI_Recv"))
    assert answers(tmp_path) == answers(STORED)
    index.unlink()
    assert answers(tmp_path) == answers(STORED)


@pytest.mark.usefixtures("small_buffers")
def test_a_query_refuses_damage_to_a_stream_that_it_does_not_need(report, tmp_path):
    assert report("pack", STORED, "-o", tmp_path)[0] == 0
    packed = tmp_path / "results.jsonl.xz"
    whole = packed.read_bytes()
    last = json.loads((tmp_path / "index.json").read_text())["streams"][-1]
    assert "MPI_Iallreduce" not in last["procedures"]
    flipped = whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]
    for damaged in (whole[:-1], whole[: -last["size"]], flipped):
        packed.write_bytes(damaged)
        status, text = report("query", tmp_path, "Iallreduce", "cuda:device")
        assert (status, str(packed) in text) == (2, True)


@pytest.mark.parametrize(
    ("selection", "is_whole"),
    [
        (["!rma/*"], True),
        (["api/*", "!api/MPI_Send/system/*", "!api/MPI_Send_c/*"], True),
        (["kinds/*", "!rma/*"], False),
        (["!*np=4*"], False),
        (["api/*", "!api/MPI_Se?d/*"], False),
        (["!api/MPI_Send/cuda:device/7"], False),
    ],
)
def test_a_baseline_has_no_wildcard_for_cases_that_were_left_out(
    report, tmp_path, selection, is_whole
):
    status, text = report("baseline", write_run(tmp_path, [case("error")], selection=selection))
    glob = text.splitlines()[-1].split()[0]
    assert (status, glob) == (0, "api/MPI_Send/cuda:device/" + ("*" if is_whole else "0"))
