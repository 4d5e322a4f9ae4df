"""Keep gives an alternative the original's place for good, and Restore gives it back."""

from collections.abc import Mapping
from contextlib import suppress

import bpy
from bpy.types import Collection, Object, Scene, ViewLayer

from ...algorithm import InputError
from ..convert.materials import MaterialReader
from ..convert.thumbnails import set_preview, thumbnail
from ..models.reading import read_objects
from . import showing as results
from .building import new_collection
from .discarding import clear, dissolve, forget, remove_objects
from .records import ShapeStyleResult, ShapeStyleStandIn
from .stand_ins import OWN_PREFIX, copy_of, relink

PUT_AWAY = "Shape Style Originals"


def check_keepable(result: ShapeStyleResult, rank: int) -> None:
    for pair in result.alternatives[rank - 1].stand_ins:
        for home in pair.original.users_collection if pair.original else ():
            if home.library or home.override_library:
                raise InputError(
                    f"{pair.original.name} cannot be put away, because its collection "
                    f"{home.name} belongs to another file. Make that local first"
                )


def keep(scene: Scene, view_layer: ViewLayer, result: ShapeStyleResult, rank: int) -> None:
    """Discards all its rivals, which moves later results in memory: look those up again."""
    results.show(scene, view_layer, result, rank)
    chosen, original = result.alternatives[rank - 1], result.original
    made = results.objects_of(chosen)
    selected = any(each.select_get(view_layer=view_layer) for each in made)
    was_active = view_layer.objects.active in made
    pairs = [each for each in chosen.stand_ins if each.original]
    results.reveal(scene, {each.original for each in pairs})
    homes = (original and original.users_collection) or [scene.collection]
    beaten = [each for each in results.siblings(scene, result) if each != result]
    for each in (a for one in (result, *beaten) for a in one.alternatives if a != chosen):
        clear(scene, each)

    copies = {p.stand_in: p.original for p in pairs if p.stand_in and _stays(p)}
    made = [each for each in made if each not in copies]
    relink(scene.objects, copies)
    remove_objects(copies)
    leaving = [each for each in pairs if each.original not in copies.values()]
    for each in made:
        _move(each, homes)
    _put_away(scene, leaving)
    root = results.root_of(chosen) or original
    result.original, result.kept = original, rank
    dissolve(scene, chosen.collection)
    dissolve(scene, result.group)
    for each in reversed(beaten):
        forget(scene, each)
    view_layer.update()
    results.select(view_layer, [*made, *copies.values()] * selected, root if was_active else None)


def restore(scene: Scene, view_layer: ViewLayer, result: ShapeStyleResult) -> None:
    """The kept model, with any edits made to it since, is an alternative again."""
    chosen, original = result.alternatives[result.kept - 1], result.original
    pairs = [each for each in chosen.stand_ins if each.original]
    made = [each.stand_in for each in chosen.stand_ins if each.stand_in]
    selected = any(each in made for each in view_layer.objects.selected)
    was_active = view_layer.objects.active in made
    suffix = f" Alternative {result.kept}"
    for pair in pairs:
        if pair.homes:
            _bring_back(scene, pair, suffix)
        else:
            pair.stand_in = copy_of(pair.original, pair.original.name + suffix)
    result.original, result.kept = original, 0
    result.group = new_collection(f"{original.name} like {result.exemplar_name}", scene.collection)
    chosen.collection = new_collection(original.name + suffix, result.group)
    made = [each.stand_in for each in chosen.stand_ins if each.stand_in]
    for each in made:
        _move(each, [chosen.collection])
    relink(made, {pair.original: pair.stand_in for pair in pairs if pair.stand_in})
    if scene.shape_style.originals and not scene.shape_style.originals.all_objects:
        bpy.data.collections.remove(scene.shape_style.originals)
    originals = [pair.original for pair in pairs]
    if made:
        with suppress(InputError):  # The user may have left it without faces.
            set_preview(chosen.collection, thumbnail(read_objects(made, MaterialReader()).mesh))
    results.show(scene, view_layer, result, rank=0)
    results.select(view_layer, originals * selected, original if was_active else None)


def _stays(pair: ShapeStyleStandIn) -> bool:
    """An untouched object stays itself, unless it is another file's and cannot be reparented."""
    return pair.untouched and not pair.original.library


def _put_away(scene: Scene, pairs: list[ShapeStyleStandIn]) -> None:
    stored = scene.shape_style
    if pairs and stored.originals not in scene.collection.children_recursive:
        stored.originals = new_collection(PUT_AWAY, scene.collection)
        stored.originals.hide_viewport = stored.originals.hide_render = True
    originals = [pair.original for pair in pairs]
    for pair, original in zip(pairs, originals, strict=True):
        pair.name, homes = original.name, original.users_collection
        for home in homes or [scene.collection]:
            pair.homes.add().collection = None if home.is_embedded_data else home
        _move(original, [])
        if original.library is None:
            original.name = f"{pair.name} Original"
        if pair.stand_in:
            _copy_custom_properties(original, pair.stand_in)
            _hand_over(pair, original, pair.stand_in, homes)
        _move(original, [stored.originals])
    relink(originals, {pair.stand_in: pair.original for pair in pairs if pair.stand_in})


def _bring_back(scene: Scene, pair: ShapeStyleStandIn, suffix: str) -> None:
    original, kept = pair.original, pair.stand_in
    homes = [each.collection or scene.collection for each in pair.homes]
    pair.homes.clear()
    if kept:
        _move(kept, [])
        kept.name = pair.name + suffix
        _hand_over(pair, kept, original, homes)
    else:
        _take_place(original, pair.name, homes)


def _hand_over(pair: ShapeStyleStandIn, old: Object, new: Object, homes: list[Collection]) -> None:
    """All that pointed at `old`, such as children and constraints, points at `new`."""
    original, stand_in = pair.original, pair.stand_in
    old.user_remap(new)
    pair.original, pair.stand_in = original, stand_in
    _take_place(new, pair.name, homes)


def _take_place(model: Object, name: str, homes: list[Collection]) -> None:
    _move(model, homes)
    if model.library is None:
        model.name = name


def _move(model: Object, homes: list[Collection]) -> None:
    before = set(model.users_collection)
    for each in set(homes) - before:
        each.objects.link(model)
    for each in before - set(homes):
        each.objects.unlink(model)


def _copy_custom_properties(original: Mapping[str, object], kept: Object) -> None:
    for key, value in original.items():
        if not key.startswith(OWN_PREFIX):
            kept[key] = value
