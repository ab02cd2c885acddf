"""A run's records, which reports read a cell or a subject at a time.

They come sorted by id, so that the order in which cases ran changes no report.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter

from .records import DECODER, CellKey, Record, folder_of, subject_of, upgraded
from .spool import Spool

Group = tuple[str, CellKey]  # the cases of one cell in one folder of ids


class Cells(Mapping[CellKey, list[Record]]):
    def __init__(self, spool: Spool[Group], groups: dict[CellKey, list[Group]]) -> None:
        self._spool, self._groups = spool, groups

    def __getitem__(self, key: CellKey) -> list[Record]:
        return _read(self._spool, self._groups[key])

    def __iter__(self) -> Iterator[CellKey]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)


def _read(spool: Spool[Group], groups: Iterable[Group]) -> list[Record]:
    records = (record for group in groups for record in DECODER.decode_lines(spool.text(group)))
    return sorted(map(upgraded, records), key=attrgetter("id"))


class Store:
    def __init__(self, lines: Iterable[tuple[bytes, Record]]) -> None:
        self._spool: Spool[Group] = Spool()
        self._length = 0
        groups = set()
        for line, record in lines:
            group = folder_of(record.id), (record.procedure, record.memory, record.clause)
            groups.add(group)
            self._spool.add(group, line)
            self._length += 1
        self._spool.finish()

        by_cell: dict[CellKey, list[Group]] = {}
        self._by_folder: dict[str, list[Group]] = defaultdict(list)
        self._by_subject: dict[str, list[Group]] = defaultdict(list)
        for group in sorted(groups, key=str):
            folder, cell = group
            by_cell.setdefault(cell, []).append(group)
            self._by_folder[folder].append(group)
            self._by_subject[subject_of(folder)].append(group)
        self.cells = Cells(self._spool, by_cell)
        self.folders = sorted(self._by_folder)
        self.subjects = sorted(self._by_subject)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Record]:
        for subject in self.subjects:
            yield from self.of_subject(subject)

    def of_folder(self, folder: str) -> list[Record]:
        return _read(self._spool, self._by_folder.get(folder, ()))

    def of_subject(self, subject: str) -> list[Record]:
        return _read(self._spool, self._by_subject.get(subject, ()))

    def lines_of_subject(self, subject: str) -> list[bytes]:
        """As they were written, with the members that this release does not know."""
        groups = self._by_subject[subject]
        lines = [line for group in groups for line in self._spool.text(group).split(b"\n")[:-1]]
        return sorted(lines, key=lambda line: DECODER.decode(line).id)
