"""Alternatives as collections, and which of them stands in the original's place."""

from collections.abc import Iterator, Sequence

import bpy
from bpy.types import Collection, LayerCollection, Object, Scene, ViewLayer

from ..algorithm import Alternative
from .materials import MaterialWriter
from .meshes import new_object, placement
from .properties import FORMAT_VERSION, ShapeStyleResult
from .selection import in_scene


def add_result(
    scene: Scene,
    target: Object,
    exemplar_name: str,
    alternatives: Sequence[Alternative],
    materials: MaterialWriter,
) -> ShapeStyleResult:
    """Makes a collection of each alternative, whose mesh is in the target's own coordinates."""
    original = _original_of(target, scene)
    result = scene.shape_style.results.add()
    result.format_version = FORMAT_VERSION
    result.original = original
    result.exemplar_name = exemplar_name
    group = _new_collection(f"{original.name} like {exemplar_name}", scene.collection)
    for rank, alternative in enumerate(alternatives, start=1):
        name = f"{original.name} Alternative {rank}"
        made = new_object(name, alternative.mesh, materials)
        made.matrix_world = placement(target)
        entry = result.alternatives.add()
        entry.collection = _new_collection(name, group)
        entry.collection.objects.link(made)
        entry.gain = alternative.gain
        entry.changes = "\n".join(alternative.changes)
    return result


def show(scene: Scene, view_layer: ViewLayer, result: ShapeStyleResult, rank: int) -> None:
    """Shows one alternative, or for rank 0 the original, and hides all that share its place."""
    chosen = result.alternatives[rank - 1].collection if rank else None
    siblings = [each for each in _readable(scene) if each.original == result.original]
    collections = [collection for each in siblings for collection in _collections(each)]
    rivals = [result.original, *(each for group in collections for each in group.all_objects)]
    selected = [each for each in view_layer.objects.selected if each in rivals]
    was_active = view_layer.objects.active in rivals

    for each in selected:  # Hiding a collection would leave its objects selected.
        each.select_set(False, view_layer=view_layer)
    for collection in collections:
        _set_collection_hidden(scene, collection, collection != chosen)
    _set_original_hidden(scene, siblings, chosen is not None)

    for each in chosen.all_objects if chosen else [result.original]:
        if each.visible_get(view_layer=view_layer):
            each.select_set(bool(selected), view_layer=view_layer)
            if was_active:
                view_layer.objects.active = each


def is_shown(result: ShapeStyleResult, rank: int) -> bool:
    objects = result.alternatives[rank - 1].collection.all_objects if rank else [result.original]
    return any(each.visible_get() for each in objects)


def ranks_left(result: ShapeStyleResult, scene: Scene) -> list[int]:
    """The ranks that the user has not deleted; 0 is the original."""
    original = [0] if in_scene(result.original, scene) else []
    ranked = enumerate(result.alternatives, start=1)
    return original + [rank for rank, each in ranked if each.collection and each.collection.objects]


def is_readable(result: ShapeStyleResult) -> bool:
    return result.format_version <= FORMAT_VERSION


def _readable(scene: Scene) -> list[ShapeStyleResult]:
    return [each for each in scene.shape_style.results if is_readable(each)]


def _collections(result: ShapeStyleResult) -> list[Collection]:
    return [each.collection for each in result.alternatives if each.collection]


def _original_of(target: Object, scene: Scene) -> Object:
    """An alternative that is restyled again still competes for its original's place."""
    for result in _readable(scene):
        if result.original and not set(_collections(result)).isdisjoint(target.users_collection):
            return result.original
    return target


def _new_collection(name: str, parent: Collection) -> Collection:
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    return collection


def _set_collection_hidden(scene: Scene, collection: Collection, hidden: bool) -> None:
    collection.hide_render = hidden
    for view_layer in scene.view_layers:
        for layer in _layers(view_layer.layer_collection):
            if layer.collection == collection:
                layer.hide_viewport = hidden


def _set_original_hidden(scene: Scene, results: list[ShapeStyleResult], hidden: bool) -> None:
    original = results[0].original
    if original is None:
        return
    for view_layer in scene.view_layers:
        if view_layer.objects.get(original.name) == original:
            original.hide_set(hidden, view_layer=view_layer)
    # An original that the user kept out of renders stays out.
    ours = any(each.took_from_render for each in results) or not original.hide_render
    if ours:
        original.hide_render = hidden
    for each in results:
        each.took_from_render = ours and hidden


def _layers(layer: LayerCollection) -> Iterator[LayerCollection]:
    yield layer
    for child in layer.children:
        yield from _layers(child)
