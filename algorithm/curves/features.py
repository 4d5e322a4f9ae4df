"""A shape's feature curves: ridges, valleys and occluding contours (section 4)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, unit
from ..geometry.polylines import arc_lengths, resampled, strung
from ..geometry.topology import grid_cells, twins
from ..parts.shape import Shape

Kind = Literal["ridge", "valley", "contour"]

CREASE, SOFT_CREASE = np.radians([30, 8])
TIGHT = 0.025
"""Edges that bend less than a crease count where the surface curves with a smaller radius."""
SHARPEST_TURN = np.radians(65)
SHORTEST = 0.08
APART = 0.008
"""Of curves that run closer than this, as round a bevel, only the longest is kept."""
HELD = 0.9
"""The share of a curve that its element holds."""


def view_from(azimuth: float, elevation: float = 0.0) -> Floats:
    """(3,) the direction to a viewer, from degrees. Azimuth 0 is the front and 90 the right."""
    around, up = np.radians([azimuth, elevation])
    return np.array([np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)])


VIEWS = np.array([view_from(around, up) for up in (0, 30, 60) for around in range(0, 360, 30)])


@dataclass(frozen=True, eq=False)
class Curve:
    """`points` (n, 3) in the canonical frame, on the shape's `element`.

    A closed curve ends with its first point. A contour has the `view` (3,) that it is seen from.
    """

    points: Floats
    kind: Kind
    element: int
    view: Floats | None = None

    @cached_property
    def length(self) -> float:
        return float(arc_lengths(self.points)[-1])

    @cached_property
    def even(self) -> Floats:
        """(24, 3) at equal steps of arc length."""
        return resampled(self.points, 24)


def find_curves(shape: Shape, views: Floats = VIEWS) -> list[Curve]:
    """Ridges and valleys, then the contours from each of `views` (n, 3)."""
    tracer = Tracer(shape)
    contours = [curve for view in views for curve in tracer.contours(view)]
    return [*tracer.creases("ridge"), *tracer.creases("valley"), *contours]


@dataclass(frozen=True, eq=False)
class Tracer:
    """Follows curves along the edges of a shape's sketch, and tells whose they are."""

    shape: Shape

    def creases(self, kind: Kind, shortest: float = SHORTEST) -> list[Curve]:
        """The ridges or the valleys that can be seen."""
        mesh = self.shape.surface.mesh
        starts, ends = mesh.vertices[self._edges.T]
        one, other = mesh.face_normals[self._faces]
        angles = np.arccos(np.clip((one * other).sum(axis=1), -1, 1))
        convex = (np.cross(one, other) * (ends - starts)).sum(axis=1) > 0
        widths = mesh.face_areas[self._faces].min(axis=0) / (
            np.linalg.norm(ends - starts, axis=1) + TINY
        )
        bent = (angles > CREASE) | ((angles > SOFT_CREASE) & (widths < TIGHT * angles))
        bent &= convex == (kind == "ridge")
        bent[bent] = self._open(bent, unit(one + other)[bent]) | self._open(bent, one[bent])
        return self._curves(bent, kind, None, shortest)

    def contours(self, view: Floats) -> list[Curve]:
        """Where the surface turns away from a viewer who can see it."""
        facing = (self.shape.surface.mesh.face_normals @ view > 1e-4)[self._faces]
        turning = facing[0] != facing[1]
        turning[turning] = self._open(turning, view)
        return self._curves(turning, "contour", view, SHORTEST)

    def holder(self, points: Floats) -> int:
        """The smallest element that holds nearly all of a polyline (n, 3)."""
        held = self._holding(resampled(points, 16)).mean(axis=1)
        return int(self._by_size[np.argmax(held >= min(HELD, held.max()))])

    @cached_property
    def _corners(self) -> Ints:
        return np.array(twins(self.shape.surface.mesh))

    @cached_property
    def _edges(self) -> Ints:
        """(m, 2) the vertices of each edge that has two faces."""
        return self.shape.surface.mesh.corners[self._corners].T

    @cached_property
    def _faces(self) -> Ints:
        """(2, m) the faces of `_edges`."""
        return self.shape.surface.mesh.corner_faces[self._corners]

    @cached_property
    def _by_size(self) -> Ints:
        return np.argsort([element.area for element in self.shape.elements], kind="stable")

    @cached_property
    def _masks(self) -> Bools:
        return np.array([self.shape.elements[index].mask for index in self._by_size])

    def _holding(self, points: Floats) -> Bools:
        """(elements, n) which elements hold each point, the smallest first."""
        return self._masks[:, self.shape.surface.samples.tree.query(points)[1]]

    def _open(self, edges: Bools, directions: Floats) -> Bools:
        """For each of `edges`, whether nothing lies in that direction from its middle."""
        surface = self.shape.surface
        outward = unit(surface.mesh.face_normals[self._faces[:, edges]].sum(axis=0))
        middles = surface.mesh.vertices[self._edges[edges]].mean(axis=1)
        return ~surface.caster.blocked(middles + 1e-3 * outward, directions)

    def _curves(
        self, edges: Bools, kind: Kind, view: Floats | None, shortest: float
    ) -> list[Curve]:
        vertices = self.shape.surface.mesh.vertices
        chains = strung(vertices, self._edges[edges], SHARPEST_TURN, shortest)
        lines = _distinct([vertices[chain] for chain in chains] if self.shape.elements else [])
        whole = [Curve(line, kind, self.holder(line), view) for line in lines]
        return [each for curve in whole for each in self._segments(curve) if each.length > shortest]

    def _segments(self, curve: Curve) -> list[Curve]:
        """A curve that no part of the model holds is cut where it passes from one to the next."""
        if curve.element:
            return [curve]
        owners = self._holding((curve.points[1:] + curve.points[:-1]) / 2).argmax(axis=0)
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        return [
            replace(
                curve,
                points=curve.points[start : end + 1],
                element=int(self._by_size[owners[start]]),
            )
            for start, end in zip(starts, [*starts[1:], len(owners)], strict=True)
        ]


def _distinct(lines: list[Floats]) -> list[Floats]:
    taken: set[int] = set()
    kept = []
    for length, index in sorted((-arc_lengths(line)[-1], n) for n, line in enumerate(lines)):
        points = resampled(lines[index], int(-length / APART * 2) + 2)
        cells = set(grid_cells(points, APART).tolist())
        if len(cells - taken) > 0.4 * len(cells):
            kept.append(lines[index])
            taken |= cells
    return kept
