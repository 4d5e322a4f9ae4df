"""Which of a target's primitives each face of a result belongs to, and which have not changed.

A piece is one surface of one placement. Pieces are numbered in the order in which they are read.
"""

import numpy as np

from ....algorithm import Mesh
from ....algorithm.assembly.game.lightmaps import SPARE
from ....algorithm.geometry.arrays import Bools, Floats, Ints, marked, norms
from ....algorithm.geometry.origins import Origins
from ....algorithm.geometry.topology import loose_parts
from ..slivers import without_area

STILL = 1e-6
"""A move that is only rounding, in the model's diagonals."""
STILL_UV = 1e-4


def owners(mesh: Mesh, nearest: Ints, placements: Ints, face_parts: Ints, whole: bool) -> Ints:
    """(F,) each face's piece, from the `nearest` (F,). `placements` has each piece's.

    A borrowed shell goes to one node, or an animation would tear it; with `whole`, all of a part
    does. Within that node, each of its materials stands in for one piece.
    """
    borrowed = np.flatnonzero(face_parts > 0)
    if not len(borrowed):
        return nearest
    shells = face_parts[borrowed]
    if not whole:
        shells = _pairs(shells, loose_parts(mesh.bare().select(borrowed)))
    near, areas = nearest[borrowed], mesh.face_areas[borrowed] + 1e-30
    inside = placements[near] == _majority(shells, placements[near], areas)
    near = np.where(inside, near, _majority(shells, near, areas * inside))
    found = nearest.copy()
    found[borrowed] = _majority(_pairs(shells, mesh.face_materials[borrowed]), near, areas)
    return found


def untouched(mesh: Mesh, origins: Origins, pieces: Ints, target: Mesh, own: Ints) -> Bools:
    """Which pieces the file holds just as they are in the result.

    `pieces` (F,) are those of the result's faces, and `own` those of the target's.
    """
    count = own.max() + 1
    keys = [
        np.array([it.key or id(it) for it in each.materials], object) for each in (mesh, target)
    ]
    painted = keys[0][mesh.face_materials] != keys[1][target.face_materials[origins.faces]]
    changed = painted | (pieces != own[origins.faces]) | (SPARE in mesh.uvs)
    covered = np.bincount(origins.faces, mesh.face_areas, target.face_count)
    worn = ~np.isclose(covered, target.face_areas, 1e-3, 0) | without_area(target)
    kept = ~(marked(pieces[changed], count) | marked(own[worn], count))
    # Comparing corners is slow, and a new finish seldom leaves a piece to compare.
    return kept & ~marked(pieces[_moved(mesh, origins, target)], count) if kept.any() else kept


def _moved(mesh: Mesh, origins: Origins, target: Mesh) -> Bools:
    """(F,) the faces that are not where they were, in space or in a UV map."""
    size = norms(np.ptp(target.bounds, axis=0))
    moved = norms(mesh.points - origins.blend(target.points)) > STILL * size
    for name in target.uvs.keys() & mesh.uvs.keys():
        moved |= norms(mesh.uvs[name] - origins.blend(target.uvs[name])) > STILL_UV
    return mesh.any_corner(moved)


def _pairs(one: Ints, other: Ints) -> Ints:
    return np.unique(one * (other.max() + 1) + other, return_inverse=True)[1]


def _majority(groups: Ints, labels: Ints, weights: Floats) -> Ints:
    """(n,) for each item, the label that weighs most in its group."""
    pairs = _pairs(groups, labels)
    order = np.argsort(np.bincount(pairs, weights)[pairs], kind="stable")
    heaviest = np.zeros(groups.max() + 1, dtype=int)
    np.maximum.at(heaviest, groups[order], np.arange(len(order)))
    return labels[order[heaviest[groups]]]
