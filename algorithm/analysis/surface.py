"""A model's surface as dense samples: what is seen, what is ornate and what touches."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from ..geometry.arrays import Bools, Floats, Ints, boxes_by, marked, rows
from ..geometry.contact import touch_cells
from ..geometry.cutting import Region
from ..geometry.material import Material
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import Samples, exposure, sample
from ..geometry.topology import loose_parts

SAMPLES = 14000
FROM_BELOW = 0.25
"""How much a view from under the horizon counts."""
SKIN = Material("skin")
CAP = Material("cap")
"""A sketch is a mesh without attributes, whose only materials tell filler faces from the rest."""


def sketch_of(mesh: Mesh, own_faces: int) -> Mesh:
    """`mesh` as a sketch; faces from `own_faces` on are caps."""
    filler = np.arange(mesh.face_count) >= own_faces
    return replace(mesh.bare(), materials=(SKIN, CAP), face_materials=filler.astype(int))


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh in the canonical frame. A set of its samples, (n,) bools, is called a mask."""

    mesh: Mesh

    @cached_property
    def caster(self) -> Caster:
        return Caster(self.mesh)

    @cached_property
    def size(self) -> Floats:
        return np.ptp(self.mesh.bounds, axis=0)

    @cached_property
    def parts(self) -> Ints:
        """(F,) each face's loose part."""
        return loose_parts(self.mesh)

    @cached_property
    def part_boxes(self) -> Floats:
        """(2, parts, 3) the lowest and highest corners of each loose part."""
        return boxes_by(self.parts[self.mesh.corner_faces], self.mesh.points)

    @cached_property
    def samples(self) -> Samples:
        """Small parts get more than their share, so that a knob is not missed."""
        areas = np.bincount(self.parts, self.mesh.face_areas)
        density = np.clip(0.004 * areas.sum() / (areas + 1e-12), 1, 8)
        return sample(self.mesh, SAMPLES, density[self.parts])

    @cached_property
    def seen(self) -> Floats:
        """(n,) how much of each sample a viewer sees, 0 to 1."""
        return exposure(self.caster, self.samples.points, self.samples.normals, 4, FROM_BELOW)

    @cached_property
    def cells(self) -> Ints:
        """(n, 2) samples that share a cell touch."""
        return touch_cells(self.samples.points)

    def mask(self, region: Region) -> Bools:
        return region.holds(self.samples.faces, self.samples.points, self.samples.normals)

    def share(self, mask: Bools) -> float:
        """The part of the whole area that `mask` stands for."""
        return float(self.samples.areas[mask].sum() / self.samples.areas.sum())

    def touching(self, groups: Ints, members: Ints, count: int) -> sparse.csr_matrix:
        """(count, count) how many cells two groups share; sample `members[i]` is in `groups[i]`."""
        # Cell by cell, the lists that SciPy has to sort are short.
        places = rows(self.cells, members).ravel(), np.repeat(groups, 2)
        occupants = sparse.csr_matrix(
            (np.ones(2 * len(members), bool), places), (self.cells.max() + 1, count)
        ).astype(np.int32)
        return (occupants.T @ occupants).tocsr()

    def near(self, mask: Bools) -> Bools:
        """(n,) the samples outside `mask` that touch it."""
        occupied = marked(rows(self.cells, mask), self.cells.max() + 1)
        return ~mask & (occupied[self.cells[:, 0]] | occupied[self.cells[:, 1]])

    def nearest(self, among: Bools, spots: Samples) -> Ints:
        """(m,) for each of `spots`, which of the samples `among` (n,) is nearest.

        Its own loose part counts as nearer than any other.
        """

        def places(each: Samples) -> Floats:
            return np.hstack([each.points, 0.05 * np.sin(self.parts[each.faces, None] * [1, 2.7])])

        return cKDTree(places(self.samples[among]), balanced_tree=False).query(places(spots))[1]
