"""Finding Blender's data again. A reference held across an undo or a deletion is invalid."""

from collections.abc import Iterable, Sequence
from itertools import chain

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


def loose_copy(model: Object, name: str) -> Object:
    """In no collection. Blender enters the copy of a rigid body in the simulation."""
    copy = model.copy()
    copy.name, copy.use_fake_user = name, False
    for each in copy.users_collection if copy.users else ():
        each.objects.unlink(copy)
    return copy


def remove_with_data(datablocks: Iterable[ID]) -> None:
    """With the meshes, curves, instanced collections and materials that nothing else uses."""
    doomed = set(datablocks)
    while doomed:
        objects = [each for each in doomed if isinstance(each, Object)]
        used = {each.data or each.instance_collection for each in objects}
        used.update(slot.material for each in objects for slot in each.material_slots)
        used.update(material for each in doomed for material in getattr(each, "materials", ()))
        used.update(getattr(each, "shape_style_detail", None) for each in doomed)
        used -= {None, *doomed}
        keys = {getattr(each, "shape_keys", None) for each in doomed} - {None}
        bpy.data.batch_remove(doomed | keys)
        doomed = {each for each in used if not each.users}


class Scratch:
    """Objects and meshes that a job makes in no scene, and finds again after each yield."""

    def __init__(self) -> None:
        self._uids: set[int] = set()

    def add(self, made: ID) -> int:
        self._uids.add(made.session_uid)
        return made.session_uid

    def object(self, session_uid: int) -> Object:
        return self._found(bpy.data.objects, session_uid)

    def mesh(self, session_uid: int) -> ID:
        """Or a curve."""
        return self._found(chain(*_object_data()), session_uid)

    def close(self) -> None:
        """Removes all that has not been put to use."""
        for kind in (bpy.data.objects, *_object_data()) if self._uids else ():
            remove_with_data([e for e in kind if e.session_uid in self._uids and not e.users])
        self._uids.clear()

    @staticmethod
    def _found(datablocks: Iterable[ID], session_uid: int) -> ID:
        found = by_uid(datablocks, session_uid)
        if found is None:
            raise InputError("its result was undone before it was ready. Try again")
        return found


def _object_data() -> tuple[Iterable[ID], ...]:
    return bpy.data.meshes, bpy.data.curves, bpy.data.metaballs
