"""Where new legs stand: where the old ones did, or else under the body's corners."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import pdist

from ...assembly.refusal import Refusal
from ...curves.tops import hull_of, reach
from ...geometry.arrays import Bools, Floats, Ints, box_of, grid, norms
from ...geometry.cutting import clip, slab
from ...geometry.mesh import Mesh
from ...parts.element import Element
from ...parts.heights import SNAP
from ...parts.roles import DECKS, SUPPORTS
from ...parts.slots import MOUNT_BAND
from .alignment import OPEN_JOINT, OVERLAP
from .site import Site

CELLS = 96
END = 0.08
"""The share of a leg's length that is its top or its foot."""
HIDDEN_RISE = 0.07
"""How far a leg may run on behind an apron, to reach what it carries."""
STANCE = 0.5
"""Legs must span this share of the body, both ways."""
CORNERS = np.array(list(product((-1, 1), repeat=2)))


@dataclass(frozen=True, eq=False)
class Stance:
    """A leg's `place` (2,). It meets its load at the `hip`, and may run on to a `top`, within the
    outline `block` (2, 2) that rails end in. It must `lean` (2,) if something else rests on it."""

    place: Floats
    hip: float
    top: float
    under_a_body: bool
    block: Floats | None = None
    lean: Floats | None = None
    joints: tuple[Floats, ...] = ()
    """The boxes (2, 3) of the old leg where a shelf or a stretcher met it."""


def end_of(leg: Mesh, end: int) -> Floats:
    """(2, 2) the box, seen from above, of a leg's foot (0) or top (1)."""
    at, span = leg.bounds[end, 2], max(END * np.ptp(leg.bounds[:, 2]), 1e-3)
    return box_of(clip(leg.bare(), slab(2, at - span, at + span)).points[:, :2])


def find_stances(site: Site, half: float, height: float) -> list[Stance]:
    """For legs whose tops are twice `half` wide, under a body at `height`. Raises `Refusal`."""
    target = site.target
    supports = target.parts_of(site.element, *SUPPORTS) if site.outgoing else []
    supports = [e for e in supports if e.box[0, 2] < e.box[1, 2] / 4]  # Not what only hangs.
    slim = STANCE * target.surface.size[:2].max()
    legs = [e for e in supports if e.job == "leg" and e.size[:2].max() < slim]
    sides = [e for e in supports if e.job == "slab" and e.size[0] < 0.3 * e.size[1] and e.side[0]]
    old = [_as_before(site, leg, half) for leg in legs]
    old += [stance for side in sides for stance in _at_both_ends(site, side, half)]
    # Legs that splayed out from under a body's middle have left no place for upright ones.
    leans = [np.ptp([end_of(e.sketch, n).mean(axis=0) for n in (0, 1)], axis=0).max() for e in legs]
    if target.is_heavy and not sides and min(leans, default=0) > 2 * SNAP:
        old = []
    # A desk may have legs at one end, and drawers down to the floor at the other.
    propped = site.rest.sketch.bounds[0, 2] < MOUNT_BAND or len(site.outgoing) > 1
    if old and len(legs + sides) == len(supports) and (propped or _spans(site, old, half)):
        return old
    return _under_corners(site, half, site.box[1, 2] if not target.is_heavy else height)


def _at_both_ends(site: Site, side: Element, half: float) -> list[Stance]:
    """Two legs for a slab side, which take up its inner face."""
    (low, high), outward = site.assembly.lift.move(side.sketch.bounds), side.side[0]
    across = (low[0] + high[0]) / 2 - outward * max(half - (high[0] - low[0]) / 2, 0)
    ends = low[1] + half, high[1] - half
    return [Stance(np.array([across, end]), high[2], high[2], False) for end in ends]


def _as_before(site: Site, leg: Element, half: float) -> Stance:
    target, surface = site.target, site.target.surface
    foot, top = (end_of(leg.sketch, end) for end in (0, 1))
    hip, length = site.height(target.hip_of(leg)), site.height(leg.sketch.bounds[1, 2])
    # Under a sloping lid, it ends where that is lowest.
    lid = np.nanmin(surface.caster.depths(2, -1, *(0.9 * top + 0.1 * top[::-1]).T), initial=1)
    length = max(min(length, site.height(float(lid)) - 2 * OVERLAP), hip)
    met = surface.near(leg.mask) & ~site.element.mask
    rises = surface.samples.points[:, 2] - target.hip_of(leg)
    # A thicker leg grows inward, unless a post stands on it.
    growth = (half - np.ptp(top, axis=0) / 2).clip(0) * (
        target.is_heavy or not (met & target.has("post")).any()
    )
    braced = (met & (rises < -2 * SNAP)).any()
    place = top.mean(axis=0) - leg.side[:2] * growth * (not braced)
    lean = (foot.mean(axis=0) - top.mean(axis=0)) / length if braced else None
    framed = length - hip > SNAP
    bare = framed or not (met & ~target.has(*DECKS)).any()
    joints = tuple(_joints(site, leg, surface.samples.points[met & (rises < -2 * SNAP), 2]))
    under_a_body, block = target.is_heavy or not bare, top if framed else None
    return Stance(place, hip, length, under_a_body, block, lean, joints)


def _joints(site: Site, leg: Element, heights: Floats) -> Iterator[Floats]:
    """A leg's box (2, 3) round each cluster of `heights` (n,)."""
    heights = np.sort(heights)
    for near in np.split(heights, np.flatnonzero(np.diff(heights) > 3 * SNAP) + 1):
        if len(near) > 2 and np.ptp(near) < 6 * SNAP:
            part = clip(leg.sketch.bare(), slab(2, near[0] - SNAP / 2, near[-1] + SNAP / 2))
            yield from [site.assembly.lift.move(part.bounds)] if part.face_count else []


def _spans(site: Site, stances: list[Stance], half: float) -> bool:
    places = np.array([each.place for each in stances])
    if len(places) < 3:
        return False
    wide = np.ptp(places, axis=0) + 2 * half > STANCE * site.target.surface.size[:2]
    return bool(wide.all() and pdist(places).min() > 2 * half)


def _under_corners(site: Site, half: float, height: float) -> list[Stance]:
    """The outermost spots where the underside is level and covers a leg's top."""
    target = site.target
    axes = [grid(low, high, CELLS) for low, high in target.surface.mesh.bounds.T[:2]]
    undersides = np.nan_to_num(site.rest.caster.depths(2, 1, *axes), nan=2)
    for axis in target.mirrors:
        undersides = np.maximum(undersides, np.flip(undersides, axis))
    spots = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
    for hidden in (half, half / 4):  # A foot may be wider than the side that stands on it.
        cells = 2 * np.ceil(hidden * CELLS / target.surface.size[:2].clip(1e-3)).astype(int) + 1
        covers = ndimage.maximum_filter(undersides, cells, mode="constant", cval=2).ravel()
        covered = covers < min(height + HIDDEN_RISE, site.height(target.work))
        # Each of a desk's two cupboards stands on feet of its own.
        grounds, count = ndimage.label(covered.reshape(CELLS, CELLS))
        apart = (
            count == 2
            and target.is_heavy
            and np.bincount(grounds.ravel())[1:].min() > 0.1 * CELLS**2
        )
        bodies = [grounds.ravel() == n for n in (1, 2)] if apart else [covered]
        chosen = [n for body in bodies if body.any() for n in _corners(site, spots, covers, body)]
        stances = [Stance(spots[n], covers[n], covers[n], target.is_heavy) for n in chosen]
        if _spans(site, stances, half):
            return stances
    raise Refusal(OPEN_JOINT)


def _corners(site: Site, spots: Floats, covers: Floats, body: Bools) -> Ints:
    """The outermost of the `spots` (n, 2) under a `body` (n,), whose heights are `covers`."""
    outline = box_of(spots[body])
    goals = np.where(CORNERS > 0, outline[1], outline[0])
    if not site.target.is_heavy:  # Under a bare top, legs stand a little in from the edge.
        goals -= CORNERS * 0.06 * site.target.surface.size[:2].min()
    # A frame is a better seat than the top that it carries.
    gaps = norms(spots - goals[:, None]) + np.where(body, covers, np.inf)
    chosen = gaps.argmin(axis=1)
    if site.target.is_heavy and (hull := hull_of(spots[chosen])) is not None:
        # An L has a fifth outer corner, well outside the plan of those four.
        beyond = np.where(body, reach(hull, hull.mean(axis=0), spots), 0)
        chosen = np.append(chosen, beyond.argmax()) if beyond.max() > 1.4 else chosen
    return chosen
