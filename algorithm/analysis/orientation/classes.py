"""A small network that names a model's class and its front together."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from .views import describe, look_at

FORMAT = 2
PRESET = Path(__file__).parents[3] / "presets" / "classes.json"
TIPPED = "tipped"
"""The class of any model that is not upright."""
FURNITURE = ("table", "chair", "sofa", "cabinet", "bed")
CLASSES = (*FURNITURE, "other", "standing", "ceiling", "wall", "vessel", TIPPED)


@dataclass(frozen=True, eq=False)
class Classifier:
    """One hidden layer. `hidden` is (f + 1, h) and `output` (h + 1, classes), biases last."""

    hidden: Floats
    output: Floats

    def activations(self, features: Floats) -> Floats:
        """(..., h) from (..., f)."""
        return np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)

    def chances(self, features: Floats) -> Floats:
        """(..., 4, classes) how likely each turn is to face front with each class; they sum to 1.

        `features` is (..., 4, f), from `turned_features`.
        """
        active = self.activations(features.reshape(-1, features.shape[-1]))
        scores = (active @ self.output[:-1] + self.output[-1]).reshape(*features.shape[:-1], -1)
        odds = np.exp(scores - scores.max(axis=(-2, -1), keepdims=True))
        return odds / odds.sum(axis=(-2, -1), keepdims=True)


def turned_features(mesh: Mesh) -> Floats:
    """(4, f) the features of an aligned mesh near unit size, after 0 to 3 quarter turns."""
    views = look_at(mesh)
    return np.array([describe(views.turned(quarters)) for quarters in range(4)])


@cache
def load_classifier(path: Path = PRESET) -> Classifier:
    stored = json.loads(path.read_text(encoding="utf-8"))
    if stored["format"] != FORMAT:
        raise InputError(f"{path} has format {stored['format']}, and this version reads {FORMAT}")
    return Classifier(np.array(stored["hidden"]), np.array(stored["output"]))
