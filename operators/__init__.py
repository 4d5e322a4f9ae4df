"""One file per action: check the context, start a job, show its result."""

import bpy

from .cancel import SHAPE_STYLE_OT_cancel
from .demo_scene import SHAPE_STYLE_OT_demo_scene
from .show_alternative import SHAPE_STYLE_OT_show_alternative
from .transfer import SHAPE_STYLE_OT_transfer

register, unregister = bpy.utils.register_classes_factory(
    (
        SHAPE_STYLE_OT_transfer,
        SHAPE_STYLE_OT_cancel,
        SHAPE_STYLE_OT_show_alternative,
        SHAPE_STYLE_OT_demo_scene,
    )
)
