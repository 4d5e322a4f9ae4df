"""How likely an art director is to keep a result, as learned from blind grades."""

import json
from functools import cache

import numpy as np

from ..edits.ornaments.add import PADS
from ..geometry.arrays import Floats
from ..measures.parameters import PRESETS
from .trials import Solution, Trials

WEIGHTS = PRESETS / "ranking.json"
TERMS = ("gain", "taken", "misfit", "exchanges", "ornaments", "shortening")


def terms(solution: Solution, trials: Trials) -> Floats:
    """By `TERMS`: the share of the style distance that is gone, and of the surface that is new;
    how ill the worst part fits; how many parts went and how many ornaments came, as logarithms;
    and how far the body's heights have moved."""
    assembly, changes = solution.assembly, solution.assembly.changes
    samples = assembly.target.surface.samples
    new = sum(piece.samples.areas.sum() for piece in assembly.pieces)
    return np.array(
        [
            np.sqrt(max(trials.gain(solution), 0)),
            np.sqrt(new / (new + samples.areas[assembly.kept].sum())),
            1 - min((change.fitness for change in changes), default=1),
            np.log1p(sum(bool(change.removed) for change in changes)),
            np.log1p(sum(change.adorns not in ("", *PADS) for change in changes)),
            10 * np.abs(assembly.lift.after[2] - assembly.lift.before[2]).max(),
        ]
    )


def merit(solution: Solution, trials: Trials) -> float:
    """The logarithm of the odds of being kept, but for a constant."""
    return float(terms(solution, trials) @ _weights())


@cache
def _weights() -> Floats:
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))["weights"]
    return np.array([stored[name] for name in TERMS])
