"""The heights at which a model changes character, where plane cuts part it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ...geometry.arrays import Floats
from ...geometry.rays import Caster
from ..surface import Surface

BANDS = 128
RAYS_ACROSS = 80
DECK_GRID = 32
MOST_LEVELS = 6
LEAST_APART = 0.009
SOLE = 0.012
MOULDING = 0.08
"""The deepest that a top or a plinth is."""


def grid(low: float, high: float, count: int) -> Floats:
    """(count,) the middles of equal steps."""
    return low + (np.arange(count) + 0.5) / count * (high - low)


def slimness(caster: Caster) -> float:
    """How wide a mesh's legs or its stem look, where they are slimmest."""
    return float(leg_widths(caster, np.array([0.15, 0.3, 0.45])).min())


def leg_widths(caster: Caster, shares: Floats) -> Floats:
    """(n,) how wide a mesh's legs or its stem look at these `shares` (n,) of its height."""
    low, high = caster.mesh.bounds
    heights = low[2] + (high[2] - low[2]) * shares
    areas = np.ones(len(heights))
    for axis in (0, 1):
        solid = np.isfinite(caster.depths(1 - axis, 1, grid(low[axis], high[axis], 200), heights))
        runs = np.diff(solid.astype(int), axis=0, prepend=0).clip(0).sum(axis=0)
        areas *= (high[axis] - low[axis]) / 200 * solid.sum(axis=0).clip(1) / runs.clip(1)
    return np.sqrt(areas) + 1e-4


@dataclass(frozen=True, eq=False)
class Profile:
    """A surface's silhouettes, band by band from the floor up."""

    surface: Surface

    @cached_property
    def heights(self) -> Floats:
        return grid(0, self.surface.size[2], BANDS)

    @cached_property
    def step(self) -> float:
        return max(float(self.surface.size[2] / BANDS), 1e-9)

    @cached_property
    def filled(self) -> Floats:
        """(2, BANDS) how wide the silhouette is along X and along Y, without its gaps."""
        bounds, size = self.surface.mesh.bounds, self.surface.size
        widths = []
        for axis in (0, 1):
            across = grid(bounds[0, axis], bounds[1, axis], RAYS_ACROSS)
            met = np.isfinite(self.surface.caster.depths(1 - axis, 1, across, self.heights))
            widths.append(np.maximum(met.mean(axis=0), 1 / RAYS_ACROSS) * max(size[axis], 1e-4))
        return np.array(widths)

    @cached_property
    def girth(self) -> Floats:
        """(BANDS,) both widths in one figure."""
        return np.sqrt(self.filled.prod(axis=0))

    def band(self, height: float) -> int:
        return int(np.clip(height / self.step, 0, BANDS - 1))


@dataclass(frozen=True)
class Levels:
    """`work` is the height of the seat, top or rim, or where a head begins. `cuts` ascend."""

    work: float
    cuts: tuple[float, ...]


def find_levels(surface: Surface, category: str) -> Levels:
    """Propose cuts, the surest first; one that is too near an earlier one is dropped."""
    profile = Profile(surface)
    top = float(surface.size[2])
    if category == "furniture":
        work, above = find_deck(surface)
        # Only what is this thin all the way up to the deck counts, so stretchers do not.
        under = np.minimum.accumulate(profile.girth[profile.band(work) :: -1])[::-1]
        proposals = [above, *_undersides(profile, under, work), *_leg_tops(under, profile.step)]
        proposals += [*_jumps(under, profile.step), *_plate_bottoms(surface, work)]
        highest = max([height for height in proposals[1:] if height < work], default=0.0)
        if work < 0.9 * top and work - highest > 0.05:  # A deep seat: part its rail from its pad.
            proposals.insert(3, highest + 0.45 * (work - highest))
        proposals[1:1] = _mouldings(profile, work)
    elif category == "vessel":
        work, proposals = top, []
    else:
        work = _neck(profile) if category == "cutlery" else _head_start(profile)
        proposals = [work, *(_jumps(profile.girth, profile.step) if category == "lamp" else [])]
    cuts: list[float] = []
    for proposal in proposals:
        height = _snapped(surface, proposal, 1.2 * profile.step)
        if all(abs(height - other) > LEAST_APART for other in (0, top, *cuts)):
            cuts.append(height)
    return Levels(work, tuple(sorted(cuts[:MOST_LEVELS])))


def find_deck(surface: Surface) -> tuple[float, float]:
    """The height of what is sat or put on, and the height that clears all of it."""
    (left, front, _), (right, back, top) = surface.mesh.bounds
    across, along = grid(left, right, DECK_GRID), grid(front, back, DECK_GRID)
    heights = surface.caster.depths(2, -1, across, along)
    middle = heights[DECK_GRID // 5 : -DECK_GRID // 5, DECK_GRID // 8 : -DECK_GRID // 3]
    if np.isfinite(middle).mean() < 0.1:  # A bare frame: its side rails carry the deck.
        middle = heights[:, DECK_GRID // 3 : -DECK_GRID // 3]
    middle = middle[np.isfinite(middle)]
    if not len(middle):
        return float(top), float(top)
    alike = np.abs(middle[:, None] - middle) <= 0.04 * top
    deck = middle[alike[alike.sum(axis=1).argmax()]]
    return float(np.median(deck)), float(np.percentile(deck, 90))


def _undersides(profile: Profile, girth: Floats, work: float) -> list[float]:
    """Heights under `work` where a shelf faces down, or an apron at which the `girth` grows."""
    surface, samples = profile.surface, profile.surface.samples
    down = (samples.normals[:, 2] < -0.9) & (samples.points[:, 2] < work - 0.002)
    down &= (surface.seen > 0) & (samples.points[:, 2] > 0.01)
    heights, areas = samples.points[down, 2], samples.areas[down]
    found: list[float] = []
    while len(heights) and len(found) < 3:
        bins = (heights / 0.004).astype(int)
        totals = ndimage.convolve1d(np.bincount(bins, areas), np.ones(3), mode="constant")
        share = totals.max() / max(surface.size[:2].prod(), 1e-9)
        if share < 0.06:
            break
        peak = np.abs(bins - totals.argmax()) <= 1
        height = float(np.median(heights[peak]))
        near = np.clip(profile.band(height) + np.array([-3, 3]), 0, len(girth) - 1)
        if share > 0.4 or girth[near[1]] > 1.1 * girth[near[0]]:
            found.append(height)
        heights, areas = heights[~peak], areas[~peak]
    return found


def _mouldings(profile: Profile, work: float) -> list[float]:
    """Where a solid body's top and plinth end: past what stands out, or else just in from it.

    A body with no feet, or no top of its own, can then still be given them.
    """
    surface, cuts = profile.surface, []
    samples, points = surface.samples.points, surface.mesh.vertices
    depth, sole = min(MOULDING, 0.25 * work), SOLE + 1.2 * profile.step
    for end, inward in ((0.0, 1), (work, -1)):
        wall = end + inward * depth
        # A thick top on legs is no body.
        heights = end + inward * np.array([sole, depth, max(depth, 0.4 * end)])
        solid = profile.filled[:, [profile.band(height) for height in heights]]
        if (solid < 0.72 * surface.size[:2, None]).any() or 0 < end < surface.size[2] - 0.1:
            continue
        width = np.abs(samples[np.abs(samples[:, 2] - wall) < 0.01, 0]).max(initial=0)
        depths = inward * (points[np.abs(points[:, 0]) > width + 0.002, 2] - end)
        cuts.append(end + inward * float(depths[depths < depth].max(initial=sole)))
    return cuts


def _plate_bottoms(surface: Surface, work: float) -> list[float]:
    """Where the loose parts that span the model begin, such as a top or a cushion."""
    low, high = surface.part_boxes
    wide = ((high - low)[:, :2] > 0.6 * surface.size[:2]).all(axis=1)
    return sorted(low[wide & (low[:, 2] < work), 2], reverse=True)


def _leg_tops(girth: Floats, step: float) -> list[float]:
    """Going down from the deck, where the silhouette has first thinned to that of the legs."""
    sparse = girth < 0.5 * girth.max()
    if sparse.sum() < 2:
        return []
    band = np.flatnonzero(girth <= 1.35 * np.percentile(girth[sparse], 70))[-1]
    return [float((band + 1) * step)]


def _jumps(girth: Floats, step: float) -> list[float]:
    """Where the girth changes most from one band to the next, the sharpest first."""
    rise = np.abs(np.diff(np.log(girth + 0.08 * girth.max())))
    strength = ndimage.convolve1d(rise, np.ones(3), mode="constant")
    peaks = np.flatnonzero((rise == ndimage.maximum_filter1d(rise, 7)) & (strength > 0.3))
    return [float((band + 1) * step) for band in peaks[np.argsort(-strength[peaks])]]


def _head_start(profile: Profile) -> float:
    """Where a lamp's head ends: the first narrowing under its widest part."""
    girth = profile.girth
    widest = int(0.45 * BANDS) + int(girth[int(0.45 * BANDS) :].argmax())
    lowest = int(0.08 * BANDS)
    thinnest = np.minimum.accumulate(girth[lowest : widest + 1][::-1])[::-1]
    limit = np.clip(1.3 * np.percentile(thinnest, 20), 0.3 * girth[widest], 0.8 * girth[widest])
    narrow = np.flatnonzero(thinnest <= limit)
    return float((lowest + narrow[-1] + 1) * profile.step) if len(narrow) else 0.0


def _neck(profile: Profile) -> float:
    """Where cutlery's handle ends: just before the head flares, or where it flattens to a blade."""
    width, thickness = profile.filled
    low, high = int(0.3 * BANDS), int(0.8 * BANDS)
    widest = high - BANDS // 5 + int(width[high - BANDS // 5 :].argmax())
    shaft = width[low : min(widest, high) + 1]
    if width[widest] > 1.9 * shaft.min():
        return float((low + np.flatnonzero(shaft <= 1.2 * shaft.min())[-1] - 3) * profile.step)
    flatness = ndimage.uniform_filter1d(np.log(width / thickness), 3)
    change = flatness[low + 3 : high + 3] - flatness[low - 3 : high - 3]
    usual = np.exp(-(((np.arange(low, high) / BANDS - 0.45) / 0.15) ** 2))
    return float((low + ((np.abs(change) + 0.05) * usual).argmax() - 2) * profile.step)


def _snapped(surface: Surface, height: float, reach: float) -> float:
    """The level face within `reach` of `height`, or else the edge loop, so a cut adds no sliver."""
    mesh = surface.mesh
    level = (np.abs(mesh.face_normals[:, 2]) > 0.999) & (mesh.face_areas > 1e-7)
    for heights, weights in (
        (mesh.face_centers[level, 2], mesh.face_areas[level]),
        (mesh.vertices[:, 2], np.ones(len(mesh.vertices))),
    ):
        near = np.abs(heights - height) <= reach
        if near.any():
            values, which = np.unique(heights[near].round(5), return_inverse=True)
            closeness = 1.5 - np.abs(values - height) / reach
            return float(values[(np.bincount(which, weights[near]) * closeness).argmax()])
    return height
