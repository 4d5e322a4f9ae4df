"""Runs in a second Blender, and opens model files there with Blender's own importers."""

import sys
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...algorithm import Mesh
from ...algorithm.worker.messages import FileRequest
from ...algorithm.worker.server import Client
from ..convert.importing import joined, load, reading_errors
from ..convert.materials import MaterialReader, MaterialWriter
from ..convert.meshes import MODEL_TYPES, new_object
from ..convert.transforms import world_box
from ..models.boxes import are_parts
from ..models.files import Member


def answer(request: FileRequest, folder: Path) -> object:
    bpy.ops.wm.read_homefile(use_empty=True)
    if request.want == "contents":
        with reading_errors():
            return _contents(request.path)
    shown = load(request.path, request.member)
    if request.want == "mesh":
        return _on_the_origin(joined(shown, None))
    return _write(_on_the_origin(joined(shown, MaterialReader())), folder / "model.blend")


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
    if len(roots) < 2 or any(each.type not in MODEL_TYPES for each in roots):
        return False
    for each in roots:
        bpy.context.scene.collection.objects.link(each)
    bpy.context.view_layer.update()
    return are_parts(np.array([world_box(each) for each in roots]))


def _has_shape(root: Object) -> bool:
    family = (root, *root.children_recursive)
    return any(each.type in MODEL_TYPES or each.instance_collection for each in family)


def _on_the_origin(mesh: Mesh) -> Mesh:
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
