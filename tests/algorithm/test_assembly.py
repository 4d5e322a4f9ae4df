import numpy as np
import pytest
from shape_style.algorithm import Material
from shape_style.algorithm.assembly.assembly import Piece
from shape_style.algorithm.assembly.warps.basic import Tile
from shape_style.algorithm.assembly.warps.revolving import Revolve
from shape_style.algorithm.assembly.warps.stretching import Goal, band_scales, stretch_into
from shape_style.algorithm.demo.modelling import turned
from shape_style.algorithm.geometry.topology import unpaired

WOOD = Material("Wood")
BEAD = np.array([(0, 0.02), (0.1, 0.02), (0.15, 0.05), (0.2, 0.02), (1, 0.02)])
ROD = turned((0, 0, 0), (0, 0, 0.5), BEAD, WOOD)


@pytest.mark.parametrize("seed", range(10))
def test_band_scales_are_positive_and_add_up(seed):
    random = np.random.default_rng(seed)
    overall, wanted = np.exp(random.uniform(-2, 2, 2))
    scales = band_scales(random.random(48) ** 4, overall, wanted)
    assert scales.min() > 0 and scales.mean() == pytest.approx(overall)


def test_a_rod_grows_where_it_is_plain(shapes):
    box = ROD.bounds * (1, 1, 2)
    goal = Goal(box, detail=1.0, even=np.array([True, True, False]), pin=None, stem=False)
    longer = stretch_into(Piece(shapes["Table"].elements[0], ROD, ()), goal)
    rings = np.unique(longer.sketch.vertices[:, 2].round(5))
    assert np.allclose(longer.sketch.bounds, box)
    assert rings[3] - rings[1] == pytest.approx(0.05, rel=0.1)
    assert longer.fidelity > 0.85


@pytest.mark.parametrize("fold", [False, True])
def test_repeating_a_slab_leaves_a_closed_mesh_with_more_beads(fold):
    tiled = Tile.repeated(2, 0.03, 0.2, 3, fold).apply(ROD)
    widest = np.hypot(*tiled.vertices[:, :2].T) > 0.049
    assert len(np.unique(tiled.vertices[widest, 2].round(5))) == 3
    assert tiled.bounds[1, 2] == pytest.approx(0.5 + 2 * 0.17)
    assert not unpaired(tiled).any()


def test_a_new_profile_adds_only_the_loops_it_needs_and_turns_the_normals():
    tube = turned((0, 0, 0), (0, 0, 0.6), np.array([(0, 0.2), (1, 0.2)]), WOOD, sides=24)
    heights = np.linspace(0, 0.6, 61)
    radii = 0.3 - np.abs(heights - 0.3) / 3
    bulged = Revolve(np.zeros(2), heights, np.full(61, 0.2), radii).apply(tube)
    assert bulged.face_count == 2 * 24 + 2
    assert np.hypot(*bulged.vertices[:, :2].T).max() == pytest.approx(0.3)
    on_wall = (bulged.face_sizes == 4)[bulged.corner_faces] & (bulged.points[:, 2] > 0.59)
    assert bulged.normals[on_wall, 2] == pytest.approx(np.sin(np.arctan(1 / 3)), abs=0.01)
