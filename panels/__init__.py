"""Drawing only."""

import bpy

from .bake import SHAPE_STYLE_PT_bake
from .finishes import SHAPE_STYLE_PT_finishes
from .learn import SHAPE_STYLE_PT_learn
from .menu import SHAPE_STYLE_MT_object, draw_entry
from .pick import SHAPE_STYLE_PT_pick, SHAPE_STYLE_PT_picks
from .results import SHAPE_STYLE_PT_results, SHAPE_STYLE_UL_results
from .settings import SHAPE_STYLE_PT_model, SHAPE_STYLE_PT_settings, SHAPE_STYLE_PT_settings_presets
from .transfer import SHAPE_STYLE_PT_transfer

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        SHAPE_STYLE_PT_transfer,
        SHAPE_STYLE_PT_finishes,
        SHAPE_STYLE_PT_settings_presets,
        SHAPE_STYLE_PT_settings,
        SHAPE_STYLE_PT_model,
        SHAPE_STYLE_UL_results,
        SHAPE_STYLE_PT_results,
        SHAPE_STYLE_PT_bake,
        SHAPE_STYLE_PT_pick,
        SHAPE_STYLE_PT_picks,
        SHAPE_STYLE_PT_learn,
        SHAPE_STYLE_MT_object,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.VIEW3D_MT_object.append(draw_entry)


def unregister() -> None:
    bpy.types.VIEW3D_MT_object.remove(draw_entry)
    _unregister_classes()
