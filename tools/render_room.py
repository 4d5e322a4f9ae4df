"""Renders the README's picture in Cycles: Demo Scene, before and after Transfer Style.

The add-on itself does the work, with its usual settings. Run it by `make room`.
"""

import argparse
import runpy
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from mathutils import Vector

if TYPE_CHECKING:
    from PIL import Image

ROOT = Path(__file__).parents[1]
HEROES = ("Chair", "Armchair", "Cupboard")
ASPECT, GUTTER = 2.35, 8
INK, PAPER = (44, 40, 36), (255, 255, 255)

EYE, AIM, SHIFT, LENS = (6.6, -11.5, 3.1), (3.8, -1.0, 3.1), -0.262, 45
STAND = (3.8, -3.05, 0)
"""Where the hero stands in the picture."""
# Each light's place, what it points at, its size, its watts and its color.
LIGHTS = (
    ((9.5, -6.0, 4.6), (2.5, -1.8, 0.0), 1.2, 440, (1.0, 0.95, 0.87)),
    ((2.0, -6.5, 3.0), (2.5, 0.0, 0.8), 3.0, 105, (0.95, 0.97, 1.0)),
)


def set_stage(hero: str, samples: int) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.shape_style.demo_scene(hero=hero)
    scene = bpy.context.scene
    for name in HEROES:
        scene.objects[name].hide_render = name != hero
    scene.objects[hero].location = STAND
    scene.objects["Floor and Walls"].scale = (1.25, 1.25, 1.25)  # To fill the picture.
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces = samples, 5
    scene.cycles.caustics_reflective = False
    scene.view_settings.view_transform = "Khronos PBR Neutral"
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (0.5, 0.53, 0.58)
    for place, aim, size, watts, color in LIGHTS:
        light = bpy.data.lights.new("Window", "AREA")
        light.size, light.energy, light.color = size, watts, color
        add(light, place, aim)
    # Level, with a shifted lens, so that uprights stay upright.
    camera = bpy.data.cameras.new("Camera")
    camera.lens, camera.shift_y = LENS, SHIFT
    scene.camera = add(camera, EYE, AIM)


def add(data: bpy.types.ID, place: tuple[float, ...], aim: tuple[float, ...]) -> bpy.types.Object:
    added = bpy.data.objects.new(data.name, data)
    added.location = place
    added.rotation_euler = (Vector(place) - Vector(aim)).to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(added)
    return added


def photograph(caption: str, width: int) -> "Image.Image":
    from PIL import Image, ImageDraw, ImageFont  # It comes with the add-on.

    render = bpy.context.scene.render
    render.resolution_x, render.resolution_y = width, round(width / ASPECT)
    render.filepath = str(Path(bpy.app.tempdir, "room.png"))
    bpy.ops.render.render(write_still=True)
    picture = Image.open(render.filepath).convert("RGB")
    size = 12 + width // 90
    font = ImageFont.load_default(size)
    ImageDraw.Draw(picture).text((width / 2, 0.7 * size), caption, INK, font, anchor="ma")
    return picture


def restyle() -> None:
    bpy.ops.shape_style.transfer()
    if notices := [each.text for each in bpy.context.window_manager.shape_style_notices]:
        raise RuntimeError("; ".join(notices))


def page(rows: list[list["Image.Image"]]) -> "Image.Image":
    from PIL import Image

    height = sum(row[0].height + GUTTER for row in rows) - GUTTER
    whole, top = Image.new("RGB", (rows[0][0].width, height), PAPER), 0
    for row in rows:
        for column, picture in enumerate(row):
            whole.paste(picture, (column * (picture.width + GUTTER), top))
        top += row[0].height + GUTTER
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--width", type=int, default=1760)
    parser.add_argument("--samples", type=int, default=24)
    given = parser.parse_args()
    runpy.run_path(str(ROOT / "tests" / "addon" / "installation.py"))["install"]()

    set_stage(HEROES[0], given.samples)
    before = photograph("Before: a plain room, and one ornate chair", given.width)
    restyle()
    after = photograph("After Transfer Style", given.width)
    others = []
    for hero in HEROES[1:]:
        set_stage(hero, given.samples)
        restyle()
        others.append(
            photograph(f"In the style of the {hero.lower()}", (given.width - GUTTER) // 2)
        )
    page([[before], [after], others]).save(given.output, quality=85, optimize=True)


if __name__ == "__main__":
    main()
