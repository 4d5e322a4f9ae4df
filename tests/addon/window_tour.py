"""A first session in a real window, by mouse and keys: `make test-window`.

Blender runs this file. Each `yield` lets it handle the events and redraw.
"""

import os
import runpy
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))

import window_rows  # noqa: E402
import window_tutorial  # noqa: E402
import window_workbench  # noqa: E402
from small_set import add_small_set, look_at  # noqa: E402
from window_driver import (  # noqa: E402
    click,
    open_sidebar,
    press,
    rest,
    screenshot,
    toggle_below,
    until,
    viewport,
    visible,
    window,
    worn,
)
from window_workbench import toggle_panel  # noqa: E402

SLIDERS, ENGINE, FIND, LEARN = 2, 3, 4, 5


def tour():
    package = runpy.run_path(str(HERE / "installation.py"))["install"]()
    jobs = import_module(f"{package}.scene.jobs.job").Job
    worker = import_module(f"{package}.scene.jobs.client").worker
    yield from open_sidebar()
    yield from screenshot("start")
    yield from press("DEL")  # The default cube.
    assert not visible()
    yield from window_rows.tour(package)
    if "SHORT_TOUR" not in os.environ:  # A whole room is slow to draw in software.
        yield from window_tutorial.tour(package)
    set_out_small_set(package)
    yield from window_workbench.tour(package)
    yield from transfer(jobs, worker)
    yield from settings(jobs)
    yield from sliders(jobs)
    yield from bake(jobs)
    yield from pick(jobs)
    yield from learn(jobs, package)

    worker.stop()
    yield from click("learn()")
    assert jobs.running
    bpy.context.window_manager.shape_style_picks.add()
    bpy.ops.wm.read_homefile()
    assert not jobs.running and worker.process is None
    yield  # Blender cannot quit until the new file has its window.
    assert not bpy.context.window_manager.shape_style_picks


def set_out_small_set(package):
    with bpy.context.temp_override(window=window()):
        look_at(add_small_set(package), viewport().spaces.active.region_3d)
        bpy.ops.ed.undo_push()


def transfer(jobs, worker):
    originals = worn()
    yield from click("transfer()")
    assert jobs.running
    yield from press("ESC")
    assert not jobs.running and worker.process is None and worn() == originals

    yield from click("transfer()")
    yield from until(lambda: worker.process)
    worker.process.send_signal(signal.SIGSTOP)  # So that it cannot finish first.
    yield from click("cancel()")
    yield from until(lambda: not jobs.running)
    assert worn() == originals

    yield from click("transfer()")
    yield from until(lambda: not jobs.running or jobs.running.status.done > 0)
    yield from screenshot("progress")
    yield from until(lambda: not jobs.running)
    best = worn()
    assert best != originals and len(best) == len(originals)
    yield from screenshot("alternatives")

    yield from choose(originals, best)

    scene = window().scene
    scene.shape_style.target = scene.objects["Table"]
    scene.shape_style.target.scale.z = 0
    yield from click("transfer()")
    yield from until(lambda: not jobs.running)
    assert len(bpy.context.window_manager.shape_style_notices) == 1
    yield from screenshot("refused")
    yield from press("ESC")
    scene.shape_style.target.scale.z = 1
    scene.shape_style.target = None


def choose(originals, best):
    """Among the alternatives of the model that is first in the list."""
    yield from click("result=0, rank=2)", across=0.55)
    assert len(worn() - best) == 1
    assert {each.name for each in window().view_layer.objects.selected} == visible()
    yield from click("side_by_side(result=0)", across=0.7)
    assert len(worn()) > len(best) + 1
    yield from screenshot("side_by_side")
    yield from click("side_by_side(result=0)", across=0.7)
    assert worn() == best

    yield from click("keep(result=0)", across=0.25)
    assert worn() == best and window().scene.shape_style.results[0].kept
    yield from screenshot("kept")
    yield from click("restore(result=0)")
    assert not any(each.kept for each in window().scene.shape_style.results)
    yield from screenshot("restored")
    yield from press("Z", ctrl=True)
    yield from click("keep(all=True)", across=0.25)
    assert worn() == best and all(r.kept for r in window().scene.shape_style.results)

    for _ in range(6):  # The five clicks that are left, and the transfer.
        yield from press("Z", ctrl=True)
    assert worn() == originals and not bpy.context.scene.shape_style.results
    assert len(bpy.data.meshes) <= len(originals) + 1  # The cube's is unused.
    yield from screenshot("undone")


def settings(jobs):
    """Leaves only closed panels, so that those below are found by their rows."""
    bpy.context.window_manager.shape_style_notices.clear()
    yield from toggle_below("demo_scene()", 1)
    yield from click("read_finishes()")
    yield from until(lambda: not jobs.running)
    yield from screenshot("finishes")
    yield from toggle_below("demo_scene()", 1)
    for rows in (3, 2):
        yield from toggle_below("demo_scene()", rows)
    yield from screenshot("settings")
    yield from toggle_panel(0)


def sliders(jobs):
    names, originals = visible(), worn()
    window_workbench.choose("Table")
    with bpy.context.temp_override(window=window()):
        bpy.ops.ed.undo_push()
    yield from toggle_panel(SLIDERS)
    yield from click("add_sliders()")
    yield from until(lambda: not jobs.running)
    bpy.data.objects["Table"].data.shape_keys.key_blocks["sturdy"].value = 1
    assert visible() == names and len(worn() - originals) == 1
    yield from screenshot("sliders")
    yield from press("Z", ctrl=True)
    assert worn() == originals
    for _ in range(3):  # The panels slide.
        yield from rest()
    yield from toggle_panel(SLIDERS)


def bake(jobs):
    originals, window().scene.shape_style_atlas_size = worn(), "256"
    yield from toggle_panel(ENGINE)
    yield from click("bake()")
    assert jobs.running
    yield from screenshot("baking")
    yield from until(lambda: not jobs.running)
    assert [each.name for each in bpy.data.objects["Table"].data.materials] == ["Table Baked"]
    yield from screenshot("baked")
    yield from press("Z", ctrl=True)
    assert worn() == originals and "Table Baked" not in bpy.data.materials
    for _ in range(3):
        yield from rest()
    yield from toggle_panel(ENGINE)
    window_workbench.choose("Chair")


def pick(jobs):
    """From a folder that holds the demo's targets, with only the exemplar left in the scene."""
    folder = Path(os.environ["BLENDER_USER_RESOURCES"], "Furniture")
    folder.mkdir()
    for name in visible() - {"Chair"}:
        model = bpy.data.objects[name]
        bpy.data.libraries.write(str(folder / f"{name}.blend"), {model})
        bpy.data.objects.remove(model)
    with bpy.context.temp_override(window=window()):
        bpy.ops.ed.undo_push()
    (folder / "Damaged.glb").write_text("Not a model")
    yield from toggle_panel(FIND)
    yield from screenshot("find")
    settings = window().scene.shape_style
    settings.pick_source, settings.pick_folder = "FOLDER", str(folder)
    yield from click("pick_target()")
    yield from screenshot("picking")
    yield from until(lambda: not jobs.running)
    assert len(bpy.context.window_manager.shape_style_picks) == 4 and visible() == {"Chair"}
    yield from screenshot("ranked")
    yield from click("use_pick(rank=1)")
    yield from until(lambda: not jobs.running)
    assert visible() == {"Chair", settings.target.name}
    yield from screenshot("picks")
    yield from press("Z", ctrl=True)
    assert visible() == {"Chair"} and window().scene.shape_style.target is None


def learn(jobs, package):
    bpy.context.window_manager.shape_style_picks.clear()
    yield from toggle_panel(FIND)
    yield from toggle_panel(LEARN)
    yield from screenshot("no_sets")
    runpy.run_path(str(HERE / "furniture.py"))["add_sets"](package, window().scene.collection)
    yield from press("A")
    yield from click("learn()")
    yield from press("ESC")
    assert not jobs.running
    yield from click("learn()")
    yield from screenshot("learning")
    yield from until(lambda: not jobs.running)
    assert window().scene.shape_style.preset == "user:My Preset"
    yield from screenshot("learned")


def advance(steps):
    try:
        next(steps)
    except StopIteration:
        print("The tour passed.", flush=True)
        bpy.ops.wm.quit_blender()
        return None
    return 0.05


def fail(*error):
    """Blender itself would carry on after an error in a timer or a panel."""
    traceback.print_exception(*error)
    os._exit(1)


sys.excepthook = fail
preferences = bpy.context.preferences
preferences.view.smooth_view = 0
preferences.view.show_tooltips = preferences.view.use_save_prompt = False
steps = tour()
bpy.app.timers.register(lambda: advance(steps), first_interval=1, persistent=True)
