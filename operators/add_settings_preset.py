"""The settings as an ordinary Blender preset."""

from bl_operators.presets import AddPresetBase
from bpy.types import Operator

from ..scene.settings import PRESET_FOLDER, SAVED


class SHAPE_STYLE_OT_add_settings_preset(AddPresetBase, Operator):
    """Save these settings under a name, or remove saved ones"""

    bl_idname = "shape_style.add_settings_preset"
    bl_label = "Add Settings Preset"
    preset_menu = "SHAPE_STYLE_PT_settings_presets"
    preset_subdir = PRESET_FOLDER
    preset_defines = ["settings = bpy.context.scene.shape_style"]
    preset_values = [f"settings.{name}" for name in SAVED]
