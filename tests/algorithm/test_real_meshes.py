"""Models as people really have them give the clean model's result, in the right place."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from shape_style.algorithm import Mesh, Overrides, analyze
from shape_style.algorithm.analysis.orientation.heading import UPRIGHT
from shape_style.algorithm.analysis.orientation.overrides import KINDS
from shape_style.algorithm.analysis.repair.mending import face_outward
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.topology import unpaired
from shape_style.algorithm.parts.frame import find_frame
from shape_style.benchmarks.invariance import BLEMISHES, PLACEMENTS, agreement, best, varied

VARIATIONS = [*PLACEMENTS, *BLEMISHES]


def test_a_lying_target_comes_back_where_it_lay(models, shapes, clean):
    matrix = np.eye(4)
    matrix[:3] = np.c_[UPRIGHT["-X"].T * 25.4, [300, -20, 7]]
    lying = analyze(models["Table"].transformed(matrix), Overrides(up="-X"))
    assert agreement(clean, best(shapes["Chair"], lying), matrix) == (True, True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_can_be_analysed_as_any_kind(models, kind):
    shape = analyze(models["Table"], Overrides("+Z", kind=kind))
    assert shape.frame.kind == kind
    assert shape.elements


@pytest.fixture(scope="module")
def clean(shapes):
    return best(shapes["Chair"], shapes["Table"])


@pytest.mark.parametrize(
    "names",
    [
        ("turned", "doubled faces", "a third of the faces flipped", "scaled"),
        ("mirrored", "two-sided", "strays and slivers", "moved"),
        ("Y up", "split", "doubled parts", "reordered"),
    ],
)
def test_a_varied_target_gives_the_clean_result_in_its_own_place(models, shapes, clean, names):
    target, matrix, random = models["Table"], np.eye(4), np.random.default_rng(1)
    for name in names:
        target, step = varied(target, name, random)
        matrix = step @ matrix
    assert agreement(clean, best(shapes["Chair"], target), matrix) == (True, True)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        *product(["Stool"], VARIATIONS),
        *product(["Mug"], VARIATIONS[::2]),
        *product(["Chair"], VARIATIONS[1::2]),
    ],
)
def test_a_varied_model_is_repaired_to_the_clean_one(models, name, model):
    overrides = Overrides(up="+Y") if (name, model) == ("Y up", "Mug") else None
    mesh, _ = varied(models[model], name, np.random.default_rng(2))
    found, expected = repaired(mesh, overrides), repaired(models[model], None)
    assert found.face_count == expected.face_count
    assert volume(found) == pytest.approx(volume(expected), rel=0.01)
    assert not unpaired(found).any()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("model", ["Bench", "Plain Lamp", "Jar"])
def test_place_size_order_and_winding_change_no_sample_and_no_element(models, shapes, model, seed):
    random, mesh = np.random.default_rng(seed), models[model]
    for name in random.permutation(["moved", "scaled", "reordered", "inside out"]):
        mesh, _ = varied(mesh, name, random)
    found, expected = analyze(mesh), shapes[model]
    gaps = np.abs(found.surface.samples.points - expected.surface.samples.points).max(axis=1)
    assert (gaps < 1e-6).mean() > 0.99
    assert found.groups.tolist() == expected.groups.tolist()


def test_an_exemplar_in_other_units_turned_and_blemished_gives_the_same(models, shapes, clean):
    random, exemplar = np.random.default_rng(3), models["Chair"]
    for name in ("scaled", "turned", "moved", "doubled faces", "reordered", "strays and slivers"):
        exemplar, _ = varied(exemplar, name, random)
    assert agreement(clean, best(exemplar, shapes["Table"]), np.eye(4)) == (True, True)


def table(top, reach=0.7):
    sites = [(x, y) for y in (-0.3, 0.3) for x in (-0.5, 0.5)]
    legs = [block((x - 0.03, y - 0.03, 0), (x + 0.03, y + 0.03, reach)) for x, y in sites]
    return join([top, *legs])


def prism(outline, low, high):
    count = len(outline)
    vertices = [(x, y, z) for z in (low, high) for x, y in outline]
    walls = [(k, (k + 1) % count, (k + 1) % count + count, k + count) for k in range(count)]
    return Mesh.from_faces(vertices, [*walls, range(count - 1, -1, -1), range(count, 2 * count)])


def block(low, high):
    (left, front, bottom), (right, back, top) = low, high
    return prism([(left, front), (right, front), (right, back), (left, back)], bottom, top)


TOP = block((-0.6, -0.4, 0.7), (0.6, 0.4, 0.74))
SOUND = table(TOP)
NOTCH = [(0.6, 0.4), (0.1, 0.4), (0.1, 0.3), (-0.1, 0.3), (-0.1, 0.4), (-0.6, 0.4)]
NOTCHED = prism([(-0.6, -0.4), (0.6, -0.4), *NOTCH], 0.7, 0.74)
WALLED = Mesh.from_faces(TOP.vertices, [*TOP.corners.reshape(-1, 4).tolist(), (0, 2, 6, 4)])
# Each fault, and the sound table that it should come out like.
FAULTS = {
    "concave n-gons": (table(NOTCHED), table(NOTCHED).triangulated()),
    "holes": (SOUND.select(~np.isin(np.arange(30), [10, 11, 17, 23, 28])), SOUND),
    "a non-manifold inner wall": (table(WALLED), SOUND),
    "parts that run into each other": (table(TOP, reach=0.72), SOUND),
    "a top with no thickness": (
        table(TOP.select(np.array([5])), reach=0.74),
        table(block((-0.6, -0.4, 0.736), (0.6, 0.4, 0.74)), reach=0.736),
    ),
}


@pytest.fixture(scope="module")
def restyled(shapes):
    return cache(lambda target: best(shapes["Chair"], target))


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_table_comes_out_like_a_sound_one(restyled, name):
    found, expected = map(restyled, FAULTS[name])
    assert expected is not None
    assert agreement(expected, found, np.eye(4))[1]


def test_both_sides_of_a_sheet_stay_when_both_are_seen():
    sheet = TOP.select(np.array([5]))
    assert face_outward(varied(sheet, "two-sided", None)[0]).face_count == 2


def test_a_sliver_that_seals_a_crack_stays():
    vertices = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (0.5, 0, 0)]) / 2
    faces = [(0, 2, 1), (0, 3, 2), (1, 2, 3), (0, 4, 3), (4, 1, 3), (0, 1, 4)]
    assert not unpaired(face_outward(Mesh.from_faces(vertices, faces))).any()


@cache
def repaired(mesh, overrides):
    return face_outward(mesh.transformed(find_frame(mesh, overrides=overrides).matrix))


def volume(mesh):
    return np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6
