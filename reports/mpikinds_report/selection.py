"""What a run's globs took."""

import re
from fnmatch import fnmatchcase
from typing import Any


def _may_match_in(glob: str, prefix: str) -> bool:
    """It errs towards yes, as it looks only at the text before the first wildcard."""
    start = re.split(r"[*?[\\]", glob)[0]
    return start.startswith(prefix) or (start != glob and prefix.startswith(start))


def selects_all_of(manifest: dict[str, Any], prefix: str) -> bool:
    """Whether the globs surely take every case of the profile whose id starts so."""
    taking = [glob for glob in manifest["selection"] if not glob.startswith("!")]
    leaving = [glob[1:] for glob in manifest["selection"] if glob.startswith("!")]
    if any(_may_match_in(glob, prefix) for glob in leaving):
        return False
    return not taking or any(glob.endswith("*") and fnmatchcase(prefix, glob) for glob in taking)
