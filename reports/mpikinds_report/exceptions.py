"""What a cell works except for. Each exception rests on a case that has just that feature."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .features import PHRASES
from .records import Record
from .tiers import Tiers
from .verdicts import does_not_work, fails_on_host, passed, trouble_of

COMBINATIONS = "combinations"
CPU_VISIBLE = "cpu-visible-memory"
NOT_TESTED = "not-tested"
# More pairs of features than this are summed up as combinations.
MAX_PAIRS = 3
# In the order in which they are named: what a program would not notice comes first.
TROUBLES = {
    "wrong-data": "wrong data",
    "hang": "hang",
    "crash": "crash",
    "host-access": "CPU access",
    "error": "error",
    "violation": "violation",
    "blocked": "blocked",
    "second-try": "passed only on a second try",
    "inconclusive": "no evidence",
    NOT_TESTED: "not tested",
}


@dataclass(frozen=True)
class FeatureException:
    feature: str  # a name from spec/features.tsv, two with a + between them, or one from above
    phrase: str
    outcomes: tuple[str, ...] = ()  # keys of TROUBLES
    example: str | None = None
    values: tuple[str, ...] = ()  # those of the feature that showed it
    on_host_too: bool = False

    def __str__(self) -> str:
        host = "; on host memory too" if self.on_host_too else ""
        return self.phrase + (f" ({in_words(self.outcomes)}{host})" if self.outcomes else "")


def troubles_of(records: Iterable[Record]) -> tuple[str, ...]:
    found = set(map(trouble_of, records))
    return tuple(trouble for trouble in TROUBLES if trouble in found)


def in_words(troubles: Iterable[str]) -> str:
    return ", ".join(TROUBLES[trouble] for trouble in troubles)


def _values(tiers: Tiers, record: Record) -> str:
    dimensions = list(tiers.dimensions[record.id])
    if "other-datatypes" in tiers.features(record):
        dimensions = [name for name in ("datatype", "op") if name in record.variant]
    return ",".join(f"{name}={record.variant[name]}" for name in dimensions)


def _exception(
    tiers: Tiers, features: frozenset[str], records: Sequence[Record]
) -> FeatureException:
    names = [name for name in PHRASES if name in features]
    failures = list(filter(does_not_work, records))
    shown = failures or records
    outcomes = troubles_of(shown)
    example = min(
        shown,
        key=lambda record: (
            len(tiers.features(record)),
            not any(map(passed, tiers.resets(record))),
            fails_on_host(record),
            outcomes.index(trouble_of(record)),
            len(record.id),
        ),
    )
    return FeatureException(
        "+".join(names) or COMBINATIONS,
        " with ".join(PHRASES[name] for name in names) or "some combinations of features",
        outcomes,
        example.id,
        tuple(sorted({_values(tiers, record) for record in shown})) if names else (),
        bool(failures) and all(map(fails_on_host, failures)),
    )


Groups = dict[frozenset[str], list[Record]]


def _without_the_implied(groups: Groups) -> Groups:
    """Whoever avoids a feature also avoids its combinations. Those with the most cases go first."""
    kept: Groups = defaultdict(list)
    failing: list[frozenset[str]] = []
    for features in sorted(groups, key=lambda one: (len(one), -len(groups[one]), sorted(one))):
        for record in groups[features]:
            if not any(fewer < features for fewer in (failing if does_not_work(record) else kept)):
                kept[features].append(record)
        if any(map(does_not_work, kept.get(features, []))):
            failing.append(features)
    return kept


def exceptions_of(tiers: Tiers, everyday_works: bool) -> list[FeatureException]:
    """Where some everyday cases fail, a feature is blamed only if its case passes without it."""
    groups: Groups = defaultdict(list)
    for record in tiers.others:
        is_alone = len(tiers.features(record)) == 1
        if trouble_of(record) == "" or (record.skip_reason == "not-applicable" and not is_alone):
            continue
        if everyday_works or (does_not_work(record) and any(map(passed, tiers.resets(record)))):
            groups[tiers.features(record)].append(record)

    named = _without_the_implied(groups)
    pairs = [one for one in named if len(one) == 2 and any(map(does_not_work, named[one]))]
    for features in [features for features in named if len(features) > 1]:
        if features not in pairs[:MAX_PAIRS]:
            named[frozenset()].extend(named.pop(features))

    order = list(TROUBLES)
    return sorted(
        (_exception(tiers, features, records) for features, records in named.items()),
        key=lambda one: (one.feature == COMBINATIONS, order.index(one.outcomes[0]), one.feature),
    )
