"""What an artist does to a borrowed part, along its own axes."""

import math
from dataclasses import dataclass

from ...geometry.errors import InputError

SCALE_RANGE = (0.1, 10.0)
MOST_REPEATS = 12

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Adjustment:
    """The part is repeated, flipped in its place, scaled, turned about its joint, and moved.

    `move` is in shares of the target's diagonal, and `turn` in radians about X, Y and then Z.
    `repeats` is how many there are in a row; None leaves that as it was fitted.
    """

    move: Triple = (0.0, 0.0, 0.0)
    turn: Triple = (0.0, 0.0, 0.0)
    scale: Triple = (1.0, 1.0, 1.0)
    flip: tuple[bool, bool, bool] = (False, False, False)
    repeats: int | None = None

    def __post_init__(self) -> None:
        for name in ("move", "turn", "scale", "flip"):
            values = tuple(getattr(self, name))
            if len(values) != 3 or not all(map(math.isfinite, values)):
                raise InputError(f"{name} needs three finite values")
            object.__setattr__(self, name, values)  # A list could not be hashed.
        low, high = SCALE_RANGE
        if not all(low <= each <= high for each in self.scale):
            raise InputError(f"scale must be from {low} to {high:g}")
        if self.repeats is not None and not 1 <= self.repeats <= MOST_REPEATS:
            raise InputError(f"repeats must be from 1 to {MOST_REPEATS}")


AS_FITTED = Adjustment()
