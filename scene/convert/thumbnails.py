"""Small pictures of meshes, drawn as points so that they need no render and no window."""

from functools import cache

import numpy as np
from bpy.types import ID, ImagePreview

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import (
    TINY,
    Floats,
    Ints,
    box_of,
    crosses,
    marked,
    rows,
    runs,
    unit,
)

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
    ends, seen = mesh.corners[triangles], mesh.vertices @ VIEW.T
    low, high = box_of(rows(seen, marked(mesh.corners, len(seen))))
    scale = (SIZE - 3) / (high - low)[:2].max()
    seen = ((seen - (low + high) / 2) * scale + SIZE / 2).astype(np.float32)
    chosen, weights = _scatter(*(rows(seen, each) for each in ends.T))
    points = _blended(seen, rows(ends, chosen), weights)
    pixels = points[:, 1].astype(int) * SIZE + points[:, 0].astype(int)
    nearest = np.full(SIZE * SIZE, -1)
    depths = np.interp(points[:, 2], box_of(points[:, 2:])[:, 0], (0, 2**16 - 1))
    order = np.argsort(depths.astype(np.uint16), kind="stable")  # Short ones sort by counting.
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


def _blended(values: Floats, ends: Ints, weights: Floats) -> Floats:
    """(n, d) from the `values` at three `ends` (n, 3) each."""
    first, second, third = (rows(values, ends[:, k]) * weights[:, k : k + 1] for k in range(3))
    return first + second + third


def _scatter(first: Floats, second: Floats, third: Floats) -> tuple[Ints, Floats]:
    """Points even over the picture of triangles, whose ends are (T, 3) each: their triangles, and
    weights (n, 3)."""
    (ax, ay, _), (bx, by, _) = (second - first).T, (third - first).T
    covered = np.cumsum(np.abs(ax * by - ay * bx) / 2, dtype=float)
    count = int(np.clip(POINTS_PER_PIXEL * covered[-1], 1, MOST_POINTS))
    counts = np.diff((covered / max(covered[-1], TINY) * count).round().astype(int), prepend=0)
    counts[-1] += count - counts.sum()
    return np.arange(len(counts)).repeat(counts), _weights()[:count]


@cache
def _weights() -> Floats:
    square = np.arange(MOST_POINTS)[:, None] * SPREAD % 1
    folded = np.where(square.sum(axis=1, keepdims=True) > 1, 1 - square, square)
    return np.column_stack([1 - folded.sum(axis=1), folded]).astype(np.float32)


def _without_pinholes(shown: Ints, depths: Floats) -> Ints:
    """`shown` is each pixel's point, or -1. One that lies behind three neighbors takes one's."""
    depths = np.append(depths, np.float32(-np.inf))
    around = np.array([np.roll(shown, step, axis) for axis in (0, 1) for step in (1, -1)])
    holes = (depths[around] > depths[shown] + 2).sum(axis=0) >= 3
    around, mended = around[:, holes], shown.copy()
    mended[holes] = np.take_along_axis(around, np.argsort(depths[around], axis=0)[1:2], axis=0)[0]
    return mended


def _shaded(mesh: Mesh, triangles: Ints, weights: Floats) -> Floats:
    """(n, 3) sRGB, brightened so that dark wood shows on a dark panel."""
    slots = mesh.face_materials[mesh.corner_faces[triangles[:, 0]]]
    colors = np.array([material.color[:3] for material in mesh.materials], float)[slots]
    spots = _blended(mesh.main_uvs, triangles, weights)[:, ::-1] % 1
    for slot, material in enumerate(mesh.materials):
        if material.texture is not None:
            shape = np.array(material.texture.shape[:2])
            texels = np.minimum(spots[slots == slot] * shape, shape - 1).astype(int).T
            colors[slots == slot] *= material.texture[tuple(texels)]
    if mesh.normals is None:
        first, *others = (rows(mesh.vertices, each) for each in mesh.corners[triangles].T)
        normals = unit(crosses(others[0] - first, others[1] - first))
    else:
        normals = unit(_blended(mesh.normals, triangles, weights))
    light = (normals * np.sign(normals @ TOWARD)[:, None] @ LIGHT).clip(0)
    return ((0.12 + 1.2 * colors) * (0.1 + 1.2 * light[:, None] ** 2)).clip(0, 1) ** (1 / 2.2)
