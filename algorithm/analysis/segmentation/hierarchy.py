"""Gather the proposals of every kind of segmentation into one set of elements (section 4)."""

from collections.abc import Iterator

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.cutting import Region
from ...geometry.topology import renumbered
from ..element import Element, Origin
from ..orientation.frame import Category, Frame
from ..surface import Surface
from ..symmetry import symmetry_groups
from .clutter import find_clutter
from .convex import convex_pieces
from .fragments import Fragments
from .fused_handles import fused_fittings
from .levels import Levels
from .primitives import primitive_groups
from .radial import find_walls, radial_cuts
from .shades import find_shades
from .slabs import back_and_arms, layers, stacks

MOST_ELEMENTS = 50
LEAST_SAMPLES = 10
IDENTICAL = 0.005
SIMILAR = 0.07


def find_elements(
    surface: Surface, levels: Levels, frame: Frame, materials: Ints
) -> tuple[tuple[Element, ...], Ints]:
    """The elements, and (n,) each one's symmetry group. Groups are kept or dropped whole.

    `materials` (F,) are those of the surface's faces, or all zero.
    """
    built_in = ~find_clutter(surface, levels, frame)
    elements = [
        Element(surface, region.within(built_in), origin)
        for origin, regions in _proposals(surface, levels, frame.category, materials)
        for region in regions
    ]
    elements = [each for each in elements if each.mask.sum() >= LEAST_SAMPLES]
    elements = elements[:1] + [each for each in elements[1:] if surface.seen[each.mask].sum() > 1]
    elements = [each for each in elements if each.origin != "convex" or _is_solid(each)]
    difference = _differences(surface, elements)
    # Shades and walls are fitted in their own ways, so a cut with the same faces is no duplicate.
    special = np.array([each.origin in ("shade", "wall") for each in elements])
    difference[special[:, None] | special] = np.inf
    distinct = np.flatnonzero(~np.tril(difference < IDENTICAL, -1).any(axis=1))
    distinct = distinct[: 2 * MOST_ELEMENTS]
    groups = symmetry_groups([elements[index] for index in distinct])
    kept: list[int] = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        repeated = (difference[distinct[members]][:, distinct[kept]] < SIMILAR).any(axis=1)
        if repeated.mean() <= 0.5 and len(kept) + len(members) <= MOST_ELEMENTS:
            kept += list(members)
    return tuple(elements[index] for index in distinct[kept]), renumbered(groups[kept])


def _proposals(
    surface: Surface, levels: Levels, category: Category, materials: Ints
) -> Iterator[tuple[Origin, list[Region]]]:
    """The kinds that make the best edits come first, since later ones may find no room."""
    whole = Region.of_faces(np.ones(surface.mesh.face_count, dtype=bool))
    yield "whole", [whole]
    loose = Fragments(surface, whole)
    if category == "vessel":
        cuts = radial_cuts(surface)
        yield "radial cut", cuts
        yield "wall", find_walls(surface, cuts)
    if category == "lamp":
        yield "shade", find_shades(surface, levels)
    stacked = stacks(surface, levels)
    yield "plane cut", stacked + layers(surface, levels, all_pairs=category == "lamp")
    if category == "furniture":
        upper = back_and_arms(surface, levels)
        yield "plane cut", upper
        for region in stacked[::2][::-1] + stacked[-1:] + upper[1:2]:
            fragments = Fragments(surface, region)
            yield "plane cut", fragments.assemblies() + _standing(surface, fragments.bodies())
    parts = loose.bodies()
    yield "primitive", primitive_groups(surface, parts)
    yield "ornament", loose.ornaments()[:8]
    if category == "furniture":
        yield "ornament", fused_fittings(surface, materials)
    yield "loose part", parts
    yield "convex", convex_pieces(surface)


def _is_solid(element: Element) -> bool:
    """A convex piece that looks mostly one way is the skin of a part, not a part."""
    return bool(np.linalg.norm(element.samples.normals.mean(axis=0)) < 0.2)


def _standing(surface: Surface, regions: list[Region]) -> list[Region]:
    """Those that reach from the floor to the cut above them, and are slim one way at least."""
    boxes = (surface.samples[surface.mask(region)].bounds for region in regions)
    return [
        region
        for region, (low, high) in zip(regions, boxes, strict=True)
        if low[2] < 0.01 and high[2] > region.box[1, 2] - 0.02
        if (high - low < 0.5 * surface.size)[:2].any()
    ]


def _differences(surface: Surface, elements: list[Element]) -> Floats:
    """(n, n) the visible area that only one of two elements has, relative to their size."""
    weights = (surface.samples.areas * (0.02 + (surface.seen > 0))).astype(np.float32)
    masks = np.array([each.mask for each in elements], np.float32).reshape(-1, len(weights))
    shared = (masks * weights) @ masks.T
    own = shared.diagonal()
    # What a large element leaves out matters as much as what it holds.
    size = np.maximum(np.minimum(own, weights.sum() - own), 0.002 * own)
    return (own[:, None] + own - 2 * shared) / np.maximum(size[:, None], size)
