"""Works out the smallest condition that tells a cell's failures from its passes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .results import Record
from .rules import Term, bits, find_rules

MAX_SHOWN = 4

# A plain "is" reads best, so the other relations have to explain more to be chosen.
COSTS = {"is": 1.0, "at least": 1.05, "at most": 1.1, "other than": 1.3}
# These leave their default only while all else stays at its own. "Other than the default" would
# then match any cause that the default variant has, and explain nothing.
UNCROSSED = ("datatype", "op", "stress", "allocator")

LOCATIONS = {
    "all": "all buffers",
    "own": "its own buffer alone",
    "rank0": "rank 0's buffers alone",
}


@dataclass(frozen=True, order=True)
class Condition:
    dimension: str
    relation: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        relation = "" if self.relation == "is" else f"{self.relation} "
        values = " or ".join(self.values)
        match self.dimension:
            case "in_place":
                in_place = (values == "yes") == (self.relation == "is")
                return "MPI_IN_PLACE" if in_place else "separate buffers"
            case "on":
                buffers = (LOCATIONS.get(on, f"the {on} buffer alone") for on in self.values)
                return f"{relation}{' or '.join(buffers)} in this memory"
            case "count":
                return f"a count of {relation}{values}"
            case "ranks":
                return f"{relation}{values} rank{'' if values == '1' else 's'}"
            case _:
                return f"{self.dimension} {relation}{values}"


@dataclass(frozen=True)
class Clause:
    conditions: frozenset[Condition]
    cases: int

    def __str__(self) -> str:
        excluded: dict[str, tuple[str, ...]] = defaultdict(tuple)
        texts = []
        for condition in sorted(self.conditions):
            if condition.relation == "other than":
                excluded[condition.dimension] += condition.values
            else:
                texts.append(str(condition))
        texts += [str(Condition(name, "other than", values)) for name, values in excluded.items()]
        return "with " + " and ".join(sorted(texts))


def _terms(records: Sequence[Record]) -> list[Term[Condition]]:
    having: dict[str, dict[str | int, int]] = defaultdict(lambda: defaultdict(int))
    for index, record in enumerate(records):
        for dimension, value in record.variant.items():
            if dimension != "bytes":  # it would stand in for the datatype or the layout
                having[dimension][value] |= 1 << index

    terms = []
    for dimension, cases_of in having.items():
        numbers = {value: cases for value, cases in cases_of.items() if isinstance(value, int)}
        for value, cases in cases_of.items():
            related = {"is": cases}
            if dimension not in (*UNCROSSED, "count"):
                related["other than"] = sum(cases_of.values()) - cases
            if isinstance(value, int):
                related["at least"] = sum(some for n, some in numbers.items() if n >= value)
                related["at most"] = sum(some for n, some in numbers.items() if n <= value)
            for relation, matched in related.items():
                # Of two terms that explain the same, the one that is rarer says more.
                cost = COSTS[relation] + 0.01 * matched.bit_count() / len(records)
                terms.append(Term(Condition(dimension, relation, (str(value),)), matched, cost))
    return terms


def _joined(first: Clause, second: Clause) -> Clause | None:
    """One clause for two that differ only in the value of one dimension."""
    differing = [*(first.conditions - second.conditions), *(second.conditions - first.conditions)]
    if len(differing) != 2 or len(first.conditions) != len(second.conditions):
        return None
    one, other = differing
    if one.dimension != other.dimension or not one.relation == other.relation == "is":
        return None
    either = replace(one, values=one.values + other.values)
    return Clause((first.conditions & second.conditions) | {either}, first.cases | second.cases)


def _join_all(clauses: list[Clause]) -> list[Clause]:
    joined: list[Clause] = []
    for clause in clauses:
        for index, earlier in enumerate(joined):
            if both := _joined(earlier, clause):
                joined[index] = both
                break
        else:
            joined.append(clause)
    return joined if len(joined) == len(clauses) else _join_all(joined)


def _describe(terms: Sequence[Term[Condition]], wanted: int, forbidden: int) -> tuple[float, str]:
    """Clauses that match the wanted cases, and how hard they are to take in."""
    rules = find_rules(terms, wanted, forbidden)
    clauses = _join_all(
        [Clause(frozenset(term.meaning for term in rule.terms), rule.cases) for rule in rules]
    )
    parts = [str(clause) for clause in clauses[:MAX_SHOWN]]
    weight = 0.0
    for clause in clauses[:MAX_SHOWN]:
        wanted &= ~clause.cases
        weight += sum(COSTS[c.relation] + 0.2 * (len(c.values) - 1) for c in clause.conditions)
    if rest := wanted.bit_count():
        parts.append(f"in {rest} {'more ' if parts else ''}case{'s' if rest > 1 else ''}")
    return weight + 10 * bool(rest), "; ".join(parts)


def explain(failed: Sequence[Record], passed: Sequence[Record], may_say_only: bool) -> str:
    """Such as "fails with MPI_IN_PLACE" or "works only with 1 rank", whichever is simpler."""
    terms = _terms([*failed, *passed])
    failures = bits(True for _ in failed)
    passes = bits(True for _ in passed) << len(failed)
    weight, when_failing = _describe(terms, failures, passes)
    if may_say_only and weight > COSTS["is"] + 0.1:
        other_weight, when_passing = _describe(terms, passes, failures)
        # Where few cases fail, "works only" would understate the library.
        if other_weight < weight and len(failed) > len(passed):
            return f"works only {when_passing}"
    return f"fails {when_failing}"


def when(having: Sequence[Record], others: Sequence[Record]) -> str:
    """What sets some cases apart from the others, such as "with 1 rank"."""
    wanted = bits(True for _ in having)
    return _describe(_terms([*having, *others]), wanted, bits(True for _ in others) << len(having))[
        1
    ]
