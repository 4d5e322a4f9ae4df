"""A light stand-in for a dense mesh, so that analysis and search cost the same for any size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ...geometry.arrays import Ints
from ...geometry.cutting import Region
from ...geometry.decimation import decimated
from ...geometry.mesh import Mesh, join
from ...geometry.ordering import with_sorted_vertices
from ...geometry.sampling import sample
from ...geometry.topology import loose_parts, separated

MOST_TRIANGLES = 40_000
REDUCED_TRIANGLES = 20_000
LEAST_PER_PART = (8, 48)


@dataclass(frozen=True, eq=False)
class Proxy:
    """`nearest` (F,) is the face of `sketch` that stands for each of the full mesh's, if any do."""

    sketch: Mesh
    nearest: Ints | None = None

    @cached_property
    def standing_for(self) -> Ints:
        """A face of the full mesh for each face of `sketch`."""
        if self.nearest is None:
            return np.arange(self.sketch.face_count)
        standing, firsts = np.unique(self.nearest, return_index=True)
        places = np.column_stack([self.sketch.face_centers, loose_parts(self.sketch)])
        return firsts[cKDTree(places[standing]).query(places)[1]]

    def lifted(self, region: Region) -> Region:
        """A region of the sketch as a region of the full mesh."""
        if self.nearest is None:
            return region
        # A face may be inside the box while its stand-in is just outside, and so not listed.
        clipped = self.sketch.grown(self.sketch.grown(region.clipped))
        return Region(region.whole[self.nearest], clipped[self.nearest], region.box)


def find_proxy(sketch: Mesh) -> Proxy:
    """Decimate part by part, so that parts that touch are never mixed up."""
    sketch = with_sorted_vertices(sketch)
    if sketch.triangle_count <= MOST_TRIANGLES:
        return Proxy(sketch)
    parts = loose_parts(sketch)
    # With thousands of parts, each must do with fewer triangles.
    least = int(np.clip(REDUCED_TRIANGLES / 2 / (parts.max() + 1), *LEAST_PER_PART))
    share = REDUCED_TRIANGLES / sketch.triangle_count
    pieces = [
        decimated(part, max(round(share * part.triangle_count), least))
        for part in separated(sketch, parts)
    ]
    light = join(pieces)
    owners = np.repeat(np.arange(len(pieces)), [piece.face_count for piece in pieces])

    spots = sample(light, 2 * REDUCED_TRIANGLES)
    faces = np.append(spots.faces, np.arange(light.face_count))
    points = np.concatenate([spots.points, light.face_centers])
    tree = cKDTree(np.column_stack([points, owners[faces]]), balanced_tree=False)
    places = np.column_stack([sketch.face_centers, parts])
    return Proxy(light, faces[tree.query(places, eps=1, workers=-1)[1]])
