"""What a model looks like from its six sides, as a short list of numbers."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Floats
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from .heading import QUARTER, about_z

PIXELS = 24
SAMPLES = 4096
# Thin slices at both ends, where a model meets the floor or the ceiling.
SLICES = np.array([0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98])


def unit_sized(mesh: Mesh, turn: Floats) -> tuple[Mesh, Floats]:
    """The mesh after a (3, 3) turn, its box of diagonal one standing on the origin; the (4, 4)."""
    points = turn @ mesh.points.T
    low, high = points.min(axis=1), points.max(axis=1)
    matrix = np.eye(4)
    matrix[:3] = np.c_[turn, -np.r_[(low + high)[:2] / 2, low[2]]] / np.linalg.norm(high - low)
    return mesh.transformed(matrix), matrix


def surface_points(mesh: Mesh) -> Floats:
    """(SAMPLES, 3) points spread evenly by area, with no randomness."""
    corners = mesh.vertices[mesh.triangles]
    sides = corners[:, 1:] - corners[:, :1]
    passed = np.cumsum(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1))
    steps = np.arange(SAMPLES) + 0.5
    picked = np.searchsorted(passed, steps / SAMPLES * passed[-1])
    shares = np.outer(steps, [0.7548776662466927, 0.5698402909980532]) % 1  # the R2 sequence
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    return corners[picked, 0] + np.einsum("ns,nsd->nd", shares, sides[picked])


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
    caster = Caster(mesh)
    size = np.maximum(np.ptp(mesh.bounds, axis=0), 1e-3)
    x, y, z = np.eye(3)
    turns = [about_z(quarters * QUARTER) for quarters in range(4)]
    sides = [_picture(caster, size, turn @ x, z, turn @ y) for turn in turns]
    ends = [_picture(caster, size, x, y, -z), _picture(caster, size, x, y, z)]
    points = np.concatenate([surface_points(mesh), mesh.points])
    reaches = _reaches((points - mesh.bounds.mean(axis=0)) / size * 2)
    return Views(size, np.array(sides), np.array(ends), reaches)


def _picture(caster: Caster, size: Floats, across: Floats, along: Floats, ray: Floats) -> Floats:
    steps = (np.arange(PIXELS) + 0.5) / PIXELS - 0.5
    grid = steps[:, None, None] * across + steps[None, :, None] * along - ray
    origins = grid.reshape(-1, 3) * size + caster.mesh.bounds.mean(axis=0)
    distances, faces = caster.cast(origins, ray)
    hit = faces >= 0
    depths = np.clip(distances / abs(size @ ray) - 0.5, 0, 1)
    squarely = hit * np.abs(caster.mesh.face_normals[faces] @ ray)
    return np.stack([hit, depths, squarely]).reshape(3, PIXELS, PIXELS)


def _reaches(points: Floats) -> Floats:
    levels = np.searchsorted(SLICES * 2 - 1, points[:, 2])
    reaches = np.zeros((4, len(SLICES) + 1))
    for level in np.unique(levels):
        x, y = points[levels == level, 0], points[levels == level, 1]
        reaches[:, level] = -y.min(), x.max(), y.max(), -x.min()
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
