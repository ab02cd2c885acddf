"""Reports on the results of mpikinds, and an API for scripts."""

from .results import ResultsError
from .support import Answer, OtherLibraryWarning, Support

__all__ = ["Answer", "OtherLibraryWarning", "ResultsError", "Support"]
