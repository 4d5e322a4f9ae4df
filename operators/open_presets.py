"""Show the user's presets in the system's file manager."""

import bpy
from bpy.types import Context, Operator

from ..scene.folders import presets_folder


class SHAPE_STYLE_OT_open_presets(Operator):
    """Show your presets in the file manager, to share, rename or delete them"""

    bl_idname = "shape_style.open_presets"
    bl_label = "Open Presets Folder"
    bl_options = {"INTERNAL"}

    def execute(self, _context: Context) -> set[str]:
        folder = presets_folder()
        folder.mkdir(parents=True, exist_ok=True)
        return bpy.ops.wm.path_open(filepath=str(folder))
