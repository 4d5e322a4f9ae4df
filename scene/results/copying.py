"""Giving one object what another has, as changes that can be taken back."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import ID, Modifier, Object, Property, bpy_struct
from mathutils import Matrix

from ..convert.transforms import world_matrix
from ..datablocks import loose_copy
from .transaction import Changes, value_of

TRANSFORM = (
    *("rotation_mode", "location", "scale", "delta_location", "delta_scale"),
    *("rotation_euler", "rotation_quaternion", "rotation_axis_angle"),
    *("delta_rotation_euler", "delta_rotation_quaternion"),
)


def holder_like(changes: Changes, model: Object, name: str, data: ID | None) -> Object:
    """A copy where the model stands, without its parent: exporters follow every child."""
    holder = changes.made(loose_copy(model, name))
    holder.parent, holder.matrix_basis = None, Matrix(world_matrix(model).tolist())
    if data:
        holder.data = data
    return holder


def set_parent(changes: Changes, child: Object, parent: Object | None, inverse: Matrix) -> None:
    changes.note(child, "matrix_parent_inverse", "parent_bone", "parent_type")
    changes.set(child, parent=parent, parent_type="OBJECT", matrix_parent_inverse=inverse)


def set_matrix(changes: Changes, model: Object, basis: Matrix) -> None:
    changes.note(model, *TRANSFORM)
    model.matrix_basis = basis


def copy_parent(changes: Changes, source: Object, target: Object) -> None:
    set_parent(changes, target, source.parent, Matrix())
    if source.parent:
        names = "parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse"
        copy_values(changes, source, target, names)


def copy_values(changes: Changes, source: Any, target: Any, names: Iterable[str]) -> None:
    changes.set(target, **{name: value_of(source, name) for name in names})


def copy_settings(
    changes: Changes, source: bpy_struct, target: bpy_struct, chosen: Iterable[Property]
) -> None:
    """Goes down into groups and lists of settings, such as other add-ons have."""
    for each in chosen:
        name = each.identifier
        value = getattr(source, name)
        if each.type == "COLLECTION":
            listed = getattr(target, name)
            for index, item in enumerate(value if each.is_runtime else ()):
                twin = listed[index] if index < len(listed) else changes.add(target, name)
                copy_all_settings(changes, item, twin)
        elif isinstance(value, bpy.types.PropertyGroup):
            copy_all_settings(changes, value, getattr(target, name))
        elif _is_writable(target, each) and (each.type != "ENUM" or value):
            copy_values(changes, source, target, [name])


def copy_all_settings(changes: Changes, source: bpy_struct, target: bpy_struct) -> None:
    own = (each for each in source.bl_rna.properties if each.identifier != "rna_type")
    copy_settings(changes, source, target, [e for e in own if source.is_property_set(e.identifier)])


def copy_modifier(changes: Changes, source: Modifier, model: Object) -> Modifier | None:
    """To the same place in the stack. None if such an object cannot have it."""
    made = model.modifiers.new(source.name, source.type)
    if made is None:
        return None
    changes.on_undo(lambda: model.modifiers.remove(made))
    copy_all_settings(changes, source, made)
    for key in source.keys() if source.type == "NODES" else ():
        made[key] = source[key]
    last = len(model.modifiers) - 1
    model.modifiers.move(last, min(source.id_data.modifiers.find(source.name), last))
    return made


def move_asset_mark(changes: Changes, source: ID, target: ID) -> None:
    if source.asset_data and not source.library:
        changes.note(source, "use_fake_user")
        changes.note(target, "use_fake_user")
        _move_asset_mark(source, target)
        changes.on_undo(lambda: _move_asset_mark(target, source))


def _move_asset_mark(source: ID, target: ID) -> None:
    target.asset_mark()
    target.asset_data = source.asset_data
    source.asset_clear()


def _is_writable(owner: bpy_struct, setting: Property) -> bool:
    return not setting.is_readonly and not owner.is_property_readonly(setting.identifier)
