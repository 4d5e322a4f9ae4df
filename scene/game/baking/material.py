"""An atlas as a material, wired as Blender's glTF exporter knows it."""

from io import BytesIO

import bpy
from bpy.types import Image, Material, NodeTree

from ....algorithm import Material as Look
from ...convert.nodes import surface_of
from ...convert.swatches import new_plain
from .messages import Atlas

GLTF_OUTPUT = "glTF Material Output"
ORM_NODE = "Shape Style ORM"
TITLES = {"color": "Base Color", "orm": "ORM", "normal": "Normal", "emission": "Emission"}


def atlas_material(name: str, atlas: Atlas) -> Material:
    """Under its images lie their means, for the viewport and for formats that lack such maps."""
    red, green, blue, alpha, roughness, metallic = atlas.means
    made = new_plain(Look(name, (red, green, blue, alpha), metallic, roughness))
    tree, shader = made.node_tree, surface_of(made)
    assert shader, "a new material has a Principled BSDF"
    inputs, link, textures = shader.node.inputs, tree.links.new, {}
    for row, kind in enumerate(each for each in TITLES if each in atlas.images):
        textures[kind] = _add(tree, "TexImage", -650, 300 - 300 * row)
        is_data = kind in ("orm", "normal")
        textures[kind].image = _packed(
            f"{name} {TITLES[kind]}", atlas.images[kind].tobytes(), is_data
        )
    bands, bumps = _add(tree, "SeparateColor", -300, 0), _add(tree, "NormalMap", -300, -300)
    occlusion = _add(tree, "Group", 0, -400)
    occlusion.node_tree = _gltf_output()
    link(textures["color"].outputs["Color"], inputs["Base Color"])
    link(textures["orm"].outputs["Color"], bands.inputs[0])
    for band, socket in enumerate(
        (occlusion.inputs["Occlusion"], inputs["Roughness"], inputs["Metallic"])
    ):
        link(bands.outputs[band], socket)
    link(textures["normal"].outputs["Color"], bumps.inputs["Color"])
    link(bumps.outputs[0], inputs["Normal"])
    if atlas.see_through:
        link(textures["color"].outputs["Alpha"], inputs["Alpha"])
    if atlas.glow:
        link(textures["emission"].outputs["Color"], inputs["Emission Color"])
        inputs["Emission Strength"].default_value = atlas.glow
    textures["orm"].name = ORM_NODE
    tree.nodes.active = textures["color"]  # The one that solid shading shows.
    return made


def split_channels(material: Material) -> None:
    """If it is an atlas's, each input gets an image to itself, as FBX and OBJ need them."""
    shader = surface_of(material)
    if not (shader and (texture := material.node_tree.nodes.get(ORM_NODE))):
        return
    from PIL import Image as Picture  # Slow to load.

    tree, inputs, texture.name = material.node_tree, shader.node.inputs, "Occlusion"
    orm, color = (
        Picture.open(BytesIO(each.image.packed_file.data))
        for each in (texture, inputs["Base Color"].links[0].from_node)
    )
    pictures = {"Roughness": orm.getchannel("G"), "Metallic": orm.getchannel("B")}
    pictures |= {"Base Color": color.convert("RGB")} if inputs["Alpha"].is_linked else {}
    for name, picture in pictures.items():
        file, own = BytesIO(), _add(tree, "TexImage", -950, 0)
        picture.save(file, "PNG", compress_level=3)
        own.image = _packed(f"{material.name} {name}", file.getvalue(), name != "Base Color")
        tree.links.new(own.outputs["Color"], inputs[name])


def _packed(name: str, png: bytes, is_data: bool) -> Image:
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=png, data_len=len(png))
    image.source = "FILE"
    image.filepath_raw = f"//textures/{bpy.path.clean_name(image.name)}.png"
    image.colorspace_settings.is_data = is_data
    return image


def _add(tree: NodeTree, kind: str, x: int, y: int) -> bpy.types.Node:
    node = tree.nodes.new(f"ShaderNode{kind}")
    node.location = x, y
    return node


def _gltf_output() -> NodeTree:
    """The exporter looks for occlusion in a group of this name."""
    group = bpy.data.node_groups.get(GLTF_OUTPUT)
    group = group or bpy.data.node_groups.new(GLTF_OUTPUT, "ShaderNodeTree")
    if "Occlusion" not in group.interface.items_tree:
        group.interface.new_socket("Occlusion", socket_type="NodeSocketFloat")
    return group
