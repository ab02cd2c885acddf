"""A run as a column of the table: its cells, its readings and its claims."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from .cells import Cell, judge
from .results import PROFILES, Record, Run

HOST_KINDS = ("system", "mpi")

QUESTIONS = {
    "Q16": "May its count, displacement and datatype arrays be in device memory?",
    "Q17": "Which pointers does a user-defined operation get for device buffers?",
}

EVIDENCE = {
    "hardware": "GPU results are from real hardware",
    "emulated": "GPU results are emulated: they come from the software GPU, not from hardware",
    "none": "No GPU was used",
}


@dataclass(frozen=True)
class Column:
    run: Run
    title: str
    kinds: list[str]
    cells: dict[tuple[str, str], Cell]  # by procedure and kind
    readings: dict[str, dict[str, str]]  # by question, then by procedure

    def cell(self, procedure: str, kind: str) -> Cell:
        return self.cells.get((procedure, kind), Cell("unknown"))

    @property
    def evidence(self) -> str:
        return str(self.run.manifest["evidence"])

    def heading(self, kind: str) -> str:
        """The kind, marked with its evidence if it is a GPU's."""
        return kind if kind.split(":")[0] in HOST_KINDS else f"{kind} ({self.evidence})"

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
        if not manifest["complete"]:
            facts.insert(0, "This run is unfinished.")
        return facts

    def _claims(self) -> list[str]:
        claims = self.run.manifest["claims"]
        listed = claims["mpi_memory_alloc_kinds"]
        said = [f"{name} is {str(answer).lower()}" for name, answer in claims["queries"].items()]
        said.append(
            "no mpi_memory_alloc_kinds" if listed is None else f"mpi_memory_alloc_kinds is {listed}"
        )
        lines = [f"It claims: {'; '.join(said)}."]
        elements = {element.strip() for element in (listed or "").split(",")}
        for kind in self.kinds:
            vendor = kind.split(":")[0]
            if vendor in HOST_KINDS:
                continue
            counts = self.counts(kind)
            claimed = {vendor, kind} & elements or claims["queries"].get(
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


def _reading(records: list[Record]) -> str:
    """One answer for a procedure, or each answer with the arrays that it holds for."""
    subjects: dict[str, list[str]] = defaultdict(list)
    for record in records:
        subjects[record.reading or "no evidence"].append(str(record.variant.get("array", "")))
    if len(subjects) == 1:
        return next(iter(subjects))
    return "; ".join(f"{reading}: {', '.join(names)}" for reading, names in subjects.items())


def _column(run: Run, title: str) -> Column:
    grouped: dict[tuple[str, str, str | None], list[Record]] = defaultdict(list)
    for record in run.records:
        if record.procedure:
            grouped[record.procedure, record.memory, record.clause].append(record)

    profile = PROFILES.index(run.manifest["profile"])
    cells = {}
    readings: dict[str, dict[str, str]] = {question: {} for question in QUESTIONS}
    for planned in run.manifest["cells"]:
        procedure, kind, clause = planned["procedure"], planned["memory"], planned["clause"]
        records = grouped[procedure, kind, clause]
        if procedure and clause is None:
            in_profile = sum(PROFILES.index(record.profile) <= profile for record in records)
            cells[procedure, kind] = judge(records, max(0, planned["cases"] - in_profile))
        elif clause in QUESTIONS and records and records[0].skip_reason != "absent":
            readings[clause][procedure] = _reading(records)
    return Column(run, title, list(dict.fromkeys(kind for _, kind in cells)), cells, readings)


def columns_of(runs: list[Run]) -> list[Column]:
    """Runs are never merged. Two of one library are told apart by their folders."""
    repeats = Counter(run.library for run in runs)
    return [
        _column(
            run,
            f"{run.library} ({run.folder.resolve().name})"
            if repeats[run.library] > 1
            else run.library,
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
            if record.procedure
        }
    )
