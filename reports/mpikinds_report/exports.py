"""The table for other programs: JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from . import atomics
from .kinds import is_gpu
from .pages.conformance import verdicts_of
from .standard import questions
from .table import Column, procedures_of
from .words import printable

FORMAT = 1


def _cells(column: Column) -> Iterator[dict[str, Any]]:
    for procedure in procedures_of([column]):
        for kind in column.kinds:
            cell = column.cell(procedure, kind)
            yield {
                "procedure": procedure,
                "memory": kind,
                "status": cell.status,
                "notes": cell.notes,
                "exceptions": list(map(asdict, cell.exceptions)),
                "readings": cell.readings,
            }


def _one_item_a_line(runs: list[dict[str, Any]]) -> str:
    """So that a change of one cell is a change of one line."""

    def value(member: object) -> str:
        if isinstance(member, list) and member:
            return "[\n" + ",\n".join(map(json.dumps, member)) + "\n]"
        return json.dumps(member)

    objects = (
        ",\n".join(f'"{key}": {value(member)}' for key, member in run.items()) for run in runs
    )
    return (
        f'{{"format": {FORMAT}, "runs": [\n'
        + ",\n".join(f"{{{text}}}" for text in objects)
        + "\n]}\n"
    )


def table_json(columns: list[Column]) -> str:
    return _one_item_a_line(
        [
            {
                **column.identity(),
                **{
                    name: column.run.manifest[name]
                    for name in ("suite_version", "environment", "claims", "gpu")
                },
                "cells": list(_cells(column)),
                "clauses": [
                    {"clause": name, "verdict": entry.text}
                    for name, entry in verdicts_of(column).items()
                ],
                "readings": [
                    {"question": name, "case": record.id, "reading": record.reading}
                    for name in questions()
                    for record in column.citing.get(name, [])
                    if record.reading and record.id.startswith(("kinds/", "readings/"))
                ],
            }
            for column in columns
        ]
    )


def atomics_json(columns: list[Column]) -> str:
    return _one_item_a_line(list(map(atomics.as_json, columns)))


def _inert(text: str) -> str:
    """A spreadsheet would take these for formulas."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def table_csv(columns: list[Column]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(
        ["library", "profile", "finished", "evidence", "procedure", "memory", "status", "notes"]
    )
    for column in columns:
        manifest = column.run.manifest
        title = f"{column.title}, {column.caveat}" if column.lacks_gpu_build else column.title
        about = [title, manifest["profile"], "yes" if column.run.is_whole else "no"]
        for cell in _cells(column):
            evidence = column.evidence if is_gpu(cell["memory"]) else ""
            row = [
                *about,
                evidence,
                cell["procedure"],
                cell["memory"],
                cell["status"],
                "; ".join(cell["notes"]),
            ]
            writer.writerow(map(_inert, row))
    return out.getvalue()
