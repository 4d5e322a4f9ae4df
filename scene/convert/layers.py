"""All that a mesh holds besides its look: attributes, vertex groups and shape keys, as arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm.geometry.arrays import Floats, Ints
from ..datablocks import Scratch, loose_copy
from ..jobs.job import BUSY, Steps
from .evaluation import evaluated
from .meshes import positions

WEIGHT, KEY, FLAG = "WEIGHT", "KEY", "FLAG"
"""Kinds of layer that are no ordinary attributes."""
FORMATS: dict[str, tuple[str, Any, int]] = {
    "FLOAT": ("value", np.float32, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "BYTE_COLOR": ("color", np.float32, 4),
    "QUATERNION": ("value", np.float32, 4),
    "FLOAT4X4": ("value", np.float32, 16),
    "INT": ("value", np.int32, 1),
    "INT8": ("value", np.int32, 1),
    "INT16_2D": ("value", np.int32, 2),
    "INT32_2D": ("value", np.int32, 2),
    "BOOLEAN": ("value", bool, 1),
}
"""By an attribute's type: its field, the numbers that Blender copies in bulk, and their count."""
PART_OF_THE_LOOK = {"position", "material_index", "custom_normal", "uv_seam"}
HIDDEN_BUT_THE_USERS = {".sculpt_face_set", ".sculpt_mask"}
WEIGHTS_AT_ONCE = 20_000
"""Blender has no way to copy weights in bulk."""


class Layer(NamedTuple):
    """`kind` is an attribute's type, or `WEIGHT`, `KEY` or `FLAG`."""

    name: str
    kind: str
    domain: str


FLAGS = (
    Layer("use_seam", FLAG, "EDGE"),
    Layer("use_freestyle_mark", FLAG, "EDGE"),
    Layer("use_freestyle_mark", FLAG, "FACE"),
)


@dataclass(frozen=True, eq=False)
class Layers:
    """`values` are (n, width), in the mesh's order of layers. A key's are offsets from the shape
    that was read. `edges` are (E, 2) vertex numbers."""

    vertex_count: int = 0
    values: dict[Layer, np.ndarray] = field(default_factory=dict)
    edges: Ints = field(default_factory=lambda: np.zeros((0, 2), dtype=int))


def reading_layers(scratch: Scratch, proxy_uid: int) -> Steps[Layers]:
    """Of what a proxy's modifiers make. It is changed on the way."""
    proxy = scratch.object(proxy_uid)
    if proxy.type != "MESH":
        return Layers()
    with evaluated([proxy]) as (depsgraph, _):
        data = bpy.data.meshes.new_from_object(proxy.evaluated_get(depsgraph))
    data_uid, shape = scratch.add(data), positions(data.vertices)
    layers = Layers(len(shape), _attributes(data), _edges(data))
    groups = bpy.data.objects.new("Groups", data)
    scratch.add(groups)
    names = groups.vertex_groups.keys()
    keys = bool(proxy.data.shape_keys)
    yield BUSY
    weights = yield from _reading_weights(scratch, data_uid, len(names))
    for name, values in zip(names, weights, strict=True):
        layers.values[Layer(name, WEIGHT, "POINT")] = values[:, None]
    if keys:
        yield from _reading_keys(scratch, proxy_uid, shape, layers)
    return layers


def _edges(data: bpy.types.Mesh) -> Ints:
    """(E, 2)"""
    ends = data.attributes.get(".edge_verts")
    return attribute_values(ends).astype(int) if ends else Layers().edges


def write_layer(data: bpy.types.Mesh, layer: Layer, values: np.ndarray) -> None:
    """Any but weights."""
    if layer.kind == KEY:
        moved = positions(data.vertices) + values
        data.shape_keys.key_blocks[layer.name].data.foreach_set("co", moved.astype("f4").ravel())
    elif layer.kind == FLAG:
        _elements(data, layer).foreach_set(layer.name, values.ravel())
    else:
        name, number_type, _ = FORMATS[layer.kind]
        if layer.name in data.attributes:
            data.attributes.remove(data.attributes[layer.name])
        attribute = data.attributes.new(layer.name, layer.kind, layer.domain)
        attribute.data.foreach_set(name, values.astype(number_type).ravel())


def writing_weights(scratch: Scratch, owner_uid: int, name: str, weights: Floats) -> Steps[None]:
    """Into a vertex group of the owner's mesh."""
    groups = scratch.object(owner_uid).vertex_groups
    if name not in groups:
        groups.new(name=name)
    members = np.flatnonzero(weights > 0)
    members = members[np.argsort(weights[members], kind="stable")]
    for start in range(0, len(members), WEIGHTS_AT_ONCE):
        some = members[start : start + WEIGHTS_AT_ONCE]
        levels, firsts = np.unique(weights[some], return_index=True)
        group = scratch.object(owner_uid).vertex_groups[name]
        for weight, vertices in zip(levels.tolist(), np.split(some, firsts[1:]), strict=True):
            group.add(vertices.tolist(), weight, "REPLACE")
        yield BUSY


def _attributes(data: bpy.types.Mesh) -> dict[Layer, np.ndarray]:
    def is_own(name: str) -> bool:
        internal = name.startswith(".") and name not in HIDDEN_BUT_THE_USERS
        return not internal and name not in PART_OF_THE_LOOK

    own = (each for each in data.attributes if is_own(each.name) and each.data_type in FORMATS)
    values = {Layer(each.name, each.data_type, each.domain): attribute_values(each) for each in own}
    for layer in FLAGS:
        elements = _elements(data, layer)
        flags = np.zeros(len(elements), dtype=bool)
        if elements and hasattr(elements[0], layer.name):  # Or this Blender has it as an attribute.
            elements.foreach_get(layer.name, flags)
        if flags.any():
            values[layer] = flags[:, None]
    return values


def _elements(data: bpy.types.Mesh, layer: Layer) -> bpy.types.bpy_prop_collection:
    return data.edges if layer.domain == "EDGE" else data.polygons


def attribute_values(attribute: bpy.types.Attribute) -> np.ndarray:
    name, number_type, width = FORMATS[attribute.data_type]
    values = np.zeros(len(attribute.data) * width, dtype=number_type)
    attribute.data.foreach_get(name, values)
    return values.reshape(-1, width)


def _reading_weights(scratch: Scratch, data_uid: int, groups: int) -> Steps[Floats]:
    """(groups, V)"""
    weights = np.zeros((groups, len(scratch.mesh(data_uid).vertices)), dtype=np.float32)
    for start in range(0, weights.shape[1] if groups else 0, WEIGHTS_AT_ONCE // 4):
        vertices = scratch.mesh(data_uid).vertices[start : start + WEIGHTS_AT_ONCE // 4]
        for index, vertex in enumerate(vertices, start):
            for each in vertex.groups:
                if each.group < groups:
                    weights[each.group, index] = each.weight
        yield BUSY
    return weights


def _reading_keys(scratch: Scratch, proxy_uid: int, shape: Floats, layers: Layers) -> Steps[None]:
    proxy = scratch.object(proxy_uid)
    names = proxy.data.shape_keys.key_blocks.keys()
    probe = loose_copy(proxy, "Probe")
    uid, probe.data = scratch.add(probe), proxy.data.copy()
    scratch.add(probe.data)
    probe.data.shape_keys.animation_data_clear()
    mix = positions(probe.shape_key_add(from_mix=True).data)
    probe.active_shape_key_index, probe.show_only_shape_key = len(names), True
    for index, name in enumerate(names):
        yield BUSY
        probe = scratch.object(uid)
        key = positions(probe.data.shape_keys.key_blocks[index].data)
        offsets = _offsets(probe, key, mix, shape)
        layers.values[Layer(name, KEY, "POINT")] = offsets.astype(np.float32)


def _offsets(probe: Object, key: Floats, mix: Floats, shape: Floats) -> Floats:
    """(V, 3) from `shape`, which the probe's modifiers make of `mix`, to their `key`."""
    if not any(each.show_viewport for each in probe.modifiers):
        return key - mix
    with _shaped(probe, key) as made:
        if len(made.vertices) == len(shape):
            return positions(made.vertices) - shape
    # The key changes what a modifier merges or cuts, so its offsets are handed through instead.
    carrier = Layer("shape_style_offsets", "FLOAT_VECTOR", "POINT")
    write_layer(probe.data, carrier, key - mix)
    with _shaped(probe, mix) as made:
        carried = made.attributes.get(carrier.name)
        is_whole = carried and len(carried.data) == len(shape)
        return attribute_values(carried) if is_whole else np.zeros_like(shape)


@contextmanager
def _shaped(probe: Object, points: Floats) -> Iterator[bpy.types.Mesh]:
    probe.active_shape_key.data.foreach_set("co", points.astype("f4").ravel())
    with evaluated([probe]) as (depsgraph, _):
        yield probe.evaluated_get(depsgraph).data
