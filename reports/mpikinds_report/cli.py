"""The mpikinds-report command."""

import argparse
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from . import baseline, exports, markdown, published, site
from .compare import Comparison
from .document import printable
from .pages import case, procedures
from .results import MANIFEST, PACKED_RECORDS, RECORDS, ResultsError, load_run
from .support import support_for
from .table import Column, columns_of

FORMATS: dict[str, tuple[str, Callable[[list[Column]], str]]] = {
    "html": ("the site, or all of it as one page", site.render_one_file),
    "markdown": ("the tables as Markdown", markdown.render),
    "csv": ("the cells of the procedure table as CSV", exports.table_csv),
    "json": ("the cells, verdicts and readings as JSON", exports.table_json),
    "junit": ("every case as JUnit XML", exports.junit),
    "atomics": (
        "which atomics are correct and which need their target, as JSON",
        exports.atomics_json,
    ),
}
AS_FOLDER = {"html": site.render_files, "markdown": markdown.render_files}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mpikinds-report", description="Turns the results of 'mpikinds run' into reports."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, purpose: str, *folders: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=f"Writes {purpose}.")
        for folder in folders:
            command.add_argument(folder.lower(), metavar=folder, type=Path)
        command.add_argument(
            "-o",
            "--output",
            metavar="PATH",
            type=Path,
            required=name == "pack",
            help="where to write (default: standard output)",
        )
        return command

    for name, (purpose, _) in FORMATS.items():
        command = add(name, purpose)
        command.add_argument("folders", metavar="DIR", type=Path, nargs="*", help="results")
        command.add_argument("--published", action="store_true", help="add the published columns")
    add("baseline", "a baseline file that accepts a run", "DIR")
    add(
        "diff",
        "what differs between two runs; exits 1 on a regression, 3 if not all compares",
        "OLD",
        "NEW",
    )
    add("show", "one case as Markdown, for a bug report", "DIR").add_argument("id", metavar="ID")
    add("pack", "a compact copy of a run, which every command reads", "DIR")

    query = commands.add_parser(
        "query",
        help="a cell's status, then its exceptions and notes",
        description="Exits 0 for yes or yes-except; 1 for no, partial or absent; "
        "3 for unconfirmed or unknown; 2 on an error.",
    )
    query.add_argument(
        "dir", metavar="DIR", help="results; with --published, a library and version"
    )
    query.add_argument("procedure", metavar="PROCEDURE")
    query.add_argument("kind", metavar="KIND")
    query.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="such as op=sum, datatype=double or 'bytes<=4096'; repeatable",
    )
    query.add_argument("--strict", action="store_true", help="exit 1 for yes-except too")
    query.add_argument("--evidence", choices=["hardware", "emulated"], help="accept no other")
    query.add_argument("--published", action="store_true", help="ask the published table")
    return parser


def _write(text: str, path: Path | None) -> None:
    data = text.encode("utf-8", "replace")
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    if path.name in (MANIFEST, RECORDS, PACKED_RECORDS):
        raise ResultsError(f"{path} is the name of a results file; choose another")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _columns(*folders: Path) -> list[Column]:
    return columns_of([load_run(folder) for folder in folders])


def _refuse_foreign(folder: Path, files: dict[str, str]) -> None:
    """Many a folder has a README.md or an index.html of its own."""
    for path in (folder / name for name in ("README.md", "index.html") if name in files):
        if path.is_file() and procedures.TITLE not in path.read_text("utf-8", "replace")[:400]:
            raise ResultsError(f"{path} is not a report of mpikinds; name another folder")


def _report(options: argparse.Namespace) -> None:
    folders = [*options.folders, *(published.folders() if options.published else [])]
    if not folders:
        raise ResultsError("name a results folder, or give --published")
    columns = _columns(*folders)
    output: Path | None = options.output
    # A Markdown file may have no suffix, so there a folder must exist already.
    if (
        output
        and options.command in AS_FOLDER
        and (output.is_dir() or (options.command == "html" and not output.suffix))
    ):
        files = AS_FOLDER[options.command](columns)
        _refuse_foreign(output, files)
        for name, text in files.items():
            _write(text, output / name)
    else:
        _write(FORMATS[options.command][1](columns), output)


def _query(options: argparse.Namespace) -> int:
    folder = published.find(options.dir) if options.published else Path(options.dir)
    answer = support_for(folder, options.procedure, options.published).query(
        options.procedure,
        options.kind,
        *options.where,
        evidence=options.evidence,
        strict=options.strict,
    )
    lines = [answer.status, *answer.conditions]
    lines += [
        f"example of {one.feature}: {one.example}" for one in answer.exceptions if one.example
    ]
    lines += [f"reading: {reading}" for reading in answer.readings]
    lines += [f"evidence: {answer.evidence}"] if answer.evidence != "none" else []
    _write("".join(f"{printable(line)}\n" for line in lines), None)
    return answer.exit_status


def _run(options: argparse.Namespace) -> int:
    match options.command:
        case "query":
            return _query(options)
        case "diff":
            comparison = Comparison(*_columns(options.old, options.new))
            _write(markdown.render_page(comparison.page()), options.output)
            return comparison.exit_status
        case "show":
            _write(
                markdown.render_page(case.page(_columns(options.dir)[0], options.id)),
                options.output,
            )
        case "baseline":
            _write(baseline.render(load_run(options.dir)), options.output)
        case "pack":
            published.pack(options.dir, options.output)
        case _:
            _report(options)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as in "... | head"
    options = _parser().parse_args(argv)
    try:
        return _run(options)
    except ResultsError as error:
        message = str(error)
    except KeyError as error:
        message = f"the results are damaged: a record lacks {error}"
    except OSError as error:
        message = f"cannot write {error.filename or 'the report'}: {error.strerror}"
    print(f"mpikinds-report: {printable(message)}", file=sys.stderr)
    return 2
