"""Model files through Blender's own importers, into a Blender that has nothing else open."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Material, Object, Scene

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.mesh import join
from ..models.files import BLEND, IMPORTERS, Member, importable_endings
from .evaluation import read_members
from .materials import MaterialReader
from .nodes import surface_of
from .shapes import modelled


def load(path: str, member: Member | None = None) -> list[Object]:
    """Adds a file's objects to the scene, or those of one `member` of a .blend."""
    ending = Path(path).suffix.lower()
    if ending not in {BLEND, *importable_endings()}:
        raise InputError(f"this Blender has no importer for {ending} files")
    with reading_errors():
        return _append(path, member or ("file", "")) if ending == BLEND else _import(path)


def joined(objects: list[Object], materials: MaterialReader | None) -> Mesh:
    """All that they render, in the world's coordinates, less LODs and collision hulls."""
    shown, _ = modelled([each for each in objects if not each.hide_render])
    parts = [mesh for mesh in read_members(shown, np.eye(4), materials) if mesh]
    if not parts:
        raise InputError("it has no faces")
    return join(parts)


@contextmanager
def reading_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Importers raise anything, with a traceback for a message.
        cause = str(error).strip().split("\nLocation:")[0].rpartition("\n")[2]
        raise InputError(f"Blender cannot read it ({cause.removeprefix('Error: ')})") from error


def _append(path: str, member: Member) -> list[Object]:
    """An object comes with its children, which only they know of."""
    with bpy.data.libraries.load(path) as (found, appended):
        names = {"objects": found.objects[:], "collections": found.collections[:]}
        appended.objects, appended.collections = found.objects, found.collections
        appended.scenes = found.scenes[:1] if member[0] == "file" else []
    kind, name = member
    if kind == "file":
        shown = _rendered_in(appended.scenes) or list(filter(None, appended.objects))
    elif name not in names[kind]:
        raise InputError(f"it no longer holds {name}")
    elif kind == "collections":
        shown = appended.collections[names[kind].index(name)].all_objects[:]
    else:
        root = appended.objects[names[kind].index(name)]
        root.hide_viewport = root.hide_render = False
        shown = [root, *root.children_recursive]
    for each in shown:
        bpy.context.scene.collection.objects.link(each)
    return shown


def _rendered_in(scenes: list[Scene]) -> list[Object]:
    """Not what the artist has put away, in a collection that is excluded or out of renders."""
    layers = [scene.view_layers[0].layer_collection for scene in scenes]
    objects: list[Object] = []
    for layer in layers:
        if not (layer.exclude or layer.collection.hide_render):
            objects += layer.collection.objects
            layers += layer.children
    return list(dict.fromkeys(objects))


def _import(path: str) -> list[Object]:
    importer = IMPORTERS[Path(path).suffix.lower()]
    earlier = set(bpy.data.materials)
    reduce(getattr, importer.split("."), bpy.ops)(filepath=path)
    if importer == IMPORTERS[".fbx"]:
        _make_visible(set(bpy.data.materials) - earlier)
    return bpy.context.scene.objects[:]


def _make_visible(materials: set[Material]) -> None:
    """The FBX importer takes some exporters' "not transparent" for "fully transparent"."""
    for shader in (each.node for each in map(surface_of, materials) if each):
        alpha = shader.inputs["Alpha"]
        if alpha.default_value == 0 and not alpha.is_linked:
            alpha.default_value = 1
