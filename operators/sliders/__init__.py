"""Add Sliders and Match Exemplar."""

import bpy

from .actions import (
    SHAPE_STYLE_OT_add_sliders,
    SHAPE_STYLE_OT_match_exemplar,
    category_property,
    loops_property,
)

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (SHAPE_STYLE_OT_add_sliders, SHAPE_STYLE_OT_match_exemplar)
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.shape_style_category = category_property()
    bpy.types.WindowManager.shape_style_loops = loops_property()


def unregister() -> None:
    del bpy.types.WindowManager.shape_style_loops
    del bpy.types.WindowManager.shape_style_category
    _unregister_classes()
