"""Changes to the file that happen whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import bpy
from bpy.types import ID, bpy_prop_array, bpy_struct

from ..datablocks import remove_with_data
from . import relinking

Made = TypeVar("Made", bound=ID)


class Changes:
    """Makes each change, and notes how to take it back. Nothing is deleted before the end."""

    def __init__(self) -> None:
        self._undoers: list[Callable[[], object]] = []
        self._finishers: list[Callable[[], object]] = []
        self._doomed: set[ID] = set()

    def note(self, owner: bpy_struct, *names: str) -> None:
        """For properties that Blender changes along with others."""
        find = _finder(owner)
        for name in names:
            before = value_of(owner, name)
            self.on_undo(partial(_put_back, find, name, before))

    def set(self, owner: bpy_struct, /, **values: object) -> None:
        for name, value in values.items():
            self.note(owner, name)
            _assign(owner, name, value)

    def set_custom(self, owner: ID, key: str, value: object) -> None:
        """None removes the custom property."""
        before = owner.get(key)
        for convert in ("to_dict", "to_list"):
            before = getattr(before, convert)() if hasattr(before, convert) else before
        self.on_undo(lambda: _assign_custom(owner, key, before))
        _assign_custom(owner, key, value)

    def add(self, owner: bpy_struct, name: str, /, **values: object) -> Any:
        """A new record in one of the owner's lists, which moves the others in memory."""
        find, index = _finder(owner), len(getattr(owner, name))
        record = getattr(owner, name).add()
        self.on_undo(lambda: getattr(find(), name).remove(index))
        for key, value in values.items():
            setattr(record, key, value)
        return record

    def link(self, listing: Any, member: ID) -> None:
        """Into a collection's `objects` or `children`."""
        if member not in listing[:]:
            listing.link(member)
            self.on_undo(lambda: listing.unlink(member))

    def unlink(self, listing: Any, member: ID) -> None:
        listing.unlink(member)
        self.on_undo(lambda: listing.link(member))

    def remap(self, old: ID, new: ID) -> None:
        """All that points at `old` points at `new`, which nothing may point at yet."""
        old.user_remap(new)
        self.on_undo(lambda: new.user_remap(old))

    def made(self, datablock: Made) -> Made:
        self.on_undo(lambda: remove_with_data([datablock]))
        return datablock

    def delete(self, *datablocks: ID | None) -> None:
        self._doomed.update(filter(None, datablocks))

    def on_undo(self, action: Callable[[], object]) -> None:
        self._undoers.append(action)

    def at_end(self, action: Callable[[], object]) -> None:
        """For what cannot be taken back, and cannot fail."""
        self._finishers.append(action)

    def undo(self) -> None:
        while self._undoers:
            self._undoers.pop()()

    def commit(self) -> None:
        for action in self._finishers:
            action()
        remove_with_data(self._doomed)


_moments: list[Changes] = []


@contextmanager
def transaction() -> Iterator[Changes]:
    relinking.note()
    changes = Changes()
    try:
        yield changes
    except BaseException:
        changes.undo()
        raise
    changes.commit()
    bpy.context.view_layer.update()


@contextmanager
def for_a_moment() -> Iterator[Changes]:
    """Its changes are taken back in any case."""
    changes = Changes()
    _moments.append(changes)
    try:
        yield changes
    finally:
        _moments.remove(changes)
        changes.undo()


def is_passing() -> bool:
    """Whether the scene is as it is only for a moment, which is no news to a handler."""
    return bool(_moments)


def value_of(owner: bpy_struct, name: str) -> Any:
    """Detached from Blender's memory, unless it is a datablock."""
    value = getattr(owner, name)
    if isinstance(value, bpy_prop_array):
        return value[:]
    return value.copy() if hasattr(value, "copy") and not isinstance(value, ID) else value


def _assign(owner: bpy_struct, name: str, value: object) -> None:
    if value_of(owner, name) != value:
        setattr(owner, name, value)


def _put_back(find: Callable[[], bpy_struct], name: str, value: object) -> None:
    _assign(find(), name, value)


def _assign_custom(owner: ID, key: str, value: object) -> None:
    if value is None:
        owner.pop(key, None)
    else:
        owner[key] = value


def _finder(owner: bpy_struct) -> Callable[[], Any]:
    """A record moves in memory when its list grows, so it is found again by its path."""
    if not isinstance(owner, bpy.types.PropertyGroup):
        return lambda: owner
    datablock, path = owner.id_data, owner.path_from_id()
    return lambda: datablock.path_resolve(path)
