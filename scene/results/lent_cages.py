"""A part from a subdivided exemplar as a cage, which that exemplar's modifier turns into it."""

from dataclasses import dataclass, replace
from statistics import mode

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.assembly.game.linking import size_of
from ...algorithm.geometry.arrays import Bools, Floats, Ints, dots, marked, norms, rows, runs
from ...algorithm.geometry.origins import Loan
from ..convert.cages import followed, probing
from ..convert.layers import Layer, attribute_values, write_layer
from ..convert.meshes import read_data, sound, write_faces
from ..convert.surfaces import Surface, least_of_each, look_up, matches
from ..convert.unsubdividing import Coarse, opposites, unsubdivided
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from .fidelity import Fidelity, spokesmen
from .filling import CREASE, FLAT
from .lenders import EXACT, VERTEX_CREASE, Lender, neighbors_of
from .repainting import SAME_UVS, continued
from .splitting import Patch
from .twins import Twins

SHARP = Layer("sharp_edge", "BOOLEAN", "EDGE")
SMOOTH = np.cos(np.radians(5))
"""Shading normals that are nearer than this are one."""
ROUNDS, STRIDE = 8, 1.3
"""A vertex of a cage pulls the surface only part of its way, so it is moved by more than it
misses, and several times."""


@dataclass(frozen=True, eq=False)
class Marks:
    """A cage's `creases` and `is_sharp` are (n,) for the edges between `ends` (n, 2)."""

    ends: Ints
    creases: Floats
    is_sharp: Bools
    vertex_creases: Floats
    is_flat: Bools

    def write(self, data: bpy.types.Mesh) -> None:
        weights = [len(data.vertices), 1]
        edges = attribute_values(data.attributes[".edge_verts"]).astype(int)
        found = look_up(edges @ weights, self.ends @ weights)
        on_edges = {CREASE: self.creases, SHARP: self.is_sharp}
        layers = {layer: np.append(values, 0)[found] for layer, values in on_edges.items()}
        for layer, values in {
            **layers,
            VERTEX_CREASE: self.vertex_creases,
            FLAT: self.is_flat,
        }.items():
            if values.any() or layer.name in data.attributes:
                write_layer(data, layer, values)


@dataclass(frozen=True, eq=False)
class LentCage:
    """`patch` is in the model's coordinates. The `smoother`, by `session_uid`, has its modifier."""

    patch: Patch
    marks: Marks
    smoother: int


def lending(
    scratch: Scratch, lender: Lender, loan: Loan, twins: Twins, fidelity: Fidelity, had: int
) -> Steps[LentCage | None]:
    """The `loan` is the first twin's, and together they `had` so many triangles. None if they
    are not mostly subdivided, or no cage will do."""
    assert loan.surface and loan.starts is not None
    fine, tags = loan.surface, np.asarray(loan.surface.face_tags)
    cage_faces = np.where(tags >= 0, lender.owners[tags], -1)
    if (cage_faces >= 0).mean() < 0.5:
        return None
    yield BUSY
    traced = np.flatnonzero(cage_faces[fine.corner_faces] >= 0)
    found = matches(rows(loan.starts, traced).astype(float), lender.limits, lender.tolerance)
    controls = np.full(len(fine.vertices), -1)
    controls[fine.corners[traced[found >= 0]]] = found[found >= 0]
    coarse = unsubdivided(fine, cage_faces, controls >= 0)
    patch = yield from _dressing(fine, coarse, twins.patch)
    if patch is None:
        return None
    vertices = np.unique(fine.corners[coarse.corners])
    faces = fine.corner_faces[coarse.corners[patch.mesh.face_starts]]
    smoother = mode(lender.smoothers[cage_faces[cage_faces >= 0]].tolist())
    counts = _triangles(scratch.object(smoother), patch.mesh)
    more = [len(twins.parts) * each - had for each in counts]
    if not fidelity.has_room(max(more)):
        return None
    marks = _marks(lender, patch.mesh, cage_faces[faces], controls[vertices])
    yield BUSY
    start = _warped_controls(lender, loan, traced, controls)[vertices]
    cage, made = _fitted(scratch.object(smoother), patch.mesh, start, marks)
    if not (yield from fidelity.comparing(made, Surface(fine))):
        return None
    fidelity.add(more[0], max(more))
    return LentCage(replace(patch, mesh=cage), marks, smoother)


def _dressing(fine: Mesh, coarse: Coarse, part: Patch) -> Steps[Patch | None]:
    """The cage on the surface, with the look that the part has at its corners. The part lacks any
    of the `fine` faces that a joint buries."""
    cage, look = fine.from_corners(coarse.corners, coarse.sizes), part.mesh
    if not cage.face_count or sound(cage) is not cage:
        return None
    tolerance = EXACT * size_of(fine)
    same = matches(fine.face_centers, look.face_centers, tolerance)
    missing = np.flatnonzero(same < 0)
    nearest = same.copy()
    nearest[missing] = yield from Surface(look).finding_nearest(fine.face_centers[missing])
    shown = replace(fine, face_materials=look.face_materials[nearest], materials=look.materials)
    central = spokesmen(cage, shown, coarse.owners)
    if central is None:
        return None
    central, picked = nearest[central], _nearest_corners(fine, look, nearest)
    is_own = look.face_materials[nearest] == look.face_materials[central][coarse.owners]
    dressed = look.rebuilt(
        cage.vertices, cage.corners, coarse.sizes, central, lambda e: e[picked[coarse.corners]]
    )
    uvs = dict(dressed.uvs)
    for name, values in look.uvs.items():
        # A face has one piece of the map. Where a seam crosses it, the central piece runs on.
        torn = _torn(fine, coarse.owners, values[picked]) | ~is_own | (same < 0)
        anew = marked(coarse.owners[torn & (coarse.owners >= 0)], cage.face_count)
        uvs[name][anew[cage.corner_faces]] = continued(cage, anew, look, central, values)
    return part.remade(replace(dressed, uvs=uvs), picked[coarse.corners])


def _nearest_corners(fine: Mesh, look: Mesh, nearest: Ints) -> Ints:
    """(C,) for each corner, the nearest on its face's `nearest` (F,)."""
    faces = nearest[fine.corner_faces]
    own = np.arange(len(faces)).repeat(look.face_sizes[faces])
    theirs = runs(look.face_starts[faces], look.face_sizes[faces])
    gaps = norms(rows(fine.points, own) - rows(look.points, theirs))
    return theirs[least_of_each(own, gaps, len(faces))]


def _torn(fine: Mesh, owners: Ints, uvs: Floats) -> Bools:
    """(F,) the faces whose `uvs` (C, 2) part from those of another with the same owner."""
    back = opposites(fine)
    within = (back >= 0) & (owners[fine.corner_faces] == owners[fine.corner_faces[back]])
    return fine.any_corner(within & (norms(uvs - rows(uvs, fine.next_corners[back])) > SAME_UVS))


def _marks(lender: Lender, cage: Mesh, cage_faces: Ints, controls: Ints) -> Marks:
    """From the lender's `cage_faces` (F,) and `controls` (V,). What has none must keep its shape,
    as a cut end or a joint's block must."""
    pairs, corners = neighbors_of(cage)
    old, weights = cage_faces[pairs], [len(lender.is_flat), 1]
    creases = np.append(lender.creases, 0)[look_up(old @ weights, lender.neighbors @ weights)]
    back, normals = opposites(cage)[corners], cage.corner_normals
    is_flat = (cage.normals is None) | ((cage_faces >= 0) & lender.is_flat[cage_faces])
    ends = (corners, cage.next_corners[back]), (cage.next_corners[corners], back)
    agreement = np.minimum(*(dots(normals[one], normals[other]) for one, other in ends))
    return Marks(
        cage.corners[np.column_stack([corners, back])],
        np.where(old.min(axis=1) < 0, 1, creases),
        (agreement < SMOOTH) & ~is_flat[pairs].any(axis=1),
        np.append(lender.vertex_creases, 0)[controls],
        is_flat,
    )


def _warped_controls(lender: Lender, loan: Loan, traced: Ints, controls: Ints) -> Floats:
    """(V, 3) for each fine vertex, its control as the faces round it were warped, or itself."""
    assert loan.surface and loan.starts is not None
    fine = loan.surface
    own = traced[controls[fine.corners[traced]] >= 0]
    if not len(own):
        return fine.vertices
    faces = fine.corner_faces[own]
    around = runs(fine.face_starts[faces], fine.face_sizes[faces])
    labels = fine.corners[own].repeat(fine.face_sizes[faces])
    starts = rows(loan.starts, around).astype(float)
    warped = followed(lender.controls[controls], labels, starts, rows(fine.points, around))
    return np.where(controls[:, None] >= 0, warped, fine.vertices)


def _fitted(smoother: Object, goal: Mesh, start: Floats, marks: Marks) -> tuple[Mesh, Mesh]:
    """A cage, begun at the vertices `start`, whose corners end up with the places and UVs of the
    `goal`'s. And what it makes."""
    cage, data = replace(goal, vertices=start, normals=None), bpy.data.meshes.new("Cage")
    try:
        data.vertices.add(len(start))
        write_faces(data, cage)
        marks.write(data)
        with probing(smoother, data) as (depsgraph, probe):
            for turn in range(ROUNDS + 1):
                data.vertices.foreach_set("co", cage.vertices.astype("f4").ravel())
                for name, uvs in cage.uvs.items():
                    write_layer(data, Layer(name, "FLOAT2", "CORNER"), uvs)
                data.update()
                depsgraph.update()
                made = read_data(probe.evaluated_get(depsgraph).data)
                if turn < ROUNDS:
                    cage = _nearer(cage, made, goal)
        return cage, made.bare()
    finally:
        bpy.data.meshes.remove(data)


def _nearer(cage: Mesh, made: Mesh, goal: Mesh) -> Mesh:
    """Subdivision lists the cage's vertices first, and its faces in the cage's order."""
    count = len(cage.vertices)
    kept, base = np.flatnonzero(made.corners < count), cage.corner_faces * count
    kept = kept[look_up(base + cage.corners, base + made.corners[kept])]
    return replace(
        cage,
        vertices=cage.vertices + STRIDE * (goal.vertices - made.vertices[:count]),
        uvs={n: uvs + goal.uvs[n] - made.uvs[n][kept] for n, uvs in cage.uvs.items()},
    )


def _triangles(smoother: Object, cage: Mesh) -> list[int]:
    """What its modifier makes of the cage, in the viewport and in renders."""
    (modifier,) = smoother.modifiers
    levels = modifier.levels * modifier.show_viewport, modifier.render_levels * modifier.show_render
    return [len(cage.corners) * 4**each // 2 if each else cage.triangle_count for each in levels]
