"""Blender 5's undo now and then drops a property's pointer to a collection.

A result would lose its original with that, so the pointers are noted, and put back.
"""

from collections import defaultdict
from collections.abc import Iterator

import bpy
from bpy.app.handlers import persistent
from bpy.types import PropertyGroup

from .listing import local_scenes

Place = tuple[str, int]
"""A result's name, and a rank."""

_noted: defaultdict[Place, set[int]] = defaultdict(set)
"""By `session_uid`. A collection is deleted when it leaves its place, so at most one exists."""


@persistent
def note(*_: object) -> None:
    """Before anything that may delete one."""
    for place, record, name in _pointers():
        if collection := getattr(record, name):
            _noted[place].add(collection.session_uid)


@persistent
def relink(*_: object) -> None:
    existing = {each.session_uid: each for each in bpy.data.collections}
    for place, record, name in _pointers():
        if getattr(record, name) is None and (uids := _noted[place] & existing.keys()):
            setattr(record, name, existing[uids.pop()])


def _pointers() -> Iterator[tuple[Place, PropertyGroup, str]]:
    for result in (each for scene in local_scenes() for each in scene.shape_style.results):
        yield (result.name, 0), result, "group"
        for rank, each in enumerate(result.alternatives, start=1):
            yield (result.name, rank), each, "collection"
