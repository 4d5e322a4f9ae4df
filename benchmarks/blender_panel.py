"""Times the idle sidebar in a real window, with a room's alternatives listed.

    BLENDER_USER_RESOURCES=$(mktemp -d) xvfb-run -a blender --factory-startup \
        --enable-event-simulate --python benchmarks/blender_panel.py

The time is that of all the tab's `poll` and `draw` calls, which include their operators' polls.
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "addon"))

from installation import install
from window_driver import open_sidebar, region, window

REDRAWS = 40
CLUTTER = 2000
spent = []


def timed(function):
    def call(owner, context):
        start = time.thread_time()
        answer = function(owner, context)
        spent.append(time.thread_time() - start)
        return answer

    return call


def measure(label):
    totals = []
    for _ in range(REDRAWS):
        spent.clear()
        region("UI").tag_redraw()
        while not spent:
            yield
        totals.append(1000 * sum(spent))
    print(f"| {label} | {np.median(totals):.2f} | {max(totals):.2f} |", flush=True)


def run():
    install()
    for panel in bpy.types.Panel.__subclasses__():
        if getattr(panel, "bl_category", "") == "Shape Style":
            panel.draw = timed(panel.draw)
            if hasattr(panel, "poll"):
                panel.poll = classmethod(timed(panel.poll.__func__))
    yield from open_sidebar()
    with bpy.context.temp_override(window=window()):
        bpy.ops.shape_style.demo_scene()
    print("| The idle sidebar | Median, ms | First after a change, ms |\n|---|---|---|")
    yield from measure("The demo scene")
    with bpy.context.temp_override(window=window()):
        bpy.ops.shape_style.transfer()
    yield from measure("With its alternatives")
    for number in range(CLUTTER):
        window().scene.collection.objects.link(bpy.data.objects.new(f"Empty {number}", None))
    yield from measure(f"And {CLUTTER:,} other objects")
    bpy.ops.wm.quit_blender()


bpy.context.preferences.view.use_save_prompt = False
steps = run()
bpy.app.timers.register(lambda: None if next(steps, True) else 0.02, first_interval=1)
