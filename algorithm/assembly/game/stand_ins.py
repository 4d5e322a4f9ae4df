"""Levels of detail and collision hulls, remade for a model that has another look."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats, Ints, dots, norms
from ...geometry.mesh import Mesh, join
from ...geometry.origins import Origins
from . import hulls
from .lightmaps import cleared, is_read, lightmaps_of
from .linking import islands, size_of, welded
from .naming import COLLIDER
from .simplifying import simplified

ROUND = re.compile(r"^(USP|UCP)_", re.I)
CONVEX = re.compile(r"^U(CX|BX|SP|CP)_|-convcolonly", re.I)
BOX_TRIANGLES = 12
"""A level with fewer is a card with a picture on it, which no simplifying can make."""
UNCOVERED = 0.1
"""What lies this far outside all hulls, as a share of the model's size, was meant to."""
SPOTS = 3000


@dataclass(frozen=True, eq=False)
class StandIn:
    """An object at a `level` of `levels_of`. Its `mesh` is in the coordinates of the look."""

    name: str
    level: int
    mesh: Mesh


def remade(stand_ins: Sequence[StandIn], before: Mesh, after: Mesh) -> dict[StandIn, Mesh]:
    """New meshes for those that are stale, now that the look `before` has become `after`.

    The looks' `face_tags` tell their objects apart.
    """
    made: dict[StandIn, Mesh] = {}
    for level in {each.level for each in stand_ins} - {COLLIDER}:
        own = [each for each in stand_ins if each.level == level]
        if sum(each.mesh.triangle_count for each in own) >= BOX_TRIANGLES:
            made |= {it: _with_lightmaps(new, after) for it, new in _at_ratios(own, before, after)}
    if _same_shape(before, after):
        return made
    colliders = [each for each in stand_ins if each.level == COLLIDER]
    convex = [each for each in colliders if _is_convex(each)]
    if concave := [each for each in colliders if each not in convex]:
        bare = replace(
            after.bare(), face_materials=0 * after.face_materials, face_tags=after.face_tags
        )
        for each, mesh in _at_ratios(concave, before, bare):
            made[each] = replace(
                mesh, materials=(each.mesh.materials[each.mesh.face_materials[0]],)
            )
    return made | (_refitted(convex, before, after) if convex else {})


def way_home(mesh: Mesh, look: Mesh, to_root: Floats) -> Floats:
    """(3,) the shift that puts a stand-in's `mesh` on the look. One that is set aside, to be seen,
    is taken to share the root's origin, which lies `to_root` (3,) from its own."""

    def gap(shift: Floats) -> float:
        low, high = mesh.bounds + shift
        return float(np.maximum(low - look.bounds[1], look.bounds[0] - high).max())

    return to_root if gap(0 * to_root) > 0 >= gap(to_root) else 0 * to_root


def traced(mesh: Mesh, old: Mesh) -> Origins:
    """Each corner of a remade `mesh` as the nearest of the `old` one, whose weights it takes."""
    known = np.unique(old.corners, return_index=True)[1]
    known = known[:: len(known) // SPOTS + 1]
    corners = known[_nearest(mesh.vertices, old.points[known])][mesh.corners]
    weights = np.tile([1.0, 0, 0], (len(corners), 1))
    return Origins(
        old.corner_faces[corners[mesh.face_starts]], corners[:, None].repeat(3, 1), weights
    )


def _at_ratios(level: list[StandIn], before: Mesh, after: Mesh) -> list[tuple[StandIn, Mesh]]:
    """Each object of a level stands for the loose parts that it lies nearest to."""
    old, new = (_owners(each, [it.mesh for it in level]) for each in (before, after))
    overall = sum(each.mesh.triangle_count for each in level) / before.triangle_count
    found = []
    for index, each in enumerate(level):
        had, share = (before.face_sizes[old == index] - 2).sum(), after.select(new == index)
        wanted = round(share.triangle_count * (each.mesh.triangle_count / had if had else overall))
        if share.triangle_count > max(wanted, BOX_TRIANGLES):
            share = simplified(share, max(wanted, BOX_TRIANGLES), parts=share.face_tags).mesh
        found.append((each, share))
    return found


def _owners(look: Mesh, level: list[Mesh]) -> Ints:
    """(F,) places in the `level`."""
    if len(level) == 1:
        return np.zeros(look.face_count, dtype=int)
    places = np.arange(len(level)).repeat([each.face_count for each in level])
    points, faces = _spots(join([each.bare() for each in level]))
    nearest, shells = places[faces[_nearest(look.face_centers, points)]], _shells(look)
    votes = np.zeros((shells.max() + 1, len(level)))
    np.add.at(votes, (shells, nearest), look.face_areas + 1e-30)
    return votes.argmax(axis=1)[shells]


def _with_lightmaps(mesh: Mesh, look: Mesh) -> Mesh:
    """Simplifying may have folded some of their faces."""
    every = np.ones(mesh.face_count, dtype=bool)
    for each in lightmaps_of(look) if mesh.face_count else ():
        mesh = cleared(mesh, each.name, every, ~every, is_read(mesh, each.name))[0]
    return mesh


def _refitted(convex: list[StandIn], before: Mesh, after: Mesh) -> dict[StandIn, Mesh]:
    """Each hull takes what has come in the place of what it held."""
    shells = [(each, shell) for each in convex for shell in _separated(each.mesh)]
    old = _spots(before)[0]
    gaps = np.array([hulls.outside(shell, old) for _, shell in shells])
    held = np.where(gaps.min(axis=0) < UNCOVERED * size_of(before), gaps.argmin(axis=0), -1)
    new = np.concatenate([after.used_vertices, _spots(after)[0]])
    holders = held[_nearest(new, old)]
    made: dict[StandIn, list[Mesh]] = {each: [] for each in convex}
    for index, (each, shell) in enumerate(shells):
        if not (holders == index).any():
            made[each].append(shell)
        elif ROUND.search(each.name):
            made[each].append(hulls.rescaled(shell, old[held == index], new[holders == index]))
        else:
            made[each].append(hulls.refitted(shell, new[holders == index]))
    return {each: join(own) for each, own in made.items()}


def _is_convex(collider: StandIn) -> bool:
    return bool(CONVEX.search(collider.name)) or all(
        map(hulls.is_convex, _separated(collider.mesh))
    )


def _separated(mesh: Mesh) -> list[Mesh]:
    shells = _shells(mesh)
    return [mesh.bare().select(shells == each) for each in range(shells.max() + 1)]


def _shells(mesh: Mesh) -> Ints:
    tags = 0 if mesh.face_tags is None else mesh.face_tags[mesh.corner_faces]
    spots = welded(mesh)[mesh.corners] + len(mesh.vertices) * tags
    return islands(mesh, np.unique(spots, return_inverse=True)[1])


def _same_shape(one: Mesh, other: Mesh) -> bool:
    same_box = np.abs(one.bounds - other.bounds).max() < 1e-4 * size_of(one)
    return bool(same_box and np.isclose(one.face_areas.sum(), other.face_areas.sum(), 1e-4, 0))


def _spots(mesh: Mesh) -> tuple[Floats, Ints]:
    """Points (n, 3) all over it, and their faces."""
    random, areas = np.random.default_rng(0), norms(mesh.triangle_vectors) + 1e-30
    chosen = random.choice(len(areas), SPOTS, p=areas / areas.sum())
    shares = random.dirichlet((1, 1, 1), SPOTS)[:, None]
    return (shares @ mesh.vertices[mesh.triangles[chosen]])[:, 0], mesh.triangle_faces[chosen]


def _nearest(points: Floats, known: Floats) -> Ints:
    """(n,) places among a few thousand `known` points."""
    points, known = (each - known.mean(axis=0) for each in (points, known))
    blocks = np.array_split(points, len(points) // 256 + 1)
    halves = dots(known, known) / 2
    return np.concatenate([(halves - each @ known.T).argmin(axis=1) for each in blocks])
