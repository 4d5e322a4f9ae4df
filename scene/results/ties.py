"""What hangs on a model's vertices by their numbers: children, and Hook modifiers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix
from mathutils.kdtree import KDTree

from ...algorithm.geometry.arrays import Floats
from ..convert.evaluation import evaluated
from ..convert.meshes import positions
from .records import ShapeStyleVersion
from .transaction import Changes


@contextmanager
def retying(changes: Changes, version: ShapeStyleVersion) -> Iterator[None]:
    """Round an exchange. Each tie goes to the nearest vertices, and later back to its own."""
    model = version.model
    children = [e for e in model.children if e.parent_type.startswith("VERTEX") and not e.library]
    hooks = {e.name: e.vertex_indices[:] for e in model.modifiers if e.type == "HOOK"}
    hooks = {name: vertices for name, vertices in hooks.items() if vertices}
    if not (children or hooks or version.hooks):
        yield
        return
    points, frames = _points(model), {each: _frame(each) for each in children}
    yield
    for child, frame in frames.items():
        _retie(changes, version, child, points, frame)
    known = json.loads(version.hooks or "{}")
    for each in (each for each in version.model.modifiers if each.name in hooks | known):
        had = hooks.get(each.name, ())
        wanted = known.get(each.name) or _hooked(points, had, _points(version.model))
        changes.on_undo(partial(each.vertex_indices_set, had))
        each.vertex_indices_set(wanted)
    changes.set(version, hooks=json.dumps(hooks))


def _retie(
    changes: Changes, version: ShapeStyleVersion, child: Object, points: Floats, frame: Matrix
) -> None:
    tie = next((each for each in version.ties if each.child == child), None)
    tie = tie or changes.add(version, "ties", child=child)
    before = _state(child)
    changes.note(child, "matrix_parent_inverse")
    if tie.worn == before:
        vertices, inverse = json.loads(tie.held)
        changes.set(child, parent_vertices=vertices, matrix_parent_inverse=Matrix(inverse))
    else:
        inverse = child.matrix_parent_inverse.copy()
        changes.set(child, parent_vertices=_nearest(points, child, _points(version.model)))
        changes.set(child, matrix_parent_inverse=_frame(child).inverted_safe() @ frame @ inverse)
    changes.set(tie, worn=_state(child), held=before)


def _state(child: Object) -> str:
    return json.dumps([child.parent_vertices[:], np.array(child.matrix_parent_inverse).tolist()])


def _points(model: Object) -> Floats:
    return positions(model.data.vertices) if model.type == "MESH" else np.zeros((0, 3))


def _nearest(old: Floats, child: Object, new: Floats) -> list[int]:
    """Three at different places, so that they still span a triangle."""
    if max(child.parent_vertices) >= len(old) or not len(new):
        return [0, 1, 2]
    found: list[int] = []
    taken = np.zeros(len(new), dtype=bool)
    for point in old[child.parent_vertices[:],]:
        found.append(int(np.where(taken, np.inf, np.linalg.norm(new - point, axis=1)).argmin()))
        taken |= (new == new[found[-1]]).all(axis=1)
    return found


def _hooked(old: Floats, vertices: Any, new: Floats) -> list[int]:
    tree, held = KDTree(len(old)), set(vertices)
    for index, point in enumerate(old.tolist()):
        tree.insert(point, index)
    tree.balance()
    return [index for index, point in enumerate(new.tolist()) if tree.find(point)[1] in held]


def _frame(child: Object) -> Matrix:
    """Where its parent's vertices are. Only Blender can say, after all that deforms them."""
    probe = bpy.data.objects.new("Probe", None)
    try:
        probe.parent, probe.parent_type = child.parent, child.parent_type
        probe.parent_vertices = child.parent_vertices
        with evaluated([probe]) as (depsgraph, _):
            return probe.evaluated_get(depsgraph).matrix_world.copy()
    finally:
        bpy.data.objects.remove(probe)
