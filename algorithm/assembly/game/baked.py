"""A mesh whose look has been baked into an atlas."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, dots, marked, rows, unit
from ...geometry.material import Material
from ...geometry.mesh import Mesh
from ...geometry.origins import Origins
from .lightmaps import lightmaps_of
from .linking import alike, fans_of

LEAST_SIZE, MOST_SIZE = 64, 8192
PIECE_SIZE, ROOM_SIZE = 1024, 2048
"""An atlas's side in pixels, unless the user chooses."""
FLAT = 0.98


def bakeable(mesh: Mesh) -> tuple[Mesh, Ints, Ints]:
    """With the old faces (F,) and corners (C,) that it is made of.

    A normal map fits only the triangles that it was baked on, and each program cuts n-gons and
    bent quads its own way.
    """
    bent = dots(unit(mesh.triangle_vectors), mesh.face_normals[mesh.triangle_faces]) < FLAT
    cut = (mesh.face_sizes > 4) | mesh.concave | marked(mesh.triangle_faces[bent], mesh.face_count)
    tiles = mesh.triangle_corners[cut[mesh.triangle_faces]]
    corners = np.append(np.flatnonzero(~cut[mesh.corner_faces]), tiles)
    made = untangled(mesh.triangulated(cut))
    return made, mesh.corner_faces[corners[made.face_starts]], corners


def untangled(mesh: Mesh, apart: Bools | None = None) -> Mesh:
    """With a vertex for each fan of faces, since Cycles shades all that meet in one alike.

    Faces that are `apart` (F,) share none. Nor do those that visit a vertex twice or repeat
    another face, which Blender cannot have.
    """
    visits = np.column_stack([mesh.corners, mesh.corner_faces])
    alone = mesh.any_corner(alike(visits, 1) != np.arange(len(visits)))
    tokens = np.random.default_rng(0).integers(1 << 40, size=len(mesh.vertices))
    same = alike(np.add.reduceat(tokens[mesh.corners], mesh.face_starts)[:, None], 1)
    alone |= (np.bincount(same)[same] > 1) | (False if apart is None else apart)
    fans = fans_of(mesh, lambda one, other: ~(alone[one] | alone[other]))
    _, firsts, corners = np.unique(mesh.corners * len(fans) + fans, True, True)
    return replace(mesh, vertices=mesh.points[firsts], corners=corners)


def on_atlas(mesh: Mesh, uvs: Floats, material: Material) -> Mesh:
    """With one material, and `uvs` (C, 2) for its main map. The colors that tinted it and the maps
    that only its images read are gone; a lightmap stays."""
    main, first = next(iter(mesh.uvs), "UVMap"), next(iter(mesh.colors), None)
    read = {each.uv_map for it in mesh.materials for each in it.maps.values()}
    kept = {each.name for each in lightmaps_of(mesh)} | (mesh.uvs.keys() - read)
    tints = {first if each.tint == "" else each.tint for each in mesh.materials}
    return replace(
        mesh,
        face_materials=np.zeros(mesh.face_count, dtype=int),
        materials=(material,),
        uvs={main: uvs} | {name: mesh.uvs[name] for name in mesh.uvs if name in kept - {main}},
        colors={name: each for name, each in mesh.colors.items() if name not in tints},
    )


def unchanged(mesh: Mesh) -> Origins:
    """Each corner as itself."""
    corners = np.arange(len(mesh.corners))[:, None].repeat(3, axis=1)
    return Origins(
        np.arange(mesh.face_count), corners, np.broadcast_to(np.eye(3)[0], corners.shape)
    )


def picked(origins: Origins, faces: Ints, corners: Ints) -> Origins:
    """For a mesh that is made of these `faces` (F,) and `corners` (C,) of another."""
    return Origins(
        origins.faces[faces], rows(origins.corners, corners), rows(origins.weights, corners)
    )
