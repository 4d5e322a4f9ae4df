"""Time and peak memory of each stage of one transfer, in a fresh process."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from performance import MAXRSS_UNIT, USUAL_ENVIRONMENT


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", nargs=2, type=Path, metavar=("EXEMPLAR", "TARGET"), required=True)
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.launched:
        measure(*options.pair, options.launched)
    else:
        again = [sys.executable, *sys.argv, "--launched", str(time.time())]
        subprocess.run(again, check=True, env=USUAL_ENVIRONMENT)


if __name__ == "__main__":
    main()
