"""Functionality preserving style transfer (Lun et al. 2016) on plain arrays, without Blender."""

from importlib import import_module
from typing import TYPE_CHECKING

from .analysis.overrides import Overrides
from .geometry.errors import InputError
from .geometry.material import Material
from .geometry.mesh import Mesh
from .pipeline.picks import Entry, Pick, Picks, Skip
from .pipeline.results import Alternative, Motif, Progress, Settings, Transfer

if TYPE_CHECKING:
    from .pipeline.api import Shape, analyze, transfer
    from .pipeline.picking import pick

__all__ = [
    "Alternative",
    "Entry",
    "InputError",
    "Material",
    "Mesh",
    "Motif",
    "Overrides",
    "Pick",
    "Picks",
    "Progress",
    "Settings",
    "Shape",
    "Skip",
    "Transfer",
    "analyze",
    "pick",
    "transfer",
]


def __getattr__(name: str) -> object:
    # The functions load SciPy and Embree. Blender's own process needs only the types above.
    if name in __all__:
        module = {"pick": "picking"}.get(name, "api")
        return getattr(import_module(f".pipeline.{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
