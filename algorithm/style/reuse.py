"""From a look to a finish: the model's own material where that works on other faces."""

import numpy as np

from ..geometry.arrays import TINY, Floats, norms
from ..parts.shape import Shape
from .finish import Finish
from .looks import Look, tint_layer
from .spots import Spots, gradients
from .swatch import swatch_of
from .texels import maps_of, uvs_of
from .tiling import tiles

FLAT = 0.012
"""Neighboring texels of a palette differ by less than this, as square roots, even in a JPEG."""


def finish_of(shape: Shape, look: Look, name: str) -> Finish:
    """`name` is one of `FINISHES`."""
    mesh, material, spots = shape.mesh, look.material, look.paintwork.spots[look.own]
    layer, maps = tint_layer(mesh, material), maps_of(material)
    tint = spots.blend(mesh.colors[layer])[:, :3].mean(axis=0) if layer else None
    if not maps or tiles(mesh, look.paintwork.slots[look.typical]):
        # A procedural material may read UVs too.
        layout = _layout(look, spots) * shape.meter if mesh.uvs else None
        return Finish(material, look.color, None if layout is None else np.zeros(2), layout, tint)
    if "normal" not in maps and "color" in maps and _is_flat(look, spots):
        uvs = mesh.uvs.get(maps["color"].uv_map, mesh.main_uvs)
        gaps = norms(look.paintwork.values[look.own] - look.values)
        return Finish(material, look.color, spots.blend(uvs)[gaps.argmin()], None, tint)
    return swatch_of(shape, look, f"{material.name} {name.title()}", name != "soft")


def _layout(look: Look, spots: Spots) -> Floats:
    """(2, 2) UVs per length along and across the grain, as the model has its tiling texture."""
    mesh, image = spots.mesh, maps_of(look.material).get("color")
    uvs = mesh.uvs.get(image.uv_map, mesh.main_uvs) if image else mesh.main_uvs
    layout = np.diag(np.median(norms(gradients(mesh, uvs, spots.triangles)), axis=0))
    if image is None:
        return layout
    steps = layout @ image.placement[:2]
    steps *= 2 / (np.abs(steps * look.paintwork.texels.size(image)).max(axis=1).min() + TINY)
    along_u, along_v = (_changes(look, spots, step).mean() for step in steps)
    return layout if along_u <= along_v else layout[::-1]


def _is_flat(look: Look, spots: Spots) -> bool:
    """Whether it is one color of a palette, or one gradient."""
    size = look.paintwork.texels.size(maps_of(look.material)["color"])
    reach = np.maximum(1 / size, 1 / 256) if size.min() > 32 else np.zeros(2)
    level = np.sqrt(look.color.max()) + 0.1
    across, up = (np.quantile(_changes(look, spots, step), 0.6) for step in np.diag(reach))
    return bool(min(across, up) < FLAT / 3 * level and max(across, up) < 2 * FLAT)


def _changes(look: Look, spots: Spots, step: Floats) -> Floats:
    """(n,) how much the color changes a `step` (2,) away in its image."""
    image, texels = maps_of(look.material)["color"], look.paintwork.texels
    places = spots.blend(uvs_of(spots.mesh, image))
    here, there = (np.sqrt(texels.at(image, each).clip(0)) for each in (places, places + step))
    return np.abs(here - there).mean(axis=1)
