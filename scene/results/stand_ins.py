"""The objects of an alternative: one for each of the target's, with its pivot and its parent."""

from collections.abc import Iterable, Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats
from ..convert.materials import MaterialWriter
from ..convert.meshes import new_mesh
from ..convert.transforms import translation, world_matrix
from .repainting import repainted
from .showing import copy_place
from .splitting import Portion

OWN_PREFIX = "shape_style"
"""Of custom properties that are the add-on's, such as marks on the original's faces."""


class StandIns:
    """Makes each mesh once, so that linked duplicates stay linked. Do not keep one around."""

    def __init__(self, materials: MaterialWriter) -> None:
        self._materials = materials
        self._data: dict[Mesh, ID] = {}

    def stand_in(self, source: Object, portion: Portion, name: str, needed: bool) -> Object | None:
        """Where no face is left, an empty if it is `needed` as a parent."""
        if portion.intact:
            made = copy_of(source, name)
            if portion.repainted and portion.mesh:
                if portion.mesh not in self._data:
                    self._data[portion.mesh] = repainted(source, portion.mesh, self._materials)
                _wear(made, self._data[portion.mesh])
            return made
        if portion.mesh is None:
            return _like(source, name, None) if needed else None
        data = self._mesh(name, portion.mesh, source, np.zeros(3))
        if source.type != "MESH":
            return _like(source, name, data)
        made = copy_of(source, name)
        made.modifiers.clear()
        made.instance_type = "NONE"
        _wear(made, data)
        return made

    def part(self, source: Object, parent: Object, name: str, mesh: Mesh) -> Object:
        """Its origin is under its middle."""
        low, high = mesh.bounds
        up = world_matrix(source)[2, :3]
        along = np.abs(up).argmax()
        origin = (low + high) / 2
        origin[along] = (low if up[along] > 0 else high)[along]
        made = bpy.data.objects.new(name, self._mesh(name, mesh, source, origin))
        made.parent, made.location = parent, origin
        return made

    def _mesh(self, name: str, mesh: Mesh, source: Object, origin: Floats) -> ID:
        if mesh not in self._data:
            shifted = mesh.transformed(translation(-origin)) if origin.any() else mesh
            data = self._data[mesh] = new_mesh(name, shifted, self._materials)
            if hasattr(source.data, "texspace_size"):  # Or generated textures would slide.
                data.use_auto_texspace = False
                data.texspace_location = np.subtract(source.data.texspace_location, origin)
                data.texspace_size = source.data.texspace_size
        return self._data[mesh]


def copy_of(source: Object, name: str) -> Object:
    """As it was before any alternative hid it."""
    made = source.copy()
    made.name = name
    for key in list(made.keys()):
        if key.startswith(OWN_PREFIX) and key not in made.bl_rna.properties:
            del made[key]
    for each in bpy.context.scene.shape_style.hidden:
        if each.model == source:
            made.hide_render = not each.from_render
    return made


def relink(objects: Iterable[Object], stand_ins: Mapping[Object, Object]) -> None:
    """Points their parents, modifiers, constraints and drivers at the stand-ins."""
    for each in objects:
        if each.parent in stand_ins:
            inverse = each.matrix_parent_inverse.copy()
            each.parent = stand_ins[each.parent]
            each.matrix_parent_inverse = inverse
        drivers = each.animation_data.drivers if each.animation_data else ()
        variables = (variable for curve in drivers for variable in curve.driver.variables)
        targets = (target for variable in variables for target in variable.targets)
        for holder in (*each.modifiers, *each.constraints, *targets):
            _repoint(holder, stand_ins)


def _repoint(holder: Any, stand_ins: Mapping[Object, Object]) -> None:
    for each in holder.bl_rna.properties:
        if each.type == "POINTER" and not each.is_readonly:
            old = getattr(holder, each.identifier)
            if isinstance(old, Object) and old in stand_ins:
                setattr(holder, each.identifier, stand_ins[old])


def _like(source: Object, name: str, data: ID | None) -> Object:
    """An object of another type in the same place."""
    made = bpy.data.objects.new(name, data)
    made.parent, made.empty_display_size = source.parent, 0.1
    copy_place(source, made)
    for each in source.constraints:
        made.constraints.copy(each)
    if source.animation_data:
        made.animation_data_create().action = source.animation_data.action
    for key in ("own_up", "own_front", "kind"):
        setattr(made.shape_style_model, key, getattr(source.shape_style_model, key))
    return made


def _wear(made: Object, data: ID) -> None:
    made.data = data
    for slot in made.material_slots:
        if slot.link == "OBJECT":
            slot.material, slot.link = None, "DATA"
