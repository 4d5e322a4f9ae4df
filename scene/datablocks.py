"""Finding Blender's data again. A reference held across an undo or a deletion is invalid."""

from collections.abc import Iterable

import bpy
from bpy.types import ID, Collection, Object, Scene

from ..algorithm import InputError


def by_uid(datablocks: Iterable[ID], session_uid: int) -> ID | None:
    """The datablock with this `session_uid`, which survives renaming and undo."""
    return next((each for each in datablocks if each.session_uid == session_uid), None)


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
