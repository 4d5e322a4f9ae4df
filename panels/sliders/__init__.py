"""The Sliders panel."""

import bpy

from .panel import SHAPE_STYLE_PT_sliders

register, unregister = bpy.utils.register_classes_factory((SHAPE_STYLE_PT_sliders,))
