"""The supplement's methods, which exist only to be compared with."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree
from shape_style.algorithm.layers import Layers
from shape_style.algorithm.sliders.anatomy import ATTRIBUTES
from shape_style.algorithm.sliders.grids import WIDTHS, coded, doubled, encoded, refined
from shape_style.algorithm.sliders.network import READER, FlowNetwork, by_category
from shape_style.algorithm.sliders.prediction import predict
from shape_style.algorithm.sliders.voxels import SIDE, Cube, voxelize
from shape_style.training.batches import BATCH, Deck
from shape_style.training.lessons import Lesson, View
from shape_style.training.variations import STEPS

NEIGHBORS = 15


@dataclass(frozen=True)
class VoxelNetwork:
    """An encoder, dense layers and a decoder. With `skips` each stage also feeds the decoder."""

    layers: Layers
    skips: bool

    def decode(self, voxels, facts):
        """The shape's code, and the decoder's grids, the coarsest first."""
        layers = self.layers
        stages = encoded(layers, layers.constant(voxels))
        code, coarsest = coded(layers, stages[-1], layers.constant(facts)), stages[-1].shape
        grid = layers.dense("spread", code, int(np.prod(coarsest[1:4])) * 16)
        grid, grids = layers.dense("widen", grid.reshape(*coarsest[:4], 16), WIDTHS[-1]), []
        for stage in reversed(range(len(WIDTHS))):
            grids.append(refined(layers, f"decode{stage}", grid + self.skips * stages[stage]))
            if stage:
                grid = doubled(layers, f"up{stage}", grids[-1], WIDTHS[stage - 1])
        return code, grids

    def answers(self, sight):
        layers, at = self.layers, 2 * sight.shares - (1, 1, 0)
        code, grids = self.decode(sight.voxels, np.c_[sight.extents, sight.categories])
        seen = [layers.read(grid, layers.constant(sight.places)) for grid in grids[1:]]
        seen.append(layers.constant(np.dstack([at, np.abs(at), at * sight.extents[:, None]])))
        hidden = layers.dense("read", layers.join(seen), READER)
        hidden = layers.rectify(hidden + layers.dense("whole", code, READER)[:, None])
        hidden = hidden + layers.rectify(layers.dense("think", hidden, READER))
        return by_category(layers, hidden, sight.categories)


def flow_errors(found, view: View, asked):
    """(5,) the mean distance from where the teacher takes a point, in hundredths of the cube."""
    misses = np.linalg.norm(found - view.flows[asked].astype(float), axis=-1)
    return 100 * misses.mean(axis=0) / Cube.around(view.points).edge


def network_errors(network, view: View, asked, category="furniture", side=SIDE):
    """As the product moves points: through the lattice."""
    lattice = predict(network, view.points, category, False, side)
    return flow_errors(lattice.moves(view.points[asked]), view, asked)


def _trained(loss_of, steps: int, title: str):
    from shape_style.training.courses import RATE
    from shape_style.training.torch_layers import Learning, descend

    layers = Learning(seed=0)
    descend(layers, lambda: loss_of(layers), steps, RATE, title, roughly=True)
    return layers.weights


@dataclass(frozen=True)
class FlowVariant:
    """F1 and F2."""

    skips: bool
    side: int = SIDE

    def train(self, deck: Deck, steps: int):
        from shape_style.training.courses import flow_miss

        def loss(layers):
            sight, _, wanted = deck.flow_batch(["mesh"], self.side)
            return flow_miss(VoxelNetwork(layers, self.skips).answers(sight), wanted)

        return _trained(loss, steps, str(self))

    def errors(self, layers, view: View, asked):
        return network_errors(VoxelNetwork(layers, self.skips), view, asked, side=self.side)


class FineVariant:
    """The product's design."""

    def train(self, deck: Deck, steps: int):
        from shape_style.training.courses import train_flows

        return train_flows(deck, ["mesh"], 0, steps)

    def errors(self, layers, view: View, asked):
        return network_errors(FlowNetwork(layers), view, asked)


@dataclass(frozen=True)
class SynthesisVariant:
    """S1 and S2: the same layers, told the indicator, give the deformed shape's voxels."""

    skips: bool

    def odds(self, layers, voxels, facts):
        _, grids = VoxelNetwork(layers, self.skips).decode(voxels, facts)
        return doubled(layers, "out", grids[-1], 1)[..., 0] - 3

    def train(self, deck: Deck, steps: int):
        from torch.nn.functional import binary_cross_entropy_with_logits

        originals = [each.surface for each in deck.lessons if each.is_original]

        def example():
            view = originals[deck.random.integers(len(originals))]
            step, index = deck.random.choice(STEPS), deck.random.integers(ATTRIBUTES)
            cube = Cube.around(view.points)
            after = voxelize(cube.inside(view.points + step * view.flows[:, index]))
            facts = np.r_[cube.extent, step * np.eye(ATTRIBUTES)[index]]
            return voxelize(cube.inside(view.points)), facts, after[..., 0]

        def loss(layers):
            voxels, facts, after = map(
                np.stack, zip(*(example() for _ in range(BATCH)), strict=True)
            )
            odds = self.odds(layers, voxels, facts)
            return binary_cross_entropy_with_logits(odds, layers.constant(after))

        return _trained(loss, steps, str(self))

    def errors(self, layers, view: View, asked):
        """A new surface has no corresponding points, so the nearest count, both ways."""
        cube, errors = Cube.around(view.points), []
        voxels = np.stack([voxelize(cube.inside(view.points))] * ATTRIBUTES)
        facts = np.c_[np.tile(cube.extent, (ATTRIBUTES, 1)), np.eye(ATTRIBUTES)]
        for index, odds in enumerate(self.odds(layers, voxels, facts)):
            found, wanted = _surface(odds), cube.inside(view.points + view.flows[:, index])
            there = cKDTree(found).query(wanted[asked])[0].mean()
            back = cKDTree(wanted).query(found[:: len(found) // 300 + 1])[0].mean()
            errors.append(50 * (there + back))
        return np.array(errors)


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
    "S1-32": SynthesisVariant(skips=False),
    "S2-32": SynthesisVariant(skips=True),
    "F1-16": FlowVariant(False, 16),
    "F2-16": FlowVariant(True, 16),
    "F1-32": FlowVariant(False),
    "F2-32": FlowVariant(True),
    "With the fine stage": FineVariant(),
}


class Neighbors:
    """The kNN baseline (section 4.2), over one category's training shapes as one kind of input."""

    def __init__(self, lessons: list[Lesson], kind: str) -> None:
        random, self._shapes, fields = np.random.default_rng(0), [], []
        for lesson in lessons:
            view = lesson.seen_as(kind, random)
            points, flows = view.points, view.flows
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
