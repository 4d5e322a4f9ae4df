"""A room; a folder run on one core and on two, with its memory for few and many targets. Linux.

The targets are copies of ten pieces of furniture: the corpus's if it is there, else the demo's.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
COMMAND = [sys.executable, "-m", "shape_style.cli.main"]
KINDS = 10
ROOM = 9


def models(folder: Path) -> tuple[Path, list[Path]]:
    """An exemplar, and the targets to copy."""
    if CORPUS.is_dir():
        with (CORPUS / "showcase.csv").open(newline="") as file:
            pairs = [row for row in csv.DictReader(file) if row["category"] == "furniture"]
        targets = list(dict.fromkeys(CORPUS / row["target"] for row in pairs))
        return CORPUS / pairs[0]["exemplar"], targets[:KINDS]
    subprocess.run([*COMMAND, "demo", "-o", folder], check=True, stdout=subprocess.DEVNULL)
    names = ("table", "bench", "stool", "nightstand")
    return folder / "chair.glb", [folder / f"{name}.glb" for name in names]


def fill(folder: Path, targets: list[Path], count: int) -> Path:
    for number in range(count):
        copy = folder / f"set-{number // KINDS}" / f"{number}.glb"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(targets[number % len(targets)], copy)
    return folder


def measure(title: str, exemplar: Path, words: list[Path | str], output: Path, cores: int) -> float:
    """Prints a row, and returns its seconds. The command chooses its processes by itself."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started = time.perf_counter()
    process = subprocess.Popen(
        [*COMMAND, "transfer", exemplar, *words, "-o", output],
        env={**os.environ, "XDG_STATE_HOME": str(output.with_name("state"))},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds, busy = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    if status:
        sys.exit(f"{title}: the command failed")
    print(
        f"| {title} | {len(allowed)} | {seconds:.1f} | {busy:.1f} | {usage.ru_maxrss / 1e3:.0f} |"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=200, help="targets (default: 200)")
    count = parser.parse_args().count
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        exemplar, targets = models(folder / "demo")
        few, many = fill(folder / "few", targets, KINDS), fill(folder / "many", targets, count)
        print(
            "| Folder run | Cores | Wall s | CPU s | Largest process, MB |\n|---|---|---|---|---|"
        )
        room = sorted(few.rglob("*.glb"))[:ROOM]
        measure(f"A room of {ROOM}", exemplar, [*room, "--room"], folder / "room", 2)
        if count > KINDS:
            measure(f"{KINDS} targets", exemplar, [few], folder / "first", 1)
        one = measure(f"{count} targets", exemplar, [many], folder / "one", 1)
        two = measure(f"{count} targets", exemplar, [many], folder / "two", 2)
        measure("The same again, with nothing to redo", exemplar, [many], folder / "two", 2)
    print(f"\nTwo cores are {one / two:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
