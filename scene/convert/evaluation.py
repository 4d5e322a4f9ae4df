"""Objects as they render: with their modifiers and instances, hidden or not."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.mesh import join
from .materials import MaterialReader
from .meshes import read_evaluated
from .shapes import modelled
from .transforms import is_flat, moved, relative_matrix


def read_members(
    objects: Sequence[Object],
    from_world: Floats,
    materials: MaterialReader | None,
    left_out: list[Object] | None = None,
) -> list[Mesh | None]:
    """Each with its instances, or None if it has no faces. Instanced LODs go to `left_out`."""
    with _evaluated(objects) as (depsgraph, proxies):
        instances = _instances(depsgraph, proxies, materials, [] if left_out is None else left_out)
        meshes: list[Mesh | None] = []
        for source, proxy in zip(objects, proxies, strict=True):
            parts, matrix = instances.get(proxy, []), relative_matrix(from_world, source)
            if source.type == "MESH" and (source.show_instancer_for_render or not parts):
                own = read_evaluated(proxy.evaluated_get(depsgraph), materials)
                parts = [_steady(source, own), *parts] if own else parts
            whole = join(parts) if len(parts) > 1 else next(iter(parts), None)
            meshes.append(moved(whole, matrix) if whole and not is_flat(matrix) else None)
    return meshes


def _steady(source: Object, mesh: Mesh) -> Mesh:
    """Bevel's UVs differ in their last digits each time, which would pass for an edit."""
    if not any(each.type == "BEVEL" for each in source.modifiers):
        return mesh
    earlier = _bevelled_uvs(source.data.session_uid, len(mesh.corners))
    for name, uvs in mesh.uvs.items():
        if name not in earlier or not np.allclose(uvs, earlier[name], atol=1e-5):
            earlier[name] = uvs
    return replace(mesh, uvs={name: earlier[name] for name in mesh.uvs})


@lru_cache(maxsize=256)
def _bevelled_uvs(_data_uid: int, _corners: int) -> dict[str, Floats]:
    return {}


def _may_instance(source: Object) -> bool:
    """Curves and text, too, come as instances of meshes."""
    makers = (each.type in ("NODES", "PARTICLE_SYSTEM") for each in source.modifiers)
    return source.type != "MESH" or source.instance_type != "NONE" or any(makers)


@contextmanager
def _evaluated(objects: Sequence[Object]) -> Iterator[tuple[Depsgraph, list[Object]]]:
    """A graph that holds the objects, and what stands for each in it.

    The scene's own lacks what is hidden or excluded, and lists its instances only all together.
    """
    if all(each.visible_get() and not _may_instance(each) for each in objects):
        yield bpy.context.evaluated_depsgraph_get(), list(objects)
        return
    scene = bpy.data.scenes.new("Shape Style")
    scene.frame_current = bpy.context.scene.frame_current
    proxies = [each.copy() if each.hide_viewport else each for each in objects]
    copies = set(proxies) - set(objects)
    try:
        for each in copies:
            each.hide_viewport = False
        for each in proxies:
            scene.collection.objects.link(each)
        scene.view_layers[0].update()
        yield scene.view_layers[0].depsgraph, proxies
    finally:
        bpy.data.batch_remove([scene, *copies])


def _instances(
    depsgraph: Depsgraph,
    owners: list[Object],
    materials: MaterialReader | None,
    left_out: list[Object],
) -> dict[Object, list[Mesh]]:
    """Each owner's instances, in its coordinates."""
    found: dict[Object, list[Mesh]] = {each: [] for each in owners if _may_instance(each)}
    for owner in found:
        held = owner.instance_collection.all_objects if owner.instance_collection else []
        left_out += modelled(held)[1]
    read: dict[tuple[int, int], Mesh | None] = {}
    for each in depsgraph.object_instances if found else ():
        source = each.object
        owner = (each.parent if each.is_instance else source).original
        own_mesh = not each.is_instance and owner.type == "MESH"
        unseen = source.original != owner and source.original.hide_render
        if source.type != "MESH" or owner not in found or own_mesh or unseen:
            continue
        matrix = np.array(each.matrix_world, dtype=float)
        place = np.array(owner.evaluated_get(depsgraph).matrix_world, dtype=float)
        if source.original in left_out or is_flat(matrix):
            continue
        key = source.data.as_pointer(), source.original.session_uid
        if key not in read:
            read[key] = read_evaluated(source, materials)
        if mesh := read[key]:
            found[owner].append(
                _steady(source.original, mesh).transformed(np.linalg.solve(place, matrix))
            )
    return found
