"""A target's skin weights, morph targets and other vertex data, at the corners of a result."""

from collections.abc import Sequence

import numpy as np

from ....algorithm.geometry.arrays import Floats, Ints
from ..materials import Json
from .schema import COMPONENTS
from .surfaces import Layer, Layers, Surface, skin_of

IN_THE_MESH = ("POSITION", "TEXCOORD", "COLOR")
"""The algorithm carries these itself."""


def vertex_layers(surfaces: Sequence[Surface], accessors: Sequence[Json]) -> Layers:
    """Of the surfaces' vertices in a row; zero where one lacks a layer. Whole numbers stay so."""
    layers: Layers = {}
    total, start = sum(each.vertex_count for each in surfaces), 0
    for surface in surfaces:
        for layer, index in surface.accessors.items():
            if layer.morph is None and layer.kind in IN_THE_MESH:
                continue
            values, accessor = surface.layer(layer), accessors[index]
            kind = np.dtype(COMPONENTS[accessor["componentType"]])
            whole = not layer.kind and kind.itemsize < 4 and not accessor.get("normalized")
            if layer not in layers:
                layers[layer] = np.zeros((total, values.shape[1]), kind if whole else "<f4")
            width = min(values.shape[1], layers[layer].shape[1])
            layers[layer][start : start + len(values), :width] = values[:, :width]
        start += surface.vertex_count
    return layers


def carried(layers: Layers, vertices: Ints, weights: Floats) -> Layers:
    """`layers` at corners that each blend three `vertices` (C, 3), the heaviest first."""
    found: Layers = {}
    for layer, values in layers.items():
        if values.dtype.kind != "f" or layer.name.startswith(("_FEATURE_ID", "_BATCHID")):
            found[layer] = values[vertices[:, 0]]
        elif layer.kind not in ("JOINTS", "WEIGHTS"):
            found[layer] = _blended(values, vertices, weights)
    if skin := skin_of(layers):
        for kind, all_ in zip(
            ("JOINTS", "WEIGHTS"), _influences(*skin, vertices, weights), strict=True
        ):
            sets = np.hsplit(all_, all_.shape[1] // 4)
            found |= {Layer(f"{kind}_{number}"): each for number, each in enumerate(sets)}
    return found


def _blended(values: Floats, vertices: Ints, weights: Floats) -> Floats:
    """By differences, so that equal values blend to exactly that value."""
    first = values[vertices[:, 0]]
    steps = (weights[:, k, None] * (values[vertices[:, k]] - first) for k in (1, 2))
    return (first + sum(steps)).astype("<f4")


def _influences(
    joints: Floats, shares: Floats, vertices: Ints, weights: Floats
) -> tuple[Ints, Floats]:
    """The strongest joints of each corner, as many as a vertex has, with shares that sum to one."""
    width = joints.shape[1]
    joints = joints[vertices].reshape(len(vertices), -1)
    shares = (shares[vertices] * weights[..., None].astype(float)).reshape(len(vertices), -1)
    order = np.argsort(joints, axis=1, kind="stable")
    joints, shares = (np.take_along_axis(each, order, 1) for each in (joints, shares))
    for column in range(1, 3 * width):
        same = joints[:, column] == joints[:, column - 1]
        shares[same, column] += shares[same, column - 1]
        shares[same, column - 1] = 0
    order = np.argsort(-shares, axis=1, kind="stable")[:, :width]
    joints, shares = (np.take_along_axis(each, order, 1) for each in (joints, shares))
    # In steps that single precision adds exactly.
    shares = np.floor(2**20 * shares.clip(0) / shares.sum(axis=1, keepdims=True).clip(1e-12) + 0.01)
    shares[:, 0] = 2**20 - shares[:, 1:].sum(axis=1)
    return np.where(shares > 0, joints, 0).astype("<u2"), (shares / 2**20).astype("<f4")
