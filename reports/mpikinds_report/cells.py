"""Turns the records of one procedure on one memory kind into a status, and puts it in words."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from . import verdicts
from .everyday import which_fail
from .exceptions import (
    CPU_VISIBLE,
    NOT_TESTED,
    FeatureException,
    exceptions_of,
    in_words,
    troubles_of,
)
from .features import PHRASES
from .records import Record
from .tiers import Tiers
from .verdicts import Circumstances, does_not_work, fails_on_host, passed
from .words import count_of

# These leave nothing to copy between two GPUs, or have gaps as derived datatypes do.
NEVER_BY_IPC = frozenset(["mixed-memory", "self", "empty-messages", "proc-null", "other-datatypes"])


@dataclass(frozen=True)
class Cell:
    status: str
    remarks: Sequence[str] = ()  # on the everyday cases
    exceptions: Sequence[FeatureException] = ()
    readings: Sequence[str] = ()  # which never lower the status
    has_failures: bool = False  # among the everyday cases

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *(f"except {exception}" for exception in self.exceptions)]

    @property
    def table_notes(self) -> list[str]:
        """Without the exception that a column's heading states for all of its cells."""
        own = [str(one) for one in self.exceptions if one.feature != CPU_VISIBLE]
        return [*self.remarks, *([f"except {'; '.join(own)}"] if own else [])]


def _moved_data(records: Sequence[Record]) -> list[Record]:
    return [record for record in records if passed(record) and record.moves_data]


def _failure_remark(status: str, everyday: Sequence[Record]) -> str:
    failures = list(filter(does_not_work, everyday))
    blockers = sorted({record.blocked_by for record in failures if record.blocked_by})
    how = in_words(troubles_of(failures)).replace("blocked", f"blocked by {' or '.join(blockers)}")
    how += "; on host memory too" if all(map(fails_on_host, failures)) else ""
    if status == "no":
        return how
    if status == "unconfirmed":
        return f"{count_of(len(failures), 'everyday case')} failed ({how})"
    which = which_fail(failures, _moved_data(everyday), not any(map(verdicts.is_open, everyday)))
    return f"{which} ({'otherwise ' if which.startswith('works') else ''}{how})"


def _working_features(tiers: Tiers) -> list[str]:
    """In a cell that does not work. They are named by their values, as a feature may have many."""
    works: dict[str, dict[str, bool]] = {}
    for record in tiers.others:
        if len(dimensions := tiers.dimensions[record.id]) == 1 and record.moves_data:
            [(name, feature)] = dimensions.items()
            values = works.setdefault(feature, {})
            value = f"{name}={record.variant[name]}"
            values[value] = values.get(value, True) and passed(record)
    return [
        PHRASES[feature] + ("" if all(values.values()) else f" ({', '.join(good)})")
        for feature, values in works.items()
        if (good := [value for value, passes in values.items() if passes])
    ]


def _remarks(status: str, tiers: Tiers, known: Circumstances) -> Iterator[str]:
    everyday = tiers.everyday
    if any(map(does_not_work, everyday)):
        yield _failure_remark(status, everyday)
    if status == "no" and (working := _working_features(tiers)):
        yield f"works with {'; '.join(working)}"
    if not known.is_gpu_aware and any(record.conditions for record in everyday):
        who = "the library" if known.is_gpu_aware is False else "in this shard, the library"
        yield f"{who} never calls the GPU's runtime, so this needs CPU-visible device memory"
    if tiers.others and not everyday:
        yield f"only cases with other features ran, such as {tiers.others[0].id}"
    troubles = [verdicts.trouble_of(record) for record in everyday]
    if count := troubles.count("inconclusive"):
        example = everyday[troubles.index("inconclusive")]
        why = (
            "the software GPU cannot run a kernel"
            if example.inconclusive_reason == "kernel"
            else ""
        )
        why = why or f"such as {example.id.rpartition('/')[2]}"
        yield f"{count_of(count, 'everyday case')} gave no evidence ({why})"
    if count := troubles.count("second-try"):
        yield f"{count_of(count, 'everyday case')} passed only on a second try"
    explained = [record.explained_by for record in everyday if record.explained_by]
    if explained and status in ("unconfirmed", "unknown"):
        yield f"{count_of(len(explained), 'case')} not run, as {explained[0]} failed"
    count = (
        sum(record.skip_reason == "stopped-early" for record in everyday) + known.everyday_not_run
    )
    if count and tiers.records:
        yield f"{count_of(count, 'case')} not run"


def _readings(tiers: Tiers) -> list[str]:
    if not any(record.ipc_copies for record in tiers.everyday):
        return []
    lost = {
        feature
        for record in _moved_data(tiers.others)
        if len(features := tiers.features(record)) == 1 and not record.ipc_copies
        for feature in features - NEVER_BY_IPC
        if (resets := tiers.resets(record)) and all(reset.ipc_copies for reset in resets)
    }
    return [f"no IPC with {PHRASES[feature]}" for feature in PHRASES if feature in lost]


def _exceptions_of_the_run(
    records: Sequence[Record], known: Circumstances
) -> Iterator[FeatureException]:
    if touched := [record for record in _moved_data(records) if record.conditions]:
        yield FeatureException(
            CPU_VISIBLE, "where the CPU cannot reach device memory", (), touched[0].id
        )
    if known.is_quick:
        yield FeatureException("features", "any feature", (NOT_TESTED,))
    elif count := known.not_run - known.everyday_not_run:
        yield FeatureException(
            "features", f"{count_of(count, 'case')} with features", (NOT_TESTED,)
        )


def judge(
    records: Sequence[Record],
    known: Circumstances,
    asked: Collection[str] = (),
    inherited: Sequence[FeatureException] = (),
) -> Cell:
    """For part of a cell, `asked` has the dimensions that chose it."""
    if verdicts.are_absent(records):
        return Cell("absent")
    tiers = Tiers(records, asked)
    status = verdicts.everyday_status(tiers.everyday, tiers.others, known)
    exceptions = []
    if status not in ("no", "unknown"):
        exceptions = exceptions_of(tiers, everyday_works=status == "yes")
    if status == "yes":
        named = {exception.feature for exception in exceptions}
        exceptions += [exception for exception in inherited if exception.feature not in named]
        exceptions += _exceptions_of_the_run(records, known)
    return Cell(
        verdicts.with_exceptions(status, bool(exceptions)),
        list(_remarks(status, tiers, known)),
        exceptions,
        _readings(tiers),
        any(does_not_work(record) or record.explained_by for record in tiers.everyday),
    )
