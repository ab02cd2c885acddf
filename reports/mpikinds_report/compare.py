"""What differs between two runs: of two versions, or on hardware and on the software GPU."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from . import verdicts
from .cells import judge
from .document import Block, Content, Entry, Heading, Items, Page, Table, count_of
from .kinds import is_gpu
from .results import Record, ResultsError
from .table import Column

Pair = tuple[Record, Record]


def _result(record: Record) -> str:
    detail = record.reading or record.skip_reason or "; ".join(record.conditions)
    return f"{record.outcome} ({detail})" if detail else record.outcome


def _share(differing: int, total: int, noun: str) -> str:
    tenths = 1000 * (total - differing) // total if total else None  # never rounded up to 100
    percent = "" if tenths is None else f" ({tenths / 10:g}%)"
    return f"{total - differing} of {count_of(total, noun)} agree{percent}."


class Comparison:
    """Of the cases that both runs ran, so a smaller profile or selection makes no difference."""

    def __init__(self, old: Column, new: Column) -> None:
        self.old, self.new = old, new
        earlier = {record.id: record for record in old.run.records}
        common = [(earlier[r.id], r) for r in new.run.records if r.id in earlier]
        self.cases = [pair for pair in common if not any(map(verdicts.did_not_run, pair))]
        if not self.cases:
            raise ResultsError("the two runs have no case in common")
        self.differing = [pair for pair in self.cases if _result(pair[0]) != _result(pair[1])]
        self.changes = Counter(verdicts.case_change(*pair) for pair in common)
        self.cells: dict[tuple[str, str], list[Pair]] = defaultdict(list)
        for pair in self.cases:
            if pair[1].procedure and not pair[1].clause:
                self.cells[pair[1].procedure, pair[1].memory].append(pair)

    @property
    def exit_status(self) -> int:
        return verdicts.diff_exit(set(self.changes), not self._whole_parts_missing())

    def _whole_parts_missing(self) -> list[str]:
        missing = []
        for age, column, other in (("old", self.old, self.new), ("new", self.new, self.old)):
            if not column.run.manifest["complete"]:
                missing.append(f"The {age} run is unfinished.")
            had = {cell["memory"] for cell in column.run.manifest["cells"]}
            if lacking := sorted({record.memory for record in other.run.records} - had):
                missing.append(f"The {age} run had no {', '.join(lacking)} memory.")
        return missing

    def _not_compared(self) -> list[str]:
        lost = self.changes[verdicts.EVIDENCE_LOST]
        return self._whole_parts_missing() + (
            [f"{count_of(lost, 'case')} passed in the old run and gave no evidence in the new."]
            if lost
            else []
        )

    def _cell_rows(self) -> list[list[Content]]:
        rows: list[list[Content]] = []
        for (procedure, kind), pairs in sorted(self.cells.items()):
            old, new = (
                judge(side, verdicts.Circumstances()).status for side in zip(*pairs, strict=True)
            )
            if old != new:
                rows.append([procedure, kind, old, new, verdicts.cell_change(pairs)])
        return rows

    def _case_rows(self) -> Sequence[Sequence[Content]]:
        groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for old, new in self.differing:
            change = verdicts.case_change(old, new)
            groups[change, new.id.rpartition("/")[0], _result(old), _result(new)].append(new.id)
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
        ids = {record.id for column in (self.old, self.new) for record in column.run.records}
        facts = [
            f"Old: {self.old.full_title}",
            f"New: {self.new.full_title}",
            _share(len(self.differing), len(self.cases), "case"),
            *([_share(on_gpu[0], on_gpu[1], "GPU case")] if on_gpu[1] else []),
            _share(len(cell_rows), len(self.cells), "cell"),
            f"{count_of(len(ids) - len(self.cases), 'case')} ran in at most one of the two.",
        ]
        blocks: list[Block] = [Items(facts)]
        if not_compared := self._not_compared():
            blocks += [Heading("What could not be compared"), Items(not_compared)]
        if cell_rows:
            blocks += [
                Heading("Cells, judged on the cases that both ran"),
                Table(["Procedure", "Memory", "Old", "New", "Change"], cell_rows),
            ]
        if self.differing:
            blocks += [
                Heading("Cases"),
                Table(["Cases of", "Old", "New", "Change", "Count"], self._case_rows()),
            ]
        return Page("diff", "Differences", blocks)
