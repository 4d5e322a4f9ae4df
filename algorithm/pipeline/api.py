"""The functions that Blender, the command line and Python callers share."""

from ..analysis.orientation.overrides import Overrides
from ..geometry.mesh import Mesh
from ..measures.parameters import find_preset
from ..parts.shape import Shape, find_shape
from ..style.texels import with_thumbnails
from .pair import pair_of
from .results import Progress, Settings, Transfer
from .validation import validate

__all__ = ["Shape", "analyze", "transfer"]


def analyze(mesh: Mesh, overrides: Overrides | None = None) -> Shape:
    """Find a model's elements, once for any number of transfers. Raises `InputError`."""
    validate(mesh)
    return find_shape(with_thumbnails(mesh), overrides)


def transfer(
    exemplar: Mesh | Shape,
    target: Mesh | Shape,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Transfer:
    """Give `target` the style of `exemplar`. Neither is changed. Raises `InputError`."""
    settings = settings or Settings()
    preset = find_preset(settings.preset)
    report = progress or (lambda stage, done: None)
    report("Analyzing the exemplar", 0.0)
    exemplar = exemplar if isinstance(exemplar, Shape) else analyze(exemplar)
    report("Analyzing the target", 0.1)
    target = target if isinstance(target, Shape) else analyze(target)
    return pair_of(exemplar, target, preset).transfer(settings, report)
