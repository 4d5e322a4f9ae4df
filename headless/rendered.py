"""Makes the viewport, which is all that Python can evaluate, show what a render would."""

import bpy

RENDER_SETTINGS = {
    "show_viewport": "show_render",
    "levels": "render_levels",
    "steps": "render_steps",
    "viewport_resolution": "resolution",
}
"""Of modifiers: each setting for the viewport, and its twin for renders."""


def show_as_rendered() -> None:
    """For all data, since an object may owe its shape to any other. None of it is ever saved."""
    for each in bpy.data.objects:
        each.hide_viewport = False
        for modifier in each.modifiers:
            for viewport, render in RENDER_SETTINGS.items():
                if hasattr(modifier, viewport) and hasattr(modifier, render):
                    setattr(modifier, viewport, getattr(modifier, render))
    for collection in bpy.data.collections:
        collection.hide_viewport = collection.hide_render
    for curve in bpy.data.curves:
        curve.resolution_u = curve.render_resolution_u or curve.resolution_u
        curve.resolution_v = curve.render_resolution_v or curve.resolution_v
    for ball in bpy.data.metaballs:
        ball.resolution = ball.render_resolution
    for particles in bpy.data.particles:
        particles.display_percentage, particles.display_method = 100, "RENDER"
        particles.child_percent = particles.rendered_child_count
    for tree in bpy.data.node_groups:
        _deny_viewport(tree)


def _deny_viewport(tree: bpy.types.NodeTree) -> None:
    """Each Is Viewport node gives way to a constant, which is false."""
    for link in [it for it in tree.links if it.from_node.bl_idname == "GeometryNodeIsViewport"]:
        tree.links.new(tree.nodes.new("FunctionNodeInputBool").outputs[0], link.to_socket)
