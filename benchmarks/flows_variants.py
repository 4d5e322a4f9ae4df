"""The supplement's other methods, which exist only to be compared with."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree
from shape_style.algorithm.sliders.anatomy import ATTRIBUTES
from shape_style.algorithm.sliders.network import FlowNetwork, doubled
from shape_style.algorithm.sliders.prediction import STRETCHES, one_hot, predict
from shape_style.algorithm.sliders.voxels import POINTS, SIDE, Cube, voxelize
from shape_style.training.batches import STEPS, Deck
from shape_style.training.lessons import Lesson

NEIGHBORS = 15


class WithoutSkips(FlowNetwork):
    """F1: the decoder sees only the code."""

    def skip(self, decoded, encoded):
        return decoded


@dataclass(frozen=True)
class FlowVariant:
    network: type[FlowNetwork]
    side: int = SIDE
    looks: int = 2
    """How many of `STRETCHES` it averages; the first two are the shape and its mirror image."""

    def loss(self, layers, deck: Deck):
        from shape_style.training.courses import flow_loss

        return flow_loss(self.network(layers), layers, deck, list(POINTS), self.side)

    def error(self, layers, points, flows, category: str, asked) -> float:
        lattice = predict(
            self.network(layers), points, category, False, self.side, STRETCHES[: self.looks]
        )
        return flow_error(lattice.moves(points[asked]), flows[asked], points)


def flow_error(found, wanted, points) -> float:
    """The mean distance from where the teacher takes a point, in hundredths of the cube's edge."""
    return 100 * float(np.linalg.norm(found - wanted, axis=-1).mean()) / Cube.around(points).edge


@dataclass(frozen=True)
class SynthesisVariant:
    """S1 and S2: the same layers, told the indicator, give the deformed shape's voxels."""

    network: type[FlowNetwork]

    def odds(self, layers, voxels, facts):
        _, grids = self.network(layers).decode(voxels, facts)
        return doubled(layers, "out", grids[-1], 1)[..., 0] - 3

    def loss(self, layers, deck: Deck):
        from shape_style.training.courses import batch_of
        from torch.nn.functional import binary_cross_entropy_with_logits

        def example():
            lesson, _, points, flows = deck.deal(list(POINTS))
            indicator = deck.random.choice(STEPS) * np.eye(ATTRIBUTES)[deck.random.integers(5)]
            cube = Cube.around(points)
            after = voxelize(cube.inside(points + np.einsum("k,nkd->nd", indicator, flows)))
            facts = np.r_[cube.extent, one_hot(lesson.category), indicator]
            return voxelize(cube.inside(points)), facts, after[..., 0]

        def loss():
            voxels, facts, after = batch_of(layers, example)
            return binary_cross_entropy_with_logits(self.odds(layers, voxels, facts), after)

        return loss

    def error(self, layers, points, flows, category: str, asked) -> float:
        """A new surface has no corresponding points, so the nearest count, both ways."""
        cube = Cube.around(points)
        voxels = np.stack([voxelize(cube.inside(points))] * ATTRIBUTES)
        facts = np.c_[np.tile(np.r_[cube.extent, one_hot(category)], (ATTRIBUTES, 1)), np.eye(5)]
        errors = []
        for index, odds in enumerate(self.odds(layers, voxels, facts.astype(np.float32))):
            found, wanted = _surface(odds), cube.inside(points + flows[:, index])
            errors.append(cKDTree(found).query(wanted[asked])[0].mean())
            errors.append(cKDTree(wanted).query(found[:: len(found) // 300 + 1])[0].mean())
        return 100 * float(np.mean(errors))


def _surface(odds):
    """(n, 3) the vertices that marching cubes makes, at even odds or, if lower, near the best."""
    values = np.pad(odds - min(0, odds.max() - 1), 1, constant_values=-5)
    crossings = []
    for axis, step in enumerate(np.eye(3)):
        following = np.roll(values, -1, axis)
        crossed = (values > 0) != (following > 0)
        shares = values[crossed] / (values - following)[crossed]
        crossings.append(np.argwhere(crossed) + shares[:, None] * step)
    return (np.concatenate(crossings) - 0.5) / SIDE


VARIANTS = {
    "S1-32": SynthesisVariant(WithoutSkips),
    "S2-32": SynthesisVariant(FlowNetwork),
    "F1-16": FlowVariant(WithoutSkips, 16),
    "F2-16": FlowVariant(FlowNetwork, 16),
    "F1-32": FlowVariant(WithoutSkips),
    "F2-32": FlowVariant(FlowNetwork),
}


class Neighbors:
    """The kNN baseline (section 4.2), over one category's training shapes as one kind of input."""

    def __init__(self, lessons: list[Lesson], kind: str) -> None:
        random, self._shapes, fields = np.random.default_rng(0), [], []
        for lesson in lessons:
            points, flows = lesson.seen_as(kind, random)
            cube = Cube.around(points)
            inside = cube.inside(points)
            self._shapes.append((inside, (flows / cube.edge).astype(np.float16)))
            empty = voxelize(inside)[..., 0] == 0
            fields.append(ndimage.distance_transform_edt(empty).astype(np.float32).ravel())
        self._fields = np.array(fields)

    def flows(self, points, asked):
        """Voxel distances draw up a short list, and Eq. 1 chooses from it."""
        cube = Cube.around(points)
        own = cube.inside(points[asked])
        cells = (own * SIDE).astype(int) @ (SIDE * SIDE, SIDE, 1)
        gaps, flows = [], []
        for index in np.argsort(self._fields[:, cells].mean(axis=1))[: 2 * NEIGHBORS]:
            theirs, their_flows = self._shapes[index]
            distances, nearest = cKDTree(theirs, balanced_tree=False).query(own)
            gaps.append(distances.mean())
            flows.append(their_flows[nearest])
        best = np.argsort(gaps)[:NEIGHBORS]
        near = np.array(gaps)[best]
        weights = np.exp(-(near**2 - near[0] ** 2) / (2 * near.std()))
        return cube.edge * np.average(np.array(flows, float)[best], axis=0, weights=weights)
