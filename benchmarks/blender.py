"""Times the add-on's operators from click to result: `make bench-blender`.

It installs the zip, and imports the models of a list of pairs with Blender's own importer. A job
is stepped as its operator's timer would, and its longest step is how long the interface freezes.
"""

import argparse
import csv
import os
import runpy
import time
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
FURNITURE = "furniture"
operators = bpy.ops.shape_style


class Bench:
    def __init__(self, pairs: Path, clock: str) -> None:
        self._package = runpy.run_path(str(ROOT / "tests/addon/installation.py"))["install"]()
        self._folder = pairs.parent
        self._clock = getattr(time, clock)
        with pairs.open(newline="") as rows:
            self.rows = list(csv.DictReader(rows))
        self.times: dict[str, list[float]] = defaultdict(list)

    def module(self, name: str):
        return import_module(f"{self._package}.{name}")

    def load(self, exemplar: str, targets: list[str], triangles: int = 0) -> None:
        """Into an empty file, in a row, selected; subdivided to about `triangles` each."""
        bpy.ops.wm.read_homefile(use_empty=True)
        for place, path in enumerate([*targets, exemplar]):
            bpy.ops.import_scene.gltf(filepath=str(self._folder / path))
            root = bpy.data.objects.new(f"{place} {Path(path).stem}", None)
            bpy.context.scene.collection.objects.link(root)
            imported = bpy.context.selected_objects
            for each in imported:
                each.parent = each.parent or root
            root.location.x = 4 * place
            if triangles:
                _subdivide([each for each in imported if each.type == "MESH"], triangles)
        bpy.ops.object.select_all(action="SELECT")
        bpy.context.view_layer.objects.active = root

    def transfer(self, label: str, size: str) -> bool:
        start, before = time.perf_counter(), self._clock()
        job = self.module("scene.jobs.transfer").TransferJob(bpy.context)
        steps = [self._clock() - before]
        while not job.done:
            before = self._clock()
            job.step()
            bpy.context.view_layer.update()
            steps.append(self._clock() - before)
            time.sleep(max(self.module("operators.job_operator").POLL_SECONDS - steps[-1], 0))
        self.times[f"{size}: {label}"].append(time.perf_counter() - start)
        self.times[f"{size}: longest freeze of a run"].append(max(steps))
        return job.finish(bpy.context) is not None

    def pair(self, size: str) -> None:
        self.module("scene.jobs.client").worker.stop()
        if not self.transfer("Transfer Style, starting the worker", size):
            return
        settings = bpy.context.scene.shape_style
        settings.strength, settings.materials = 0.4, "OWN"
        self.transfer("the same pair, other settings", size)
        self.choose(size)

    def choose(self, size: str, **which: bool) -> None:
        for label, action in (
            ("show an alternative", lambda: operators.show_alternative(rank=0)),
            ("Side by Side", operators.side_by_side),
            ("Keep", lambda: operators.keep(rank=1, **which)),
            ("Restore Original", operators.restore),
            ("Discard", lambda: operators.discard(all=True)),
        ):
            if which and label == "Keep":
                operators.side_by_side()
            start = self._clock()
            action()
            bpy.context.view_layer.update()
            self.times[f"{size}: {label}"].append(self._clock() - start)

    def room(self) -> None:
        """The list's commonest furniture exemplar, and its first ten furniture targets."""
        rows = [row for row in self.rows if row["category"] == FURNITURE]
        ((exemplar, _),) = Counter(row["exemplar"] for row in rows).most_common(1)
        self.load(exemplar, list(dict.fromkeys(row["target"] for row in rows))[:10])
        self.module("scene.jobs.client").worker.stop()
        before = sum(os.times()[:4])
        self.transfer("Transfer Style, starting the workers", "room of ten")
        self.module("scene.jobs.client").worker.stop()  # Only an ended process is counted.
        self.times["room of ten: processor time of all cores"].append(sum(os.times()[:4]) - before)
        print(f"{len(bpy.context.scene.shape_style.results)} of the room's pieces were restyled")
        self.choose("room of ten", all=True)

    def refusals(self) -> None:
        """Of 8 million triangles: in a mesh, and from a modifier on a hidden object."""
        for label, side in (("in a mesh", 2000), ("from a modifier", 125)):
            bpy.ops.wm.read_homefile(use_empty=True)
            bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side)
            settings = bpy.context.scene.shape_style
            settings.target = bpy.context.object
            if side < 2000:
                settings.target.hide_viewport = True
                fine = settings.target.modifiers.new("Fine", "SUBSURF")
                fine.levels = fine.render_levels = 4
            bpy.ops.mesh.primitive_cube_add(location=(5, 0, 0))
            bpy.context.view_layer.update()
            if self.transfer(f"refused, {label}", "8,000,000 triangles"):
                raise AssertionError("it was not refused")

    def print(self) -> None:
        cores = self.module("algorithm.worker.client").core_count()
        print(f"Blender {bpy.app.version_string}, {cores} cores")
        print("| Work | Runs | Median, s | Worst, s |\n|---|---|---|---|")
        for label, times in self.times.items():
            print(f"| {label} | {len(times)} | {np.median(times):.3f} | {max(times):.3f} |")


def _subdivide(objects: list[bpy.types.Object], triangles: int) -> None:
    now = sum(len(each.data.loop_triangles) for each in objects)
    bpy.ops.object.select_all(action="DESELECT")
    for each in objects:
        each.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide(number_cuts=max(round(np.sqrt(triangles / now)) - 1, 1))
    bpy.ops.object.mode_set(mode="OBJECT")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, default=ROOT.parent / "shared/corpus/showcase.csv")
    parser.add_argument("--every", type=int, default=6, help="take every so many pairs")
    parser.add_argument("--large", type=int, default=250_000, help="triangles; 0 to leave out")
    parser.add_argument("--no-room", action="store_true")
    parser.add_argument("--clock", default="perf_counter", help="thread_time on a busy machine")
    options = parser.parse_args()
    if "BLENDER_USER_RESOURCES" not in os.environ:
        parser.error("use `make bench-blender`, which keeps it out of your own Blender set-up")
    bench = Bench(options.pairs, options.clock)
    for row in bench.rows[:: options.every]:
        bench.load(row["exemplar"], [row["target"]])
        bench.pair("pair")
    if not options.no_room:
        bench.room()
    if options.large:
        bench.load(bench.rows[0]["exemplar"], [bench.rows[0]["target"]], options.large)
        bench.pair(f"{options.large:,} triangles each")
        bench.refusals()
    bench.print()
    bench.module("scene.jobs.client").worker.stop()


if __name__ == "__main__":
    try:
        main()
    finally:  # With an add-on enabled, the `bpy` module hangs on exit.
        for name in [each.module for each in bpy.context.preferences.addons]:
            if name.endswith("shape_style"):
                bpy.ops.preferences.addon_disable(module=name)
