"""Render textured heroes in Cycles, each beside a table and a wardrobe that took its style.

Each picture has the three together, and then each from equally close. Run it with a Python that
has `bpy`, such as .venv-bpy-4.5's.
"""

import argparse
import csv
import json
import random
import struct
import subprocess
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

COMMAND = Path(__file__).parents[1] / ".venv" / "bin" / "shape-style"
TARGETS = {"table": ("basemesh/square_table", 0.75), "wardrobe": ("sh3d_default/wardrobe", 1.9)}
"""Each one's model, and its height in meters."""
TOWARD = Vector((0.45, -1, 0.55)).normalized()
CLOSE = 1.5
"""Meters from the camera."""


def is_textured(path: Path) -> bool:
    """With an image that is more than a palette of flat colors, which the kits have."""
    data = path.read_bytes()
    tables = json.loads(data[20 : 20 + struct.unpack("<I", data[12:16])[0]])
    return "images" in tables and path.parent.name not in ("kaykit", "kenney", "quaternius")


def heroes(corpus: Path, seed: int, count: int, sources: list[str] | None) -> list[dict[str, str]]:
    with (corpus / "catalogue.csv").open(newline="", encoding="utf-8") as file:
        models = [each for each in csv.DictReader(file) if each["look"] == "hero"]
    models = [each for each in models if not sources or each["file"].split("/")[1] in sources]
    return random.Random(seed).sample([m for m in models if is_textured(corpus / m["file"])], count)


def place(path: Path, left: float, height: float | None) -> np.ndarray:
    """Stands a model to the right of `left`. Returns its box (2, 3)."""
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(path))
    new = set(bpy.data.objects) - before
    bpy.context.view_layer.update()
    meshes = (each for each in new if each.type == "MESH")
    corners = np.array([e.matrix_world @ Vector(c) for e in meshes for c in e.bound_box])
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)
    scale = height / size[2] if height else 1.0 if 0.3 < size.max() < 3.5 else 1 / size.max()
    holder = bpy.data.objects.new(path.stem, None)
    bpy.context.collection.objects.link(holder)
    holder.scale, holder.location = [scale] * 3, (left, 0, 0) - scale * low
    for each in new:
        each.parent = each.parent or holder
    return np.array([(left, 0, 0), (left, 0, 0) + scale * size])


def set_stage(size: int, samples: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 3, False
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.62, 0.62, 0.64)
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, -0.4))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 2.0, 0.3
    bpy.ops.object.camera_add(rotation=TOWARD.to_track_quat("Z", "Y").to_euler())
    scene.camera = bpy.context.object


def view(at: np.ndarray, distance: float, scratch: Path) -> np.ndarray:
    """(size, size, 4) as Blender's images have it."""
    scene = bpy.context.scene
    scene.camera.location, scene.render.filepath = at + distance * np.array(TOWARD), str(scratch)
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(scratch))
    return np.array(image.pixels[:]).reshape(*image.size, 4)


def picture(hero: Path, results: Path, path: Path) -> None:
    boxes = [place(hero, 0, None)]
    for name, (_, height) in TARGETS.items():
        boxes.append(place(results / f"{name}.glb", boxes[-1][1, 0] + 0.4, height))
    whole = np.array([boxes[0][0], np.max(boxes, axis=(0, 1))])
    views = [view(whole.mean(axis=0), 1.55 * np.linalg.norm(whole[1]), path)]
    for low, high in boxes:
        upper_front = low + (high - low) * (0.7, 0.25, 0.8)
        views.append(view(upper_front, CLOSE, path))
    sheet = np.vstack([np.hstack(views[2:]), np.hstack(views[:2])])
    image = bpy.data.images.new("Sheet", *sheet.shape[:2])
    image.pixels = sheet.ravel()
    image.save(filepath=str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--heroes", type=int, default=10)
    parser.add_argument("--sources", nargs="+", help="draw only from these folders of models/")
    parser.add_argument("--size", type=int, default=480, help="of each of a picture's four views")
    parser.add_argument("--samples", type=int, default=12)
    given = parser.parse_args()
    corpus, output = given.corpus.resolve(), given.output.resolve()
    credits = []
    for number, hero in enumerate(heroes(corpus, given.seed, given.heroes, given.sources), 1):
        results = output / f"{number:02}"
        for name, (model, _) in TARGETS.items():
            pair = corpus / hero["file"], corpus / f"models/{model}.glb"
            words = [COMMAND, "transfer", *pair, "-o", results / f"{name}.glb"]
            subprocess.run(words, check=True, capture_output=True)
        set_stage(given.size, given.samples)
        picture(corpus / hero["file"], results, output / f"hero{number:02}.png")
        credits.append(
            f"hero{number:02}.png: {hero['file']}, {hero['author']}, {hero['licence']}\n"
        )
    (output / "credits.txt").write_text("".join(credits), encoding="utf-8")


if __name__ == "__main__":
    main()
