"""The table as one HTML page that needs no other file."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from .cells import STATUSES
from .pages import pages_of
from .table import Column, procedures_of


def render(columns: list[Column]) -> str:
    environment = Environment(
        loader=PackageLoader("mpikinds_report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("table.html").render(
        columns=columns,
        procedures=procedures_of(columns),
        statuses=STATUSES,
        pages=pages_of(columns),
    )
