"""A choice made for one piece of a room, which the others follow."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Motif:
    """In one result, the exemplar's `element` became the part with this `role`, such as "support".

    `thickness` is in the target's units. Motifs hold for one analysis, and are not for storing.
    """

    role: str
    element: int
    thickness: float
