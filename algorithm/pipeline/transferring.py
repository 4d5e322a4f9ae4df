"""The one-click transfer, which Blender, the command line and Python callers share."""

from ..geometry.mesh import Mesh
from ..measures.parameters import find_preset
from ..parts.shape import Shape
from .api import shape_of
from .results import Progress, Settings, Transfer
from .workbench.marked import Exemplars, MarkedPair, analyzed
from .workbench.marks import Marks


def transfer(
    exemplar: Exemplars,
    target: Mesh | Shape,
    settings: Settings | None = None,
    progress: Progress | None = None,
    exemplar_marks: Marks | None = None,
    target_marks: Marks | None = None,
) -> Transfer:
    """Give `target` the style of `exemplar`, or of a list of them, obeying their marks.

    No model is changed. Raises `InputError`.
    """
    settings = settings or Settings()
    find_preset(settings.preset)  # A bad one must not wait for the analyses.
    report = progress or (lambda stage, done: None)
    report("Analyzing the exemplar", 0.0)
    exemplars = analyzed(exemplar, exemplar_marks)
    report("Analyzing the target", 0.1)
    marked = MarkedPair.of(exemplars, shape_of(target), settings.preset, target_marks)
    return marked.transfer(settings, report)


marked_transfer = transfer
"""The name that the manual uses where there are marks."""
