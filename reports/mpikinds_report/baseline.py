"""Writes a baseline that accepts a run. No glob matches a case that passed or did not run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from .records import Record, folder_of
from .results import Run
from .rules import Term, bits, find_rules
from .selection import selects_all_of
from .verdicts import FAILS, are_absent, did_not_run, passed
from .words import printable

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


def _entries_by_subject(run: Run, folders_left_out: set[str]) -> Iterator[Entry]:
    for subject in run.records.subjects:
        records = run.records.of_subject(subject)
        yield from _entries(run, [r for r in records if folder_of(r.id) not in folders_left_out], 2)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def render(run: Run) -> str:
    run.require_whole()
    lines = [
        f"# What {_one_line(run.library)} did not pass (GPU evidence: {run.manifest['evidence']}).",
        "# Each line is GLOB OUTCOMES REASON. The reason is a case's message: replace it with the",
        "# cause, once a plain MPI program has confirmed it.",
        "format 1",
        f"profile {run.manifest['profile']}",
        *([f"gpu {_one_line(run.manifest['gpu']['vendor'])}"] if run.manifest["gpu"] else []),
    ]
    large = [folder for folder in run.records.folders if fnmatchcase(folder, LARGE_COUNT_FORMS)]
    left_out = set()
    if (
        large
        and not run.manifest["selection"]
        and all(are_absent(run.records.of_folder(folder)) for folder in large)
    ):
        lines.append(f"{LARGE_COUNT_FORMS}  skipped  the library has no large-count forms")
        left_out = set(large)
    for glob, matched in _entries_by_subject(run, left_out):
        outcomes = ",".join(sorted(set(map(_outcome, matched))))
        telling = min(matched, key=lambda record: record.outcome == "skipped")
        reason = _one_line(telling.message)[:MAX_REASON].strip(" #") or "no message"
        lines.append(f"{glob}  {outcomes}  {reason}")
    return "\n".join(lines) + "\n"
