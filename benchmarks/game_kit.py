"""Make a kit engine-ready with the headless command, check it, time it and render it.

Run it with the Python of the `bpy` module, after `make zip`, with an empty BLENDER_USER_RESOURCES.
"""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

ROOT = Path(__file__).parents[1]
PROPS = (
    *("chair", "table", "bench", "desk", "bedSingle", "loungeSofa", "stoolBar"),
    *("cabinetBedDrawer", "bookcaseClosedDoors", "tableCoffeeGlass"),
)
COMMAND = """
import bpy, importlib, os, sys
bpy.ops.preferences.addon_enable(module=sys.argv[1])
os._exit(importlib.import_module(f"{sys.argv[1]}.headless").run(sys.argv[2:]))
"""
TILE = 256
PACKAGE = runpy.run_path(str(ROOT / "tests" / "addon" / "installation.py"))["install"]()


def addon(name):
    return import_module(f"{PACKAGE}.{name}")


def restyle(hero, kit, output, *options):
    """CPU and wall seconds."""
    words = [PACKAGE, "transfer", hero, kit, "-o", output, "--room", "-j", 0, *options]
    before, started = sum(os.times()[2:4]), time.perf_counter()
    subprocess.run([sys.executable, "-c", COMMAND, *map(str, words)], check=True, stdout=sys.stderr)
    return sum(os.times()[2:4]) - before, time.perf_counter() - started


def opened(path):
    """Its objects' origins by name, and all of it as one mesh."""
    bpy.ops.wm.read_homefile(use_empty=True)
    importing = addon("scene.convert.importing")
    objects = importing.load(str(path.absolute()))
    origins = {each.name: np.array(each.matrix_world.translation) for each in objects}
    return origins, importing.joined(objects, addon("scene.convert.materials").MaterialReader())


def rendered(box, path):
    """(TILE, TILE, 4) the scene in Cycles, under a sun and a gray sky."""
    scene, middle = bpy.context.scene, Vector(box.mean(axis=0))
    for kind, data, turn in (
        ("camera", bpy.data.cameras.new("Camera"), (1.2, 0, 0.6)),
        ("sun", bpy.data.lights.new("Sun", "SUN"), (0.9, 0, -0.5)),
    ):
        added = bpy.data.objects.new(kind, data)
        added.rotation_euler = turn
        scene.collection.objects.link(added)
    scene.camera, scene.objects["sun"].data.energy = scene.objects["camera"], 5
    back = scene.camera.rotation_euler.to_matrix() @ Vector((0, 0, 1.45))
    scene.camera.location = middle + back * np.linalg.norm(box[1] - box[0])
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (1.5, 1.5, 1.5)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.render.resolution_x = scene.render.resolution_y = TILE
    scene.render.film_transparent, scene.render.filepath = True, str(path.absolute())
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)
    return np.asarray(import_module("PIL.Image").open(path), dtype=float)


def difference(one, other):
    """The mean over the model's pixels, in levels of 255."""
    return np.abs(one - other)[..., :3][(one[..., 3] == 255) & (other[..., 3] == 255)].mean()


def checked(prop, folder):
    """A table row, and the renders: full detail, unbaked, baked GLB and baked FBX."""
    pivots, _ = opened(folder / "kit" / f"{prop}.glb")
    box, pictures, cells = opened(folder / "full" / f"{prop}.glb")[1].bounds, [], []
    for name, ending in (("full", "glb"), ("unbaked", "glb"), ("glb", "glb"), ("fbx", "fbx")):
        origins, mesh = opened(folder / name / f"{prop}.{ending}")
        pictures.append(rendered(box, folder / "render.png"))
        if name == ending:
            overlap = addon("algorithm.assembly.game.overlap")
            areas = overlap.uv_areas(mesh, mesh.main_uvs)
            shared = areas @ overlap.overlapping(mesh, mesh.main_uvs, areas >= 0) / areas.sum()
            drift = max(np.linalg.norm(origins[each] - at) for each, at in pivots.items())
            cells += [
                mesh.triangle_count,
                len(mesh.materials),
                f"{shared:.2%}",
                f"{areas.sum():.0%}",
            ]
            cells += [f"{drift:.0e}", f"{difference(pictures[1], pictures[-1]):.1f}"]
    cells += [f"{difference(pictures[0], each):.1f}" for each in pictures[1:3]]
    return [prop, *cells], np.vstack(pictures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--hero", default="GreenChair_01")
    parser.add_argument("--triangles", type=int, default=1500)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "out" / "game-kit")
    parser.add_argument("--props", nargs="+", default=PROPS)
    arguments = parser.parse_args()
    props = arguments.props
    folder, models = arguments.output / arguments.hero, arguments.corpus / "models"
    shutil.rmtree(folder, ignore_errors=True)
    (kit := folder / "kit").mkdir(parents=True)
    for prop in props:
        shutil.copy(models / "kenney" / f"{prop}.glb", kit)
    hero, limit = (
        models / "polyhaven" / f"{arguments.hero}.glb",
        ("--max-triangles", arguments.triangles),
    )
    runs = {"full": (), "unbaked": limit, "glb": (*limit, "--bake")}
    runs["fbx"] = (*runs["glb"], "--format", "fbx")
    for name, options in runs.items():
        cpu, wall = (each / len(props) for each in restyle(hero, kit, folder / name, *options))
        print(f"{name}: {cpu:.1f} CPU seconds per prop, {wall:.1f} on the clock", flush=True)
    script, files = ROOT / "tests" / "cli" / "validate_gltf.js", sorted(folder.glob("glb/*.glb"))
    issues = json.loads(subprocess.check_output(["node", script, *files]))
    print("The validator's errors and warnings:", [it for each in issues.values() for it in each])
    rows, pictures = zip(*(checked(prop, folder) for prop in props), strict=True)
    each_file = ("triangles", "materials", "overlap", "fill", "pivot drift", "off unbaked")
    titles = [f"{ending} {title}" for ending in ("GLB", "FBX") for title in each_file]
    for row in (["Prop", *titles, "unbaked off full", "baked off full"], *rows):
        print("|", " | ".join(map(str, row)), "|")
    sheet = np.hstack(pictures)
    sheet = 235 + (sheet[..., :3] - 235) * sheet[..., 3:] / 255
    import_module("PIL.Image").fromarray(sheet.astype("u1")).save(folder / "sheet.png")


if __name__ == "__main__":
    main()
