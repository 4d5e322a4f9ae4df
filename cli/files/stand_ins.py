"""A result among the rest of its target's objects, with the LODs and collision hulls remade."""

from dataclasses import replace

import numpy as np

from ...algorithm import Alternative, Mesh
from ...algorithm.assembly.game.baked import unchanged
from ...algorithm.assembly.game.stand_ins import StandIn, remade, traced, way_home
from ...algorithm.geometry.arrays import Bools, Floats
from ...algorithm.geometry.mesh import UNTAGGED, join
from ...algorithm.geometry.origins import Origins
from .layout import Layout

STAND_IN = -1
"""Their faces' part."""


def with_stand_ins(layout: Layout, result: Alternative) -> Alternative:
    """`result` is of the layout's look. The new origins lead to its whole mesh."""
    assert result.origins
    own = np.zeros(result.mesh.face_count, int) if result.face_parts is None else result.face_parts
    if not layout.stand_ins:
        return replace(result, face_parts=own)
    meshes, origins = [result.mesh], [_among(result.origins, layout.mesh, layout.is_look)]
    for place, (mesh, traces) in _remade(layout, result.mesh).items():
        meshes.append(replace(mesh, face_tags=np.full(mesh.face_count, UNTAGGED)))
        origins.append(_among(traces, layout.mesh, layout.owners == place))
    whole = join(meshes)
    return replace(
        result,
        mesh=whole,
        face_parts=np.pad(own, (0, whole.face_count - len(own)), constant_values=STAND_IN),
        origins=Origins(
            *(np.concatenate(e) for e in zip(*(vars(it).values() for it in origins), strict=True))
        ),
    )


def _remade(layout: Layout, after: Mesh) -> dict[int, tuple[Mesh, Origins]]:
    """By node, with origins that lead to the faces that it had. One may be left with none."""
    before = layout.look
    root = layout.nodes[layout.owners[layout.is_look][0]].matrix[:3, 3]
    olds, shifts, stand_ins = {}, {}, {}
    for place, level in layout.stand_ins.items():
        node, olds[place] = layout.nodes[place], layout.mesh.select(layout.owners == place)
        shifts[place] = way_home(olds[place], before, root - node.matrix[:3, 3])
        stand_ins[place] = StandIn(node.name, level, _shifted(olds[place], shifts[place]))
    made, found = remade(list(stand_ins.values()), before, after), {}
    for place, each in stand_ins.items():
        if each not in made:
            found[place] = olds[place], unchanged(olds[place])
        elif made[each].face_count:
            found[place] = _shifted(made[each], -shifts[place]), traced(made[each], each.mesh)
    return found


def _shifted(mesh: Mesh, shift: Floats) -> Mesh:
    return replace(mesh, vertices=mesh.vertices + shift)


def _among(origins: Origins, whole: Mesh, some: Bools) -> Origins:
    """From origins that lead to only `some` (F,) of the whole mesh's faces."""
    faces, corners = np.flatnonzero(some), np.flatnonzero(some[whole.corner_faces])
    return Origins(faces[origins.faces], corners[origins.corners], origins.weights)
