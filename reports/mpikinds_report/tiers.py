"""The records of one cell, sorted by their features."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from .features import features_by_dimension
from .records import Record


class Tiers:
    def __init__(self, records: Sequence[Record], asked: Collection[str] = ()) -> None:
        """Values of the `asked` dimensions count as everyday, as the question is about them."""
        self.records = records
        self.dimensions = {record.id: features_by_dimension(record, asked) for record in records}
        self.everyday = [record for record in records if not self.dimensions[record.id]]
        self.others = [record for record in records if self.dimensions[record.id]]
        self._indexes: dict[frozenset[str], dict[tuple[object, ...], list[Record]]] = {}

    def features(self, record: Record) -> frozenset[str]:
        return frozenset(self.dimensions[record.id].values())

    def resets(self, record: Record) -> list[Record]:
        """The everyday cases that differ from it only in its features."""
        free = frozenset([*self.dimensions[record.id], "bytes"])

        def rest(one: Record) -> tuple[object, ...]:
            return tuple(item for item in one.variant.items() if item[0] not in free)

        if free not in self._indexes:
            self._indexes[free] = defaultdict(list)
            for one in self.everyday:
                self._indexes[free][rest(one)].append(one)
        return self._indexes[free].get(rest(record), [])
