"""Voxels, layers, the lattice, and the shipped networks on points and scans."""

from importlib.util import find_spec
from itertools import islice

import numpy as np
import pytest
from scipy import ndimage
from shape_style.algorithm import InputError
from shape_style.algorithm.analysis.orientation.heading import unit_sized
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.layers import WEIGHTS, Trained
from shape_style.algorithm.parts.frame import UPSIDE_DOWN
from shape_style.algorithm.pipeline.slider_results import SliderSettings
from shape_style.algorithm.pipeline.sliders import find_sliders
from shape_style.algorithm.sliders.lattice import DEGREE, Lattice, bernstein
from shape_style.algorithm.sliders.names import HANGING
from shape_style.algorithm.sliders.network import FlowNetwork
from shape_style.algorithm.sliders.sight import REACHES, SLICES, Sight, neighborhoods, sliced
from shape_style.algorithm.sliders.voxels import Cube, voxelize
from shape_style.training.grafts import grafts
from shape_style.training.lessons import depth_scan, teach
from shape_style.training.models import Model

from .solids import pendant, table_lamp


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def bench(models):
    return unit_sized(models["Bench"], np.eye(3))[0]


def test_a_voxel_knows_where_its_points_lie():
    voxels = voxelize(np.array([(3.5, 4.25, 5.25), (3.5, 4.25, 5.75)]) / 32)
    assert voxels[3, 4, 5] == pytest.approx([1, 0, -0.5, 0, 0, 0, 1])
    assert voxels[..., 0].sum() == 1


def test_the_layers_agree_with_scipy(random):
    grid, matrix = random.normal(size=(1, 5, 5, 5, 2)), random.normal(size=(55, 2))
    layers, kernel = Trained({"a": matrix}), matrix[:-1, 1].reshape(3, 3, 3, 2)
    parts = [ndimage.correlate(grid[0, ..., c], kernel[..., c], mode="constant") for c in (0, 1)]
    assert layers.convolve("a", grid)[0, ..., 1] == pytest.approx(
        sum(parts) + matrix[-1, 1], abs=1e-4
    )
    points = random.random((1, 50, 3))
    read = ndimage.map_coordinates(grid[0, ..., 0], points[0].T * 5 - 0.5, order=1, mode="nearest")
    assert layers.read(grid, points)[0, :, 0] == pytest.approx(read, abs=1e-5)


@pytest.mark.skipif(not find_spec("torch"), reason="only training needs PyTorch")
def test_numpy_gives_what_pytorch_trained(random):
    from shape_style.training.torch_layers import Learning

    points, learning = random.random((2, 400, 3)), Learning(seed=0)
    sight = Sight.together([Sight.of(Cube.around(e), e, e[:50], "vessel") for e in points])

    def flows(layers):
        network = FlowNetwork(layers)
        return network.flows(sight, network.read(sight), np.array([(0.2, 0.5), (0, 1)]))

    wanted = flows(learning).detach().numpy()
    assert flows(Trained(learning.weights)) == pytest.approx(wanted, abs=1e-6)


def test_slices_tell_the_sides_of_a_board_that_is_thinner_than_a_voxel(random):
    shares = random.random((4000, 3)).astype("f4")
    shares[:, 2] = np.tile([100.5, 102.5], 2000) / SLICES
    slices = sliced(shares)[2]
    assert np.flatnonzero(slices[:, 0]).tolist() == [100, 102]
    assert slices[100] == pytest.approx(slices[102], abs=0.2)


def test_a_neighborhood_finds_the_axis_of_a_thin_rod(random):
    angles, heights = random.random((2, 6000)) * [[2 * np.pi], [1]]
    rod = np.c_[0.3 + 0.005 * np.cos(angles), 0.6 + 0.005 * np.sin(angles), heights].astype("f4")
    middle, spread = np.split(neighborhoods(rod, np.float32([(0.305, 0.6, 0.5)]))[0, 1:10], [3])
    assert middle * REACHES[0][0] / 5 == pytest.approx([-0.005, 0, 0], abs=0.001)
    assert spread.argmax() == 5  # Along Z.


def test_the_basis_sums_to_one_and_reproduces_a_line(random):
    shares = random.random(20)
    assert bernstein(shares).sum(axis=1) == pytest.approx(1)
    assert bernstein(shares) @ np.linspace(0, 1, DEGREE + 1) == pytest.approx(shares)


def test_a_fitted_lattice_is_sharper_than_a_sampled_one(bench):
    def flow(points):
        return 0.02 * np.sin(20 * points[:, [2, 0, 1]])

    known, others = sample(bench, 600).points, sample(bench, 777).points
    fitted = Lattice.fit(known, flow(known))
    knots = np.stack(np.meshgrid(*np.linspace(*fitted.box, DEGREE + 1).T, indexing="ij"), axis=-1)
    sampled = Lattice(fitted.box, flow(knots.reshape(-1, 3)).reshape(knots.shape))
    sharp, blurred = (
        np.abs(each.moves(others) - flow(others)).mean() for each in (fitted, sampled)
    )
    assert sharp < 0.2 * blurred


@pytest.mark.parametrize("kind", ["mesh", "points", "scan"])
def test_the_shipped_networks_follow_the_teacher(kind, bench, random):
    """Training never saw the demo's models."""
    given = {"mesh": bench, "points": sample(bench, 3000).points}.get(kind)
    given = depth_scan(Caster(bench), random) if given is None else given
    sliders = find_sliders(given, SliderSettings(method="network"))
    assert (sliders.category, sliders.kind) == ("furniture", kind)
    points = bench.vertices if kind == "mesh" else given
    wanted = Model(bench, "furniture").teacher().anatomy.flows(points).swapaxes(0, 1)
    missed, whole = (np.linalg.norm(e, axis=2).mean() for e in (sliders.moves[:5] - wanted, wanted))
    assert missed < 0.45 * whole
    if kind == "mesh":
        assert sliders.moves[..., 0].sum(axis=1) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("name", ["lamp", HANGING])
def test_a_lesson_has_the_flows_of_a_lamp_as_it_stands_in_its_frame(name, random):
    lamp = table_lamp() if name == "lamp" else pendant()
    model = Model(unit_sized(lamp, np.eye(3) if name == "lamp" else UPSIDE_DOWN)[0], name)
    assert model.teacher().placing.matrix == pytest.approx(np.eye(4), abs=1e-9)
    view = next(teach(model, random)).surface
    heights, footed = view.points[:, 2], np.abs(view.flows[:, 4]).max(axis=1)
    assert footed[heights < 0.02].max() > 0.01 and not footed[heights > 0.9 * heights.max()].any()


def test_a_variation_has_other_proportions_and_its_seat_where_the_lesson_says(bench, random):
    lessons = list(islice(teach(Model(bench, "furniture"), random), 5))
    assert [each.is_original for each in lessons] == [True] + [False] * 4
    assert np.ptp([each.heights[1] for each in lessons]) > 0.03
    for each in lessons:
        assert (np.abs(each.surface.points[:, 2] - each.heights[1]) < 0.002).mean() > 0.1


def test_strays_and_holes_in_a_cloud_do_not_disturb_the_rest(bench):
    points = sample(bench, 3000).points
    dirty = np.concatenate([points, [(40, 0, 0), (np.nan,) * 3]])
    clean, moves = find_sliders(points).moves, find_sliders(dirty).moves
    assert np.isfinite(moves).all()
    assert np.abs(moves[:, :-2] - clean).mean() < 0.15 * np.abs(clean).mean()


@pytest.mark.parametrize(
    ("points", "cause"),
    [(np.eye(3), "needs 200 to"), (np.ones((500, 3)), "one place"), (np.ones((500, 2)), "three")],
)
def test_useless_points_are_refused(points, cause):
    with pytest.raises(InputError, match=cause):
        find_sliders(points)


def test_the_weights_are_small():
    assert 0 < sum(each.stat().st_size for each in WEIGHTS.glob("*.npz")) < 15e6


def test_a_graft_is_one_piece_whose_legs_end_at_its_hip(models, random):
    meshes = (unit_sized(models[name], np.eye(3))[0] for name in ("Table", "Bench", "Stool"))
    pieces = [Model(each, "furniture").teacher().anatomy for each in meshes]
    for graft in islice(grafts(pieces, random), 6):
        (hip, deck), probes = graft.heights, graft.survey.probes
        assert graft.survey.mesh.bounds[0, 2] == pytest.approx(0) and 0.5 * deck < hip < deck
        assert np.diff(np.sort(probes.points[:, 2])).max() < 0.01
        level = probes.points[probes.normals[:, 2] > 0.99, 2]
        assert np.median(level) == pytest.approx(deck, abs=0.01)
