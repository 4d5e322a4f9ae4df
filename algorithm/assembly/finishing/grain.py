"""Warp a mesh so that its tiling textures keep their scale, as if cut from a larger board."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ...analysis.colors import uv_vertices
from ...geometry.arrays import TINY, Bools, Floats, unit
from ...geometry.material import Material
from ...geometry.mesh import Mesh
from ..assembly import warped
from ..warps.basic import Warp

_REST = "\0rest"
"""A passing color layer: it takes each corner's first position through every cut and mirror."""


def warped_with_grain(
    mesh: Mesh, warps: tuple[Warp, ...], tiling: list[Material], scale: float = 1.0
) -> Mesh:
    """`mesh` after `warps`, with the textures of `tiling` materials evenly `scale` times as large.

    Baked textures and atlases keep their UVs, as do all maps but the main one.
    """
    if not (warps and tiling and mesh.uvs):
        return warped(mesh, warps)
    marked = warped(replace(mesh, colors={**mesh.colors, _REST: scale * mesh.points}), warps)
    result = replace(marked, colors={n: c for n, c in marked.colors.items() if n != _REST})
    faces = np.array([each in tiling for each in result.materials])[result.face_materials]
    if not faces.any():
        return result
    uvs = _relaxed(result, marked.colors[_REST], faces)
    return replace(result, uvs={**result.uvs, next(iter(result.uvs)): uvs})


def _relaxed(mesh: Mesh, rest: Floats, faces: Bools) -> Floats:
    """(C, 2) UVs whose steps along the edges of `faces` are nearest to what they were at `rest`."""
    corners = mesh.triangle_corners[faces[mesh.triangle_faces]]
    old, new, steps = (
        values[corners[:, 1:]] - values[corners[:, :1]]
        for values in (rest, mesh.points, mesh.main_uvs)
    )
    # Each triangle is laid flat and turned to lie as it did, where the old gradient applies.
    old_flat, new_flat = _flattened(old), _flattened(new)
    turn = np.diff(new_flat[:, ::-1] * old_flat.conj()).conj() * -1j
    new_flat *= turn / np.abs(turn).clip(TINY)
    area = (old_flat[:, :1].conj() * old_flat[:, 1:]).imag
    shares = (new_flat.conj() * old_flat[:, 1:]).imag, (old_flat[:, :1].conj() * new_flat).imag
    wanted = np.stack(shares, axis=2) / area.clip(TINY)[:, None] @ steps
    wanted = np.where(area[:, None] > TINY, wanted, steps)
    wanted = np.concatenate([wanted, wanted[:, 1:] - wanted[:, :1]], axis=1).reshape(-1, 2)

    spots = uv_vertices(mesh)
    starts, ends = spots[corners[:, [0, 0, 1]]].ravel(), spots[corners[:, [1, 2, 2]]].ravel()
    before = np.zeros((spots.max() + 1, 2))
    before[spots] = mesh.main_uvs
    rows = np.tile(np.arange(len(starts)), 2)
    edges = sparse.csr_matrix(
        (np.repeat([-1.0, 1.0], len(starts)), (rows, np.append(starts, ends))),
        (len(starts), len(before)),
    )
    system = (edges.T @ edges + 1e-9 * sparse.identity(len(before))).tocsc()
    shifts = splu(system, "MMD_AT_PLUS_A").solve(edges.T @ (wanted - edges @ before))
    return mesh.main_uvs + shifts[spots]


def _flattened(sides: Floats) -> np.ndarray:
    """(T, 2) two sides (T, 2, 3) of each triangle as complex numbers, the first one real."""
    along = unit(sides[:, :1])
    return (sides * along).sum(axis=2) + 1j * np.linalg.norm(np.cross(along, sides), axis=2)
