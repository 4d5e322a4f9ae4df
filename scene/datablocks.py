"""Finding Blender's data again. A reference held across an undo or a deletion is invalid."""

from collections.abc import Iterable

from bpy.types import ID


def by_uid(datablocks: Iterable[ID], session_uid: int) -> ID | None:
    """The datablock with this `session_uid`, which survives renaming and undo."""
    return next((each for each in datablocks if each.session_uid == session_uid), None)
