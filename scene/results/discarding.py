"""Removing alternatives without a trace."""

from collections.abc import Iterable

import bpy
from bpy.types import Collection, Object, Scene, ViewLayer

from . import showing as results
from .records import ShapeStyleAlternative, ShapeStyleResult, upgrade
from .stand_ins import relink


def discard(scene: Scene, view_layer: ViewLayer, result: ShapeStyleResult, rank: int = 0) -> None:
    """One alternative, or for rank 0 all. With the last goes the result, which moves the later
    ones in memory: look those up again."""
    upgrade(scene)
    doomed = [rank] if rank else range(1, len(result.alternatives) + 1)
    left = [n for n in results.ranks_left(result, scene) if n and n not in doomed]
    rivals = [each for each in results.siblings(scene, result) if results.shown_rank(each)]
    if results.shown_rank(result) in doomed or not (rivals or left):
        results.show(scene, view_layer, result, rank=next(iter(left), 0))
    for each in doomed:
        clear(scene, result.alternatives[each - 1])
    if not left:
        forget(scene, result)


def clear(scene: Scene, alternative: ShapeStyleAlternative) -> None:
    """What the user has put in its collection, or has linked elsewhere too, is spared."""
    collection, pairs = alternative.collection, alternative.stand_ins
    made = [p.stand_in for p in pairs if p.stand_in]
    doomed = {each for each in made if set(each.users_collection) <= {collection}}
    orphans = [each for each in scene.objects if each.parent in doomed and each not in doomed]
    relink(orphans, {p.stand_in: p.original for p in pairs if p.stand_in in doomed and p.original})
    pairs.clear()
    remove_objects(doomed)
    dissolve(scene, collection)


def forget(scene: Scene, result: ShapeStyleResult) -> None:
    stored = scene.shape_style
    dissolve(scene, result.group)
    index = stored.results[:].index(result)
    stored.results.remove(index)
    stored.active_result = max(stored.active_result - (index <= stored.active_result), 0)


def remove_objects(objects: Iterable[Object]) -> None:
    """With the meshes and materials that nothing else uses."""
    objects = list(objects)
    meshes = {each.data for each in objects} - {None}
    materials = {slot.material for each in objects for slot in each.material_slots} - {None}
    bpy.data.batch_remove(objects)
    for datablocks in (meshes, materials):
        bpy.data.batch_remove([each for each in datablocks if not each.users])


def dissolve(scene: Scene, collection: Collection | None) -> None:
    """Removes it. What would be lost with it moves to the scene's own collection."""
    if collection is None:
        return
    for each in collection.objects:
        if len(each.users_collection) == 1:
            scene.collection.objects.link(each)
    for each in collection.children:
        if each not in scene.collection.children[:]:
            scene.collection.children.link(each)
    bpy.data.collections.remove(collection)
