"""Wall time and peak memory of the whole `shape-style transfer` command, against their targets."""

import argparse
import csv
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# The project is imported only in child processes, which inherit this one's memory peak.
HERE = Path(__file__).resolve().parent
CORPUS = HERE.parents[1] / "shared" / "corpus"
COMMAND = Path(sys.executable).with_name("shape-style")
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
# A user's Python keeps compiled modules; without them start-up takes twice as long.
USUAL_ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}

LISTS = ("showcase", "matching", "random")
# What the row is called, how its models are made, and the most seconds and gigabytes.
LARGE = {
    "dense": ("250,000 triangles each", ("--triangles", "250000"), 15, 2),
    "million": ("A million triangles each", ("--triangles", "1000000"), 30, 4),
    "parts": ("2,000 loose parts each", ("--parts", "2000"), 15, 2),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    report: dict


def run(exemplar: Path, target: Path, folder: Path, slowness: float) -> Run:
    command = [COMMAND, "transfer", exemplar, target, "-o", folder / "result.glb", "--json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=USUAL_ENVIRONMENT) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = (time.perf_counter() - started) / slowness
    if status:
        sys.exit(f"The transfer from {exemplar} to {target} failed.")
    return Run(seconds, usage.ru_maxrss * MAXRSS_UNIT / 1e9, json.loads(output)["targets"][0])


def show(work: str, seconds: float, most_seconds: float, gigabytes: float, most: int) -> None:
    verdict = "holds" if seconds <= most_seconds and gigabytes <= most else "OVER"
    print(f"{work:52}{seconds:8.1f}{most_seconds:8}{gigabytes:9.2f}{most:8}  {verdict}", flush=True)


def measure_list(name: str, corpus: Path, folder: Path, slowness: float) -> None:
    if not corpus.is_dir():
        print(f"{name}: skipped, since there is no corpus at {corpus}")
        return
    rows = csv.DictReader((corpus / f"{name}.csv").read_text("utf-8").splitlines())
    runs = [run(corpus / row["exemplar"], corpus / row["target"], folder, slowness) for row in rows]
    seconds, peak = [each.seconds for each in runs], max(each.gigabytes for each in runs)
    show(f"{name}, median of {len(runs)}", statistics.median(seconds), 1.5, peak, 1)
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    show(f"{name}, 95th percentile", slow, 8, peak, 1)


def measure_large(name: str, folder: Path, slowness: float) -> None:
    work, size, most_seconds, most_gigabytes = LARGE[name]
    subprocess.run([sys.executable, HERE / "large_models.py", folder, *size], check=True)
    done = run(folder / "chair.glb", folder / "table.glb", folder, slowness)
    if not done.report["alternatives"]:
        sys.exit(f"{work}: the target came back unchanged, so the time means nothing.")
    triangles = done.report["alternatives"][0]["triangles"]
    show(
        f"{work}, {triangles:,} in the result",
        done.seconds,
        most_seconds,
        done.gigabytes,
        most_gigabytes,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=[*LISTS, *LARGE], default=[*LISTS, *LARGE])
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="the folder with the lists")
    parser.add_argument("--slowness", type=float, default=1.0, help="divide all times by this")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores.")
    print(f"{'Work':52}{'Seconds':>8}{'Target':>8}{'Peak GB':>9}{'Target':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.rows:
            if name in LISTS:
                measure_list(name, options.corpus, Path(folder), options.slowness)
            else:
                measure_large(name, Path(folder), options.slowness)


if __name__ == "__main__":
    main()
