"""What a game engine asks of a result: few triangles, no buried faces, lightmaps, LODs and hulls.

Blender's own process remakes LODs, so only `budget`, `buried` and `trimming` may need SciPy.
"""
