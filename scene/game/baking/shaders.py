"""Copies of materials whose shaders give off one of their own inputs as light.

Cycles has no pass for metalness or alpha, and its color pass is black on metal. Mixed shaders mix
what they give off, so any node tree will do.
"""

from collections.abc import Iterable, Iterator

import bpy
from bpy.types import Image, Material, Node, NodeSocket, NodeTree

from ....algorithm import Material as Look
from ...convert.materials import in_viewport
from ...convert.swatches import new_plain

REACH = "shape_style_reach"
"""A UV map that holds how far occlusion looks."""
OCCLUSION_RAYS = 12
GLASS_ALPHA = 0.3
NOT_SOURCES = {"MIX_SHADER", "ADD_SHADER", "GROUP", "GROUP_INPUT", "REROUTE"}
PLACED = {"NEW_GEOMETRY", "OBJECT_INFO", "ATTRIBUTE", "VECT_TRANSFORM", "TANGENT", "SCRIPT"}
Value = NodeSocket | float | tuple[float, ...]


class Shaders:
    """`copies` are by the originals, with one for an empty slot."""

    def __init__(self, materials: Iterable[Material | None]) -> None:
        self._trees: list[NodeTree] = []
        self._placed: set[Material | None] = set()
        self.copies = {each: self._copy(each) for each in dict.fromkeys(materials)}
        self._sources = [node for tree in self._trees for node in tree.nodes if _is_source(node)]
        self._lamps: list[Node] = []

    def knows_its_place(self, material: Material | None) -> bool:
        """Whether its look depends on more than the mesh's own layers."""
        return material in self._placed

    def aim_at(self, image: Image) -> None:
        """Cycles bakes into each material's active image node."""
        for nodes in (each.node_tree.nodes for each in self.copies.values()):
            nodes.active = nodes.new("ShaderNodeTexImage")
            nodes.active.image, nodes.active.select = image, True

    def may_vary(self, name: str, usual: float) -> bool:
        """Whether "alpha" or "emission" is anything but that."""
        values = (_INPUTS[name](each) for each in self._sources)
        return any(isinstance(each, NodeSocket) or each != usual for each in values)

    def give_off(self, name: str) -> None:
        """From now on, "color", "orm", "alpha" or "emission"."""
        self._lamps = self._lamps or [_lamp_for(each) for each in self._sources]
        for source, lamp in zip(self._sources, self._lamps, strict=True):
            _feed(lamp.inputs["Color"], _INPUTS[name](source))

    def _copy(self, material: Material | None) -> Material:
        if material is None or material.node_tree is None or not _uses_nodes(material):
            copy = new_plain(in_viewport(material) if material else Look())
        else:
            copy = material.copy()
        trees = list(_made_single(copy.node_tree))
        self._trees += trees
        if any(_knows_its_place(node) for tree in trees for node in tree.nodes):
            self._placed.add(material)
        return copy


def _uses_nodes(material: Material) -> bool:
    return bpy.app.version >= (5, 0) or material.use_nodes


def _made_single(tree: NodeTree) -> Iterator[NodeTree]:
    """It, and a copy of its own of each group that it holds."""
    yield tree
    for node in (each for each in tree.nodes if each.type == "GROUP" and each.node_tree):
        node.node_tree = node.node_tree.copy()
        yield from _made_single(node.node_tree)


def _knows_its_place(node: Node) -> bool:
    """A texture other than an image has generated coordinates, unless it is given any."""
    if node.type == "TEX_COORD":
        return any(each.is_linked and each.name != "UV" for each in node.outputs)
    if node.type.startswith("TEX_") and node.type != "TEX_IMAGE":
        return not ("Vector" in node.inputs and node.inputs["Vector"].is_linked)
    return node.type in PLACED or getattr(node, "space", "TANGENT") != "TANGENT"


def _is_source(node: Node) -> bool:
    gives = any(each.type == "SHADER" and each.is_linked for each in node.outputs)
    return gives and node.type not in NOT_SOURCES and "VOLUME" not in node.type


def _lamp_for(source: Node) -> Node:
    """An Emission node in its place."""
    tree = source.id_data
    lamp = tree.nodes.new("ShaderNodeEmission")
    for socket in [link.to_socket for link in source.outputs[0].links]:
        tree.links.new(lamp.outputs[0], socket)
    return lamp


def _input(node: Node, name: str, otherwise: Value) -> Value:
    socket = node.inputs.get(name)
    if socket is None:
        return otherwise
    if links := [each for each in socket.links if not each.is_muted]:
        return links[0].from_socket
    return socket.default_value if socket.type == "VALUE" else tuple(socket.default_value)[:3]


def _feed(socket: NodeSocket, value: Value) -> None:
    tree = socket.id_data
    if isinstance(value, NodeSocket):
        tree.links.new(value, socket)
        return
    for link in socket.links[:]:
        tree.links.remove(link)
    if socket.type == "VALUE":
        socket.default_value = value
    else:
        socket.default_value[:3] = value if isinstance(value, tuple) else (value,) * 3


def _node(beside: Node, kind: str, *inputs: Value, **settings: object) -> Node:
    node = beside.id_data.nodes.new(f"ShaderNode{kind}")
    for name, setting in settings.items():
        setattr(node, name, setting)
    for socket, value in zip(node.inputs, inputs, strict=False):
        _feed(socket, value)
    return node


def _color(node: Node) -> Value:
    return _input(node, "Base Color", _input(node, "Color", 0.0))


def _orm(node: Node) -> Value:
    """An object is shaded only by itself, so a door leaves no shadow where it was."""
    reach = _node(node, "SeparateXYZ", _node(node, "UVMap", uv_map=REACH).outputs[0]).outputs[0]
    shade = _node(node, "AmbientOcclusion", 1.0, reach, samples=OCCLUSION_RAYS, only_local=True)
    is_matte, is_metal = node.type == "BSDF_DIFFUSE", node.type in ("BSDF_GLOSSY", "BSDF_METALLIC")
    roughness = 1.0 if is_matte else _input(node, "Roughness", 1.0)
    metallic = _input(node, "Metallic", float(is_metal))
    return _node(node, "CombineColor", shade.outputs["AO"], roughness, metallic).outputs[0]


def _alpha(node: Node) -> Value:
    """Engines have no refraction, so glass is only faint."""
    own = {"BSDF_TRANSPARENT": 0.0, "BSDF_GLASS": GLASS_ALPHA, "BSDF_REFRACTION": GLASS_ALPHA}
    alpha = _input(node, "Alpha", own.get(node.type, 1.0))
    if (clear := _input(node, "Transmission Weight", 0.0)) == 0:
        return alpha
    left = _node(node, "Math", clear, GLASS_ALPHA - 1, 1.0, operation="MULTIPLY_ADD").outputs[0]
    return _node(node, "Math", alpha, left, operation="MULTIPLY").outputs[0]


def _emission(node: Node) -> Value:
    prefix = "" if node.type == "EMISSION" else "Emission "
    color, strength = (_input(node, prefix + each, 0.0) for each in ("Color", "Strength"))
    if strength == 0 or color == (0, 0, 0):
        return 0.0
    return _node(node, "VectorMath", color, strength, operation="MULTIPLY").outputs[0]


_INPUTS = {"color": _color, "orm": _orm, "alpha": _alpha, "emission": _emission}
