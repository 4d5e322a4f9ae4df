"""A model and its holder exchange their meshes. The model stays the object that it was."""

import json

from bpy.types import Object
from mathutils import Matrix

from ..convert.modifiers import OBJECT_ITSELF, Values, owners
from .applied import applied_since, landmarks
from .copying import copy_modifier, set_matrix
from .records import ShapeStyleVersion
from .transaction import Changes


def swap(changes: Changes, version: ShapeStyleVersion, putting_on: bool) -> None:
    model, holder = version.model, version.holder
    old, new = model.data, holder.data
    if model.override_library:
        changes.set(model.override_library, is_system_override=False)
    _keep_in_place(changes, version)
    wanted: Values = json.loads(version.values or "{}")
    if not putting_on:
        _bring_back_modifiers(changes, holder, model, wanted)
    had = _values(model, wanted)
    for each, data, values in ((model, new, wanted), (holder, old, had)):
        for owner, own in owners(each, values):
            changes.note(owner, *own)
        changes.note(each, "active_material_index")
        changes.set(each, data=data)
        for owner, own in owners(each, values):
            changes.set(owner, **own)
    changes.set(version, values=json.dumps(wanted | had), landmarks=landmarks(model))


def _keep_in_place(changes: Changes, version: ShapeStyleVersion) -> None:
    model = version.model
    frame = applied_since(version.landmarks, model) @ version.frame
    if all(abs(value) < 1e-5 for row in frame - Matrix() for value in row):
        changes.set(version, frame=Matrix())
        return
    set_matrix(changes, model, model.matrix_basis @ frame)
    back = frame.inverted_safe()
    for child in (each for each in model.children if each.parent_type == "OBJECT"):
        changes.set(child, matrix_parent_inverse=back @ child.matrix_parent_inverse)
    changes.set(version, frame=back)


def _bring_back_modifiers(changes: Changes, holder: Object, model: Object, wanted: Values) -> None:
    """They are switched off under the new mesh, so the user may well have tidied them away."""
    for each in holder.modifiers:
        if each.name in wanted and each.name not in model.modifiers:
            made = copy_modifier(changes, each, model)
            if made:
                made.show_viewport = made.show_render = False


def _values(model: Object, like: Values) -> Values:
    return {
        OBJECT_ITSELF if owner == model else owner.name: {key: getattr(owner, key) for key in own}
        for owner, own in owners(model, like)
    }
