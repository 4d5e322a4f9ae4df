"""The last steps of modelling: all quads, and UVs for textures that tile."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, Ints, dots
from ..geometry.material import Material
from ..geometry.mesh import Mesh
from .textures import Tiling

LEANING = np.array([1.02, 1.0, 1.04])
"""Gives a square or a disc a long way."""


def dressed(mesh: Mesh, swaps: Mapping[Material, Material] | None = None) -> Mesh:
    """A model made with `modelling`, perhaps with other materials in place of some of its own."""
    materials = tuple((swaps or {}).get(each, each) for each in mesh.materials)
    widths = np.array([each.width if isinstance(each, Tiling) else 1.0 for each in materials])
    uvs, parts = np.zeros((len(mesh.corners), 2)), _parts(mesh)[mesh.corner_faces]
    points, normals = mesh.points, mesh.face_normals[mesh.corner_faces]
    for part in range(parts.max() + 1):
        own = parts == part
        # Each part is cut from another place in the board.
        uvs[own] = _unwrapped(points[own], normals[own]) + part * np.array([0.62, 0.27]) % 1
    uvs /= widths[mesh.face_materials[mesh.corner_faces], None]
    return _in_quads(replace(mesh, materials=materials, uvs={"UVMap": uvs}))


def _parts(mesh: Mesh) -> Ints:
    """(F,) each face's loft. A new one begins at a face whose vertices are all new."""
    lowest = np.minimum.reduceat(mesh.corners, mesh.face_starts)
    reached = np.maximum.accumulate(np.maximum.reduceat(mesh.corners, mesh.face_starts))
    return np.r_[0, np.cumsum(lowest[1:] > reached[:-1])]


def _unwrapped(points: Floats, normals: Floats) -> Floats:
    """(n, 2) as seen from the nearest side of the part's own box, with U the long way."""
    axes = np.linalg.eigh(np.cov((points * LEANING).T))[1].T[::-1]
    facing = np.abs(normals @ axes.T).argmax(axis=1)
    along, across = axes[np.array([1, 0, 0])[facing]], axes[np.array([2, 2, 1])[facing]]
    return np.stack([dots(points, along), dots(points, across)], axis=1)


def _in_quads(mesh: Mesh) -> Mesh:
    """The ends of lofts, which have an even number of sides, become ladders of quads."""
    rungs = mesh.face_sizes // 2 - 1
    faces = np.repeat(np.arange(mesh.face_count), rungs)
    rung = np.concatenate([np.arange(each) for each in rungs])
    last = mesh.face_sizes[faces] - 1
    quads = np.stack([rung, rung + 1, last - rung - 1, last - rung], axis=1)
    return mesh.from_corners(
        (quads + mesh.face_starts[faces, None]).ravel(), np.full(len(faces), 4)
    )
