"""A transfer on paper: what its edits would take off the style distance, from two summaries.

It follows the table of roles and the sums of `measures.style`, but fits and guards nothing.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from ..edits.treatments import sections
from ..geometry.arrays import TINY, Bools, Floats, Ints
from ..measures.compatibility import CERTAIN
from ..measures.parameters import STYLE_TERMS, StyleParameters
from ..measures.style import NEAR_MISS, SHARED_PART
from ..measures.style_features import BINS
from ..parts.table import row
from .summary import Summary
from .trials import LEAST_IMPROVEMENT

NO_STEP, BASE, DECK, OTHER, FRAME = range(-1, 4)
STEPS = {"board": DECK, "frame": FRAME} | dict.fromkeys(("legs", "underframe", "stem"), BASE)
"""By fitter, but for `OTHER`. Exchanges of the first three steps seldom bar each other."""
FIDELITY, SWEPT_FIDELITY = 0.85, 0.7
"""How well a piece usually keeps its look, and a bar that only has the exemplar's section."""
MISFIT = 0.25
"""Fidelity falls with this power of the stretch that a part needs. Boards stretch for free."""
SHOWING = 0.3
"""Of a part's saliency, what shows when it is a foot or an ornament."""
PLACED = 0.3
"""The share of the ornaments on offer that find a place."""


@dataclass(frozen=True, eq=False)
class Lender:
    """What an exemplar offers to any target."""

    summary: Summary
    style: StyleParameters
    _steps: dict[str, Ints] = field(default_factory=dict, init=False)

    def steps(self, job: str) -> Ints:
        """(m,) the step in which each part could replace one with this job."""
        if job not in self._steps:
            fitters = map(row(job).takes.get, self.summary.parts["job"].tolist())
            self._steps[job] = np.array([STEPS.get(f, OTHER) if f else NO_STEP for f in fitters])
        return self._steps[job]

    @cached_property
    def ornaments(self) -> dict[str, Bools]:
        """(m,) the hard parts that could adorn in each of the commonest ways."""
        parts = self.summary.parts
        return {
            way: (parts["softness"] < 0.3) & [way in row(job).adorns for job in parts["job"]]
            for way in ("column", "apron", "crest", "base moulding", "panel", "side panel")
        }

    def looks_apart(self, target: Summary) -> Floats:
        """(n, m) the style distance between the target's parts and these."""
        old, new = target.parts["looks"], self.summary.parts["looks"]
        apart = np.zeros((len(old), len(new)))
        for n, term in enumerate(STYLE_TERMS):
            difference = cdist(old[:, n], new[:, n], "cityblock") / BINS
            apart += (
                np.minimum(difference / self.style.ceilings[term], 1) * self.style.weights[term]
            )
        return apart


def rehearse(lender: Lender, target: Summary, compatible: Bools | bool = True) -> Floats:
    """What the score is found from, the style distance first. `compatible` is (n, m)."""
    rehearsal, exemplar = Rehearsal(lender, target, compatible), lender.summary
    return np.array(
        [
            rehearsal.distance,
            *rehearsal.figures(),
            exemplar.frame.kind == target.frame.kind,
            *target.traits.values(),
            *exemplar.traits.values(),
        ]
    )


class Rehearsal:
    """Tables are (n, m): the target's parts by the exemplar's.

    An edit is four amounts: the exemplar's cost that it removes, the target's cost that it removes,
    the saliency that it adds to the target, and one for the part that the two then share.
    """

    def __init__(self, lender: Lender, target: Summary, compatible: Bools | bool) -> None:
        self.lender, self.target, self.compatible = lender, target, compatible
        self.old, self.new = old, new = target.parts, lender.summary.parts
        apart = np.minimum(lender.looks_apart(target) / lender.style.match_threshold, 1)
        ours, theirs = _costs(old, apart.min(axis=1)), _costs(new, apart.min(axis=0))
        self.costs = float(theirs.sum()), float(ours.sum())
        self.distance = sum(self.costs) / 2
        site, holds = old["site"][:, : len(old)], new["holds"][:, : len(new)]
        self.given_up, self.room, self.lent = site @ ours, site @ old["share"], holds @ theirs
        scale = np.exp(lender.summary.traits["saliency"] - target.traits["saliency"])
        self.life_size = holds @ new["share"] * scale
        jobs = old["job"].tolist()
        remade = np.array([job in sections.FITTERS for job in jobs])
        self.swept = np.outer(remade & (old["certainty"] > sections.SURE), new["is_member"])
        self.offered = np.array([lender.steps(job) for job in jobs])
        self.steps = np.where(self.swept, BASE, self.offered)

    def edits(self) -> Floats:
        """(3, 4) the best of `BASE`, of `DECK` and of `OTHER`; zeros where none would help."""
        offers = self._offers[:FRAME]
        edits = self._exchanges.reshape(4, -1).T[offers.argmax(axis=1)]
        edits *= offers.max(axis=1, keepdims=True) > LEAST_IMPROVEMENT
        if self.target.traits["footless"] and not edits[BASE].any():
            edits[BASE] = self._feet()
        return edits

    def figures(self) -> Floats:
        """Roots of each step's gain, alone and after the earlier ones, and of its amounts."""
        edits, ornaments = self.edits(), self._ornaments()
        running = self._gain(edits.cumsum(axis=0).T)
        total = running[-1] + PLACED * sum(ornaments)
        found = self._offers.max(axis=1), running, *edits.T[:2], ornaments, total, self.costs
        return np.sqrt(np.hstack(found).clip(0))

    @cached_property
    def _offers(self) -> Floats:
        """(4, n * m) by step, the gain of each exchange alone."""
        return (self.steps.ravel() == np.c_[: FRAME + 1]) * self._gain(self._exchanges).ravel()

    def _gain(self, edits: Floats) -> Floats:
        """(...) of `edits` (4, ...)."""
        theirs = np.maximum(self.costs[0] - edits[0], 0)
        ours = (self.costs[1] - edits[1]) / np.maximum(1 + edits[2], 1e-3)
        return 1 - (theirs + ours) / 2 * (1 - SHARED_PART * edits[3]) / (self.distance + TINY)

    @cached_property
    def _exchanges(self) -> Floats:
        """(4, n, m) for the exemplar's part itself, or else a bar with its section."""
        old, new = self.old[:, None], self.new
        boards = self.steps == DECK
        stretch = np.abs(np.log((old["size"] + 0.05) / (new["size"] + 0.05))).mean(axis=2)
        sure = np.minimum(old["certainty"] / CERTAIN, 1) * np.minimum(new["certainty"] / CERTAIN, 1)
        fidelity = FIDELITY * sure**4 * np.exp(-MISFIT * stretch * ~boards)
        fidelity *= (self.offered != NO_STEP) & self.compatible & (sure**4 > 0.5) & self._suited()
        fidelity = np.maximum(fidelity, SWEPT_FIDELITY * self.swept)
        # A board takes the area of the old one. Anything else keeps some of its own size.
        in_place = self.room[:, None] / (old["interest"] + TINY) * new["interest"]
        saliency = np.where(boards, in_place, np.sqrt(in_place * self.life_size))
        removed = self.given_up[:, None] - saliency * (1 - fidelity)
        edits = fidelity * self.lent, removed, saliency - self.room[:, None], fidelity
        return np.array(edits) * (fidelity * self.room[:, None] > 0)

    def _suited(self) -> Bools:
        """Which exchanges escape the fitters' commonest refusals."""
        old, new, traits = self.old[:, None], self.new, self.target.traits
        alike = old["job"] == new["job"]
        board = (old["is_round"] == new["is_round"]) & (alike | new["is_plank"])
        second_apron = (new["job"] == "base") & ~alike & bool(traits["rail"] or traits["front"])
        too_low = bool(traits["heavy"]) & ((new["job"] == "base") | (new["job"] == "underframe"))
        return np.where(self.steps == DECK, board, ~(second_apron | too_low))

    def _additions(self) -> Floats:
        """(4, m) for each of the exemplar's parts, where nothing gives way to it."""
        saliency, fidelity = self.life_size * SHOWING, np.full(len(self.new), FIDELITY)
        return np.array([fidelity * self.lent, saliency * (fidelity - 1), saliency, fidelity])

    def _feet(self) -> Floats:
        edits = self._additions() * ((self.lender.steps("leg") == BASE) | self.new["is_member"])
        return edits[:, self._gain(edits).argmax()]

    def _ornaments(self) -> list[float]:
        """The gain of the best of each kind, as far as the target has a ground for it."""
        traits, gains = self.target.traits, self._gain(self._additions())
        grounds = {
            "column": traits["panels"] > 0.2,
            "apron": traits["heavy"] or traits["rail"] + traits["front"] + traits["panels"] < 0.1,
            "crest": traits["panels"] > 0.2,
            "base moulding": traits["heavy"],
            "panel": traits["front"],
            "side panel": traits["panels"],
        }
        return [
            gains.max(initial=0, where=parts) * grounds[way]
            for way, parts in self.lender.ornaments.items()
        ]


def _costs(parts: np.ndarray, nearest: Floats) -> Floats:
    """(n,) each part's share of its shape's cost. It is as near as any part that holds it."""
    held = np.where(parts["holds"][:, : len(parts)], nearest[:, None], 1)
    return held.min(axis=0) ** NEAR_MISS * parts["share"]
