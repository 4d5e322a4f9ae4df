"""Polygon meshes as the artist made them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .arrays import (
    Bools,
    Floats,
    Ints,
    box_of,
    crosses,
    dots,
    marked,
    norms,
    rows,
    runs,
    sum_by,
    unit,
)
from .material import Material
from .polygons import tile_rings

UNTAGGED = -1


@dataclass(frozen=True, eq=False)
class Mesh:
    """Polygons with their attributes. Z is up; the arrays are never written to.

    vertices: (V, 3). corners: (C,) vertex numbers, face after face, counter-clockwise.
    face_sizes: (F,), each at least 3. face_materials: (F,) indices into `materials`.
    normals: (C, 3), or None for flat shading. uvs: name to (C, 2), v up, the main map first.
    colors: name to (C, 4) linear RGBA. face_tags: (F,) numbers of the caller's own, such as the
    object that each face came from; they stay with their faces through every cut.
    """

    vertices: Floats
    corners: Ints
    face_sizes: Ints
    face_materials: Ints
    materials: tuple[Material, ...] = (Material(),)
    normals: Floats | None = None
    uvs: Mapping[str, Floats] = field(default_factory=dict)
    colors: Mapping[str, Floats] = field(default_factory=dict)
    face_tags: Ints | None = None

    @classmethod
    def from_faces(
        cls, vertices: Floats, faces: Iterable[Sequence[int]], material: Material | None = None
    ) -> "Mesh":
        """A flat-shaded mesh of one material, from lists of vertex numbers."""
        polygons = list(faces)
        return cls(
            np.asarray(vertices, dtype=float),
            np.array([vertex for face in polygons for vertex in face], dtype=int),
            np.array([len(face) for face in polygons], dtype=int),
            np.zeros(len(polygons), dtype=int),
            (material or Material(),),
        )

    @property
    def face_count(self) -> int:
        return len(self.face_sizes)

    @property
    def triangle_count(self) -> int:
        return len(self.corners) - 2 * self.face_count

    @cached_property
    def face_starts(self) -> Ints:
        """(F,) each face's first corner."""
        return np.cumsum(self.face_sizes) - self.face_sizes

    @cached_property
    def corner_faces(self) -> Ints:
        """(C,) each corner's face."""
        return np.repeat(np.arange(self.face_count), self.face_sizes)

    @cached_property
    def next_corners(self) -> Ints:
        """(C,) the corner that follows each one round its face."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.face_starts + self.face_sizes - 1] = self.face_starts
        return following

    @property
    def points(self) -> Floats:
        """(C, 3) each corner's position. It is large and quickly made, so it is not kept."""
        return rows(self.vertices, self.corners)

    @property
    def sides(self) -> Floats:
        """(C, 3) from each corner to the next."""
        sides = rows(self.vertices, self.corners[self.next_corners])
        sides -= self.points
        return sides

    @property
    def used_vertices(self) -> Floats:
        """(n, 3) the vertices that are not stray."""
        return rows(self.vertices, marked(self.corners, len(self.vertices)))

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3) the box round the faces; stray vertices do not count."""
        return box_of(self.used_vertices)

    @cached_property
    def face_vectors(self) -> Floats:
        """(F, 3) each face's normal, as long as its area."""
        if self.triangle_count == self.face_count:
            return self.triangle_vectors
        fans = self._fans(self.face_sizes - 2)
        vectors = _area_vectors(self.vertices, self.corners[fans])
        return sum_by(self.corner_faces[fans[:, 0]], vectors, self.face_count)

    @cached_property
    def face_areas(self) -> Floats:
        return norms(self.face_vectors)

    @cached_property
    def face_normals(self) -> Floats:
        return unit(self.face_vectors)

    @cached_property
    def face_centers(self) -> Floats:
        return self.face_means(self.points)

    @property
    def main_uvs(self) -> Floats:
        """(C, 2) the first UV map, all zero for a mesh that has none."""
        return next(iter(self.uvs.values()), np.zeros((len(self.corners), 2)))

    @property
    def corner_normals(self) -> Floats:
        """(C, 3) the shading normals, flat where the mesh has none."""
        return rows(self.face_normals, self.corner_faces) if self.normals is None else self.normals

    @cached_property
    def concave(self) -> Bools:
        """(F,) which faces have a reflex corner."""
        polygons = self.face_sizes > 3
        if not polygons.all():
            if polygons.any():
                polygons[polygons] = self.bare().select(polygons).concave
            return polygons
        sides = unit(self.sides)
        turns = crosses(sides, rows(sides, self.next_corners))
        return self.any_corner(dots(turns, rows(self.face_normals, self.corner_faces)) < -1e-4)

    @cached_property
    def triangle_corners(self) -> Ints:
        """(T, 3) corner numbers of triangles that tile the faces, concave ones too."""
        if self.triangle_count == self.face_count:
            return np.arange(len(self.corners)).reshape(-1, 3)
        tiles = [self._fans(np.where(self.concave, 0, self.face_sizes - 2))]
        for face in np.flatnonzero(self.concave):
            start = self.face_starts[face]
            ring = self.vertices[self.corners[start : start + self.face_sizes[face]]]
            tiles.append(start + tile_rings([ring], self.face_normals[face]))
        return np.concatenate(tiles)

    def _fans(self, counts: Ints) -> Ints:
        """(T, 3) corner numbers of `counts` (F,) triangles round each face's first corner."""
        second = runs(self.face_starts + 1, counts)
        return np.stack([np.repeat(self.face_starts, counts), second, second + 1], axis=1)

    @cached_property
    def triangles(self) -> Ints:
        """(T, 3) vertex numbers."""
        if self.triangle_count == self.face_count:
            return self.corners.reshape(-1, 3)
        return self.corners[self.triangle_corners]

    @cached_property
    def triangle_faces(self) -> Ints:
        """(T,) the face that each triangle tiles."""
        if self.triangle_count == self.face_count:
            return np.arange(self.face_count)
        return self.corner_faces[self.triangle_corners[:, 0]]

    @cached_property
    def triangle_vectors(self) -> Floats:
        """(T, 3) each triangle's normal, as long as its area."""
        return _area_vectors(self.vertices, self.triangles)

    def any_corner(self, among: Bools) -> Bools:
        """(F,) which faces have a corner `among` (C,)."""
        return marked(self.corner_faces[among], self.face_count)

    def vertices_of(self, faces: Bools) -> Bools:
        """(V,) which vertices `faces` (F,) use."""
        return marked(self.corners[faces[self.corner_faces]], len(self.vertices))

    def grown(self, faces: Bools) -> Bools:
        """(F,) `faces`, and those that share a vertex with them."""
        return self.any_corner(self.vertices_of(faces)[self.corners])

    def face_means(self, values: Floats) -> Floats:
        """(F, d) the mean of a corner attribute (C, d)."""
        if self.triangle_count == self.face_count:
            return (values[0::3] + values[1::3] + values[2::3]) / 3
        return sum_by(self.corner_faces, values, self.face_count) / self.face_sizes[:, None]

    def rebuilt(
        self,
        vertices: Floats,
        corners: Ints,
        face_sizes: Ints,
        parents: Ints,
        carry: Callable[[Floats], Floats],
    ) -> "Mesh":
        """New faces with the materials of `parents`; `carry` maps each corner attribute."""
        return Mesh(
            vertices,
            corners,
            face_sizes,
            self.face_materials[parents],
            self.materials,
            None if self.normals is None else carry(self.normals),
            {name: carry(values) for name, values in self.uvs.items()},
            {name: carry(values) for name, values in self.colors.items()},
            None if self.face_tags is None else self.face_tags[parents],
        )

    def from_corners(self, picked: Ints, face_sizes: Ints) -> "Mesh":
        """New faces made of this mesh's corners, without the vertices they leave unused."""
        corners = self.corners[picked]
        used = marked(corners, len(self.vertices))
        return self.rebuilt(
            rows(self.vertices, used),
            (np.cumsum(used) - 1)[corners],
            face_sizes,
            self.corner_faces[picked[np.cumsum(face_sizes) - face_sizes]],
            lambda values: rows(values, picked),
        )

    def select(self, faces: Ints | Bools) -> "Mesh":
        """Only these faces, given by number or by mask."""
        sizes = self.face_sizes[faces]
        return self.from_corners(runs(self.face_starts[faces], sizes), sizes)

    def rewound(self, faces: Bools) -> "Mesh":
        """The corners of `faces` (F,) in reverse order; shading normals keep their direction.

        The first corner stays first, so a bent quad keeps the diagonal that it is folded along.
        """
        if not faces.any():
            return self
        own = np.arange(len(self.corners))
        mirrored = (2 * self.face_starts + self.face_sizes)[self.corner_faces] - own
        mirrored[self.face_starts] = self.face_starts
        order = np.where(faces[self.corner_faces], mirrored, own)
        return self.rebuilt(
            self.vertices,
            self.corners[order],
            self.face_sizes,
            np.arange(self.face_count),
            lambda values: rows(values, order),
        )

    def transformed(self, matrix: Floats) -> "Mesh":
        """Moved by a (4, 4) affine matrix; a mirror image is rewound to face outward still."""
        linear = matrix[:3, :3]
        normals = None if self.normals is None else unit(self.normals.dot(np.linalg.inv(linear)))
        moved = replace(self, vertices=self.vertices.dot(linear.T) + matrix[:3, 3], normals=normals)
        if np.linalg.det(linear) < 0:
            return moved.rewound(np.ones(self.face_count, dtype=bool))
        return moved

    def triangulated(self, faces: Bools | None = None) -> "Mesh":
        """With `faces` (F,), or all, as triangles. The other faces come first."""
        faces = np.ones(self.face_count, dtype=bool) if faces is None else faces
        tiles = rows(self.triangle_corners, faces[self.triangle_faces])
        picked = np.append(np.flatnonzero(~faces[self.corner_faces]), tiles)
        return self.from_corners(picked, np.append(self.face_sizes[~faces], np.full(len(tiles), 3)))

    def bare(self) -> "Mesh":
        """The same faces without corner attributes or tags."""
        return replace(self, normals=None, uvs={}, colors={}, face_tags=None)


def _area_vectors(vertices: Floats, triangles: Ints) -> Floats:
    first, second, third = (rows(vertices, column) for column in triangles.T)
    return crosses(second - first, third - first) / 2


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh of several, with every UV map and color layer that any of them has.

    A mesh that lacks a UV map lends its main one, so a material finds its own UVs whether it
    asks for them by name or not. Missing colors are white, and missing tags `UNTAGGED`.
    """
    materials = tuple(dict.fromkeys(each for mesh in meshes for each in mesh.materials))
    offsets = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])

    def slots(mesh: Mesh) -> Ints:
        return np.array([materials.index(each) for each in mesh.materials])[mesh.face_materials]

    def uv(mesh: Mesh, name: str) -> Floats:
        return mesh.uvs.get(name, mesh.main_uvs)

    def color(mesh: Mesh, name: str) -> Floats:
        return mesh.colors.get(name, np.ones((len(mesh.corners), 4)))

    def tags(mesh: Mesh) -> Ints:
        return np.full(mesh.face_count, UNTAGGED) if mesh.face_tags is None else mesh.face_tags

    tagged = any(mesh.face_tags is not None for mesh in meshes)
    smooth = any(mesh.normals is not None for mesh in meshes)
    uv_names = _uv_names(meshes)
    color_names = dict.fromkeys(name for mesh in meshes for name in mesh.colors)
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.corners + at for mesh, at in zip(meshes, offsets, strict=False)]),
        np.concatenate([mesh.face_sizes for mesh in meshes]),
        np.concatenate([slots(mesh) for mesh in meshes]),
        materials,
        np.concatenate([mesh.corner_normals for mesh in meshes]) if smooth else None,
        {name: np.concatenate([uv(mesh, name) for mesh in meshes]) for name in uv_names},
        {name: np.concatenate([color(mesh, name) for mesh in meshes]) for name in color_names},
        np.concatenate([tags(mesh) for mesh in meshes]) if tagged else None,
    )


def _uv_names(meshes: Sequence[Mesh]) -> list[str]:
    """All that they have. The first must mean the main map to each, so it may be a new one."""
    names = list(dict.fromkeys(name for mesh in meshes for name in mesh.uvs))
    if not any(names[0] in list(mesh.uvs)[1:] for mesh in meshes if mesh.uvs):
        return names
    fresh = "Main UVs"
    while fresh in names:
        fresh += "+"
    return [fresh, *names]
