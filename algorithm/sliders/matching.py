"""Match Exemplar: the slider values at which a target has an exemplar's scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..assembly.assembly import Assembly, Change
from ..assembly.warps.basic import PointWarp
from ..geometry.arrays import Floats
from ..measures.guard import Guard
from ..measures.parameters import Preset
from .anatomy import ATTRIBUTES
from .teacher import Teacher

SWEEPS = 2
LEAST_RESPONSE = 0.004
"""A slider that changes its score by less, from end to end, cannot be steered by it."""
LEAST_VALUE = 0.1

Objection = Callable[[Floats], str | None]
"""Why the welded vertices may not make these moves (W, 3), to follow "it would"."""


def nearest_values(teacher: Teacher, exemplar: Teacher) -> Floats:
    """(5,) from -1 to 1. One slider can shift another's score, so all are set twice."""
    values, wanted = np.zeros(ATTRIBUTES), exemplar.scores()
    unlike = teacher.anatomy.unlike(exemplar.anatomy)
    shared = [at for at, each in enumerate(teacher.anatomy.attributes) if each.name not in unlike]
    steps = np.array([-1.0, 0, 1])
    for index in SWEEPS * shared:
        own = np.arange(ATTRIBUTES) == index
        scores = np.array([teacher.scores(np.where(own, step, values))[index] for step in steps])
        responds = np.diff(scores).min() > LEAST_RESPONSE / 2
        values[index] = np.interp(wanted[index], scores, steps) if responds else 0
    return np.where(np.abs(values) < LEAST_VALUE, 0, values)


def guarded(
    teacher: Teacher, values: Floats, objection: Objection | None
) -> tuple[Floats, dict[int, str]]:
    """As much of each value as does no harm, and by slider why it was held back."""
    kept, reasons = np.zeros(ATTRIBUTES), {}
    for index in np.flatnonzero(values):
        for share in (1, 0.5, 0):
            kept[index] = share * values[index]
            moves = np.tensordot(kept, teacher.moves, 1)
            reason = _fault(teacher, moves, objection) if share else None
            if not reason:
                break
            reasons[int(index)] = reason
    return kept, reasons


def _fault(teacher: Teacher, moves: Floats, objection: Objection | None) -> str | None:
    if len(teacher.folds.flipped(moves, both_ways=False)):
        return "turn faces over"
    return objection(moves) if objection else None


def function_guard(teacher: Teacher, preset: Preset) -> Objection:
    """The guard of a transfer."""
    shape = teacher.shape
    kernel = preset.between(shape.frame, shape.frame)
    guard, tree = Guard(shape, kernel), cKDTree(teacher.mesh.vertices, balanced_tree=False)

    def objection(moves: Floats) -> str | None:
        change = Change((), (), (_Carried(tree, moves),), 1.0, "Move the sliders")
        return guard.objection(Assembly(shape, (change,)))

    return objection


@dataclass(frozen=True, eq=False)
class _Carried(PointWarp):
    """Moves a sketch's vertices as the nearest of the mesh's."""

    tree: cKDTree
    moves: Floats

    def move(self, points: Floats) -> Floats:
        return points + self.moves[self.tree.query(points)[1]]
