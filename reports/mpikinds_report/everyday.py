"""Says which of a cell's everyday cases fail, where others pass."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from .records import Record
from .rules import Term, bits, find_rules
from .words import count_of

MAX_RULES = 3
PHRASES = {
    ("in_place", "yes"): "in place",
    ("in_place", "no"): "with separate buffers",
    ("root", "last"): "when the root is not rank 0",
    ("root", "first"): "when the root is rank 0",
    ("on", "all"): "with both ends in this memory",
    ("on", "own"): "with the other end on the host",
    ("peer", "halo"): "in a halo exchange",
    ("blocks", "unequal"): "with unequal counts",
    ("topology", "ring"): "on a periodic grid",
    ("topology", "line"): "on a grid",
    ("topology", "graph"): "on a graph",
    ("topology", "directed"): "on a distributed graph",
    ("epoch", "fence"): "with a fence",
    ("epoch", "lock_all"): "with MPI_Win_lock_all",
    ("epoch", "flush"): "with a flush",
    ("pointer", "base"): "at the start of an allocation",
    ("arrival", "early"): "when the message comes before its receive",
    ("room", "spare"): "when the receive has room to spare",
    ("ignored", "null"): "with NULL for an ignored buffer",
    ("ignored", "buffer"): "with a real buffer for an ignored one",
}


def _size(record: Record) -> int:
    return int(record.variant.get("bytes", 0))


def _in_units(size: int) -> str:
    unit, name = (1 << 20, "MiB") if size >= 1 << 20 else (1 << 10, "KiB")
    return f"{size // unit} {name}" if size >= unit else count_of(size, "byte")


def _terms(records: Sequence[Record], wanted: Sequence[Record]) -> Iterator[Term[str]]:
    """A value costs more than a size or a number of ranks, as it has fewer cases to go by."""
    # With one element, a size would only stand for a datatype.
    is_sized = any(record.variant.get("count") != 1 for record in records)
    for size in sorted(set(map(_size, wanted))) if is_sized else []:
        start = "above" if size > 1 << 10 else "from"
        yield Term(f"{start} {_in_units(size)}", bits(_size(r) >= size for r in records))
        yield Term(f"up to {_in_units(size)}", bits(_size(r) <= size for r in records))
    ranks = [int(record.variant.get("ranks", 0)) for record in records]
    yield Term("on more than 2 ranks", bits(number > 2 for number in ranks))
    for number in sorted(set(ranks)):
        yield Term(f"on {count_of(number, 'rank')}", bits(one == number for one in ranks))
    for name, value in sorted({item for r in wanted for item in r.variant.items()}, key=str):
        mpi_name = f"with MPI_{str(value).upper()}".replace("DOUBLE_COMPLEX", "C_DOUBLE_COMPLEX")
        if phrase := mpi_name if name in ("datatype", "op") else PHRASES.get((name, str(value))):
            yield Term(phrase, bits(r.variant.get(name) == value for r in records), 1.1)


def _phrases(wanted: Sequence[Record], others: Sequence[Record]) -> str:
    """What holds for all of some cases and for none of the others, or "" if nothing short does."""
    wanted_bits = (1 << len(wanted)) - 1
    other_bits = ((1 << len(others)) - 1) << len(wanted)
    terms = list(_terms([*wanted, *others], wanted))
    rules = find_rules(terms, wanted_bits, other_bits, max_terms=2)[:MAX_RULES]
    if wanted_bits & ~reduce(or_, (rule.cases for rule in rules), 0):
        return ""
    phrases = (" ".join(term.meaning for term in rule.terms) for rule in rules)
    return ", or ".join(re.sub(r"(with \w+) with", r"\1 and", phrase) for phrase in phrases)


def which_fail(failures: Sequence[Record], passes: Sequence[Record], all_ran: bool) -> str:
    failing, working = _phrases(failures, passes), _phrases(passes, failures)
    if working and (not failing or failing.count(",") > working.count(",")):
        return f"works {'only ' if all_ran else ''}{working}"
    if failing:
        return f"fails {failing}"
    example = min(failures, key=lambda record: len(record.id)).id.rpartition("/")[2]
    total = len(failures) + len(passes)
    return f"fails in {len(failures)} of {total} everyday cases, such as {example}"
