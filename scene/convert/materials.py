"""Blender's materials to the algorithm's and back. The user's own are only ever read."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Map, Material
from ...algorithm.geometry.arrays import Floats
from ..datablocks import by_uid
from .images import THUMBNAIL_SIZE, files_of, is_large, pixels_of, tiles_of
from .nodes import PROBES, Evaluation, Plug, placement_of, reads_texture_space, surface_of
from .swatches import new_plain, swatch

EMPTY_SLOT = Material("None", key="empty", tint=None)
INPUTS: dict[str, str | int] = {
    "color": 0,
    "roughness": "Roughness",
    "metallic": "Metallic",
    "normal": "Normal",
}
_GRAYS = np.linspace(0.02, 0.6, PROBES)[:, None]
USUAL_TEXELS = _GRAYS * np.random.default_rng(0).uniform(0.6, 1.4, (PROBES, 3))
"""What nodes are tried on, where an image's own texels have not been read."""


class MaterialReader:
    """Describes each material once: models share them, and their images are slow to read.

    `spaces` has, by `session_uid`, the size (3,) in the world of the texture space on which each
    material with generated coordinates was first seen.
    """

    def __init__(self) -> None:
        self._described: dict[int, Material] = {}
        self.spaces: dict[int, Floats] = {}

    def read(self, material: bpy.types.Material | None, wearer: Object | None = None) -> Material:
        if material is None:
            return EMPTY_SLOT
        material = material.original
        if material.session_uid not in self._described:
            self._described[material.session_uid] = _describe(material)
            size = getattr(wearer and wearer.original.data, "texspace_size", None)
            if wearer and size and uses_texture_space(material):
                self.spaces[material.session_uid] = np.abs(wearer.matrix_world.to_3x3()) @ size
        return self._described[material.session_uid]


class MaterialWriter:
    """Makes each new material once, so that alternatives share it. `spaces` are a reader's."""

    def __init__(self, spaces: dict[int, Floats] | None = None) -> None:
        self._made: dict[tuple[object, ...], int] = {}
        self.spaces = {} if spaces is None else spaces

    def write(self, material: Material) -> bpy.types.Material | None:
        if material.key == EMPTY_SLOT.key:
            return None
        if material.key and (own := by_uid(bpy.data.materials, int(material.key))):
            return own
        if material.is_swatch:
            return swatch(material)
        look = material.name, material.color, material.metallic, material.roughness
        made = by_uid(bpy.data.materials, self._made.get(look, 0)) or new_plain(material)
        self._made[look] = made.session_uid
        return made


def uses_texture_space(material: bpy.types.Material) -> bool:
    shader = surface_of(material)
    return bool(shader and reads_texture_space(shader))


def in_viewport(material: bpy.types.Material) -> Material:
    """As solid shading shows it, which costs nothing to find out."""
    values = tuple(material.diffuse_color), material.metallic, material.roughness
    return Material(material.name, *values, key=str(material.session_uid), tint=None)


def _describe(material: bpy.types.Material) -> Material:
    """Its shader's look; the viewport's settings stand in for what that doesn't give."""
    viewport, shader = in_viewport(material), surface_of(material)
    if shader is None:
        return viewport

    def number(name: str, otherwise: float) -> float:
        known = name in shader.node.inputs
        value = Evaluation(USUAL_TEXELS).value(shader.beside(name)) if known else None
        return otherwise if value is None else float(value.mean(axis=0).max())

    color, texture, tint = _base_color(shader.beside(0), viewport.color[:3])
    glow = number("Emission Strength", 0) * number("Emission Color", 0)
    kind = shader.node.type
    return replace(
        viewport,
        color=(*color, number("Alpha", 1)),
        metallic=number("Metallic", float(kind == "BSDF_GLOSSY")),
        roughness=number("Roughness", viewport.roughness),
        texture=texture,
        maps=_maps(shader),
        tint=tint,
        luminous=kind in ("BSDF_GLASS", "EMISSION")
        or max(glow, number("Transmission Weight", 0)) > 0.5,
    )


def _base_color(
    base: Plug, otherwise: tuple[float, ...]
) -> tuple[tuple[float, float, float], Floats | None, str | None]:
    """A `Material`'s color, texture and tint. A large image's thumbnail is left to the worker."""
    texture = _leading_image(base)
    image, pixels = texture and texture.node.image, None
    on_uvs = bool(texture and placement_of(texture))
    if image and not (on_uvs and (image.source == "TILED" or is_large(files_of(image)))):
        pixels = pixels_of(image, THUMBNAIL_SIZE)
    texels = USUAL_TEXELS if pixels is None else pixels.reshape(-1, 3).astype(float)
    evaluation = Evaluation(texels, None if pixels is None else image)
    seen = evaluation.value(base)
    tint = next(iter(evaluation.layers), None)
    if seen is None or (image and pixels is None):
        red, green, blue = otherwise
    elif pixels is not None and on_uvs:
        return (1.0, 1.0, 1.0), seen.reshape(pixels.shape), tint
    else:
        red, green, blue = seen.mean(axis=0).tolist()
    return (red, green, blue), None, tint


def _leading_image(plug: Plug) -> Plug | None:
    """The nearest that gives the value itself, rather than a mask that mixes it."""
    feeding = (*plug.upstream("RGBA"), *plug.upstream())
    images = (each for each in feeding if each.node.type == "TEX_IMAGE" and each.node.image)
    return next(images, None)


def _maps(shader: Plug) -> dict[str, Map]:
    maps = {}
    for name, socket in INPUTS.items():
        plug = shader.beside(socket) if socket == 0 or socket in shader.node.inputs else None
        if (
            plug and name == "normal"
        ):  # A bump's heights are no normals, but are baked all the same.
            bumps = next((e for e in plug.upstream() if e.node.type == "NORMAL_MAP"), None)
            name, plug = (name, bumps.beside("Color")) if bumps else ("bump", plug)
        if plug and (found := _map(plug)):
            maps[name] = found
    return maps


def _map(plug: Plug) -> Map | None:
    """The nodes between the image and the shader become the nearest affine `grade`."""
    texture = _leading_image(plug)
    placed = texture and placement_of(texture)
    if texture is None or not placed:
        return None
    tiles, srgb = tiles_of(texture.node.image)
    if not tiles:
        return None
    seen = Evaluation(USUAL_TEXELS, texture.node.image).value(plug)
    probes = np.column_stack([USUAL_TEXELS, np.ones(PROBES)])
    grade = np.eye(4, 3) if seen is None else np.linalg.lstsq(probes, seen, rcond=None)[0].round(6)
    return Map(tiles, srgb, grade, placed[1], placed[0])
