"""Times the workbench in a real window: `python benchmarks/workbench.py BLENDER [PAIR...]`.

Needs `make zip`, Xvfb and ../shared/corpus. A pair is a showcase id; with `@N`, both its models
are remeshed to N thousand triangles. Each cell has the wall time from click to result, the CPU
time of the add-on and its worker, and the longest that the add-on held up the interface.
"""

import csv
import os
import runpy
import shutil
import subprocess
import sys
import time
import traceback
from collections import defaultdict
from functools import wraps
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
PAIRS = ("s01", "s06", "s08", "s46", "s01@20", "s06@20", "s08@20", "s06@100")
ROLES = ("target", "exemplar")
PANELS = ("parts", "compatibility", "steps", "results")


def launch(blender, pairs):
    with (CORPUS / "showcase.csv").open() as table, TemporaryDirectory() as folder:
        rows = {row["id"]: row for row in csv.DictReader(table)}
        for pair, role in ((pair, role) for pair in pairs for role in ROLES):
            shutil.copy(
                CORPUS / rows[pair.partition("@")[0]][role], Path(folder, f"{pair}{role}.glb")
            )
        screen = ["xvfb-run", "-a", "-s", "-screen 0 1200x1000x24", blender, "--factory-startup"]
        options = ["--enable-event-simulate", "--python", __file__, "--", folder, *pairs]
        env = {**os.environ, "BLENDER_USER_RESOURCES": str(Path(folder, "user"))}
        Path(folder, "user").mkdir()
        done = subprocess.run([*screen, *options], env=env, stdout=subprocess.PIPE, text=True)
    print(*(line for line in done.stdout.splitlines() if line.startswith("|")), sep="\n")
    return done.returncode


class Meter:
    """Drives the add-on, with a stopwatch on each way by which Blender calls it."""

    def __init__(self, package):
        self.module = lambda name: import_module(f"{package}.{name}")
        self.bench = self.module("scene.workbench.bench").bench
        self.calls, self.table = defaultdict(list), defaultdict(dict)
        job, watching = self.module("scene.jobs.job").Job, self.module("scene.workbench.watching")
        operator = self.module("operators.job_operator").JobOperator
        for owner, name, kind in (
            (job, "step", "work"),
            (operator, "_start", "work"),
            (operator, "_finish", "work"),
            (watching, "check", "work"),
            (self.module("scene.workbench.marking"), "toggle", "work"),
            (self.module("scene.workbench.pointing"), "spot_on_ray", "heat"),
            (self.module("scene.workbench.drawing"), "_draw_model", "heat"),
            (self.module("scene.workbench.legend"), "draw", "heat"),
            (self.module("scene.workbench.drawing"), "_draw_drag", "drag"),
            (self.module("operators.workbench.gizmo").SHAPE_STYLE_OT_drag_part, "_follow", "drag"),
        ):
            setattr(owner, name, self._timed(getattr(owner, name), kind))
        for name in PANELS:
            self._time_panel(getattr(bpy.types, f"SHAPE_STYLE_PT_{name}"), name)

    def _time_panel(self, panel, name):
        timed = self._timed(panel.draw, name)
        panel.draw = lambda own, context: timed(own, context)  # Blender counts the parameters.

    def _timed(self, function, kind):
        @wraps(function)
        def timed(*arguments):
            start = time.thread_time()
            result = function(*arguments)
            self.calls[kind].append(1000 * (time.thread_time() - start))
            return result

        return timed

    def _worker_ms(self):
        process = self.module("scene.workbench.asking").worker.process
        fields = Path(f"/proc/{process.pid}/stat").read_text().split() if process else [0] * 15
        return 1000 * (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def time(self, label, act, is_done):
        self.calls.clear()
        start, before = time.perf_counter(), self._worker_ms()
        act()
        yield from driver.until(is_done)
        wall, own = 1000 * (time.perf_counter() - start), self.calls["work"] or [0]
        cpu = sum(own) + self._worker_ms() - before
        if label:
            self.enter(label, wall, cpu, max(own))
        return wall, cpu, max(own)

    def enter(self, label, *times):
        self.table[label][self.pair] = " / ".join(f"{each:.0f}" for each in times)
        print(self.pair, label, self.table[label][self.pair], file=sys.stderr, flush=True)

    def run(self, name, label="", how="INVOKE_DEFAULT", **properties):
        def act():
            with in_viewport():
                getattr(bpy.ops.shape_style, name)(how, True, **properties)

        yield from self.settle()
        job = self.module("scene.jobs.job").Job
        label = name if label == "" else label
        return (yield from self.time(label, act, lambda: not job.running))

    def settle(self):
        yield
        yield from driver.until(lambda: not self.bench.stale - self.bench.trouble.keys())

    def panels(self, label):
        self.calls.clear()
        for _ in range(9):
            driver.region("UI").tag_redraw()
            yield
            yield
        self.table[label][self.pair] = f"{max(median(self.calls[n] or [0]) for n in PANELS):.2f}"

    def heatmap(self):
        """The slowest of several elements: find it under the pointer, recolor and draw."""
        pointing, slowest = self.module("scene.workbench.pointing"), 0
        for shown in self.bench.shown:
            matrix = pointing.to_world(shown.handle, shown.upright)
            for corner in shown.view.surface.triangles[:: len(shown.view.surface.triangles) // 4]:
                point = matrix @ Vector(shown.view.surface.vertices[corner].mean(axis=0))
                self.calls.clear()
                self.bench.hovered = pointing.spot_on_ray(
                    point - Vector((0, 9, 0)), Vector((0, 1, 0))
                )
                self.bench.touch()
                yield from driver.until(lambda: len(self.calls["heat"]) >= 4)
                slowest = max(slowest, sum(self.calls["heat"][:4]))
        self.table["Heatmap update (CPU)"][self.pair] = f"{slowest:.1f}"


def in_viewport():
    place = {"window": driver.window(), "area": driver.viewport()}
    return bpy.context.temp_override(**place, region=driver.region("WINDOW"))


def load(folder, pair):
    """The target, then the exemplar beside it."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections])
    driver.window().scene.shape_style.results.clear()
    models = []
    for place, role in enumerate(ROLES):
        bpy.ops.import_scene.gltf(filepath=str(Path(folder, f"{pair}{role}.glb")))
        meshes = [each for each in bpy.context.selected_objects if each.type == "MESH"]
        bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
        bpy.context.view_layer.objects.active = model = meshes[0]
        if meshes[1:]:
            bpy.ops.object.join()
        wanted = 1000 * int(pair.partition("@")[2] or 0)
        while len(model.data.loop_triangles) < wanted:
            fine = model.modifiers.new("Fine", "SUBSURF")
            fine.subdivision_type = "SIMPLE"
            bpy.ops.object.modifier_apply(modifier=fine.name)
        if wanted:
            model.modifiers.new("Fewer", "DECIMATE").ratio = wanted / len(model.data.loop_triangles)
            bpy.ops.object.modifier_apply(modifier="Fewer")
        model.location.x = -2 * place
        model.display_type = "BOUNDS"  # Xvfb draws on the CPU, which would swamp the times.
        models.append(model)
    for each in bpy.context.scene.objects:
        each.select_set(each in models)
    return models


def edit_lower_half(model):
    """Enters Edit Mode, with the faces of the model's lower half selected."""
    centers = np.zeros(3 * len(model.data.polygons), "f4")
    model.data.polygons.foreach_get("center", centers)
    heights = centers.reshape(-1, 3) @ np.array(model.matrix_world)[2, :3]
    for items in (model.data.vertices, model.data.edges):
        items.foreach_set("select", np.zeros(len(items), bool))
    model.data.polygons.foreach_set("select", heights < (heights.min() + heights.max()) / 2)
    bpy.context.scene.tool_settings.mesh_select_mode = False, False, True
    workbench_tour.choose(model.name)
    with in_viewport():
        bpy.ops.object.mode_set(mode="EDIT")


def session(meter, folder, pair):
    meter.pair, bench = pair, meter.bench
    with in_viewport():
        target, exemplar = load(folder, pair)
    counts = (len(each.data.loop_triangles) for each in (exemplar, target))
    meter.table["Triangles"][pair] = "{:,} + {:,}".format(*counts)
    yield from meter.run("segment", "segment (first)")
    yield from meter.panels("Parts shown, panel draw")
    view = bench.shown[1].view
    for element in view.shown(bench.shown[1].level)[-2:]:
        bpy.ops.shape_style.pick_part(model=1, element=element, extend=True)
    for name in ("lock_part", "ban_part", "merge_parts"):
        yield from meter.run(name)
    yield from meter.settle()
    edit_lower_half(target)
    yield from meter.run("make_part")
    workbench_tour.choose(target.name, exemplar.name)
    yield from meter.run("clear_marks")
    yield from meter.settle()
    yield from meter.run("show_compatibility")
    yield from meter.heatmap()
    yield from meter.panels("Heatmap shown, panel draw")
    for model, element in meter.module("scene.workbench.painting").best_matches()[0][:2]:
        bpy.ops.shape_style.pick_part(model=model, element=element)
    yield from meter.run("swap_parts")
    yield from meter.run("set_thickness", thickness=1.2)
    yield from meter.run("step_back")
    yield from meter.run("list_edits", "list_edits (again)")
    choices = bench.listing.listed.choices.accepted
    yield from meter.run("preview_edit")
    yield from meter.panels("Edits listed, panel draw")
    yield from meter.run("step")
    yield from meter.time("The next list, unasked", lambda: None, lambda: not bench.stale)
    yield from meter.run("step_back")
    yield from meter.run("step", "step, second best", rank=min(2, len(choices)))
    yield from meter.run("step_back")
    yield from meter.run("step", "step, from a script", "EXEC_DEFAULT")
    yield from meter.run("step_back")
    yield from meter.run("finish_steps")
    yield from meter.settle()
    bench.hide()
    bench.list_edits(None)
    yield from workbench_rows.session(meter, in_viewport)


def measure(folder, pairs):
    meter = Meter(runpy.run_path(str(ROOT / "tests/addon/installation.py"))["install"]())
    yield from driver.open_sidebar()
    yield from workbench_tour.toggle_panel(0)
    yield from workbench_tour.open_workbench()
    for pair in pairs:
        yield from session(meter, folder, pair)
    print(f"| ms: wall / CPU / longest hold | {' | '.join(pairs)} |\n|---|{'---|' * len(pairs)}")
    for label, cells in meter.table.items():
        print(f"| {label} | {' | '.join(cells.values())} |", flush=True)


def advance(steps):
    try:
        next(steps)
    except StopIteration:
        bpy.ops.wm.quit_blender()
        return None
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 0.02


if "bpy" not in sys.modules:
    sys.exit(launch(sys.argv[1], sys.argv[2:] or PAIRS))

sys.path[:0] = str(ROOT / "tests" / "addon"), str(ROOT / "benchmarks")

import bpy  # noqa: E402
import numpy as np  # noqa: E402
import window_driver as driver  # noqa: E402
import window_workbench as workbench_tour  # noqa: E402
import workbench_rows  # noqa: E402
from mathutils import Vector  # noqa: E402

bpy.context.preferences.view.use_save_prompt = False
folder, *pairs = sys.argv[sys.argv.index("--") + 1 :]
steps = measure(folder, pairs)
bpy.app.timers.register(lambda: advance(steps), first_interval=1, persistent=True)
