"""Writes a baseline that accepts a run. No glob matches a case that passed or did not run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from .document import printable
from .results import Record, ResultsError, Run
from .rules import Term, bits, find_rules
from .selection import selects_all_of
from .verdicts import FAILS, are_absent, did_not_run, passed

LARGE_COUNT_FORMS = "api/*_c/*"
MAX_REASON = 160

Entry = tuple[str, list[Record]]


def _needs_entry(record: Record) -> bool:
    """The runner accepts a case that was stopped early by failures, which have entries."""
    return not passed(record) and (not did_not_run(record) or record.stopped_by_flaky)


def _outcome(record: Record) -> str:
    if record.reading == FAILS:
        return str((record.cause or {}).get("outcome", "failure"))
    return record.outcome


def _pieces(record: Record) -> list[str]:
    """The values in an id. A comma is kept where it stops n=1 from matching n=131."""
    values = record.id.rpartition("/")[2].split(",")
    return [
        value + "," if value.startswith("n=") or "=" not in value else value for value in values
    ]


def _by_values(prefix: str, records: Sequence[Record]) -> Iterator[Entry]:
    """Entries for a cell in which only some cases need one."""
    endings = [record.id[len(prefix) :] for record in records]
    others = bits(not _needs_entry(record) for record in records)
    left = list(filter(_needs_entry, records))
    pieces = dict.fromkeys(piece for record in left for piece in _pieces(record))
    terms = [Term(piece, bits(piece in ending for ending in endings)) for piece in pieces]
    for rule in find_rules(terms, bits(map(_needs_entry, records)), others):
        sample = endings[rule.cases.bit_length() - 1]
        ordered = sorted((term.meaning for term in rule.terms), key=sample.index)
        glob = f"{prefix}*{'*'.join(ordered)}*"
        if matched := [record for record in left if fnmatchcase(record.id, glob)]:
            yield glob, matched
            left = [record for record in left if not fnmatchcase(record.id, glob)]
    for record in left:
        yield record.id, [record]


def _entries(run: Run, records: Sequence[Record], depth: int) -> Iterator[Entry]:
    """The widest globs of the form SUITE/SUBJECT/* or SUITE/SUBJECT/KIND/* that will do."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        groups["/".join(record.id.split("/")[:-1][:depth]) + "/"].append(record)
    for prefix, group in sorted(groups.items()):
        listed = list(filter(_needs_entry, group))
        is_last_folder = all(record.id.count("/") == depth for record in group)
        # Below SUITE/SUBJECT/, --memory leaves cases out too.
        is_whole = selects_all_of(run.manifest, prefix) and (
            depth > 2 or not run.manifest.get("memory")
        )
        if not listed:
            continue
        if not is_last_folder and not (is_whole and are_absent(group)):
            yield from _entries(run, group, depth + 1)
        elif not is_whole:
            yield from ((record.id, [record]) for record in listed)
        elif len(listed) == len(group):
            yield prefix + "*", group
        else:
            yield from _by_values(prefix, group)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def render(run: Run) -> str:
    if not run.manifest["complete"]:
        raise ResultsError(f"the run in {run.folder} is unfinished; finish it with --resume")
    lines = [
        f"# What {_one_line(run.library)} did not pass (GPU evidence: {run.manifest['evidence']}).",
        "# Each line is GLOB OUTCOMES REASON. The reason is a case's message: replace it with the",
        "# cause, once a plain MPI program has confirmed it.",
        "format 1",
        f"profile {run.manifest['profile']}",
        *([f"gpu {_one_line(run.manifest['gpu']['vendor'])}"] if run.manifest["gpu"] else []),
    ]
    records = run.records
    large = [record for record in records if fnmatchcase(record.id, LARGE_COUNT_FORMS)]
    if not run.manifest["selection"] and are_absent(large):
        lines.append(f"{LARGE_COUNT_FORMS}  skipped  the library has no large-count forms")
        records = [record for record in records if not fnmatchcase(record.id, LARGE_COUNT_FORMS)]
    for glob, matched in _entries(run, records, depth=2):
        outcomes = ",".join(sorted(set(map(_outcome, matched))))
        telling = min(matched, key=lambda record: record.outcome == "skipped")
        reason = _one_line(telling.message)[:MAX_REASON].strip(" #") or "no message"
        lines.append(f"{glob}  {outcomes}  {reason}")
    return "\n".join(lines) + "\n"
