"""A model wears meshes with sliders as it wears an alternative's, and so stays what it was."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...algorithm import InputError
from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.slider_results import Sliders
from ..convert.materials import MaterialWriter
from ..convert.meshes import copy_texture_space, make_normals_turn, new_mesh
from ..convert.modifiers import OBJECT_ITSELF, OFF, Stack, as_seen, under_live_modifiers
from ..datablocks import Scratch
from ..results.building import absorbed_by, rest_of_instance
from ..results.entering import add_part, add_version, new_alternative, new_result
from ..results.keeping import keep
from ..results.listing import rivals, shown_rank, versions_of, worn_by
from ..results.records import ShapeStyleResult
from ..results.showing import empty, exchange, list_bearers, show
from ..results.transaction import Changes, transaction
from . import keys
from .loops import Cuts, cut, cuts_of
from .models import Member, Subject


def with_sliders(scene: Scene, subject: Subject, sliders: Sliders) -> Object:
    """They join the alternative that is shown, or else are a result of their own.

    Returns the first object with keys.
    """
    sources = subject.objects()
    if sources is None:
        raise InputError("the model has been deleted or edited meanwhile")
    found, materials = {each.session_uid: each for each in sources}, MaterialWriter()
    # Once the first object has its new keys, the others' follow those.
    dragged = {each.uid: keys.dragged(found[each.uid]) for each in subject.members}
    with closing(Scratch()) as scratch, transaction() as changes:
        plain = [each for each in sources if not worn_by(each)]
        is_new = any(found[each.uid] in plain for each in subject.members)
        own = _empty_result(changes, scene, plain, subject) if is_new else None
        keyed = []
        for member, moves, cuts in _shares(subject, sliders):
            source = found[member.uid]
            data = _mesh_for(source, member, materials)
            scratch.add(data)
            make_normals_turn(data)
            keyed.append(_wear(changes, scratch, source, member, data, dragged[member.uid], cuts))
            keys.add_keys(keyed[-1], sliders, moves @ np.linalg.inv(member.matrix[:3, :3]).T)
        keys.chain(keyed)
        if own and not rivals(own):  # Keep would delete those.
            keep(changes, own, rank=1)
    return keyed[0]


def _shares(subject: Subject, sliders: Sliders) -> Iterator[tuple[Member, Floats, Cuts | None]]:
    """Each member with its moves (k, V, 3), and the loops to cut first."""
    if sliders.loops:
        for member, cuts in zip(subject.members, cuts_of(subject, sliders.loops), strict=True):
            yield member, sliders.moves[:, cuts.vertices], cuts
        return
    ends = np.cumsum([len(each.mesh.vertices) for each in subject.members])
    for member, moves in zip(subject.members, np.split(sliders.moves, ends, axis=1), strict=False):
        yield member, moves, None


def _empty_result(
    changes: Changes, scene: Scene, objects: Sequence[Object], subject: Subject
) -> ShapeStyleResult:
    """Its one alternative is shown, and changes nothing yet."""
    triangles = sum(each.mesh.triangle_count for each in subject.members)
    changes.set(scene.shape_style, active_result=len(scene.shape_style.results))
    result = new_result(changes, scene, objects, batch=uuid4().hex, triangles=triangles)
    new_alternative(changes, result, changes="Add sliders", triangles=triangles)
    show(changes, result, rank=1)
    return result


def _mesh_for(source: Object, member: Member, materials: MaterialWriter) -> bpy.types.Mesh:
    if member.live:
        data = source.data.copy()
        data.use_fake_user = False
        return data
    # An object's own materials go by the numbers of the slots.
    worn = [each.material for each in source.material_slots]
    data = new_mesh(f"{source.name} Sliders", member.mesh, materials, worn)
    copy_texture_space(source.data, data)
    return data


def _wear(
    changes: Changes,
    scratch: Scratch,
    source: Object,
    member: Member,
    data: bpy.types.Mesh,
    dragged: Floats | float,
    cuts: Cuts | None,
) -> Object:
    """Returns what has the mesh now: the source, or the mesh object that takes its place."""
    result = worn_by(source)
    assert result
    rank = shown_rank(result)
    first = len(versions_of(result, rank))
    holder = add_version(changes, result, rank, source, data, _stack(source, member.live)).holder
    if keys.slider_keys(holder):
        keys.bake(holder, dragged)
    if cuts:
        cut(data, cuts)
    if rest := rest_of_instance(changes, source):
        add_part(changes, result, rank, source, rest, as_seen(source))
    for absorbed in absorbed_by(source):
        nothing = bpy.data.meshes.new(absorbed.name)
        scratch.add(nothing)
        add_version(changes, result, rank, absorbed, nothing, _stack(absorbed, live=False))
    empty(changes, result.alternatives[rank - 1].collection)
    for each in versions_of(result, rank)[first:]:
        exchange(changes, each, rank, putting_on=True)
    list_bearers(changes, result, rank)
    return versions_of(result, rank)[first].model


def _stack(source: Object, live: bool) -> Stack:
    stack = Stack() if live else under_live_modifiers(source)
    for each in source.modifiers:
        # Blender resets a Multires modifier's level whenever the object's mesh changes.
        level = {"levels": each.levels} if each.type == "MULTIRES" else {}
        stack.wearing[each.name] = level if live else OFF | level
    stack.wearing.setdefault(OBJECT_ITSELF, {})["show_only_shape_key"] = False
    return stack
