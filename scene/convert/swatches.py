"""The materials that the algorithm makes, as ordinary ones with packed images."""

from hashlib import sha256

import bpy
import numpy as np
from bpy.types import ID, Image, NodeSocket, NodeTree

from ...algorithm import Map, Material
from ...algorithm.geometry.material import REPEATING
from .nodes import surface_of

DIGEST = "shape_style_swatch"
"""By this a swatch is found again, in later runs and after saving, whatever it is called."""


def new_plain(material: Material) -> bpy.types.Material:
    made = bpy.data.materials.new(material.name)
    made.diffuse_color = material.color
    made.metallic = material.metallic
    made.roughness = material.roughness
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    inputs = _inputs(made)
    inputs["Base Color"].default_value = (*material.color[:3], 1.0)
    inputs["Alpha"].default_value = material.color[3]
    inputs["Metallic"].default_value = material.metallic
    inputs["Roughness"].default_value = material.roughness
    return made


def swatch(material: Material) -> bpy.types.Material:
    """The file's one material with these maps."""
    look = f"{material.metallic} {material.roughness}".encode()
    digest = sha256(b"".join([look, *map(_data, material.maps.values())])).hexdigest()
    if known := _found(bpy.data.materials, digest):
        return known
    made = new_plain(material)
    made[DIGEST] = digest
    tree, inputs, maps, name = made.node_tree, _inputs(made), material.maps, material.name
    tree.links.new(_texture(tree, maps["color"], f"{name} Color", 0), inputs["Base Color"])
    if "roughness" in maps:
        bands = tree.nodes.new("ShaderNodeSeparateColor")
        bands.location = (-250, 0)
        tree.links.new(_texture(tree, maps["roughness"], f"{name} Roughness", 1), bands.inputs[0])
        tree.links.new(bands.outputs[1], inputs["Roughness"])
        tree.links.new(bands.outputs[2], inputs["Metallic"])
    if "normal" in maps:
        bumps = tree.nodes.new("ShaderNodeNormalMap")
        bumps.location = (-250, -300)
        tree.links.new(_texture(tree, maps["normal"], f"{name} Normal", 2), bumps.inputs["Color"])
        tree.links.new(bumps.outputs[0], inputs["Normal"])
    # The one that solid shading shows.
    tree.nodes.active = inputs["Base Color"].links[0].from_node
    return made


def _inputs(material: bpy.types.Material) -> bpy.types.NodeInputs:
    shader = surface_of(material)
    assert shader, "a new material has a Principled BSDF"
    return shader.node.inputs


def _texture(tree: NodeTree, image: Map, name: str, row: int) -> NodeSocket:
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image, node.location = _packed(image, name), (-600, 300 - 300 * row)
    return node.outputs["Color"]


def _packed(image: Map, name: str) -> Image:
    data = _data(image)
    digest = sha256(data).hexdigest()
    if known := _found(bpy.data.images, digest):
        return known
    made = bpy.data.images.new(name, 1, 1)
    made.pack(data=data, data_len=len(data))
    made.source, made[DIGEST] = "FILE", digest
    # Unpacking needs a name to write to.
    made.filepath_raw = f"//textures/{bpy.path.clean_name(name)}-{digest[:8]}.png"
    made.colorspace_settings.is_data = not image.srgb
    return made


def _data(image: Map) -> bytes:
    return np.asarray(image.tiles[REPEATING]).tobytes()


def _found(datablocks: list[ID], digest: str) -> ID | None:
    return next((e for e in datablocks if e.get(DIGEST) == digest and not e.library), None)
