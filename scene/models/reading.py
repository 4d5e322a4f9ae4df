"""A model of one object or many, as one mesh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.mesh import join
from ..convert.evaluation import read_members
from ..convert.materials import MaterialReader
from ..convert.shapes import modelled
from ..convert.transforms import moved, relative_matrix, upright, world_matrix
from ..datablocks import by_uid, objects_by_uid
from .selection import grouping_of


@dataclass(frozen=True, eq=False)
class Model:
    """Holds none of Blender's data, so it may be kept across a yield or an undo.

    `uids` are its objects' `session_uid`s, the root first; `mesh.face_tags` index them.
    `mesh` has the world's up and scale, but the root's origin and heading.
    `local` is the same in the root's own coordinates, and `upright` (4, 4) leads from those to
    `mesh`. `matrices` lead from each object's coordinates to the root's.
    `left_out` names the LODs and collision hulls that are not in the mesh.
    """

    name: str
    uids: tuple[int, ...]
    mesh: Mesh
    local: Mesh
    upright: Floats
    matrices: tuple[Floats, ...]
    left_out: tuple[str, ...]

    @property
    def root(self) -> Object | None:
        return by_uid(bpy.data.objects, self.uids[0])

    def objects(self) -> list[Object] | None:
        """None once any of them has been deleted."""
        return objects_by_uid(self.uids)

    def to_world(self) -> Floats:
        """(4, 4) from `mesh` to where the model, which must still exist, stands now."""
        return world_matrix(self.root) @ np.linalg.inv(self.upright)


def read_model(root: Object, materials: MaterialReader | None = None) -> Model:
    """What the viewport shows of it. With no `materials`, only the geometry is read."""
    bpy.context.view_layer.update()
    return read_objects(grouping_of(bpy.context).members(root), materials)


def read_again(session_uid: int, materials: MaterialReader | None = None) -> Model:
    """A model whose root was chosen earlier, as it is now."""
    root = by_uid(bpy.data.objects, session_uid)
    if root is None:
        raise InputError("the model has been deleted")
    return read_model(root, materials)


def read_objects(members: Sequence[Object], materials: MaterialReader | None) -> Model:
    """A model of just these, the root first."""
    bpy.context.view_layer.update()
    standing = upright(world_matrix(members[0]))
    to_root = np.linalg.inv(world_matrix(members[0]))
    look, left_out = modelled(_rendered(members))
    meshes = dict(zip(look, read_members(look, to_root, materials, left_out), strict=True))
    parts = [
        replace(mesh, face_tags=np.full(mesh.face_count, tag))
        for tag, each in enumerate(members)
        if (mesh := meshes.get(each))
    ]
    if not parts:
        raise InputError("the model has no faces")
    local = join(parts) if len(parts) > 1 else parts[0]
    return Model(
        members[0].name,
        tuple(each.session_uid for each in members),
        moved(local, standing),
        local,
        standing,
        tuple(relative_matrix(to_root, each) for each in members),
        tuple(each.name for each in left_out),
    )


def _rendered(members: Sequence[Object]) -> list[Object]:
    """Not the cutter of a Boolean modifier, say. What an alternative has hidden still counts."""
    ours = {each.model for each in bpy.context.scene.shape_style.hidden if each.from_render}
    solid = [each for each in members if each.display_type != "WIRE" or each == members[0]]
    shown = [each for each in solid if not each.hide_render or each in ours]
    return shown if modelled(shown)[0] else solid
