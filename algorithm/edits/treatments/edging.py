"""A plain top or seat takes the exemplar's edge profile, and the outline of its corners."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial import ConvexHull

from ...assembly.assembly import Assembly, Likeness
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.moulding import Mould
from ...curves.features import Curve, Tracer, view_from
from ...curves.tops import Rim, Top, find_rim, find_top, hull_of, margin, reach
from ...geometry.arrays import Floats
from ...geometry.cutting import slab
from ...geometry.polylines import knots_of
from ...measures.style_features import StyleFeatures
from ...parts.element import Element
from ...parts.roles import DECKS
from ...parts.shape import Shape
from .deformation import CurveMatches, Deformation, deck_height, zone

FIDELITY = 0.6
VISIBLE = 0.0006
"""The least mean difference of two profiles that is worth new edge loops."""
LEAST_CORNER = 0.014
THINNEST = 0.011
LEAST_SCALE = 0.9
"""A low piece still takes a tall one's moulding at nearly full size."""
BOLD = 0.016
"""A thinner top is made this thick, so that its profile can be seen: downward, if it overhangs."""
DEEPEST_BAND = 0.04
MOST_LIP = 0.014
LEDGE = 3e-4
"""The least rise between two edge loops."""
COVER = 0.0015


def edgings(matches: CurveMatches) -> Iterator[Deformation]:
    exemplar, target = matches.exemplar, matches.target
    if {exemplar.frame.kind, target.frame.kind} & {"sofa", "bed"} or not target.with_job(*DECKS):
        return
    top = find_top(target.surface.mesh, target.work)
    if top is None or (source := find_rim(exemplar)) is None:
        return
    scale = max(model_scale(exemplar, target), LEAST_SCALE)
    mould = _mould(source, scale, top)
    curves = _contour(top.rim, matches.ours), _contour(source, matches.theirs)
    if mould is None or matches.match([curves]) is None:
        return
    own = _slab(target, mould.before)
    fidelity = FIDELITY * _share_of_rim(matches.style.target, own, mould)
    noun = "seat" if target.frame.kind == "chair" else "top"
    edit = matches.edit(
        curves,
        ("edge", f"Shape the {noun}'s edge"),
        partial(_moulds, source, scale),
        Likeness(own, _slab(exemplar, source), fidelity),
    )
    yield replace(edit, needs=0.6)


def _contour(rim: Rim, tracer: Tracer) -> Curve:
    return Curve(rim.contour, "contour", tracer.holder(rim.ridge), view_from(0))


def _share_of_rim(looks: StyleFeatures, top: Element, mould: Mould) -> float:
    """How much of what draws the eye to a top is its edge. A new outline counts as much again."""
    saliency = looks.saliency[top.mask] + 1e-12
    upright = np.abs(top.surface.samples.normals[top.mask, 2]) < 0.95
    share = np.clip(saliency[upright].sum() / saliency.sum(), 0.2, 0.35)
    return float(share * (1 + (mould.after.outline is not mould.before.outline)))


def _moulds(source: Rim, scale: float, assembly: Assembly) -> list[Mould]:
    top = find_top(assembly.sketch, deck_height(assembly))
    mould = top and _mould(source, scale, top)
    return [mould] if mould else []


def _mould(source: Rim, scale: float, top: Top) -> Mould | None:
    """None if the top would look no different."""
    before = top.rim
    if top.fused and top.flush:
        before = before.cut_to(np.clip(scale * source.thickness, BOLD, DEEPEST_BAND))
    profile = _profile(source, scale, top, before)
    if np.ptp(profile[:, 0]) < THINNEST:
        return None
    after = Rim(profile, _outline(source, scale, top, profile), 0.0)
    steps = np.linspace(0.03, 0.97, 40)
    old, new = (
        np.interp(rim.profile[-1, 0] - rim.thickness * steps, *rim.profile.T)
        for rim in (before, after)
    )
    # An edge that has only become plainer, or moved out where it overhung already, is no news.
    lipped = top.flush and new.min() < -0.004
    shaped = np.abs(new - old - np.median(new - old)).mean() > VISIBLE and new.std() > VISIBLE
    outlined = after.outline is not before.outline
    return Mould(before, after) if lipped or shaped or outlined else None


def _profile(source: Rim, scale: float, top: Top, band: Rim) -> Floats:
    """(k, 2) the source's profile at the size of the `band`, clear of what meets the top."""
    thickness, height = band.thickness, band.profile[-1, 0]
    bold = max(thickness, min(BOLD, scale * source.thickness, 2 * thickness))
    if not (top.fused or top.flush):
        thickness = bold
    elif thickness < THINNEST and not len(top.over):
        thickness, height = bold, height + bold - thickness
    size = thickness / source.thickness
    rises = np.append(0, (size * np.diff(source.profile[:, 0])).clip(LEDGE).cumsum())
    heights = height - thickness * (1 - rises / rises[-1])
    insets = source.profile[:, 1] * 1.4 * min(size, scale)
    insets *= min(1, min(0.75 * thickness, 0.025) / (insets.max() + 1e-9))

    lipped = top.flush and not len(top.over) and source.overhang < 0.06
    lip = lipped * min(scale * source.overhang, MOST_LIP, 0.6 * thickness)
    most_below = max(band.overhang - COVER, 0) - lip
    most_above = max(margin(band.outline, top.over), 0)
    insets -= max(insets[0] - most_below, insets[-1] - most_above, 0)
    if top.fused and top.flush and abs(insets[0] - band.profile[0, 1]) > LEDGE:
        return np.vstack(
            [band.profile[0], np.c_[np.append(heights[0] + LEDGE / 2, heights[1:]), insets]]
        )
    return np.column_stack([heights, insets])


def _outline(source: Rim, scale: float, top: Top, profile: Floats) -> Floats:
    """The top's own, unless that is a rectangle which can take the source's front corners."""
    own = top.rim.outline
    center, half = top.rim.box.mean(axis=0), np.ptp(top.rim.box, axis=0) / 2
    corner = _corner(source)
    if corner is None or ConvexHull(own).volume < 0.997 * 4 * half.prod():
        return own
    reaches = corner.max(axis=0)
    bowed = reaches > 0.85 * np.ptp(source.box, axis=0) / 2
    wanted = np.minimum(reaches * scale, half)
    wanted = np.where(bowed & ~bowed[::-1], half, np.minimum(wanted, 0.6 * half.min()))
    ends = zip((top.under, top.over), profile[[0, -1], 1] + COVER, strict=True)
    held = np.vstack([center + (points - center) / (1 - inset / half) for points, inset in ends])
    leeway = 0.0 if top.fused or len(top.over) else MOST_LIP
    for shrink in 0.8 ** np.arange(12):
        size = np.where(bowed & ~bowed[::-1], wanted, shrink * wanted)
        if size.min() < LEAST_CORNER:
            break
        quarter = half - corner / reaches * size
        points = np.concatenate([center + quarter * (x, y) for x in (-1, 1) for y in (-1, 1)])
        outline = hull_of(points)
        if outline is None:
            break
        growth = max(reach(outline, center, held).max(initial=0), 1)
        skew = reach(outline, center, top.seams) - reach(own, center, top.seams)
        if (growth - 1) * half.max() <= leeway and np.abs(skew).max(initial=0) < 0.003:
            return center + (outline - center) * growth
    return own


def _corner(source: Rim) -> Floats | None:
    """(k, 2) the front right corner, as distances from the side and the front; None if square."""
    center = source.box.mean(axis=0)
    angles = np.linspace(-np.pi / 2, 0, 181)
    spokes = np.column_stack([np.cos(angles), np.sin(angles)])
    points = spokes / reach(source.outline, center, center + spokes)[:, None]
    points = points[: int((points[:, 0] > points[:, 0].max() - 3e-4).argmax()) + 1]
    points = points[len(points) - 1 - int((points[::-1, 1] < points[:, 1].min() + 3e-4).argmax()) :]
    gaps = np.abs(points - (points[-1, 0], points[0, 1]))
    if gaps.max(axis=0).min() < 0.008:
        return None
    return gaps[knots_of(gaps / gaps.max(axis=0), 0.008, 9)]


def _slab(shape: Shape, rim: Rim) -> Element:
    return zone(shape, slab(2, rim.profile[0, 0] - 1e-3, rim.profile[-1, 0] + 0.003))
