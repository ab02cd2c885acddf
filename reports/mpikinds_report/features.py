"""The features of a case, from spec/features.tsv. They give its tier, in results of any age."""

import re
from collections.abc import Collection
from functools import cache

from .records import Record
from .spec_tables import spec_table

TIERS = ("everyday", "feature", "combination")
PHRASES = {row["feature"]: row["phrase"] for row in spec_table("features")}
LOCAL_PROCEDURES = re.compile(r"MPI_(Pack|Unpack|Reduce_local)")


@cache
def feature_of(dimension: str, value: str | int) -> str | None:
    for row in spec_table("features"):
        for rule in row["values"].split():
            name, _, listed = rule.partition("=")
            if name.rstrip("!") == dimension and (str(value) in listed.split(",")) != ("!" in name):
                return row["feature"]
    return None


def features_by_dimension(record: Record, ignoring: Collection[str] = ()) -> dict[str, str]:
    found = {
        dimension: feature
        for dimension, value in record.variant.items()
        if (feature := feature_of(dimension, value)) and dimension not in ignoring
    }
    if "ranks" in found and LOCAL_PROCEDURES.match(record.procedure or ""):
        del found["ranks"]
    return found


def tier_of(record: Record) -> str:
    return TIERS[min(len(set(features_by_dimension(record).values())), 2)]
