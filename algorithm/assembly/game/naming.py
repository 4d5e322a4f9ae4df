"""Which of an asset's objects are its look, and which only stand in for that, by their names."""

import re
from collections.abc import Sequence

LOOK, COLLIDER = 0, -1
"""In place of a level of detail."""
# As Unreal, Unity and Godot name them.
HULL = re.compile(
    r"^(UCX|UBX|USP|UCP)_|-(col|convcol)only\b|[_. -](collision|collider)[_\d]*(?=(\.\d+)?$)", re.I
)
LOD = re.compile(r"(?:^|[_. -])LOD_?(\d+)(?![a-z])", re.I)
COPY_NUMBER = re.compile(r"\.\d+$")
LIKE_SIZE = 0.5
"""A level of detail is about as large as what it stands for; a knob beside it is far smaller."""


def levels_of(names: Sequence[Sequence[str]], sizes: Sequence[float]) -> list[int]:
    """For each object `LOOK`, `COLLIDER`, or its number if it is a coarser level of detail.

    Its `names` are its own, and those of the empties that hold it. Some are always the look.
    """
    hulls = [any(map(HULL.search, own)) for own in names]
    found = [next(filter(None, map(LOD.search, own)), None) for own in names]
    numbers = {index: int(match[1]) for index, match in enumerate(found) if match}
    plain = [index for index, hull in enumerate(hulls) if not (hull or index in numbers)]

    def is_finest(other: int, level: int) -> bool:
        """As Desk is beside Desk_LOD1."""
        stems = {COPY_NUMBER.sub("", stem_of(names[each][0])) for each in (level, other)}
        return len(stems) == 1 or sizes[other] > LIKE_SIZE * sizes[level]

    finest = min(numbers.values(), default=0)
    if finest and any(is_finest(other, level) for level in numbers for other in plain):
        finest = 0
    coarser = {index: number for index, number in numbers.items() if number > finest}
    levels = [COLLIDER if hull else coarser.get(index, LOOK) for index, hull in enumerate(hulls)]
    return levels if LOOK in levels else [LOOK] * len(names)


def names_a_stand_in(name: str) -> bool:
    """Or the finest level of detail."""
    return bool(LOD.search(name) or HULL.search(name))


def stem_of(name: str) -> str:
    """What the name of a level of detail or of a hull has in common with its model's."""
    return HULL.sub("", LOD.sub("", name)).lower()
