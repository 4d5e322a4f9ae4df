"""What each pixel's ray meets: its place, normal and material."""

from dataclasses import dataclass

import numpy as np

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import TINY, Floats, Ints, unit
from ...algorithm.geometry.rays import Caster
from ..files.paint import Paint

CLEAR_LAYERS = 6
LIFT = 3e-4
"""How far from a face a ray starts so as not to hit it again, in model diagonals."""
DITHER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])


@dataclass(frozen=True)
class Surface:
    """Values (n, ...) for the `pixels` (n,) that show the model, in an image of `shape`.

    `points` are lifted off the faces, and `normals` turned, toward the camera.
    """

    shape: tuple[int, int]
    pixels: Ints
    points: Floats
    normals: Floats
    color: Floats
    metallic: Floats
    roughness: Floats

    @classmethod
    def seen(cls, caster: Caster, eye: Floats, rays: Floats, shape: tuple[int, int]) -> "Surface":
        """The caster's mesh must be all triangles."""
        mesh = caster.mesh
        paints = [Paint.of(material) for material in mesh.materials]
        pixels, origins = np.arange(len(rays)), np.broadcast_to(eye, rays.shape)
        layers = []
        for _ in range(CLEAR_LAYERS):
            distances, faces = caster.cast(origins, rays[pixels])
            hit = faces >= 0
            pixels, faces = pixels[hit], faces[hit]
            points = origins[hit] + distances[hit, None] * rays[pixels]
            weights = _barycentric(mesh, faces, points)
            color = _color(mesh, paints, faces, weights)
            # A clear surface stops its share of the rays; the rest go on to what is behind it.
            stops = color[:, 3] > (dither(pixels, shape) + 0.5) / DITHER.size
            layers.append([each[stops] for each in (pixels, faces, points, weights, color)])
            pixels = pixels[~stops]
            origins = points[~stops] + LIFT * rays[pixels]
            if not len(pixels):
                break
        pixels, faces, points, weights, color = map(np.concatenate, zip(*layers, strict=True))
        flat = _toward(mesh.face_normals[faces], -rays[pixels])
        smooth = _toward(unit(_blend(mesh.corner_normals, faces, weights)), flat)
        finish = np.array([(each.metallic, each.roughness) for each in mesh.materials], dtype=float)
        metallic, roughness = finish[mesh.face_materials[faces]].T
        return cls(shape, pixels, points + LIFT * flat, smooth, color[:, :3], metallic, roughness)


def dither(pixels: Ints, shape: tuple[int, int]) -> Ints:
    """(n,) each pixel's rank among the 16 of its block."""
    rows, columns = np.divmod(pixels, shape[1])
    return DITHER[rows % 4, columns % 4]


def _color(mesh: Mesh, paints: list[Paint], faces: Ints, weights: Floats) -> Floats:
    color = np.ones((len(faces), 4))
    slots = mesh.face_materials[faces]
    for slot in np.unique(slots):
        own, paint = slots == slot, paints[slot]
        color[own] = paint.at(_blend(paint.uv(mesh), faces[own], weights[own]))
    if mesh.colors:
        color[:, :3] *= _blend(next(iter(mesh.colors.values())), faces, weights)[:, :3]
    return color


def _barycentric(mesh: Mesh, faces: Ints, points: Floats) -> Floats:
    spokes = mesh.points.reshape(-1, 3, 3)[faces] - points[:, None]
    areas = np.linalg.norm(np.cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]), axis=2) + TINY
    return areas / areas.sum(axis=1, keepdims=True)


def _blend(values: Floats, faces: Ints, weights: Floats) -> Floats:
    return np.einsum("nc,ncd->nd", weights, values.reshape(-1, 3, values.shape[1])[faces])


def _toward(normals: Floats, directions: Floats) -> Floats:
    return np.where((normals * directions).sum(axis=1, keepdims=True) < 0, -normals, normals)
