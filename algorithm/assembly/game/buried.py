"""Faces that a joint hides for good: those inside another part, or flush against it."""

from functools import cache
from itertools import product

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, dots, marked, norms, rows, unit
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...geometry.topology import loose_parts
from ...parts.roles import among
from ...parts.shape import Shape
from ...style.duties import duties_of
from ..assembly import Assembly
from ..finishing.finish import Finished
from ..finishing.tracing import mesh_faces
from .linking import alike

MOVABLE = ("front", "lid", "cushion", "mattress", "loose", "shadow")
"""What they cover shows when they are opened or taken away, and so do their backs."""
FLUSH = 2e-4
"""In a model of unit size, faces this close touch."""
SPACING = 0.004
"""Between the points of a face that are tried."""
MOST_STEPS = 32
# Both sets are their own mirror images, so that twins fare alike, and lie along no usual face.
_DIAGONALS = unit(np.array(list(product((0.53, -0.53), (0.61, -0.61), (0.59, -0.59)))))
_LEANINGS = np.concatenate([1 + 9 * np.eye(3), 1 + 2 * np.eye(3)])
_AXIAL = np.concatenate([unit(_DIAGONALS * each) for each in _LEANINGS])


def buried_faces(made: Finished, assembly: Assembly, locked: Bools) -> Bools:
    """(F,) only where a borrowed part is on one side of the joint: the rest is the artist's."""
    matrix = assembly.target.frame.matrix
    whole = made.mesh.bare().transformed(matrix)
    solid = np.array([each.is_solid for each in whole.materials])[whole.face_materials]
    fast = np.flatnonzero(solid & ~_is_movable(made, assembly))
    borrowed = made.parts[fast] > 0
    if not borrowed.any():
        return np.zeros(whole.face_count, dtype=bool)
    mesh = whole if len(fast) == whole.face_count else whole.select(fast)
    caster, normals = Caster(mesh), mesh.face_normals
    middles, lifts = mesh.face_centers, FLUSH * normals
    covers = _covers(caster, middles + lifts, normals)
    faces = np.flatnonzero((covers >= 0) & (borrowed | borrowed[covers]) & ~locked[fast])
    faces = faces[_is_inside(caster, (middles + lifts)[faces])]
    faces = faces[_is_shut_in(caster, (middles + lifts)[faces], _AXIAL)]
    # A sheet that lies on a part, or a face that is wound the wrong way, shows its back.
    faces = faces[_is_shut_in(caster, (middles - lifts)[faces], _DIAGONALS)]
    owners, points = _spots(mesh, marked(faces, mesh.face_count))
    shells = np.append(loose_parts(mesh), -1)
    above = _covers(caster, points, rows(normals, owners))
    doubted = np.flatnonzero(shells[above] != shells[covers[owners]])
    shown = owners[doubted[~_is_inside(caster, points[doubted])]]
    hidden = marked(np.setdiff1d(faces, shown), mesh.face_count)
    hidden |= _stubs(caster, shells[:-1], hidden, borrowed)
    return marked(fast[_with_twins(mesh, hidden, assembly.target.mirrors)], whole.face_count)


def _stubs(caster: Caster, shells: Ints, hidden: Bools, borrowed: Bools) -> Bools:
    """(F,) the borrowed loose parts that begin in a joint and never come out of it."""
    mesh, count = caster.mesh, shells.max() + 1
    stubs = marked(shells[hidden], count) & ~marked(shells[~borrowed], count)
    lifted = mesh.face_centers + FLUSH * mesh.face_normals
    for direction in (*_DIAGONALS, *_AXIAL):  # One at a time: the first rules out nearly all.
        faces = np.flatnonzero(stubs[shells])
        stubs[shells[faces[~caster.blocked(lifted[faces], direction)]]] = False
    owners, points = _spots(mesh, stubs[shells])
    stubs[shells[owners[~_is_shut_in(caster, points, _DIAGONALS[[0, -1]])]]] = False
    return stubs[shells]


def _with_twins(mesh: Mesh, hidden: Bools, mirrors: tuple[int, ...]) -> Bools:
    """(F,) those whose mirror images are `hidden` too, where they have any."""
    sides = np.where(marked(np.array(mirrors, dtype=int), 3) & (mesh.face_centers < 0), -1, 1)
    folded = np.hstack([mesh.face_centers * sides, 1e-3 * mesh.face_normals * sides])
    twins = alike(folded, 1.37e-4)
    return np.bincount(twins, ~hidden)[twins] == 0


def _is_movable(made: Finished, assembly: Assembly) -> Bools:
    """(F,) by the role of the target's part, or of the element that a piece is."""
    target = assembly.target
    own = _movable_in(target)[mesh_faces(target)[made.origins.faces]]
    own |= marked(target.shadows, target.source.face_count)[made.origins.faces]
    pieces = np.array([False, *(each.element.job in MOVABLE for each in assembly.pieces)])
    return np.where(made.parts == 0, own, pieces[made.parts])


def _movable_in(shape: Shape) -> Bools:
    return among(shape.anatomy.grouping.roles, *MOVABLE)[duties_of(shape).parts]


def _covers(caster: Caster, points: Floats, directions: Floats) -> Ints:
    """(n,) the face that each ray meets first, if it does so from behind, or else -1."""
    hits = caster.cast(points, directions)[1]
    return np.where(dots(rows(caster.mesh.face_normals, hits), directions) > 0, hits, -1)


def _is_inside(caster: Caster, points: Floats) -> Bools:
    """(n,) which points see only surface, and mostly from behind. In a closed cupboard they would
    see fronts."""
    backs = sum(_covers(caster, points, each) >= 0 for each in _DIAGONALS)
    inside = np.asarray(2 * backs >= len(_DIAGONALS))
    doubted = inside & (backs < len(_DIAGONALS))
    inside[doubted] = _is_shut_in(caster, points[doubted], _DIAGONALS)
    return inside


def _is_shut_in(caster: Caster, points: Floats, directions: Floats) -> Bools:
    return np.all([caster.blocked(points, each) for each in directions], axis=0)


def _spots(mesh: Mesh, faces: Bools) -> tuple[Ints, Floats]:
    """Points (n, 3) just above the `faces` (F,) and just within their edges, and whose they are."""
    triangles = np.flatnonzero(faces[mesh.triangle_faces])
    ends = mesh.vertices[mesh.triangles[triangles]]
    longest = norms(ends - ends[:, [1, 2, 0]]).max(axis=1, initial=0)
    steps = 2 ** np.ceil(np.log2((longest / SPACING).clip(1, MOST_STEPS))).astype(int)
    outward = ends - ends.mean(axis=1, keepdims=True)
    ends -= outward * (2 * FLUSH / norms(outward).clip(4 * FLUSH))[..., None]
    ends += FLUSH * unit(mesh.triangle_vectors[triangles])[:, None]
    owners, points = [triangles[:0]], [np.zeros((0, 3))]
    for count in np.unique(steps).tolist():
        shares = _lattice(count)
        owners.append(mesh.triangle_faces[triangles[steps == count]].repeat(len(shares)))
        points.append((shares @ ends[steps == count]).reshape(-1, 3))
    return np.concatenate(owners), np.concatenate(points)


@cache
def _lattice(steps: int) -> Floats:
    """(n, 3) barycentric: so many steps along each edge, and every fourth of them inside."""
    shares = [(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]
    return np.array([e for e in shares if 0 in e or not (e[0] % 4 or e[1] % 4)]) / steps
