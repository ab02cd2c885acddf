"""How one record is told on a page."""

import json

from ..results import Record


def aspect(record: Record) -> str:
    """What sets a case apart from the others of its clause."""
    values = [str(value) for value in record.variant.values()]
    return ", ".join(value.replace("_", " ") if n == 0 else value for n, value in enumerate(values))


def exchange_lines(record: Record) -> list[str]:
    lines = []
    for step in record.exchange or []:
        value = step.get("sent", step.get("returned"))
        shown = "absent" if value is None else json.dumps(value, ensure_ascii=False)
        direction = "to" if "sent" in step else "from"
        lines.append(f"{direction} {step['call']}: {step['key']} {shown}")
    return lines


def is_unimplemented(records: list[Record]) -> bool:
    return bool(records) and all(record.skip_reason == "absent" for record in records)
