"""The pages beside the procedure table. Each is None if no run has cases for it."""

from ..document import Page
from ..table import Column
from . import conformance, interpretations


def pages_of(columns: list[Column]) -> list[Page]:
    pages = (conformance.page(columns), interpretations.page(columns))
    return [page for page in pages if page]
