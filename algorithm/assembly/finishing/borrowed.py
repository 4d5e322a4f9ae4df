"""The faces of a borrowed piece that cannot keep the exemplar's own paint."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints, norms
from ...geometry.material import Material
from ...geometry.mesh import UNTAGGED, Mesh
from ...parts.shape import Shape
from ...style.duties import DUTIES, duties_of, serving
from ...style.spots import Spots, gradients, least_density
from ...style.texels import maps_of
from .tracing import traceable

SMEARED = 2.2
"""Texels that are this many times longer than on the exemplar show as streaks."""
UPHOLSTERED = ("chair", "sofa", "bed")
"""The kinds of model on which borrowed upholstery is still upholstery."""


def numbered(exemplar: Shape) -> Shape:
    """The exemplar, whose extracts are tagged with the numbers of its faces, and remember where
    they were."""
    return traceable(exemplar, np.arange(exemplar.mesh.face_count))


@dataclass(frozen=True, eq=False)
class Borrowed:
    """A `mesh` from the `numbered` exemplar, after its warps. Filler faces are untagged, and have
    the duty `filling`."""

    mesh: Mesh
    exemplar: Shape
    target: Shape
    filling: str = "members"

    @cached_property
    def filler(self) -> Bools:
        return self.tags == UNTAGGED

    @cached_property
    def parts(self) -> Ints:
        return np.where(self.filler, UNTAGGED, duties_of(self.exemplar).parts[self.tags])

    @cached_property
    def misplaced(self) -> Bools:
        """(F,) upholstery that has become a door's panel, a seat that is no longer sat on, or a
        table's glass that now is."""
        kinds, kind = duties_of(self.exemplar).kinds[self.tags], self.target.frame.kind
        soft = serving(kinds, "upholstery") & (kind not in UPHOLSTERED)
        seated = bool(self.exemplar.with_job("seat"))
        unseated = seated and not self.target.with_job("back") and kind != "chair"
        glass = serving(kinds, "contents") & (kind in UPHOLSTERED and not seated)
        return (soft | glass | (serving(kinds, "tops") & unseated)) & ~self.filler

    @cached_property
    def duties(self) -> Ints:
        """(F,) indices into `DUTIES`, for the place that each face has now."""
        kinds = duties_of(self.exemplar).kinds[self.tags]
        kinds = np.where(self.misplaced, DUTIES.index("panels"), kinds)
        return np.where(self.filler, DUTIES.index(self.filling), kinds)

    def smeared(self, scale: float) -> Bools:
        """(F,) where an image is drawn out, for a piece that should be `scale` times as large."""
        mesh, densities = self.mesh, _densities(self.exemplar)
        usual = np.array([densities.get(each, 0.0) for each in mesh.materials])[mesh.face_materials]
        if not usual.any():
            return np.zeros(mesh.face_count, dtype=bool)
        faces, areas = mesh.triangle_faces, norms(mesh.triangle_vectors)
        found = least_density(gradients(mesh, mesh.main_uvs, np.arange(len(faces))))
        drawn = np.bincount(faces, areas * (found * SMEARED * scale < usual[faces]), len(usual))
        # A part that is mostly drawn out is done whole, so that it is not left in patches.
        parts = self.parts + 1
        shares = np.bincount(parts, drawn) / np.bincount(parts, mesh.face_areas).clip(TINY)
        return (shares[parts] > 0.6) | ((drawn > mesh.face_areas / 2) & (shares[parts] > 0.1))

    @property
    def tags(self) -> Ints:
        tags = self.mesh.face_tags
        return np.full(self.mesh.face_count, UNTAGGED) if tags is None else tags


@lru_cache(maxsize=2)
def _densities(exemplar: Shape) -> dict[Material, float]:
    """The usual UV length per length, of each material that has images."""
    mesh = exemplar.mesh
    spots = Spots.on(mesh, np.ones(mesh.face_count), 1000)
    found: Floats = least_density(gradients(mesh, mesh.main_uvs, spots.triangles))
    slots = mesh.face_materials[spots.faces]
    textured = (slot for slot in np.unique(slots) if maps_of(mesh.materials[slot]))
    return {mesh.materials[slot]: float(np.median(found[slots == slot])) for slot in textured}
