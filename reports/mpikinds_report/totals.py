"""What reports say of a run as a whole. It is counted while the records are read."""

import re
from collections import Counter

from .records import CellKey, Record

NUMBERS = re.compile(r"0x[0-9a-f]+|\d+")


class Totals:
    def __init__(self) -> None:
        self.listed: Counter[tuple[CellKey, str]] = Counter()  # by cell and profile
        self.with_conditions = self.with_runtime_copies = self.with_ipc_copies = 0
        self.with_kernels: Counter[str] = Counter()  # by how the software GPU ran them
        # By a printed text without its numbers: the count, the lowest id and that case's text.
        self.printed: dict[str, tuple[int, str, str]] = {}

    def add(self, record: Record) -> None:
        if not record.follow_up:
            self.listed[(record.procedure, record.memory, record.clause), record.profile] += 1
        if record.conditions:
            self.with_conditions += 1
        if record.runtime_copies:
            self.with_runtime_copies += 1
        if record.ipc_copies:
            self.with_ipc_copies += 1
        if record.interpreted_kernels:
            self.with_kernels["interpreted"] += 1
        if record.modelled_kernels:
            self.with_kernels["modelled"] += 1
        if record.printed:
            key, example = NUMBERS.sub("", record.printed), (record.id, record.printed)
            count, case_id, text = self.printed.get(key, (0, *example))
            self.printed[key] = count + 1, *min(example, (case_id, text))
