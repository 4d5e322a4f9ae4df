"""Smooth patches of one finish, bounded by creases. A part's border follows them, or a plane."""

import numpy as np

from ...geometry.arrays import Floats, Ints, dots, norms, rows
from ...geometry.mesh import Mesh
from ...geometry.topology import components, renumbered, twins

RIDGE, VALLEY = np.radians(35), np.radians(20)
"""Parts meet in valleys, so a shallower one already ends a patch."""
SMALL, SPECK = 1 / 400, 1 / 5000
"""Of the whole area. A small patch joins a neighbor over a ridge, and a speck over anything."""


Bends = tuple[Ints, Floats, Floats]
"""Per shared edge: its two faces (2, e), its length, and its bend, negative in a valley."""


def find_bends(mesh: Mesh) -> Bends:
    corners = np.array(twins(mesh))
    faces = mesh.corner_faces[corners]
    start, end = (rows(mesh.points, each) for each in corners)
    one, other = (rows(mesh.face_normals, each) for each in faces)
    angles = np.arccos(dots(one, other).clip(-1, 1))
    valley = dots(one, rows(mesh.face_centers, faces[1]) - start) > 0
    return faces, norms(end - start), np.where(valley, -angles, angles)


def find_patches(mesh: Mesh, finishes: Ints, bends: Bends) -> Ints:
    """(F,) each face's patch, given its finish (F,)."""
    faces, lengths, angles = bends
    alike = finishes[faces[0]] == finishes[faces[1]]
    convex = alike & (angles > -VALLEY)
    patches = components(mesh.face_count, *faces[:, convex & (angles < RIDGE)])
    for least, edges in ((SMALL, convex), (SMALL, convex), (SPECK, alike), (SPECK, alike)):
        patches = _absorbed(patches, mesh.face_areas, faces[:, edges], lengths[edges], least)
    return renumbered(patches)


def _absorbed(patches: Ints, areas: Floats, faces: Ints, lengths: Floats, least: float) -> Ints:
    """Each patch under the `least` share joins the one that it shares its longest edge with."""
    small = np.bincount(patches, areas) < least * areas.sum()
    guests, hosts = patches[faces].ravel(), patches[faces[::-1]].ravel()
    edges = np.flatnonzero(small[guests] & (guests != hosts))
    # Rounded, so that the last digit of a coordinate never settles a tie.
    edges = edges[np.argsort(-np.tile(lengths, 2)[edges].round(4), kind="stable")]
    edges = edges[np.unique(guests[edges], return_index=True)[1]]
    return components(len(small), guests[edges], hosts[edges])[patches]
