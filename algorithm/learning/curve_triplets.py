"""Training triplets of curves, from the curves that matched parts share (section 5.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..curves.features import VIEWS, Curve, find_curves
from ..geometry.arrays import Floats
from ..geometry.icp import UPRIGHT_TURNS
from ..geometry.sampling import thin
from ..measures.compatibility import similarities
from ..measures.curve_kernel import curve_squares
from ..measures.parameters import KernelParameters
from ..parts.element import Element
from ..parts.shape import Shape
from .triplets import Evidence

MOST_COMPARED = 40
"""Curves of one element."""
PER_PART, OTHERS = 4, 4
"""Matched curves that are taken from a pair of parts, and random rivals for each."""
GAP = 0.04
"""The mean distance, in their elements' boxes, at which two curves no longer match."""
BENT = 0.02
"""Any two straight curves match. A curve counts if it strays by this share of its length."""


@dataclass(frozen=True, eq=False)
class CurveEvidence:
    """Of one set. In each of t triplets, a matched pair of curves comes before a random one.

    `elements` (t, 2) is Eq. 5 for their elements, and `squares` (4, t, 2) their descriptors'.
    """

    elements: Floats
    squares: Floats

    @property
    def count(self) -> int:
        """Of matched pairs."""
        return len(self.elements) // OTHERS


def mine_curves(evidence: Sequence[Evidence], kernel: KernelParameters) -> CurveEvidence:
    """From the matched parts of one set."""
    random = np.random.default_rng(0)
    shapes = dict.fromkeys(end for each in evidence for end in (each.one, each.other))
    curves = {shape: find_curves(shape, VIEWS) for shape in shapes}
    elements, squares = [np.zeros(0)], [np.zeros((4, 0))]
    for each in evidence:
        pairs: list[tuple[Curve, Curve]] = []
        for own, match in _matches(each, curves[each.one], curves[each.other]):
            kin = [c for c in curves[each.other] if c.kind == own.kind and c is not match]
            for rival in random.integers(len(kin), size=OTHERS) if kin else ():
                pairs += [(own, match), (own, kin[rival])]
        if pairs:
            table = similarities(each.one.graph, each.other.graph, kernel)
            elements.append(np.array([table[a.element, b.element] for a, b in pairs]))
            squares.append(curve_squares(each.one, each.other, pairs))
    return CurveEvidence(np.hstack(elements).reshape(-1, 2), np.hstack(squares).reshape(4, -1, 2))


def _matches(
    evidence: Evidence, mine: list[Curve], theirs: list[Curve]
) -> Iterator[tuple[Curve, Curve]]:
    """Curves of one kind that coincide once their elements are stretched to one box."""
    for p, q in evidence.matched:
        (ones, here), (others, there) = _on(evidence.one, p, mine), _on(evidence.other, q, theirs)
        if not (ones and others):
            continue
        images = np.einsum("tij,cnj->tcni", UPRIGHT_TURNS, there)
        images = np.concatenate([images, images[:, :, ::-1]])
        gaps = np.linalg.norm(here[:, None, None] - images, axis=4).mean(axis=3).min(axis=1)
        gaps[np.array([[a.kind != b.kind for b in others] for a in ones])] = np.inf
        found = np.flatnonzero(gaps.min(axis=1) < GAP)
        yield from ((ones[n], others[gaps[n].argmin()]) for n in found[thin(len(found), PER_PART)])


def _on(shape: Shape, index: int, curves: list[Curve]) -> tuple[list[Curve], Floats]:
    """Some of the bent curves on an element or its parts, and (k, 24, 3) their places in it."""
    element: Element = shape.elements[index]
    within = shape.overlap[:, index] > 0.9
    bent = [curve for curve in curves if within[curve.element] and _is_bent(curve)]
    bent = [bent[n] for n in thin(len(bent), MOST_COMPARED)]
    places = np.reshape([curve.even for curve in bent], (-1, 24, 3)) - element.box.mean(axis=0)
    return bent, places / (element.size + 0.02 * element.size.max())


def _is_bent(curve: Curve) -> bool:
    chord = np.linspace(curve.even[0], curve.even[-1], len(curve.even))
    return bool(np.linalg.norm(curve.even - chord, axis=1).max() > BENT * curve.length)
