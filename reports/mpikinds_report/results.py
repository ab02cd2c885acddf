"""Reads a results folder."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import fastjsonschema

FORMAT = 1
FAILURES = ("wrong-data", "error", "host-access", "crash", "hang", "violation")
PROFILES = ("quick", "default", "full")


class ResultsError(Exception):
    """A folder cannot be read. The message names the file and the cause."""


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    outcome: str
    procedure: str | None
    memory: str
    clause: str | None
    profile: str
    variant: dict[str, str | int]
    moves_data: bool
    conditions: list[str]
    message: str
    skip_reason: str | None
    blocked_by: str | None
    reading: str | None
    flaky: bool | None
    required: bool
    runtime_copies: int | None
    ipc_copies: int | None
    seconds: float
    exchange: list[dict[str, Any]] | None
    measurements: dict[str, float] | None

    @property
    def failed(self) -> bool:
        """Whether it counts against its cell, as a blocked case does too."""
        return self.outcome in FAILURES or self.skip_reason == "blocked"

    @property
    def passed(self) -> bool:
        return self.outcome in ("pass", "observed")


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: dict[str, Any]
    records: list[Record]

    @property
    def library(self) -> str:
        """The library's name and version, such as "MPICH 5.0.2"."""
        first_line = self.manifest["library"].strip().split("\n")[0].split(",")[0]
        padding = r"\s[Vv]ersion\s*:|\sv(?=\d)|\(R\)|\sLibrary\b|\sfor Linux.*"
        return " ".join(re.sub(padding, " ", first_line).split())


@cache
def _validator(name: str) -> Callable[[Any], Any]:
    schema = files(__package__).joinpath(f"schemas/{name}.schema.json").read_text("utf-8")
    validate: Callable[[Any], Any] = fastjsonschema.compile(json.loads(schema))
    return validate


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ResultsError(f"cannot read {path}: {error.strerror}") from error


def _parse(text: str, schema: str, path: Path, line: int = 1) -> dict[str, Any]:
    try:
        value: dict[str, Any] = json.loads(text)
        if schema == "run" and isinstance(value, dict) and value.get("format", FORMAT) != FORMAT:
            raise ResultsError(
                f"{path} has format {value['format']}, and this release reads format {FORMAT}"
            )
        _validator(schema)(value)
    except json.JSONDecodeError as error:
        raise ResultsError(f"{path}:{line + error.lineno - 1}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise ResultsError(f"{path}:{line}: {error}") from error
    return value


def load_run(folder: Path) -> Run:
    manifest = _parse(_read(folder / "run.json"), "run", folder / "run.json")
    path = folder / "results.jsonl"
    lines = _read(path).split("\n")
    if not manifest["complete"]:
        lines.pop()  # empty, or torn when the run was killed
    records: dict[str, Record] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        fields = _parse(line, "result", path, number)
        if fields["id"] in records:
            raise ResultsError(f"{path}:{number}: a second record of {fields['id']}")
        members: list[Any] = [fields.get(name) for name in Record.__slots__]
        records[fields["id"]] = Record(*members)
    return Run(folder, manifest, list(records.values()))
