"""Between Blender's data and the algorithm's arrays."""
