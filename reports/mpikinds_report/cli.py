"""The mpikinds-report command."""

import argparse
import json
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from . import atomics, baseline, markdown, page
from .results import ResultsError, load_run
from .table import Column, columns_of


def _atomics(columns: list[Column]) -> str:
    return json.dumps({"format": 1, "runs": list(map(atomics.as_json, columns))}, indent=1) + "\n"


TABLES = {"markdown": markdown.render, "html": page.render, "atomics": _atomics}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mpikinds-report", description="Turns the results of 'mpikinds run' into reports."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose, folders in (
        ("markdown", "the table of procedures and memory kinds, as Markdown", "+"),
        ("html", "the same table as a web page", "+"),
        ("atomics", "which atomics are correct and which need their target, as JSON", "+"),
        ("baseline", "a baseline file that accepts a run", 1),
    ):
        command = commands.add_parser(name, help=purpose, description=f"Writes {purpose}.")
        command.add_argument("folders", metavar="DIR", type=Path, nargs=folders, help="results")
        command.add_argument(
            "-o", "--output", metavar="PATH", type=Path, help="the file (default: standard output)"
        )
    return parser


def _report(command: str, folders: list[Path]) -> str:
    runs = [load_run(folder) for folder in folders]
    return baseline.render(runs[0]) if command == "baseline" else TABLES[command](columns_of(runs))


def _write(report: bytes, path: Path | None, command: str) -> None:
    if path is None:
        sys.stdout.buffer.write(report)
        sys.stdout.buffer.flush()
        return
    if command == "html" and (path.is_dir() or not path.suffix):
        path /= "index.html"
    if path.name in ("run.json", "results.jsonl"):
        raise ResultsError(f"{path} is the name of a results file; choose another")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(report)


def main(argv: Sequence[str] | None = None) -> int:
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as in "... | head"
    options = _parser().parse_args(argv)
    try:
        report = _report(options.command, options.folders)
        _write(report.encode("utf-8", "replace"), options.output, options.command)
    except ResultsError as error:
        print(f"mpikinds-report: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(
            f"mpikinds-report: cannot write {options.output or 'the report'}: {error.strerror}",
            file=sys.stderr,
        )
        return 2
    return 0
