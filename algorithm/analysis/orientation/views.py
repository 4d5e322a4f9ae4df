"""What a model looks like from its six sides, as a short list of numbers."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, box_of, rows
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...geometry.sampling import sample
from .heading import QUARTER, about_z

PIXELS = 24
SAMPLES = 4096
# Thin slices at both ends, where a model meets the floor or the ceiling.
SLICES = np.array([0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98])


def unit_sized(mesh: Mesh, turn: Floats) -> tuple[Mesh, Floats]:
    """The mesh after a (3, 3) turn, its box of diagonal one standing on the origin; the (4, 4)."""
    matrix = unit_sizing(mesh, turn)
    return mesh.transformed(matrix), matrix


def unit_sizing(mesh: Mesh, turn: Floats) -> Floats:
    """(4, 4) the matrix of `unit_sized`."""
    low, high = box_of(mesh.used_vertices.dot(turn.T))
    matrix = np.eye(4)
    matrix[:3] = np.c_[turn, -np.r_[(low + high)[:2] / 2, low[2]]] / np.linalg.norm(high - low)
    return matrix


@dataclass(frozen=True, eq=False)
class Views:
    """Pictures that fill the model's box. Each is (3, PIXELS, PIXELS): whether a ray hit, how deep
    into the box (1 for a miss), and how squarely.

    sides: front, right, back and left, indexed by (left to right, upward). ends: top and bottom,
    indexed by (x, y). reaches: (4, slices) how far each level reaches toward each side, -1 to 1.
    """

    size: Floats
    sides: Floats
    ends: Floats
    reaches: Floats

    def turned(self, quarters: int) -> "Views":
        """The views of the model after counter-clockwise quarter turns."""
        return Views(
            self.size[[1, 0, 2]] if quarters % 2 else self.size,
            np.roll(self.sides, quarters, axis=0),
            np.rot90(self.ends, quarters, axes=(2, 3)),
            np.roll(self.reaches, quarters, axis=0),
        )


def look_at(mesh: Mesh) -> Views:
    """The views of a mesh that is near unit size."""
    middle, size = mesh.bounds.mean(axis=0), np.maximum(np.ptp(mesh.bounds, axis=0), 1e-3)
    caster = Caster(mesh.select(_in_sight(mesh, (mesh.vertices - middle) / size)))
    x, y, z = np.eye(3)
    turns = [about_z(quarters * QUARTER) for quarters in range(4)]
    cameras = [(turn @ x, z, turn @ y) for turn in turns] + [(x, y, -z), (x, y, z)]
    pictures = np.array([_picture(caster, middle, size, *camera) for camera in cameras])
    points = np.concatenate([sample(mesh, SAMPLES).points, mesh.used_vertices])
    return Views(size, pictures[:4], pictures[4:], _reaches((points - middle) / size * 2))


def _in_sight(mesh: Mesh, placed: Floats) -> Bools:
    """(F,) the faces that a pixel's ray may hit, and one at least: few, in a dense mesh.

    `placed` (V, 3) are the vertices in a box from -0.5 to 0.5.
    """
    spans = np.zeros(mesh.face_count, dtype=int)
    for column in placed.T * PIXELS + 0.5:
        low, high = (np.floor(column + slack)[mesh.corners] for slack in (-1e-3, 1e-3))
        spans += mesh.any_corner(low != high[mesh.next_corners])
    spans[0] = 3
    return spans >= 2


def _picture(
    caster: Caster, middle: Floats, size: Floats, across: Floats, along: Floats, ray: Floats
) -> Floats:
    steps = (np.arange(PIXELS) + 0.5) / PIXELS - 0.5
    grid = steps[:, None, None] * across + steps[None, :, None] * along - ray
    distances, faces = caster.cast(grid.reshape(-1, 3) * size + middle, ray)
    hit = faces >= 0
    depths = np.clip(distances / abs(size @ ray) - 0.5, 0, 1)
    squarely = hit * np.abs(caster.mesh.face_normals[faces] @ ray)
    return np.stack([hit, depths, squarely]).reshape(3, PIXELS, PIXELS)


def _reaches(points: Floats) -> Floats:
    levels = np.searchsorted(SLICES * 2 - 1, points[:, 2])
    reaches = np.zeros((4, len(SLICES) + 1))
    for level in np.flatnonzero(np.bincount(levels)):
        low, high = box_of(rows(points, levels == level))
        reaches[:, level] = -low[1], high[0], high[1], -low[0]
    return reaches


def describe(views: Views) -> Floats:
    """(f,) the features of a model that faces -Y. Its mirror image in X has the same."""
    front, right, back, left = views.sides
    return np.concatenate(
        [
            np.clip(np.log(views.size / np.roll(views.size, 1)), -2.5, 2.5),
            _outline(views),
            _side(front),
            _side(back)[4:],  # its silhouette is the front's
            (_side(right) + _side(left)) / 2,
            *(_end(end) for end in views.ends),
            _symmetry(views),
        ]
    )


def _outline(views: Views) -> Floats:
    """How wide each level is, how far back it lies, and how the ends compare with the waist."""
    front, right, back, left = views.reaches
    girth = np.hypot((left + right) * views.size[0], (front + back) * views.size[1])
    girth = girth / (girth.max() + TINY)
    logs = np.log(girth + 0.05)
    lean = (back - front).reshape(5, 2).mean(axis=1)
    necks = [logs[1:-1].min(), logs[1:5].min() - logs[0], logs[5:-1].min() - logs[-1]]
    return np.r_[girth, lean, necks, np.abs(np.diff(girth)).max(), np.abs(right - left).mean()]


def _side(picture: Floats) -> Floats:
    """Cover by height, depth by height, and how flat, open and detailed the side is."""
    hit, depth, squarely = picture
    seen = hit.sum() + 1
    middle = slice(PIXELS // 4, -PIXELS // 4)
    both = hit[1:] * hit[:-1], hit[:, 1:] * hit[:, :-1]
    steps = [np.abs(np.diff(depth, axis=axis)) * both[axis] for axis in (0, 1)]
    return np.r_[
        hit.reshape(PIXELS, 4, -1).mean(axis=(0, 2)),
        depth[middle].reshape(PIXELS // 2, 4, -1).mean(axis=(0, 2)),
        (squarely > 0.995).sum() / seen,
        squarely.sum() / seen,
        np.sqrt((depth * hit).sum() / seen + 1e-4),
        np.mean((depth < 0.1) & (squarely > 0.995)),
        [np.sqrt((step > 0.002).sum() / seen) for step in steps],
    ]


def _end(picture: Floats) -> Floats:
    """Depth from front to back, at the middle and at the flanks; flat tops, hollows and corners."""
    hit, depth, squarely = picture
    seen = hit.sum() + 1
    offsets = np.abs(np.linspace(-1, 1, PIXELS))
    radii = np.hypot(offsets[:, None], offsets)
    rings = [(radii >= inner) & (radii < inner + 0.25) for inner in (0, 0.25, 0.5, 0.75)]
    ring_depths = np.array([depth[ring].mean() for ring in rings])
    level = squarely > 0.98
    return np.r_[
        depth[offsets < 0.5].reshape(-1, 4, PIXELS // 4).mean(axis=(0, 2)),
        depth[offsets > 0.75].mean(),
        ring_depths,
        max(ring_depths[:2].mean() - np.quantile(depth[radii > 0.3], 0.05), 0),
        hit[radii < 0.9].mean(),
        hit[radii > 1.1].mean(),
        level.sum() / seen,
        squarely.sum() / seen,
        (level & (depth < 0.04)).sum() / seen,
        (level & (depth > 0.25) & (depth < 0.8)).sum() / seen,
    ]


def _symmetry(views: Views) -> Floats:
    """Left against right, front against back, front against side; and how solid the box is."""
    front, right, back, left = views.sides[:, 1]
    top, bottom = views.ends[:, 1]
    pairs = [(right, left[::-1]), (front, back[::-1])]
    unlike = [np.abs(one - other).mean() for one, other in pairs]
    unround = np.abs(front + back - left - right).mean()
    filled = [np.maximum(1 - one - other, 0).mean() for one, other in [*pairs, (top, bottom)]]
    return np.sqrt(np.r_[unlike, unround, filled])
