"""Feature curves, the tools that refine and bend a mesh, and the curve kernel."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from shape_style.algorithm.curves.borders import pattern_of
from shape_style.algorithm.curves.features import VIEWS, Curve, find_curves, view_from
from shape_style.algorithm.curves.silhouette import Silhouette
from shape_style.algorithm.curves.turnings import find_turning
from shape_style.algorithm.demo.modelling import board, loft
from shape_style.algorithm.geometry.arap import arap
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.polylines import knots_of, strung
from shape_style.algorithm.geometry.refining import Parallels, Spokes, refined
from shape_style.algorithm.geometry.topology import unpaired
from shape_style.algorithm.learning.curve_triplets import CurveEvidence
from shape_style.algorithm.learning.curve_weights import curve_loss, fit_curves
from shape_style.algorithm.measures.curve_kernel import curve_distances, curve_squares
from shape_style.algorithm.measures.parameters import find_preset

from .conftest import CHINA, lathe

UNTRAINED = find_preset("untrained").curves
ALONG = np.linspace(-0.3, 0.3, 161)


def test_chains_go_straight_on_close_their_loops_and_end_at_corners():
    angles = np.arange(12) * np.pi / 6
    ring = np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    vertices = np.vstack([ring, [(2, 0, 0), (3, 0, 0), (3, 0.1, 0)]])
    edges = [*((n, (n + 1) % 12) for n in range(12)), (0, 12), (13, 12), (13, 14)]
    loop, spur = strung(vertices, np.array(edges), np.radians(65), shortest=0.5)
    assert len(loop) == 13 and loop[0] == loop[-1] and set(loop) == set(range(12))
    assert spur.tolist() in ([0, 12, 13], [13, 12, 0])


def test_a_polylines_knots_are_its_corners():
    line = np.c_[np.arange(21.0), np.interp(np.arange(21), [0, 6, 15, 20], [0, 4, -3, 0])]
    assert knots_of(line, 1e-3, 10).tolist() == [0, 6, 15, 20]


def test_a_mug_has_a_ridge_on_its_rim_a_valley_inside_and_contours_that_follow_the_view(shapes):
    mug = shapes["Mug"]
    curves = find_curves(mug)
    unit = mug.surface.size[2] / 10

    def rings(kind):
        closed = (c for c in curves if c.kind == kind and (c.points[0] == c.points[-1]).all())
        return {round(c.points[:, 2].mean() / unit, 1) for c in closed}

    assert 10 in rings("ridge") and rings("valley") == {0.6}
    assert len({tuple(c.view) for c in curves if c.kind == "contour"}) == len(VIEWS) == 36
    side = [c for c in find_curves(mug, view_from(90)[None]) if c.kind == "contour"]
    upright = [c.points[0, 1] / unit for c in side if np.ptp(c.points[:, 2]) > 9 * unit]
    assert (min(upright), max(upright)) == pytest.approx((-4, 4), abs=0.1)


def test_a_silhouette_joins_what_overlaps_and_keeps_gaps():
    spans = (0, 0.2), (0.15, 0.3), (0.5, 0.6)
    mesh = join([board((0, 0, low), (1, 0.1, high), CHINA) for low, high in spans])
    outline = Silhouette.of(mesh, np.ones(mesh.face_count, bool), (0, 2), np.array([0.5, 2]))
    assert outline.at.tolist() == [0, 0]
    assert outline.ends == pytest.approx(np.array([(0, 0.3), (0.5, 0.6)]))


@pytest.mark.parametrize(
    ("heights", "is_pattern"),
    [
        (0.03 * np.cos(ALONG * 25), True),
        (0 * ALONG, False),
        (0.03 * np.sin(ALONG * 5), False),
        (0.015 * (np.abs(ALONG) > 0.2), False),
    ],
    ids=["scallops", "straight", "lopsided", "steps"],
)
def test_only_a_symmetric_curve_is_a_pattern(heights, is_pattern):
    pattern = pattern_of(np.c_[ALONG, heights])
    assert (pattern is not None) == is_pattern
    if is_pattern:
        assert np.interp(ALONG, *pattern.T) == pytest.approx(heights, abs=0.0015)


@pytest.mark.parametrize("seed", range(8))
def test_refining_keeps_the_surface_its_uvs_and_its_seal(seed):
    random = np.random.default_rng(seed)
    mesh = lathe([(0, 0.2), (0.3, 0.3), (0.6, 0.1)], sides=7)
    mesh = mesh.triangulated(random.random(mesh.face_count) < 0.4)
    mesh = replace(mesh, uvs={"UVMap": mesh.points[:, ::2]})
    levels = np.sort(np.r_[random.random(6) * 0.6, 0.3, 0.41, 0.41005])
    knives = Parallels(2, levels) if seed % 2 else Spokes(np.zeros(2), levels * 10)
    among = random.random(mesh.face_count) < 0.7
    result, parents = refined(mesh, knives, among)
    assert result.face_count > mesh.face_count and not unpaired(result).any()
    assert np.bincount(parents, result.face_areas) == pytest.approx(mesh.face_areas)
    assert (np.bincount(parents)[~among] == 1).all()
    assert result.main_uvs == pytest.approx(result.points[:, ::2])


def test_arap_turns_a_lattice_rigidly_where_its_handles_do():
    rest = np.argwhere(np.ones((4, 3, 3))).astype(float)
    links = np.argwhere(np.triu(np.abs(rest[:, None] - rest).sum(axis=2) == 1))
    turned = Rotation.from_rotvec([0.2, 0.5, 0.3]).apply(rest) + 1
    held = rest[:, 0] % 3 == 0
    first, last = (np.abs(arap(rest, links, held, turned[held], n) - turned).max() for n in (1, 30))
    assert first > 0.05 and last < 1e-3


@pytest.mark.parametrize("sides", [4, 5, 8, 24])
def test_a_turning_has_the_profile_and_the_sides_it_was_made_with(sides):
    turning = find_turning(lathe([(0, 0.1), (0.3, 0.2), (0.6, 0.1)], sides))
    corners = turning.radii * turning.section.radii[0]
    assert turning.section.folds == sides and np.abs(turning.centers).max() < 0.004
    assert corners == pytest.approx(0.2 - np.abs(turning.heights - 0.3) / 3, abs=0.005)


def test_lobes_are_found_and_a_plank_is_no_turning():
    angles = np.arange(96) * np.pi / 48
    ring = (0.2 + 0.015 * np.cos(8 * angles))[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    lobed = loft(np.array([np.insert(ring, 2, z, axis=1) for z in (0, 0.5)]), CHINA)
    section = find_turning(lobed).section
    assert section.folds == 8 and np.ptp(section.radii) == pytest.approx(0.15, abs=0.01)
    assert find_turning(board((-0.2, -0.03, 0), (0.2, 0.03, 0.5), CHINA)) is None


def test_the_curve_kernel_is_equations_9_and_10(shapes):
    table = shapes["Table"]
    arch = np.c_[ALONG, 0 * ALONG - 0.2, 0.3 + 0.05 * np.cos(ALONG * 5)]
    front, side = (Curve(arch, "contour", 0, view_from(azimuth)) for azimuth in (0, 90))
    ridge = Curve(arch, "ridge", 0)
    mirrored = replace(ridge, points=arch[::-1] * (1, -1, 1))
    squares = curve_squares(table, table, [(front, front), (ridge, mirrored), (front, side)])
    view = 0.5 * np.exp(-2 / (2 * 0.7**2))
    expected = np.sqrt(2 - 2 * np.array([1, (0.4 + 1.5) / 2.5, (1 + 1.5 + view) / 3]))
    distances = curve_distances(np.array([1, 0.4, 1]), squares, UNTRAINED)
    assert distances == pytest.approx(expected, abs=1e-3)


def evidence(seed):
    """Matched curves differ from their rivals in length alone. Half have no view."""
    random = np.random.default_rng(seed)
    squares = (random.random((4, 80, 2)) * UNTRAINED.sigmas[:, None, None] * 2) ** 2
    squares[1, :, 0] *= 0.05
    squares[3, 40:] = np.nan
    return CurveEvidence(random.random((80, 1)).repeat(2, axis=1), squares)


def test_the_curve_gradient_is_that_of_the_loss():
    vector, some = np.append(UNTRAINED.weights, UNTRAINED.sigmas), evidence(0)
    steps = np.diag(1e-3 * vector)
    slopes = [curve_loss(some, vector + s)[0] - curve_loss(some, vector - s)[0] for s in steps]
    assert curve_loss(some, vector)[1] == pytest.approx(
        slopes / (2e-3 * vector), rel=0.01, abs=0.01
    )


def test_learning_finds_the_descriptor_that_tells_matched_curves():
    learned = fit_curves([evidence(seed) for seed in range(4)], UNTRAINED)
    unseen = evidence(9)

    def distances(parameters):
        return [
            curve_distances(unseen.elements[:, n], unseen.squares[..., n], parameters)
            for n in (0, 1)
        ]

    matched, rivals = distances(learned)
    assert (matched < rivals).mean() > np.less(*distances(UNTRAINED)).mean() + 0.1
    assert learned.weights.argmax() == 1
    assert (matched < learned.threshold).mean() > 0.95 and learned.threshold != UNTRAINED.threshold
    assert fit_curves([unseen], UNTRAINED) is UNTRAINED
