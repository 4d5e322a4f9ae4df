"""Bake to One Material. It takes a scene to itself, in a second Blender or a headless one."""
