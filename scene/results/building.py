"""Putting a target's alternatives into the scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

import bpy
from bpy.types import Collection, Object, Scene, ViewLayer

from ...algorithm import Alternative
from ...algorithm.geometry.arrays import Floats
from ..convert.materials import MaterialWriter
from ..convert.thumbnails import set_preview, thumbnail
from ..datablocks import by_uid
from ..jobs.job import BUSY, Steps
from ..models.reading import Model
from . import showing as results
from .records import FORMAT_VERSION, ShapeStyleAlternative, ShapeStyleResult, landmarks, upgrade
from .splitting import Portion, portions
from .stand_ins import StandIns, relink


@dataclass(frozen=True, eq=False)
class Prepared:
    """The work on each of a target's alternatives that changes nothing in the scene."""

    alternatives: Sequence[Alternative]
    pictures: list[Floats]
    shares: list[list[Portion]]


def preparing(model: Model, alternatives: Sequence[Alternative]) -> Steps[Prepared]:
    """Their meshes are in the coordinates of `model.mesh`."""
    as_parts = bpy.context.scene.shape_style.output == "PARTS"
    prepared = Prepared(alternatives, [], [])
    for each in alternatives:
        yield BUSY
        prepared.pictures.append(thumbnail(each.mesh))
        yield BUSY
        prepared.shares.append(portions(model, each, as_parts))
    return prepared


def add_prepared(scene: Scene, model: Model, exemplar_name: str, prepared: Prepared) -> None:
    """Adds a result at once, last in the list, and shows its best."""
    for _ in adding(scene.session_uid, [model], exemplar_name, prepared, MaterialWriter()):
        pass
    scene.shape_style.active_result = len(scene.shape_style.results) - 1


def adding(
    scene_uid: int,
    twins: Sequence[Model],
    exemplar_name: str,
    prepared: Prepared,
    materials: MaterialWriter,
) -> Steps[None]:
    """A result for each of some linked duplicates, one alternative at a time.

    The scene is whole at each yield. If the user undoes or deletes meanwhile, this stops short.
    """
    batch = uuid4().hex
    for rank, alternative in enumerate(prepared.alternatives, start=1):
        scene, families = by_uid(bpy.data.scenes, scene_uid), [each.objects() for each in twins]
        if scene is None or None in families:
            return
        if rank == 1:
            for twin in twins:
                _new_result(scene, twin, exemplar_name, batch)
        listed = [each for each in results.pending(scene) if each.batch == batch and each.group]
        if len(listed) != len(twins) or len(listed[0].alternatives) != rank - 1:
            return
        maker = StandIns(materials)
        for result, members in zip(listed, families, strict=True):
            entry = _new_alternative(result, alternative)
            set_preview(entry.collection, prepared.pictures[rank - 1])
            _fill(
                scene,
                entry,
                members or [],
                prepared.shares[rank - 1],
                maker,
                f" Alternative {rank}",
            )
            if rank == 1:
                results.show(scene, _view_layer(scene), result, rank=1)
        yield BUSY


def _view_layer(scene: Scene) -> ViewLayer:
    return bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]


def _new_result(scene: Scene, model: Model, exemplar_name: str, batch: str) -> ShapeStyleResult:
    """An alternative that is restyled again still competes for its original's place."""
    upgrade(scene)
    original = results.original_of(scene, model.root)
    result = scene.shape_style.results.add()
    result.format_version, result.name, result.batch = FORMAT_VERSION, uuid4().hex, batch
    result.original, result.exemplar_name = original, exemplar_name
    result.triangles = model.mesh.triangle_count
    result.group = new_collection(f"{original.name} like {exemplar_name}", scene.collection)
    return result


def _new_alternative(result: ShapeStyleResult, alternative: Alternative) -> ShapeStyleAlternative:
    entry = result.alternatives.add()
    entry.gain, entry.changes = alternative.gain, "\n".join(alternative.changes)
    entry.triangles = alternative.mesh.triangle_count
    name = f"{result.original.name} Alternative {len(result.alternatives)}"
    entry.collection = new_collection(name, result.group)
    results.set_shown(result.id_data, entry.collection, False)
    return entry


def _fill(
    scene: Scene,
    entry: ShapeStyleAlternative,
    members: list[Object],
    shared: list[Portion],
    maker: StandIns,
    suffix: str,
) -> None:
    earlier = results.result_holding(scene, members[0])
    pairs = earlier[0].alternatives[earlier[1] - 1].stand_ins if earlier else ()
    stood_for = {pair.stand_in: pair for pair in pairs}
    parents = {members[0], *(each.parent for each in members)}
    root_name = results.original_of(scene, members[0]).name
    made: dict[Object, Object] = {}
    for member, portion in zip(members, shared, strict=True):
        before = stood_for.get(member)
        original = member if earlier is None else before and before.original
        name = (original or member).name
        needed = member in parents or bool(portion.parts)
        stand_in = maker.stand_in(member, portion, name + suffix, needed)
        same = portion.intact and not portion.repainted and (not before or before.untouched)
        _enter(entry, original, stand_in, same and original is not None)
        if stand_in:
            made[member] = stand_in
        for part, mesh in portion.parts:
            _enter(entry, None, maker.part(member, stand_in, f"{root_name} {part}", mesh))
    for gone in pairs:
        if gone.stand_in not in members:
            _enter(entry, gone.original, None)
    made[members[0]].hide_viewport = False
    relink(made.values(), made)
    results.match_eyes(scene, made)


def _enter(
    entry: ShapeStyleAlternative, original: Object | None, made: Object | None, same: bool = False
) -> None:
    pair = entry.stand_ins.add()
    pair.original, pair.stand_in, pair.untouched = original, made, same
    pair.landmarks = landmarks(pair)
    if made:
        entry.collection.objects.link(made)


def new_collection(name: str, parent: Collection) -> Collection:
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    return collection
