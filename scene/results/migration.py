"""Results that earlier releases saved, in formats 1 and 2.

Their alternatives were whole copies of the target's objects, in collections of the scene, and the
original was hidden. Keep gave the copy the original's place. Each such copy becomes a holder that
exchanges places with its original, so it keeps all that the user has done to it.
"""

from uuid import uuid4

import bpy
from bpy.types import Collection, Object, Scene
from mathutils import Matrix

from ..convert.meshes import triangle_count
from ..datablocks import loose_copy
from . import parts
from .copying import TRANSFORM, copy_values, set_parent
from .entering import enter, new_list, open_ledger
from .homes import homes_of
from .listing import everywhere, ledger, local_scenes, members_of
from .records import FORMAT_VERSION, ShapeStyleResult, ShapeStyleStandIn
from .replacing import origins_mark
from .showing import list_bearers, show
from .transaction import Changes, transaction

Pair = tuple[Object | None, Object | None, ShapeStyleStandIn]
"""An original and its stand-in, as they were before anything was remapped."""


def upgrade() -> None:
    """Of every scene in the file, for they may share objects."""
    scenes = [each for each in local_scenes() if _outdated(each)]
    if not scenes:
        return
    with transaction() as changes:
        for scene in scenes:
            for result in (each for each in _outdated(scene) if each.format_version == 1):
                _to_format_2(changes, result)
            _reveal(changes, scene)
        shown = [(e, _shown_rank(e)) for scene in scenes for e in _outdated(scene) if not e.kept]
        for scene in scenes:
            for result in _outdated(scene):
                _to_format_3(changes, result)
            _dissolve(changes, scene.shape_style.originals, scene)
            changes.set(scene.shape_style, originals=None)
        for result, rank in shown:
            if rank and result.group:
                show(changes, result, rank)


def _outdated(scene: Scene) -> list[ShapeStyleResult]:
    return [each for each in scene.shape_style.results if 0 < each.format_version < FORMAT_VERSION]


def _shown_rank(result: ShapeStyleResult) -> int:
    ranked = enumerate(result.alternatives, start=1)
    return next((n for n, each in ranked if each.collection and not each.collection.hide_render), 0)


def _to_format_2(changes: Changes, result: ShapeStyleResult) -> None:
    """Format 1 had one object for each alternative, and kept what was hidden with the result."""
    scene, key = result.id_data, uuid4().hex
    changes.set(result, format_version=2, name=key, batch=key)
    listed = any(each.model == result.original for each in scene.shape_style.hidden)
    if result.original and not listed and (result.took_from_render or _shown_rank(result)):
        taken = {"from_view": True, "from_render": result.took_from_render}
        changes.add(scene.shape_style, "hidden", model=result.original, **taken)
    for each in (each for each in result.alternatives if each.collection):
        parents = (e for e in bpy.data.collections if each.collection in e.children[:])
        changes.set(result, group=next(parents, None))
        meshes = [made for made in each.collection.objects if made.type == "MESH"]
        changes.set(each, triangles=sum(triangle_count(made.data) for made in meshes))
        original, stand_in = result.original, next(iter(meshes), None)
        marks = origins_mark(original, stand_in)
        changes.add(each, "stand_ins", original=original, stand_in=stand_in, landmarks=marks)


def _reveal(changes: Changes, scene: Scene) -> None:
    for each in (each for each in scene.shape_style.hidden if each.model):
        changes.set(each.model, hide_render=not each.from_render)
        for view_layer in scene.view_layers if each.from_view else ():
            if each.model.hide_get(view_layer=view_layer):
                each.model.hide_set(False, view_layer=view_layer)
    changes.at_end(scene.shape_style.hidden.clear)


def _to_format_3(changes: Changes, result: ShapeStyleResult) -> None:
    scene = result.id_data
    for each in result.alternatives:
        changes.at_end(each.stand_ins.clear)
    if twin := next((each for each in everywhere() if each.name == result.name), None):
        copy_values(changes, twin, result, ("format_version", "original", "group"))
        for theirs, own in zip(twin.alternatives, result.alternatives, strict=True):
            changes.set(own, collection=theirs.collection)
        return
    group, ranks = result.group, [_pairs(each.stand_ins) for each in result.alternatives]
    members = _members(changes, result, ranks)
    if members:
        open_ledger(changes, result, members)
    else:  # Its objects are plain ones from here on.
        changes.set(result, format_version=FORMAT_VERSION, group=None)
        return
    for rank, pairs in enumerate(ranks, start=1):
        changes.add(ledger(result), "ranks")
        if rank == result.kept:
            _enter_kept(changes, result, pairs)
        elif result.alternatives[rank - 1].collection:
            _enter_pending(changes, result, rank, pairs)
    _dissolve(changes, group, scene)


def _pairs(stand_ins: list[ShapeStyleStandIn]) -> list[Pair]:
    return [(each.original, each.stand_in, each) for each in stand_ins]


def _members(changes: Changes, result: ShapeStyleResult, ranks: list[list[Pair]]) -> list[Object]:
    """Where nothing was left of a kept model's object, an empty now has its place."""
    if not result.kept:
        found = (original for pairs in ranks for original, _, _ in pairs if original)
        return list(dict.fromkeys([result.original, *found])) if result.original else []
    members, pairs = [], ranks[result.kept - 1]
    for place, (original, stand_in, record) in enumerate(pairs):
        if original and record.homes and stand_in is None:
            stand_in = _empty_like(changes, original, record.name)
            pairs[place] = original, stand_in, record
            for home in record.homes:
                changes.link((home.collection or result.id_data.collection).objects, stand_in)
        members += [stand_in or original] if original else []
    return members


def _enter_kept(changes: Changes, result: ShapeStyleResult, pairs: list[Pair]) -> None:
    rank, put_away = result.kept, result.id_data.shape_style.originals
    name = f"{result.original.name} Alternative {rank}"
    changes.set(result.alternatives[rank - 1], collection=new_list(changes, name))
    for original, stand_in, record in pairs:
        if original and record.homes:
            for each in (each for each in original.users_collection if each == put_away):
                changes.unlink(each.objects, original)
            in_step = record.landmarks == origins_mark(original, stand_in)
            marks = origins_mark(stand_in, original) if in_step else "apart"
            enter(changes, result, rank, "OBJECT", stand_in, original, marks)
            if original.library is None:
                set_parent(changes, original, None, Matrix())
                changes.set(original, use_fake_user=True)
    for original, stand_in, _ in pairs:
        if stand_in and not original and stand_in.parent:
            enter(changes, result, rank, "PART", stand_in.parent, stand_in, "")
    changes.set(ledger(result), shown=rank)


def _enter_pending(
    changes: Changes, result: ShapeStyleResult, rank: int, pairs: list[Pair]
) -> None:
    collection, scene = result.alternatives[rank - 1].collection, result.id_data
    is_shown = not collection.hide_render
    made = {stand_in for _, stand_in, _ in pairs}
    for each in collection.objects[:]:
        if each not in made and len(each.users_collection) == 1:  # The user has put it there.
            changes.link(scene.collection.objects, each)
        elsewhere = [home for home in homes_of(each) if home != collection] if each in made else []
        if elsewhere:  # The user has taken it, and goes on having one like it there.
            taken = changes.made(loose_copy(each, each.name))
            for home in elsewhere:
                changes.link(home.objects, taken)
        for home in each.users_collection if each in made else [collection]:
            changes.unlink(home.objects, each)
    for parent in (*bpy.data.collections, *(each.collection for each in local_scenes())):
        if collection in parent.children[:]:
            changes.unlink(parent.children, collection)
    changes.set(collection, hide_render=True)
    for original, stand_in, record in (each for each in pairs if each[0]):
        assert original
        in_step = record.landmarks == origins_mark(original, stand_in)
        if stand_in:
            if is_shown and in_step and not original.library:  # The user may have moved it.
                copy_values(changes, stand_in, original, TRANSFORM)
            _give_up_users(changes, stand_in, original, record)
        if record.untouched:
            changes.delete(stand_in)
            continue
        holder = stand_in or _empty_like(changes, original, f"{original.name} Alternative {rank}")
        set_parent(changes, holder, None, Matrix())
        marks = origins_mark(original, holder) if in_step or not stand_in else "apart"
        enter(changes, result, rank, "OBJECT", original, holder, marks)
    for original, part, _ in pairs:
        if part and not original:
            host = part.parent or members_of(result)[0]
            parts.take_down(changes, enter(changes, result, rank, "PART", host, part, ""))
    list_bearers(changes, result, rank)


def _give_up_users(
    changes: Changes, stand_in: Object, original: Object, record: ShapeStyleStandIn
) -> None:
    """What the user has hung on a stand-in follows whichever version is in the scene."""
    changes.set(record, stand_in=None)
    children = {each: each.matrix_parent_inverse.copy() for each in stand_in.children}
    for child, inverse in children.items():
        changes.note(child, "matrix_parent_inverse", "parent")
        child.parent, child.matrix_parent_inverse = original, inverse
    stand_in.user_remap(original)


def _empty_like(changes: Changes, original: Object, name: str) -> Object:
    made = changes.made(bpy.data.objects.new(name, None))
    made.empty_display_size = 0.1
    set_parent(changes, made, original.parent, original.matrix_parent_inverse)
    copy_values(changes, original, made, TRANSFORM)
    return made


def _dissolve(changes: Changes, collection: Collection | None, scene: Scene) -> None:
    """Unless the user has put something in it."""
    if collection and not (collection.objects or collection.children):
        changes.delete(collection)
