"""Procedural finishes at the scale that they have on the exemplar."""

from collections.abc import Collection, Mapping

import bpy
import numpy as np

from ...algorithm.geometry.arrays import Floats
from ..convert.layers import attribute_values
from ..convert.materials import uses_texture_space


def fit_texture_space(
    data: bpy.types.ID,
    own: Collection[bpy.types.Material],
    spaces: Mapping[int, Floats],
    to_world: Floats,
) -> None:
    """Generated coordinates span a mesh's texture space, which would stretch a chair's grain over
    a wardrobe. It stays as it is while one of the object's `own` materials still reads it.

    `spaces` are a `MaterialReader`'s, and `to_world` (4, 4) is the object's matrix.
    """
    slots = data.attributes.get("material_index") if isinstance(data, bpy.types.Mesh) else None
    used = np.unique(attribute_values(slots)) if slots else [0]
    worn = [each for slot, each in enumerate(data.materials) if each and slot in used]
    borrowed = [each for each in worn if each not in own and each.session_uid in spaces]
    if borrowed and not any(uses_texture_space(each) for each in worn if each in own):
        place = data.texspace_location[:]
        size = np.abs(np.linalg.pinv(to_world[:3, :3])) @ spaces[borrowed[0].session_uid]
        data.use_auto_texspace, data.texspace_location, data.texspace_size = False, place, size
