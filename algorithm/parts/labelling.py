"""The role of every sample of a surface: the labeller's chances, settled into whole parts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.segmentation.cells import Cells
from ..geometry.arrays import Bools, Floats, Ints, sum_by
from ..geometry.contact import clusters, touch_cells
from ..geometry.sampling import thin
from ..geometry.topology import renumbered
from .labeller import Chances
from .roles import ASSEMBLIES, ROLES, among, roles_of

TWIN_SAMPLES = 2500
FLAT = 0.25


@dataclass(frozen=True, eq=False)
class Labelling:
    """Per sample: `chances` (n, roles), its index into `ASSEMBLIES`, and its chance of being soft.

    `meters` is how long the model's diagonal seems to be. One that `is_flat` belongs in or on a
    wall, as a door, a window or a mirror does.
    """

    cells: Cells
    chances: Floats
    assemblies: Ints
    soft: Floats
    meters: float
    is_flat: bool

    @classmethod
    def of(cls, cells: Cells, found: Chances, kind: str, mirrors: tuple[int, ...]) -> "Labelling":
        """A symmetric model gets symmetric roles."""
        roles = (found.roles + 1e-6) * roles_of(kind)
        size = cells.surface.size
        is_flat = bool(kind == "other" and size[1] < FLAT * size[::2].min())
        if is_flat:  # Its sill carries nothing, and is of the frame.
            roles[:, ROLES.index("rail")] += roles[:, ROLES.index("plinth")]
            roles[:, ROLES.index("plinth")] = 0
        table = np.hstack(
            [roles / roles.sum(axis=1)[:, None], found.assemblies, found.soft[:, None]]
        )
        for axis in mirrors:
            table = (table + _mirror_images(cells, table, axis)) / 2
        table = table.astype(np.float32)[cells.owners]
        roles, assemblies = table[:, : len(ROLES)], table[:, len(ROLES) : -1].argmax(axis=1)
        if kind == "cutlery":
            roles = _parted_at_the_neck(cells, roles)
        roles = _one_job_for_each_deck(cells, roles)
        assemblies *= kind in ("chair", "sofa", "bed")
        return cls(cells, roles, assemblies, table[:, -1], found.meters, is_flat)

    @cached_property
    def roles(self) -> Ints:
        return self.chances.argmax(axis=1)

    def has(self, *roles: str) -> Bools:
        """(n,) the samples with one of these roles."""
        return among(self.roles, *roles)

    def within(self, assembly: str) -> Bools:
        return self.assemblies == ASSEMBLIES.index(assembly)

    def told(self, mask: Bools, role: str) -> "Labelling":
        """With the samples `mask` (n,) certain to have a role, or to be part of an assembly."""
        if role in ASSEMBLIES:
            return replace(self, assemblies=np.where(mask, ASSEMBLIES.index(role), self.assemblies))
        chances = np.where(mask[:, None], np.equal(ROLES, role), self.chances)
        soft = (
            self.soft
            if role == "seat"
            else np.where(mask, role in ("cushion", "mattress"), self.soft)
        )
        return replace(self, chances=chances, soft=soft)


def _one_job_for_each_deck(cells: Cells, chances: Floats) -> Floats:
    """`chances` (n, roles), where one level of one loose part is not partly seat and partly top."""
    pair, surface = [ROLES.index("seat"), ROLES.index("top")], cells.surface
    decks = np.flatnonzero(among(chances.argmax(axis=1), "seat", "top"))
    if len(np.unique(chances[decks].argmax(axis=1))) < 2:
        return chances
    heights = surface.samples.points[decks] * (0, 0, 1)
    bodies = surface.parts[surface.samples.faces[decks]]
    levels = renumbered(clusters(touch_cells(heights)) * (bodies.max() + 1) + bodies)
    winners = sum_by(levels, chances[decks][:, pair], levels.max() + 1).argmax(axis=1)[levels]
    pooled = chances.copy()
    pooled[decks[:, None], pair] = np.eye(2)[winners] * chances[decks][:, pair].sum(axis=1)[:, None]
    return pooled


def _parted_at_the_neck(cells: Cells, chances: Floats) -> Floats:
    """`chances` (n, roles), with all under one level plane a handle and all over it a blade."""
    pair = [ROLES.index("handle"), ROLES.index("blade")]
    heights, levels = cells.surface.samples.points[:, 2], cells.planes.levels[2]
    if not len(levels):
        return chances
    over = heights > levels[:, None]
    agreement = over @ np.diff(chances[:, pair])[:, 0]
    # Of the planes that would nearly do, the neck is where there is least surface.
    girths = (np.abs(heights - levels[:, None]) < 0.02).sum(axis=1)
    over = over[
        np.where(agreement > agreement.max() - 0.08 * len(heights), girths, np.inf).argmin()
    ]
    parted = chances.copy()
    parted[:, pair] = np.c_[~over, over] * chances[:, pair].sum(axis=1, keepdims=True)
    return parted


def _mirror_images(cells: Cells, table: Floats, axis: int) -> Floats:
    """(K, d) for each cell, the mean of `table` (K, d) over its mirror image."""
    samples, flip = cells.surface.samples, 1 - 2 * np.eye(3)[axis]
    few = thin(len(samples), TWIN_SAMPLES)
    near = samples.tree.query(samples.points[few] * flip, k=4)[1]
    # Of the nearest, the one that faces the right way: a board's edge is not its top.
    facing = np.einsum("nkd,nd->nk", samples.normals[near], samples.normals[few] * flip)
    twins = near[np.arange(len(few)), (facing > 0.7).argmax(axis=1)]
    own = cells.owners[few]
    sums = sum_by(own, table[cells.owners[twins]], cells.count) + 0.5 * table
    return sums / (np.bincount(own, minlength=cells.count)[:, None] + 0.5)
