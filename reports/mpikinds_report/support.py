"""Answers "does this procedure work on this memory?" for scripts and test suites."""

import operator
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from . import published
from .cells import Cell, judge
from .errors import ResultsError
from .exceptions import FeatureException
from .features import features_by_dimension
from .kinds import STANDARD_KINDS, is_gpu
from .records import Record
from .results import library_name, load_manifest, load_run, read_run
from .table import Column, columns_of
from .verdicts import did_not_run, query_exit

ALIASES = {"n": "count", "np": "ranks", "size": "bytes", "type": "datatype"}
SIZES = ("count", "bytes")
RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
CONDITION = re.compile(r"\s*(\w+)\s*(<=|>=|!=|=|<|>)\s*(\S+)\s*")


class OtherLibraryWarning(UserWarning):
    """The MPI in this process is not the one that was measured."""


@dataclass(frozen=True)
class Answer:
    status: str  # yes, yes-except, partial, no, unconfirmed, absent or unknown
    conditions: tuple[str, ...] = ()  # the cell's notes, with a line for each exception
    evidence: str = "none"  # hardware or emulated for GPU memory, else none
    has_failures: bool = False  # in everyday use, even if that does not settle the status
    exceptions: tuple[FeatureException, ...] = ()
    readings: tuple[str, ...] = ()
    strict: bool = False  # an exception counts as a lack of support

    @property
    def exit_status(self) -> int:
        return query_exit(self.status, self.strict)

    @property
    def works(self) -> bool:
        return self.exit_status == 0

    @property
    def lacks_support(self) -> bool:
        """Known to fail. With no evidence, this and `works` are both false."""
        return self.exit_status == 1 or self.has_failures

    def __str__(self) -> str:
        remarks = [*self.conditions, *([f"{self.evidence} GPU"] if self.evidence != "none" else [])]
        return self.status + (f" ({'; '.join(remarks)})" if remarks else "")


def _spelling(text: str) -> str:
    """MPI_UINT8_T is uint8, and MPI_C_BOOL is bool."""
    return re.sub(r"^mpi_(c_)?|_t$", "", text.strip().lower())


def _pick(wanted: str, names: Iterable[str], noun: str) -> str:
    by_spelling = {_spelling(name): name for name in names}
    if _spelling(wanted) in by_spelling:
        return by_spelling[_spelling(wanted)]
    from difflib import get_close_matches  # which only a mistake needs

    near = get_close_matches(_spelling(wanted), by_spelling, n=1)
    hint = (
        f"did you mean {by_spelling[near[0]]}?"
        if near
        else f"there are {', '.join(sorted(by_spelling.values())[:40])}"
    )
    raise ResultsError(f"the results have no {noun} '{wanted}'; {hint}")


def _around(records: Sequence[Record], name: str, size: int) -> list[Record]:
    """The cases of the size, or else of the tested sizes on either side."""
    sizes = {int(record.variant[name]) for record in records}
    below = max((tested for tested in sizes if 0 < tested <= size or tested == size), default=None)
    above = min((tested for tested in sizes if tested >= size), default=None)
    return (
        []
        if above is None
        else [record for record in records if record.variant[name] in (below, above)]
    )


def _in_range(records: Sequence[Record], name: str, relation: str, bound: int) -> list[Record]:
    """With the tested sizes around the range's end, which may fail anywhere between them."""
    last = bound + {"<": -1, ">": 1}.get(relation, 0)
    edge = {record.id for record in _around(records, name, last)}
    return [
        r
        for r in records
        if edge and (r.id in edge or RELATIONS[relation](int(r.variant[name]), bound))
    ]


def _inherited(
    whole: Cell, everything: Sequence[Record], matching: Sequence[Record], asked: set[str]
) -> list[FeatureException]:
    """The cell's exceptions that the question does not rule out, and no matching case has tried."""
    tried = {
        frozenset(features_by_dimension(record, asked).values())
        for record in matching
        if not did_not_run(record)
    }
    examples = {record.id: features_by_dimension(record) for record in everything}
    return [
        exception
        for exception in whole.exceptions
        if exception.outcomes
        and (dimensions := examples.get(exception.example or ""))
        and asked.isdisjoint(dimensions)
        and frozenset(dimensions.values()) not in tried
    ]


def _narrowed(records: list[Record], name: str, relation: str, value: str) -> list[Record]:
    having = [record for record in records if name in record.variant]
    if having and isinstance(having[0].variant[name], int):
        if not re.fullmatch(r"[0-9]{1,18}", value):
            raise ResultsError(f"{name} must be a whole number, not '{value}'")
        if relation in RELATIONS:
            return _in_range(having, name, relation, int(value))
        if relation == "=" and name in SIZES:
            return _around(having, name, int(value))
    elif having and relation in RELATIONS:
        raise ResultsError(f"{name} is no number, so it takes only = and !=")
    return [
        r
        for r in having
        if (_spelling(str(r.variant[name])) == _spelling(value)) == (relation == "=")
    ]


def support_for(folder: Path, procedure: str, is_published: bool) -> "Support":
    """For questions about one procedure, which need only its records."""
    manifest = load_manifest(folder)
    names = {cell["procedure"] for cell in manifest["cells"] if not cell["clause"]}
    run = read_run(folder, manifest, _pick(procedure, names, "procedure"))
    return Support(columns_of([run])[0], is_published)


class Support:
    """What one run has shown."""

    def __init__(self, column: Column, is_published: bool = False) -> None:
        self._column = column
        self._is_published = is_published

    @classmethod
    def from_results(cls, folder: str | PathLike[str]) -> "Support":
        return cls(columns_of([load_run(Path(folder))])[0])

    @classmethod
    def published(cls, library: str) -> "Support":
        """For a column of the published table, such as "Open MPI 5.0.11, UCX"."""
        return cls(columns_of([load_run(published.find(library))])[0], is_published=True)

    def check_library(self, version_string: str) -> None:
        """Warns unless this result of MPI_Get_library_version is the measured library's."""
        loaded, measured = library_name(version_string), self._column.run.library
        if loaded != measured:
            message = f"the results are for {measured}, but this process has {loaded}"
            warnings.warn(message, OtherLibraryWarning, stacklevel=3)

    def query(
        self,
        procedure: str,
        kind: str,
        *conditions: str,
        evidence: str | None = None,
        strict: bool = False,
        **where: str | int,
    ) -> Answer:
        """Narrow it with keywords, such as op="sum", or with conditions, such as "bytes<=4096"."""
        if mpi := sys.modules.get("mpi4py.MPI"):
            self.check_library(mpi.Get_library_version())
        column = self._column
        procedure = _pick(procedure, {name for name, _ in column.planned}, "procedure")
        kind = _pick(kind, {*STANDARD_KINDS, *column.kinds}, "memory kind")
        its_evidence = column.evidence if is_gpu(kind) else "none"
        parsed = self._parse(
            procedure, [*conditions, *(f"{name}={value}" for name, value in where.items())]
        )
        if (procedure, kind) not in column.planned:
            return Answer("unknown", (f"the run had no {kind} memory",))
        if evidence and is_gpu(kind) and its_evidence != evidence:
            return Answer("unknown", (f"the run has no {evidence} evidence",), its_evidence)

        if self._is_published and is_gpu(kind) and column.lacks_gpu_build:
            note = "the published column is of a build without GPU support"
            return Answer("unknown", (note,), its_evidence)

        cell = column.cell(procedure, kind)
        if parsed and cell.status != "absent":
            cell = self._judge_part(procedure, kind, parsed)
        shard = [f"this is only shard {column.run.shard} of a run"] if column.run.shard else []
        return Answer(
            cell.status,
            (*cell.notes, *shard),
            its_evidence,
            cell.has_failures,
            tuple(cell.exceptions),
            tuple(cell.readings),
            strict,
        )

    def _judge_part(
        self, procedure: str, kind: str, conditions: list[tuple[str, str, str]]
    ) -> Cell:
        column = self._column
        records = everything = column.grouped.get((procedure, kind, None), [])
        for condition in conditions:
            records = _narrowed(records, *condition)
        whole = column.cell(procedure, kind)
        if not records:
            return Cell("unknown", ["no such case was run"], has_failures=whole.status == "no")
        asked = {name for name, _, _ in conditions}
        known = column.circumstances(procedure, kind)
        # Any case that was left out may be one that matches.
        is_everyday = any(not features_by_dimension(record) for record in records)
        left_out = known.everyday_not_run if is_everyday else known.not_run
        known = replace(known, everyday_not_run=left_out, corners_not_run=left_out)
        # A condition that everyday cases meet, such as bytes<=4096, asks for no feature.
        chosen = () if is_everyday else asked
        return judge(records, known, chosen, _inherited(whole, everything, records, asked))

    def _parse(self, procedure: str, conditions: list[str]) -> list[tuple[str, str, str]]:
        """Sizes come last, so that their neighbours are among the cases that are left."""
        if not conditions:
            return []
        cells = self._column.grouped
        known = {
            name
            for its, kind, clause in cells
            if its == procedure and not clause
            for record in cells[its, kind, clause]
            for name in record.variant
        }
        parsed = []
        for condition in conditions:
            if not (match := CONDITION.fullmatch(condition)):
                raise ResultsError(
                    f"a condition looks like op=sum or bytes<=4096, not '{condition}'"
                )
            name = ALIASES.get(match[1].lower(), match[1])
            parsed.append(
                (
                    _pick(name, known, f"dimension of {procedure} called") if known else name,
                    match[2],
                    match[3],
                )
            )
        return sorted(parsed, key=lambda condition: condition[0] in SIZES)
