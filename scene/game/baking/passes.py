"""An order, baked into an atlas. It leaves its objects and materials in the file."""

from collections.abc import Mapping
from io import BytesIO

import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from ....algorithm import Mesh, Progress
from ....algorithm.assembly.game.baked import untangled
from ....algorithm.assembly.game.linking import size_of
from ....algorithm.geometry.arrays import Bools, Floats
from ....algorithm.geometry.mesh import join
from ....algorithm.geometry.srgb import to_srgb
from .messages import Atlas, Order, Piece
from .stage import Stage, aimed, in_world, spread_out
from .unwrapping import unwrapped

SAME, FARTHEST = 1e-5, 0.02
"""As shares of a model's size: how far its detail may be from a face that was not simplified, and
from one that was. Past that, the face has been moved since."""
LEAST_FACING = 0.65
"""Detail with less blue is at right angles to its face, and belongs to another part."""


def baked(order: Order, progress: Progress) -> Atlas:
    progress("Unwrapping", 0.05)
    uvs = unwrapped([in_world(each) for each in order.pieces], order.size)
    stage = Stage(order)
    pieces = [aimed(*each) for each in zip(order.pieces, uvs, strict=True)]
    objects = stage.add_all(pieces)
    progress("Baking normals", 0.15)
    normal = stage.baked("NORMAL", objects)
    if order.details:
        progress("Baking detail", 0.3)
        _add_detail(normal, stage, pieces, order.details)

    def given_off(name: str, words: str, done: float) -> Floats:
        progress(f"Baking {words}", done)
        stage.shaders.give_off(name)
        return stage.baked("EMIT", objects)[..., :3]

    maps = {"normal": normal[..., :3], "color": given_off("color", "color", 0.5)}
    maps["orm"] = given_off("orm", "occlusion, roughness and metalness", 0.6)
    for name, usual in (("alpha", 1), ("emission", 0)):
        if stage.shaders.may_vary(name, usual):
            maps[name] = given_off(name, name, 0.85)
    progress("Saving the atlas", 0.95)
    return _atlas(uvs, maps, normal[..., 3] > 0)


def _add_detail(
    normal: Floats, stage: Stage, pieces: list[Piece], details: Mapping[int, Mesh]
) -> None:
    """All models at once, each at the scale at which its detail lies within one unit."""
    lows, highs = [], []
    for number, detail in details.items():
        own = [each.mesh.transformed(each.matrix) for each in pieces if each.model == number]
        if own and (found := _simplified_in(join(own), detail)):
            scale = np.diag([1 / found[1]] * 3 + [1])
            lows.append(found[0].transformed(scale))
            highs.append(detail.transformed(scale))
    if not lows:
        return
    shifts = list(spread_out(highs))
    rows = (join(list(map(Mesh.transformed, each, shifts))) for each in (highs, lows))
    objects = [stage.add(Piece(untangled(each), np.eye(4))) for each in rows]
    rays = {"use_selected_to_active": True, "cage_extrusion": 1, "max_ray_distance": 2}
    seen = stage.baked("NORMAL", objects, **rays)
    met = (seen[..., 3] > 0) & (seen[..., 2] > LEAST_FACING)
    normal[met] = seen[met]


def _simplified_in(mesh: Mesh, detail: Mesh) -> tuple[Mesh, float] | None:
    """Those faces, and how far to look for their detail. On the rest, it would only stamp their
    neighbors."""
    gaps = _gaps(mesh, detail)
    coarse = (gaps > SAME * size_of(detail)) & (gaps < FARTHEST * size_of(detail))
    return (mesh.select(coarse), 2 * np.percentile(gaps[coarse], 98)) if coarse.any() else None


def _gaps(mesh: Mesh, detail: Mesh) -> Floats:
    """(F,) how far each face is from the `detail`, at its triangles' middles and sides."""
    tree = BVHTree.FromPolygons(detail.vertices.tolist(), detail.triangles.tolist())
    points = np.vstack([np.full(3, 1 / 3), (1 - np.eye(3)) / 2]) @ mesh.vertices[mesh.triangles]
    found = np.array([tree.find_nearest(each)[3] for each in points.reshape(-1, 3).tolist()])
    gaps = np.zeros(mesh.face_count)
    np.maximum.at(gaps, mesh.triangle_faces.repeat(4), found)
    return gaps


def _atlas(uvs: list[Floats], maps: dict[str, Floats], covered: Bools) -> Atlas:
    """Gutters take the nearest island's pixels, so that no seam shows from afar."""
    nearest = tuple(
        ndimage.distance_transform_edt(~covered, return_distances=False, return_indices=True)
    )
    maps = {name: each[nearest] for name, each in maps.items()}
    maps["orm"][..., 0] = ndimage.gaussian_filter(maps["orm"][..., 0], 1.2)  # It has few rays.
    alpha = maps.pop("alpha", np.ones_like(maps["color"]))[..., :1]
    seen = np.concatenate([maps["color"], alpha, maps["orm"][..., 1:]], axis=-1)[covered]
    see_through = bool(alpha.min() < 0.99)
    maps["color"] = to_srgb(np.dstack([maps["color"], alpha]) if see_through else maps["color"])
    emission = maps.pop("emission", np.zeros(1))
    if glow := float(emission.max()) and max(float(emission.max()), 1):
        maps["emission"] = to_srgb(emission / glow)
    images = {name: _png(each) for name, each in maps.items()}
    means = tuple(seen.mean(axis=0, dtype=float).tolist())
    return Atlas(tuple(uvs), images, means, glow, see_through)


def _png(values: Floats) -> NDArray[np.uint8]:
    file = BytesIO()
    picture = Image.fromarray(np.rint(255 * values[::-1].clip(0, 1)).astype(np.uint8))
    picture.save(file, "PNG", compress_level=3)
    return np.frombuffer(file.getvalue(), np.uint8)
