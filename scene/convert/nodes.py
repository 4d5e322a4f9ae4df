"""What a material's nodes give, worked out for a few values at a time, through groups too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.types import Node, NodeSocket
from mathutils import Color, Matrix

from ...algorithm.geometry.arrays import Floats

PROBES = 64
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
BLENDS: dict[str, Callable[..., Floats]] = {
    "ADD": np.add,
    "SUBTRACT": np.subtract,
    "MULTIPLY": np.multiply,
    "DARKEN": np.minimum,
    "MINIMUM": np.minimum,
    "LIGHTEN": np.maximum,
    "MAXIMUM": np.maximum,
    "SCREEN": lambda a, b: 1 - (1 - a) * (1 - b),
    "OVERLAY": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "POWER": lambda a, b: a.clip(1e-6) ** b,
}
SURFACES = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_GLOSSY", "BSDF_GLASS", "EMISSION")


@dataclass(frozen=True)
class Plug:
    """A socket, within the group nodes `path`."""

    socket: NodeSocket
    path: tuple[Node, ...] = ()

    @property
    def node(self) -> Node:
        return self.socket.node

    def beside(self, name: str | int) -> "Plug":
        """An input of the same node."""
        return Plug(self.node.inputs[name], self.path)

    @property
    def inputs(self) -> list["Plug"]:
        return [Plug(each, self.path) for each in self.node.inputs if each.enabled]

    def source(self) -> "Plug":
        """The output that feeds an input, past reroutes, muted nodes and the walls of groups;
        or else the input that holds its value."""
        link = next((e for e in self.socket.links if e.is_valid and not e.is_muted), None)
        if link is None:
            return self
        node, output = link.from_node, link.from_socket
        if node.mute or node.type == "REROUTE":
            through = (e.from_socket for e in node.internal_links if e.to_socket == output)
            before = node.inputs[0] if node.type == "REROUTE" else next(through, None)
            return Plug(before, self.path).source() if before else self
        if node.type == "GROUP_INPUT" and self.path:
            return _same(self.path[-1].inputs, output, self.path[:-1]).source()
        for end in node.node_tree.nodes if node.type == "GROUP" and node.node_tree else ():
            if end.type == "GROUP_OUTPUT" and end.is_active_output:
                return _same(end.inputs, output, (*self.path, node)).source()
        return Plug(output, self.path)

    def upstream(self, *kinds: str) -> Iterator["Plug"]:
        """The outputs that feed an input through inputs of these `kinds` or any, nearest first."""
        found = [self.source()]
        for each in found:
            if each.socket.is_output:
                yield each
                fed = (e.source() for e in each.inputs if not kinds or e.socket.type in kinds)
                found += [e for e in fed if e not in found]


def _same(sockets: list[NodeSocket], other: NodeSocket, path: tuple[Node, ...]) -> Plug:
    return Plug(next(each for each in sockets if each.identifier == other.identifier), path)


def surface_of(material: bpy.types.Material) -> Plug | None:
    """The output of its Principled BSDF, or else of its nearest simpler shader."""
    # From Blender 5.0, every material uses its nodes.
    if material.node_tree is None or (bpy.app.version < (5, 0) and not material.use_nodes):
        return None
    output = material.node_tree.get_output_node("EEVEE") or material.node_tree.get_output_node(
        "CYCLES"
    )
    found = Plug(output.inputs["Surface"]).upstream("SHADER") if output else ()
    shaders = (each for each in found if each.node.type in SURFACES)
    return min(shaders, key=lambda each: SURFACES.index(each.node.type), default=None)


def placement_of(texture: Plug) -> tuple[str, Floats] | None:
    """The UV map that a texture node reads, and (3, 2) its mapping; None for other coordinates."""
    matrix, plug = Matrix(), texture.beside("Vector").source()
    while plug.socket.is_output and plug.node.type == "MAPPING":
        place, turn, size = (plug.node.inputs[index].default_value for index in (1, 2, 3))
        step = Matrix.LocRotScale(place, turn, size)
        matrix @= step.inverted_safe() if plug.node.vector_type == "TEXTURE" else step
        plug = plug.beside("Vector").source()
    is_uv = plug.socket.name == "UV" if plug.socket.is_output else texture.node.type == "TEX_IMAGE"
    name = plug.node.uv_map if plug.node.type == "UVMAP" else ""
    return (name, np.array(matrix)[:2, [0, 1, 3]].T) if is_uv else None


def reads_texture_space(surface: Plug) -> bool:
    """Whether any texture of a shader is laid by generated coordinates."""
    for plug in (each for start in surface.inputs for each in start.upstream()):
        node = plug.node
        if node.type == "TEX_COORD" and plug.socket.name == "Generated":
            return True
        procedural = node.type.startswith("TEX_") and node.type != "TEX_IMAGE"
        if procedural and "Vector" in node.inputs and not node.inputs["Vector"].is_linked:
            return True
    return False


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Of nodes in which `image` gives the `texels` (n, 3). Color attributes count as white, and
    are listed in `layers`. A value is (n, 3), or None if nothing is known of it."""

    texels: Floats
    image: bpy.types.Image | None = None
    layers: list[str] = field(default_factory=list)
    _known: dict[Plug, Floats | None] = field(default_factory=dict)

    def value(self, plug: Plug) -> Floats | None:
        source = plug.source()
        if source not in self._known:
            self._known[source] = self._output(source)
        found = self._known[source]
        if found is not None and plug.socket.type == "VALUE":
            return self._everywhere((found @ LUMINANCE)[:, None])
        return found

    def _everywhere(self, value: object) -> Floats:
        return np.broadcast_to(np.atleast_1d(np.array(value, float))[..., :3], self.texels.shape)

    def _output(self, plug: Plug) -> Floats | None:
        node, kind = plug.node, plug.node.type
        if not plug.socket.is_output or kind in ("RGB", "VALUE"):
            return self._everywhere(getattr(plug.socket, "default_value", 0))
        if kind == "TEX_IMAGE":
            is_known = self.image and node.image == self.image and plug.socket.name == "Color"
            return self.texels if is_known else None
        if kind in ("VERTEX_COLOR", "ATTRIBUTE"):
            self.layers.append(node.layer_name if kind == "VERTEX_COLOR" else node.attribute_name)
            return self._everywhere(1)
        if kind.startswith("TEX_"):  # A pattern: a spread of values, or its own two colors.
            spread = self._everywhere(0.25 + np.arange(len(self.texels))[:, None] * 0.618 % 1 / 2)
            if "Color1" in node.inputs and plug.socket.name == "Color":
                return _mixed("MIX", spread, *(self.value(plug.beside(i)) for i in (1, 2)))
            return spread
        values = [self.value(each) for each in plug.inputs]
        if kind in ("MIX", "MIX_RGB"):
            of_colors = kind == "MIX_RGB" or node.data_type == "RGBA"
            return _mixed(node.blend_type if of_colors else "MIX", *values[:3])
        if values and all(each is not None for each in values):
            worked = _worked(plug, np.array(values))
            if worked is not None:
                return self._everywhere(worked)
        # Any other node is taken to pass its color on.
        colors = (v for v, e in zip(values, plug.inputs, strict=True) if e.socket.type == "RGBA")
        return next(colors, None)


def _mixed(
    blend: str, share: Floats | None, under: Floats | None, over: Floats | None
) -> Floats | None:
    if under is None or over is None:
        return over if under is None else under
    blended = BLENDS[blend](under, over) if blend in BLENDS else over
    return under + (0.5 if share is None else share.clip(0, 1)) * (blended - under)


def _worked(plug: Plug, values: Floats) -> Floats | None:
    """(n, 3) or (n, 1) from the node's inputs (k, n, 3); None for a node that is not known."""
    node, first = plug.node, values[0]
    match node.type:
        case "VALTORGB":
            return np.array([node.color_ramp.evaluate(each)[:3] for each in first[:, 0].tolist()])
        case "MATH" if node.operation in BLENDS:
            return BLENDS[node.operation](*values[:2])
        case "MAP_RANGE":
            low, high, start, end = values[1:5]
            return start + ((first - low) / (high - low + 1e-9)).clip(0, 1) * (end - start)
        case "SEPARATE_COLOR" | "SEPRGB" | "SEPXYZ":
            return first[:, [node.outputs[:].index(plug.socket)]]
        case "COMBINE_COLOR" | "COMBRGB" | "COMBXYZ":
            return values[:3, :, 0].T
        case "INVERT":
            return values[1] + first * (1 - 2 * values[1])
        case "GAMMA":
            return BLENDS["POWER"](*values)
        case "BRIGHTCONTRAST":
            return (first * (1 + values[2]) + values[1] - values[2] / 2).clip(0)
        case "HUE_SAT":
            turned = [_turned(*row) for row in zip(values[4], values[:3, :, 0].T, strict=True)]
            return values[4] + values[3] * (turned - values[4])
    return None


def _turned(rgb: Floats, change: Floats) -> tuple[float, ...]:
    color = Color(rgb.tolist())
    color.hsv = (color.h + change[0] - 0.5) % 1, min(color.s * change[1], 1), color.v
    return tuple(color * float(change[2]))
