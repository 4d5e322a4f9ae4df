"""What Max Triangles took from an alternative is put by with it, for the normal map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ..convert.materials import MaterialReader
from ..convert.meshes import read_data
from ..convert.transforms import world_matrix
from ..results.applied import applied_since
from ..results.listing import concerning, shown_rank, worn_versions


def detail_of(members: Sequence[Object], materials: MaterialReader) -> Mesh | None:
    """Of the latest transfer that the model wears, in the world."""
    worn = [each for each in concerning(members) if shown_rank(each) and each.exemplar_name]
    home = worn and worn[-1].alternatives[shown_rank(worn[-1]) - 1].collection
    if not (home and home.shape_style_detail and worn[-1].original):
        return None
    data, root = home.shape_style_detail, worn[-1].original
    matrix = world_matrix(root)
    for each in (e for e in worn_versions(worn[-1]) if e.kind == "MESH" and e.model == root):
        matrix = matrix @ np.array(applied_since(each.landmarks, root) @ each.frame)
    looks = tuple(map(materials.read, data.materials[:] or [None]))
    return replace(read_data(data), materials=looks).transformed(matrix)
