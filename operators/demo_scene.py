"""A room to try the add-on on."""

from math import radians

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Object, Operator, RegionView3D
from mathutils import Euler, Vector

from ..scene.convert.materials import MaterialWriter
from ..scene.convert.meshes import MODEL_TYPES, new_object
from ..scene.convert.transforms import world_box

GAP = 1.0
HEROES = (
    ("Chair", "Chair", "Turned walnut and brocade"),
    ("Armchair", "Armchair", "Mid-century teak and tweed, on splayed legs"),
    ("Cupboard", "Cupboard", "Blue paint and oak, on cabriole legs"),
)
SHELL = "Floor and Walls"


class SHAPE_STYLE_OT_demo_scene(Operator):
    """Add a plain room and three exemplars, selected and ready for Transfer Style"""

    bl_idname = "shape_style.demo_scene"
    bl_label = "Demo Scene"
    bl_options = {"REGISTER", "UNDO"}

    hero: EnumProperty(
        name="Exemplar", description="The piece whose style the room is to take", items=HEROES
    )

    def execute(self, context: Context) -> set[str]:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        added = _add_models(context)
        idle = {SHELL, *(name for name, *_ in HEROES)} - {self.hero}
        chosen = [each for name, each in added.items() if name not in idle]
        for each in context.view_layer.objects:
            each.select_set(each in chosen)
        context.view_layer.objects.active = added[self.hero]
        context.scene.shape_style.exemplar = context.scene.shape_style.target = None
        if context.area and context.area.type == "VIEW_3D":
            _look_at(added[SHELL], context.space_data.region_3d)
        self.report({"INFO"}, "Now click Transfer Style")
        return {"FINISHED"}


def _add_models(context: Context) -> dict[str, Object]:
    """To the right of what the scene already holds. Blender may number their names."""
    # Kept out of Blender's start-up.
    from ..algorithm.demo.heroes import heroes
    from ..algorithm.demo.room import PLACES, floor_and_walls, furniture

    models = [each for each in context.view_layer.objects if each.type in MODEL_TYPES]
    left = max((world_box(each)[:, 0].max() + GAP for each in models), default=0.0)
    collection = bpy.data.collections.new("Shape Style Demo")
    context.scene.collection.children.link(collection)
    materials, added = MaterialWriter(), {}
    for name, mesh in {**heroes(), **furniture(), SHELL: floor_and_walls()}.items():
        x, y, z, degrees = PLACES.get(name, (0, 0, 0, 0))
        model = added[name] = new_object(name, mesh, materials)
        model.location, model.rotation_euler.z = (left + x, y, z), radians(degrees)
        collection.objects.link(model)
    context.view_layer.update()
    return added


def _look_at(room: Object, view: RegionView3D) -> None:
    """From the front, with space on the right for the sidebar."""
    view.view_perspective = "PERSP"
    view.view_rotation = Euler((1.12, 0.0, 0.1)).to_quaternion()
    view.view_location = room.location + Vector((0.68 * room.dimensions.x, -2.6, 0.3))
    view.view_distance = 1.25 * room.dimensions.x
