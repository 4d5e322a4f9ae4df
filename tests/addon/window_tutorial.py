"""The part of the window tour that follows docs/tutorial.md, and takes its pictures."""

import os
from pathlib import Path

import bpy
from mathutils import Euler, Vector
from window_driver import click, press, screenshot, scroll, viewport, visible, window, worn
from window_rows import Artist


def tour(package):
    """From an empty scene, and back to one."""
    artist, space = Artist(package), viewport().spaces.active
    space.shading.color_type = "TEXTURE"  # Material Preview is too slow in software.
    yield from restyle_the_room(artist)
    yield from compare_alternatives(artist)
    yield from swap_the_legs(artist)
    yield from keep_and_export()
    with bpy.context.temp_override(window=window()):
        while visible():
            bpy.ops.ed.undo()
    assert not window().scene.shape_style.results
    artist.rows.forget()
    yield from scroll(-30)


def restyle_the_room(artist):
    yield from click("demo_scene()")
    plain = worn()
    yield from screenshot("tutorial_demo")
    yield from artist.run("transfer()")
    assert len(worn() - plain) == len(window().scene.shape_style.results) == 10
    yield from artist.click_on("Table", lambda center: center.z)
    assert artist.draft.target.name == "Table"
    yield from screenshot("tutorial_room")


def compare_alternatives(artist):
    best, index = worn(), window().scene.shape_style.active_result
    view = viewport().spaces.active.region_3d
    before = view.view_location.copy(), view.view_rotation.copy(), view.view_distance
    behind = [bpy.data.objects[name] for name in visible() - {"Table", "Floor and Walls"}]
    yield from click(f"side_by_side(result={index})", across=0.7)
    assert len(worn()) > len(best) + 1
    view.view_location = bpy.data.objects["Table"].location + Vector((1.3, 0, 0.9))
    view.view_rotation, view.view_distance = Euler((1.3, 0, 0)).to_quaternion(), 5
    for each in behind:
        each.hide_set(True)
    yield from screenshot("tutorial_alternatives")
    for each in behind:
        each.hide_set(False)
    view.view_location, view.view_rotation, view.view_distance = before
    yield from artist.press(f"show_alternative(result={index}, rank=1)", across=0.55)
    assert worn() == best


def swap_the_legs(artist):
    yield from artist.click_on("Armchair", lambda center: center.z)
    yield from artist.press("add_exemplar()", across=0.85)
    yield from artist.click_on("Table", lambda center: center.z)
    yield from press("NUMPAD_PERIOD")
    yield from artist.click_on("Table", lambda center: center.x - center.y - 3 * center.z)
    assert artist.rows.aspect == "legs"
    yield from scroll(12)
    yield from artist.use("Armchair")
    yield from screenshot("tutorial_swap")
    yield from artist.press("thickness=1.25)", across=0.8)
    yield from screenshot("tutorial_adjust")
    (legs,) = (each for each in artist.draft.steps if each.aspect == "legs")
    assert artist.source(legs) == "Armchair" and legs.thickness == 1.25


def keep_and_export():
    chosen = worn()
    yield from scroll(-30)
    yield from click("keep(all=True)", across=0.25)
    assert worn() == chosen and all(each.kept for each in window().scene.shape_style.results)
    yield from screenshot("tutorial_kept")
    path = Path(os.environ["BLENDER_USER_RESOURCES"], "table.glb")
    with bpy.context.temp_override(window=window()):
        bpy.ops.export_scene.gltf(filepath=str(path), use_selection=True)
    assert b'"Table"' in path.read_bytes() and b'"Sofa"' not in path.read_bytes()
