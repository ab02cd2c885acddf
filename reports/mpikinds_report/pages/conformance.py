"""The conformance table: clause by library."""

from ..document import Block, Content, Entry, Items, Link, Page, Table, count_of, say
from ..kinds import STANDARD_KINDS
from ..results import FAILURES, Record
from ..standard import Clause, clauses
from ..table import Column
from .evidence import exchange_lines, is_unimplemented

VERDICTS = {
    "conforms": "every case passed, or took a legal reading, which is named",
    "a reading alone": "the clause leaves the library a choice, and this is its choice",
    "violated": "a required case failed",
    "deviates": "a case failed that is not required, such as one of a definition",
    "unconfirmed": "no case failed, but some gave no evidence",
    "no evidence": "no case could run; the details say why",
    "not implemented": "the library predates the feature",
}
MAX_EXAMPLES = 3


def _examples(records: list[Record]) -> list[str]:
    by_check = {record.id.partition(",")[0]: record for record in reversed(records)}
    return [
        line
        for record in list(reversed(by_check.values()))[:MAX_EXAMPLES]
        for line in (f"{record.id}: {record.message}", *exchange_lines(record))
    ]


def judge(column: Column, name: str) -> Entry:
    everything = column.citing.get(name, [])
    if is_unimplemented(everything):
        return Entry("not implemented", "absent")
    # A library is free not to support GPU memory that it does not claim.
    records = [
        record
        for record in everything
        if record.required or column.is_claimed(record.memory) or record.id.startswith("kinds/")
    ]
    failed = [record for record in records if record.outcome in FAILURES]
    passed = [record for record in records if record.passed]
    doubtful = [
        record
        for record in records
        if record.outcome == "inconclusive"
        or record.passed_on_second_try
        or record.skip_reason in ("blocked", "stopped-early")
    ]
    if failed:
        verdict = "violated" if any(record.required for record in failed) else "deviates"
        share = f"{len(failed)} of {count_of(len(failed) + len(passed), 'case')} failed"
        return Entry(
            verdict, "no" if verdict == "violated" else "partial", [share, *_examples(failed)]
        )
    if not passed:
        return Entry("no evidence", "unknown", _examples(records)[:1])
    not_run = sum(column.not_run(name, kind) for kind in STANDARD_KINDS if column.is_claimed(kind))
    if doubtful or not_run:
        missing = f"{count_of(len(doubtful) + not_run, 'case')} gave no evidence"
        return Entry(
            "unconfirmed", "unconfirmed", [f"{len(passed)} passed; {missing}", *_examples(doubtful)]
        )
    if broken := [record for record in passed if record.reading == "fails"]:
        return Entry("conforms, but fails on odd input", "partial", _examples(broken))
    if any(record.outcome == "pass" for record in passed):
        return Entry("conforms", "yes")
    readings = ", ".join(dict.fromkeys(str(record.reading) for record in passed))
    if clauses()[name].strength in ("may", "advice"):
        return Entry(readings)
    return Entry(f"conforms: {readings}", "yes")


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
        Items([f"{verdict}: {meaning}" for verdict, meaning in VERDICTS.items()]),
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
