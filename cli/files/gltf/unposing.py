"""Faces of a result, taken back from the scene into the space of the mesh that they go to."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats, Ints, box_of, rows, unit
from ....algorithm.geometry.origins import Origins
from ..slivers import in_single_precision, with_area
from .carrying import carried
from .placements import Placement, mirrors, moved, turned
from .surfaces import Layers


@dataclass(frozen=True)
class Home:
    """A placement, whose vertices are the `target`'s from `start` on and have those `layers`."""

    placement: Placement
    target: Mesh
    start: int
    layers: Layers

    def sources(self, origins: Origins, corners: Ints, points: Floats) -> tuple[Ints, Floats]:
        """(C, 3) its vertices that those corners of the result blend, and their weights."""
        count = sum(each.vertex_count for each in self.placement.surfaces)
        vertices = self.target.corners[origins.corners[corners]] - self.start
        weights = origins.weights[corners]
        # A borrowed shell may reach over to what another node showed.
        strays = ((vertices < 0) | (vertices >= count)).any(axis=1)
        if strays.any():
            tree = cKDTree(self.target.vertices[self.start : self.start + count])
            vertices[strays], weights[strays] = tree.query(points[strays])[1][:, None], (1, 0, 0)
        return vertices, weights


@dataclass(frozen=True)
class Unposed:
    """Triangles with area, measured from `origin` (3,). `layers` are at their corners.

    `faces` (F,) are the result's faces that they tile.
    """

    mesh: Mesh
    faces: Ints
    layers: Layers
    origin: Floats


def unposed(mesh: Mesh, origins: Origins, triangles: Ints, home: Home, centered: bool) -> Unposed:
    """Those `triangles` of a result `mesh`, which is in the target file's axes."""
    corners, placement = mesh.triangle_corners[triangles].ravel(), home.placement
    points = rows(mesh.vertices, mesh.corners[corners])
    layers = carried(home.layers, *home.sources(origins, corners, points))
    matrices = placement.matrices(layers)
    points = moved(np.linalg.inv(matrices), points)
    points = points - placement.morphed("POSITION", layers)
    # A skinned mesh takes no notice of its node's transform.
    origin = box_of(points).mean(axis=0) if centered and matrices.ndim == 2 else np.zeros(3)
    faces = mesh.triangle_faces[triangles]
    local = mesh.rebuilt(
        *_indexed(mesh.corners[corners], points - origin),
        np.full(len(triangles), 3),
        faces,
        lambda values: values[corners],
    )
    if local.normals is not None:
        normals = unit(turned(matrices.swapaxes(-1, -2), local.normals))
        local = replace(local, normals=normals - placement.morphed("NORMAL", layers))
    order = np.arange(len(corners))
    if mirrors(matrices):
        order = order.reshape(-1, 3)[:, [0, 2, 1]].ravel()
        local = local.from_corners(order, local.face_sizes)
    local, parents, nearest = with_area(in_single_precision(local))
    layers = {layer: values[order[nearest]] for layer, values in layers.items()}
    return Unposed(local, faces[parents], layers, origin)


def _indexed(numbers: Ints, points: Floats) -> tuple[Floats, Ints]:
    """Vertices and corners. Corners of one vertex part where a skin or a morph has parted them."""
    _, first, corners = np.unique(numbers, return_index=True, return_inverse=True)
    apart = (points[first][corners] != points).any(axis=1)
    corners[apart] = len(first) + np.arange(apart.sum())
    return np.concatenate([points[first], points[apart]]), corners
