"""A part from a subdivided exemplar as a cage, which that exemplar's modifier turns into it."""

from dataclasses import dataclass, replace
from statistics import mode

import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.assembly.game.linking import size_of
from ...algorithm.geometry.arrays import Bools, Floats, Ints, dots, marked, norms, rows, runs
from ...algorithm.geometry.origins import Loan
from ..convert.cages import followed
from ..convert.meshes import sound
from ..convert.surfaces import Surface, least_of_each, look_up, matches
from ..convert.unsubdividing import Coarse, opposites, unsubdivided
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from .fidelity import Fidelity, spokesmen
from .fitting import Marks, fitting
from .lenders import EXACT, Lender, neighbors_of
from .repainting import SAME_UVS, continued
from .splitting import Patch
from .twins import Twins

KINKED = 0.15
"""Of a part's points. A stretch leaves kinks in a fine surface, which a cage evens out."""
SMOOTH = np.cos(np.radians(5))
"""Shading normals that are nearer than this are one."""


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
    assert loan.surface
    fine, tags = loan.surface, np.asarray(loan.surface.face_tags)
    cage_faces = np.where(tags >= 0, lender.owners[tags], -1)
    if (cage_faces >= 0).mean() < 0.5:
        return None
    smoother = mode(lender.smoothers[cage_faces[cage_faces >= 0]].tolist())
    yield BUSY
    controls, starts = _warped_controls(lender, loan, cage_faces)
    coarse = unsubdivided(fine, cage_faces, controls >= 0)
    same = matches(fine.face_centers, twins.patch.mesh.face_centers, EXACT * size_of(fine))
    if not (patch := (yield from _dressing(fine, coarse, twins.patch, same))):
        return None
    more = [len(twins.parts) * e - had for e in _triangles(scratch.object(smoother), patch.mesh)]
    if not fidelity.has_room(max(more)):
        return None
    vertices = np.unique(fine.corners[coarse.corners])
    faces, wanted = fine.corner_faces[coarse.corners[patch.mesh.face_starts]], Surface(fine)
    start = starts[vertices]
    marks = _marks(lender, patch.mesh, cage_faces[faces], controls[vertices], same[faces] < 0)
    # To slide the artist's loops along the surface is the second best.
    for sliding in (marks.is_creased, np.ones(len(vertices), dtype=bool)):
        cage, made = yield from fitting(scratch, smoother, patch.mesh, start, marks, sliding)
        if (yield from fidelity.comparing(made, wanted, strays=KINKED)):
            fidelity.add(more[0], max(more))
            return LentCage(replace(patch, mesh=cage), marks, smoother)
    return None


def _dressing(fine: Mesh, coarse: Coarse, part: Patch, same: Ints) -> Steps[Patch | None]:
    """The cage on the surface, with the look that the part has at its corners. The `fine` faces
    are the `same` (F,) as the part's, or -1 where a joint buries them."""
    cage, look = fine.from_corners(coarse.corners, coarse.sizes), part.mesh
    if not cage.face_count or sound(cage) is not cage:
        return None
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


def _marks(lender: Lender, cage: Mesh, cage_faces: Ints, controls: Ints, buried: Bools) -> Marks:
    """From the lender's `cage_faces` (F,) and `controls` (V,). What has none must keep its shape,
    as a cut end or a joint's block must. Faces that are `buried` (F,) have no shading to go by."""
    pairs, corners = neighbors_of(cage)
    old, weights = cage_faces[pairs], [len(lender.is_flat), 1]
    creases = np.append(lender.creases, 0)[look_up(old @ weights, lender.neighbors @ weights)]
    back, normals = opposites(cage)[corners], cage.corner_normals
    is_flat = (cage.normals is None) | ((cage_faces >= 0) & lender.is_flat[cage_faces])
    ends = (corners, cage.next_corners[back]), (cage.next_corners[corners], back)
    agreement = np.minimum(*(dots(normals[one], normals[other]) for one, other in ends))
    creases = np.where(old.min(axis=1) < 0, 1, creases)
    is_sharp = np.where(buried[pairs].any(axis=1), creases == 1, agreement < SMOOTH)
    return Marks(
        cage.corners[np.column_stack([corners, back])],
        creases,
        is_sharp & ~is_flat[pairs].any(axis=1),
        np.append(lender.vertex_creases, 0)[controls],
        is_flat,
    )


def _warped_controls(lender: Lender, loan: Loan, cage_faces: Ints) -> tuple[Ints, Floats]:
    """For each fine vertex, the vertex of the lender's cage that it is (V,), or -1; and where that
    is (V, 3) when it is warped as the faces round it were. Any other stays where it is."""
    assert loan.surface and loan.starts is not None
    fine = loan.surface
    traced = np.flatnonzero(cage_faces[fine.corner_faces] >= 0)
    found = matches(rows(loan.starts, traced).astype(float), lender.limits, lender.tolerance)
    own, controls = traced[found >= 0], np.full(len(fine.vertices), -1)
    controls[fine.corners[own]] = found[found >= 0]
    faces = fine.corner_faces[own]
    around = runs(fine.face_starts[faces], fine.face_sizes[faces])
    labels = fine.corners[own].repeat(fine.face_sizes[faces])
    starts = rows(loan.starts, around).astype(float)
    warped = followed(lender.controls[controls], labels, starts, rows(fine.points, around))
    return controls, np.where(controls[:, None] >= 0, warped, fine.vertices)


def _triangles(smoother: Object, cage: Mesh) -> list[int]:
    """What its modifier makes of the cage, in the viewport and in renders."""
    (modifier,) = smoother.modifiers
    levels = modifier.levels * modifier.show_viewport, modifier.render_levels * modifier.show_render
    return [len(cage.corners) * 4**each // 2 if each else cage.triangle_count for each in levels]
