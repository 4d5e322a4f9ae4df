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
    # Whole paths: on Python 3.13, older Blenders lose the names that `preset_defines` sets.
    preset_values = [f"bpy.context.scene.shape_style.{name}" for name in SAVED]
