"""The colors that materials, textures and color layers give to faces."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Ints, sum_by
from ..geometry.mesh import Mesh
from ..geometry.topology import components, grid_cells, pair_numbers, renumbered

ALIKE = 0.13
"""Colors this close, with their channels' square roots as coordinates, look like one."""
MOST_FINISHES = 10


@dataclass(frozen=True, eq=False)
class Finishes:
    """Per face (F,): a label for its look, one that also tells material slots apart, and whether
    it is see-through or metal, (F, 2) from 0 to 1."""

    looks: Ints
    islands: Ints
    traits: Floats

    @classmethod
    def of(cls, mesh: Mesh) -> "Finishes":
        traits = np.array([(1 - each.color[3], each.metallic) for each in mesh.materials], float)
        colors, traits = face_colors(mesh), traits[mesh.face_materials]
        shades = np.unique(grid_cells(np.sqrt(colors.clip(0)), ALIKE / 4), True, True)
        colors, areas = colors[shades[1]], np.bincount(shades[2], mesh.face_areas)
        looks = np.full(len(areas), MOST_FINISHES)
        for look in range(MOST_FINISHES):
            left = looks == MOST_FINISHES
            looks[left & (color_gaps(colors, colors[(areas * left).argmax()]) < ALIKE)] = look
        looks = looks[shades[2]]
        return cls(looks, looks + (MOST_FINISHES + 1) * mesh.face_materials, traits)


def face_colors(mesh: Mesh) -> Floats:
    """(F, 3) linear, averaged over each UV island so that grain and shading do not count."""
    colors = np.array([material.color[:3] for material in mesh.materials], float)[
        mesh.face_materials
    ]
    if not mesh.colors and all(material.texture is None for material in mesh.materials):
        return colors
    spots = mesh.face_means(mesh.main_uvs) % 1
    for slot, material in enumerate(mesh.materials):
        if material.texture is not None:
            faces, shape = mesh.face_materials == slot, np.array(material.texture.shape[:2])
            rows, columns = np.minimum(spots[faces, ::-1] * shape, shape - 1).astype(int).T
            colors[faces] *= material.texture[rows, columns]
    for layer in list(mesh.colors.values())[:1]:
        colors *= mesh.face_means(layer[:, :3])
    islands = _islands(mesh)
    weights = mesh.face_areas[:, None] + 1e-15
    totals = sum_by(islands, np.hstack([colors * weights, weights]), islands.max() + 1)
    return (totals[:, :3] / totals[:, 3:])[islands]


def uv_vertices(mesh: Mesh) -> Ints:
    """(C,) a label for the corners at one vertex with the same UVs and material."""
    marks = np.column_stack([mesh.main_uvs, mesh.face_materials[mesh.corner_faces]])
    return pair_numbers(mesh.corners, grid_cells(marks, 1e-3))


def _islands(mesh: Mesh) -> Ints:
    """(F,) a label for each UV island."""
    spots = uv_vertices(mesh)
    labels = components(spots.max() + 1, spots, spots[mesh.next_corners])
    return renumbered(labels[spots[mesh.face_starts]])


def color_gaps(colors: Floats, other: Floats) -> Floats:
    return np.linalg.norm(np.sqrt(colors.clip(0)) - np.sqrt(other.clip(0)), axis=-1)
