"""The table as Markdown, aligned so that it reads in a terminal too."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .cells import STATUSES
from .table import QUESTIONS, Column, procedures_of

# An underscore between two letters starts no emphasis, so MPI_Send stays as it is.
MARKUP = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def escape(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return MARKUP.sub(r"\\\g<0>", printable)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """The last column is not padded, as it may be long."""
    cells = [[escape(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *(len(row[index]) for row in cells)) for index in range(len(header) - 1)]
    cells.insert(1, ["-" * width for width in (*widths, 3)])
    return ["| " + " | ".join(map(str.ljust, row, (*widths, 0))) + " |" for row in cells] + [""]


def _row(column: Column, procedure: str) -> list[str]:
    cells = [column.cell(procedure, kind) for kind in column.kinds]
    kinds_with: dict[str, list[str]] = defaultdict(list)
    for kind, cell in zip(column.kinds, cells, strict=True):
        if cell.notes:
            kinds_with["; ".join(cell.notes)].append(kind)
    notes = ". ".join(f"{', '.join(kinds)}: {note}" for note, kinds in kinds_with.items())
    return [procedure, *(cell.status for cell in cells), notes]


def _section(column: Column) -> list[str]:
    lines = [f"## {escape(column.title)}", ""]
    lines += [f"- {escape(fact)}" for fact in column.facts()] + [""]
    headings = [column.heading(kind) for kind in column.kinds]
    rows = [_row(column, procedure) for procedure in procedures_of([column])]
    lines += _table(["Procedure", *headings, "Notes"], rows)
    for question, readings in column.readings.items():
        procedures_with: dict[str, list[str]] = defaultdict(list)
        for procedure, reading in readings.items():
            procedures_with[reading].append(procedure)
        if readings:
            lines += [f"**{question}.** {QUESTIONS[question]}", ""]
            lines += _table(
                [f"Reading ({column.evidence})", "Procedures"],
                [[reading, ", ".join(names)] for reading, names in procedures_with.items()],
            )
    return lines


def render(columns: list[Column]) -> str:
    lines = ["# Which MPI procedures work on which memory", ""]
    lines += [f"- **{status}**: {meaning}" for status, meaning in STATUSES.items()] + [""]
    for column in columns:
        lines += _section(column)
    lines += ["## Summary", ""]
    lines += _table(
        ["Library", "Memory", *STATUSES],
        [
            [
                column.title,
                column.heading(kind),
                *(str(column.counts(kind)[status]) for status in STATUSES),
            ]
            for column in columns
            for kind in column.kinds
        ],
    )
    return "\n".join(lines)
