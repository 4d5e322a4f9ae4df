"""Slots: where an element meets the rest of its model, or the floor or ceiling (section 6)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.surface import Surface
from ..geometry.arrays import Bools, Floats
from ..geometry.contact import TOUCH, clusters, touch_cells
from ..geometry.cutting import Region
from ..geometry.mesh import Mesh
from ..geometry.sampling import Samples, box_of, sample, thin

MOUNT_BAND = 0.01
MOST_SLOTS = 16
_INSET = 0.002


@dataclass(frozen=True, eq=False)
class Slot:
    """points: (n, 3), just inside the element. direction: (3,) a signed axis, toward the cover.

    A plug is an end that must be covered, like the top of a leg. A socket is a face that others
    plug into. A mount is covered by the floor or the ceiling.
    """

    points: Floats
    direction: Floats
    plug: bool
    mount: bool = False

    @cached_property
    def center(self) -> Floats:
        return box_of(self.points).mean(axis=0)

    def reversed(self) -> "Slot":
        """The same place, as the cover sees it."""
        return replace(self, direction=-self.direction)

    def faces(self, other: "Slot") -> bool:
        """Whether both look the same way."""
        return bool(self.direction @ other.direction > 0.7)


def find_slots(surface: Surface, region: Region, mask: Bools, sketch: Mesh) -> tuple[Slot, ...]:
    """The slots of the element with this `region`, sample `mask` and closed `sketch`."""
    samples, outside, bounds = surface.samples, surface.near(mask), sketch.bounds
    slots = []
    for patch in _patches(samples[mask & (samples.points[:, 2] < MOUNT_BAND)]):
        slots.append(_slot(patch, -np.eye(3)[2], bounds, plug=True, mount=True))
    if not outside.any():
        return tuple(slots)

    covers = samples[outside]
    contact = samples[mask & surface.near(~mask)]
    for side, axis in zip(*np.nonzero(np.isfinite(region.box)), strict=True):
        direction = np.eye(3)[axis] * (2 * side - 1)
        beyond = covers[(covers.points[:, axis] - region.box[side, axis]) * direction[axis] > -1e-3]
        if not len(beyond):
            continue
        at_cut = np.abs(contact.points[:, axis] - region.box[side, axis]) < TOUCH
        at_cut &= beyond.tree.query(contact.points)[0] < 2 * TOUCH
        at_cut &= contact.normals @ direction > -0.5
        ends = _patches(contact[at_cut])
        ends += _missed_ends(sketch, direction, region.box[side, axis], contact[at_cut], surface)
        slots += [_slot(patch, direction, bounds, plug=True) for patch in ends]
        contact = contact[np.abs(contact.points[:, axis] - region.box[side, axis]) >= 1.5 * TOUCH]
    for patch in _patches(contact):
        cover = covers[covers.tree.query(patch.points, k=min(3, len(covers)))[1].ravel()]
        own, theirs = patch.normals.mean(axis=0), cover.normals.mean(axis=0)
        toward = own - theirs + 50 * (cover.points.mean(axis=0) - patch.points.mean(axis=0))
        axis = np.abs(toward).argmax()
        at_end = abs(patch.center[axis] - bounds[int(toward[axis] > 0), axis]) < 0.03
        lengthwise = np.ptp(bounds, axis=0)[axis] > 0.6 * np.ptp(bounds, axis=0).max()
        plug = at_end and (lengthwise or np.linalg.norm(theirs) >= np.linalg.norm(own))
        slots.append(_slot(patch, np.eye(3)[axis] * np.sign(toward[axis]), bounds, bool(plug)))
    return tuple(slots)


def _missed_ends(
    sketch: Mesh, direction: Floats, cut: float, found: Samples, surface: Surface
) -> list[Samples]:
    """The covered ends at a cut that are too thin for the model's samples to have `found`."""
    at_cut = np.abs(sketch.face_centers @ np.abs(direction) - cut) < 0.002
    ends = sketch.select(at_cut & (sketch.face_normals @ direction > 0.9))
    if not ends.face_count:
        return []
    spots = sample(ends, 200, 1 / np.sqrt(ends.face_areas + 1e-9))
    spots = spots[surface.caster.cast(spots.points + _INSET * direction, direction)[1] >= 0]
    return [
        patch
        for patch in _patches(spots)
        if np.ptp(patch.points, axis=0).max() < 0.06
        and not (len(found) and found.tree.query(patch.points)[0].min() < 3 * TOUCH)
    ]


def find_roots(surface: Surface, mask: Bools) -> tuple[Slot, ...]:
    """The slots of a handle or a spout, which all plug into the body beside it."""
    own = surface.samples[mask]
    inward = -np.sign(own.center[0]) * np.eye(3)[0]
    contact = surface.samples[mask & surface.near(~mask)]
    return tuple(Slot(p.points[thin(len(p), 48)], inward, plug=True) for p in _patches(contact))


def _patches(samples: Samples) -> list[Samples]:
    if not len(samples):
        return []
    labels = clusters(touch_cells(samples.points, 4 * TOUCH))
    largest = np.argsort(-np.bincount(labels), kind="stable")[:MOST_SLOTS]
    return [samples[labels == label] for label in largest]


def _slot(
    patch: Samples, direction: Floats, bounds: Floats, plug: bool, mount: bool = False
) -> Slot:
    """Samples scatter round a joint; where it is at the element's end, they move to that end."""
    points = (patch.points - _INSET * patch.normals)[thin(len(patch), 48)]
    axis = np.abs(direction).argmax()
    end = bounds[int(direction[axis] > 0), axis]
    if np.abs(points[:, axis] - end).min() < TOUCH:
        points[:, axis] = np.where(np.abs(points[:, axis] - end) < 2 * TOUCH, end, points[:, axis])
    return Slot(points, direction, plug, mount)
