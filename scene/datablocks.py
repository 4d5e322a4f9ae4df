"""Finding Blender's data again. A reference held across an undo or a deletion is invalid."""

from collections.abc import Iterable, Sequence

import bpy
from bpy.types import ID, Collection, Object, Scene

from ..algorithm import InputError


def by_uid(datablocks: Iterable[ID], session_uid: int) -> ID | None:
    """The datablock with this `session_uid`, which survives renaming and undo."""
    return next((each for each in datablocks if each.session_uid == session_uid), None)


def objects_by_uid(uids: Sequence[int]) -> list[Object] | None:
    """None once any of them has been deleted."""
    known = {each.session_uid: each for each in bpy.data.objects if each.users}
    return [known[uid] for uid in uids] if known.keys() >= set(uids) else None


def in_scene(candidate: Object | None, scene: Scene) -> bool:
    """A deleted object lives on, outside the scene, while a property points at it."""
    if candidate is None:
        return False
    # An object from a library may share its name with another.
    return scene.objects.get(candidate.name) == candidate or candidate in scene.objects[:]


def collection_named(name: str) -> Collection:
    if name not in bpy.data.collections:
        raise InputError(f"There is no collection named {name}")
    return bpy.data.collections[name]
