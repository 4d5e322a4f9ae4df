"""Cells: pieces of the surface so small that each has one role (section 4).

They come from loose parts, finishes, creases and the model's own planes. No axis is special, so
one set of cells serves whichever way up the model turns out to be.
"""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.topology import renumbered
from ..colors import Finishes
from ..surface import Surface
from .patches import Bends, find_bends, find_patches
from .planes import Planes, find_planes

MOST_CELLS = 192
MOST_PATCHES = 136
ROUNDS = 8
LEAST_SAMPLES = 6


@dataclass(frozen=True, eq=False)
class Cells:
    """`patches` (F,) are of the surface's faces. Each of its n samples has its `layers` (3, n)
    among the `planes`, and its cell in `owners` (n,)."""

    surface: Surface
    finishes: Finishes
    bends: Bends
    patches: Ints
    planes: Planes
    layers: Ints
    owners: Ints

    @property
    def count(self) -> int:
        return int(self.owners.max()) + 1

    @property
    def areas(self) -> Floats:
        """(K,) as shares of the whole."""
        areas = self.surface.samples.areas
        return np.bincount(self.owners, areas) / areas.sum()


def find_cells(surface: Surface, finishes: Finishes) -> Cells:
    bends = find_bends(surface.mesh)
    patches, planes = find_patches(surface.mesh, finishes.islands, bends), find_planes(surface.mesh)
    layers = planes.layers(surface.samples)
    owners = _largest(surface, patches[surface.samples.faces])
    for rounds_left in range(ROUNDS, 0, -1):
        room = MOST_CELLS - owners.max() - 1
        owners = _halved(owners, layers, planes, -(-room // min(rounds_left, 4)))
    return Cells(surface, finishes, bends, patches, planes, layers, owners)


def _largest(surface: Surface, patches: Ints) -> Ints:
    """(n,) the samples of all but the largest patches join the nearest of those."""
    counts = np.bincount(patches)
    kept = np.isin(patches, np.argsort(-counts, kind="stable")[:MOST_PATCHES])
    if not kept.all():
        patches[~kept] = patches[kept][surface.nearest(kept, surface.samples[~kept])]
    return renumbered(patches)


def _halved(owners: Ints, layers: Ints, planes: Planes, cuts: int) -> Ints:
    """The most worthwhile `cuts`, one to a cell: large planes that leave much on both sides."""
    count, worths = owners.max() + 1, []
    for own, areas in zip(layers, planes.areas, strict=True):
        width = len(areas) + 1
        table = np.bincount(owners * width + own, minlength=count * width).reshape(count, width)
        under = table.cumsum(axis=1)
        lesser = np.minimum(under, under[:, -1:] - under)[:, :-1]
        worths.append((lesser >= LEAST_SAMPLES) * np.sqrt(lesser) * areas**0.25)
    worth = np.hstack([*worths, np.zeros((count, 1))]).round(4)
    axes = np.repeat([0, 1, 2, 0], [*map(len, planes.areas), 1])
    places = np.concatenate([*(np.arange(len(each)) for each in planes.areas), [0]])
    best, chosen = worth.argmax(axis=1), np.zeros(count, dtype=bool)
    chosen[np.argsort(-worth.max(axis=1), kind="stable")[:cuts]] = True
    chosen &= worth.max(axis=1) > 0
    over = layers[axes[best][owners], np.arange(len(owners))] > places[best][owners]
    return renumbered(2 * owners + (over & chosen[owners]))
