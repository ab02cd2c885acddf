"""A report's content, apart from its format. Every string in it is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Entry:
    """A cell that has a status, or that opens to more."""

    text: str
    tone: str = ""  # the status of the procedure table whose colour it takes
    details: Sequence[str] = ()


Content = str | Link | Entry


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    parts: Sequence[str | Link]


@dataclass(frozen=True)
class Items:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[Content]]


Block = Heading | Paragraph | Items | Table


@dataclass(frozen=True)
class Page:
    name: str  # of its file
    title: str
    blocks: Sequence[Block]


def say(*parts: str | Link) -> Paragraph:
    return Paragraph(parts)


def count_of(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
