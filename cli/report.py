"""What became of each target, as lines or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..algorithm import Transfer
from .console import printable, say

STATUSES = ("changed", "unchanged", "kept", "failed")


@dataclass(frozen=True)
class Written:
    output: str
    gain: float
    changes: tuple[str, ...]
    triangles: int

    def __str__(self) -> str:
        figures = f"style gain {self.gain:.0%}, {self.triangles:,} triangles"
        return f"{self.output}: {figures}. {'; '.join(self.changes)}"


@dataclass(frozen=True)
class Outcome:
    """`status` is among `STATUSES`; `reason` explains all but the first, where it may say what
    was asked for and could not be had.

    A failure's reason names its file. "kept" is for an earlier result that the user has edited.
    `resumed` is for what an earlier run did.
    """

    target: str
    status: str
    output: str | None = None
    reason: str | None = None
    alternatives: tuple[Written, ...] = ()
    resumed: bool = False

    def lines(self) -> list[str]:
        if self.status == "failed":
            return [str(self.reason)]
        if self.status != "changed":
            return [f"{self.target} -> {self.output}: {self.status}. {self.reason}"]
        remarks = [f"{self.target}: {self.reason}"] if self.reason else []
        return [*(f"{self.target} -> {each}" for each in self.alternatives), *remarks]

    def tell(self) -> None:
        for line in self.lines():
            say(f"{line} (from the last run)" if self.resumed else line)


def outcome_of(target: str, result: Transfer, outputs: Sequence[str]) -> Outcome:
    written = tuple(
        Written(output, round(float(each.gain), 4), each.changes, each.mesh.triangle_count)
        for each, output in zip(result.alternatives, outputs, strict=False)
    )
    return Outcome(
        target, "changed" if written else "unchanged", outputs[0], result.reason, written
    )


def kept(outcome: Outcome, reason: str) -> Outcome:
    return replace(outcome, status="kept", reason=reason, alternatives=())


def listing(outcomes: Sequence[Outcome]) -> bytes:
    lines = []
    for status, some in _by_status(outcomes).items():
        lines.append(f"{status.capitalize()}: {len(some)}")
        lines += (f"  {printable(line)}" for each in some for line in each.lines())
        lines.append("")
    return "\n".join(lines).encode()


def tally(outcomes: Sequence[Outcome]) -> str:
    return ", ".join(f"{len(some)} {status}" for status, some in _by_status(outcomes).items())


def _by_status(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    """Most runs keep nothing, and do not mention it."""
    groups = {status: [it for it in outcomes if it.status == status] for status in STATUSES}
    return {status: some for status, some in groups.items() if some or status != "kept"}


def print_json(exemplar: str, outcomes: Sequence[Outcome], sheet: Path | None) -> None:
    targets = [asdict(each) for each in outcomes]
    report = {"exemplar": exemplar, "targets": targets, "sheet": sheet and str(sheet)}
    print(json.dumps(report, indent=2))
