"""The less common settings, and what the user says about one model."""

from bl_ui.utils import PresetPanel
from bpy.types import Collection, Context, Object, Panel

from ..scene.models.selection import grouping_of, remembered
from ..scene.settings import PRESET_FOLDER
from .sidebar import SidebarPanel, form, paragraph


class SHAPE_STYLE_PT_settings_presets(PresetPanel, Panel):
    bl_label = "Saved Settings"
    preset_subdir = PRESET_FOLDER
    preset_operator = "script.execute_preset"
    preset_add_operator = "shape_style.add_settings_preset"


class SHAPE_STYLE_PT_settings(SidebarPanel, Panel):
    bl_label = "Settings"
    bl_parent_id = "SHAPE_STYLE_PT_transfer"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, _context: Context) -> None:
        SHAPE_STYLE_PT_settings_presets.draw_panel_header(self.layout)

    def draw(self, context: Context) -> None:
        settings, fields = context.scene.shape_style, form(self.layout)
        fields.prop(settings, "alternatives")
        edits = fields.column(align=True)
        edits.prop(settings, "edits")
        edits.prop(settings, "use_finish", toggle=True)
        for name in ("materials", "output", "max_triangles", "keep_dimensions", "keep_buried"):
            fields.prop(settings, name)
        fields.prop(settings, "preset")
        axes = fields.column(align=True)
        axes.prop(settings, "up")
        axes.prop(settings, "front")


class SHAPE_STYLE_PT_model(SidebarPanel, Panel):
    bl_label = "Active Model"
    bl_parent_id = "SHAPE_STYLE_PT_transfer"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, model = self.layout, _active_model(context)
        if model is None:
            paragraph(layout, context, "Click a model to say how it stands and what it is", "INFO")
            return
        root, count, parent, collection = model
        parts = f", of {count} objects" if count > 1 else ""
        layout.label(text=root.name + parts, icon="OBJECT_DATA", translate=False)
        fields = form(layout)
        for name in ("up", "front", "kind"):
            fields.prop(root.shape_style_model, name)
        fields.prop(parent.shape_style_model, "grouping")
        if collection:
            fields.prop(collection, "shape_style_grouping")
        layout.operator("shape_style.combine", icon="OUTLINER_COLLECTION")


@remembered
def _active_model(context: Context) -> tuple[Object, int, Object, Collection | None] | None:
    """Its root, its number of objects, and the parent and the collection that may group it."""
    grouping, active = grouping_of(context), context.view_layer.objects.active
    roots = grouping.roots([active] if active else [])
    if not roots:
        return None
    root = roots[0]
    parent = root if root.children else root.parent or root
    own = (each for each in root.users_collection if not each.is_embedded_data)
    return root, len(grouping.members(root)), parent, grouping.asset_of(root) or next(own, None)
