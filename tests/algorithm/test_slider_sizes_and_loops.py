"""Width, depth and height, and the edge loops that `curvy` adds."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial import cKDTree
from shape_style.algorithm import Material, Mesh, SliderSettings, deform, find_sliders
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.refining import Parallels
from shape_style.algorithm.geometry.topology import unpaired
from shape_style.algorithm.pipeline.sliders import dragged, match_exemplar
from shape_style.algorithm.sliders.rings import loop_cut
from shape_style.training import cases, furniture, seating
from shape_style.training.building import block, oval

LOOPS = SliderSettings("furniture", loops=True)
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
SLANT = np.array([(1.0, 0.2), (0.5, -1), (0.3, 0.7)])


def box(low, high, name):
    corners = np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low)
    return Mesh.from_faces(corners, SIDES, Material(name))


@cache
def table():
    """Of five boxes, the top last. Its UVs are linear in space."""
    feet = [(x, y) for x in (-0.5, 0.45) for y in (-0.3, 0.25)]
    legs = [box((x, y, 0), (x + 0.05, y + 0.05, 0.7), "leg") for x, y in feet]
    mesh = join([*legs, box((-0.55, -0.35, 0.7), (0.55, 0.35, 0.74), "top")])
    return replace(mesh, uvs={"UVMap": mesh.points @ SLANT})


@pytest.mark.parametrize("value", [-1, 1])
@pytest.mark.parametrize(("axis", "name"), [(0, "width"), (1, "depth"), (2, "height")])
def test_a_size_changes_by_three_tenths_and_spares_legs_and_top(axis, name, value):
    before, after = table(), deform(table(), {name: value})
    scales = np.ptp(after.bounds, axis=0) / np.ptp(before.bounds, axis=0)
    assert scales == pytest.approx(1 + 0.3 * value * np.eye(3)[axis], abs=0.01)
    boxes = np.ptp(after.vertices.reshape(5, 8, 3), axis=1)
    assert [*boxes[:4, :2].ravel(), boxes[4, 2]] == pytest.approx([0.05] * 8 + [0.04], rel=0.05)
    assert after.bounds[0, 2] == 0 and after.corners is before.corners
    assert after.vertices[:32, 2].max() == pytest.approx(after.vertices[32:, 2].min(), abs=1e-3)


def test_a_round_top_becomes_an_ellipse():
    parts = ((0.25, 0, 0.03), (0.04, 0.03, 0.7), (0.4, 0.7, 0.74))
    mesh = join([block((-r, -r, low), (r, r, high), oval(2, 32)) for r, low, high in parts])
    rim = deform(mesh, {"width": 1}, SliderSettings("furniture")).vertices[-32:]
    assert np.hypot(rim[:, 0] / 1.3, rim[:, 1]) == pytest.approx(0.4, abs=1e-3)


def test_only_a_moved_curvy_adds_loops_unless_told_otherwise():
    count = table().face_count
    assert deform(table(), {"curvy": 1}).face_count > count
    assert deform(table(), {"sturdy": 1, "curvy": 0}).face_count == count
    assert deform(table(), {"curvy": 1}, SliderSettings(loops=False)).face_count == count
    assert find_sliders(table()).moves.shape == (8, 40, 3)


def test_loops_keep_quads_uvs_materials_and_the_vertices_numbers():
    before, sliders = table(), find_sliders(table(), LOOPS)
    mesh, origins = sliders.loops.mesh, sliders.loops.origins
    assert set(mesh.face_sizes) == {4} and mesh.face_count == 30 + 5 * 4 * 7
    assert mesh.uvs["UVMap"] == pytest.approx(mesh.points @ SLANT) and not mesh.colors
    assert (mesh.face_materials == before.face_materials[origins.faces]).all()
    assert (mesh.vertices[:40] == before.vertices).all()
    assert origins.blend(before.points) == pytest.approx(mesh.points)
    assert find_sliders(mesh, LOOPS).loops is None


def test_a_plain_leg_bends_and_keeps_its_thickness():
    points = deform(table(), {"curvy": 1}).vertices
    leg = points[(points[:, :2] > 0.1).all(axis=1) & (points[:, 2] < 0.69)]
    rings = leg[np.argsort(leg[:, 2]), 0].reshape(8, 4)
    assert rings[0].mean() - rings[4].mean() > 0.05
    assert np.ptp(rings, axis=1) == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("make", [seating.chair, furniture.table, cases.cabinet])
def test_loops_leave_random_furniture_closed_and_as_it_was(make, seed):
    before = join(make(np.random.default_rng(seed)))
    sliders = find_sliders(before, LOOPS)
    mesh = dragged(before, sliders, {})
    assert "curvy" not in sliders.idle and not unpaired(mesh).any()
    parents = sliders.loops.origins.faces
    assert np.bincount(parents, mesh.face_areas) == pytest.approx(before.face_areas, abs=1e-9)
    assert (mesh.face_tags == before.face_tags[parents]).all()


def test_loops_open_no_seam_between_split_faces():
    whole = table().triangulated()
    split = replace(whole, vertices=whole.points, corners=np.arange(len(whole.corners)))
    one, other = (deform(each, {"curvy": 1}) for each in (whole, split))
    assert one.face_count == other.face_count and len(other.vertices) > len(one.vertices)
    assert cKDTree(one.vertices).query(other.vertices)[0].max() < 1e-6


def test_loops_that_cross_leave_quads():
    cube = box((0, 0, 0), (1, 1, 1), "any")
    mesh = loop_cut(cube, Parallels(2, np.linspace(0, 1, 4)), cube.sides[:, 2] != 0)
    mesh = loop_cut(mesh, Parallels(0, np.linspace(0, 1, 3)), np.abs(mesh.sides[:, 0]) > 0.5)
    assert set(mesh.face_sizes) == {4} and not unpaired(mesh).any()
    assert mesh.face_count == 2 * (3 * 2 + 3 + 2) and mesh.face_areas.sum() == pytest.approx(6)


def test_matching_can_bend_a_plain_target_and_sets_no_size():
    values = match_exemplar(deform(table(), {"curvy": 0.7}), table(), LOOPS).values
    assert values["curvy"] == pytest.approx(0.7, abs=0.25) and "width" not in values
