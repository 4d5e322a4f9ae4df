"""glTF 2.0 and GLB, as the JSON that they are, so that all that a file holds passes through whole.

trimesh re-encodes materials and images, and the typed libraries take seconds to read a few
thousand nodes.
"""

from .copying import copy
from .reading import has_scene, read
from .writing import encode

__all__ = ["copy", "encode", "has_scene", "read"]
