"""The first fit of an incoming element to the place of an outgoing one (section 6)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis.element import Element
from ..analysis.shape import Shape
from ..analysis.symmetry import SYMMETRIC, asymmetry
from ..assembly.assembly import Piece
from ..assembly.stretching import stretch_into
from ..assembly.warps import Place, Slots, Tile
from ..geometry.arrays import Bools, Floats
from ..geometry.sampling import box_of

OFF_CENTER = 0.1
OVERHANG = 0.05
"""How far a piece may stand out from the target's outline, as a share of its width."""


def model_scale(exemplar: Shape, target: Shape) -> float:
    """The scale at which the exemplar's detail suits the target. Units are never trusted."""
    sizes = [np.append(s.surface.size[:2], max(s.levels.work, 0.1)) for s in (exemplar, target)]
    if target.frame.category == "cutlery":
        return float(sizes[1][2] / sizes[0][2])
    return float(np.median((sizes[1] + 1e-3) / (sizes[0] + 1e-3)))


def side_of(element: Element) -> Floats:
    """(3,) -1, 0 or 1: where the element lies from its model's middle. Height does not count."""
    offset = element.box.mean(axis=0) / element.surface.size.clip(1e-3)
    return np.sign(offset) * (np.abs(offset) > OFF_CENTER) * (1, 1, 0)


def joints(slots: Slots) -> Floats:
    """(n, 3) the points of the slots that carry an element: its plugs, or else its sockets."""
    loose = [slot for slot in slots if not slot.mount]
    carrying = [slot for slot in loose if slot.plug] or loose
    return np.concatenate([np.zeros((0, 3)), *(slot.points for slot in carrying)])


@dataclass(frozen=True, eq=False)
class Vacancy:
    """The place that an element leaves in the target, and the `slots` that wait there."""

    target: Shape
    element: Element
    slots: Slots

    @cached_property
    def box(self) -> Floats:
        return self.element.sketch.bounds

    @cached_property
    def size(self) -> Floats:
        return np.maximum(self.box[1] - self.box[0], 1e-4)

    @cached_property
    def holds_deck(self) -> bool:
        """Whether the element is what the target's seat or top is made of."""
        work = self.target.levels.work
        samples = self.element.samples
        deck = (samples.normals[:, 2] > 0.85) & (np.abs(samples.points[:, 2] - work) < 0.02)
        wide = samples.areas[deck].sum() > 0.25 * self.target.surface.size[:2].prod()
        return self.target.frame.category == "furniture" and bool(wide)

    @cached_property
    def held(self) -> Bools:
        """(3,) the axes whose length is given: by slots at both ends, or by the outline."""
        points = np.concatenate([self.box.mean(axis=0)[None], *(s.points for s in self.slots)])
        long = self.size > 0.45 * self.size.max()
        held = long & (np.ptp(points, axis=0) > 0.6 * self.size)
        held |= self.size > 0.5 * self.target.surface.size
        facing = {round(slot.direction[2]) for slot in self.slots}
        held[2] |= {-1, 1} <= facing or self.holds_deck
        if self.target.frame.category == "cutlery":
            held[:2] = False
        return held

    @cached_property
    def cover(self) -> Floats:
        """(2, 3) the box of what lies right beside the element."""
        points = self.target.surface.samples.points[~self.element.mask]
        near = (points[:, 2] > self.box[0, 2] - 0.03) & (points[:, 2] < self.box[1, 2] + 0.03)
        return box_of(points[near]) if near.any() else self.box


def fit(exemplar: Shape, incoming: Element, vacancy: Vacancy) -> Piece:
    """Turn the element to face the right way, then stretch it into the vacancy."""
    piece = _symmetrized(_turned(incoming, vacancy), vacancy)
    goal, detail = _goal(piece, vacancy, model_scale(exemplar, vacancy.target))
    box = piece.sketch.bounds
    even = ~vacancy.held
    if _is_round(piece):
        even[:2] = True
    symmetric = np.array([_is_symmetric(piece, 0), _is_symmetric(piece, 1), False])
    stretch, distortion = stretch_into(piece.samples, box, goal, detail, even, symmetric)
    return piece.then(stretch, float(np.exp(-0.9 * distortion)))


def _turned(incoming: Element, vacancy: Vacancy) -> Piece:
    """Mirrored into the vacancy's corner, and turned to lie along it."""
    here, there = side_of(incoming), side_of(vacancy.element)
    turn = np.eye(3)
    lengths = np.log([incoming.size[0] / incoming.size[1], vacancy.size[0] / vacancy.size[1]])
    if lengths.prod() < 0 and np.abs(lengths).min() > 0.9 and (here.any() or there.any()):
        turn = turn[[1, 0, 2]]
    turn = np.diag(np.where((turn @ here) * there < 0, -1.0, 1.0)) @ turn
    piece = Piece.of(incoming)
    return piece if (turn == np.eye(3)).all() else piece.then(Place.about(np.zeros(3), turn))


def _is_symmetric(piece: Piece, axis: int) -> bool:
    return asymmetry(piece.samples, axis, piece.sketch.bounds[:, axis].mean()) < SYMMETRIC / 2


def _symmetrized(piece: Piece, vacancy: Vacancy) -> Piece:
    """Where the place is symmetric and the piece is not, its front or right half serves twice."""
    for axis in vacancy.target.mirrors:
        if not side_of(vacancy.element)[axis] and not _is_symmetric(piece, axis):
            middle = piece.sketch.bounds[:, axis].mean()
            piece = piece.then(Tile.mirrored(axis, middle, -1 if axis == 1 else 1), 0.95)
    return piece


def _is_round(piece: Piece) -> bool:
    """Whether the corners of the piece's square footprint are empty, as a circle's are."""
    box = piece.sketch.bounds[:, :2]
    half = np.maximum((box[1] - box[0]) / 2, 1e-6)
    radii = np.linalg.norm((piece.sketch.vertices[:, :2] - box.mean(axis=0)) / half, axis=1)
    return bool(half.max() < 1.2 * half.min() and radii.max() < 1.12)


def _goal(piece: Piece, vacancy: Vacancy, natural: float) -> tuple[Floats, float]:
    """The box (2, 3) that the piece should fill, and the scale of its detail."""
    box = piece.sketch.bounds
    size = np.maximum(box[1] - box[0], 1e-4)
    held, ratios = vacancy.held, vacancy.size / size
    detail = float(np.exp(np.median(np.log(ratios[held] if held.any() else ratios))))
    if held.any():
        detail = float(np.clip(detail, 0.65 * natural, 1.2 * natural))
    goal = np.array([_span(piece, vacancy, axis, detail) for axis in range(3)]).T
    if _is_round(piece) and held[:2].all():
        widths = np.minimum(goal[1, :2] - goal[0, :2], 1.1 * (goal[1, :2] - goal[0, :2]).min())
        if not vacancy.holds_deck:
            goal[:, :2] = goal[:, :2].mean(axis=0) + np.outer([-0.5, 0.5], widths)
    return goal, detail


def _span(piece: Piece, vacancy: Vacancy, axis: int, detail: float) -> Floats:
    """(2,) where the piece should begin and end along one axis."""
    own, place = piece.sketch.bounds[:, axis], vacancy.box[:, axis]
    plugs, sockets = joints(piece.slots)[:, axis], joints(vacancy.slots)[:, axis]
    plug = box_of(plugs) if len(plugs) else own
    socket = box_of(sockets) if len(sockets) else place
    if not vacancy.held[axis]:
        return _free_span(
            vacancy, axis, detail * (own - plug.mean()), detail * np.ptp(plug), socket
        )
    if axis == 2 or vacancy.holds_deck:
        return place
    if np.ptp(plug) < 0.5 * np.ptp(own):
        # A pedestal or a shade: its joint goes to the middle of the old one.
        return socket.mean() + (own - plug.mean()) * np.ptp(place) / max(np.ptp(own), 1e-6)
    if np.ptp(socket) < 0.5 * np.ptp(place):
        cover = vacancy.cover[:, axis]
        socket = cover.mean() + 0.8 * (cover - cover.mean())
    outline = vacancy.target.surface.mesh.bounds[:, axis]
    limits = outline + OVERHANG * np.ptp(outline) * np.array([-1, 1])
    span = np.clip(socket + detail * (own - plug), *limits)
    centered = axis in vacancy.target.mirrors and not side_of(vacancy.element)[axis]
    return span - span.mean() if centered else span


def _free_span(
    vacancy: Vacancy, axis: int, about_plug: Floats, plug_width: float, socket: Floats
) -> Floats:
    """Where a piece that keeps its own proportions goes, given its span (2,) about its plug."""
    place = vacancy.box[:, axis]
    facing = [slot.direction[axis] for slot in vacancy.slots if abs(slot.direction[axis]) > 0.9]
    if facing and (axis == 2 or not vacancy.held[2]) and abs(np.mean(facing)) > 0.5:
        end = int(np.mean(facing) > 0)
        return place[end] + about_plug - about_plug[end]
    outward = side_of(vacancy.element)[axis]
    if axis in vacancy.target.mirrors and not outward:
        return about_plug - about_plug.mean()
    # A thicker leg grows inward, so that it stays under the top.
    return socket.mean() + about_plug - outward * max(plug_width - np.ptp(socket), 0) / 2
