"""Which aspects of a target an edit decides."""

from functools import lru_cache

import numpy as np

from ..geometry.arrays import Ints
from ..parts.aspects import ASPECTS, BACK, LEGS, aspect_for
from ..parts.roles import ROLES
from ..parts.shape import Shape
from .edit import Edit

NAMES = tuple(ASPECTS)


def aspect_of(edit: Edit, target: Shape) -> str:
    """The one that it is offered under."""
    if not edit.outgoing:
        return aspect_for(edit.variant) if edit.kind == "add" else LEGS
    own = target.elements[edit.outgoing[0]]
    return BACK if own.assembly == "back" else aspect_for(own.job)


def aspects_of(edit: Edit, target: Shape) -> tuple[str, ...]:
    """That one, and then those that it replaces along the way, as a whole frame does the legs."""
    along = _replaced(target, edit.outgoing) if edit.kind == "substitute" else ()
    return tuple(dict.fromkeys((aspect_of(edit, target), *along)))


def _replaced(target: Shape, outgoing: tuple[int, ...]) -> tuple[str, ...]:
    aspects, areas = sample_aspects(target), target.surface.samples.areas
    gone = np.any([areas < 0, *(target.elements[index].mask for index in outgoing)], axis=0)
    lost, had = (np.bincount(aspects, weights) for weights in (areas * gone, areas))
    return tuple(NAMES[index] for index in np.flatnonzero(lost > had / 2))


@lru_cache(maxsize=1)
def sample_aspects(target: Shape) -> Ints:
    """(n,) for each sample of the surface, an index into `NAMES`."""
    by_role = np.array([NAMES.index(aspect_for(role)) for role in ROLES])
    in_back = target.anatomy.labelling.within("back")
    return np.where(in_back, NAMES.index(BACK), by_role[target.anatomy.roles])
