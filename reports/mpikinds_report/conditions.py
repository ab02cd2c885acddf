"""Works out the smallest condition that tells a cell's failures from its passes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .results import Record
from .rules import Term, bits, find_rules

MAX_SHOWN = 4

# A plain "is" reads best, so the other relations have to explain more to be chosen.
COSTS = {"is": 1.0, "at least": 1.05, "at most": 1.1, "is not": 1.3}

PLACEMENTS = {
    "all": "all buffers",
    "own": "only its own buffer",
    "rank0": "only rank 0's buffers",
}


@dataclass(frozen=True)
class Test:
    dimension: str
    relation: str
    values: tuple[str | int, ...]

    def __str__(self) -> str:
        values = " or ".join(str(value) for value in self.values)
        if self.dimension == "in_place":
            in_place = (values == "yes") == (self.relation == "is")
            return "MPI_IN_PLACE" if in_place else "separate buffers"
        if self.dimension == "on":
            buffers = " or ".join(
                PLACEMENTS.get(str(value), f"only the {value} buffer") for value in self.values
            )
            return f"{'anything but ' if self.relation == 'is not' else ''}{buffers} in this memory"
        if self.dimension in ("bytes", "ranks"):
            prefix = {"is": "", "is not": "other than "}.get(self.relation, f"{self.relation} ")
            return f"{prefix}{values} {self.dimension[:-1] if values == '1' else self.dimension}"
        return f"{self.dimension} {'other than ' if self.relation == 'is not' else ''}{values}"


def _terms(records: Sequence[Record]) -> list[Term[Test]]:
    having: dict[str, dict[str | int, int]] = defaultdict(lambda: defaultdict(int))
    for index, record in enumerate(records):
        for dimension, value in record.variant.items():
            if dimension != "count":  # "bytes" says the same across datatypes
                having[dimension][value] |= 1 << index

    terms = []
    for dimension, cases_of in having.items():
        for value, cases in cases_of.items():
            related = {"is": cases, "is not": sum(cases_of.values()) - cases}
            if isinstance(value, int):
                numbers = {n: some for n, some in cases_of.items() if isinstance(n, int)}
                related["at least"] = sum(some for n, some in numbers.items() if n >= value)
                related["at most"] = sum(some for n, some in numbers.items() if n <= value)
            if dimension == "bytes":
                # Exact sizes differ between datatypes and layouts, and would stand in for them.
                related = {key: some for key, some in related.items() if key.startswith("at ")}
            for relation, matched in related.items():
                # Of two terms that explain the same, the one that is rarer says more.
                cost = COSTS[relation] + 0.01 * matched.bit_count() / len(records)
                terms.append(Term(Test(dimension, relation, (value,)), matched, cost))
    return terms


def _merged(first: set[Test], second: set[Test]) -> set[Test] | None:
    """One rule for two that differ only in the value of one dimension."""
    if len(first - second) != 1 or len(second - first) != 1:
        return None
    (one,), (other,) = first - second, second - first
    if one.dimension != other.dimension or not one.relation == other.relation == "is":
        return None
    return (first & second) | {replace(one, values=one.values + other.values)}


def _merge_all(rules: list[tuple[set[Test], int]]) -> list[tuple[set[Test], int]]:
    merged: list[tuple[set[Test], int]] = []
    for tests, cases in rules:
        for index, (earlier, earlier_cases) in enumerate(merged):
            if both := _merged(earlier, tests):
                merged[index] = (both, earlier_cases | cases)
                break
        else:
            merged.append((tests, cases))
    return merged if len(merged) == len(rules) else _merge_all(merged)


def explain(failed: Sequence[Record], passed: Sequence[Record]) -> str:
    """Such as "fails with MPI_IN_PLACE". No case that passed meets the condition."""
    records = [*failed, *passed]
    failures = bits(True for _ in failed)
    passes = bits(True for _ in passed) << len(failed)
    rules = find_rules(_terms(records), failures, passes)
    shown = _merge_all([({term.meaning for term in rule.terms}, rule.cases) for rule in rules])
    parts = []
    for tests, cases in shown[:MAX_SHOWN]:
        parts.append("with " + " and ".join(sorted(str(test) for test in tests)))
        failures &= ~cases
    if rest := failures.bit_count():
        parts.append(f"in {rest} {'more ' if parts else ''}case{'s' if rest > 1 else ''}")
    return "fails " + "; ".join(parts)
