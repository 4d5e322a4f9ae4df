"""The vertices that a model's sliders move."""

from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Modifier, Object

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.mesh import join
from ..convert.materials import MaterialReader
from ..convert.meshes import positions, read_data, sound
from ..convert.transforms import moved, upright, world_matrix
from ..datablocks import by_uid
from ..models.reading import read_model
from . import keys as slider_keys

LIVE = {"SUBSURF", "MULTIRES", "BEVEL", "WEIGHTED_NORMAL", "EDGE_SPLIT", "TRIANGULATE", "ARMATURE"}
"""Modifiers that only refine or pose a mesh, so that shape keys can act before them."""
SMOOTHING = {"SUBSURF", "MULTIRES"}
"""Under these, more edge loops would change the model's look, or lose what is sculpted."""


@dataclass(frozen=True, eq=False)
class Member:
    """One object's `mesh`, in its own coordinates; `matrix` (4, 4) leads to the whole model's.

    A `live` one is the object's own mesh. Any other is what its modifiers or instances make.
    """

    uid: int
    mesh: Mesh
    matrix: Floats
    live: bool


@dataclass(frozen=True, eq=False)
class Subject:
    """Holds none of Blender's data. `uids` are all its objects', the root first.

    It `is_cage` if a live modifier smooths it.
    """

    uids: tuple[int, ...]
    members: tuple[Member, ...]
    left_out: tuple[str, ...] = ()
    is_cage: bool = False

    @property
    def geometry(self) -> Mesh | Floats:
        """What the worker gets: the members' vertices in order, with their faces if any."""
        placed = [moved(each.mesh.bare(), each.matrix) for each in self.members]
        return join(placed) if placed[0].face_count else placed[0].vertices

    def objects(self) -> list[Object] | None:
        """None once any has been deleted, or a live mesh has gained or lost elements."""
        found = {uid: by_uid(bpy.data.objects, uid) for uid in self.uids}
        live = [(found[each.uid], each.mesh) for each in self.members if each.live]
        if not all(found.values()):
            return None
        same = all(own and _is_as_large(own.data, mesh) for own, mesh in live)
        return list(found.values()) if same else None


def _is_as_large(data: bpy.types.Mesh, mesh: Mesh) -> bool:
    own = len(data.vertices), len(data.polygons), len(data.loops)
    return own == (len(mesh.vertices), mesh.face_count, len(mesh.corners))


def read_subject(root: Object, as_dragged: bool) -> Subject:
    """With sliders that it already has where they are now, or else at zero."""
    if root.type == "MESH" and not (root.data.polygons or root.modifiers or root.children):
        member = _live(root, upright(world_matrix(root)), as_dragged)
        return Subject((root.session_uid,), (member,))
    model = read_model(root, MaterialReader())
    tags, members, is_cage = np.asarray(model.mesh.face_tags), [], False
    for tag, source in enumerate(model.objects() or ()):
        if (faces := tags == tag).any():
            matrix = model.upright @ model.matrices[tag]
            if _stays_live(source):
                members.append(_live(source, matrix, as_dragged))
                is_cage |= any(each.type in SMOOTHING for each in source.modifiers)
            else:
                made = sound(moved(model.mesh.select(faces), np.linalg.inv(matrix)))
                members.append(Member(source.session_uid, made, matrix, live=False))
    return Subject(model.uids, tuple(members), model.left_out, is_cage)


def _stays_live(source: Object) -> bool:
    if source.type != "MESH" or source.instance_type != "NONE" or not source.data.polygons:
        return False
    relative = source.data.shape_keys is None or source.data.shape_keys.use_relative
    return relative and all(map(_refines, source.modifiers))


def _refines(modifier: Modifier) -> bool:
    group = getattr(modifier, "node_group", None)
    smooths = group and group.name.startswith("Smooth by Angle")
    return modifier.type in LIVE or not modifier.show_viewport or bool(smooths)


def _live(source: Object, matrix: Floats, as_dragged: bool) -> Member:
    data = source.data
    points_only = not data.polygons
    mesh = Mesh.from_faces(positions(data.vertices), []) if points_only else read_data(data)
    if as_dragged:
        mesh = replace(mesh, vertices=mesh.vertices + slider_keys.dragged(source))
    return Member(source.session_uid, mesh, matrix, live=True)
