"""glTF 2.0 and GLB, as the JSON that they are, so that materials and images pass through whole.

trimesh re-encodes those, and the typed libraries take seconds to read a few thousand nodes.
"""

from .reading import read
from .writing import encode

__all__ = ["encode", "read"]
