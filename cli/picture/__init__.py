"""Pictures of meshes, and labelled sheets of them."""

from .camera import render
from .sheet import Tile, beside, grid

__all__ = ["Tile", "beside", "grid", "render"]
