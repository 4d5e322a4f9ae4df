"""The numbers behind the measures, read from a preset."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..analysis.descriptors import NAMES
from ..geometry.arrays import Floats

PRESETS = Path(__file__).parents[2] / "presets"


@dataclass(frozen=True, eq=False)
class KernelParameters:
    """The 58 parameters of Eqs. 2 to 4, and the thresholds on Eq. 7 and Eq. 8.

    Weights and sigmas are (13,), in the order of the descriptors' `NAMES`; `walk_weights` is (6,).
    """

    node_weights: Floats
    node_sigmas: Floats
    edge_weights: Floats
    edge_sigmas: Floats
    walk_weights: Floats
    element_threshold: float
    shape_threshold: float


@dataclass(frozen=True, eq=False)
class StyleParameters:
    """Each term's weight and the value at which it saturates, and the distance that matches."""

    weights: dict[str, float]
    ceilings: dict[str, float]
    match_threshold: float


@dataclass(frozen=True, eq=False)
class Preset:
    kernel: KernelParameters
    style: StyleParameters


@cache
def load_preset(path: Path = PRESETS / "untrained.json") -> Preset:
    stored = json.loads(path.read_text(encoding="utf-8"))
    kernel, style = stored["compatibility"], stored["style"]

    def column(table: str, key: str) -> Floats:
        return np.array([kernel[table][name][key] for name in NAMES])

    return Preset(
        KernelParameters(
            column("nodes", "weight"),
            column("nodes", "sigma"),
            column("edges", "weight"),
            column("edges", "sigma"),
            np.array(kernel["walk_weights"]),
            kernel["element_threshold"],
            kernel["shape_threshold"],
        ),
        StyleParameters(
            {name: term["weight"] for name, term in style["terms"].items()},
            {name: term["ceiling"] for name, term in style["terms"].items()},
            style["match_threshold"],
        ),
    )
