"""A mesh as a file, through Blender's exporters."""

from collections.abc import Callable
from pathlib import Path

import bpy

from ..algorithm import Mesh
from ..cli.files.digests import digest_of
from ..cli.files.parts import Parts, about_own_centers
from ..scene.convert.materials import MaterialWriter
from ..scene.convert.meshes import new_object

ENDINGS = {"JPEG": "jpg", "TARGA": "tga", "TARGA_RAW": "tga", "OPEN_EXR": "exr"}
"""Of the image formats whose name is not their ending."""

IMAGES = "images"


def _export_obj(path: str) -> None:
    """The exporter names packed images, but leaves it to us to put them beside the MTL."""
    bpy.ops.wm.obj_export(filepath=path, export_colors=True, export_pbr_extensions=True)
    library = Path(path).with_suffix(".mtl")
    named = library.read_bytes() if library.exists() else b""
    for image in library.with_name(IMAGES).iterdir():
        if image.name.encode() in named:
            image.rename(library.with_name(image.name))


EXPORTERS: dict[str, Callable[[str], object]] = {
    ".blend": lambda path: bpy.data.libraries.write(path, {bpy.context.scene}, compress=True),
    ".fbx": lambda path: bpy.ops.export_scene.fbx(
        filepath=path, check_existing=False, path_mode="COPY", embed_textures=True, bake_anim=False
    ),
    ".glb": lambda path: bpy.ops.export_scene.gltf(filepath=path, export_format="GLB"),
    ".gltf": lambda path: bpy.ops.export_scene.gltf(filepath=path, export_format="GLTF_SEPARATE"),
    ".obj": _export_obj,
    ".ply": lambda path: bpy.ops.wm.ply_export(filepath=path, export_normals=True),
    ".stl": lambda path: bpy.ops.wm.stl_export(filepath=path),
}


def export(mesh: Mesh, path: Path, parts: Parts) -> list[Path]:
    """Into an empty folder, from an empty scene. Returns the files written, `path` last."""
    _build(mesh, path.stem, parts)
    _name_materials(mesh)
    _place_images(path.parent / IMAGES)
    # Some exporters would add their ending to one in capitals.
    spelled = path.with_suffix(path.suffix.lower())
    EXPORTERS[spelled.suffix](str(spelled))
    spelled.rename(path)
    beside = (each for each in path.parent.iterdir() if each.is_file() and each != path)
    return [*sorted(beside), path]


def _build(mesh: Mesh, name: str, parts: Parts) -> None:
    materials, link = MaterialWriter(), bpy.context.scene.collection.objects.link
    root = bpy.data.objects.new(name, None) if parts else new_object(name, mesh, materials)
    link(root)
    for title, part, origin in about_own_centers(mesh, parts):
        child = new_object(title, part, materials)
        child.parent, child.location = root, origin
        link(child)


def _name_materials(mesh: Mesh) -> None:
    names = {each.key: each.name for each in mesh.materials}
    for material in bpy.data.materials[:]:
        material.name = names.get(str(material.session_uid), material.name)


def _place_images(folder: Path) -> None:
    """Exporters copy images from files. Named for their content, they never replace another's."""
    folder.mkdir()
    for image in bpy.data.images:
        if image.packed_file:
            data, ending = image.packed_file.data, image.file_format
            path = folder / f"texture-{digest_of(data)[:16]}.{ENDINGS.get(ending, ending.lower())}"
            path.write_bytes(data)
            image.filepath_raw, image.name = str(path), path.stem
