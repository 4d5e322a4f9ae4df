"""What the panels of the sidebar tab share."""

import textwrap

from bpy.types import Context, UILayout

# In pixels at a scale of one. Labels do not wrap by themselves.
CHARACTER_WIDTH = 6.2
MARGINS = 75


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Shape Style"


def paragraph(layout: UILayout, context: Context, text: str, icon: str = "BLANK1") -> None:
    width = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.8
    length = max(int(width / CHARACTER_WIDTH), 10)
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, length)]
    for number, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)
