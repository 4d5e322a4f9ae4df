"""The rows' part of `workbench.py`: every swap that a result offers, and a drag of the gizmo."""

from statistics import median

import bpy
import window_driver as driver

FRAMES = 20


def session(meter, in_viewport):
    """From a result that is shown."""
    module = meter.module("scene.workbench.rows")
    rows, watching = module.rows, meter.module("scene.workbench.watching")
    rows.is_seen = True
    yield from meter.time(
        "Rows, unasked", lambda: watching.check(bpy.context), lambda: not meter.bench.stale
    )
    openings, swaps = [], []
    for aspect in rows.laid.layout.aspects:
        rows.open(aspect)
        check = lambda: watching.check(bpy.context)  # noqa: E731
        openings.append((yield from meter.time(None, check, lambda: not meter.bench.stale)))
        # The first is left in place for the other rows.
        for number in (*range(2, len(rows.icons)), 0, 1)[-4:]:
            if number < len(rows.icons):
                swaps.append((yield from meter.run("use_candidate", None, candidate=number)))
    for label, times in (("Opening a row", openings), ("Swap", swaps)):
        for name, pick in (("median", median), ("slowest", max)):
            meter.enter(f"{label}, {name}", *map(pick, zip(*times, strict=True)))
    yield from meter.settle()
    if grips := rows.laid.layout.grips:
        grip = max(grips, key=lambda each: len(each.surface.triangles))
        rows.open(rows.laid.layout.steps[grip.step].aspect, grip.step)
        yield from _drag(meter, in_viewport)
        yield from meter.run("change_step", "Letting go", step=grip.step + 1, turn=(0, 0.05, 0))
    yield from meter.settle()
    rows.forget()


def _drag(meter, in_viewport):
    yield from meter.settle()
    x, y = yield from driver.rest()
    with in_viewport():
        bpy.ops.shape_style.drag_part("INVOKE_DEFAULT", mode="TURN", axis=1)
    frames = []
    for frame in range(FRAMES):
        meter.calls.clear()
        yield from driver.hover(x + 5 * frame, y + 3 * frame)
        yield from driver.until(lambda: meter.calls["drag"][1:])
        frames.append(sum(map(sum, meter.calls.values())))
    yield from driver.tap("ESC", x, y)
    meter.table["A drag's slowest frame (CPU)"][meter.pair] = f"{max(frames):.1f}"
