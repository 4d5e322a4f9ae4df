"""A choice made for one piece of a room, which the others follow."""

from dataclasses import dataclass

NO_ELEMENT = -1


@dataclass(frozen=True)
class Motif:
    """In one result, the exemplar's `element` became the part with this `role`, such as "support".

    `thickness` is in the target's units. Motifs hold for one analysis, and are not for storing.
    Among several exemplars, `exemplar` is the place of that one; and a motif with `NO_ELEMENT`
    only says that an aspect, its `role`, comes from there.
    """

    role: str
    element: int
    thickness: float
    exemplar: int = 0
