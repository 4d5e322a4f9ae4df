"""The faces that the user has selected."""

import numpy as np
from bpy.types import Context

from ...algorithm.geometry.arrays import Bools
from .snapshots import Handle


def selected_faces(context: Context, handle: Handle) -> dict[int, Bools]:
    """By place among the model's objects, and after modifiers, which pass the selection on.

    Only objects that enter Edit Mode count: the others' faces are as they were last left.
    """
    depsgraph, found = context.evaluated_depsgraph_get(), {}
    for place, member in enumerate(handle.objects()):
        if member.type == "MESH" and (member.select_get() or member == context.active_object):
            polygons = member.evaluated_get(depsgraph).data.polygons
            found[place] = np.zeros(len(polygons), dtype=bool)
            polygons.foreach_get("select", found[place])
    return found


def has_selection(context: Context, handle: Handle) -> bool:
    """Whether some of a model is selected, but not all, as it is when nobody has chosen yet."""
    masks = selected_faces(context, handle).values()
    everything = len(masks) == len(handle.uids) and all(each.all() for each in masks)
    return any(each.any() for each in masks) and not everything
