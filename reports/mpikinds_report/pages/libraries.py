"""Each library's configuration, with a summary of its cells."""

from ..document import Bars, Block, Heading, Items, Page
from ..table import Column, procedures_of
from ..verdicts import STATUSES


def page(columns: list[Column]) -> Page:
    blocks: list[Block] = []
    for column in columns:
        blocks += [Heading(column.title, anchor=column.slug), Items(column.facts())]
        if procedures_of([column]):
            counts = {column.heading(kind): column.counts(kind) for kind in column.kinds}
            blocks.append(
                Bars(
                    {
                        name: {status: count[status] for status in STATUSES}
                        for name, count in counts.items()
                    }
                )
            )
    return Page("libraries", "Libraries", blocks)
