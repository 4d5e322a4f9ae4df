"""The workbench's public functions. Each takes a `Mesh` or a `Shape`, and raises `InputError`."""

from ...geometry.mesh import Mesh
from ...parts.shape import Shape
from ...style.names import FINISHES
from ...style.scheme import scheme_of
from ..api import shape_of
from ..results import Swatch
from .correcting import corrected
from .locating import locator
from .marked import MarkedPair, analyzed
from .marks import Marks
from .segmenting import compatibility_of, segmentation_of
from .stepping import Stepper
from .views import Compatibility, Segmentation

__all__ = ["Stepper", "compatibility", "read_finishes", "segment"]


def segment(model: Mesh | Shape, marks: Marks | None = None) -> Segmentation:
    """A model's parts and assemblies, with the roles and corrections of its marks."""
    marks = marks or Marks()
    return segmentation_of(corrected(shape_of(model), marks), marks)


def read_finishes(exemplar: Mesh | Shape, marks: Marks | None = None) -> tuple[Swatch, ...]:
    """Its finishes, in the order of `FINISHES`; none if it is all glass, or all banned."""
    marks = marks or Marks()
    shape = corrected(shape_of(exemplar), marks)
    scheme = scheme_of(shape, tuple(map(locator(shape).element, marks.bans)))
    return tuple(Swatch(n, scheme.finish(n), not scheme.looks[n]) for n in FINISHES if scheme)


def compatibility(
    exemplar: Mesh | Shape,
    target: Mesh | Shape,
    preset: str | None = None,
    exemplar_marks: Marks | None = None,
    target_marks: Marks | None = None,
) -> Compatibility:
    """How well each of the exemplar's elements could do the job of each of the target's."""
    marks = exemplar_marks or Marks(), target_marks or Marks()
    pair = MarkedPair.of(analyzed(exemplar, marks[0]), shape_of(target), preset, marks[1]).pair
    return compatibility_of(pair, 0, *marks)
