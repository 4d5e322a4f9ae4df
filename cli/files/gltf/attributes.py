"""A mesh's corners as glTF's attributes, with all that its materials need."""

from collections.abc import Sequence

import numpy as np

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats, crosses, dots, norms, sum_by, unit
from ..materials import Json, texture_references, uv_number, uv_of
from ..rows import distinct_rows
from .surfaces import NORMAL, POSITION, TANGENT, Layer, Layers

ANISOTROPY = "KHR_materials_anisotropy"


def attributes(mesh: Mesh, materials: Sequence[Json], tangents: bool = False) -> Layers:
    """Of a mesh of triangles that may be shown with any of those `materials`."""
    layers = {POSITION: mesh.points}
    along = tangent_map(materials)
    tangents = tangents or along is not None
    if mesh.normals is not None or tangents:
        normals = unit(mesh.corner_normals)
        layers[NORMAL] = _or_else(
            normals, _or_else(mesh.face_normals, (0, 1, 0))[mesh.corner_faces]
        )
    if tangents:
        layers[TANGENT] = _tangents(mesh, layers[NORMAL], uv_of(mesh, along or {}))
    for number in range(max(len(mesh.uvs), uv_count(materials))):
        layers[Layer(f"TEXCOORD_{number}")] = uv_of(mesh, {"texCoord": number}) * (1, -1) + (0, 1)
    for number, colors in enumerate(mesh.colors.values()):
        layers[Layer(f"COLOR_{number}")] = np.clip(colors, 0, 1)
    return {layer: values.astype("<f4") for layer, values in layers.items()}


def uv_count(materials: Sequence[Json]) -> int:
    """How many UV maps they need."""
    return max(
        (uv_number(it) + 1 for each in materials for it in texture_references(each)), default=0
    )


def tangent_map(materials: Sequence[Json]) -> Json | None:
    """The texture reference whose UVs tangents follow; None if no material needs tangents."""
    for each in materials:
        if reference := each.get("normalTexture") or next(
            texture_references(each, "normaltexture"), None
        ):
            return reference
    return {} if any(ANISOTROPY in each.get("extensions", ()) for each in materials) else None


def _tangents(mesh: Mesh, normals: Floats, uvs: Floats) -> Floats:
    """(C, 4) as MikkTSpace has them: by angle over the corners of one normal, UV and handedness."""
    after, before = mesh.next_corners, mesh.next_corners[mesh.next_corners]
    one = mesh.sides
    other = 0 - one[before]
    (u1, v1), (u2, v2) = (uvs[after] - uvs).T, (uvs[before] - uvs).T
    signs = np.where(u1 * v2 < u2 * v1, -1.0, 1.0)[:, None]
    own = across(signs * (one * v2[:, None] - other * v1[:, None]), normals)
    angles = np.arctan2(norms(crosses(one, other)), dots(one, other))[:, None]
    first, labels = distinct_rows(np.hstack([mesh.points, normals, uvs, signs]).astype("f4"))
    shared = across(sum_by(labels, angles * own, len(first))[labels], normals)
    # Where the UVs have no area, any direction along the surface will do.
    spare = across(np.eye(3)[np.abs(normals).argmin(axis=1)], normals)
    return np.hstack([_or_else(shared, spare), signs])


def across(vectors: Floats, normals: Floats) -> Floats:
    """(n, 3) the directions of `vectors` at right angles to `normals`; zero where there is none."""
    rest = vectors - dots(vectors, normals)[:, None] * normals
    lengths = norms(rest)[:, None]
    return np.divide(
        rest, lengths, out=np.zeros_like(rest), where=lengths > 1e-6 * norms(vectors)[:, None]
    )


def _or_else(directions: Floats, spare: Floats | tuple[int, int, int]) -> Floats:
    """glTF forbids a direction that is not of length one."""
    return np.where((np.abs(norms(directions) - 1) < 1e-4)[:, None], directions, spare)
