"""Reads a results folder."""

import json
import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import fastjsonschema
import msgspec

from . import upgrade

FORMAT = 1
PROFILES = ("quick", "default", "full")
MANIFEST, RECORDS, PACKED_RECORDS = "run.json", "results.jsonl", "results.jsonl.xz"
MAX_MANIFEST_LENGTH = 16 << 20
MAX_LINE_LENGTH = 1 << 20
MAX_LINES = 5_000_000
MAX_BYTES = {RECORDS: 4 << 30, PACKED_RECORDS: 512 << 20}  # unpacked


class ResultsError(Exception):
    """The results cannot be read, or cannot answer. The message names the cause."""


class Record(msgspec.Struct, frozen=True, gc=False):
    """A line of results.jsonl; schemas/result.schema.json describes the members."""

    id: str
    outcome: Literal[
        "pass",
        "wrong-data",
        "error",
        "host-access",
        "crash",
        "hang",
        "violation",
        "observed",
        "skipped",
        "inconclusive",
    ]
    required: bool
    procedure: str | None
    memory: str
    clause: str | None
    profile: Literal["quick", "default", "full", "none"]
    seconds: float
    variant: dict[str, str | int]
    moves_data: bool
    conditions: tuple[str, ...]
    message: str
    skip_reason: (
        Literal["absent", "not-applicable", "blocked", "explained", "stopped-early"] | None
    ) = None
    explained_by: str | None = None
    follow_up: bool = False
    printed: str | None = None
    blocked_by: str | None = None
    stopped_by_flaky: bool = False
    inconclusive_reason: str | None = None
    cause: dict[str, str | int | bool] | None = None
    reading: str | None = None
    retried: bool = False
    flaky: bool = False
    runtime_copies: int = 0
    ipc_copies: int = 0
    exchange: tuple["Exchange", ...] = ()
    measurements: dict[str, float] | None = None


class Exchange(msgspec.Struct, frozen=True, gc=False):
    call: str
    key: str
    sent: str | None = None
    returned: str | None = None


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: dict[str, Any]
    records: list[Record]
    calls_runtime: bool  # some case has the library copy through the software GPU

    @property
    def library(self) -> str:
        return library_name(self.manifest["library"])


def library_name(version_string: str) -> str:
    """A library's name and version, such as "MPICH 5.0.2"."""
    first_line = version_string.strip().split("\n")[0].split(",")[0]
    padding = r"\s[Vv]ersion\s*:|\sv(?=\d)|\(R\)|\sLibrary\b|\sfor Linux.*|\0"
    return " ".join(re.sub(padding, " ", first_line).split())


@cache
def validator(name: str) -> Callable[[Any], Any]:
    schema = files(__package__).joinpath(f"schemas/{name}.schema.json").read_text("utf-8")
    validate: Callable[[Any], Any] = fastjsonschema.compile(json.loads(schema))
    return validate


def load_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_MANIFEST_LENGTH + 1)
        if len(text) > MAX_MANIFEST_LENGTH:
            raise ResultsError(f"{path} is larger than the limit of 16 MiB")
        manifest: dict[str, Any] = json.loads(text)
        if isinstance(manifest, dict) and manifest.get("format", FORMAT) != FORMAT:
            raise ResultsError(
                f"{path} has format {manifest['format']}, and this release reads format {FORMAT}"
            )
        validator("run")(manifest)
    except OSError as error:
        raise ResultsError(f"cannot read {path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise ResultsError(f"{path}:{error.lineno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise ResultsError(f"{path}:1: {error}") from error
    return upgrade.upgraded_manifest(manifest)


def records_path(folder: Path) -> Path:
    packed = folder / PACKED_RECORDS
    return packed if packed.exists() and not (folder / RECORDS).exists() else folder / RECORDS


def record_lines(path: Path, complete: bool) -> Iterator[tuple[int, str]]:
    opener: Callable[..., Any] = lzma.open if path.name == PACKED_RECORDS else open
    number = 0
    try:
        with opener(path, "rb") as raw:
            raw.seek(MAX_BYTES[path.name])  # which keeps nothing of what it unpacks
            if raw.read(1):
                limit = MAX_BYTES[path.name] >> 20
                raise ResultsError(f"{path} holds more than the limit of {limit} MiB of text")
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            while line := file.readline(MAX_LINE_LENGTH):
                number += 1
                if len(line) == MAX_LINE_LENGTH or number > MAX_LINES:
                    raise ResultsError(
                        f"{path}:{number}: past the limit of {MAX_LINES} lines of 1 MiB"
                    )
                # The last line of a killed run may be torn.
                if not line.isspace() and (complete or line.endswith("\n")):
                    yield number, line
    except OSError as error:
        raise ResultsError(f"cannot read {path}: {error.strerror}") from error
    except (lzma.LZMAError, EOFError) as error:
        raise ResultsError(f"{path}:{number + 1}: {error}") from error


def load_run(folder: Path, procedure: str | None = None) -> Run:
    """With a procedure, the records of the others are only counted."""
    manifest = load_manifest(folder)
    path = records_path(folder)
    decode = msgspec.json.Decoder(Record).decode
    records: dict[str, Record] = {}
    wanted, others, calls_runtime = f'"{procedure}"' if procedure else "", 0, False
    for number, line in record_lines(path, manifest["complete"]):
        calls_runtime = calls_runtime or '"runtime_copies"' in line
        if wanted not in line and line.endswith("}\n"):
            others += 1
            continue
        try:
            record = decode(line)
        except msgspec.ValidationError as error:
            raise ResultsError(f"{path}:{number}: {error}") from error
        except (ValueError, RecursionError) as error:
            raise ResultsError(f"{path}:{number}: not JSON: {error}") from error
        if str in map(type, map(record.variant.get, ("count", "bytes", "ranks"))):
            raise ResultsError(f"{path}:{number}: count, bytes and ranks must be numbers")
        if record.outcome == "inconclusive" and "outcome" not in (record.cause or {}):
            record = msgspec.structs.replace(record, **upgrade.failed_control(record.message))
        if record.reading in upgrade.RENAMED_READINGS:
            record = msgspec.structs.replace(
                record, reading=upgrade.RENAMED_READINGS[record.reading]
            )
        if records.setdefault(record.id, record) is not record:
            raise ResultsError(f"{path}:{number}: a second record of {record.id}")
    if manifest["complete"] and len(records) + others < manifest["selected"]:
        raise ResultsError(
            f"{path} is cut short: it has {len(records) + others} records, and the run made at "
            f"least {manifest['selected']}"
        )
    return Run(folder, manifest, list(records.values()), calls_runtime)
