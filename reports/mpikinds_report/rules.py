"""Finds few, short rules that match some cases and none of the others.

A set of cases is an int with a bit for each.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Generic, TypeVar

T = TypeVar("T")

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


def _best_rule(
    terms: Sequence[Term[T]], wanted: int, forbidden: int, max_terms: int
) -> Rule[T] | None:
    """The sound rule with the most wanted cases for its cost; of equals, the first."""

    def purity(cases: int) -> float:
        return (cases & wanted).bit_count() / (cases & (wanted | forbidden)).bit_count()

    terms = [term for term in terms if term.cases & wanted]
    cheapest = min((term.cost for term in terms), default=1.0)
    best: Rule[T] | None = None
    best_score = 0.0
    unsound: list[Rule[T]] = [Rule((), -1, 0.0)]
    for length in range(1, max_terms + 1):
        longer: dict[int, tuple[float, Rule[T], Term[T]]] = {}  # by its cases
        for rule in unsound:
            hits, misses = rule.cases & wanted, rule.cases & forbidden
            if hits.bit_count() / (rule.cost + cheapest) <= best_score:
                continue
            for term in terms:
                is_sound = not misses & term.cases
                if not is_sound and length == max_terms:
                    continue
                cost = rule.cost + term.cost
                score = (hits & term.cases).bit_count() / cost
                if score <= best_score:
                    continue  # more terms could only lower it
                cases = rule.cases & term.cases
                if is_sound:
                    best, best_score = Rule((*rule.terms, term), cases, cost), score
                elif cases != rule.cases and (cases not in longer or cost < longer[cases][0]):
                    longer[cases] = cost, rule, term
        unsound = []
        for cases in nlargest(RULES_TO_EXTEND, longer, key=purity):
            cost, rule, term = longer[cases]
            unsound.append(Rule((*rule.terms, term), cases, cost))
    return best


def find_rules(
    terms: Sequence[Term[T]], wanted: int, forbidden: int, max_terms: int = 3
) -> list[Rule[T]]:
    """Rules, the most telling first. Wanted cases that no rule can set apart are left out."""
    rules = []
    while wanted and (rule := _best_rule(terms, wanted, forbidden, max_terms)):
        rules.append(rule)
        wanted &= ~rule.cases
    return rules
