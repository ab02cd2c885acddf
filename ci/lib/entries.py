"""Reads matrix.toml for the shell scripts.

entries.py --published    the entries of the published table, one a line
entries.py NAME           an entry as bash assignments
"""

import os
import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("conda", "pypi", "debian", "source", "prefix")
MAX_BYTES = 1 << 20
NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)
DEBIAN_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]*")


class MatrixError(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    version: str
    folder: str
    label: str = ""
    conda: list[str] = field(default_factory=list)
    pypi: list[str] = field(default_factory=list)
    debian: dict[str, Any] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)
    prefix: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    gpu: str = "emulated-cuda"
    options: list[str] = field(default_factory=list)
    emulated_options: list[str] = field(default_factory=list)
    quick_options: list[str] = field(default_factory=list)
    baseline: str = ""
    published: bool = True


def _texts(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)


def _is_source(value: object) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() <= {"suite", "package", "recipe", "packages", "conda"}
        and all(
            isinstance(value.get(key), str) and DEBIAN_NAME.fullmatch(value[key])
            for key in ("suite", "package")
        )
        and bool(value.get("recipe"))
        and all(_texts(value.get(key, [])) for key in ("recipe", "packages", "conda"))
    )


def _check_value(key: str, value: object) -> None:
    blank = vars(Entry("", ""))
    if key not in blank:
        raise MatrixError(f"there is no key '{key}'; the keys are {', '.join(blank)}")
    if isinstance(blank[key], str) and not isinstance(value, str):
        raise MatrixError(f"{key} must be text in quotes")
    if isinstance(blank[key], list) and not _texts(value):
        raise MatrixError(f"{key} must be a list of texts in quotes")
    if isinstance(blank[key], bool) and not isinstance(value, bool):
        raise MatrixError(f"{key} must be true or false")
    if key == "environment" and not (isinstance(value, dict) and _texts([*value.values()])):
        raise MatrixError("environment must be a table of texts in quotes")
    if key == "debian" and not (
        isinstance(value, dict)
        and isinstance(value.get("suite"), str)
        and _texts(value.get("packages"))
    ):
        raise MatrixError("debian needs a suite and a list of packages")
    if key == "source" and not _is_source(value):
        raise MatrixError(
            "source needs a suite, a package and a recipe, and may have lists of packages and conda"
        )


def _entry(name: str, keys: object) -> Entry:
    if not isinstance(keys, dict):
        raise MatrixError("it must be a table")
    if "version" not in keys and any(key[:1].isdigit() for key in keys):
        raise MatrixError('a name with a dot needs quotes, as in ["mpich-4.2"]')
    for key, value in keys.items():
        _check_value(key, value)
    if sum(bool(keys.get(source)) for source in SOURCES) != 1 or "version" not in keys:
        raise MatrixError(f"it needs a version and exactly one of {', '.join(SOURCES)}")
    given: dict[str, Any] = {"folder": name} | keys
    entry = Entry(**given)
    if not NAME.fullmatch(name) or not NAME.fullmatch(entry.folder):
        raise MatrixError("its name and folder may have only letters, digits, '.', '-' and '_'")
    return entry


def load(path: Path) -> dict[str, Entry]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise MatrixError(f"{path} is larger than the limit of 1 MiB")
        tables = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise MatrixError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (OSError, tomli.TOMLDecodeError) as error:
        raise MatrixError(f"{path}: {error}") from error
    entries = {}
    for name, keys in tables.items():
        try:
            entries[name] = _entry(name, keys)
        except MatrixError as error:
            raise MatrixError(f"{path}: [{name}]: {error}") from error
    if not entries:
        raise MatrixError(f"{path} has no entries")
    return entries


def assignments(entry: Entry) -> str:
    source = next(source for source in SOURCES if getattr(entry, source))
    prefix = entry.prefix or str(ROOT / ".deps" / entry.folder)
    debian = entry.debian or entry.source
    system = str(ROOT / ".deps" / f"debian-{debian['suite']}") if entry.source else prefix
    texts = {
        "package": entry.folder,
        "source": source,
        "prefix": prefix,
        "suite": debian.get("suite", ""),
        "source_package": entry.source.get("package", ""),
        "version": entry.version,
        "label": entry.label,
        "gpu": entry.gpu,
        "baseline": entry.baseline,
    }
    lists = {
        "specs": entry.conda or entry.pypi or debian.get("packages", []),
        "recipe": entry.source.get("recipe", []),
        "tools": entry.source.get("conda", []),
        "settings": [
            f"{name}={value.replace('{prefix}', prefix)}"
            for name, value in entry.environment.items()
        ],
        "run_options": entry.options,
        "emulated_options": entry.emulated_options,
        "quick_options": entry.quick_options,
        "inside": [str(ROOT / "ci/lib/inside"), system] if debian else [],
    }
    return "\n".join(
        [f"{name}={shlex.quote(text)}" for name, text in texts.items()]
        + [f"{name}=({shlex.join(words)})" for name, words in lists.items()]
    )


def main(wanted: str) -> int:
    path = Path(os.environ.get("MPIKINDS_MATRIX", ROOT / "ci/matrix.toml"))
    try:
        entries = load(path)
        if wanted != "--published" and wanted not in entries:
            raise MatrixError(f"{path} has no entry '{wanted}', only {', '.join(entries)}")
    except MatrixError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    published = "\n".join(name for name, entry in entries.items() if entry.published)
    print(published if wanted == "--published" else assignments(entries[wanted]))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
