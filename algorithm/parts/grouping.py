"""From the roles of samples to parts: what has one role and hangs together."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.segmentation.planes import Planes
from ..geometry.arrays import Ints
from ..geometry.contact import TOUCH, touch_cells
from ..geometry.topology import components, renumbered
from .heights import SNAP, hip_height, snapped
from .labelling import Labelling
from .roles import ASSEMBLIES, ROLES, SUPPORTS, among

SEPARATE = ("rail", "stretcher", "front", "cushion", "loose", "unknown")
"""Two of these that touch are still two, if they are loose parts."""
FITTINGS = ("handle", "ornament", "bulb")
LEAST_SAMPLES = 10
CRUMB = 30
"""Fewer samples than this are a part only if they are a loose part, or a fitting."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each sample's part (n,), each part's role and assembly, and the planes where they may end."""

    parts: Ints
    roles: Ints
    assemblies: Ints
    planes: Planes


def find_parts(labelling: Labelling, work: float) -> Grouping:
    found = _grouped(labelling, labelling.roles, labelling.assemblies, labelling.cells.planes)
    roles, assemblies, planes = (
        found.roles[found.parts],
        found.assemblies[found.parts],
        found.planes,
    )
    surface = labelling.cells.surface
    heights, bodies = surface.samples.points[:, 2], surface.parts[surface.samples.faces]

    # A board that has drawers or shelves against it down to the floor is a case's side.
    stores = among(roles, "front", "shelf") & (heights < work / 3)
    for part in np.flatnonzero(among(found.roles, "slab")):
        if (surface.near(found.parts == part) & stores).any():
            roles[found.parts == part] = ROLES.index("panel")

    # An open rack's posts run down to the floor.
    posts, shelves = (np.unique(found.parts[among(roles, role)]) for role in ("post", "shelf"))
    if len(posts) and len(shelves) > 2 and surface.share(among(roles, "panel", "front")) < 0.05:
        roles[among(roles, "leg")] = ROLES.index("post")

    # What little else there is beside a case's feet, under its body, is of the feet.
    if (feet := among(roles, "leg")).any() and among(roles, "front", "shelf").any():
        hip = hip_height(labelling, feet)
        beside = among(roles, "panel", "post") & (heights < hip - 1e-3)
        if 0 < (beside & (heights < hip / 2)).sum() < feet.sum():
            roles[beside], planes = ROLES.index("leg"), planes.with_level(hip)

    # Where a leg is of one piece with its rails, the block between them is the frame's.
    frame = np.unique(bodies[among(roles, "rail", "panel", "front")])
    for part in np.flatnonzero(among(found.roles, "leg")):
        leg = found.parts == part
        if np.isin(bodies[leg], frame).mean() > 0.5:
            hip = hip_height(labelling, leg)
            roles[leg & (heights > hip + 1e-3)] = ROLES.index("rail")
            planes = planes.with_level(hip)

    # A case that stands on the floor has a plinth in whatever is under its doors.
    sill = snapped(labelling, heights[among(roles, "front")].min(initial=1) - 1e-3)
    stands = not (labelling.is_flat or among(roles, *SUPPORTS, "mattress").any())
    if stands and 2 * SNAP < sill < work / 4:
        roles[(heights < sill - 1e-3) & among(roles, "panel", "rail", "post")] = ROLES.index(
            "plinth"
        )
        planes = planes.with_level(sill)

    # A back or an arm is what rises over the seat. Its hard parts below that are the frame's.
    for part in np.flatnonzero((found.assemblies > 0) & ~among(found.roles, "cushion")):
        own = found.parts == part
        if (
            heights[own].min() < work - 3 * SNAP
            and ASSEMBLIES[found.assemblies[part]] != "footboard"
        ):
            assemblies[own & (heights < work)] = 0
    if np.array_equal(roles + 32 * assemblies, (found.roles + 32 * found.assemblies)[found.parts]):
        return found
    return _grouped(labelling, roles, assemblies, planes.with_level(work))


def _grouped(labelling: Labelling, roles: Ints, assemblies: Ints, planes: Planes) -> Grouping:
    surface = labelling.cells.surface
    samples, bodies = surface.samples, surface.parts[surface.samples.faces]
    keys = renumbered((bodies * among(roles, *SEPARATE) * 4 + assemblies) * len(ROLES) + roles)
    reach = max(TOUCH, 1.6 * np.sqrt(samples.areas.max()))
    # Samples of a thin member may lie too far apart to touch, but they share its long faces.
    links = (
        *touch_cells(samples.points, reach).T,
        renumbered(samples.faces * 256 + labelling.cells.owners),
    )
    nodes = [renumbered(each * (keys.max() + 1) + keys) for each in links]
    # So do those of a loose part, or of a patch, that has just one role.
    for sheets in (bodies, labelling.cells.patches[samples.faces]):
        kinds = renumbered(sheets * (keys.max() + 1) + keys)
        alone = np.bincount(kinds)[kinds] > 0.95 * np.bincount(sheets)[sheets]
        nodes.append(np.where(alone, kinds, kinds.max() + 1 + nodes[0]))
    starts = np.cumsum([0, *(each.max() + 1 for each in nodes)])
    others = np.concatenate([each + start for each, start in zip(nodes, starts, strict=False)])
    parts = components(starts[-1], np.tile(nodes[0], len(nodes)), others)[nodes[0]]
    # A column, its collars and its feet are one pedestal; only two that stand apart are two.
    pedestal = among(roles, "pedestal")
    sides = np.sign(samples.points[:, 0]) * (
        np.abs(samples.points[pedestal, 0]).min(initial=1) > TOUCH
    )
    parts = renumbered(np.where(pedestal, parts.max() + 2 + sides.astype(int), parts))
    firsts = np.unique(parts, return_index=True)[1]
    return _without_crumbs(labelling, Grouping(parts, roles[firsts], assemblies[firsts], planes))


def _without_crumbs(labelling: Labelling, found: Grouping) -> Grouping:
    """A stray scrap of one role joins the nearest real part, if it can of its own loose part."""
    surface = labelling.cells.surface
    bodies, counts = surface.parts[surface.samples.faces], np.bincount(found.parts)
    shares = np.bincount(found.parts, 1 / np.bincount(bodies)[bodies])
    distinct = (shares > 0.9) | among(found.roles, *FITTINGS)
    real = (counts >= np.where(distinct, LEAST_SAMPLES, CRUMB)) | (counts == counts.max())
    kept, parts = real[found.parts], found.parts.copy()
    if not kept.all():
        parts[~kept] = parts[kept][surface.nearest(kept, surface.samples[~kept])]
    return replace(
        found, parts=renumbered(parts), roles=found.roles[real], assemblies=found.assemblies[real]
    )
