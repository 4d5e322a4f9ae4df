"""A model of one object or many, as one mesh."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.mesh import join
from ..convert.evaluation import Placed, merged, read_placed
from ..convert.materials import MaterialReader
from ..convert.modifiers import Stack, as_seen
from ..convert.shapes import cutters, modelled
from ..convert.transforms import is_flat, moved, relative_matrix, upright, world_matrix
from ..datablocks import by_uid, objects_by_uid
from ..jobs.job import BUSY, Steps, completed
from .selection import grouping_of

StackOf = Callable[[Object], Stack]


@dataclass(frozen=True, eq=False)
class Capture:
    """A model's objects at one moment. It holds none of Blender's data, and so may be kept
    across a yield or an undo.

    `uids` are their `session_uid`s, the root first, and `placed` their meshes, as `stack_of` has
    them. `matrices` lead from each object's coordinates to the root's, and `upright` (4, 4) from
    those to the world's up and scale, with the root's origin and heading.
    `left_out` names the LODs and collision hulls that were not read.
    """

    name: str
    uids: tuple[int, ...]
    placed: tuple[list[Placed], ...]
    stack_of: StackOf
    upright: Floats
    matrices: tuple[Floats, ...]
    left_out: tuple[str, ...]

    @property
    def root(self) -> Object | None:
        return by_uid(bpy.data.objects, self.uids[0])

    def objects(self) -> list[Object] | None:
        """None once any of them has been deleted."""
        return objects_by_uid(self.uids)

    def looks_like(self, other: "Capture") -> bool:
        """Wherever their roots are, and however those are scaled."""
        return _equal((self.placed, self.matrices), (other.placed, other.matrices))


@dataclass(frozen=True, eq=False)
class Model(Capture):
    """`mesh` is all of it, `upright`. Its `face_tags` index `uids`."""

    mesh: Mesh


def read_model(root: Object, materials: MaterialReader | None = None) -> Model:
    """What the viewport shows of it. With no `materials`, only the geometry is read."""
    return completed(joining(capture_model(root, materials)))


def reading_again(session_uid: int, materials: MaterialReader | None = None) -> Steps[Model]:
    """A model whose root was chosen earlier, as it is now."""
    root = by_uid(bpy.data.objects, session_uid)
    if root is None:
        raise InputError("the model has been deleted")
    return joining(capture_model(root, materials))


def capture_model(root: Object, materials: MaterialReader | None) -> Capture:
    bpy.context.view_layer.update()
    return capture(grouping_of(bpy.context).members(root), materials)


def capture(
    members: Sequence[Object], materials: MaterialReader | None, stack_of: StackOf = as_seen
) -> Capture:
    """A model of just these, the root first."""
    bpy.context.view_layer.update()
    standing = upright(world_matrix(members[0]))
    to_root = np.linalg.inv(world_matrix(members[0]))
    matrices = {each: relative_matrix(to_root, each) for each in members}
    look, left_out = modelled(_rendered(members))
    look = [each for each in look if not is_flat(matrices[each])]
    placed = dict(zip(look, read_placed(look, materials, left_out, stack_of), strict=True))
    if not any(placed.values()):
        raise InputError("the model has no faces")
    return Capture(
        members[0].name,
        tuple(each.session_uid for each in members),
        tuple(placed.get(each, []) for each in members),
        stack_of,
        standing,
        tuple(matrices.values()),
        tuple(each.name for each in left_out),
    )


def joining(captured: Capture) -> Steps[Model]:
    parts = []
    for tag, (placed, matrix) in enumerate(zip(captured.placed, captured.matrices, strict=True)):
        if placed:
            yield BUSY
            mesh = moved(merged(placed), matrix)
            parts.append(replace(mesh, face_tags=np.full(mesh.face_count, tag)))
    yield BUSY
    whole = join(parts) if len(parts) > 1 else parts[0]
    yield BUSY
    return Model(**vars(captured), mesh=moved(whole, captured.upright))


def is_instanced(member: Object) -> bool:
    """Such an object shows only on its parent's vertices or faces."""
    return bool(member.parent) and member.parent.instance_type in ("VERTS", "FACES")


def _rendered(members: Sequence[Object]) -> list[Object]:
    """Not the cutter of a Boolean modifier, say."""
    cutting = cutters(members)
    others = (each for each in members[1:] if each not in cutting and not is_instanced(each))
    solid = [members[0], *(each for each in others if each.display_type != "WIRE")]
    unseen = {e for home in bpy.data.collections if home.hide_render for e in home.objects}
    shown = [each for each in solid if not each.hide_render]
    shown = [
        e for e in shown if e not in unseen or any(not h.hide_render for h in e.users_collection)
    ]
    return shown if modelled(shown)[0] else solid


def _equal(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.shape == other.shape and one.tobytes() == other.tobytes()
    if isinstance(one, Mesh) and isinstance(other, Mesh):
        return one.materials == other.materials and _equal(_arrays(one), _arrays(other))
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_equal, one, other))
    return type(one) is type(other) and one == other


def _arrays(mesh: Mesh) -> tuple[object, ...]:
    faces = mesh.vertices, mesh.corners, mesh.face_sizes, mesh.face_materials
    return *faces, mesh.normals, *mesh.uvs.items(), *mesh.colors.items()
