"""One file per action: check the context, start a job, show its result."""

import bpy

from ..scene.game import properties
from .add_settings_preset import SHAPE_STYLE_OT_add_settings_preset
from .bake import SHAPE_STYLE_OT_bake
from .cancel import SHAPE_STYLE_OT_cancel
from .combine import SHAPE_STYLE_OT_combine
from .demo_scene import SHAPE_STYLE_OT_demo_scene
from .keep import (
    SHAPE_STYLE_OT_delete_original,
    SHAPE_STYLE_OT_discard,
    SHAPE_STYLE_OT_keep,
    SHAPE_STYLE_OT_restore,
)
from .learn import SHAPE_STYLE_OT_learn
from .open_presets import SHAPE_STYLE_OT_open_presets
from .pick_target import SHAPE_STYLE_OT_pick_target
from .read_finishes import SHAPE_STYLE_OT_read_finishes
from .show_alternative import SHAPE_STYLE_OT_show_alternative, SHAPE_STYLE_OT_side_by_side
from .transfer import SHAPE_STYLE_OT_transfer
from .use_pick import SHAPE_STYLE_OT_use_pick

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        SHAPE_STYLE_OT_transfer,
        SHAPE_STYLE_OT_read_finishes,
        SHAPE_STYLE_OT_pick_target,
        SHAPE_STYLE_OT_use_pick,
        SHAPE_STYLE_OT_learn,
        SHAPE_STYLE_OT_open_presets,
        SHAPE_STYLE_OT_cancel,
        SHAPE_STYLE_OT_show_alternative,
        SHAPE_STYLE_OT_side_by_side,
        SHAPE_STYLE_OT_keep,
        SHAPE_STYLE_OT_discard,
        SHAPE_STYLE_OT_restore,
        SHAPE_STYLE_OT_delete_original,
        SHAPE_STYLE_OT_bake,
        SHAPE_STYLE_OT_combine,
        SHAPE_STYLE_OT_add_settings_preset,
        SHAPE_STYLE_OT_demo_scene,
    )
)


def register() -> None:
    properties.register()
    _register_classes()


def unregister() -> None:
    _unregister_classes()
    properties.unregister()
