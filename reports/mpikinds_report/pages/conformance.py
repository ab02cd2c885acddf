"""The conformance table: clause by library."""

from collections.abc import Sequence

from ..document import Block, Content, Entry, Items, Link, Page, Table, say
from ..kinds import STANDARD_KINDS
from ..records import Record
from ..standard import Clause, clauses
from ..table import Column
from ..verdicts import CLAUSE_VERDICTS, clause_verdict, passed
from ..words import count_of
from .evidence import exchange_lines

MAX_EXAMPLES = 3


def _examples(records: Sequence[Record]) -> list[str]:
    by_check = {record.id.partition(",")[0]: record for record in reversed(records)}
    return [
        line
        for record in list(reversed(by_check.values()))[:MAX_EXAMPLES]
        for line in (f"{record.id}: {record.message}", *exchange_lines(record))
    ]


def judge(column: Column, name: str) -> Entry:
    # A library is free not to support GPU memory that it does not claim.
    records = [
        record
        for record in column.citing.get(name, [])
        if column.is_required(record.memory) or record.id.startswith("kinds/")
    ]
    # The kinds/ cases count on any memory, and other shards may have them.
    kinds = [kind for kind in STANDARD_KINDS if column.is_required(kind) or column.run.shard]
    not_run = sum(column.not_run(name, kind) for kind in kinds)
    verdict = clause_verdict(records, not_run, clauses()[name].strength in ("may", "advice"))
    passes, others = sum(map(passed, records)), len(verdict.because)
    counts = {
        "violated": f"{others} of {count_of(others + passes, 'case')} failed",
        "deviates": f"{others} of {count_of(others + passes, 'case')} failed",
        "unconfirmed": f"{passes} passed; {count_of(others + not_run, 'case')} gave no evidence",
    }
    details = [counts[verdict.text]] if verdict.text in counts else []
    return Entry(verdict.text, verdict.status, details + _examples(verdict.because))


def verdicts_of(column: Column) -> dict[str, Entry]:
    return {name: judge(column, name) for name in clauses() if name in column.citing}


def _row(name: str, clause: Clause, columns: list[Column]) -> list[Content]:
    text = clause.text + (" (An MPI 5.0 erratum to 4.1.)" if clause.erratum else "")
    section = Link(clause.section.number, clause.section.url)
    return [name, section, clause.strength, *(judge(column, name) for column in columns), text]


def page(columns: list[Column]) -> Page | None:
    columns = [column for column in columns if column.citing.keys() & clauses().keys()]
    if not columns:
        return None
    tested = {name: clause for name, clause in clauses().items() if not clause.untested}
    blocks: list[Block] = [
        say(
            "KINDS is the info key mpi_memory_alloc_kinds, and ASSERT is "
            "mpi_assert_memory_alloc_kinds. Sections have the numbers of the PDF of MPI 5.0."
        ),
        Items([f"{verdict}: {meaning}" for verdict, meaning in CLAUSE_VERDICTS.items()]),
        Table(
            ["Clause", "Section", "Strength", *(column.full_title for column in columns), "Text"],
            [_row(name, clause, columns) for name, clause in tested.items()],
        ),
        say("These clauses have no cases."),
        Table(
            ["Clause", "Text", "Why not"],
            [
                [name, clause.text, clause.untested]
                for name, clause in clauses().items()
                if name not in tested
            ],
        ),
    ]
    return Page("conformance", "Conformance", blocks)
