"""The slab that is a model's top or seat: a profile swept round an outline (section 7)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh
from ..geometry.polylines import crossings, knots_of
from ..geometry.rays import Caster
from ..geometry.refining import face_ranges
from ..geometry.sampling import box_of
from ..geometry.topology import loose_parts
from ..parts.shape import Shape

LEVEL = 6e-4
THINNEST, THICKEST = 0.004, 0.075
STEP, STEPS = 5e-4, 240
CORNICE = 0.025
"""How far a moulding may rise over the top."""
DOME = 0.016
"""What lies further in is the top of a cushion, not its edge."""
UNEVEN = 0.001
MISSED = 1.0
UNDERSIDE = 0.011
"""Where an edge falls back by more at once, the slab has ended."""
MOST_KNOTS = 12


@dataclass(frozen=True, eq=False)
class Rim:
    """`profile` (k, 2) is the height and the inset of an edge, from the bottom up.

    `outline` (m, 2) runs counter-clockwise round it, where it is widest. Under it, the model falls
    back by `overhang`.
    """

    profile: Floats
    outline: Floats
    overhang: float

    @property
    def thickness(self) -> float:
        return float(np.ptp(self.profile[:, 0]))

    @property
    def box(self) -> Floats:
        return box_of(self.outline)

    def cut_to(self, thickness: float) -> "Rim":
        """Its upper part, if it is thicker than this."""
        heights = self.profile[:, 0]
        if self.thickness < thickness + 2 * LEVEL:
            return self
        kept = np.append(
            heights[-1] - thickness, heights[heights > heights[-1] - thickness + LEVEL]
        )
        return replace(self, profile=np.column_stack([kept, np.interp(kept, *self.profile.T)]))

    @property
    def contour(self) -> Floats:
        """(k, 3) the profile where the front view shows it."""
        heights, insets = self.profile.T
        return np.column_stack(
            [self.box[1, 0] - insets, 0 * heights + self.box[:, 1].mean(), heights]
        )

    @property
    def ridge(self) -> Floats:
        """(m + 1, 3) the outline as a closed curve."""
        return np.insert(
            np.vstack([self.outline, self.outline[:1]]), 2, self.profile[:, 0].mean(), axis=1
        )


@dataclass(frozen=True, eq=False)
class Top:
    """A plain rim that may take another's profile.

    `under` (n, 2) is what meets it from below, `over` what stands on it, and `seams` are where its
    planks meet. A `fused` one is of a piece with what is under it.
    """

    rim: Rim
    under: Floats
    over: Floats
    seams: Floats
    fused: bool

    @property
    def flush(self) -> bool:
        """Whether it hardly overhangs."""
        return self.rim.overhang < 0.003


def section(mesh: Mesh, height: float, faces: Bools | None = None) -> Floats:
    """(n, 2) where the edges of `faces` (F,), or of all, pass a height."""
    corners = (
        np.arange(len(mesh.corners)) if faces is None else np.flatnonzero(faces[mesh.corner_faces])
    )
    ends = np.column_stack([corners, mesh.next_corners[corners]])
    heights = mesh.points[:, 2][ends]
    ends = ends[(heights[:, 0] <= height) != (heights[:, 1] <= height)]
    return crossings(mesh.points[ends][:, :, [2, 0, 1]], np.array([height]))[1][:, 1:]


def hull_of(points: Floats) -> Floats | None:
    """(m, 2) counter-clockwise; None for what has no breadth."""
    if len(points) < 3 or np.linalg.eigvalsh(np.cov(points.T))[0] < 1e-5:
        return None
    return points[ConvexHull(points).vertices]


def reach(outline: Floats, center: Floats, points: Floats) -> Floats:
    """(n,) how far out each point (n, 2) is: 0 at `center` and 1 on a convex `outline`."""
    sides = np.roll(outline, -1, axis=0) - outline
    normals = sides[:, ::-1] * (1, -1)
    normals /= ((outline - center) * normals).sum(axis=1, keepdims=True)
    return ((points - center) @ normals.T).max(axis=1)


def margin(outline: Floats, points: Floats) -> float:
    """How far `outline` can shrink all round and still hold the `points` (n, 2)."""
    box = box_of(outline)
    furthest = reach(outline, box.mean(axis=0), points).max(initial=0)
    return float((1 - furthest) * np.ptp(box, axis=0).min() / 2)


def deck_faces(mesh: Mesh, height: float) -> Bools:
    """(F,) the loose parts that have a good share of the level faces at this height."""
    parts = loose_parts(mesh)
    level = (mesh.face_normals[:, 2] > 0.999) & (np.abs(mesh.face_centers[:, 2] - height) < LEVEL)
    areas = np.bincount(parts, mesh.face_areas * level)
    return (areas > 0.03 * areas.sum())[parts]


def find_rim(shape: Shape) -> Rim | None:
    """The edge of an exemplar's top or seat, if the same profile runs round its front and sides."""
    work = shape.work
    top = work + (CORNICE if work > 0.85 * shape.surface.size[2] else 0.0)
    heights = top - STEP * (np.arange(STEPS) + 0.5)
    depths = _depths(shape.surface.caster, heights)
    insets = np.median(depths - depths[:, : STEPS // 2].min(axis=1, keepdims=True), axis=0)
    start = int(((insets < DOME) & (np.median(depths, axis=0) < MISSED)).argmax())
    count, overhang = _extent(insets[start : start + int(THICKEST / STEP)])
    if count * STEP < THINNEST:
        return None
    heights, depths = heights[start : start + count], depths[:, start : start + count]
    depths = depths - depths.min(axis=1, keepdims=True)
    profile = np.median(depths, axis=0)
    outline = hull_of(section(shape.surface.mesh, heights[profile.argmin()]))
    if outline is None or np.median(np.abs(depths - profile).mean(axis=1)) > UNEVEN:
        return None
    line = np.column_stack([heights, profile - profile.min()])
    return Rim(line[knots_of(line, 3e-4, MOST_KNOTS)][::-1], outline, overhang)


def _extent(insets: Floats) -> tuple[int, float]:
    """How many of the `insets` (n,), from the top down, are an edge; and what that overhangs."""
    falls = np.flatnonzero(np.diff(insets) > UNDERSIDE)
    if len(falls):
        return int(falls[0]) + 1, float(insets[falls[0] + 1] - insets[falls[0]])
    # Over a wall, the moulding ends where it has come back furthest.
    widest = int((insets < insets.min() + 3e-4).argmax())
    back = widest + int((insets[widest:] > insets[widest:].max() - 5e-4).argmax())
    tapering = back > 0.85 * len(insets)
    return (widest if tapering else back) + int(THINNEST / STEP) + 1, 0.0


def _depths(caster: Caster, heights: Floats) -> Floats:
    """(9, n) how far in the surface lies at each height, on three lines at the front and sides."""
    box = caster.mesh.bounds
    across = [
        box[:, axis].mean() + np.ptp(box[:, axis]) * np.array([-0.14, -0.03, 0.08])
        for axis in (0, 1)
    ]
    views = (1, 1, across[0]), (0, 1, across[1]), (0, -1, across[1])
    depths = np.vstack([sign * caster.depths(axis, sign, at, heights) for axis, sign, at in views])
    return np.nan_to_num(depths, nan=MISSED)


def find_top(mesh: Mesh, height: float) -> Top | None:
    """The slab under a flat deck, as far down as nothing interrupts it; None if it is not plain."""
    own = deck_faces(mesh, height)
    if not own.any() or mesh.points[own[mesh.corner_faces], 2].max() > height + LEVEL:
        return None
    bottom = _bottom(mesh, own, height)
    slab = mesh.select(own & mesh.any_corner(mesh.points[:, 2] > bottom + LEVEL / 2))
    middle = (bottom + height) / 2
    ring = section(slab, middle)
    if height - bottom < THINNEST or (outline := hull_of(ring)) is None:
        return None
    profile = _plain_profile(slab, outline, bottom, height)
    covered = slab.face_vectors[:, 2].clip(0).sum() / ConvexHull(outline).volume
    if profile is None or covered < 0.93:
        return None
    under = np.vstack([section(mesh, bottom - LEVEL / 2), section(mesh, middle, ~own)])
    rim = Rim(profile, outline, margin(outline, under))
    seams = ring[reach(outline, rim.box.mean(axis=0), ring) < 0.99]
    fused = mesh.select(own).bounds[0, 2] < bottom - LEVEL
    return Top(rim, under, section(mesh, height + 1e-3), seams, bool(fused))


def _bottom(mesh: Mesh, own: Bools, height: float) -> float:
    """Of the slab: its underside, or the top of the highest door or drawer."""
    low, high = face_ranges(mesh, mesh.points[:, 2])
    level = (np.abs(mesh.face_normals[:, 2]) > 0.95) & (mesh.face_areas > 1e-6)
    ledges = level & own & (high < height - THINNEST)
    outline = hull_of(section(mesh, height - 0.9 * THINNEST, own))
    if outline is not None:
        others = level & ~own & (high < height - LEVEL) & (low > height - THICKEST)
        corners = others[mesh.corner_faces]
        corners[corners] = reach(outline, outline.mean(axis=0), mesh.points[corners, :2]) > 0.999
        ledges |= mesh.any_corner(corners)
    undercut = own & (mesh.face_normals[:, 2] < -0.6) & (high - low > 0.01)
    return float(high[ledges | undercut].max(initial=max(height - THICKEST, low[own].min())))


def _plain_profile(slab: Mesh, outline: Floats, bottom: float, top: float) -> Floats | None:
    """(k, 2) heights and insets, if the edge is no more than eased, chamfered or slanted."""
    loops = np.unique(slab.vertices[:, 2].round(4))
    loops = loops[(loops > bottom + 2e-4) & (loops < top - 2e-4)]
    heights = np.r_[bottom, loops if len(loops) < 16 else np.linspace(bottom, top, 16)[1:-1], top]
    rings = [section(slab, each) for each in heights.clip(bottom + 1e-5, top - 1e-5)]
    if min(map(len, rings)) < 3:
        return None
    insets = np.array([np.ptp(outline, axis=0) - np.ptp(ring, axis=0) for ring in rings]) / 2
    mean = insets.mean(axis=1)
    hollows = mean - np.maximum(
        np.minimum.accumulate(mean), np.minimum.accumulate(mean[::-1])[::-1]
    )
    steps = np.abs(np.diff(mean)) - 4 * np.diff(heights)
    plain = np.ptp(mean) < DOME and hollows.max() < LEVEL and steps.max() < 0.002
    return (
        np.column_stack([heights, mean]) if plain and np.ptp(insets, axis=1).max() < 0.005 else None
    )
