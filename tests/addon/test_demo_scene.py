import bpy
import numpy as np


def test_the_demo_scene_is_ready_and_clear_of_what_was_there(cube):
    cube("Wall", size=8)
    bpy.ops.shape_style.demo_scene()
    furniture = bpy.data.collections["Shape Style Demo"].objects[:]
    assert bpy.ops.shape_style.transfer.poll()
    assert bpy.context.object == furniture[0] and bpy.context.selected_objects == furniture
    edges = [each.location.x + each.bound_box[side][0] for each in furniture for side in (0, 4)]
    assert (np.diff([4, *edges]) > 0).all()
