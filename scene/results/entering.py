"""Entering results, alternatives and versions in the records."""

import json
from collections.abc import Sequence
from uuid import uuid4

import bpy
from bpy.types import ID, Collection, Object, Scene
from mathutils import Matrix

from ..convert.modifiers import MOVING, REFINING, Stack, Values, set_values
from ..datablocks import loose_copy
from . import homes, parts
from .applied import landmarks
from .copying import copy_modifier, holder_like
from .listing import everywhere, ledger, likeness, members_of, ranks_left, versions_of
from .records import FORMAT_VERSION, ShapeStyleAlternative, ShapeStyleResult, ShapeStyleVersion
from .replacing import origins_mark
from .showing import list_bearers
from .transaction import Changes, value_of

RECORDED = (
    *("name", "kind", "model", "holder", "values", "hooks", "frame", "landmarks"),
    "model_name",
)
NOT_ON_PARTS = (MOVING - {"ARMATURE", "WAVE"}) | REFINING
"""They have data that fits only the object that they are on, or would melt a finished part."""


def new_result(
    changes: Changes, scene: Scene, members: Sequence[Object], **values: object
) -> ShapeStyleResult:
    """It moves the scene's other results in memory: look those up again."""
    result = changes.add(scene.shape_style, "results", name=uuid4().hex, **values)
    open_ledger(changes, result, members)
    return result


def open_ledger(changes: Changes, result: ShapeStyleResult, members: Sequence[Object]) -> None:
    number = max((ledger(each).number for each in everywhere()), default=0) + 1
    group = new_list(changes, f"{members[0].name} {likeness(result)}")
    group.shape_style_ledger.number = number
    for each in members:
        changes.add(group.shape_style_ledger, "members", name=uuid4().hex, model=each)
    changes.set(result, format_version=FORMAT_VERSION, original=members[0], group=group)


def new_list(changes: Changes, name: str) -> Collection:
    """A collection in no scene. Should the user link it to one, it still does not render."""
    collection = changes.made(bpy.data.collections.new(name))
    collection.hide_render = True
    return collection


def new_alternative(
    changes: Changes, result: ShapeStyleResult, /, **values: object
) -> ShapeStyleAlternative:
    changes.add(ledger(result), "ranks")
    name = f"{result.original.name} Alternative {len(result.alternatives) + 1}"
    return changes.add(result, "alternatives", collection=new_list(changes, name), **values)


def add_version(
    changes: Changes,
    result: ShapeStyleResult,
    rank: int,
    model: Object,
    data: ID,
    stack: Stack | None,
) -> ShapeStyleVersion:
    """The model is to wear `data`, with the `stack` of modifiers that goes with it. With none,
    `data` is a repainted copy of its own, and its modifiers and instances stay as they are."""
    name = f"{model.name} Alternative {rank}"
    values: Values = stack.wearing if stack else {}
    if model.type == "MESH" or stack is None:
        holder = holder_like(changes, model, name, data)
    else:
        holder = changes.made(bpy.data.objects.new(name, data))
        holder.matrix_basis = model.matrix_world
        for each in stack.live(model):
            copy_modifier(changes, each, holder)
    set_values(holder, values)
    if holder.type != model.type or model.library:
        return enter(changes, result, rank, "OBJECT", model, holder, origins_mark(model, holder))
    version = enter(changes, result, rank, "MESH", model, holder, landmarks(model))
    version.values = json.dumps(values)
    return version


def add_part(
    changes: Changes, result: ShapeStyleResult, rank: int, host: Object, part: Object, stack: Stack
) -> None:
    """The `part` stands where it belongs in the host's coordinates."""
    for each in (each for each in stack.live(host) if each.type not in NOT_ON_PARTS):
        copy_modifier(changes, each, part)
    set_values(part, stack.wearing)
    parts.follow(part, host)
    enter(changes, result, rank, "PART", host, part, "").frame = part.matrix_basis
    part.matrix_basis = host.matrix_world @ part.matrix_basis


def enter(
    changes: Changes,
    result: ShapeStyleResult,
    rank: int,
    kind: str,
    model: Object | None,
    holder: Object,
    marks: str,
) -> ShapeStyleVersion:
    """A version is named as its model's entry among the members is."""
    name = next((each.name for each in ledger(result).members if each.model == model), "")
    version = changes.add(ledger(result).ranks[rank - 1], "versions", name=name, kind=kind)
    version.model, version.holder, version.landmarks = model, holder, marks
    version.frame = Matrix()
    if model:
        version.model_name = model.name
        homes.record(changes, version)
    return version


def inherit(changes: Changes, result: ShapeStyleResult, base: ShapeStyleResult, rank: int) -> None:
    """Makes alternatives that were built on one of `base` stand on their own: each begins with a
    copy of that one's versions. Neither result may be shown."""
    for own_rank in ranks_left(result):
        inherited = versions_of(base, rank)
        holders = filter(None, (each.holder for each in inherited))
        copies = {each: changes.made(loose_copy(each, each.name)) for each in holders}
        for each in versions_of(result, own_rank):
            changes.set(each, model=copies.get(each.model, each.model))
        for place, each in enumerate(inherited):
            values = {name: value_of(each, name) for name in RECORDED}
            values |= {key: copies.get(values[key], values[key]) for key in ("model", "holder")}
            version = changes.add(ledger(result).ranks[own_rank - 1], "versions", **values)
            for home in each.homes:
                changes.add(version, "homes", collection=home.collection, scene=home.scene)
            _move_last(changes, result.group, own_rank, place)
        list_bearers(changes, result, own_rank)
    borrowed = {each.holder for each in versions_of(base, rank) if each.kind == "PART"}
    for each in (each for each in ledger(result).members if each.model in borrowed):
        changes.set(each, model=None)
    for each in ledger(base).members:
        if each.model and each.model not in members_of(result):
            changes.add(ledger(result), "members", name=each.name, model=each.model)


def _move_last(changes: Changes, group: Collection, rank: int, place: int) -> None:
    def move(start: int, end: int) -> None:
        group.shape_style_ledger.ranks[rank - 1].versions.move(start, end)

    last = len(group.shape_style_ledger.ranks[rank - 1].versions) - 1
    move(last, place)
    changes.on_undo(lambda: move(place, last))
