"""Small pictures of meshes, drawn as points so that they need no render and no window."""

from functools import cache

import numpy as np
from bpy.types import ID, ImagePreview

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats, Ints, runs, unit

SIZE = 128
POINTS_PER_PIXEL = 4
MOST_POINTS = 50_000
TOWARD = unit(np.array([0.55, -1.0, 0.45]))
RIGHT = unit(np.cross([0, 0, 1], TOWARD))
VIEW = np.array([RIGHT, np.cross(TOWARD, RIGHT), TOWARD])
LIGHT = unit(np.array([-0.1, -0.7, 0.7]))
SPREAD = np.array([0.7548776662466927, 0.5698402909980532])


def thumbnail(mesh: Mesh) -> Floats:
    """(SIZE, SIZE, 4) sRGB with alpha, bottom row first, from the front right."""
    triangles = _triangles(mesh)
    corners = (mesh.vertices @ VIEW.T).astype(np.float32).T[:, mesh.corners[triangles]]
    low, high = corners.min(axis=(1, 2)), corners.max(axis=(1, 2))
    scale = (SIZE - 3) / (high - low)[:2].max()
    corners = (corners.transpose(1, 2, 0) - (low + high) / 2) * scale + SIZE / 2
    chosen, weights = _scatter(corners)
    points = np.einsum("nk,nkd->nd", weights, corners[chosen])
    pixels = points[:, 1].astype(int) * SIZE + points[:, 0].astype(int)
    nearest = np.full(SIZE * SIZE, -1)
    order = np.argsort(points[:, 2])
    nearest[pixels[order]] = order
    nearest = _without_pinholes(nearest.reshape(SIZE, SIZE), points[:, 2]).ravel()
    front = nearest[nearest >= 0]
    image = np.zeros((SIZE * SIZE, 4))
    image[nearest >= 0, :3] = _shaded(mesh, triangles[chosen[front]], weights[front])
    image[nearest >= 0, 3] = 1
    return image.reshape(SIZE, SIZE, 4)


def set_preview(datablock: ID, image: Floats) -> None:
    """Blender saves it with the file."""
    fill_preview(datablock.preview_ensure(), image)


def fill_preview(preview: ImagePreview, image: Floats) -> None:
    """From `image` (SIZE, SIZE, 4)."""
    small = image.reshape(32, SIZE // 32, 32, SIZE // 32, 4).mean(axis=(1, 3))
    preview.image_size, preview.icon_size = image.shape[:2], small.shape[:2]
    for pixels, values in ((preview.image_pixels, image), (preview.icon_pixels, small)):
        pixels.foreach_set((values.clip(0, 1) * 255).astype(np.uint8).view(np.int32).ravel())


def _triangles(mesh: Mesh) -> Ints:
    """(T, 3) corner numbers. Quads are taken as convex: finding out is slow for a dense mesh."""
    large, starts = mesh.face_sizes > 4, mesh.face_starts
    counts = np.where(large, 0, mesh.face_sizes - 2)
    second = runs(starts + 1, counts)
    fans = np.stack([np.repeat(starts, counts), second, second + 1], axis=1)
    if not large.any():
        return fans
    tiles = mesh.bare().select(large).triangle_corners
    return np.concatenate([fans, runs(starts[large], mesh.face_sizes[large])[tiles]])


def _scatter(corners: Floats) -> tuple[Ints, Floats]:
    """Points even over the picture of triangles (T, 3, 3): their triangles, and weights (n, 3)."""
    (ax, ay), (bx, by) = ((corners[:, k, :2] - corners[:, 0, :2]).T for k in (1, 2))
    covered = np.cumsum(np.abs(ax * by - ay * bx) / 2, dtype=float)
    count = int(np.clip(POINTS_PER_PIXEL * covered[-1], 1, MOST_POINTS))
    chosen = np.searchsorted(covered, (np.arange(count) + 0.5) / count * covered[-1])
    return chosen, _weights()[:count]


@cache
def _weights() -> Floats:
    square = np.arange(MOST_POINTS)[:, None] * SPREAD % 1
    folded = np.where(square.sum(axis=1, keepdims=True) > 1, 1 - square, square)
    return np.column_stack([1 - folded.sum(axis=1), folded])


def _without_pinholes(shown: Ints, depths: Floats) -> Ints:
    """`shown` is each pixel's point, or -1. One that lies behind three neighbors takes one's."""
    depths = np.append(depths, -np.inf)
    around = np.array([np.roll(shown, step, axis) for axis in (0, 1) for step in (1, -1)])
    third = np.take_along_axis(around, np.argsort(depths[around], axis=0)[1:2], axis=0)[0]
    return np.where(depths[third] > depths[shown] + 2, third, shown)


def _shaded(mesh: Mesh, triangles: Ints, weights: Floats) -> Floats:
    """(n, 3) sRGB, brightened so that dark wood shows on a dark panel."""

    def blended(values: Floats) -> Floats:
        return np.einsum("nk,nkd->nd", weights, values[triangles])

    slots = mesh.face_materials[mesh.corner_faces[triangles[:, 0]]]
    colors = np.array([material.color[:3] for material in mesh.materials], float)[slots]
    spots = blended(mesh.main_uvs)[:, ::-1] % 1
    for slot, material in enumerate(mesh.materials):
        if material.texture is not None:
            shape = np.array(material.texture.shape[:2])
            rows, columns = np.minimum(spots[slots == slot] * shape, shape - 1).astype(int).T
            colors[slots == slot] *= material.texture[rows, columns]
    first, *others = mesh.vertices[mesh.corners[triangles]].transpose(1, 0, 2)
    flat = np.cross(others[0] - first, others[1] - first)
    normals = unit(flat if mesh.normals is None else blended(mesh.normals))
    light = (normals * np.sign(normals @ TOWARD)[:, None] @ LIGHT).clip(0)
    return ((0.12 + 1.2 * colors) * (0.1 + 1.2 * light[:, None] ** 2)).clip(0, 1) ** (1 / 2.2)
