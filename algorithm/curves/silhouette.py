"""The exact outline of a mesh seen along an axis: its occluding contours from a square-on view."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.mesh import Mesh
from ..geometry.polylines import crossings

JOINT = 0.003
"""A narrower gap between two parts does not show."""


@dataclass(frozen=True, eq=False)
class Silhouette:
    """At each of the `stations` (n,), the stretches that are solid.

    Stretch k lies at station `at[k]`, between the two `ends[k]`. They ascend.
    """

    stations: Floats
    at: Ints
    ends: Floats

    @classmethod
    def of(cls, mesh: Mesh, faces: Bools, axes: tuple[int, int], stations: Floats) -> "Silhouette":
        """Of some `faces` (F,). The stations lie along the first of `axes`, the ends the second."""
        corners = mesh.vertices[:, axes][mesh.triangles[faces[mesh.triangle_faces]]]
        order = np.argsort(corners[:, :, 0], axis=1)
        corners = np.take_along_axis(corners, order[:, :, None], axis=1)
        # Each station cuts a triangle's long side, and one of the other two.
        at, one = crossings(corners[:, [0, 2]], stations)
        _, other = crossings(corners[:, [[0, 1], [1, 2]]].reshape(-1, 2, 2), stations)
        cuts = np.array([end(one[:, 1], other[:, 1]) for end in (np.minimum, np.maximum)])
        cuts += 10.0 * at
        order = np.argsort(cuts[0])
        low, high = cuts[0, order], np.maximum.accumulate(cuts[1, order])
        firsts = np.flatnonzero(low > np.append(-np.inf, high[:-1]) + JOINT)
        ends = np.column_stack([low[firsts], high[np.roll(firsts, -1) - 1]])
        return cls(stations, at[order][firsts], ends - 10.0 * at[order][firsts, None])

    @property
    def extents(self) -> Floats:
        """(n, 2) the outermost ends at each station, NaN where there is nothing."""
        extents = np.full((len(self.stations), 2), np.nan)
        np.fmin.at(extents[:, 0], self.at, self.ends[:, 0])
        np.fmax.at(extents[:, 1], self.at, self.ends[:, 1])
        return extents

    def traced(self, stretch: int, end: int, step: float) -> Floats:
        """(m, 2) station and height along one `end` of a stretch, until it jumps by `step`."""
        starts = np.searchsorted(self.at, np.arange(len(self.stations) + 1)).tolist()
        heights, first = self.ends[:, end].tolist(), int(self.at[stretch])
        line = {first: heights[stretch]}
        for way, stop in ((-1, -1), (1, len(self.stations))):
            for station in range(first + way, stop, way):
                last = line[station - way]
                near = [
                    h
                    for h in heights[starts[station] : starts[station + 1]]
                    if abs(h - last) < step
                ]
                if not near:
                    break
                line[station] = near[end - 1]
        return np.array([(self.stations[station], line[station]) for station in sorted(line)])
