"""The tables of spec/, which the C side is built from too."""

import csv
from functools import cache
from pathlib import Path

SPEC = Path(__file__).with_name("spec")


@cache
def spec_table(name: str) -> list[dict[str, str]]:
    lines = (SPEC / f"{name}.tsv").read_text("utf-8").splitlines()
    return list(csv.DictReader((line for line in lines if line[:1] != "#"), delimiter="\t"))
