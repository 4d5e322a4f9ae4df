"""Cuts the worker's edge loops into Blender's meshes. BMesh carries all their layers along."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import bpy

# isort: split
import bmesh  # As a Python module, `bpy` must come first.
import numpy as np
from bmesh.types import BMesh, BMFace, BMVert

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats, Ints
from ...algorithm.pipeline.slider_results import Loops
from ..convert.layers import attribute_values
from ..convert.meshes import as_tuples
from ..convert.transforms import moved
from .models import Member, Subject

NORMALS = "shape_style_normals"
"""A passing attribute, for custom normals as Blender stores them cannot be blended."""


@dataclass(frozen=True, eq=False)
class Cuts:
    """One member's share of the loops.

    `vertices` are the numbers among the sliders' of all that it will have, its own first. Each of
    the n new ones has a place in `points` (n, 3), and a face in `homes` (n,). If it is on an edge,
    it is `shares` (n,) of the way between the `ends` (n, 2), which are otherwise -1.
    `pieces` are the new faces, and `parents` what each is cut from.
    """

    vertices: Ints
    points: Floats
    homes: Ints
    ends: Ints
    shares: Floats
    pieces: Sequence[Ints]
    parents: Ints


def cuts_of(subject: Subject, loops: Loops) -> Iterator[Cuts]:
    """For each member."""
    whole, first_vertex, first_face = subject.geometry, 0, 0
    assert isinstance(whole, Mesh)
    for member in subject.members:
        yield _share(member, loops, whole, first_vertex, first_face)
        first_vertex += len(member.mesh.vertices)
        first_face += member.mesh.face_count


def _share(member: Member, loops: Loops, whole: Mesh, first_vertex: int, first_face: int) -> Cuts:
    mesh, parents = loops.mesh, loops.origins.faces - first_face
    own = (parents >= 0) & (parents < member.mesh.face_count)
    corners = np.flatnonzero(own[mesh.corner_faces] & (mesh.corners >= len(whole.vertices)))
    added, firsts = np.unique(mesh.corners[corners], return_index=True)
    corners = corners[firsts]
    (one, other, _), weights = loops.origins.corners[corners].T, loops.origins.weights[corners]
    beside = (whole.next_corners[one] == other) | (whole.next_corners[other] == one)
    ends = whole.corners[np.c_[one, other]] - first_vertex
    shares = np.where(ends[:, 0] < ends[:, 1], weights[:, 1], weights[:, 0])
    ends = np.where((beside & (weights[:, 2] == 0))[:, None], np.sort(ends, axis=1), -1)

    vertices = np.r_[first_vertex + np.arange(len(member.mesh.vertices)), added]
    local = moved(mesh, np.linalg.inv(member.matrix))  # A mirror turns the faces round.
    split = np.flatnonzero(own & (np.bincount(loops.origins.faces)[loops.origins.faces] > 1))
    numbers, starts = np.searchsorted(vertices, local.corners), mesh.face_starts
    pieces = [numbers[starts[each] : starts[each] + mesh.face_sizes[each]] for each in split]
    homes = parents[mesh.corner_faces[corners]]
    return Cuts(vertices, local.vertices[added], homes, ends, shares, pieces, parents[split])


def cut(data: bpy.types.Mesh, cuts: Cuts) -> None:
    if not len(cuts.points):
        return
    if has_normals := data.has_custom_normals:
        normals = np.zeros(3 * len(data.loops), dtype=np.float32)
        data.corner_normals.foreach_get("vector", normals)
        data.attributes.new(NORMALS, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals)
    edited = bmesh.new()
    try:
        edited.from_mesh(data)
        edited.normal_update()  # Layers are blended in each face's plane.
        faces, vertices = list(edited.faces), dict(enumerate(edited.verts))
        _add_vertices(edited, cuts, faces, vertices)
        _replace_faces(edited, cuts, faces, vertices)
        edited.verts.sort(key={each: number for number, each in vertices.items()}.get)
        edited.to_mesh(data)
    finally:
        edited.free()
    if has_normals:
        normals = attribute_values(data.attributes[NORMALS])
        data.attributes.remove(data.attributes[NORMALS])
        data.normals_split_custom_set(as_tuples(normals))


def _add_vertices(
    edited: BMesh, cuts: Cuts, faces: Sequence[BMFace], vertices: dict[int, BMVert]
) -> None:
    first, on_edge = len(vertices), cuts.ends[:, 0] >= 0
    for index in np.flatnonzero(~on_edge):
        vertices[first + index] = inner = edited.verts.new(cuts.points[index])
        inner.copy_from_face_interp(faces[cuts.homes[index]])
    order = np.lexsort((cuts.shares, *cuts.ends.T))
    for (one, other), along in groupby(order[on_edge[order]], lambda at: tuple(cuts.ends[at])):
        start, end, passed = vertices[one], vertices[other], 0.0
        for index in along:
            share = (cuts.shares[index] - passed) / (1 - passed)
            _, start = bmesh.utils.edge_split(edited.edges.get((start, end)), start, share)
            vertices[first + index], passed = start, cuts.shares[index]


def _replace_faces(
    edited: BMesh, cuts: Cuts, faces: Sequence[BMFace], vertices: dict[int, BMVert]
) -> None:
    for piece, parent in zip(cuts.pieces, cuts.parents, strict=True):
        ring = [vertices[each] for each in dict.fromkeys(piece.tolist())]
        if len(ring) > 2 and not edited.faces.get(ring):  # Blender takes no face twice.
            edited.faces.new(ring, faces[parent]).copy_from_face_interp(faces[parent], False)
    for parent in np.unique(cuts.parents):
        edited.faces.remove(faces[parent])
