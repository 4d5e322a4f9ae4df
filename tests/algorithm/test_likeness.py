"""The style distance between whole shapes, and the creases that it looks at."""

import numpy as np
import pytest
from shape_style.algorithm import Mesh, analyze
from shape_style.algorithm.demo.modelling import board
from shape_style.algorithm.demo.plain import PINE
from shape_style.algorithm.measures.likeness import differences, sample_costs
from shape_style.algorithm.measures.parameters import SHIPPED, STYLE_TERMS, find_preset
from shape_style.algorithm.measures.style import StyleMeasure
from shape_style.algorithm.measures.style_features import BINS, StyleFeatures, creases


@pytest.fixture(params=SHIPPED)
def style(request):
    return find_preset(request.param).style


def distance(one, other, style):
    return StyleMeasure(StyleFeatures(one), StyleFeatures(other), style).distance


def test_a_set_is_closer_than_a_stranger(shapes, style):
    table, bench, chair = shapes["Table"], shapes["Bench"], shapes["Chair"]
    assert distance(table, table, style) < 0.02
    assert distance(table, bench, style) + 0.2 < distance(table, chair, style) <= 1


def test_costs_do_not_depend_on_which_shape_comes_first(shapes, style):
    stool, chair = StyleFeatures(shapes["Stool"]), StyleFeatures(shapes["Chair"])
    forward, backward = sample_costs(stool, chair, style), sample_costs(chair, stool, style)
    for costs, same in zip(forward, backward[::-1], strict=True):
        assert costs == pytest.approx(same)
        assert ((costs >= 0) & (costs <= style.match_threshold) | (costs == 1)).all()


def test_size_and_place_are_not_style(models, shapes, style):
    matrix = np.diag([40.0, 40, 40, 1])
    matrix[:3, 3] = 5, -7, 2
    assert distance(shapes["Chair"], analyze(models["Chair"].transformed(matrix)), style) < 0.1


def test_each_term_has_a_cumulative_histogram_per_group(shapes):
    looks = StyleFeatures(shapes["Chair"])
    assert set(looks.histograms) == set(STYLE_TERMS)
    for table in looks.histograms.values():
        assert table.shape == (looks.shape.groups.max() + 1, BINS)
        assert (np.diff(table) >= -1e-12).all()
        assert table[:, -1] == pytest.approx(1)


def test_creases_tell_a_chamfer_from_a_square_edge():
    corners = np.indices((2, 2, 2)).reshape(3, 8).T * 0.5
    sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    cube = Mesh.from_faces(corners, sides)
    points, square = creases(cube)
    _, chamfered = creases(board((0, 0, 0), (0.5, 0.5, 0.5), PINE, 0.01))
    _, inside_out = creases(cube.rewound(np.ones(6, bool)))
    assert (np.isin(points, (0, 0.5)).sum(axis=1) >= 2).all()
    assert square["crease_angle"] == pytest.approx(0.5 + 0.5 * np.sqrt(np.pi / 2 / 1.75))
    assert inside_out["crease_angle"] == pytest.approx(1 - square["crease_angle"])
    assert square["crease_slant"] == pytest.approx(0)
    for name in ("crease_angle", "crease_width"):
        assert chamfered[name].max() < square[name].min()


def test_a_sheet_without_creases_can_be_compared(shapes):
    sheet = analyze(Mesh.from_faces([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)], [range(4)]))
    assert np.isfinite(differences(StyleFeatures(sheet), StyleFeatures(shapes["Table"]))).all()
    assert distance(sheet, shapes["Chair"], find_preset().style) > 0.5
