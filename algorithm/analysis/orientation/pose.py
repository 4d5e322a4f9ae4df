"""A model stood one way up, and which way is up for one that seems to be lying down."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...geometry.arrays import TINY, Floats
from ...geometry.mesh import Mesh
from ...geometry.sampling import sample
from .classes import CLASSES, FURNITURE, Classifier, turned_features
from .heading import about_z, find_heading
from .views import SAMPLES, unit_sized

# The turn that takes each up axis to Z. A Y-up model's usual front, +Z, goes to -Y.
UPRIGHT = {
    "+X": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "-X": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
    "+Y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-Y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "+Z": np.eye(3),
    "-Z": np.diag([-1.0, 1, -1]),
}
ODDS_TO_STAND_UP = 8.0
ODDS_OF_Y_UP = 20.0
"""Y-up data is so much commoner than its opposite, which is Z-up data that was taken for Y-up."""


@dataclass(frozen=True, eq=False)
class Pose:
    """`mesh` with its axis `up` turned to Z."""

    mesh: Mesh
    up: str
    classifier: Classifier

    @cached_property
    def small(self) -> Mesh:
        """Stood up, at unit size."""
        return unit_sized(self.mesh, UPRIGHT[self.up])[0]

    @cached_property
    def points(self) -> Floats:
        """(n, 3) samples of `small`."""
        return sample(self.small, SAMPLES).points

    @cached_property
    def heading(self) -> float:
        return find_heading(self.small, self.points)

    @cached_property
    def aligned(self) -> Mesh:
        """`small`, lined up with the axes."""
        return unit_sized(self.small, about_z(self.heading))[0] if self.heading else self.small

    @cached_property
    def chances(self) -> Floats:
        """(4, classes) for each quarter turn of `aligned`; what they lack of 1 is for `TIPPED`."""
        return self.classifier.chances(turned_features(self.aligned))[:, :-1]

    @property
    def odds_upright(self) -> float:
        return float((self.chances.sum() + TINY) / max(1 - self.chances.sum(), TINY))

    def righted(self) -> "Pose":
        """Stood up along Y, if it is plainly lying now and is plainly furniture then.

        Lamps and vessels stay as they are: one that lies down looks just like a wall lamp.
        """
        if self.odds_upright > 1 / ODDS_TO_STAND_UP:
            return self
        usual, other = replace(self, up="+Y"), replace(self, up="-Y")
        best = other if other.odds_upright > ODDS_OF_Y_UP * usual.odds_upright else usual
        furniture = CLASSES[best.chances.sum(axis=0).argmax()] in FURNITURE
        return best if furniture and best.odds_upright > ODDS_TO_STAND_UP else self
