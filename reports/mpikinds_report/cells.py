"""Turns the records of one procedure on one memory kind into a status."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from .conditions import explain
from .results import Record

STATUSES = {
    "yes": "every case passed",
    "partial": "some cases failed or passed on a condition, and the note says which",
    "no": "cases failed, and none that moves data passed",
    "unconfirmed": "no case failed, but some gave no evidence or were not run",
    "absent": "the library has no such procedure",
    "unknown": "no evidence",
}


@dataclass(frozen=True)
class Cell:
    status: str
    notes: list[str] = field(default_factory=list)
    example: Record | None = None  # a case that stands in the way of "yes"


def _cases(count: int) -> str:
    return f"{count} case{'' if count == 1 else 's'}"


def _failure_notes(failed: Sequence[Record], moved: Sequence[Record]) -> list[str]:
    causes = Counter(
        f"blocked by {record.blocked_by}" if record.blocked_by else record.outcome
        for record in failed
    )
    named = ", ".join(cause for cause, _ in causes.most_common())
    return [f"{explain(failed, moved)} ({named})" if moved else named]


def judge(records: Sequence[Record], not_run: int) -> Cell:
    """`not_run` counts the cases of the profile that have no record."""
    if records and all(record.skip_reason == "absent" for record in records):
        return Cell("absent")
    failed = [record for record in records if record.failed]
    moved = [record for record in records if record.passed and record.moves_data]
    inconclusive = [record for record in records if record.outcome == "inconclusive"]
    stopped = sum(record.skip_reason == "stopped-early" for record in records)
    conditions = sorted({text for record in records if record.passed for text in record.conditions})

    notes = (_failure_notes(failed, moved) if failed else []) + conditions
    if inconclusive:
        variant = inconclusive[0].id.rpartition("/")[2]
        notes.append(f"{_cases(len(inconclusive))} inconclusive, such as {variant}")
    if flaky := sum(bool(record.flaky) for record in records):
        notes.append(f"{_cases(flaky)} passed only on a second try")
    if stopped:
        notes.append(f"stopped early, with {_cases(stopped)} left")
    if not_run and records:
        notes.append(f"{_cases(not_run)} not run")

    if failed:
        status = "partial" if moved else "no"
    elif conditions:
        status = "partial"
    elif not any(record.passed for record in records):
        status = "unknown"
    else:
        status = "unconfirmed" if notes or not moved else "yes"
    return Cell(status, notes, next(iter(failed + inconclusive), None))
