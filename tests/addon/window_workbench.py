"""The workbench's part of the window tour: parts, heatmap, lock, swap and steps."""

from importlib import import_module

import bpy
from mathutils import Vector
from window_driver import (
    click,
    find,
    hover,
    on_screen,
    press,
    region,
    rest,
    screenshot,
    tap,
    until,
    viewport,
    window,
)

ROW = 25
"""From the middle of one button to that of the next, in pixels."""


def tour(package):
    """From the demo scene with no results, and back to it."""
    scene = window().scene
    selected = [each.name for each in scene.objects if each.select_get()]
    view = viewport().spaces.active.region_3d
    before = view.view_location.copy(), view.view_distance
    choose("Table", "Chair")
    with bpy.context.temp_override(window=window(), area=viewport(), region=region("WINDOW")):
        bpy.ops.view3d.view_selected()
        bpy.ops.ed.undo_push()
    view.view_distance *= 0.8
    user = User(package)
    yield from toggle_panel(0)  # Transfer makes room.
    row = yield from open_workbench()
    for part in (parts, heatmap, steps):
        yield from part(user)
    choose(*(name for name in selected if name != "Chair"), "Chair")
    view.view_location, view.view_distance = before
    for header in (row, 0):
        yield from toggle_panel(header)


def parts(user):
    bench = user.bench
    yield from user.run("segment()")
    assert bench.mode == "parts" and len(bench.shown) == 2
    overlay = bpy.context.window_manager.shape_style_overlay
    detail, leg = overlay.detail, (yield from user.click_part("Table", "leg"))
    assert bench.picked == [leg]
    yield from click("lock_part()", across=0.3)
    assert len(user.marks("Table").locks) == 4
    yield from press("Z", ctrl=True)
    assert not user.marks("Table")
    yield from until(lambda: bench.is_live)

    yield from set_role(user)
    yield from user.click_part("Table", "leg")
    yield from user.click_part("Table", "rail", shift=True)
    yield from user.run("merge_parts()")
    assert len(user.marks("Table").corrections) == 1
    yield from screenshot("merged")
    yield from press("Z", ctrl=True)
    yield from until(lambda: "overlay" in bench.stale)
    yield from until(lambda: bench.is_live)

    overlay.detail = detail
    yield from user.click_part("Table", "top")
    yield from click("lock_part()", across=0.3)
    yield from user.click_part("Chair", "leg")
    yield from click("ban_part()", across=0.7)
    assert user.marks("Table").locks and user.marks("Chair").bans
    yield from screenshot("parts")
    yield from tap("WHEELDOWNMOUSE", *(yield from user.point_at("Table", "leg")), ctrl=True)
    assert overlay.detail < detail
    overlay.detail = detail
    overlay.symmetry = overlay.slots = overlay.curves = overlay.graph = True
    yield from screenshot("guides")
    overlay.symmetry = overlay.slots = overlay.curves = overlay.graph = False
    for _ in range(2):
        yield from press("Z", ctrl=True)
    yield from press("ESC")
    assert not bench.shown and not user.marks("Table") and not user.marks("Chair")


def set_role(user):
    """Makes the table's legs slabs from the menu, and undoes that."""
    bench = user.bench
    x, y = yield from find("lock_part()", across=0.3)
    yield from hover(x, y + ROW)
    yield from tap("LEFTMOUSE", x, y + ROW)
    yield from hover(x, y + ROW - 1)
    yield from screenshot("role_menu", resting=False)
    yield from tap("S", x, y + ROW - 1)
    yield from until(lambda: user.marks("Table").roles)
    assert [role for _, role in user.marks("Table").roles] == ["slab"] * 4
    yield from user.click_part("Table", "slab")
    yield from screenshot("role")
    yield from press("Z", ctrl=True)
    assert not user.marks("Table")
    yield from until(lambda: bench.is_live and not any("slab" in e.view.roles for e in bench.shown))


def heatmap(user):
    bench = user.bench
    yield from user.run("show_compatibility()")
    yield from screenshot("best_matches")
    own, other, _ = user.module("workbench.painting").best_matches()[0]
    yield from click(f"element={own.element}, match={other.element})")
    assert bench.picked == [own, other]
    bench.picked = []
    yield from user.point_at("Chair", "leg")
    assert bench.name_of(bench.hovered).endswith("leg of Chair") and not bench.picked
    yield from user.click_part("Table", "leg")
    yield from screenshot("heatmap")
    yield from user.click_part("Chair", "seat")
    detail = bpy.context.window_manager.shape_style_overlay.detail
    yield from user.run("swap_parts()")
    yield from until(lambda: not bench.stale)
    assert user.steps()[0].warning and bench.is_live and bench.is_on_result
    assert bpy.context.window_manager.shape_style_overlay.detail == detail
    yield from screenshot("heatmap_after_a_swap")
    yield from press("ESC")


def steps(user):
    bench = user.bench
    yield from until(lambda: not bench.stale)
    bpy.context.window_manager.shape_style_overlay.refused = True
    yield from screenshot("forced")
    bpy.context.window_manager.shape_style_overlay.refused = False
    yield from user.run("step_back()", across=0.2)
    assert not window().scene.shape_style.results
    yield from until(lambda: not bench.stale)

    choices = bench.listing.listed.choices.accepted
    rank = 1 + [each.step.kind for each in choices].index("substitute")
    yield from click(f"preview_edit(rank={rank})")
    assert bench.previewed and not window().scene.shape_style.results
    yield from screenshot("preview")
    yield from user.run("step()")
    assert user.steps() == (choices[rank - 1].step,)
    yield from until(lambda: not bench.stale)
    yield from screenshot("stepped")
    yield from press("Z", ctrl=True)
    assert not window().scene.shape_style.results
    yield from press("Z", ctrl=True, shift=True)
    assert len(user.steps()) == 1
    yield from user.run("step_back()", across=0.2)
    yield from until(lambda: not bench.stale)
    assert not window().scene.shape_style.results and not bench.trouble
    bench.list_edits(None)


def open_workbench():
    """Tries the closed panels in turn. Returns its row."""
    drawn = []
    bpy.types.SHAPE_STYLE_PT_parts.append(lambda *_: drawn.append(True))
    for row in range(1, 8):
        yield from toggle_panel(row)
        if drawn:
            return row
        yield from toggle_panel(row)
    raise AssertionError("no Workbench panel")


def toggle_panel(row):
    """Those above it must be closed."""
    sidebar = region("UI")
    x, y = sidebar.x + sidebar.width // 2, sidebar.y + sidebar.height - 16 - 28 * row
    yield from hover(x, y)
    yield from tap("LEFTMOUSE", x, y)
    for _ in range(3):  # The panels slide.
        yield from rest()


def choose(*names):
    for each in window().view_layer.objects:
        each.select_set(each.name in names)
    window().view_layer.objects.active = bpy.data.objects[names[-1]]


class User:
    def __init__(self, package):
        self.module = lambda name: import_module(f"{package}.scene.{name}")
        self.bench = self.module("workbench.bench").bench

    def marks(self, name):
        return self.module("workbench.storage").marks_of(bpy.data.objects[name])

    def steps(self):
        return self.module("workbench.history").steps_of(window().scene, self.bench.stepping)

    def run(self, command, **place):
        yield from click(command, **place)
        yield from until(lambda: not self.module("jobs.job").Job.running)

    def click_part(self, model, name, **modifiers):
        yield from tap("LEFTMOUSE", *(yield from self.point_at(model, name)), **modifiers)
        return self.bench.hovered

    def point_at(self, model, name):
        """Moves the pointer to where a part with this role is in plain sight."""
        pointing = self.module("workbench.pointing")
        place, shown = next(e for e in enumerate(self.bench.shown) if e[1].handle.name == model)
        view, matrix = shown.view, pointing.to_world(shown.handle, shown.upright)
        named = [each for each in view.shown(shown.level) if view.roles[each] == name]
        surface = view.surface.as_mesh()
        faces = view.members[named].any(axis=0)[view.surface.labels]
        for face in (-surface.face_areas * faces).argsort()[:60]:
            point = matrix @ Vector(surface.face_centers[face])
            x, y = on_screen(point)
            yield from hover(x, y)
            spot = self.bench.hovered
            if spot and spot.model == place and view.roles[spot.element] == name:
                return x, y
        raise AssertionError(f"no {name} of {model} in sight")
