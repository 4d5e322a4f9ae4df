"""The teacher: five edits of a clean mesh, made from its parts. The networks learn from it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..analysis.surface import Surface
from ..geometry.arrays import Floats, Ints, rows
from ..geometry.mesh import Mesh
from ..geometry.topology import WELD, grid_cells
from ..measures.soundness import footing
from ..parts.shape import Shape
from .anatomy import Anatomy, Build
from .folds import Folds
from .furniture import Furniture
from .joints import Joints
from .lamps import Lamp
from .names import CATEGORIES
from .placing import Placing
from .settling import Settling, settled
from .shoes import Shoe
from .sizes import resizing
from .survey import Survey
from .tableware import Cutlery, Vessel
from .vehicles import Airplane, Car

ANATOMIES: dict[str, type[Anatomy]] = dict(
    zip(CATEGORIES, (Furniture, Lamp, Vessel, Cutlery, Car, Shoe, Airplane), strict=True)
)
TWIN = 3e-4
TRAVELS = (1.0, 0.75, 0.5)
"""An edit that would do harm is cut short, to the first of these that does none, or the last."""


@dataclass(frozen=True, eq=False)
class Teacher:
    """`merged` (V,) is each of the source's vertices in the anatomy's welded copy of it."""

    shape: Shape
    placing: Placing
    anatomy: Anatomy
    merged: Ints

    @classmethod
    def of(cls, shape: Shape) -> "Teacher":
        """Coinciding vertices move as one, so no seam opens. Raises `InputError`."""
        return cls.over(shape, shape.source, np.arange(shape.source.face_count))

    @classmethod
    def over(cls, shape: Shape, source: Mesh, parents: Ints) -> "Teacher":
        """Of a `source` whose faces are cut from the faces `parents` (F,) of the shape's own."""
        placing = Placing.of(shape)
        vertices = np.nan_to_num(placing.into(source.vertices))
        cells = grid_cells(vertices.clip(-2, 2), WELD)
        _, firsts, merged = np.unique(cells, return_index=True, return_inverse=True)
        solid = ~np.isin(parents[source.triangle_faces], shape.shadows)
        corners = merged[source.triangles[solid]].ravel()
        sizes = np.full(len(corners) // 3, 3)
        survey = Survey(Surface(Mesh(vertices[firsts], corners, sizes, 0 * sizes)))
        build = Build(shape.hip, shape.work, shape.mirrors)
        return cls(shape, placing, ANATOMIES[placing.category](build, survey), merged)

    @property
    def mesh(self) -> Mesh:
        return self.anatomy.survey.mesh

    @cached_property
    def folds(self) -> Folds:
        return Folds(self.mesh)

    @cached_property
    def moves(self) -> Floats:
        """(5, W, 3) of the welded vertices with each slider at 1. Other values scale them."""
        wanted = (settled(self.anatomy, each, self._settling) for each in self.anatomy.attributes)
        return np.stack([self._harmless(each) for each in wanted])

    @cached_property
    def size_moves(self) -> Floats:
        """(3, W, 3) the same for width, depth and height, which always go all the way."""
        places = self.mesh.vertices, self.anatomy.survey.surface.samples.points
        flows = zip(*(resizing(self.shape, each) for each in places), strict=True)
        wanted = (self._settling.joined(*each) for each in flows)
        return np.stack([self.folds.unfolded(each, self._restrained)[0] for each in wanted])

    @cached_property
    def _settling(self) -> Settling:
        return Settling(self.anatomy.survey, Joints(self.anatomy.survey.surface))

    def scores(self, values: Floats | None = None) -> Floats:
        """(5,) measured on the mesh as it is, or with its sliders at `values` (5,)."""
        survey = self.anatomy.survey
        pose = survey.rest if values is None else survey.posed(np.tensordot(values, self.moves, 1))
        return self.anatomy.scores(pose)

    def stands(self, moves: Floats) -> bool:
        """Whether the mesh is not much easier to tip after `moves` (W, 3)."""
        survey = self.anatomy.survey
        before = footing(self.mesh, survey.probes)
        moved = replace(self.mesh, vertices=self.mesh.vertices + moves)
        after = footing(moved, replace(survey.probes, points=survey.posed(moves).points))
        return before <= 0 or after >= min(0.6 * before, 0.045)

    def _harmless(self, wanted: Floats) -> Floats:
        for travel in TRAVELS:
            moves, unfolded = self.folds.unfolded(travel * wanted, self._restrained)
            stands = not self.anatomy.grounded or (self.stands(moves) and self.stands(-moves))
            if stands and unfolded:
                break
        return moves

    def _restrained(self, moves: Floats, vertices: Ints) -> Ints:
        """Makes `moves` symmetric at these vertices, and keeps them off the floor or on it."""
        if self.anatomy.grounded:
            moves[vertices, 2] = above_floor(moves[vertices, 2], self.mesh.vertices[vertices, 2])
        for axis, images in self.images.items():
            paired = vertices[images[vertices] >= 0]
            flip, twins = 1 - 2 * np.eye(3)[axis], images[paired]
            mean = (rows(moves, paired) + flip * rows(moves, twins)) / 2
            moves[paired] = mean
            if len(vertices) < len(moves):
                moves[twins] = flip * mean
                vertices = np.union1d(vertices, twins)
        return vertices

    @cached_property
    def images(self) -> dict[int, Ints]:
        """For each mirror plane that the vertices have too, each one's image (W,), or -1."""
        points, found = self.mesh.vertices, {}
        tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
        for axis in self.anatomy.mirrors:
            gaps, images = tree.query(points * (1 - 2 * np.eye(3)[axis]), distance_upper_bound=TWIN)
            if np.isfinite(gaps).mean() > 0.75:
                found[axis] = np.where(np.isfinite(gaps), images, -1)
        return found


def above_floor(rises: Floats, heights: Floats) -> Floats:
    """`rises` (..., n), limited so that no point sinks and no foot lifts, whichever way."""
    return rises.clip(-heights.clip(0), heights.clip(0))
