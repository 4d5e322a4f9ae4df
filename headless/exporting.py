"""A mesh as a file, through Blender's exporters."""

from functools import reduce
from pathlib import Path

import bpy

from ..algorithm import Mesh
from ..cli.files.digests import digest_of
from ..cli.files.layout import Layout
from ..scene.convert.images import UDIM_TOKEN, tile_name
from ..scene.game.baking.material import split_channels
from .objects import build
from .units import Unit, in_own_unit

ENDINGS = {"JPEG": "jpg", "TARGA": "tga", "TARGA_RAW": "tga", "OPEN_EXR": "exr"}
"""Of the image formats whose name is not their ending."""

IMAGES = "images"

FBX = {"check_existing": False, "path_mode": "COPY", "embed_textures": True, "bake_anim": False}
EXPORTERS: dict[str, tuple[str, dict]] = {
    ".fbx": ("export_scene.fbx", FBX),
    ".glb": ("export_scene.gltf", {"export_format": "GLB"}),
    ".gltf": ("export_scene.gltf", {"export_format": "GLTF_SEPARATE"}),
    ".obj": ("wm.obj_export", {"export_colors": True, "export_pbr_extensions": True}),
    ".ply": ("wm.ply_export", {"export_normals": True}),
    ".stl": ("wm.stl_export", {}),
}
"""Each format's operator and its options. A .blend needs none."""


def export(layout: Layout, path: Path) -> list[Path]:
    """Into an empty folder, from an empty scene. Returns the files written, `path` last."""
    # Some exporters would add their ending to one in capitals.
    spelled = path.with_suffix(path.suffix.lower())
    layout, unit = (layout, Unit()) if spelled.suffix in EXPORTERS else in_own_unit(layout)
    unit.apply(bpy.context.scene)
    build(layout)
    _name_materials(layout.mesh)
    if spelled.suffix in (".fbx", ".obj"):
        for each in bpy.data.materials:
            split_channels(each)
    _place_images(path.parent / IMAGES)
    _write(spelled)
    spelled.rename(path)
    beside = (each for each in path.parent.iterdir() if each.is_file() and each != path)
    return [*sorted(beside), path]


def _write(path: Path) -> None:
    if path.suffix not in EXPORTERS:
        bpy.data.libraries.write(str(path), {bpy.context.scene}, compress=True)
        return
    operator, options = EXPORTERS[path.suffix]
    reduce(getattr, operator.split("."), bpy.ops)(filepath=str(path), **options)
    if path.suffix == ".obj" and path.with_suffix(".mtl").exists():
        _bring_images(path.with_suffix(".mtl"), "*")
    elif path.suffix == ".fbx":
        _bring_images(path, "*.*.*")  # It can embed any image but tiles.


def _bring_images(referrer: Path, pattern: str) -> None:
    """The exporter has named them, but leaves it to us to put them beside its file."""
    content = referrer.read_bytes()
    for image in referrer.with_name(IMAGES).glob(pattern):
        if image.name.partition(".")[0].encode() in content:
            image.rename(referrer.with_name(image.name))


def _name_materials(mesh: Mesh) -> None:
    names = {each.key: each.name for each in mesh.materials}
    for material in bpy.data.materials[:]:
        material.name = names.get(str(material.session_uid), material.name)


def _place_images(folder: Path) -> None:
    """Exporters copy images from files. Named for their content, they never replace another's."""
    folder.mkdir()
    for image in bpy.data.images:
        if tiles := {each.tile_number: each.packed_file.data for each in image.packed_files}:
            stem = f"texture-{digest_of(b''.join(tiles.values()))[:16]}"
            token = f".{UDIM_TOKEN}" if image.source == "TILED" else ""
            name = f"{stem}{token}.{ENDINGS.get(image.file_format, image.file_format.lower())}"
            for number, data in tiles.items():
                (folder / tile_name(name, number)).write_bytes(data)
            image.filepath_raw, image.name = str(folder / name), stem
