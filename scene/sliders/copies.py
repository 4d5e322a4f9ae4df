"""The copy of a model that gets its sliders."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...algorithm import InputError
from ...algorithm.pipeline.slider_results import Sliders
from ..convert.materials import MaterialWriter
from ..convert.meshes import copy_texture_space, new_mesh
from ..convert.modifiers import OFF, under_live_modifiers
from ..results.entering import add_version
from ..results.homes import homes_of
from ..results.listing import shown_rank, worn_by
from ..results.parts import select
from ..results.records import ShapeStyleResult
from ..results.replacing import hand_over
from ..results.showing import exchange, list_bearers
from ..results.transaction import Changes, transaction
from ..workbench.storage import MARKS
from . import keys
from .models import Member, Subject


def with_sliders(scene: Scene, view_layer: ViewLayer, subject: Subject, sliders: Sliders) -> Object:
    """Hides the model and puts a copy in its place; but an alternative that it wears gets the
    sliders itself. Returns the first object with keys."""
    sources = subject.objects()
    if sources is None:
        raise InputError("the model has been deleted or edited meanwhile")
    members, materials = {each.uid: each for each in subject.members}, MaterialWriter()
    moved = [each for each in sources if each.session_uid in members]
    with transaction() as changes:
        copies = {e: _copy(changes, e, members.get(e.session_uid), materials) for e in sources}
        ends = np.cumsum([len(each.mesh.vertices) for each in subject.members])
        shares = np.split(sliders.moves, ends[:-1], axis=1)
        for source, member, moves in zip(moved, subject.members, shares, strict=True):
            keys.add_keys(copies[source], sliders, moves @ np.linalg.inv(member.matrix[:3, :3]).T)
        keys.chain([copies[each] for each in moved])
        if result := worn_by(sources[0]):
            changes.delete(*copies.values())
            worn = [_wear(changes, result, e, copies[e], members[e.session_uid]) for e in moved]
            return worn[0]
        _take_over(changes, scene, view_layer, copies)
    return copies[moved[0]]


def _copy(
    changes: Changes, source: Object, member: Member | None, materials: MaterialWriter
) -> Object:
    name = f"{source.name.removesuffix(' Sliders')} Sliders"
    data = source.data.copy() if member and member.live else source.data
    if member and not member.live:
        data = new_mesh(name, member.mesh, materials)
        copy_texture_space(source.data, data)
    if member and source.type != "MESH":
        copy = changes.made(bpy.data.objects.new(name, data))
        hand_over(changes, source, copy, in_step=True)
        return copy
    copy = changes.made(source.copy())
    copy.name, copy.data = name, data
    copy.pop(MARKS, None)
    if member and not member.live:
        copy.modifiers.clear()
        copy.instance_type = "NONE"
        for slot in (each for each in copy.material_slots if each.link == "OBJECT"):
            slot.material, slot.link = None, "DATA"
    elif member and keys.slider_keys(source):
        keys.bake(copy, keys.dragged(source))
    return copy


def _wear(
    changes: Changes, result: ShapeStyleResult, model: Object, copy: Object, member: Member
) -> Object:
    rank, applied = shown_rank(result), under_live_modifiers(model)
    applied.wearing.update(dict.fromkeys(model.modifiers.keys(), OFF))
    version = add_version(changes, result, rank, model, copy.data, None if member.live else applied)
    exchange(changes, version, rank, putting_on=True)
    list_bearers(changes, result, rank)
    return version.model


def _take_over(
    changes: Changes, scene: Scene, view_layer: ViewLayer, copies: dict[Object, Object]
) -> None:
    for source, copy in copies.items():
        _relink(copy, copies)
        homes = [each for each in homes_of(source) if not (each.library or each.override_library)]
        for home in homes or [scene.collection]:
            home.objects.link(copy)
        changes.set(source, hide_render=True)
    view_layer.update()
    for source, copy in copies.items():
        if source.name in view_layer.objects:
            copy.hide_set(source.hide_get(view_layer=view_layer), view_layer=view_layer)
            source.select_set(False, view_layer=view_layer)
            source.hide_set(True, view_layer=view_layer)
    select(list(copies.values()))


def _relink(copy: Object, copies: Mapping[Object, Object]) -> None:
    """Points its parent, modifiers, constraints and drivers at the other copies."""
    if copy.parent in copies:
        inverse = copy.matrix_parent_inverse.copy()
        copy.parent, copy.matrix_parent_inverse = copies[copy.parent], inverse
    drivers = copy.animation_data.drivers if copy.animation_data else ()
    variables = (variable for curve in drivers for variable in curve.driver.variables)
    targets = (target for variable in variables for target in variable.targets)
    for holder in (*copy.modifiers, *copy.constraints, *targets):
        _repoint(holder, copies)


def _repoint(holder: Any, copies: Mapping[Object, Object]) -> None:
    for each in holder.bl_rna.properties:
        if each.type == "POINTER" and not each.is_readonly:
            old = getattr(holder, each.identifier)
            if isinstance(old, Object) and old in copies:
                setattr(holder, each.identifier, copies[old])
