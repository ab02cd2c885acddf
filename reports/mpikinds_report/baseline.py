"""Writes a baseline that accepts a run. No glob in it matches a case that passed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from .document import printable
from .results import Record, ResultsError, Run
from .rules import Term, bits, find_rules

LARGE_COUNT_FORMS = "api/*_c/*"
MAX_REASON = 160

Entry = tuple[str, list[Record]]


def _pieces(record: Record) -> list[str]:
    """The values in an id. A comma is kept where it stops n=1 from matching n=131."""
    values = record.id.rpartition("/")[2].split(",")
    return [
        value + "," if value.startswith("n=") or "=" not in value else value for value in values
    ]


def _by_values(prefix: str, records: Sequence[Record]) -> Iterator[Entry]:
    """Entries for a cell in which some cases passed."""
    endings = [record.id[len(prefix) :] for record in records]
    passes = bits(record.passed for record in records)
    left = [record for record in records if not record.passed]
    pieces = dict.fromkeys(piece for record in left for piece in _pieces(record))
    terms = [Term(piece, bits(piece in ending for ending in endings)) for piece in pieces]
    for rule in find_rules(terms, bits(not record.passed for record in records), passes):
        sample = endings[rule.cases.bit_length() - 1]
        ordered = sorted((term.meaning for term in rule.terms), key=sample.index)
        glob = f"{prefix}*{'*'.join(ordered)}*"
        if matched := [record for record in left if fnmatchcase(record.id, glob)]:
            yield glob, matched
            left = [record for record in left if not fnmatchcase(record.id, glob)]
    for record in left:
        yield record.id, [record]


def _entries(records: Sequence[Record], depth: int) -> Iterator[Entry]:
    """The widest globs of the form SUITE/SUBJECT/* or SUITE/SUBJECT/KIND/* that will do."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        groups["/".join(record.id.split("/")[:-1][:depth]) + "/"].append(record)
    for prefix, group in sorted(groups.items()):
        passed = sum(record.passed for record in group)
        if passed == 0:
            yield prefix + "*", group
        elif passed < len(group):
            yield from _entries(group, depth + 1) if depth == 2 else _by_values(prefix, group)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def render(run: Run) -> str:
    if not run.manifest["complete"]:
        raise ResultsError(f"the run in {run.folder} is unfinished; finish it with --resume")
    lines = [
        f"# What {_one_line(run.library)} did not pass in the {run.manifest['profile']} profile "
        f"(GPU evidence: {run.manifest['evidence']}).",
        "# Each line is GLOB OUTCOMES REASON. The reason is a case's message: replace it with the",
        "# cause, once a plain MPI program has confirmed it.",
        "format 1",
    ]
    records = run.records
    large = [record for record in records if fnmatchcase(record.id, LARGE_COUNT_FORMS)]
    # With a selection, a wide glob would also accept cases that did not run.
    everything = not run.manifest["selection"]
    if everything and large and all(record.skip_reason == "absent" for record in large):
        lines.append(f"{LARGE_COUNT_FORMS}  skipped  the library has no large-count forms")
        records = [record for record in records if not fnmatchcase(record.id, LARGE_COUNT_FORMS)]
    for glob, matched in _entries(records, depth=2 if everything else 3):
        outcomes = ",".join(sorted({record.outcome for record in matched}))
        telling = min(matched, key=lambda record: record.outcome == "skipped")
        reason = _one_line(telling.message)[:MAX_REASON].strip(" #") or "no message"
        lines.append(f"{glob}  {outcomes}  {reason}")
    return "\n".join(lines) + "\n"
