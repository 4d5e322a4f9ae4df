"""The labeller's clues and its network, on NumPy."""

from importlib.util import find_spec

import numpy as np
import pytest
from shape_style.algorithm.analysis.mended import Mended
from shape_style.algorithm.analysis.orientation.heading import unit_sizing
from shape_style.algorithm.layers import Trained
from shape_style.algorithm.parts.clues import find_clues
from shape_style.algorithm.parts.labeller import MIRROR, TURNS, WEIGHTS, load_labeller
from shape_style.algorithm.parts.network import inputs, scores
from shape_style.algorithm.parts.roles import KINDS, ROLES

from .solids import chair


def cells_of(turn):
    return Mended.of(chair(), unit_sizing(chair(), turn)).cells


@pytest.fixture(scope="module")
def cells():
    return cells_of(np.eye(3))


@pytest.fixture(scope="module")
def clues(cells):
    return find_clues(cells)


def test_attention_is_a_softmax_over_the_keys():
    queries, keys, values = np.random.default_rng(0).normal(size=(3, 1, 1, 5, 4))
    leanings = np.random.default_rng(1).normal(size=(1, 1, 5, 5))
    odds = np.exp(queries[0, 0] @ keys[0, 0].T / 2 + leanings[0, 0])
    wanted = odds / odds.sum(axis=1, keepdims=True) @ values[0, 0]
    assert Trained({}).attend(queries, keys, values, leanings)[0, 0] == pytest.approx(wanted)


@pytest.mark.parametrize("turn", TURNS[[1, 6, 13, 22]])
def test_turning_the_clues_is_turning_the_model(clues, turn):
    """The cells differ a little, so their means are compared."""
    found, wanted = clues.turned(turn), find_clues(cells_of(turn))
    assert found.size == pytest.approx(wanted.size)
    for name in ("lengths", "shares", "slices"):
        ours, theirs = (np.tensordot(e.areas, getattr(e, name), 1) for e in (found, wanted))
        assert ours == pytest.approx(theirs, abs=0.04), name


def test_the_network_minds_neither_the_order_of_cells_nor_padding(clues):
    layers, order = load_labeller().layers, np.random.default_rng(0).permutation(len(clues.areas))
    few = clues.select(order[:20])
    plain, shuffled, padded = scores(layers, *inputs([clues, clues.select(order), few]))
    assert shuffled == pytest.approx(plain[order], abs=1e-3)
    assert padded[:20] == pytest.approx(scores(layers, *inputs([few]))[0], abs=0.02)


def test_a_plain_chair_and_its_mirror_image_have_legs_a_seat_and_a_size(cells, clues):
    found, mirrored = (load_labeller().chances(each) for each in (clues, clues.turned(MIRROR)))
    assert found.roles.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert mirrored.roles == pytest.approx(found.roles, abs=1e-4)
    assert KINDS[found.kinds.argmax()] == "chair" and 0.8 < found.meters < 1.6
    samples = cells.surface.samples
    heights = samples.points[:, 2] / cells.surface.size[2] * 91
    roles = np.take(ROLES, found.roles.argmax(axis=1))[cells.owners]
    assert set(roles[heights < 35]) == {"leg"}
    assert set(roles[np.isclose(heights, 46) & (samples.points[:, 1] < 0)]) == {"seat"}


@pytest.mark.skipif(not find_spec("torch"), reason="only training needs PyTorch")
def test_numpy_gives_what_pytorch_trained(clues):
    from shape_style.training.torch_layers import Learning

    given, learning = inputs([clues]), Learning(seed=0)
    wanted = scores(learning, *map(learning.constant, given)).detach().numpy()
    assert scores(Trained(learning.weights), *given) == pytest.approx(wanted, abs=1e-4)


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 10e6
