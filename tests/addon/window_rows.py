"""The part of the window tour that makes a result one's own: rows, a second exemplar, the gizmo."""

from importlib import import_module

import bpy
import numpy as np
from mathutils import Euler, Vector
from window_driver import (
    click,
    drag,
    hover,
    let_go,
    on_screen,
    press,
    screenshot,
    scroll,
    tap,
    until,
    viewport,
    window,
)
from window_workbench import User, choose


def tour(package):
    """From an empty scene, and back to one."""
    for scene in (dining_chair, handles_of_a_room):
        artist = Artist(package)
        yield from scene(artist)
        bpy.ops.shape_style.discard(all=True)
        window().scene.shape_style.mixed.clear()
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
        artist.rows.forget()
        artist.remember()
        yield from scroll(-30)


def dining_chair(artist):
    heroes = artist.demo("heroes").heroes()
    plain = plain_chair(artist.demo("modelling"), artist.demo("plain").PINE)
    artist.set_out(Chair=heroes["Chair"], Armchair=heroes["Armchair"], Dining=plain)
    choose("Dining", "Chair")
    yield from artist.run("transfer()")
    yield from artist.settle()
    yield from screenshot("rows")

    artist.clicks = 0
    yield from artist.click_on("Armchair", lambda center: center.z)
    yield from artist.press("add_exemplar()", across=0.85)
    yield from artist.press('open_row(role="legs")')
    yield from scroll(9)
    yield from screenshot("row_of_legs")
    yield from artist.use("Armchair")
    yield from artist.press('open_row(role="seat")')
    yield from artist.use(None)
    yield from artist.click_on("Dining", lambda center: center.z)
    assert artist.rows.aspect == "back"
    yield from artist.press("thickness=1.25)", across=0.8)
    yield from screenshot("mixed")
    steps = {each.aspect: each for each in artist.draft.steps}
    assert artist.source(steps["legs"]) == "Armchair" and "seat" not in steps
    assert artist.source(steps["back"]) == "Chair" and steps["back"].thickness == 1.25
    assert artist.clicks <= 8
    yield from gizmo(artist)


def gizmo(artist):
    yield from artist.click_on("Dining", lambda center: center.x - center.y - 3 * center.z)
    assert artist.rows.aspect == "legs"
    before = artist.draft.steps
    for mode, axis, name in (("MOVE", 0, "move"), ("TURN", 1, "turn"), ("SCALE", 0, "scale")):
        start, end = yield from artist.handle(mode, axis)
        yield from drag(start, end)
        assert artist.rows.dragged
        yield from screenshot(f"gizmo_{name}", resting=False)
        yield from let_go(*end)
        yield from artist.settle()
        (legs,) = (each for each in artist.draft.steps if each.aspect == "legs")
        changed = np.array(getattr(legs.adjustment, name)) != (name == "scale")
        assert changed.tolist() == [each == axis for each in range(3)], legs.adjustment
    yield from screenshot("adjusted")
    for _ in range(3):
        yield from press("Z", ctrl=True)
    assert artist.draft.steps == before


def handles_of_a_room(artist):
    heroes, room = artist.demo("heroes").heroes(), artist.demo("room").furniture()
    cases = {name: room[name] for name in ("Wardrobe", "Nightstand")}
    chest = artist.demo("plain").nightstand().transformed(np.diag([2.0, 1.1, 1.5, 1]))
    artist.set_out(Chair=heroes["Chair"], Cupboard=heroes["Cupboard"], Chest=chest, **cases)
    choose("Chest", *cases, "Chair")
    yield from artist.run("transfer()")
    choose("Cupboard")
    yield from artist.press("add_exemplar()", across=0.85)

    artist.clicks = 0
    yield from artist.press('open_row(role="handles")')
    yield from scroll(9)
    yield from screenshot("row_of_handles")
    yield from artist.use("Cupboard", room=True)
    assert artist.clicks == 2
    room = [artist.draft, *artist.module("workbench.rows").room_of(bpy.context, artist.draft)]
    assert len(room) == 3
    for each in room:
        lenders = {
            each.lenders[s.exemplar].handle.name for s in each.steps if s.aspect == "handles"
        }
        assert lenders == {"Cupboard"}, each.target.name
    yield from screenshot("room_handles")


def plain_chair(modelling, wood):
    def bar(low, high):
        return modelling.board(low, high, wood, 0.003)

    front, rear = (
        bar((0.18, -0.21, 0), (0.22, -0.17, 0.43)),
        bar((0.18, 0.17, 0), (0.22, 0.21, 0.43)),
    )
    post = bar((0.18, 0.17, 0.46), (0.22, 0.21, 0.92))
    rails = [bar((-0.18, 0.18, z), (0.18, 0.2, z + 0.08)) for z in (0.62, 0.82)]
    sides = [modelling.mirrored(each, "x") for each in (front, rear, post)]
    return modelling.assembled([*sides, *rails, bar((-0.23, -0.23, 0.43), (0.23, 0.22, 0.46))])


class Artist(User):
    """Counts its `clicks`."""

    def __init__(self, package):
        super().__init__(package)
        self.demo = lambda name: import_module(f"{package}.algorithm.demo.{name}")
        self.rows, self.clicks = self.module("workbench.rows").rows, 0

    @property
    def draft(self):
        return self.module("workbench.rows").in_hand(bpy.context)

    def source(self, step):
        return self.draft.lenders[step.exemplar].handle.name

    def remember(self):
        with bpy.context.temp_override(window=window()):
            bpy.ops.ed.undo_push()

    def set_out(self, **meshes):
        """In a row, and all in view."""
        materials, right = self.module("convert.materials").MaterialWriter(), 0
        for name, mesh in meshes.items():
            model = self.module("convert.meshes").new_object(name, mesh, materials)
            window().scene.collection.objects.link(model)
            model.location.x = right - mesh.bounds[0, 0]
            right = model.location.x + mesh.bounds[1, 0] + 0.3
        space = viewport().spaces.active
        space.shading.color_type = "TEXTURE"
        view, height = space.region_3d, max(each.bounds[1, 2] for each in meshes.values())
        view.view_rotation = Euler((1.25, 0.0, 0.3)).to_quaternion()
        view.view_location, view.view_distance = (0.62 * right, 0, height / 2), 1.25 * right
        self.remember()

    def settle(self):
        yield from hover(*on_screen(Vector((0, 0, -1))))
        job, layout = self.module("jobs.job").Job, self.rows.layout_for
        yield from until(lambda: not (job.running or self.bench.stale) and layout(self.draft))
        assert not self.bench.trouble

    def press(self, command, **place):
        self.clicks += 1
        yield from click(command, **place)
        yield from self.settle()

    def use(self, exemplar, room=False):
        """The open row's first candidate from that exemplar, or with None, the target's own."""
        found = self.rows.candidates_for(self.draft)
        number = [self.source(e.steps[0]) if e.steps else None for e in found].index(exemplar)
        assert not found[number].refusal
        across = 0.1 + 0.255 * (number % 3) + (0.22 if room else 0.08)
        ending = f"use_candidate(candidate={number}{', room=True' * room})"
        yield from self.press(ending, across=across)

    def click_on(self, name, rank):
        """On the first face in plain sight, of those whose centers `rank` highest."""
        model, view = bpy.data.objects[name], viewport().spaces.active.region_3d
        eye, graph = view.view_matrix.inverted().translation, bpy.context.evaluated_depsgraph_get()
        faces = sorted(model.data.polygons, key=lambda each: -each.area)[:400]
        for face in sorted(faces, key=lambda each: -rank(each.center))[10:]:
            point = model.matrix_world @ face.center
            _, place, normal, _, hit, _ = window().scene.ray_cast(
                graph, eye, (point - eye).normalized()
            )
            if (
                hit == model
                and (place - point).length < 0.003
                and normal.dot((eye - point).normalized()) > 0.5
            ):
                break
        self.clicks += 1
        yield from hover(*on_screen(point))
        yield from tap("LEFTMOUSE", *on_screen(point))
        yield from self.settle()

    def handle(self, mode, axis):
        """Where on the screen a drag of one of the gizmo's handles starts and ends."""
        yield
        grip = self.rows.grip_for(self.draft)
        frame = self.module("workbench.rows").frame_of(grip, grip.adjustment)
        joint, (x, y, z) = frame.translation, (each.xyz.normalized() for each in frame.col[:3])
        view = viewport().spaces.active.region_3d
        across = view.view_rotation @ Vector((0.01, 0, 0))
        pixels = np.subtract(on_screen(joint + 10 * across), on_screen(joint))[0] * 10
        size = (
            bpy.context.preferences.view.gizmo_size
            * bpy.context.preferences.system.ui_scale
            / pixels
        )
        along = (x, y, z)[axis]
        if mode == "TURN":
            spots = (0.95 * (np.cos(a) * x + np.sin(a) * z) for a in (0.7, 0.8))
        else:
            spots = (length * along for length in {"MOVE": (1.3, 1.1), "SCALE": (0.6, 0.8)}[mode])
        return [on_screen(joint + float(size) * Vector(each)) for each in spots]
