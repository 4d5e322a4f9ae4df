"""A model's analysis, which Blender, the command line and Python callers share."""

from ..analysis.orientation.overrides import Overrides
from ..geometry.mesh import Mesh
from ..parts.shape import Shape, find_shape
from ..style.texels import with_thumbnails
from .validation import validate

__all__ = ["Shape", "analyze", "shape_of"]


def analyze(mesh: Mesh, overrides: Overrides | None = None) -> Shape:
    """Find a model's elements, once for any number of transfers. Raises `InputError`."""
    validate(mesh)
    return find_shape(with_thumbnails(mesh), overrides)


def shape_of(model: Mesh | Shape) -> Shape:
    return model if isinstance(model, Shape) else analyze(model)
