"""Tell a texture that repeats, and means the same under any UVs, from one baked for its model."""

import numpy as np

from ..analysis.colors import ALIKE, color_gaps
from ..geometry.arrays import norms
from ..geometry.material import REPEATING, Map, Material
from ..geometry.mesh import Mesh
from .texels import maps_of, uvs_of

LEAST_CROSSING = 0.15
"""The share of a material's area on faces that run off its image. An unwrapped model has none."""
MARGIN = 0.02


def tiling_materials(mesh: Mesh) -> list[Material]:
    return [material for slot, material in enumerate(mesh.materials) if tiles(mesh, slot)]


def tiles(mesh: Mesh, slot: int) -> bool:
    """Whether a material has images, and all of them repeat."""
    material = mesh.materials[slot]
    maps = maps_of(material).values()
    return bool(maps) and _is_even(material) and all(_repeats(mesh, slot, each) for each in maps)


def _repeats(mesh: Mesh, slot: int, image: Map) -> bool:
    own = mesh.face_materials[mesh.triangle_faces] == slot
    if REPEATING not in image.tiles or not own.any():
        return False
    places = uvs_of(mesh, image)[mesh.triangle_corners[own]]
    first, last = np.floor(places.min(axis=1) + MARGIN), np.floor(places.max(axis=1) - MARGIN)
    areas = norms(mesh.triangle_vectors[own])
    # Small faces seldom cross an edge, but then they lie in more squares than mirrored islands do.
    squares = len(np.unique(np.floor(places.mean(axis=1)) @ (1, 1e4)))
    return bool(areas @ (last > first).any(axis=1) > LEAST_CROSSING * areas.sum() or squares > 4)


def _is_even(material: Material) -> bool:
    """An atlas or a trim sheet is not."""
    texture = material.texture
    if texture is None:
        return True
    rows = np.array_split(texture, min(4, len(texture)))
    blocks = [b.mean(axis=(0, 1)) for r in rows for b in np.array_split(r, min(4, r.shape[1]), 1)]
    return bool(color_gaps(np.array(blocks), texture.mean(axis=(0, 1))).max() < 1.5 * ALIKE)
