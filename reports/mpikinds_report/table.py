"""A run as a column of the table: its cells, its readings and its claims."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from .cells import Cell, judge
from .kinds import covers, is_gpu, vendor_of
from .results import PROFILES, Record, Run

PLACEMENTS = {
    "one-gpu": "shared one GPU",
    "one-host": "shared a host, but no GPU",
    "two-hosts": "ran on two hosts",
}
EVIDENCE = {
    "hardware": "GPU results are from real hardware",
    "emulated": "GPU results are emulated: they come from the software GPU, not from hardware",
    "none": "No GPU was used",
}


CellKey = tuple[str | None, str, str | None]  # procedure, kind and clause


@dataclass(frozen=True)
class Column:
    run: Run
    title: str
    kinds: list[str]
    cells: dict[tuple[str, str], Cell]  # by procedure and kind
    citing: dict[str, list[Record]]  # by clause or question
    missing: dict[CellKey, int]  # the cases of the profile that have no record

    def cell(self, procedure: str, kind: str) -> Cell:
        return self.cells.get((procedure, kind), Cell("unknown"))

    @property
    def evidence(self) -> str:
        return str(self.run.manifest["evidence"])

    @property
    def full_title(self) -> str:
        """For tables whose cells do not name the evidence."""
        return self.title if self.evidence == "none" else f"{self.title} ({self.evidence} GPU)"

    def identity(self) -> dict[str, Any]:
        """What JSON reports say of the run."""
        manifest = self.run.manifest
        return {
            "title": self.title,
            "library": self.run.library,
            "label": manifest.get("label"),
            **{name: manifest[name] for name in ("evidence", "profile", "complete")},
        }

    def heading(self, kind: str) -> str:
        """The kind, marked with its evidence if it is a GPU's."""
        return f"{kind} ({self.evidence})" if is_gpu(kind) else kind

    def counts(self, kind: str) -> Counter[str]:
        return Counter(cell.status for (_, its), cell in self.cells.items() if its == kind)

    def facts(self) -> list[str]:
        """What a reader must know to judge the column."""
        manifest = self.run.manifest
        gpu = manifest["gpu"]
        device = (
            f" ({gpu['name']}, driver {gpu['driver']})"
            if self.evidence == "hardware" and gpu
            else ""
        )
        settings = " ".join(f"{name}={value}" for name, value in manifest["environment"].items())
        facts = [
            f"{EVIDENCE[self.evidence]}{device}.",
            f"MPI {manifest['mpi_version']}, {manifest['profile']} profile, "
            f"{len(self.run.records)} cases, mpikinds {manifest['suite_version']}.",
            f"Settings: {settings or 'none'}",
            *self._claims(),
        ]
        if manifest.get("gpu_switch"):
            facts.append(f"Its GPU support was switched off; {manifest['gpu_switch']} turns it on.")
        if manifest.get("gpu_advice"):
            facts.append(manifest["gpu_advice"])
        if manifest.get("placement"):
            facts.insert(1, f"A job of two ranks {PLACEMENTS[manifest['placement']]}.")
        if self.evidence == "emulated":
            facts.append(self._copies())
        if not manifest["complete"]:
            facts.insert(0, "This run is unfinished.")
        return facts

    def _copies(self) -> str:
        copying = sum(bool(record.runtime_copies) for record in self.run.records)
        through_ipc = sum(bool(record.ipc_copies) for record in self.run.records)
        return f"It copied through the runtime in {copying} cases, and by IPC in {through_ipc}."

    def _claims(self) -> list[str]:
        claims = self.run.manifest["claims"]
        listed = claims["mpi_memory_alloc_kinds"]
        said = [f"{name} is {str(answer).lower()}" for name, answer in claims["queries"].items()]
        said.append(
            "no mpi_memory_alloc_kinds" if listed is None else f"mpi_memory_alloc_kinds is {listed}"
        )
        lines = [f"It claims: {'; '.join(said)}."]
        for kind in filter(is_gpu, self.kinds):
            vendor = vendor_of(kind)
            counts = self.counts(kind)
            claimed = covers(listed or "", kind) or claims["queries"].get(
                f"MPIX_Query_{vendor}_support"
            )
            if claimed and counts["no"] + counts["partial"]:
                lines.append(
                    f"It claims {vendor}, but on {self.heading(kind)} {counts['no']} procedures "
                    f"do not work and {counts['partial']} work in part."
                )
            elif not claimed and kind.endswith(":device") and counts["yes"]:
                lines.append(
                    f"It does not claim {vendor}, but {counts['yes']} procedures work on "
                    f"{self.heading(kind)}."
                )
        return lines


def _column(run: Run, title: str) -> Column:
    grouped: dict[CellKey, list[Record]] = defaultdict(list)
    citing: dict[str, list[Record]] = defaultdict(list)
    for record in run.records:
        grouped[record.procedure, record.memory, record.clause].append(record)
        if record.clause:
            citing[record.clause].append(record)

    profile = PROFILES.index(run.manifest["profile"])
    cells = {}
    missing = {}
    for planned in run.manifest["cells"]:
        procedure, kind, clause = planned["procedure"], planned["memory"], planned["clause"]
        records = grouped[procedure, kind, clause]
        in_profile = sum(PROFILES.index(record.profile) <= profile for record in records)
        not_run = missing[procedure, kind, clause] = max(0, planned["cases"] - in_profile)
        if procedure and not clause:
            cells[procedure, kind] = judge(records, not_run)
    kinds = list(dict.fromkeys(kind for _, kind in cells))
    return Column(run, title, kinds, cells, dict(citing), missing)


def _name(run: Run) -> str:
    manifest = run.manifest
    # Placement changes the code path. On one emulated host there is only one, so it goes unsaid.
    placed = manifest.get("placement") == "two-hosts" or manifest["evidence"] == "hardware"
    placement = (
        (manifest.get("placement") or "").replace("-", " ").replace("gpu", "GPU") if placed else ""
    )
    return ", ".join(filter(None, [run.library, manifest.get("label"), placement]))


def columns_of(runs: list[Run]) -> list[Column]:
    """Runs are never merged. Two with one library and label are told apart by their folders."""
    repeats = Counter(map(_name, runs))
    return [
        _column(
            run, _name(run) + (f" ({run.folder.resolve().name})" if repeats[_name(run)] > 1 else "")
        )
        for run in runs
    ]


def procedures_of(columns: list[Column]) -> list[str]:
    """Those that some run has a record of."""
    return sorted(
        {
            record.procedure
            for column in columns
            for record in column.run.records
            if record.procedure and not record.clause
        }
    )
