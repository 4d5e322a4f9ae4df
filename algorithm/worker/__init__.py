"""The processes that run the algorithm for Blender and for folders, and their messages."""
