"""Faces that close the open loops of a mesh."""

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from .arrays import TINY, Floats, Ints, rows, runs, unit
from .material import Material
from .mesh import Mesh
from .polygons import tile_rings


def cap_faces(mesh: Mesh, loops: list[Ints]) -> list[Ints]:
    """Corners of faces that fill `loops`: one n-gon each, or triangles round a loop within."""
    if not loops:
        return []
    rings = [loop[::-1] for loop in loops]
    outlines = mesh.from_corners(np.concatenate(rings), np.array([len(ring) for ring in rings]))
    holes = _holes(outlines)
    faces: list[Ints] = []
    for outer in sorted(holes):
        nest = [rings[outer], *(rings[inner] for inner in holes[outer])]
        if len(nest) == 1:
            faces += nest
        else:
            tiles = tile_rings(
                [mesh.vertices[mesh.corners[ring]] for ring in nest], outlines.face_normals[outer]
            )
            faces += list(np.concatenate(nest)[tiles])
    return faces


def _holes(outlines: Mesh) -> dict[int, list[int]]:
    """The outlines that have an area and are no hole, each with the holes in it."""
    low = np.minimum.reduceat(outlines.points, outlines.face_starts)
    high = np.maximum.reduceat(outlines.points, outlines.face_starts)
    normals, areas = outlines.face_normals, outlines.face_areas
    slack = 1e-4 + 0.05 * (high - low).max(axis=1, keepdims=True) * np.abs(normals)
    middles, reaches = (low + high) / 2, ((high - low) / 2 + slack).max(axis=1)
    nearby = cKDTree(middles).query_ball_point(middles, reaches, p=np.inf)
    hosts = np.full(outlines.face_count, -1)
    for outer in np.argsort(-areas):
        if hosts[outer] >= 0 or len(near := np.array(nearby[outer])) == 1:
            continue
        opposed = normals[near] @ normals[outer] < -0.9
        within = (low[near] >= low[outer] - slack[outer]) & (
            high[near] <= high[outer] + slack[outer]
        )
        hosts[near[opposed & within.all(axis=1) & (areas[near] < 0.9999 * areas[outer])]] = outer
    holes: dict[int, list[int]] = {
        outer: [] for outer in np.flatnonzero((hosts < 0) & (areas > TINY))
    }
    for inner in np.flatnonzero(hosts >= 0):
        holes[hosts[inner]].append(inner)
    return holes


def with_caps(mesh: Mesh, faces: list[Ints], material: Material | None = None) -> Mesh:
    """`mesh` followed by flat caps, each with the material and one texel of a face beside it."""
    if not faces:
        return mesh
    picked = np.concatenate(faces)
    sizes = np.array([len(face) for face in faces])
    beside = mesh.corner_faces[[face[0] for face in faces]]
    theirs = runs(mesh.face_starts[beside], mesh.face_sizes[beside])
    neighbors = mesh.bare().select(beside)

    def carry(values: Floats) -> Floats:
        means = neighbors.face_means(rows(values, theirs))
        return np.concatenate([values, np.repeat(means, sizes, axis=0)])

    capped = mesh.rebuilt(
        mesh.vertices,
        np.concatenate([mesh.corners, mesh.corners[picked]]),
        np.concatenate([mesh.face_sizes, sizes]),
        np.concatenate([np.arange(mesh.face_count), beside]),
        carry,
    )
    if mesh.normals is not None:
        flat = unit(mesh.from_corners(picked, sizes).face_vectors)
        capped = replace(capped, normals=np.vstack([mesh.normals, np.repeat(flat, sizes, axis=0)]))
    if material is not None:
        materials = tuple(dict.fromkeys((*mesh.materials, material)))
        slots = np.append(mesh.face_materials, np.full(len(faces), materials.index(material)))
        capped = replace(capped, materials=materials, face_materials=slots)
    return capped
