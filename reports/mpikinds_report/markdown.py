"""The table as Markdown, aligned so that it reads in a terminal too."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .cells import STATUSES
from .document import Block, Content, Entry, Heading, Items, Link, Page, Paragraph, Table
from .pages import pages_of
from .table import Column, procedures_of

# An underscore between two letters starts no emphasis, so MPI_Send stays as it is.
MARKUP = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
MAX_PADDING = 40


def escape(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return MARKUP.sub(r"\\\g<0>", printable)


def _inline(content: Content) -> str:
    if isinstance(content, Link):
        return f"[{escape(content.text)}]({content.url})"
    return escape(content if isinstance(content, str) else content.text)


def _table(header: Sequence[str], rows: Sequence[Sequence[Content]]) -> list[str]:
    """The last column is not padded, as it may be long."""
    cells = [[_inline(cell) for cell in row] for row in (header, *rows)]
    lengths = [[len(row[index]) for row in cells] for index in range(len(header) - 1)]
    widths = [max(3, *(n for n in column if n <= MAX_PADDING), 3) for column in lengths]
    cells.insert(1, ["-" * width for width in (*widths, 3)])
    return ["| " + " | ".join(map(str.ljust, row, (*widths, 0))) + " |" for row in cells] + [""]


def _details(table: Table) -> list[str]:
    lines = []
    for row in table.rows:
        for heading, cell in zip(table.header, row, strict=True):
            if isinstance(cell, Entry) and cell.details:
                lines.append(f"- **{_inline(row[0])}**; {escape(heading)}: {_inline(cell)}")
                lines += [f"  - {escape(detail)}" for detail in cell.details if detail]
    return (
        ["<details><summary>Details</summary>", "", *lines, "", "</details>", ""] if lines else []
    )


def _block(block: Block) -> list[str]:
    match block:
        case Heading():
            return [f"{'#' * block.level} {escape(block.text)}", ""]
        case Paragraph():
            return ["".join(map(_inline, block.parts)), ""]
        case Items():
            return [f"- {escape(item)}" for item in block.items] + [""]
        case Table():
            return _table(block.header, block.rows) + _details(block)


def render_page(page: Page) -> str:
    blocks = (Heading(page.title, 1), *page.blocks)
    return "\n".join(line for block in blocks for line in _block(block))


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
    return lines


def render_procedures(columns: list[Column]) -> str:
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


def render(columns: list[Column]) -> str:
    pages = list(map(render_page, pages_of(columns)))
    if procedures_of(columns) or not pages:
        pages.insert(0, render_procedures(columns))
    return "\n".join(pages)
