"""A light stand-in for a dense mesh, so that analysis and search cost the same for any size."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.arrays import Ints
from ..geometry.cutting import Region
from ..geometry.mesh import Mesh, join
from ..geometry.ordering import with_sorted_vertices
from ..geometry.sampling import sample
from ..geometry.topology import loose_parts

MOST_TRIANGLES = 40_000
REDUCED_TRIANGLES = 20_000
LEAST_PER_PART = 48


@dataclass(frozen=True, eq=False)
class Proxy:
    """`nearest` (F,) is the face of `sketch` that stands for each of the full mesh's, if any do."""

    sketch: Mesh
    nearest: Ints | None = None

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
    order, counts = np.argsort(parts, kind="stable"), np.bincount(parts)
    share = REDUCED_TRIANGLES / sketch.triangle_count
    groups = np.split(order, np.cumsum(counts)[:-1])
    pieces = [_decimated(sketch.select(faces), share) for faces in groups]
    light = join(pieces)
    owners = np.repeat(np.arange(len(pieces)), [piece.face_count for piece in pieces])

    spots = sample(light, 2 * REDUCED_TRIANGLES)
    faces = np.append(spots.faces, np.arange(light.face_count))
    points = np.concatenate([spots.points, light.face_centers])
    tree = cKDTree(np.column_stack([points, owners[faces]]), balanced_tree=False)
    return Proxy(light, faces[tree.query(np.column_stack([sketch.face_centers, parts]), eps=1)[1]])


def _decimated(part: Mesh, share: float) -> Mesh:
    wanted = max(round(share * len(part.triangles)), LEAST_PER_PART)
    if len(part.triangles) <= 1.5 * wanted:
        return part
    import fast_simplification  # Slow to load, and few models need it.

    # The library's thresholds are absolute, and suit a part of about this size.
    scale = 10 / np.ptp(part.bounds, axis=0).max()
    vertices, triangles = fast_simplification.simplify(
        scale * part.vertices, part.triangles, target_count=wanted
    )
    if not len(triangles):
        return part
    sizes = np.full(len(triangles), 3)
    return Mesh(vertices / scale, triangles.ravel().astype(int), sizes, 0 * sizes, part.materials)
