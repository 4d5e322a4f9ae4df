"""What became of each target, as lines or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ..algorithm import Transfer
from .console import printable, say

STATUSES = ("changed", "unchanged", "failed")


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
    """`status` is among `STATUSES`; `reason` explains the last two. A failure's names its file.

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
        if self.status == "unchanged":
            return [f"{self.target} -> {self.output}: unchanged. {self.reason}"]
        return [f"{self.target} -> {each}" for each in self.alternatives]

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


def listing(outcomes: Sequence[Outcome]) -> bytes:
    lines = []
    for status in STATUSES:
        some = [each for each in outcomes if each.status == status]
        lines.append(f"{status.capitalize()}: {len(some)}")
        lines += (f"  {printable(line)}" for each in some for line in each.lines())
        lines.append("")
    return "\n".join(lines).encode()


def tally(outcomes: Sequence[Outcome]) -> str:
    statuses = [each.status for each in outcomes]
    return ", ".join(f"{statuses.count(status)} {status}" for status in STATUSES)


def print_json(exemplar: str, outcomes: Sequence[Outcome], sheet: Path | None) -> None:
    targets = [asdict(each) for each in outcomes]
    report = {"exemplar": exemplar, "targets": targets, "sheet": sheet and str(sheet)}
    print(json.dumps(report, indent=2))
