"""How one record is told on a page."""

import json
import re
import shlex

from ..document import Link, Paragraph, printable, say
from ..results import Record
from ..standard import Question
from ..table import Column

WITHHELD = "(withheld)"


def aspect(record: Record) -> str:
    """What sets a case apart from the others of its clause."""
    values = [str(value) for value in record.variant.values()]
    return ", ".join(value.replace("_", " ") if n == 0 else value for n, value in enumerate(values))


def exchange_lines(record: Record) -> list[str]:
    lines = []
    for step in record.exchange:
        direction, value = ("from", step.returned) if step.sent is None else ("to", step.sent)
        shown = "absent" if value is None else json.dumps(value, ensure_ascii=False)
        lines.append(f"{direction} {step.call}: {step.key} {shown}")
    return lines


def rerun_command(column: Column, record: Record, glob: str | None = None) -> str:
    """For the record's case, or for a glob of cases on its memory."""
    manifest = column.run.manifest
    settings = [
        f"{name}={value}"
        for name, value in manifest["environment"].items()
        if value != WITHHELD and re.fullmatch(r"\w+", name)
    ]
    emulated = "emulated-" if column.evidence == "emulated" else ""
    gpu = emulated + manifest["gpu"]["vendor"] if manifest["gpu"] else "none"
    words = ["env", *settings] if settings else []
    words += ["mpikinds", "run", glob or record.id, "--gpu", gpu]
    words += ["--profile", manifest["profile"]] if glob and manifest["profile"] != "default" else []
    return f'{shlex.join(map(printable, words))} -o "$(mktemp -d)"'


def our_reading(question: Question) -> Paragraph:
    section = Link(question.section.name, question.section.url)
    return say(f"Our reading: {question.reading} {question.reason} See ", section, ".")


def is_unimplemented(records: list[Record]) -> bool:
    return bool(records) and all(record.skip_reason == "absent" for record in records)
