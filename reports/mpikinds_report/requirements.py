"""What a run as a whole must show of each required kind.

The runner judges a whole run in harness/runner/policy/requirements.c, and this must agree with it.
"""

from collections import Counter, defaultdict
from typing import Any

from .kinds import GPU_KINDS, covers
from .records import Record
from .verdicts import FAILS, FAILURES


def _gave_evidence(record: Record) -> bool:
    if record.outcome == "observed":
        return record.reading == FAILS or "outcome" not in (record.cause or {})
    return record.outcome in ("pass", *FAILURES) or record.skip_reason == "blocked"


class Tally:
    def __init__(self) -> None:
        self._kinds: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: Record) -> None:
        counts = self._kinds[record.memory]
        if record.moves_data:
            counts["evidence"] += _gave_evidence(record)
            counts["touched"] += bool(record.conditions)
            counts["copied"] += bool(record.runtime_copies)

    def unmet(self, manifest: dict[str, Any]) -> list[str]:
        unmet = []
        for kind in GPU_KINDS:
            if kind not in self._kinds or kind not in manifest["required_kinds"]:
                continue
            counts = self._kinds[kind]
            if covers(manifest.get("require") or "", kind) and not counts["evidence"]:
                unmet.append(
                    f"{kind} is required, but no case that moves data in it gave evidence."
                )
            elif counts["touched"] and not counts["copied"]:
                unmet.append(
                    f"{kind} is required, but the library reached it only with the CPU, and never "
                    "through the GPU's runtime."
                )
        return unmet
