"""One case, ready for a bug report."""

import difflib

from ..document import Block, Code, Heading, Items, Link, Page, say
from ..errors import ResultsError
from ..features import tier_of
from ..records import folder_of
from ..standard import clauses, questions
from ..table import Column
from .evidence import exchange_lines, rerun_command


def page(column: Column, case_id: str) -> Page:
    store = column.run.records
    records = {record.id: record for record in store.of_folder(folder_of(case_id))}
    if case_id not in records:
        subject = "/".join(case_id.lower().split("/")[:2]) + "/"
        subjects = [one for one in store.subjects if one.lower() == subject]
        ids = [record.id for one in subjects for record in store.of_subject(one)]
        near = difflib.get_close_matches(case_id, ids, n=1)
        shard = f", which is only shard {column.run.shard} of a run," if column.run.shard else ""
        raise ResultsError(
            f"{column.run.folder}{shard} has no case {case_id}"
            + (f"; did you mean {near[0]}?" if near else "")
        )
    record = records[case_id]
    facts = [
        f"Outcome: {record.outcome}"
        + (
            f" ({record.reading or record.skip_reason})"
            if record.reading or record.skip_reason
            else ""
        ),
        f"Required: {'yes' if record.required else 'no'}",
        f"Memory: {column.heading(record.memory)}",
        f"Variant: {', '.join(f'{name}={value}' for name, value in record.variant.items())}",
        *([f"Tier: {tier_of(record)}"] if "bytes" in record.variant and record.procedure else []),
        *([f"Explained by: {record.explained_by}"] if record.explained_by else []),
        *([f"Printed in or just before it: {record.printed}"] if record.printed else []),
        *(f"Condition: {condition}" for condition in record.conditions),
        *(f"Measured: {name} {value:g}" for name, value in (record.measurements or {}).items()),
    ]
    blocks: list[Block] = [Items(facts)]
    if lines := [*filter(None, [record.message]), *exchange_lines(record)]:
        blocks.append(Code("\n".join(lines)))
    if cited := clauses().get(str(record.clause)) or questions().get(str(record.clause)):
        blocks.append(
            say(
                f"{record.clause}: {cited.text} See ",
                Link(cited.section.name, cited.section.url),
                ".",
            )
        )
    blocks += [Heading("To run it again"), Code(rerun_command(column, record.id))]
    blocks += [
        Heading(column.title),
        Items(column.facts()),
        Code(column.run.manifest["library"].strip()),
    ]
    return Page("case", case_id, blocks)
