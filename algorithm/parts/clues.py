"""What the labeller is told of each cell: never a name, and nothing that knows which way is up.

Most clues have one value for each of the six `DIRECTIONS`, so turning a model only reorders them.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.segmentation.cells import Cells
from ..analysis.segmentation.patches import RIDGE
from ..geometry.arrays import Bools, Floats, Ints, boxes_by, rows, sum_by
from ..geometry.sampling import Samples
from ..geometry.topology import renumbered

DIRECTIONS = np.vstack([-np.eye(3), np.eye(3)])
PROBES = 8
"""Samples of each cell that cast rays."""
CLEARANCE = 2e-4
SLICES = 24


@dataclass(frozen=True, eq=False)
class Clues:
    """For K cells of a model whose box has this `size` (3,).

    gaps: (K, g, 6) from the model's box in to that of the cell, its patch, its part and so on.
    lengths: (K, l, 6) of rays. shares: (K, s, 6) from 0 to 1. slices: (K, 3, 6) the gaps round the
    model's cross-section through the cell, across each axis. facts: (K, f) have no direction.
    touching: (K, K). bodies: (K,) the loose part. areas: (K,) shares of the whole.
    """

    size: Floats
    gaps: Floats
    lengths: Floats
    shares: Floats
    slices: Floats
    facts: Floats
    touching: Bools
    bodies: Ints
    areas: Floats

    def turned(self, turn: Floats) -> "Clues":
        """Those of the model after a (3, 3) turn or mirroring that takes axes to axes."""
        order = (DIRECTIONS @ turn @ DIRECTIONS.T).argmax(axis=1)
        axes = order[:3] % 3
        return replace(
            self,
            size=self.size[axes],
            gaps=self.gaps[..., order],
            lengths=self.lengths[..., order],
            shares=self.shares[..., order],
            slices=self.slices[:, axes][..., order],
        )

    def select(self, cells: Ints) -> "Clues":
        own = {name: table[cells] for name, table in vars(self).items() if name != "size"}
        return Clues(self.size, **own | {"touching": own["touching"][:, cells]})


def find_clues(cells: Cells) -> Clues:
    surface, owners = cells.surface, cells.owners
    samples, bounds = surface.samples, surface.mesh.bounds
    probes = _probes(owners)
    faces = samples.faces[probes[:, PROBES // 2]]
    boxes = boxes_by(owners, samples.points)
    gaps, shares, facts = [_gaps(boxes, bounds)], [], []
    for groups in _groupings(cells):
        own = groups[faces]
        gaps.append(
            _gaps(boxes_by(groups[surface.mesh.corner_faces], surface.mesh.points), bounds)[own]
        )
        directed, plain = _forms(cells, groups)
        shares.append(directed[own])
        facts.append(plain[own])

    lengths, open_, depth = _rays(cells, samples[probes.ravel()])
    facing = _facing(samples.normals)
    slices, around = _slices(samples, facing, bounds)
    layers = _slice_numbers(rows(samples.points, probes.ravel()), bounds).reshape(-1, PROBES, 3)
    shares += [
        (sum_by(owners, facing, cells.count) / np.bincount(owners)[:, None])[:, None],
        open_,
        around[np.tile(layers, 2), np.arange(6)].mean(axis=1).swapaxes(1, 2),
    ]
    facts += [np.log(cells.areas)[:, None] / 3 + 2, depth, cells.finishes.traits[faces]]
    touching = surface.touching(owners, np.arange(len(owners)), cells.count).toarray() > 0
    return Clues(
        np.ptp(bounds, axis=0),
        np.stack(gaps, axis=1),
        lengths,
        np.concatenate(shares, axis=1),
        slices[layers, np.arange(3)].mean(axis=1),
        np.hstack(facts),
        touching,
        surface.parts[faces],
        cells.areas,
    )


def _probes(owners: Ints) -> Ints:
    """(K, PROBES) samples that are spread over each cell."""
    counts = np.bincount(owners)[:, None]
    steps = ((np.arange(PROBES) + 0.5) / PROBES * counts).astype(int)
    return np.argsort(owners, kind="stable")[counts.cumsum(axis=0) - counts + steps]


def _groupings(cells: Cells) -> list[Ints]:
    """(F,) each face's patch, its loose part, that part's share of its finish, and its finish."""
    parts, looks = cells.surface.parts, cells.finishes.looks
    islands = renumbered(parts * (cells.finishes.islands.max() + 1) + cells.finishes.islands)
    return [cells.patches, parts, islands, renumbered(looks)]


def _gaps(boxes: Floats, bounds: Floats) -> Floats:
    return np.hstack([boxes[0] - bounds[0], bounds[1] - boxes[1]])


def _facing(normals: Floats) -> Floats:
    """(n, 6) how much each normal looks along each direction; they add up to one."""
    return np.hstack([-normals, normals]).clip(0) ** 2


def _forms(cells: Cells, groups: Ints) -> tuple[Floats, Floats]:
    """Per group of faces: (G, 2, 6) where it faces and runs, and (G, 9) what it is like."""
    mesh, samples = cells.surface.mesh, cells.surface.samples
    count, weights = groups.max() + 1, mesh.face_areas[:, None] + 1e-12
    square = 1.0 * (np.abs(mesh.face_normals).max(axis=1, keepdims=True) > 0.999)
    sums = sum_by(groups, np.c_[_facing(mesh.face_normals), square] * weights, count)
    areas = sums[:, :6].sum(axis=1) + 1e-12

    # A member is long and a board flat, at whatever angle.
    own, points = groups[samples.faces[::3]], samples.points[::3]
    totals = np.bincount(own, minlength=count).clip(1)[:, None]
    offsets = points - (sum_by(own, points, count) / totals)[own]
    products = (offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)
    spreads = (sum_by(own, products, count) / totals).reshape(-1, 3, 3) + 1e-6 * np.eye(3)
    major = (spreads * spreads).sum(axis=2)
    runs = np.tile(major / major.sum(axis=1, keepdims=True), 2)

    faces, lengths, angles = cells.bends
    rounded = np.abs(angles) * (np.abs(angles) < RIDGE)
    edges = sum_by(
        groups[faces[0]], lengths[:, None] * np.c_[rounded, np.abs(angles) - rounded], count
    )
    ranked = np.sort(areas)
    twins = np.searchsorted(ranked, 1.02 * areas) - np.searchsorted(ranked, 0.98 * areas)
    plain = [
        np.log(areas / areas.sum()) / 3 + 1,
        *(np.log(np.linalg.eigvalsh(spreads)).T / 4 + 2),
        *np.log1p(edges.T / np.sqrt(areas)) / 2,
        sums[:, 6] / areas,
        np.log(twins.clip(1, 16)),
        np.log1p(np.bincount(groups, mesh.face_sizes - 2)) / 4 - 1,
    ]
    return np.stack([sums[:, :6] / areas[:, None], runs], axis=1), np.column_stack(plain)


def _rays(cells: Cells, probes: Samples) -> tuple[Floats, Floats, Floats]:
    """(K, 3, 6) how far it is through the air, through the solid, and in from outside; (K, 1, 6)
    how often the air is open; (K, 3) how thick the solid is, and whether it is a mere sheet."""
    caster, bounds = cells.surface.caster, cells.surface.mesh.bounds
    depths = caster.cast(probes.points - CLEARANCE * probes.normals, -probes.normals)[0]
    inside = probes.points - np.clip(depths / 2, CLEARANCE, 0.01)[:, None] * probes.normals
    outside = probes.points + CLEARANCE * probes.normals
    room = _gaps(np.array([probes.points] * 2), bounds).clip(0)
    afar = inside[:, None] + (room[..., None] + 0.02) * DIRECTIONS
    starts = np.stack([*(each[:, None].repeat(6, axis=1) for each in (outside, inside)), afar], 1)
    ways = np.broadcast_to(np.stack([DIRECTIONS, DIRECTIONS, -DIRECTIONS]), starts.shape)
    found = caster.cast(starts.reshape(-1, 3), ways.reshape(-1, 3))[0].reshape(-1, 3, 6)
    found[:, 2] = (found[:, 2] - 0.02).clip(0)
    ahead = caster.cast(outside, probes.normals)[0]
    solid = np.c_[
        np.log(depths.clip(2e-3, 1)) / 2 + 1.5, np.isinf(depths), np.sqrt(ahead.clip(0, 1))
    ]
    roots = np.sqrt(np.minimum(found, room[:, None]))
    means = (
        e.reshape(-1, PROBES, *e.shape[1:]).mean(axis=1)
        for e in (roots, np.isinf(found[:, :1]), solid)
    )
    return next(means) ** 2, next(means), next(means)


def _slice_numbers(points: Floats, bounds: Floats) -> Ints:
    shares = (points - bounds[0]) / np.ptp(bounds, axis=0).clip(1e-6)
    return (shares * SLICES).astype(int).clip(0, SLICES - 1)


def _slices(samples: Samples, facing: Floats, bounds: Floats) -> tuple[Floats, Floats]:
    """For each slice across each axis: (SLICES, 3, 6) the gaps round it; and (SLICES, 6, 3) how
    full it is, how much of the model faces each way in it, and how much lies beyond it."""
    numbers = _slice_numbers(samples.points, bounds)
    solid = np.zeros((SLICES,) * 3, dtype=bool)
    solid[tuple(numbers.T)] = True
    gaps, around = np.zeros((SLICES, 3, 6)), np.zeros((SLICES, 6, 3))
    for axis in range(3):
        stack, others = np.moveaxis(solid, axis, 0), np.delete(np.arange(3), axis)
        for other, seen in zip(others, (stack.any(axis=2), stack.any(axis=1)), strict=True):
            gaps[:, axis, [other, other + 3]] = (
                np.c_[seen.argmax(1), seen[:, ::-1].argmax(1)] / SLICES
            )
        ways, weights = [axis, axis + 3], samples.areas / samples.areas.sum()
        shares = np.bincount(numbers[:, axis], weights, SLICES)
        around[:, ways, 0] = np.sqrt(stack.mean(axis=(1, 2)))[:, None]
        around[:, ways, 1] = 2 * np.sqrt(
            sum_by(numbers[:, axis], facing[:, ways] * weights[:, None], SLICES)
        )
        around[:, ways, 2] = np.c_[shares.cumsum() - shares, 1 - shares.cumsum()]
    return gaps, around
