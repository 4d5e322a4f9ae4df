"""What a .blend keeps for Bake to One Material."""

import bpy
from bpy.props import EnumProperty, PointerProperty

from ...algorithm.assembly.game.baked import PIECE_SIZE, ROOM_SIZE

AUTOMATIC = "AUTO"
SIZES = (
    (AUTOMATIC, "Automatic", f"{PIECE_SIZE} pixels for one model, and {ROOM_SIZE} for several"),
    *((str(each), str(each), f"{each} by {each} pixels") for each in (256, 512, 1024, 2048, 4096)),
)


def register() -> None:
    bpy.types.Scene.shape_style_atlas_size = EnumProperty(
        name="Atlas Size", description="The width and height of the baked images", items=SIZES
    )
    bpy.types.Collection.shape_style_detail = PointerProperty(
        type=bpy.types.Mesh, description="An alternative as it was before Max Triangles"
    )


def unregister() -> None:
    del bpy.types.Collection.shape_style_detail
    del bpy.types.Scene.shape_style_atlas_size
