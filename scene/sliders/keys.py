"""Sliders as shape keys. Once made, they need nothing of the add-on."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Key, Object, ShapeKey

from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.slider_results import Sliders
from ..convert.meshes import positions

RECORD = "shape_style_sliders"
"""A mesh's custom property: for each slider, its key's name, its meaning and whether it is idle."""


def slider_keys(model: Object | None) -> dict[str, ShapeKey]:
    """By attribute, those that the user has not deleted or renamed."""
    keys = model.data.shape_keys if model and model.type == "MESH" else None
    record = model.data.get(RECORD, {}) if model and keys else {}
    found = {name: keys and keys.key_blocks.get(each["key"]) for name, each in record.items()}
    return {name: key for name, key in found.items() if key}


def controls(model: Object | None) -> dict[str, ShapeKey]:
    """The keys to drag: in a model of several objects, the first one's drive the others'."""
    return {name: _leader(key) for name, key in slider_keys(model).items()}


def _leader(key: ShapeKey) -> ShapeKey:
    animation = key.id_data.animation_data
    curve = animation and animation.drivers.find(key.path_from_id("value"))
    lead = next((each.targets[0].id for each in curve.driver.variables), None) if curve else None
    return lead.key_blocks.get(key.name, key) if isinstance(lead, Key) else key


def dragged(model: Object) -> Floats | float:
    """(V, 3) how far its sliders have moved its vertices."""
    values = {name: key.value for name, key in controls(model).items()}
    return sum(
        values[name] * (positions(key.data) - positions(key.relative_key.data))
        for name, key in slider_keys(model).items()
    )


def bake(model: Object, offsets: Floats | float) -> None:
    """Takes the sliders off its mesh, and gives it their `offsets` (V, 3) for good."""
    for key in slider_keys(model).values():
        key.driver_remove("value")
        model.shape_key_remove(key)
    others = model.data.shape_keys.key_blocks if model.data.shape_keys else ()
    for points in (model.data.vertices, *(key.data for key in others)):
        _place(points, positions(points) + offsets)


def add_keys(model: Object, sliders: Sliders, moves: Floats) -> None:
    """`moves` is (k, V, 3), in the object's own coordinates."""
    if model.data.shape_keys is None:
        model.shape_key_add(name="Basis", from_mix=False)
    basis, record = positions(model.data.shape_keys.reference_key.data), {}
    for (name, meaning), offsets in zip(sliders.meanings.items(), moves, strict=True):
        key = model.shape_key_add(name=name, from_mix=False)
        key.slider_min, key.value = -1, 0
        _place(key.data, basis + offsets)
        record[name] = {"key": key.name, "meaning": meaning, "idle": name in sliders.idle}
    model.data[RECORD] = record


def chain(models: Sequence[Object]) -> None:
    """The first one's keys drive the others', with no Python, so any Blender plays them."""
    leaders = slider_keys(models[0])
    for model in models[1:]:
        for name, key in slider_keys(model).items():
            driver = key.driver_add("value").driver
            driver.type = "AVERAGE"
            target = driver.variables.new().targets[0]
            target.id_type, target.id = "KEY", leaders[name].id_data
            target.data_path = leaders[name].path_from_id("value")


def _place(points: bpy.types.bpy_prop_collection, values: Floats) -> None:
    points.foreach_set("co", values.astype(np.float32).ravel())
