"""Time and peak memory of each stage of a transfer, in a fresh process for each pair.

With no arguments: the demo pair, a dense copy of it, and some corpus pairs if they are there.
"""

import argparse
import csv
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

# The project is imported only in child processes, which inherit this one's memory peak.
if TYPE_CHECKING:
    from shape_style.algorithm import Mesh

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
DENSE_TRIANGLES = 100_000
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Stopwatch:
    """Adds up each stage's time, and notes the process's peak memory as the stage ends."""

    def __init__(self, stage: str, started: float) -> None:
        self._stage, self._started, self._processor = stage, started, 0.0
        self._rows: dict[str, tuple[float, float, float]] = {}

    def begin(self, stage: str, _done: float = 0) -> None:
        now, processor = time.time(), time.process_time()
        seconds, busy, _ = self._rows.get(self._stage, (0, 0, 0))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT / 1e6
        self._rows[self._stage] = (
            seconds + now - self._started,
            busy + processor - self._processor,
            peak,
        )
        self._stage, self._started, self._processor = stage, now, processor

    def report(self) -> None:
        self.begin("")
        seconds, busy, peaks = zip(*self._rows.values(), strict=True)
        rows = {**self._rows, "Total": (sum(seconds), sum(busy), max(peaks))}
        print(f"  {'Stage':32}{'Wall s':>8}{'CPU s':>8}{'Peak MB':>9}")
        for stage, (wall, processor, peak) in rows.items():
            print(f"  {stage:32}{wall:8.2f}{processor:8.2f}{peak:9.0f}")


def measure(exemplar: Path, target: Path, launched: float) -> None:
    watch = Stopwatch("Start-up", launched)
    from shape_style.algorithm import Settings, transfer
    from shape_style.cli.files import format_of, read_mesh, write_mesh
    from shape_style.cli.main import build_parser

    build_parser()
    _ = format_of(exemplar).codec, format_of(target).codec
    watch.begin("Read")
    meshes = read_mesh(exemplar), read_mesh(target)
    result = transfer(*meshes, Settings(alternatives=1), watch.begin)
    watch.begin("Write")
    best = result.alternatives[0].mesh if result.alternatives else meshes[1]
    with tempfile.TemporaryDirectory() as folder:
        write_mesh(best, Path(folder, target.name))
    counts = [f"{mesh.triangle_count:,}" for mesh in (*meshes, best)]
    print("  Triangles: exemplar {}, target {}, result {}".format(*counts))
    watch.report()


def subdivided(mesh: "Mesh") -> "Mesh":
    """The same surface with each triangle split in four."""
    import numpy as np

    halves = np.array([[2, 0, 0], [0, 2, 0], [0, 0, 2], [1, 1, 0], [0, 1, 1], [1, 0, 1]]) / 2
    weights = halves[[0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]]

    def carry(values: np.ndarray) -> np.ndarray:
        return (weights @ values[mesh.triangle_corners]).reshape(-1, values.shape[1])

    vertices, corners = np.unique(carry(mesh.points), axis=0, return_inverse=True)
    parents = mesh.triangle_faces.repeat(4)
    return mesh.rebuilt(vertices, corners.ravel(), np.full(len(parents), 3), parents, carry)


def write_demo_pairs(folder: Path) -> None:
    from shape_style.algorithm.demo import furniture_set
    from shape_style.cli.files import write_mesh

    models = furniture_set()
    for name in ("Chair", "Table"):
        mesh = models[name]
        write_mesh(mesh, folder / f"{name}.glb")
        while mesh.triangle_count < DENSE_TRIANGLES:
            mesh = subdivided(mesh)
        write_mesh(mesh, folder / f"Dense {name}.glb")


def standard_pairs(folder: Path) -> Iterator[tuple[Path, Path]]:
    """The demo pairs, then the showcase's first pair of each category."""
    in_child("--write-demo", folder)
    for prefix in ("", "Dense "):
        yield folder / f"{prefix}Chair.glb", folder / f"{prefix}Table.glb"
    if not CORPUS.is_dir():
        print("\nNo corpus pairs: ../shared/corpus is absent.")
        return
    firsts: dict[str, dict[str, str]] = {}
    for row in csv.DictReader((CORPUS / "showcase.csv").read_text("utf-8").splitlines()):
        firsts.setdefault(row["category"], row)
    for row in firsts.values():
        yield CORPUS / row["exemplar"], CORPUS / row["target"]


def in_child(*arguments: object) -> None:
    # A user's Python keeps compiled modules; without them start-up takes twice as long.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, __file__, *map(str, arguments)], check=True, env=environment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", nargs=2, type=Path, metavar=("EXEMPLAR", "TARGET"))
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    parser.add_argument("--write-demo", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.write_demo:
        return write_demo_pairs(arguments.write_demo)
    if arguments.launched:
        return measure(arguments.pair[0], arguments.pair[1], arguments.launched)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores.")
    print("Peak MB is the most memory that the process has held by the end of the stage.")
    with tempfile.TemporaryDirectory() as folder:
        pairs = [arguments.pair] if arguments.pair else standard_pairs(Path(folder))
        for exemplar, target in pairs:
            print(f"\n{exemplar.stem} -> {target.stem}", flush=True)
            in_child("--pair", exemplar, target, "--launched", time.time())


if __name__ == "__main__":
    main()
