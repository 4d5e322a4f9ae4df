"""The functions that Blender, the command line and Python callers share."""

from collections import Counter

from ..analysis.shape import Shape, find_shape
from ..assembly.finish import finish
from ..edits.candidates import substitutions
from ..edits.reprofile import reprofilings
from ..geometry.mesh import Mesh
from ..measures.guard import Guard
from ..measures.looks import Looks
from ..measures.parameters import find_preset
from ..measures.style import StyleMeasure
from ..search.ranking import distinct_best
from ..search.tabu import FIRST_TRIES, TabuSearch
from .results import Alternative, Progress, Settings, Transfer
from .validation import validate

__all__ = ["Shape", "analyze", "transfer"]

CATEGORY_WORDS = {
    "furniture": "furniture",
    "lamp": "a lamp",
    "cutlery": "cutlery",
    "vessel": "a cup or a pot",
}


def analyze(mesh: Mesh) -> Shape:
    """Find a model's elements, once for any number of transfers. Raises `InputError`."""
    validate(mesh)
    return find_shape(mesh)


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

    if exemplar.frame.category != target.frame.category:
        one, other = (CATEGORY_WORDS[shape.frame.category] for shape in (exemplar, target))
        return Transfer(
            (), f"The exemplar looks like {one} and the target like {other}: no part fits."
        )

    report("Matching parts", 0.2)
    kernel = preset.between(exemplar.frame, target.frame)
    style = StyleMeasure(Looks(exemplar), Looks(target), preset.style)
    guard = Guard(target, kernel)
    search = TabuSearch(
        style,
        guard,
        lambda tries: report("Trying edits", 0.3 + 0.6 * min(tries / (1.5 * FIRST_TRIES), 1)),
    )
    search.run([substitutions(style, guard), reprofilings(style)])

    report("Building results", 0.9)
    alternatives = tuple(
        Alternative(
            finish(solution.assembly, exemplar),
            1 - solution.distance / style.distance,
            tuple(change.words for change in solution.assembly.changes),
        )
        for solution in distinct_best(search.solutions, settings.alternatives)
    )
    return Transfer(alternatives, None if alternatives else _reason(search.refusals))


def _reason(refusals: Counter[str]) -> str:
    if not refusals:
        return "No part of the exemplar can do the job of a part of the target."
    commonest = " or ".join(reason for reason, _ in refusals.most_common(2))
    return f"With the exemplar's parts, the target would {commonest}."
