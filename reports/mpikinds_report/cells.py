"""Turns the records of one procedure on one memory kind into a status with notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from .conditions import explain, when
from .document import count_of
from .results import Record
from .verdicts import did_not_run, failed, is_unsettled, passed, passed_on_second_try, status_of


@dataclass(frozen=True)
class Cell:
    status: str
    notes: list[str] = field(default_factory=list)
    has_failures: bool = False


def _failure_note(failures: Sequence[Record], moved: Sequence[Record], unsettled: bool) -> str:
    causes = Counter(
        f"blocked by {record.blocked_by}" if record.blocked_by else record.outcome
        for record in failures
    )
    named = ", ".join(cause for cause, _ in causes.most_common())
    if not moved:
        return f"{count_of(len(failures), 'case')} failed ({named})" if unsettled else named
    scope = ", among the cases that gave evidence" if unsettled else ""
    return f"{explain(failures, moved, may_say_only=not unsettled)}{scope} ({named})"


def _extent(having: Sequence[Record], others: Sequence[Record], unsettled: bool) -> str:
    """For which of the passed cases a condition holds."""
    if not others:
        return "in every case that passed" if unsettled else "in every case"
    largest = max(int(record.variant.get("bytes", 0)) for record in having)
    if all(int(record.variant.get("bytes", 0)) > largest for record in others):
        return f"{'' if unsettled else 'only '}for messages of up to {largest} bytes"
    return when(having, others)


def _condition_notes(moved: Sequence[Record], unsettled: bool) -> list[str]:
    notes = []
    for condition in sorted({text for record in moved for text in record.conditions}):
        having = [record for record in moved if condition in record.conditions]
        others = [record for record in moved if condition not in record.conditions]
        notes.append(f"{condition} {_extent(having, others, unsettled)}")
    if notes and not unsettled and not any(record.runtime_copies for record in moved):
        notes.append("never copies through the GPU's runtime")
    return notes


def judge(records: Sequence[Record], not_run: int) -> Cell:
    status = status_of(records, not_run)
    if status in ("absent", "yes"):
        return Cell(status)
    failures = list(filter(failed, records))
    moved = [record for record in records if passed(record) and record.moves_data]
    inconclusive = [record for record in records if record.outcome == "inconclusive"]
    unsettled = is_unsettled(records, not_run)

    notes = [_failure_note(failures, moved, unsettled)] if failures else []
    notes += _condition_notes(moved, unsettled)
    if inconclusive:
        variant = inconclusive[0].id.rpartition("/")[2]
        notes.append(f"{count_of(len(inconclusive), 'case')} inconclusive, such as {variant}")
    if retried := sum(map(passed_on_second_try, records)):
        notes.append(f"{count_of(retried, 'case')} passed only on a second try")
    if stopped := sum(map(did_not_run, records)):
        notes.append(f"stopped early, with {count_of(stopped, 'case')} left")
    if not_run and records:
        notes.append(f"{count_of(not_run, 'case')} not run")
    return Cell(status, notes, bool(failures))
