"""A row of pictures of the alternatives above the original: copies that do not render."""

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..convert.modifiers import MOVING
from ..convert.shapes import has_shape, modelled
from ..convert.transforms import upright, world_box, world_matrix
from .copying import holder_like
from .entering import new_list
from .listing import ledger, members_of, parts_of, ranks_left
from .records import ShapeStyleResult
from .showing import show, wear
from .transaction import Changes

SPACING = 1.25
"""In sizes of the model."""


def lay_out(changes: Changes, scene: Scene, result: ShapeStyleResult) -> None:
    """Above, so that the row is clear of the model's neighbors."""
    show(changes, result, rank=0)
    row = {}
    for rank in ranks_left(result):
        wear(changes, result, rank)
        look, _ = modelled([*members_of(result), *parts_of(result)])
        row[rank] = [_picture(changes, each, rank) for each in look if _is_seen(each, look)]
    wear(changes, result, 0)
    for rank, pictures in row.items():
        beside = new_list(changes, f"{result.original.name} Alternative {rank} Beside")
        changes.link(scene.collection.children, beside)
        changes.set(ledger(result).ranks[rank - 1], beside=beside)
        for each in pictures:
            beside.objects.link(each)
            each.select_set(False)
    bpy.context.view_layer.update()
    models = [*filter(has_shape, members_of(result)), *(e for one in row.values() for e in one)]
    size = np.ptp([world_box(each) for each in models or [result.original]], axis=(0, 1))
    matrix = world_matrix(result.original)
    right = (matrix @ np.linalg.inv(upright(matrix)))[:3, 0] * np.sign(np.linalg.det(matrix))
    for place, pictures in enumerate(row.values()):
        offset = place * (size @ np.abs(right)) * right + [0, 0, max(size[2], size.max() / 2)]
        for each in pictures:
            each.location = np.add(each.location, SPACING * offset)


def _is_seen(member: Object, look: list[Object]) -> bool:
    return member.visible_get() or not any(each.visible_get() for each in look)


def _picture(changes: Changes, model: Object, rank: int) -> Object:
    """It shares the alternative's mesh, so edits to it count. Nothing moves it."""
    picture = holder_like(changes, model, f"{model.name} Alternative {rank} Beside", None)
    picture.animation_data_clear()
    picture.constraints.clear()
    for each in (each for each in picture.modifiers if each.type in MOVING):
        each.show_viewport = False
    picture.hide_viewport, picture.hide_render = False, True
    return picture
