"""Objects as they render: with their modifiers and instances, hidden or not."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.mesh import join
from ...algorithm.pipeline.validation import MOST_PARTS, check_triangle_count
from ..datablocks import loose_copy
from .materials import MaterialReader
from .meshes import read_evaluated, triangle_count
from .modifiers import Stack, Values, as_seen, set_values
from .shapes import instanced_children, modelled
from .transforms import is_flat, moved, relative_matrix

Placed = tuple[Mesh, Floats]
"""A mesh, and the (4, 4) matrix that leads to its owner's coordinates."""


def read_members(
    objects: Sequence[Object], from_world: Floats, materials: MaterialReader | None
) -> list[Mesh | None]:
    """Each with its instances, or None if it has no faces."""
    read = read_placed(objects, materials, [])
    matrices = (relative_matrix(from_world, each) for each in objects)
    return [
        moved(merged(own), matrix) if own and not is_flat(matrix) else None
        for own, matrix in zip(read, matrices, strict=True)
    ]


def merged(placed: Sequence[Placed]) -> Mesh:
    meshes = [moved(mesh, matrix) for mesh, matrix in placed]
    return join(meshes) if len(meshes) > 1 else meshes[0]


def read_placed(
    objects: Sequence[Object],
    materials: MaterialReader | None,
    left_out: list[Object],
    stack_of: Callable[[Object], Stack] = as_seen,
) -> list[list[Placed]]:
    """Each one's own mesh and then its instances. Instanced LODs go to `left_out`.

    Raises `InputError` for a model past the limits, before anything is copied.
    """
    values = [stack_of(each).reading for each in objects]
    check_triangle_count(sum(map(_least_triangles, objects, values)))
    with evaluated(objects, values) as (depsgraph, proxies):
        for each in objects:
            held = each.instance_collection.all_objects if each.instance_collection else []
            left_out += modelled(held)[1]
        shown = {each: each.evaluated_get(depsgraph) for each in proxies if _shows_itself(each)}
        _check_size(list(shown.values()), _instances(depsgraph, proxies, left_out))
        found: dict[Object, list[Placed]] = {each: [] for each in proxies}
        for source, proxy in zip(objects, proxies, strict=True):
            if proxy in shown and (own := read_evaluated(shown[proxy], materials)):
                found[proxy].append((_steady(source, own), np.eye(4)))
        read: dict[tuple[int, int], Mesh | None] = {}
        for owner, source, matrix in _instances(depsgraph, proxies, left_out):
            key = source.data.as_pointer(), source.original.session_uid
            if key not in read:
                own = read_evaluated(source, materials)
                read[key] = own and _steady(source.original, own)
            if mesh := read[key]:
                place = np.array(owner.evaluated_get(depsgraph).matrix_world, dtype=float)
                found[owner].append((mesh, np.linalg.solve(place, matrix).round(12)))
        return [found[each] for each in proxies]


def _shows_itself(source: Object) -> bool:
    hidden = instanced_children(source) and not source.show_instancer_for_render
    return source.type == "MESH" and not hidden


def _least_triangles(source: Object, values: Values) -> int:
    """From the settings alone: to evaluate millions of faces would take Blender many seconds."""
    count = triangle_count(source.data) if source.type == "MESH" else 0
    for each in source.modifiers:
        own = values.get(each.name, {})
        if not own.get("show_viewport", each.show_viewport):
            continue
        if each.type in ("SUBSURF", "MULTIRES"):
            count *= 4 ** own.get("levels", each.levels)
        elif each.type == "ARRAY" and each.fit_type == "FIXED_COUNT":
            count *= each.count
        elif each.type in ("DECIMATE", "MASK", "REMESH", "WELD", "BOOLEAN", "BUILD", "NODES"):
            count = 0
    return count


def _check_size(shown: list[Object], instances: Iterator[tuple[Object, Object, Floats]]) -> None:
    triangles = sum(triangle_count(each.data) for each in shown)
    check_triangle_count(triangles)
    for count, (_, source, _) in enumerate(instances, start=1):
        triangles += triangle_count(source.data)
        check_triangle_count(triangles)
        if count > MOST_PARTS:
            raise InputError(f"the model has over {MOST_PARTS:,} instances; remove some first")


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


def proxy_of(source: Object, values: Values) -> Object:
    """A copy to read. Switching the user's own modifiers would cost them their caches."""
    proxy = loose_copy(source, "Proxy")
    proxy.animation_data_clear()
    proxy.hide_viewport = False
    set_values(proxy, values)
    return proxy


@contextmanager
def evaluated(
    objects: Sequence[Object], values: Sequence[Values] = ()
) -> Iterator[tuple[Depsgraph, list[Object]]]:
    """A graph that holds the objects, with these values each, and what stands for each in it.

    The scene's own lacks what is hidden or excluded, and lists its instances only all together.
    """
    values = values or [{}] * len(objects)
    if not any(values) and all(e.visible_get() and not _may_instance(e) for e in objects):
        yield bpy.context.evaluated_depsgraph_get(), list(objects)
        return
    scene = bpy.data.scenes.new("Shape Style")
    scene.frame_current = bpy.context.scene.frame_current
    proxies, copies = [], []
    try:
        for each, own in zip(objects, values, strict=True):
            proxy = proxy_of(each, own) if own or each.hide_viewport else each
            proxies.append(proxy)
            copies += [proxy] * (proxy != each)
            scene.collection.objects.link(proxy)
            for child in instanced_children(each):
                copies.append(proxy_of(child, {}))
                copies[-1].parent = proxy
                copies[-1].matrix_parent_inverse = child.matrix_parent_inverse
                scene.collection.objects.link(copies[-1])
        scene.view_layers[0].update()
        yield scene.view_layers[0].depsgraph, proxies
    finally:
        bpy.data.batch_remove([scene, *copies])


def _instances(
    depsgraph: Depsgraph, objects: list[Object], left_out: list[Object]
) -> Iterator[tuple[Object, Object, Floats]]:
    """Each one's owner, its evaluated object, which is valid only until the next, and its place."""
    owners = set(filter(_may_instance, objects))
    for each in depsgraph.object_instances if owners else ():
        source = each.object
        owner = (each.parent if each.is_instance else source).original
        own_mesh = not each.is_instance and owner.type == "MESH"
        unseen = source.original != owner and source.original.hide_render
        if source.type != "MESH" or owner not in owners or own_mesh or unseen:
            continue
        matrix = np.array(each.matrix_world, dtype=float)
        if source.original not in left_out and not is_flat(matrix):
            yield owner, source, matrix
