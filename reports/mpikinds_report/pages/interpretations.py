"""The interpretation table: how each library reads each open question."""

from collections import defaultdict

from .. import kinds
from ..document import Block, Content, Entry, Heading, Page, Table, say
from ..records import Record
from ..standard import questions
from ..table import Column
from ..verdicts import are_absent
from .evidence import aspect, exchange_lines, our_reading

# The others are on the pages of their subjects.
QUESTIONS = [f"Q{number}" for number in (*range(1, 16), 20, 21)]


def _answer(record: Record | None) -> Content:
    if record is None:
        return "not run"
    if are_absent([record]):
        return Entry("not implemented", "absent")
    details = [record.message, *exchange_lines(record)]
    return (
        Entry(record.reading, "", details)
        if record.reading
        else Entry("no reading", "unknown", details[:1])
    )


def _case_rows(name: str, columns: list[Column]) -> list[list[Content]]:
    by_id = [{record.id: record for record in column.citing.get(name, [])} for column in columns]
    aspects = {key: aspect(record) for records in by_id for key, record in records.items()}
    return [
        [aspects[key], *(_answer(records.get(key)) for records in by_id)] for key in sorted(aspects)
    ]


def _string_match(columns: list[Column]) -> list[Block]:
    rows: list[list[Content]] = []
    for column in columns:
        replies = {
            step.returned
            for records in column.citing.values()
            for record in records
            for step in record.exchange
            if step.key == kinds.KEY and step.returned
        }
        errors: dict[tuple[str, str], list[str]] = defaultdict(list)
        for reply in sorted(replies, key=lambda reply: (len(reply), reply)):
            right = [kind for kind in kinds.STANDARD_KINDS if kinds.covers(reply, kind)]
            simple = [kind for kind in kinds.STANDARD_KINDS if kinds.matches_simply(reply, kind)]
            missed = ", ".join(kind for kind in right if kind not in simple)
            invented = ", ".join(kind for kind in simple if kind not in right)
            if missed or invented:
                errors[missed, invented].append(f'"{reply}"')
        rows += [
            [column.full_title, Entry(quoted[0], "", quoted[1:]), *wrong]
            for wrong, quoted in errors.items()
        ]
    if not rows:
        return []
    return [
        Heading("Where a simple string match goes wrong"),
        say(
            "The Forum's examples split a reply at commas and compare each piece with a kind, "
            "without regard to case. That is safe only for a kind that the session itself "
            "requested. These are the replies of these runs on which it errs; a reply opens to "
            "others with the same error."
        ),
        Table(["Library", "Reply", "Supported, but not found", "Found only in another case"], rows),
    ]


def page(columns: list[Column]) -> Page | None:
    blocks: list[Block] = []
    for name in QUESTIONS:
        question = questions()[name]
        if asked := [column for column in columns if name in column.citing]:
            table = Table(
                ["Case", *(column.full_title for column in asked)], _case_rows(name, asked)
            )
            blocks += [
                Heading(f"{name}. {question.text}", anchor=name),
                our_reading(question),
                table,
            ]
    if not blocks:
        return None
    introduction = say(
        "Where the standard is open, a case names what the library does and does not judge it. "
        "Each reading comes with the exact strings that were sent and returned. KINDS is the "
        "info key mpi_memory_alloc_kinds, and ASSERT is mpi_assert_memory_alloc_kinds."
    )
    return Page(
        "interpretations", "Interpretations", [introduction, *blocks, *_string_match(columns)]
    )
