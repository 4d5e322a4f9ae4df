"""The mesh that is worn is what exporters, drivers and the Asset Browser knew the original as."""

from typing import Any

import bpy
from bpy.types import ID

from .copying import move_asset_mark
from .listing import everywhere, worn_versions
from .records import ShapeStyleVersion
from .transaction import Changes


def succeed(changes: Changes, version: ShapeStyleVersion, label: str, putting_on: bool) -> None:
    """After an exchange. The mesh that gives its name up gets the `label`."""
    old, new = version.holder.data, version.model.data
    if not (old and new):  # An instance has no data, and its mesh is named after it.
        data, name = (new, version.model.name) if new else (old, label)
        if data and not data.library:
            changes.set(data, name=name)
    elif putting_on and not _is_worn_elsewhere(old):
        is_lent = any(each.mesh_name == old.name for each in _claims())
        changes.set(version, **{"lent_name" if is_lent else "mesh_name": old.name})
        _pass_on(changes, old, new, old.name, label)
    elif not putting_on and version.lent_name:
        if old.name == version.lent_name:  # Or a duplicate's original has taken it back.
            _pass_on(changes, old, new, old.name, label)
        changes.set(version, lent_name="")
    elif not putting_on and (claim := _claim_on(new, version)):
        _pass_on(changes, _bearer_of(claim.mesh_name) or old, new, claim.mesh_name, label)
        changes.set(claim, mesh_name="")


def _is_worn_elsewhere(data: ID) -> bool:
    """By a linked duplicate, which then keeps the name."""
    others = data.users - data.use_fake_user > 1
    return others and any(e.data == data and e.users_collection for e in bpy.data.objects)


def _worn() -> list[ShapeStyleVersion]:
    return [each for result in everywhere() for each in worn_versions(result)]


def _claims() -> list[ShapeStyleVersion]:
    return [each for each in _worn() if each.mesh_name and each.holder]


def _claim_on(original: ID, own: ShapeStyleVersion) -> ShapeStyleVersion | None:
    """The version whose mesh bears its name, which may be a linked duplicate's."""
    if own.mesh_name or original.users == 1:
        return own if own.mesh_name else None
    return next((each for each in _claims() if each.holder.data == original), None)


def _bearer_of(name: str) -> ID | None:
    """The new mesh that has this name now, on any duplicate. Its object may have been deleted."""
    bearer = bpy.data.meshes.get((name, None))
    owners = (each for version in _worn() for each in (version.model, version.holder) if each)
    is_ours = bearer and (not bearer.users or any(each.data == bearer for each in owners))
    return bearer if is_ours else None


def _pass_on(changes: Changes, old: ID, new: ID, name: str, label: str) -> None:
    for data, wanted in ((old, label), (new, name)):
        if not (data.library or data.override_library):
            changes.set(data, name=wanted)
    if new == old or type(new) is not type(old):
        return
    if not new.library:
        move_asset_mark(changes, old, new)
    heirs = {old: new, getattr(old, "shape_keys", None): getattr(new, "shape_keys", None)}
    heirs = {one: other for one, other in heirs.items() if one and other}
    if len(heirs) > 1 or old.keys():
        for target in _driver_targets(set(heirs)):
            changes.set(target, id=heirs[target.id])


def _driver_targets(followed: set[ID]) -> list[Any]:
    users = [e for e in set().union(*bpy.data.user_map(subset=followed).values()) if not e.library]
    owners = {each for user in users for each in (user, getattr(user, "node_tree", None))}
    animations = filter(None, (getattr(each, "animation_data", None) for each in owners))
    variables = (e for one in animations for curve in one.drivers for e in curve.driver.variables)
    return [target for each in variables for target in each.targets if target.id in followed]
