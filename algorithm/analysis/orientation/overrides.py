"""What a user may say about a model, where inference gets it wrong."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.errors import InputError

AXES = ("+X", "-X", "+Y", "-Y", "+Z", "-Z")
KINDS = (
    *("table", "chair", "sofa", "cabinet", "bed"),
    *("standing", "ceiling", "wall", "cutlery", "vessel"),
    *("other", "car", "shoe", "airplane"),
)
"""Those that a user may name. Blender saves a choice by its place here, so new ones go last."""


@dataclass(frozen=True)
class Overrides:
    """`up` and `front` are among `AXES`, in the mesh's coordinates, and `kind` among `KINDS`.

    None leaves each to be inferred. For a model that is turned in the room, `front` is the
    nearest axis. Seen from its front, a vessel has its handle on the right. Cutlery's front is
    its handle's end when it lies, and its upper face when it stands.
    """

    up: str | None = None
    front: str | None = None
    kind: str | None = None

    def __post_init__(self) -> None:
        for name, known in (("up", AXES), ("front", AXES), ("kind", KINDS)):
            if getattr(self, name) not in (None, *known):
                raise InputError(f"{name} must be one of {', '.join(known)}")
        if self.front and self.front[1] == (self.up or "+Z")[1]:
            raise InputError("the front cannot lie along the up axis")


def direction(axis: str) -> Floats:
    """(3,) the unit vector along one of `AXES`."""
    return np.eye(3)["XYZ".index(axis[1])] * (1 if axis[0] == "+" else -1)
