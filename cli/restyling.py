"""One target's way from mesh to files, and the report on it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ..algorithm import Alternative, Mesh, Settings, Shape, Transfer, transfer
from .console import about, progress_bar, say
from .files import Saver, encode_mesh
from .files.parts import named_parts


@dataclass(frozen=True)
class Written:
    output: str
    gain: float
    changes: tuple[str, ...]
    triangles: int


@dataclass(frozen=True)
class Outcome:
    """`status` is "changed", "unchanged" or "failed"; `reason` explains the last two."""

    target: str
    status: str
    output: str | None = None
    reason: str | None = None
    alternatives: tuple[Written, ...] = ()

    def tell(self) -> None:
        if self.status == "unchanged":
            say(f"{self.target} -> {self.output}: unchanged. {self.reason}")
        for each in self.alternatives:
            say(f"{self.target} -> {each.output}: {describe(each)}")


def describe(result: Alternative | Written) -> str:
    return f"style gain {result.gain:.0%}. {'; '.join(result.changes)}"


def print_json(exemplar: str, outcomes: Sequence[Outcome], sheet: Path | None) -> None:
    targets = [asdict(each) for each in outcomes]
    report = {"exemplar": exemplar, "targets": targets, "sheet": sheet and str(sheet)}
    print(json.dumps(report, indent=2))


def restyle(exemplar: Shape, target: Mesh | Shape, name: str, settings: Settings) -> Transfer:
    with about(name), progress_bar(name) as progress:
        return transfer(exemplar, target, settings, progress)


def save(
    name: str,
    target: Mesh,
    result: Transfer,
    paths: Sequence[Path],
    up: str | None,
    saver: Saver,
    as_parts: bool = False,
) -> Outcome:
    """Write the alternatives to `paths`, all or none; with none to write, the target itself."""
    files = {} if result.alternatives else encode_mesh(target, paths[0], up)
    for each, path in zip(result.alternatives, paths, strict=False):
        parts = named_parts(each.part_names, each.face_parts) if as_parts else None
        files |= encode_mesh(each.mesh, path, up, parts)
    saver.save(files)
    written = tuple(
        Written(str(path), round(float(each.gain), 4), each.changes, each.mesh.triangle_count)
        for each, path in zip(result.alternatives, paths, strict=False)
    )
    status = "changed" if written else "unchanged"
    return Outcome(name, status, str(paths[0]), result.reason, written)
