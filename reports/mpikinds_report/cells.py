"""Turns the records of one procedure on one memory kind into a status."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from .conditions import explain, when
from .document import count_of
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


def _failure_notes(failed: Sequence[Record], moved: Sequence[Record]) -> list[str]:
    causes = Counter(
        f"blocked by {record.blocked_by}" if record.blocked_by else record.outcome
        for record in failed
    )
    named = ", ".join(cause for cause, _ in causes.most_common())
    return [f"{explain(failed, moved)} ({named})" if moved else named]


def _extent(having: Sequence[Record], others: Sequence[Record]) -> str:
    """For which of the passed cases a condition holds."""
    if not others:
        return "in every case"
    largest = max(int(record.variant.get("bytes", 0)) for record in having)
    if all(int(record.variant.get("bytes", 0)) > largest for record in others):
        return f"only for messages of up to {largest} bytes"
    return when(having, others)


def _condition_notes(moved: Sequence[Record]) -> list[str]:
    notes = []
    for condition in sorted({text for record in moved for text in record.conditions}):
        having = [record for record in moved if condition in record.conditions]
        others = [record for record in moved if condition not in record.conditions]
        notes.append(f"{condition} {_extent(having, others)}")
    if notes and not any(record.runtime_copies for record in moved):
        notes.append("never copies through the GPU's runtime")
    return notes


def status_of(records: Sequence[Record], not_run: int) -> str:
    """`not_run` counts the cases of the profile that have no record."""
    if records and all(record.skip_reason == "absent" for record in records):
        return "absent"
    passed = [record for record in records if record.passed]
    moved = any(record.moves_data for record in passed)
    if any(record.failed for record in records):
        return "partial" if moved else "no"
    if any(record.conditions for record in passed):
        return "partial"
    if not passed:
        return "unknown"
    doubtful = not_run or any(
        record.outcome == "inconclusive"
        or record.passed_on_second_try
        or record.skip_reason == "stopped-early"
        for record in records
    )
    return "unconfirmed" if doubtful or not moved else "yes"


def judge(records: Sequence[Record], not_run: int) -> Cell:
    status = status_of(records, not_run)
    if status in ("absent", "yes"):
        return Cell(status)
    failed = [record for record in records if record.failed]
    moved = [record for record in records if record.passed and record.moves_data]
    inconclusive = [record for record in records if record.outcome == "inconclusive"]
    stopped = sum(record.skip_reason == "stopped-early" for record in records)

    notes = (_failure_notes(failed, moved) if failed else []) + _condition_notes(moved)
    if inconclusive:
        variant = inconclusive[0].id.rpartition("/")[2]
        notes.append(f"{count_of(len(inconclusive), 'case')} inconclusive, such as {variant}")
    if retried := sum(record.passed_on_second_try for record in records):
        notes.append(f"{count_of(retried, 'case')} passed only on a second try")
    if stopped:
        notes.append(f"stopped early, with {count_of(stopped, 'case')} left")
    if not_run and records:
        notes.append(f"{count_of(not_run, 'case')} not run")
    return Cell(status, notes)
