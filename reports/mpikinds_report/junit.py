"""Every case as JUnit XML, written a subject at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from . import verdicts
from .records import Record
from .results import Run
from .table import Column
from .words import printable


def _result(record: Record) -> tuple[str, str] | None:
    """Only what makes `mpikinds run` exit 1 is a failure; missing evidence is an error."""
    if verdicts.fails_the_run(record):
        if verdicts.failed(record):
            return "failure", ""
        return "error", "required, and without evidence: "
    if verdicts.failed(record):
        return "skipped", f"not required, and {record.outcome}: "
    if not verdicts.passed(record):
        return "skipped", f"{record.skip_reason or record.outcome}: "
    return None


def _test_case(record: Record) -> Element:
    group = printable(".".join(record.id.split("/")[:2]))
    case = Element("testcase", name=printable(record.id), classname=group, time=str(record.seconds))
    if result := _result(record):
        tag, preface = result
        element = SubElement(case, tag, message=preface + printable(record.message))
        if tag != "skipped":
            element.set("type", record.outcome)
    elif record.reading or record.conditions:
        notes = [*filter(None, [record.reading]), *record.conditions]
        SubElement(case, "system-out").text = printable("; ".join(notes))
    return case


def _tests_of_the_run(run: Run) -> Iterator[Element]:
    results = []
    if not run.manifest["complete"]:
        results.append(("the run finished", "error", "the run is unfinished"))
    if run.shard:
        results.append(("the run is whole", "error", f"this is only shard {run.shard} of a run"))
    for number, sentence in enumerate(run.manifest["unmet"], 1):
        results.append((f"requirement {number} of the run", "failure", printable(sentence)))
    for name, tag, message in results:
        case = Element("testcase", name=name, classname="mpikinds")
        SubElement(case, tag, message=message)
        yield case


def _inner_xml(elements: Iterable[Element]) -> str:
    parent = Element("all")
    parent.extend(elements)
    text = tostring(parent, "unicode")
    return text[len("<all>") : -len("</all>")] if len(parent) else ""


def _suite(column: Column) -> Iterator[str]:
    records, of_the_run = column.run.records, list(_tests_of_the_run(column.run))
    # The counts come before the cases, so the records are read twice.
    counts, seconds = Counter(case[0].tag for case in of_the_run), 0.0
    for record in records:
        seconds += record.seconds
        if result := _result(record):
            counts[result[0]] += 1
    suite = Element(
        "testsuite",
        name=printable(column.full_title),
        tests=str(len(records) + len(of_the_run)),
        errors=str(counts["error"]),
        failures=str(counts["failure"]),
        skipped=str(counts["skipped"]),
        time=str(round(seconds, 3)),
    )
    yield tostring(suite, "unicode", short_empty_elements=False).removesuffix("</testsuite>")
    for subject in records.subjects:
        yield _inner_xml(map(_test_case, records.of_subject(subject)))
    yield _inner_xml(of_the_run) + "</testsuite>"


def render(columns: list[Column]) -> Iterator[str]:
    yield "<?xml version='1.0' encoding='utf-8'?>\n<testsuites>"
    for column in columns:
        yield from _suite(column)
    yield "</testsuites>\n"
