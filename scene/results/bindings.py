"""Modifiers that are bound to a model's old mesh: its own, its groomed hair, and other objects'.

To bind one anew would lose what it has. So while the new mesh is worn it is switched off, and a
copy that is bound to that does its work.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import bpy
from bpy.types import Modifier, Object

from ..convert.evaluation import evaluated
from ..convert.modifiers import OFF
from .copying import copy_modifier, copy_values
from .records import ShapeStyleVersion
from .transaction import Changes, for_a_moment

BINDERS = {
    "SURFACE_DEFORM": "surfacedeform_bind",
    "MESH_DEFORM": "meshdeform_bind",
    "LAPLACIANDEFORM": "laplaciandeform_bind",
    "CORRECTIVE_SMOOTH": "correctivesmooth_bind",
}


@contextmanager
def rebinding(changes: Changes, version: ShapeStyleVersion, putting_on: bool) -> Iterator[None]:
    """Round an exchange of meshes."""
    if not putting_on:
        _drop_copies(changes, version)
        yield
        return
    model = version.model
    copies = [_stand_in(changes, version, each) for each in _bound_to(model)]
    groomed = [each for each in copies if each.type == "PARTICLE_SYSTEM"]
    for each in groomed:
        _on_hair(each, bpy.ops.particle.disconnect_hair)
    yield
    for each in copies:
        _on_hair(each, bpy.ops.particle.connect_hair) if each in groomed else _bind(each)


def _bound_to(model: Object) -> list[Modifier]:
    others = (
        each
        for owner in bpy.data.objects
        for each in owner.modifiers
        if each.type in BINDERS and _cage(each) == model and owner.users_scene and not owner.library
    )
    return list(filter(_is_bound, (*model.modifiers, *others)))


def _is_bound(modifier: Modifier) -> bool:
    if modifier.type == "PARTICLE_SYSTEM":
        is_bound = modifier.particle_system.is_edited
    else:
        is_bound = any(getattr(modifier, each, False) for each in ("is_bound", "is_bind"))
    return is_bound and (modifier.show_viewport or modifier.show_render)


def _cage(modifier: Modifier) -> Object | None:
    return getattr(modifier, "target", None) or getattr(modifier, "object", None)


def _stand_in(changes: Changes, version: ShapeStyleVersion, bound: Modifier) -> Modifier:
    owner = bound.id_data
    if bound.type == "PARTICLE_SYSTEM":
        _on_hair(bound, bpy.ops.particle.duplicate_particle_system)
        copy = owner.modifiers[-1]
        changes.on_undo(partial(owner.modifiers.remove, copy))
        copy_values(changes, bound, copy, OFF)
    else:
        copy = copy_modifier(changes, bound, owner)
    changes.set(bound, **OFF)
    spare = next((each for each in version.bindings if not each.worn), None)
    record = spare or changes.add(version, "bindings")
    changes.set(record, child=owner, worn=copy.name, held=bound.name)
    return copy


def _drop_copies(changes: Changes, version: ShapeStyleVersion) -> None:
    for record in (each for each in version.bindings if each.worn and each.child):
        modifiers = record.child.modifiers
        copy, bound = modifiers.get(record.worn), modifiers.get(record.held)
        changes.set(record, worn="")
        if bound and copy:
            copy_values(changes, copy, bound, OFF)
            changes.set(copy, **OFF)
            changes.at_end(partial(modifiers.remove, copy))
        elif bound:
            changes.set(bound, **dict.fromkeys(OFF, True))


def _bind(modifier: Modifier) -> None:
    """At rest, for the new mesh is."""
    owner, cage = modifier.id_data, _cage(modifier)
    with for_a_moment() as changes:
        changes.set(modifier, show_viewport=True)
        for each in (each for each in bpy.data.armatures if not each.library):
            changes.set(each, pose_position="REST")
        if cage and getattr(cage.data, "shape_keys", None):
            changes.set(cage, active_shape_key_index=0, show_only_shape_key=True)
        with _acting_on(owner):
            getattr(bpy.ops.object, BINDERS[modifier.type])(modifier=modifier.name)


def _on_hair(modifier: Modifier, operator: bpy.types.Operator) -> None:
    owner, systems = modifier.id_data, modifier.id_data.particle_systems
    with for_a_moment() as changes:
        changes.set(modifier, show_viewport=True)
        changes.set(systems, active_index=systems[:].index(modifier.particle_system))
        with _acting_on(owner):
            operator()


@contextmanager
def _acting_on(owner: Object) -> Iterator[None]:
    """Blender's operators need it evaluated, wherever it is hidden."""
    with for_a_moment() as changes:
        changes.set(owner, hide_viewport=False)
        with evaluated([owner]) as (depsgraph, _):
            place = {"scene": depsgraph.scene, "view_layer": depsgraph.view_layer}
            with bpy.context.temp_override(**place, object=owner, active_object=owner):
                yield
