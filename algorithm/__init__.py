"""Functionality preserving style transfer (Lun et al. 2016) on plain arrays, without Blender."""

from importlib import import_module
from typing import TYPE_CHECKING

from .geometry.errors import InputError
from .geometry.material import Material
from .geometry.mesh import Mesh
from .pipeline.results import Alternative, Progress, Settings, Transfer

if TYPE_CHECKING:
    from .pipeline.api import Shape, analyze, transfer

__all__ = [
    "Alternative",
    "InputError",
    "Material",
    "Mesh",
    "Progress",
    "Settings",
    "Shape",
    "Transfer",
    "analyze",
    "transfer",
]


def __getattr__(name: str) -> object:
    # The functions load SciPy and Embree. Blender's own process needs only the types above.
    if name in __all__:
        return getattr(import_module(".pipeline.api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
