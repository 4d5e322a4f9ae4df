"""Models as the workbench remembers them, and how it notices that one has changed."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.types import Context, Object

from ...algorithm import InputError
from ..convert.transforms import relative_matrix, upright, world_matrix
from ..datablocks import by_uid
from ..results.listing import concerning, is_present, worn_by
from ..settings import overrides_of
from .storage import marks_of

checksums: dict[int, int] = {}
"""Of objects' shapes, by `session_uid`. Whoever learns of a change drops the entry."""


@dataclass(frozen=True)
class Handle:
    """A model's objects by `session_uid`, the root first. Their `names` are a quick way to them."""

    uids: tuple[int, ...]
    names: list[str] = field(compare=False)

    @classmethod
    def of(cls, members: Sequence[Object]) -> "Handle":
        return cls(tuple(each.session_uid for each in members), [each.name for each in members])

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def root(self) -> Object | None:
        return self._member(0)

    def members(self) -> list[Object | None]:
        return [self._member(place) for place in range(len(self.uids))]

    def objects(self) -> list[Object]:
        """Raises `InputError` once any has been deleted."""
        members = self.members()
        if not all(is_present(each, bpy.context.scene) for each in members):
            raise InputError(f"{self.name} has been deleted")
        return members

    def _member(self, place: int) -> Object | None:
        found = bpy.data.objects.get(self.names[place])
        if found is None or found.session_uid != self.uids[place]:
            found = by_uid(bpy.data.objects, self.uids[place])
            self.names[place] = found.name if found else self.names[place]
        return found


def stamp_of(context: Context, handle: Handle) -> tuple[object, ...]:
    """Equal while a model's analysis holds, wherever it is moved. Raises `InputError`."""
    members = handle.objects()
    matrix = world_matrix(members[0])
    standing, to_root = upright(matrix), np.linalg.inv(matrix)
    places = np.array([standing, *(relative_matrix(to_root, each) for each in members[1:])])
    marks = marks_of(members[0])
    said = overrides_of(members[0], context.scene), marks.corrections, marks.roles
    if worn_by(members[0]):  # The originals are put away, and cannot have changed.
        shapes = [checksums.get(each.session_uid) for each in members]
    else:
        shapes = [_checksum(context, each) for each in members]
    return (places.round(5) + 0.0).tobytes(), *said, *shapes


def _checksum(context: Context, member: Object) -> int:
    if member.session_uid not in checksums:
        evaluated = member.evaluated_get(context.view_layer.depsgraph)
        values, counts = np.array(evaluated.bound_box, np.float32), 0
        if evaluated.type == "MESH" and (data := evaluated.data).vertices:
            values, counts = np.zeros(3 * len(data.vertices), np.float32), len(data.loops)
            data.attributes["position"].data.foreach_get("vector", values)
        checksums[member.session_uid] = zlib.crc32(values.tobytes(), counts)
    return checksums[member.session_uid]


def kept_on(handle: Handle) -> list[str]:
    """The names of the results that have been kept on a model."""
    return [each.name for each in concerning(filter(None, [handle.root])) if each.kept]
