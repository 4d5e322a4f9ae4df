"""Wavefront OBJ and MTL, with polygons kept.

Read here because no library serves: trimesh and assimp-py triangulate, tinyobjloader has no
wheel for Python 3.13, and ufbx's bindings crash on a file with materials.
"""

from .copying import copy
from .reading import read
from .writing import encode

__all__ = ["copy", "encode", "read"]
