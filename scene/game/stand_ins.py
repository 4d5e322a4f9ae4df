"""A model's LODs and collision hulls follow the alternative that is kept."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import InputError, Mesh
from ...algorithm.assembly.game.naming import HULL, LOOK, levels_of, names_a_stand_in, stem_of
from ...algorithm.assembly.game.stand_ins import StandIn, remade, traced, way_home
from ...algorithm.geometry.arrays import Floats
from ..convert.materials import MaterialReader, MaterialWriter
from ..convert.meshes import new_mesh
from ..convert.modifiers import with_viewport_faces
from ..convert.shapes import has_shape
from ..convert.transforms import world_matrix
from ..datablocks import Scratch
from ..jobs.job import completed
from ..models.reading import capture, joining
from ..results.listing import concerning, ledger, members_of, parts_of
from ..results.records import ShapeStyleResult
from ..results.showing import wear
from ..results.transaction import Changes, for_a_moment
from .remeshing import making, put_on, read_alone

HULL_NUMBER = re.compile(r"_\d+(?=(\.\d+)?$)")


def remake_stand_ins(changes: Changes, result: ShapeStyleResult) -> None:
    """For the alternative that is shown. Their ratios are those that they had to the original."""
    strays = _strays(members_of(result))
    if not _levels([*members_of(result), *strays]):
        return
    for each in strays:
        changes.add(ledger(result), "members", name=uuid4().hex, model=each)
    materials = MaterialReader()
    with for_a_moment() as moment:
        wear(moment, result, 0)
        before, old = _look(result, materials), _read_stand_ins(result, materials)
    after = _look(result, materials)
    if before is None or after is None:
        return
    members = members_of(result)
    homes = {at: _home(members[at], members[0], each.mesh, before) for at, each in old.items()}
    places = {replace(e, mesh=e.mesh.transformed(homes[at])): at for at, e in old.items()}
    with closing(Scratch()) as scratch:
        for each, mesh in remade(list(places), before, after).items():
            source, home = members[places[each]], homes[places[each]]
            own = replace(mesh.transformed(np.linalg.inv(home)), face_tags=None)
            put_on(changes, result, source, _data(scratch, source, own, materials))


def _look(result: ShapeStyleResult, materials: MaterialReader) -> Mesh | None:
    """In the world. None if the user has deleted all its faces."""
    members = members_of(result)
    extras = _levels(members)
    look = [each for each in (*members, *parts_of(result)) if each not in extras]
    with suppress(InputError):
        model = completed(joining(capture(look, materials, with_viewport_faces)))
        return model.mesh.transformed(world_matrix(look[0]) @ np.linalg.inv(model.upright))
    return None


def _read_stand_ins(result: ShapeStyleResult, materials: MaterialReader) -> dict[int, StandIn]:
    """By their places among the members, and each in its own coordinates."""
    members, found = members_of(result), {}
    for each, level in _levels(members).items():
        with suppress(InputError):  # It has no faces.
            model = read_alone(each, materials)
            mesh = model.mesh.transformed(np.linalg.inv(model.upright))
            found[members.index(each)] = StandIn(each.name, level, mesh)
    return found


def _home(source: Object, root: Object, old: Mesh, look: Mesh) -> Floats:
    """(4, 4) from its coordinates to the look."""
    own = world_matrix(source)
    own[:3, 3] += way_home(old.transformed(own), look, (world_matrix(root) - own)[:3, 3])
    return own


def _data(
    scratch: Scratch, source: Object, mesh: Mesh, materials: MaterialReader
) -> bpy.types.Mesh:
    with suppress(InputError):  # An earlier Keep may have left it without faces.
        model = read_alone(source, materials)
        if mesh.face_count:
            new = mesh.transformed(model.upright)
            return scratch.mesh(completed(making(scratch, model, new, traced(new, model.mesh))))
    return scratch.mesh(scratch.add(new_mesh(source.name, mesh, MaterialWriter())))


def _levels(objects: Sequence[Object]) -> dict[Object, int]:
    """Of those that are not the look."""
    shaped, held = list(filter(has_shape, objects)), set(objects)

    def names(member: Object) -> Iterator[str]:
        yield member.name
        if member.parent in held and not has_shape(member.parent):
            yield from names(member.parent)

    levels = levels_of([list(names(e)) for e in shaped], [e.dimensions.length for e in shaped])
    return {each: level for each, level in zip(shaped, levels, strict=True) if level != LOOK}


def _strays(members: list[Object]) -> list[Object]:
    """Those that only their names tie to the model: being hidden, they were not selected."""
    others = [e for e in bpy.context.scene.objects if e.type == "MESH" and e not in members]
    marked = [each for each in others if names_a_stand_in(each.name)]
    stems = {stem_of(each.name) for each in members}
    foreign = {stem_of(each.name) for each in others if not HULL.search(each.name)} - stems

    def belongs(each: Object) -> bool:
        stem, is_hull = stem_of(each.name), HULL.search(each.name)
        numbered = is_hull and stem not in foreign and HULL_NUMBER.sub("", stem) in stems
        return bool(stem in stems or numbered) and not (each.library or concerning([each]))

    named = list(filter(belongs, marked))
    levels = _levels([*members, *named])
    # Beside a finer level, the members would be no look at all.
    is_finest = levels.keys() & members == _levels(members).keys()
    return [each for each in named if is_finest and each in levels]
