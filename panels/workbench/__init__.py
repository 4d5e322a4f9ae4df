"""The workbench's panels and menu entries."""

import bpy
from bpy.types import Context, Menu, Panel

from ..menu import SHAPE_STYLE_MT_object
from ..sidebar import SHAPE_STYLE_PT_messages, SidebarPanel
from .compatibility import SHAPE_STYLE_PT_compatibility
from .parts import SHAPE_STYLE_PT_parts
from .shared import role_menu
from .steps import SHAPE_STYLE_PT_steps

MENU = (
    ("add_exemplar",),
    (
        "segment",
        "set_role",
        "merge_parts",
        "lock_part",
        "lock_shape",
        "lock_finish",
        "ban_part",
        "clear_marks",
    ),
    ("show_compatibility", "swap_parts", "close_overlay"),
    ("list_edits", "step", "step_back", "finish_steps", "rebuild_steps"),
)


class SHAPE_STYLE_PT_workbench(SidebarPanel, Panel):
    """Above Alternatives, which would push Step from under the pointer as it appears."""

    bl_label = "Workbench"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, _context: Context) -> None:
        """Its subpanels are all that it has."""


class SHAPE_STYLE_MT_workbench(Menu):
    bl_label = "Workbench"

    def draw(self, _context: Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for number, names in enumerate(MENU):
            if number:
                self.layout.separator()
            for name in names:
                if name == "set_role":
                    role_menu(self.layout)
                else:
                    self.layout.operator(f"shape_style.{name}")


def _draw_submenu(menu: Menu, _context: Context) -> None:
    menu.layout.menu(SHAPE_STYLE_MT_workbench.__name__)


def _draw_face_entry(menu: Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator_context = "INVOKE_REGION_WIN"
    menu.layout.operator("shape_style.make_part", text="Make Shape Style Part")


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        SHAPE_STYLE_PT_workbench,
        SHAPE_STYLE_PT_parts,
        SHAPE_STYLE_PT_compatibility,
        SHAPE_STYLE_PT_steps,
        SHAPE_STYLE_PT_messages,
        SHAPE_STYLE_MT_workbench,
    )
)


def register() -> None:
    _register_classes()
    SHAPE_STYLE_MT_object.append(_draw_submenu)
    bpy.types.VIEW3D_MT_edit_mesh_faces.append(_draw_face_entry)


def unregister() -> None:
    bpy.types.VIEW3D_MT_edit_mesh_faces.remove(_draw_face_entry)
    SHAPE_STYLE_MT_object.remove(_draw_submenu)
    _unregister_classes()
