"""A run's records by the clause or question that they are evidence about."""

from collections.abc import Iterator, Mapping
from operator import attrgetter

from msgspec.structs import replace

from .records import CellKey, Record


def _citations(record: Record) -> list[tuple[str, Record]]:
    """A reply that breaks another clause counts against that one, not against the case's own."""
    if not record.clause:
        return []
    if not (broken := (record.cause or {}).get("clause")):
        return [(record.clause, record)]
    own = replace(record, outcome="observed" if record.reading else "pass")
    return [(record.clause, own), (str(broken), replace(record, reading=None))]


class Citations(Mapping[str, list[Record]]):
    """The clauses are in the order of their first cases' ids."""

    def __init__(self, cells: Mapping[CellKey, list[Record]]) -> None:
        self._cells = cells
        self._keys: dict[str, dict[CellKey, None]] = {}
        first: dict[str, tuple[str, int]] = {}
        for key in (key for key in cells if key[2]):
            for record in cells[key]:
                for position, (clause, _) in enumerate(_citations(record)):
                    self._keys.setdefault(clause, {})[key] = None
                    place = record.id, position
                    first[clause] = min(place, first.get(clause, place))
        self._clauses = sorted(first, key=first.__getitem__)

    def __getitem__(self, clause: str) -> list[Record]:
        records = (
            as_judged
            for key in self._keys[clause]
            for record in self._cells[key]
            for cited, as_judged in _citations(record)
            if cited == clause
        )
        return sorted(records, key=attrgetter("id"))

    def __contains__(self, clause: object) -> bool:
        return clause in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._clauses)

    def __len__(self) -> int:
        return len(self._clauses)
