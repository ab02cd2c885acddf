"""What differs between two runs: of two versions, or on hardware and on the software GPU."""

from collections import defaultdict
from collections.abc import Sequence

from .document import Block, Content, Entry, Heading, Items, Page, Table, count_of
from .kinds import is_gpu
from .results import Record, ResultsError
from .table import Column

RANKS = {"absent": 0, "no": 0, "partial": 1, "yes": 2}
FIXED, REGRESSED, CHANGED = "fixed", "regressed", "changed"


def _result(record: Record) -> str:
    detail = record.reading or record.skip_reason or "; ".join(record.conditions)
    return f"{record.outcome} ({detail})" if detail else record.outcome


def _case_change(old: Record, new: Record) -> str:
    return (
        FIXED if old.failed and new.passed else REGRESSED if old.passed and new.failed else CHANGED
    )


def _cell_change(old: str, new: str, is_cured: bool) -> str:
    if new == "unconfirmed" and is_cured:
        return FIXED
    if old not in RANKS or new not in RANKS or RANKS[old] == RANKS[new]:
        return CHANGED
    return FIXED if RANKS[new] > RANKS[old] else REGRESSED


def _share(differing: int, total: int, noun: str) -> str:
    tenths = 1000 * (total - differing) // total if total else None  # never rounded up to 100
    percent = "" if tenths is None else f" ({tenths / 10:g}%)"
    return f"{total - differing} of {count_of(total, noun)} agree{percent}."


class Comparison:
    def __init__(self, old: Column, new: Column) -> None:
        self.old, self.new = old, new
        earlier = {record.id: record for record in old.run.records}
        self.cases = [
            (earlier[record.id], record)
            for record in new.run.records
            if record.id in earlier
            and "stopped-early" not in (record.skip_reason, earlier[record.id].skip_reason)
        ]
        if not self.cases:
            raise ResultsError("the two runs have no case in common")
        self.differing = [pair for pair in self.cases if _result(pair[0]) != _result(pair[1])]
        self.cells = sorted(
            {(str(r.procedure), r.memory) for _, r in self.cases if r.procedure and not r.clause}
        )

    @property
    def has_regression(self) -> bool:
        in_cells = any(row[-1] == REGRESSED for row in self._cell_rows())
        return in_cells or any(_case_change(*pair) == REGRESSED for pair in self.differing)

    def _is_cured(self, procedure: str, kind: str) -> bool:
        """Whether the cell had failures, and each of those cases now passes."""
        key = procedure, kind, None
        failed = {record.id for record in self.old.grouped[key] if record.failed}
        passed = {record.id for record in self.new.grouped[key] if record.passed}
        return bool(failed) and failed <= passed

    def _cell_rows(self) -> list[list[Content]]:
        statuses = (
            (*key, self.old.cell(*key).status, self.new.cell(*key).status) for key in self.cells
        )
        return [
            [procedure, kind, old, new, _cell_change(old, new, self._is_cured(procedure, kind))]
            for procedure, kind, old, new in statuses
            if old != new
        ]

    def _case_rows(self) -> Sequence[Sequence[Content]]:
        groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for old, new in self.differing:
            groups[
                _case_change(old, new), new.id.rpartition("/")[0], _result(old), _result(new)
            ].append(new.id)
        return [
            [where, old, new, change, Entry(str(len(ids)), "", ids)]
            for (change, where, old, new), ids in sorted(groups.items(), reverse=True)
        ]

    def page(self) -> Page:
        cell_rows = self._cell_rows()
        on_gpu = [
            sum(is_gpu(record.memory) for _, record in pairs)
            for pairs in (self.differing, self.cases)
        ]
        left_out = len(
            {record.id for column in (self.old, self.new) for record in column.run.records}
        ) - len(self.cases)
        facts = [
            *(
                f"{age}: "
                f"{column.full_title}{'' if column.run.manifest['complete'] else ', unfinished'}"
                for age, column in (("Old", self.old), ("New", self.new))
            ),
            _share(len(self.differing), len(self.cases), "case"),
            *([_share(on_gpu[0], on_gpu[1], "GPU case")] if on_gpu[1] else []),
            _share(len(cell_rows), len(self.cells), "cell"),
            f"{count_of(left_out, 'case')} ran in at most one of the two.",
        ]
        blocks: list[Block] = [Items(facts)]
        if cell_rows:
            blocks += [
                Heading("Cells"),
                Table(["Procedure", "Memory", "Old", "New", "Change"], cell_rows),
            ]
        if self.differing:
            blocks += [
                Heading("Cases"),
                Table(["Cases of", "Old", "New", "Change", "Count"], self._case_rows()),
            ]
        return Page("diff", "Differences", blocks)
