"""The teacher's edits, Match Exemplar, and the public functions."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial import cKDTree
from shape_style.algorithm import InputError, Material, Mesh, Overrides, analyze
from shape_style.algorithm.analysis.orientation.heading import about_z, unit_sized
from shape_style.algorithm.demo.modelling import assembled, board, mirrored, turned
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.pipeline.slider_results import SliderSettings
from shape_style.algorithm.pipeline.sliders import deform, find_sliders, match_exemplar, moved
from shape_style.algorithm.sliders.folds import Folds
from shape_style.algorithm.sliders.matching import guarded
from shape_style.algorithm.sliders.teacher import ANATOMIES, Teacher
from shape_style.training import furniture, objects, seating, tableware
from shape_style.training.building import block, oval, sweep
from shape_style.training.models import Model

WOOD = Material()
MAKERS = {"car": objects.car, "shoe": objects.shoe, "airplane": objects.airplane}


def teacher_of(mesh, category="furniture"):
    return Model(mesh, category).teacher()


@cache
def table(leg=0.025, foot=0.025, lean=0.0):
    """Legs of nine rings of eight vertices come first."""
    down = np.linspace(1, 0, 9)
    path = np.c_[0.45 + lean * down, 0.25 + lean * down, 0.7 * (1 - down)]
    one = sweep(path, (leg + (foot - leg) * down)[:, None], oval(2, 8))
    return join([mirrored(one, "xy"), block((-0.55, -0.35, 0.7), (0.55, 0.35, 0.74))])


def lopsidedness(points):
    return cKDTree(points).query(points * (-1, 1, 1))[0].max()


def rings(mesh):
    return mesh.vertices[:72].reshape(9, 8, 3)


@pytest.mark.parametrize("category", ANATOMIES)
def test_each_slider_raises_its_own_score_and_turns_no_face_over(category, models):
    made = {"furniture": table(), "lamp": models["Beaded Lamp"], "vessel": models["Jar"]}
    made["cutlery"] = join(tableware.cutlery(np.random.default_rng(0)))
    mesh = made.get(category) or join(MAKERS[category](np.random.default_rng(0)))
    teacher = teacher_of(mesh, category)
    assert teacher.anatomy.attributes[0].name == "sturdy"
    for index, own in enumerate(np.eye(5)):
        scores = [teacher.scores(step * own)[index] for step in np.linspace(-1, 1, 5)]
        assert (np.diff(scores) > 0).all(), teacher.anatomy.attributes[index].name
        assert not len(teacher.folds.flipped(teacher.moves[index]))


@pytest.mark.parametrize("make", [seating.chair, furniture.table, seating.sofa, furniture.bed])
def test_random_furniture_keeps_its_floor_and_its_mirror_plane(make):
    made = (join(make(np.random.default_rng(seed))) for seed in range(3, 99))
    teacher = teacher_of(next(each for each in made if lopsidedness(each.vertices) < 1e-9))
    for moves in (*teacher.moves, *-teacher.moves):
        after = teacher.mesh.vertices + moves
        assert after[:, 2].min() == pytest.approx(0, abs=1e-6)
        assert lopsidedness(after) < 1e-6
        assert teacher.stands(moves)


@cache
def sliders_of(mesh):
    return find_sliders(mesh)


def dragged(mesh, values):
    return moved(mesh, sliders_of(mesh).offsets(values))


@pytest.mark.parametrize("lean", [0, 0.1])
@pytest.mark.parametrize("name", ["sturdy", "slender", "tapered", "splayed"])
def test_a_straight_leg_stays_straight_under_a_level_top(name, lean):
    after = dragged(table(lean=lean), {name: 1})
    centers = rings(after).mean(axis=1)
    assert np.linalg.svd(centers - centers.mean(axis=0))[1][1] < 0.003
    assert after.vertices[-4:, 2] == pytest.approx(0.74, abs=1e-3)
    assert rings(after)[-1, :, 2] == pytest.approx(after.vertices[-8, 2], abs=1e-3)


def test_the_sliders_do_what_they_say():
    def widths(values):
        return np.ptp(rings(dragged(table(), values))[..., 0], axis=1) / 0.05

    assert widths({"sturdy": 1}) == pytest.approx(1.5, abs=0.1)
    assert widths({"sturdy": -1}) == pytest.approx(0.5, abs=0.1)
    assert widths({"tapered": 1})[[0, -1]] == pytest.approx([0.5, 1], abs=0.1)
    feet = rings(dragged(table(), {"splayed": 1}))[0].mean(axis=0)
    assert (feet[:2] > (0.52, 0.3)).all()


def test_a_rail_stays_on_a_leg_that_has_no_edge_loop_to_bend_at():
    legs = mirrored(board((0.2, 0.2, 0), (0.24, 0.24, 0.9), WOOD), "x")
    front = mirrored(board((0.2, -0.24, 0), (0.24, -0.2, 0.45), WOOD), "x")
    seat = board((-0.24, -0.24, 0.45), (0.24, 0.2, 0.49), WOOD)
    rail = board((-0.2, 0.21, 0.8), (0.2, 0.23, 0.9), WOOD)
    after = deform(join([legs, front, seat, rail]), {"splayed": 1}, SliderSettings("furniture"))
    post, end = after.vertices[:32], after.vertices[-32:]
    inner = [post[:16, 0].min(), post[16:, 0].min()]
    assert inner[0] > 0.22
    assert end[:, 0].max() > np.interp(0.87, [0, 0.9], inner) - 0.004


def test_a_sliver_is_not_turned_over():
    sliver = Mesh.from_faces([(0, 0, 0), (1, 0, 0), (0.5, 0.001, 0)], [(0, 1, 2)])
    moves = np.array([(0, 0, 0), (0, 0, 0), (0, 0.01, 0.0)])
    folds = Folds(sliver)
    assert len(folds.flipped(moves)) == 1 and not len(folds.flipped(moves, both_ways=False))
    repaired, sound = folds.unfolded(moves, lambda _, vertices: vertices)
    assert sound and replace(sliver, vertices=sliver.vertices - repaired).face_normals[0, 2] > 0


def test_only_vertices_move_and_seams_stay_shut(models):
    mesh = models["Table"]
    split = replace(mesh, vertices=mesh.points, corners=np.arange(len(mesh.corners)))
    after = deform(split, {"sturdy": 1, "splayed": 0.5})
    assert after.corners is split.corners and after.uvs is split.uvs
    whole = deform(mesh, {"sturdy": 1, "splayed": 0.5})
    assert after.points == pytest.approx(whole.points, abs=1e-6)
    assert np.abs(whole.points - mesh.points).max() > 0.02


def test_place_size_and_heading_do_not_matter():
    matrix = np.eye(4)
    matrix[:3] = np.c_[100 * about_z(0.4), (5, -700, 30)]
    there = deform(table().transformed(matrix), {"splayed": 1})
    assert there.vertices == pytest.approx(
        deform(table(), {"splayed": 1}).transformed(matrix).vertices, abs=0.3
    )


def test_the_sliders_take_their_heights_from_one_analysis_of_the_parts():
    analyses = []

    def shape_of(mesh, said):
        analyses.append(analyze(mesh, said))
        return analyses[-1]

    for settings in (SliderSettings(), SliderSettings("furniture")):
        find_sliders(table(), settings, shape_of)
    match_exemplar(table(lean=0.1), table(), shape_of=shape_of)
    assert len(analyses) == 4
    anatomy, unit = Teacher.of(analyses[0]).anatomy, analyses[0].unit
    assert (anatomy.hip * unit, anatomy.deck * unit) == pytest.approx((0.7, 0.74), abs=0.002)


def test_a_shadow_on_the_floor_changes_no_slider():
    sheet = Mesh.from_faces([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [range(4)])
    shape, both = analyze(table()), join([table(), sheet])
    shadowed = replace(shape, source=both, shadows=np.array([both.face_count - 1]))
    plain, found = (find_sliders(e.source, None, lambda *_, e=e: e) for e in (shape, shadowed))
    assert found.moves[:, :-4] == pytest.approx(plain.moves, abs=1e-3)


def test_a_slider_with_nothing_to_move_is_called_idle(models):
    assert find_sliders(models["Table"]).idle == ("curvy",)
    assert sliders_of(table()).idle == ()


@pytest.mark.parametrize("category", MAKERS)
@pytest.mark.parametrize("quarters", [0, 1])
def test_cars_shoes_and_airplanes_are_known_by_their_shape(category, quarters):
    mesh = join(MAKERS[category](np.random.default_rng(7)))
    mesh = unit_sized(mesh, about_z(quarters * np.pi / 2))[0]
    assert find_sliders(mesh).category == category


def test_each_shoe_of_a_pair_that_touches_at_the_toes_widens_about_its_own_middle():
    path, halves = [(0.2, 0, 0.1), (0.2, 0.4, 0.1), (0.2, 1, 0.1)], [(0.2, 0.1)] * 2 + [(0.1, 0.1)]
    teacher = teacher_of(mirrored(sweep(path, halves, oval(4), axis=1), "x"), "shoe")
    right = teacher.mesh.vertices[:, 0] > 0.02
    sideways = teacher.moves[0][right, 0]
    assert sideways.min() < -0.3 * sideways.max() < 0


def test_a_ball_is_refused_unless_its_category_is_given():
    angles = np.linspace(0.02, np.pi - 0.02, 16)
    ball = turned((0, 0, 0), (0, 0, 1), np.c_[1 - np.cos(angles), np.sin(angles)], WOOD, 24)
    with pytest.raises(InputError, match=r"unlike any category.*furniture, lamp"):
        find_sliders(ball)
    assert find_sliders(ball, SliderSettings("vessel")).category == "vessel"
    assert (
        find_sliders(ball, SliderSettings(overrides=Overrides(kind="standing"))).category == "lamp"
    )


@pytest.mark.parametrize("category", ANATOMIES)
def test_a_lone_triangle_or_a_box_survives_any_category(category):
    triangle = Mesh.from_faces([(0, 0, 0), (1, 0, 0), (0, 1, 0.5)], [(0, 1, 2)])
    for mesh in (triangle, assembled([block((0, 0, 0), (1, 1, 1))])):
        assert np.isfinite(find_sliders(mesh, SliderSettings(category)).moves).all()


def test_a_flat_model_is_refused():
    triangle = Mesh.from_faces([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    with pytest.raises(InputError, match="is flat"):
        find_sliders(triangle, SliderSettings("vessel"))


def test_bad_values_name_what_is_allowed():
    sliders = sliders_of(table())
    with pytest.raises(InputError, match=r"'fluffy'.*sturdy, slender, tapered, curvy, splayed"):
        sliders.offsets({"fluffy": 1})
    for value in (1.1, float("nan")):
        with pytest.raises(InputError, match="from -1 to 1"):
            sliders.offsets({"sturdy": value})


def test_matching_finds_the_values_that_made_the_exemplar():
    exemplar = deform(table(), {"sturdy": 0.6, "splayed": 0.5})
    values = match_exemplar(exemplar, table()).values
    assert (values["sturdy"], values["splayed"]) == pytest.approx((0.6, 0.5), abs=0.25)
    assert not any(match_exemplar(table(), table()).values.values())


def test_matching_stops_where_the_guard_objects(models):
    teacher = teacher_of(table())
    limit = 0.6 * np.abs(teacher.moves[4]).max()
    values, reasons = guarded(
        teacher, np.eye(5)[4], lambda moves: "tip over" if np.abs(moves).max() > limit else None
    )
    assert (values.tolist(), reasons) == ([0, 0, 0, 0, 0.5], {4: "tip over"})
    with pytest.raises(InputError, match="lamp and this model's furniture"):
        match_exemplar(models["Plain Lamp"], table())


def test_a_leg_that_swells_leaves_the_edge_of_the_top_beside_it_plumb():
    leg = sweep([(0.58, 0.38, 0), (0.51, 0.31, 0.7)], [(0.03,)] * 2, oval(2, 8))
    top = block((-0.55, -0.35, 0.7), (0.55, 0.35, 0.82))
    teacher = teacher_of(join([mirrored(leg, "xy"), top]))
    sideways = np.linalg.norm(teacher.moves[0][teacher.merged, :2], axis=1)
    feet = teacher.mesh.vertices[teacher.merged, 2] < 1e-6
    assert sideways[-len(top.vertices) :].max() < 0.15 * sideways[feet].mean()
