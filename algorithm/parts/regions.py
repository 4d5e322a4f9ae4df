"""The cleanest cut round a set of samples: along creases, and at the model's own planes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis.segmentation.cells import Cells
from ..analysis.segmentation.planes import Planes
from ..geometry.arrays import Bools, Floats, Ints, marked
from ..geometry.cutting import Region, slab
from ..geometry.sampling import Samples

PLANE_PRICE = 0.015
"""A plane must put right this share of a part's samples."""
WIDE_GAP = 0.04


@dataclass(frozen=True, eq=False)
class Cutter:
    cells: Cells
    planes: Planes

    @cached_property
    def _probes(self) -> tuple[Ints, Ints, Ints]:
        """The samples, and a spot on each patch that has none: (m,) the sample that speaks for
        each, (m,) its patch, and (3, m) its layers."""
        surface, patches = self.cells.surface, self.cells.patches
        mesh, samples = surface.mesh, surface.samples
        missed = ~marked(patches[samples.faces], patches.max() + 1)
        faces = np.unique(patches, return_index=True)[1][missed]
        spots = Samples(mesh.face_centers[faces], mesh.face_normals[faces], faces, 0.0 * faces)
        everywhere = np.ones(len(samples), dtype=bool)
        speakers = np.append(
            np.arange(len(samples)), surface.nearest(everywhere, spots) if len(faces) else faces
        )
        layers = np.hstack([self.planes.layers(each) for each in (samples, spots)])
        return speakers, patches[np.append(samples.faces, faces)], layers

    def region(self, mask: Bools) -> Region:
        """Each patch is taken, left, or clipped to one box, so as to match `mask` (n,) best."""
        speakers, patches, layers = self._probes
        wanted, totals = mask[speakers], np.bincount(patches)
        inside = np.bincount(patches, wanted)
        whole, mixed = inside > totals / 2, (inside > 0) & (inside < totals)
        if not mixed.any():
            return Region.of_faces(whole[self.cells.patches])
        doubtful = mixed[patches]
        fit = _Fit(
            patches[doubtful],
            layers.compress(doubtful, axis=1),
            wanted[doubtful],
            np.minimum(inside, totals - inside),
        )
        limits = fit.limits(self.planes, PLANE_PRICE * mask.sum() + 2)
        box = slab()
        for (side, axis), limit in np.ndenumerate(limits):
            if 0 < limit <= len(self.planes.levels[axis]):
                box[side, axis] = self.planes.levels[axis][limit - 1]
        # A patch that seems all inside may yet reach past a plane, between its samples.
        errors = np.bincount(patches, _within(layers, limits) != wanted)
        bodies = np.zeros(len(totals), dtype=int)
        bodies[self.cells.patches] = self.cells.surface.parts
        clipped = mixed & (errors < fit.unclipped)
        clipped |= (
            np.isin(bodies, bodies[clipped])
            & (inside > 0)
            & (errors <= fit.unclipped + 0.1 * totals)
        )
        if not clipped.any():
            return Region.of_faces(whole[self.cells.patches])
        return Region((whole & ~clipped)[self.cells.patches], clipped[self.cells.patches], box)


@dataclass(frozen=True, eq=False)
class _Fit:
    """Samples of the patches that are only partly `wanted`, and each patch's error `unclipped`."""

    patches: Ints
    layers: Ints
    wanted: Bools
    unclipped: Floats

    def limits(self, planes: Planes, price: float) -> Ints:
        """(2, 3) the first layer inside the best box, and the first past it. Side by side."""
        tight = np.quantile(self.layers[:, self.wanted], (0.02, 0.98), axis=1, method="nearest")
        limits = tight + np.array([[0], [1]])
        for axis, side in 2 * [(axis, side) for axis in (2, 0, 1) for side in (1, 0)]:
            levels, areas = planes.levels[axis], planes.areas[axis]
            limits[side, axis] = unbounded = side * (len(levels) + 1)
            errors = self._errors(limits, side, axis, len(levels) + 1) + price
            errors[unbounded] -= price
            ties = np.flatnonzero(errors[1:-1] == errors.min())
            if len(ties) and errors[unbounded] > errors.min():
                in_a_gap = np.ptp(levels[ties]) > WIDE_GAP and axis != 2
                limits[side, axis] = 1 + ties[len(ties) // 2 if in_a_gap else areas[ties].argmax()]
        return limits

    @cached_property
    def _numbered(self) -> tuple[Ints, Ints]:
        """The patches that occur, and each sample's place among them."""
        return np.unique(self.patches, return_inverse=True)

    def _errors(self, limits: Ints, side: int, axis: int, count: int) -> Floats:
        """(count + 1,) the error for each place of one side, which is unbounded in `limits`."""
        used, patches = self._numbered
        gains = _within(self.layers, limits) * (2.0 * self.wanted - 1)
        table = np.bincount(patches * count + self.layers[axis], gains, len(used) * count)
        under = np.zeros((len(used), count + 1))
        table.reshape(-1, count).cumsum(axis=1, out=under[:, 1:])
        errors = np.bincount(patches, self.wanted)[:, None] - (
            under if side else under[:, -1:] - under
        )
        return np.minimum(errors, self.unclipped[used, None]).sum(axis=0)


def _within(layers: Ints, limits: Ints) -> Bools:
    return ((layers >= limits[0, :, None]) & (layers < limits[1, :, None])).all(axis=0)
