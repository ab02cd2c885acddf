"""Finds few, short rules that match some cases and none of the others.

A set of cases is an int with a bit for each.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_TERMS = 3
RULES_TO_EXTEND = 60


@dataclass(frozen=True)
class Term(Generic[T]):
    meaning: T
    cases: int
    cost: float = 1.0


@dataclass(frozen=True)
class Rule(Generic[T]):
    """Matches the cases that all of its terms match."""

    terms: tuple[Term[T], ...]
    cases: int
    cost: float


def bits(flags: Iterable[bool]) -> int:
    return sum(1 << index for index, flag in enumerate(flags) if flag)


def _best_rule(terms: Sequence[Term[T]], wanted: int, forbidden: int) -> Rule[T] | None:
    """The sound rule with the most wanted cases for its cost; of equals, the first."""
    terms = [term for term in terms if term.cases & wanted]
    best: Rule[T] | None = None
    best_score = 0.0
    unsound: list[Rule[T]] = [Rule((), -1, 0.0)]
    for _ in range(MAX_TERMS):
        longer: dict[int, Rule[T]] = {}
        for rule in unsound:
            for term in terms:
                cases = rule.cases & term.cases
                cost = rule.cost + term.cost
                score = (cases & wanted).bit_count() / cost
                if score <= best_score:
                    continue  # more terms could only lower it
                if not cases & forbidden:
                    best, best_score = Rule((*rule.terms, term), cases, cost), score
                elif cases != rule.cases and (cases not in longer or cost < longer[cases].cost):
                    longer[cases] = Rule((*rule.terms, term), cases, cost)
        unsound = nlargest(
            RULES_TO_EXTEND,
            longer.values(),
            key=lambda rule: (
                (rule.cases & wanted).bit_count() / (rule.cases & (wanted | forbidden)).bit_count()
            ),
        )
    return best


def find_rules(terms: Sequence[Term[T]], wanted: int, forbidden: int) -> list[Rule[T]]:
    """Rules, the most telling first. Wanted cases that no rule can set apart are left out."""
    rules = []
    while wanted and (rule := _best_rule(terms, wanted, forbidden)):
        rules.append(rule)
        wanted &= ~rule.cases
    return rules
