"""Reports on the results of mpikinds, and an API for scripts."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .errors import ResultsError
    from .exceptions import FeatureException
    from .support import Answer, OtherLibraryWarning, Support

__all__ = ["Answer", "FeatureException", "OtherLibraryWarning", "ResultsError", "Support"]


def __getattr__(name: str) -> object:
    """On first use, so that the command can report a failed import as it does other errors."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".support", __name__), name)
