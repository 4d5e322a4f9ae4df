"""Runs in a second Blender, and opens model files there with Blender's own importers."""

import sys
from functools import partial, reduce
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..algorithm import InputError, Mesh
from ..algorithm.geometry.mesh import join
from ..algorithm.pipeline.serving import Client
from ..algorithm.pipeline.wire import FileRequest
from .files import IMPORTERS, Member
from .materials import MaterialReader, MaterialWriter
from .meshes import MODEL_TYPES, new_object, read_evaluated, world_box


def answer(request: FileRequest, folder: Path) -> object:
    bpy.ops.wm.read_homefile(use_empty=True)
    try:
        if request.want == "contents":
            return _contents(request.path)
        shown = _append(request.path, request.member) if request.member else _import(request.path)
    except Exception as error:  # Importers raise anything, with a traceback for a message.
        cause = str(error).strip().split("\nLocation:")[0].rpartition("\n")[2]
        raise InputError(f"Blender cannot read it ({cause.removeprefix('Error: ')})") from error
    if request.want == "mesh":
        return _joined(shown, None)
    return _write(_joined(shown, MaterialReader()), folder / "model.blend")


def _contents(path: str) -> dict[str, list[Member]]:
    """A .blend's assets that have a shape or, with none, the models it seems to hold."""
    with bpy.data.libraries.load(path, link=True) as (found, linked):
        linked.objects, linked.collections = found.objects, found.collections
    objects = [each for each in linked.objects if each and _has_shape(each)]
    collections = [
        c for c in linked.collections if c and not set(objects).isdisjoint(c.all_objects)
    ]
    assets = [
        *(("objects", each.name) for each in objects if each.asset_data),
        *(("collections", each.name) for each in collections if each.asset_data),
    ]
    roots = [each for each in objects if each.parent is None]
    if not assets and _are_parts(roots):
        return {"assets": [], "models": [("file", Path(path).stem)]}
    return {"assets": assets, "models": assets or [("objects", each.name) for each in roots]}


def _are_parts(roots: list[Object]) -> bool:
    """Like a desk and its drawers: they are close together, and some are off the floor."""
    if len(roots) < 2 or any(each.type not in MODEL_TYPES for each in roots):
        return False
    for each in roots:
        bpy.context.scene.collection.objects.link(each)
    bpy.context.view_layer.update()
    boxes = np.array([world_box(each) for each in roots])
    extent = np.ptp(boxes, axis=(0, 1))
    largest = np.linalg.norm(np.ptp(boxes, axis=1), axis=1).max()
    return bool(np.linalg.norm(extent) < 2 * largest and np.ptp(boxes[:, 0, 2]) > extent[2] / 10)


def _has_shape(root: Object) -> bool:
    family = (root, *root.children_recursive)
    return any(each.type in MODEL_TYPES or each.instance_collection for each in family)


def _append(path: str, member: Member) -> list[Object]:
    """An object comes with its children, which only they know of."""
    with bpy.data.libraries.load(path) as (found, appended):
        names = {"objects": found.objects[:], "collections": found.collections[:]}
        appended.objects, appended.collections = found.objects, found.collections
    kind, name = member
    if kind == "file":
        shown = list(filter(None, appended.objects))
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


def _import(path: str) -> list[Object]:
    importer = IMPORTERS[Path(path).suffix.lower()]
    reduce(getattr, importer.split("."), bpy.ops)(filepath=path)
    return bpy.context.scene.objects[:]


def _joined(objects: list[Object], materials: MaterialReader | None) -> Mesh:
    """All that they render, standing on the origin. Curves and text come as instances of meshes."""
    shown = {each for each in objects if not each.hide_render}
    depsgraph = bpy.context.evaluated_depsgraph_get()
    parts = []
    for each in depsgraph.object_instances:
        owner = each.parent if each.is_instance else each.object
        matrix = np.array(each.matrix_world, dtype=float)
        has_faces = each.object.type == "MESH" and each.object.data.polygons
        if has_faces and owner.original in shown and np.linalg.det(matrix):
            parts.append(read_evaluated(each.object, matrix, depsgraph, materials))
    if not parts:
        raise InputError("it has no faces")
    mesh = join(parts)
    low, high = mesh.bounds
    foot = np.array([*(low + high)[:2] / 2, low[2]])
    return mesh.transformed(np.array(Matrix.Translation(-foot), dtype=float))


def _write(mesh: Mesh, path: Path) -> tuple[str, str]:
    """Saves one object with its materials and images. Returns the path and its name there."""
    model = new_object("Model", mesh, MaterialWriter())
    bpy.data.libraries.write(str(path), {model}, path_remap="ABSOLUTE")
    return str(path), model.name


if __name__ == "__main__":
    folder = Path(sys.argv[-1])
    Client(folder).serve(partial(answer, folder=folder))
