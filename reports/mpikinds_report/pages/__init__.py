"""The pages beside the procedure table. Each is None if no run has cases for it."""

from ..document import Page
from ..table import Column
from . import conformance, interpretations, one_sided


def pages_of(columns: list[Column]) -> list[Page]:
    pages = (conformance.page(columns), interpretations.page(columns), one_sided.page(columns))
    return [page for page in pages if page]
