"""A shape with the artist's corrections among its elements."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial import cKDTree

from ...geometry.arrays import Floats
from ...geometry.cutting import Region, divide, slab
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from ...geometry.topology import renumbered
from ...parts.element import Element
from ...parts.grouping import LEAST_SAMPLES
from ...parts.roles import DECKS, NOT_BUILT_IN, ROLES, SUPPORTS
from ...parts.shape import Shape
from ...parts.symmetry import symmetry_groups
from .locating import locator
from .marks import Marks, Part

SLIVER = 0.1
"""An element that holds no more than this share of another, or all but it, does not split it."""
NEAR_MISS = 0.75
"""An element that is this like a correction is the mistake that it corrects."""
MOST_MISFIT = 0.05
REACH = 0.004


def corrected(shape: Shape, marks: Marks) -> Shape:
    """The same `Shape` for the same roles and corrections, so that what is known of it is kept."""
    if not (marks.roles or marks.corrections):
        return shape
    return _with_elements(_with_roles(shape, marks.roles), marks.corrections)


@lru_cache(maxsize=8)
def _with_roles(shape: Shape, roles: tuple[tuple[Part, str], ...]) -> Shape:
    """The parts and assemblies are found anew, from roles that a part's mirror images share."""
    labelling = shape.anatomy.labelling
    for part, role in roles:
        for each in _with_images(shape, locator(shape).element(part)):
            labelling = labelling.told(each.mask, role)
            if role in (*SUPPORTS, *DECKS, *NOT_BUILT_IN):  # These belong to no back or arm.
                labelling = labelling.told(each.mask, "")
    return shape.relabelled(labelling) if roles else shape


@lru_cache(maxsize=8)
def _with_elements(shape: Shape, corrections: tuple[tuple[Part, ...], ...]) -> Shape:
    """Each correction is an element, as are its mirror images, and no other element splits it."""
    if not corrections:
        return shape
    elements = list(shape.elements)
    for parts in corrections:
        made = _element_of(shape, parts)
        for each in _with_images(shape, made):
            elements = [elements[0], *(e for e in elements[1:] if _spares(e, each)), each]
    return replace(shape, elements=tuple(elements), groups=_groups(shape, elements))


def _element_of(shape: Shape, parts: tuple[Part, ...]) -> Element:
    regions = [locator(shape).element(part).region for part in parts]
    region = regions[0] if len(regions) == 1 else _union(shape.surface.mesh, regions)
    mask = shape.surface.mask(region)
    if mask.sum() < LEAST_SAMPLES or not shape.surface.seen[mask].any():
        raise InputError("that is too small or too hidden to be a part of its own")
    if shape.surface.share(mask) > 0.99:
        raise InputError("that is the whole model, which is a part already")
    # An assembly that is corrected is still that assembly.
    likeness = locator(shape).likeness(mask)
    kin = shape.elements[int(likeness.argmax())].job
    if likeness.max() > NEAR_MISS and kin not in ROLES:
        return shape.anatomy.element(region, kin)
    held = [mask[each.mask].mean() > NEAR_MISS for each in shape.with_job(*SUPPORTS)]
    return shape.anatomy.element(region, "underframe" if held[1:] and all(held) else None)


def _union(mesh: Mesh, regions: list[Region]) -> Region:
    """One region for several. It has a single box, so each face takes the role that fits best."""
    pieces, parents, wanted = divide(mesh, regions)
    boxes = np.array([region.box for region in regions if region.planes] or [slab()])
    hull = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
    probes = [Region.in_box(mesh, box) for box in (hull, *boxes)]
    pieces, halves, _ = divide(pieces, [Region.in_box(pieces, each.box) for each in probes])
    parents, wanted = parents[halves], wanted[halves]

    def misfits(probe: Region) -> Floats:
        """(3, F) the area that is wrong if a face is left out, taken whole, or clipped."""
        inside = probe.holds(parents, pieces.face_centers, pieces.face_normals)
        wrong = (wanted, ~wanted, wanted != inside)
        return np.array([np.bincount(parents, pieces.face_areas * each) for each in wrong])

    errors, box = min(((misfits(p), p.box) for p in probes), key=lambda e: e[0].min(axis=0).sum())
    if errors.min(axis=0).sum() > MOST_MISFIT * pieces.face_areas[wanted].sum():
        raise InputError("those parts are cut in ways that cannot be joined; select faces instead")
    roles = errors.argmin(axis=0)
    return Region(roles == 1, roles == 2, box if (roles == 2).any() else slab())


def _with_images(shape: Shape, element: Element) -> list[Element]:
    """A symmetric model must stay so, which one corrected leg of four would not allow."""
    found = [element]
    for axis in shape.mirrors:
        images = [replace(each, region=_mirrored(shape, each.region, axis)) for each in found]
        for image in images:
            alike = 0.75 < image.area / element.area < 1.33
            if alike and not any(_shared(image, each) > SLIVER * each.area for each in found):
                found.append(image)
    return found


def _mirrored(shape: Shape, region: Region, axis: int) -> Region:
    mesh, flip = shape.surface.mesh, 1 - 2 * np.eye(3)[axis]
    normals = mesh.face_normals * flip
    twins, best = np.full(mesh.face_count, -1), np.full(mesh.face_count, REACH)
    for lead in (1e-5, REACH):  # From close by first, so that a part that touches is not hit.
        distances, faces = shape.surface.caster.cast(
            mesh.face_centers * flip + lead * normals, -normals
        )
        nearer = np.abs(distances - lead) < best
        twins[nearer], best[nearer] = faces[nearer], np.abs(distances - lead)[nearer]
    # Where two parts lie against each other, a ray may hit either; their normals tell them apart.
    own = np.hstack([mesh.face_centers, mesh.face_normals])
    gaps, exact = cKDTree(own).query(own * np.tile(flip, 2), distance_upper_bound=REACH / 10)
    twins = np.where(np.isfinite(gaps), exact, twins)
    whole, clipped = (faces[twins] & (twins >= 0) for faces in (region.whole, region.clipped))
    return Region(whole, clipped, np.sort(region.box * flip, axis=0))


def _shared(one: Element, other: Element) -> float:
    return float(one.surface.samples.areas[one.mask & other.mask].sum())


def _spares(element: Element, correction: Element) -> bool:
    shared = _shared(element, correction)
    if shared > NEAR_MISS * (element.area + correction.area - shared):
        return False
    return not SLIVER < shared / correction.area < 1 - SLIVER


def _groups(shape: Shape, elements: list[Element]) -> np.ndarray:
    """Groups that lost no member stay; the other elements are matched anew."""
    group_of = dict(zip(shape.elements, shape.groups, strict=True))
    labels = np.array([group_of.get(element, -1) for element in elements])
    count = len(shape.elements)
    whole = np.bincount(labels[labels >= 0], minlength=count) == np.bincount(
        shape.groups, minlength=count
    )
    loose = np.flatnonzero((labels < 0) | ~whole[labels])
    labels[loose] = count + symmetry_groups([elements[index] for index in loose])
    return renumbered(labels)
