"""Object > Shape Style, which also puts the operators in Blender's search."""

from bpy.types import Context, Menu


class SHAPE_STYLE_MT_object(Menu):
    bl_label = "Shape Style"

    def draw(self, _context: Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        self.layout.operator("shape_style.transfer")
        self.layout.operator("shape_style.combine")
        self.layout.separator()
        for name in ("side_by_side", "keep", "discard", "restore", "delete_original"):
            self.layout.operator(f"shape_style.{name}")
        self.layout.separator()
        self.layout.operator("shape_style.add_sliders")
        self.layout.operator("shape_style.match_exemplar")
        self.layout.separator()
        self.layout.operator("shape_style.bake")
        self.layout.separator()
        self.layout.operator("shape_style.pick_target")
        self.layout.operator("shape_style.learn")
        self.layout.separator()
        self.layout.operator("shape_style.demo_scene")


def draw_entry(menu: Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(SHAPE_STYLE_MT_object.__name__)
