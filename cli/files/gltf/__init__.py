"""glTF 2.0 and GLB, through gltflib, which leaves materials and images as they are."""

from .reading import read
from .writing import encode

__all__ = ["encode", "read"]
