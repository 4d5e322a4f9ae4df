"""Symmetry groups of elements, and the mirror planes of a surface (section 4)."""

from collections.abc import Sequence

import numpy as np

from ..analysis.orientation.heading import about_z
from ..geometry.arrays import Ints
from ..geometry.icp import UPRIGHT_TURNS, icp
from ..geometry.sampling import Samples, thin
from .element import Element

SYMMETRIC = 0.04
"""The most `asymmetry` that a mirror plane may have."""


def symmetry_groups(elements: Sequence[Element]) -> Ints:
    """(n,) a label per element, equal for congruent ones: the first such element's number."""
    labels = np.arange(len(elements))
    for index, element in enumerate(elements):
        for leader in np.unique(labels[:index]):
            members = np.flatnonzero(labels[:index] == leader)
            if _congruent(elements[leader], element) and not any(
                (elements[member].mask & element.mask).any() for member in members
            ):
                labels[index] = leader
                break
    return labels


def _congruent(one: Element, other: Element) -> bool:
    if (one.job, one.assembly) != (other.job, other.assembly):
        return False
    if one.job == "shade":
        return bool(np.allclose(one.size, other.size, rtol=0.15))
    mirrored = np.c_[-other.box[::-1, 0], other.box[:, 1:]]
    if one.is_fitting and one.side[0] and np.allclose(one.box, mirrored, atol=0.01):
        return True  # It has too few samples to be compared by them.
    slack = 0.012 + 0.06 * one.size[2]
    level = np.abs(one.box[:, 2] - other.box[:, 2]).max() < slack
    stacked = one.is_fitting and abs(one.size[2] - other.size[2]) < slack
    if not (level or stacked) or not 0.75 < one.area / other.area < 1.33:
        return False
    widths = [np.hypot(*element.size[:2]) for element in (one, other)]
    if abs(widths[0] - widths[1]) > 0.015 + 0.25 * max(widths):
        return False
    bearings = [np.arctan2(*element.samples.center[1::-1]) for element in (one, other)]
    turns = np.append(UPRIGHT_TURNS, [about_z(bearings[1] - bearings[0])], axis=0)
    spacing = np.sqrt(one.area / min(len(one.samples), len(other.samples)))
    return icp(one.samples, other.samples, turns=turns, steps=1).gap < 1.1 * spacing + 0.003


def asymmetry(samples: Samples, axis: int, about: float = 0.0) -> float:
    """The share of `samples` whose mirror image across a plane lies off their surface."""
    images = samples.points[thin(len(samples), 400)].copy()
    images[:, axis] = 2 * about - images[:, axis]
    spacing = np.sqrt(samples.areas.sum() / len(samples))
    gaps, _ = samples.tree.query(images, distance_upper_bound=0.006 + 1.3 * spacing)
    return float(np.isinf(gaps).mean())


def mirror_axes(samples: Samples, mount: str) -> tuple[int, ...]:
    """The level axes across which a model in its canonical frame is symmetric."""
    upright = (0,) if mount == "hand" else (0, 1)  # Cutlery's Y is the room's up.
    return tuple(axis for axis in upright if asymmetry(samples, axis) < SYMMETRIC)
