"""The cages of a subdivided exemplar, as they are just before their Subdivision Surface."""

from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.assembly.game.linking import size_of
from ...algorithm.geometry.arrays import Bools, Floats, Ints
from ..convert.cages import traced
from ..convert.evaluation import evaluated, proxy_of
from ..convert.layers import Layer, attribute_values
from ..convert.meshes import read_data
from ..convert.modifiers import OFF, subdivision_of
from ..convert.surfaces import matches
from ..convert.unsubdividing import opposites
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from ..models.reading import Model
from .copying import copy_modifier
from .filling import CREASE, FLAT
from .transaction import Changes

VERTEX_CREASE = Layer("crease_vert", "FLOAT", "POINT")
EXACT = 1e-5
"""Of the exemplar's size: what single precision leaves of one place."""


@dataclass(frozen=True, eq=False)
class Lender:
    """The cages of all its subdivided objects together, in the model's coordinates.

    `owners` are the cage's face for each of the model's, or -1. The cage's vertices `controls`
    (V, 3) end up at `limits` (V, 3), give or take `tolerance`. `neighbors` (E, 2) are the faces on
    either side of its edges, both ways round, and `creases` (E,) those edges'. `is_flat` and
    `smoothers` are (F,); those are objects, by `session_uid`, that have only the face's modifier.
    """

    owners: Ints
    controls: Floats
    limits: Floats
    vertex_creases: Floats
    neighbors: Ints
    creases: Floats
    is_flat: Bools
    smoothers: Ints
    tolerance: float


def reading_lender(scratch: Scratch, exemplar: Model) -> Steps[Lender | None]:
    """None if none of its faces is found to come from a cage."""
    found: list[Lender] = []
    tagged = enumerate(exemplar.objects() or ())
    for tag in [tag for tag, each in tagged if exemplar.placed[tag] and subdivision_of(each)]:
        yield BUSY
        if (members := exemplar.objects()) and subdivision_of(members[tag]):
            found += filter(None, [_of_object(scratch, exemplar, members[tag], tag, found)])
    if not found:
        return None
    lists = "controls", "limits", "vertex_creases", "neighbors", "creases", "is_flat", "smoothers"
    joined = {name: np.concatenate([getattr(each, name) for each in found]) for name in lists}
    return replace(found[0], owners=np.max([each.owners for each in found], axis=0), **joined)


def _of_object(
    scratch: Scratch, exemplar: Model, member: Object, tag: int, earlier: list[Lender]
) -> Lender | None:
    """Its faces are numbered on from those of the `earlier` objects."""
    smoother, first = _smoother(scratch, member), sum(len(each.is_flat) for each in earlier)
    data, made = smoother.data, traced(smoother, smoother.data)
    if made is None:
        return None
    cage, (fine, sources), whole = read_data(data), made, exemplar.mesh
    matrix, tolerance = exemplar.upright @ exemplar.matrices[tag], EXACT * size_of(whole)
    controls, fine = cage.bare().transformed(matrix).vertices, fine.transformed(matrix)
    owners, own = np.full(whole.face_count, -1), whole.face_tags == tag
    alike = matches(whole.face_centers[own], fine.face_centers, tolerance)
    owners[own] = np.where(alike >= 0, first + sources[alike], -1)
    neighbors, corners = neighbors_of(cage)
    edges = attribute_values(data.attributes[".corner_edge"])[corners, 0]
    return Lender(
        owners,
        controls,
        fine.vertices[: len(controls)],  # Subdivision lists the cage's vertices first.
        _values(data, VERTEX_CREASE, len(controls)),
        first + neighbors,
        _values(data, CREASE, len(data.edges))[edges],
        _values(data, FLAT, cage.face_count) > 0,
        np.full(cage.face_count, smoother.session_uid),
        tolerance,
    )


def neighbors_of(mesh: Mesh) -> tuple[Ints, Ints]:
    """(E, 2) the faces on both sides of each inner edge, and (E,) the first one's corner."""
    back = opposites(mesh)
    corners = np.flatnonzero(back >= 0)
    return mesh.corner_faces[np.column_stack([corners, back[corners]])], corners


def _smoother(scratch: Scratch, member: Object) -> Object:
    """An object with the member's Subdivision Surface alone, on what its other modifiers make."""
    modifier = subdivision_of(member)
    assert modifier
    proxy = proxy_of(member, {modifier.name: OFF})
    scratch.add(proxy)
    with evaluated([proxy]) as (depsgraph, _):
        data = bpy.data.meshes.new_from_object(proxy.evaluated_get(depsgraph))
    smoother = bpy.data.objects.new("Smoother", data)
    scratch.add(smoother)
    copy_modifier(Changes(), modifier, smoother)
    return smoother


def _values(data: bpy.types.Mesh, layer: Layer, count: int) -> Floats:
    attribute = data.attributes.get(layer.name)
    return attribute_values(attribute)[:, 0].astype(float) if attribute else np.zeros(count)
