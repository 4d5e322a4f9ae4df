"""The collections that an object is in, and making them able to take another."""

from collections.abc import Iterator

import bpy
from bpy.types import Collection, Object

from .listing import everywhere, local_scenes
from .records import ShapeStyleVersion
from .transaction import Changes


def homes_of(model: Object) -> list[Collection]:
    """Not the add-on's lists, nor those of rigid bodies."""
    worlds = filter(None, (scene.rigidbody_world for scene in bpy.data.scenes))
    lists = {each.collection for result in everywhere() for each in result.alternatives}
    lists.update(each for world in worlds for each in (world.collection, world.constraints))
    return [each for each in model.users_collection if each not in lists]


def record(changes: Changes, version: ShapeStyleVersion) -> None:
    scenes = {each.collection: each for each in bpy.data.scenes}
    for home in homes_of(version.model):
        place = {"scene": scenes[home]} if home in scenes else {"collection": home}
        changes.add(version, "homes", **place)


def recorded(version: ShapeStyleVersion) -> list[Collection]:
    """Those that are left, or else the scene's own."""
    left = (each.scene.collection if each.scene else each.collection for each in version.homes)
    return [each for each in left if each and _is_open(each)] or [bpy.context.scene.collection]


def open_homes(changes: Changes, model: Object) -> list[Collection]:
    """Where another object must be to show wherever this one does."""
    make_local(changes, model)
    found = [each for home in homes_of(model) if not home.library for each in _open_above(home)]
    return list(dict.fromkeys(found))


def make_local(changes: Changes, model: Object) -> None:
    """A collection of another file cannot change, so a copy of it stands in while that is needed.
    Its objects stay linked."""
    if model.library is None:
        return
    instanced = (each.instance_collection for each in bpy.data.objects if not each.library)
    tops = {*filter(None, instanced), *(each.collection for each in local_scenes())}
    in_use = {each for top in tops for each in (top, *top.children_recursive)}
    linked = [each for each in in_use if each.library and model in each.all_objects[:]]
    copies = {each: changes.made(each.copy()) for each in linked}
    for source, copy in copies.items():
        changes.remap(source, copy)
        changes.set(copy, shape_style_source=source)


def link_again(changes: Changes) -> None:
    """Gives linked collections their places back, where their copies no longer differ."""
    while copy := next(filter(_is_needless, bpy.data.collections), None):
        source = copy.shape_style_source
        changes.set(copy, shape_style_source=None)
        changes.remap(copy, source)
        changes.delete(copy)


def _is_needless(copy: Collection) -> bool:
    source = copy.shape_style_source
    return bool(source) and {*copy.objects, *copy.children} == {*source.objects, *source.children}


def _is_open(collection: Collection) -> bool:
    return not (collection.library or collection.override_library)


def _open_above(collection: Collection) -> Iterator[Collection]:
    if _is_open(collection):
        yield collection
        return
    for parent in (*bpy.data.collections, *(each.collection for each in local_scenes())):
        if collection in parent.children[:]:
            yield from _open_above(parent)
