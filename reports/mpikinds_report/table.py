"""A run as a column of the table: its cells, its readings and its claims."""

import re
from collections import Counter
from operator import attrgetter
from typing import Any

from .cells import Cell, judge
from .kinds import is_gpu, vendor_of
from .results import PROFILES, Record, Run, library_name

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


class Column:
    def __init__(self, run: Run, title: str, slug: str) -> None:
        self.run = run
        self.title = title
        self.slug = slug  # for file names and anchors
        self.grouped: dict[CellKey, list[Record]] = {}
        self.citing: dict[str, list[Record]] = {}  # by clause or question
        # By id, so that the order in which cases ran changes no report.
        for record in sorted(run.records, key=attrgetter("id")):
            self.grouped.setdefault((record.procedure, record.memory, record.clause), []).append(
                record
            )
            if record.clause:
                self.citing.setdefault(record.clause, []).append(record)

        profiles = PROFILES[: PROFILES.index(run.manifest["profile"]) + 1]
        self.missing: dict[CellKey, int] = {}  # the cases of the profile that have no record
        for planned in run.manifest["cells"]:
            key = planned["procedure"], planned["memory"], planned["clause"]
            recorded = sum(record.profile in profiles for record in self.grouped.get(key, []))
            self.missing[key] = max(0, planned["cases"] - recorded)
        self.planned = {
            (name, kind): None for name, kind, clause in self.missing if name and not clause
        }
        self.kinds = list(dict.fromkeys(kind for _, kind in self.planned))
        self._cells: dict[tuple[str, str], Cell] = {}

    def cell(self, procedure: str, kind: str) -> Cell:
        if (procedure, kind) not in self._cells:
            key = procedure, kind, None
            self._cells[procedure, kind] = judge(
                self.grouped.get(key, []), self.missing.get(key, 0)
            )
        return self._cells[procedure, kind]

    def not_run(self, clause: str, kind: str) -> int:
        return sum(
            count
            for (_, its, cited), count in self.missing.items()
            if (cited, its) == (clause, kind)
        )

    def is_required(self, kind: str) -> bool:
        return kind in self.run.manifest["required_kinds"]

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
        return Counter(self.cell(name, its).status for name, its in self.planned if its == kind)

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
            *self.claims(),
        ]
        if manifest.get("gpu_switch"):
            facts.append(f"Its GPU support was switched off; {manifest['gpu_switch']} turns it on.")
        facts += manifest["unmet"]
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

    def claims(self) -> list[str]:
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
            claimed = kind in self.run.manifest["claimed_kinds"]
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


def name_of(manifest: dict[str, Any]) -> str:
    # Placement changes the code path. One emulated host has only one, so there it goes unsaid.
    placed = manifest.get("placement") == "two-hosts" or manifest["evidence"] == "hardware"
    placement = (manifest.get("placement") or "").replace("-", " ").replace("gpu", "GPU")
    parts = [library_name(manifest["library"]), manifest.get("label"), placed and placement]
    return ", ".join(filter(None, parts))


def columns_of(runs: list[Run]) -> list[Column]:
    """Runs are never merged. Two with one library and label are told apart by their folders."""
    repeats = Counter(name_of(run.manifest) for run in runs)
    columns: list[Column] = []
    for run in runs:
        title = name_of(run.manifest)
        title += f" ({run.folder.resolve().name})" if repeats[title] > 1 else ""
        # Its number keeps it apart from the other pages' names.
        slug = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:60]
        if not re.search(r"\d", slug) or any(column.slug == slug for column in columns):
            slug += f"-run{len(columns) + 1}"
        columns.append(Column(run, title, slug))
    return columns


def procedures_of(columns: list[Column]) -> list[str]:
    """Those that some run has a record of."""
    return sorted(
        {name for column in columns for name, _, clause in column.grouped if name and not clause}
    )
