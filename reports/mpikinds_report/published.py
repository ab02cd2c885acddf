"""The results that come with the package."""

import re
from pathlib import Path

import msgspec

from .errors import ResultsError
from .results import MANIFEST, library_name
from .table import name_of

FOLDER = Path(__file__).with_name("published")


def folders() -> list[Path]:
    return sorted(path.parent for path in FOLDER.glob(f"*/{MANIFEST}"))


class Title(msgspec.Struct):
    """The members of a manifest that name it. To read and check the rest would slow a query."""

    library: str
    evidence: str
    label: str | None = None
    placement: str | None = None


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9.]", "", name.lower())


def find(name: str) -> Path:
    """By a column's title, or by library and version if only one column has them."""
    manifests = {
        folder: msgspec.structs.asdict(
            msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Title)
        )
        for folder in folders()
    }
    titles = {folder: name_of(manifest) for folder, manifest in manifests.items()}
    found = [folder for folder, title in titles.items() if _key(title) == _key(name)] or [
        folder
        for folder, manifest in manifests.items()
        if _key(library_name(manifest["library"])) == _key(name)
    ]
    if len(found) != 1:
        choices = "; ".join(titles[folder] for folder in found or titles)
        raise ResultsError(
            f"'{name}' names {'several' if found else 'no'} published columns; choose from: "
            f"{choices}"
        )
    return found[0]
