"""Writes a results folder whole, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .results import MANIFEST


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Gives a folder to fill. Its content moves to the target unless there is an error."""
    new_folders = [folder for folder in (target, *target.parents) if not folder.exists()]
    target.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".new-", dir=target) as name:
            yield Path(name)
            # The manifest comes last, as nothing reads a folder without one.
            for path in sorted(Path(name).iterdir(), key=lambda path: path.name == MANIFEST):
                path.replace(target / path.name)
    finally:
        for folder in new_folders:
            if not any(folder.iterdir()):
                folder.rmdir()
