"""A shape's elements, and two shapes' compatibility, made ready to be shown."""

from functools import lru_cache

import numpy as np

from ...curves.features import VIEWS, find_curves
from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.cutting import Region, split
from ...geometry.mesh import Mesh
from ...measures.compatibility import element_distances
from ...parts.element import Element
from ...parts.naming import placed_names
from ...parts.roles import ROLES
from ...parts.shape import Shape
from ..pair import Pair
from .correcting import SLIVER
from .locating import locator
from .marks import Marks
from .views import Compatibility, Painted, Segmentation

CURVE_VIEWS = VIEWS[[0, 3]]
"""Contours from the front and the side; those of every view would be a thicket."""


@lru_cache(maxsize=4)
def segmentation_of(shape: Shape, marks: Marks) -> Segmentation:
    """`shape` has its corrections already."""
    count, marked = len(shape.elements), marks.protected
    elements = (*shape.elements, *map(locator(shape).element, marked))
    mesh, holds = _divided(shape.surface.mesh, [each.region for each in elements])
    signatures = np.ascontiguousarray(np.packbits(holds, axis=0).T)
    rows = signatures.view(f"V{signatures.shape[1]}").ravel()
    _, firsts, cells = np.unique(rows, return_index=True, return_inverse=True)
    slot_points, slot_labels = _slots(shape)
    roles = tuple(_role(shape, each) for each in shape.elements)
    return Segmentation(
        shape.frame.kind,
        painted(shape, mesh, cells),
        holds[:count, firsts],
        tuple(placed_names(shape)),
        roles,
        np.array([each.certainty for each in shape.elements]),
        tuple(each.assembly for each in shape.elements),
        tuple(map(locator(shape).part, range(count))),
        shape.groups,
        _levels(shape, roles),
        shape.graph.links,
        restored(shape, slot_points),
        slot_labels,
        tuple(restored(shape, each.points) for each in find_curves(shape, CURVE_VIEWS)),
        tuple(zip(marked, holds[count:, firsts], strict=True)),
    )


def compatibility_of(
    pair: Pair, place: int, exemplar_marks: Marks, target_marks: Marks
) -> Compatibility:
    """With the exemplar at that place."""
    exemplar, target = pair.mix.exemplars[place], pair.target
    views = segmentation_of(exemplar, exemplar_marks), segmentation_of(target, target_marks)
    kernel = pair.preset.between(exemplar.frame, target.frame)
    distances = element_distances(target, exemplar, kernel)
    between = np.full((target.groups.max() + 1, exemplar.groups.max() + 1), np.inf)
    np.minimum.at(between, np.ix_(target.groups, exemplar.groups), distances)
    nearest = between[np.ix_(target.groups, exemplar.groups)]
    return Compatibility(*views, nearest, float(kernel.element_threshold))


def painted(shape: Shape, mesh: Mesh, labels: Ints | Bools) -> Painted:
    """A mesh in `shape`'s canonical frame, with `labels` (F,), back where the model stands."""
    triangles, labels = mesh.triangles, labels[mesh.triangle_faces]
    return Painted(restored(shape, mesh.vertices), *(e.astype("i4") for e in (triangles, labels)))


def restored(shape: Shape, points: Floats) -> Floats:
    """Points (n, 3) of the canonical frame, back where the model stands."""
    matrix = np.linalg.inv(shape.frame.matrix)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _divided(mesh: Mesh, regions: list[Region]) -> tuple[Mesh, Bools]:
    """`mesh`, cut once along each plane that any region has, and (n, F) each region's faces."""
    parents = np.arange(mesh.face_count)
    for plane in dict.fromkeys(plane for region in regions for plane in region.planes):
        among = np.any([region.clipped for region in regions if plane in region.planes], axis=0)
        mesh, halves = split(mesh, plane, among[parents])
        parents = parents[halves]
    return mesh, np.array([r.holds(parents, mesh.face_centers, mesh.face_normals) for r in regions])


def _role(shape: Shape, element: Element) -> str:
    """A part's job is its role, or a finer word for it. An assembly has no role."""
    if element.job in ROLES:
        return element.job
    is_part = shape.anatomy.element(element.region).job == element.job
    return ROLES[np.bincount(shape.anatomy.roles[element.mask]).argmax()] if is_part else ""


def _levels(shape: Shape, roles: tuple[str, ...]) -> Ints:
    """Assemblies and large groups first, each below all that it would hide, so that all show."""
    clashes = np.maximum(shape.overlap, shape.overlap.T) > SLIVER
    levels = np.full(len(shape.elements), -1)
    for index in sorted(range(len(roles)), key=lambda n: (bool(roles[n]), -shape.elements[n].area)):
        if levels[index] < 0:
            members = shape.groups == shape.groups[index]
            levels[members] = levels[clashes[members].any(axis=0)].max() + 1
    return levels


def _slots(shape: Shape) -> tuple[Floats, Ints]:
    points, labels = [np.zeros((0, 3))], [np.zeros((0, 2), dtype=int)]
    for index, element in enumerate(shape.elements):
        for slot in element.slots:
            kind = 2 if slot.mount else 0 if slot.plug else 1
            points.append(slot.points)
            labels.append(np.tile((index, kind), (len(slot.points), 1)))
    return np.concatenate(points), np.concatenate(labels)
