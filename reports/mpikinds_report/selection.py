"""What a run's globs took."""

from fnmatch import fnmatchcase
from typing import Any


def selects_all_of(manifest: dict[str, Any], prefix: str) -> bool:
    """Whether the globs surely take every case of the profile whose id starts so."""
    return not manifest["selection"] or any(
        glob.endswith("*") and fnmatchcase(prefix, glob) for glob in manifest["selection"]
    )
