"""Blender's materials to the algorithm's and back. The user's own are only ever read."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Image, Node, NodeSocket

from ...algorithm import Material
from ...algorithm.geometry.arrays import Floats
from ..datablocks import by_uid

EMPTY_SLOT = Material("None", key="empty")
THUMBNAIL_SIZE = 64


class MaterialReader:
    """Describes each material once: models share them, and their images are slow to read."""

    def __init__(self) -> None:
        self._described: dict[int, Material] = {}

    def read(self, material: bpy.types.Material | None) -> Material:
        if material is None:
            return EMPTY_SLOT
        material = material.original
        if material.session_uid not in self._described:
            self._described[material.session_uid] = _describe(material)
        return self._described[material.session_uid]


class MaterialWriter:
    """Makes each plain material once, so that alternatives share it."""

    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], int] = {}

    def write(self, material: Material) -> bpy.types.Material | None:
        if material.key == EMPTY_SLOT.key:
            return None
        if material.key and (own := by_uid(bpy.data.materials, int(material.key))):
            return own
        look = material.name, material.color, material.metallic, material.roughness
        made = by_uid(bpy.data.materials, self._made.get(look, 0)) or _make_plain(material)
        self._made[look] = made.session_uid
        return made


def _describe(material: bpy.types.Material) -> Material:
    """The Principled BSDF's look; the viewport's settings stand in for what it doesn't give."""
    viewport = Material(
        material.name,
        tuple(material.diffuse_color),
        material.metallic,
        material.roughness,
        key=str(material.session_uid),
    )
    shader = principled(material)
    if shader is None:
        return viewport
    base = shader.inputs["Base Color"]
    images = (node.image for node in _upstream(base) if node.type == "TEX_IMAGE" and node.image)
    texture = _thumbnail(next(images, None))
    if texture is not None:
        color = _tint(base)
    else:
        color = viewport.color if base.is_linked else base.default_value
    return replace(
        viewport,
        color=(color[0], color[1], color[2], shader.inputs["Alpha"].default_value),
        metallic=shader.inputs["Metallic"].default_value,
        roughness=shader.inputs["Roughness"].default_value,
        texture=texture,
    )


def principled(material: bpy.types.Material) -> Node | None:
    # From Blender 5.0, every material uses its nodes.
    if material.node_tree is None or (bpy.app.version < (5, 0) and not material.use_nodes):
        return None
    output = material.node_tree.get_output_node("EEVEE")
    nodes = _upstream(output.inputs["Surface"]) if output else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def _upstream(socket: NodeSocket) -> Iterator[Node]:
    """The nodes that feed a socket, nearest first, leaving out the masks that mix them."""
    nodes = [link.from_node for link in socket.links]
    for node in nodes:
        yield node
        for each in node.inputs:
            if each.is_linked and each.type in {"RGBA", "SHADER"}:
                nodes += [link.from_node for link in each.links if link.from_node not in nodes]


def _tint(base: NodeSocket) -> tuple[float, ...]:
    """The constant that multiplies a texture, as glTF's base color factor does."""
    node = base.links[0].from_node
    if node.type in {"MIX", "MIX_RGB"} and node.blend_type == "MULTIPLY":
        factor = node.inputs[0].default_value
        for each in node.inputs:
            if each.type == "RGBA" and not each.is_linked:
                return tuple(1 - factor + factor * value for value in each.default_value)
    return (1.0, 1.0, 1.0)


def _thumbnail(image: Image | None) -> Floats | None:
    """(h, w, 3) linear RGB; None for a missing file. Sampled, so an atlas's colors don't blend."""
    if image is None or 0 in image.size[:]:
        return None
    width, height = image.size
    pixels = np.zeros(width * height * image.channels, dtype=np.float32)
    image.pixels.foreach_get(pixels)
    rows, columns = (_sample_positions(length) for length in (height, width))
    channels = [0, 1, 2] if image.channels >= 3 else [0, 0, 0]
    colors = pixels.reshape(height, width, -1)[np.ix_(rows, columns, channels)].astype(float)
    if image.is_float or image.colorspace_settings.name != "sRGB":
        return colors
    return np.where(colors <= 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)


def _sample_positions(length: int) -> list[int]:
    count = min(length, THUMBNAIL_SIZE)
    return [int((index + 0.5) * length / count) for index in range(count)]


def _make_plain(material: Material) -> bpy.types.Material:
    made = bpy.data.materials.new(material.name)
    made.diffuse_color = material.color
    made.metallic = material.metallic
    made.roughness = material.roughness
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    shader = principled(made)
    assert shader, "a new material has a Principled BSDF"
    shader.inputs["Base Color"].default_value = (*material.color[:3], 1.0)
    shader.inputs["Alpha"].default_value = material.color[3]
    shader.inputs["Metallic"].default_value = material.metallic
    shader.inputs["Roughness"].default_value = material.roughness
    return made
