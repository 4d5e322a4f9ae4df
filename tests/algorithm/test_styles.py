"""The manner in which an exemplar is built, and how it reaches things that are quite unlike it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from shape_style.algorithm import Material, Overrides, Settings, Stepper, analyze, transfer
from shape_style.algorithm.analysis.surface import Surface, sketch_of
from shape_style.algorithm.assembly.warps.blocks import Remade
from shape_style.algorithm.demo.modelling import board, mirrored, moved, rod
from shape_style.algorithm.edits.fitters.lenders import member_of
from shape_style.algorithm.geometry.cutting import Region
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sweeping import bent, swept
from shape_style.algorithm.geometry.topology import unpaired
from shape_style.algorithm.measures.wholeness import body_count
from shape_style.algorithm.parts.element import Element
from shape_style.algorithm.style.sections import section_of
from shape_style.algorithm.style.style import style_of

from .test_rooms_of_parts import LINEN, PINE, bed, best, bodies_at, bookcase

ANGLES = np.arange(16) * np.pi / 8
CIRCLE = np.c_[np.cos(ANGLES), np.sin(ANGLES)] / 2
SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2
GLASS = Material("Glass", (0.8, 0.9, 1.0, 0.4))
X, Y, Z = np.eye(3)


def tube_table():
    path = np.array([(0.5, -0.3, 0.7), (0.5, -0.3, 0.012), (0.5, 0.3, 0.012), (0.5, 0.3, 0.7)])
    sleds = mirrored(swept(0.024 * CIRCLE, bent(path, 0.07), X), "x")
    return join([sleds, board((-0.6, -0.36, 0.7), (0.6, 0.36, 0.73), PINE)])


def fence():
    pickets = [
        board((x, -0.01, 0), (x + 0.07, 0.01, 1), PINE) for x in np.arange(-0.875, 0.9, 0.14)
    ]
    return join(pickets + [board((-0.9, 0.01, z), (0.9, 0.03, z + 0.07), PINE) for z in (0.2, 0.7)])


def mirror():
    path = np.array([(0.3, 0, 0.02), (0.3, 0, 0.82), (-0.3, 0, 0.82), (-0.3, 0, 0.02)])
    frame = swept(0.04 * SQUARE, path, Y, closed=True)
    return join([frame, board((-0.28, 0, 0.04), (0.28, 0.005, 0.8), GLASS)])


def sofa():
    arms = mirrored(board((0.8, -0.45, 0), (1, 0.45, 0.62), LINEN, 0.03), "x")
    back = board((-0.8, 0.25, 0), (0.8, 0.45, 0.8), LINEN, 0.03)
    cushions = mirrored(board((0, -0.45, 0.28), (0.8, 0.25, 0.43), LINEN, 0.04), "x")
    return join([arms, back, cushions, board((-0.8, -0.44, 0), (0.8, 0.25, 0.28), LINEN, 0.02)])


def facing_front(mesh, kind):
    return analyze(mesh, Overrides(up="+Z", front="-Y", kind=kind))


@pytest.mark.parametrize("seed", range(6))
def test_a_sweep_is_closed_and_has_the_volume_of_its_section_and_length(seed):
    random = np.random.default_rng(seed)
    width, (long, high), closed = random.uniform(0.01, 0.05), random.uniform(0.3, 1, 2), seed % 2
    corners = np.array([(long, 0, 0), (long, 0, high), (0, 0, high), (0, 0, 0)])
    path = bent(corners, random.choice([0, 0.1]), closed)
    mesh = swept(width * SQUARE, path, Y, closed)
    length = np.linalg.norm(np.diff([*path, *path[:closed]], axis=0), axis=1).sum()
    assert not unpaired(mesh).any() and set(mesh.face_sizes) == {4}
    assert (mesh.face_centers * mesh.face_vectors).sum() / 3 == pytest.approx(width**2 * length)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("outline", [CIRCLE, SQUARE])
def test_a_section_is_found_at_any_angle(outline, seed):
    width, turn = np.random.default_rng(seed).uniform(0.02, 0.08), np.eye(4)
    turn[:3, :3] = Rotation.random(random_state=seed).as_matrix()
    bar = swept(width * outline, np.outer((0, 0.8), Z), Y).transformed(turn)
    surface = Surface(sketch_of(bar, bar.face_count).triangulated())
    found = section_of(Element(surface, Region.of_faces(np.ones(surface.mesh.face_count, bool))))
    assert found.width == pytest.approx(width, rel=0.05) and len(found.outline) == len(outline)


def test_a_tubular_exemplar_gives_bent_tubes(shapes):
    exemplar = facing_front(tube_table(), "table")
    assert style_of(exemplar).is_of_hoops and not style_of(shapes["Chair"]).is_of_hoops
    result = best(exemplar, shapes["Table"], edits=("deform",))
    sleds = result.mesh.select(result.face_parts > 0)
    assert bodies_at(sleds, 0.3) == 4 and bodies_at(sleds, 0.008) == 2
    assert np.mean(sleds.face_sizes == 4) > 0.95


def test_a_piece_of_a_hoop_that_lies_on_the_floor_does_not_make_it_a_trestle():
    shape = facing_front(tube_table(), "table")
    points = shape.surface.samples.points
    lying = (points[:, 2] < 0.03) & (np.abs(points[:, 1]) < 0.08)
    labelling = shape.anatomy.labelling
    shape = shape.relabelled(labelling.told(shape.has("leg"), "runner").told(lying, "leg"))
    assert any(not each.side[1] for each in shape.with_job("leg"))
    assert style_of(shape).is_of_hoops


def test_a_trestles_end_gives_its_section_and_is_no_corner_leg():
    end = board((0.6, -0.14, 0), (0.65, 0.14, 0.7), PINE)
    table = join([mirrored(end, "x"), board((-0.8, -0.45, 0.7), (0.8, 0.45, 0.75), PINE)])
    shape = facing_front(table, "table")
    shape = shape.relabelled(shape.anatomy.labelling.told(~shape.has("top"), "leg"))
    ends = shape.with_job("leg")
    assert len(ends) == 2
    for each in ends:
        assert any(isinstance(warp, Remade) for warp in member_of(each).piece.warps)


def test_a_tables_glass_is_not_sat_on(shapes):
    rim = swept(0.08 * SQUARE * (0.4, 1), np.c_[SQUARE * (1, 0.7), [0.72] * 4], Z, closed=True)
    pane = board((-0.46, -0.31, 0.72), (0.46, 0.31, 0.736), GLASS)
    legs = mirrored(board((0.47, 0.32, 0), (0.53, 0.38, 0.705), PINE), "xy")
    glazed = facing_front(join([replace(rim, materials=(PINE,)), pane, legs]), "table")

    def glass_shown(target, role):
        stepper = Stepper(glazed, shapes[target])
        for each in (role, "finish"):
            stepper.swap(each, stepper.candidates(each)[1].steps)
        assert f"Replace the {role}" in stepper.result().changes
        mesh = stepper.result().mesh
        return GLASS in {mesh.materials[n] for n in mesh.face_materials}

    assert glass_shown("Table", "top") and not glass_shown("Bench", "seat")


def test_a_fence_takes_turned_balusters_and_a_rail(shapes):
    result = best(shapes["Chair"], facing_front(fence(), "other"))
    assert "Replace the slats" in result.changes
    assert bodies_at(result.mesh, 0.5) >= 13
    assert (Caster(result.mesh).depths(2, -1, np.linspace(-0.8, 0.8, 40), np.zeros(1)) > 0.99).all()


def test_a_mirror_takes_a_frame_and_keeps_its_glass_in_view(shapes):
    result = best(shapes["Chair"], facing_front(mirror(), "other"))
    starts = np.array([(x, -1, z) for x in (-0.22, 0.22) for z in (0.12, 0.72)])
    seen = result.mesh.face_materials[Caster(result.mesh).cast(starts, Y)[1]]
    assert result.face_parts.max() > 0 and {result.mesh.materials[n] for n in seen} == {GLASS}


def test_a_hard_chair_gives_a_sofa_feet_and_show_wood_and_leaves_its_cushions(shapes):
    result = best(shapes["Chair"], facing_front(sofa(), "sofa"))
    assert {"Stand it on feet", "Add a back rail"} <= set(result.changes)
    seat = Caster(result.mesh).depths(2, -1, np.array([-0.4, 0.4]), np.array([-0.2, 0.1]))
    assert seat == pytest.approx(np.full((2, 2), 0.43), abs=0.005)


def test_a_bare_bed_gets_a_headboard(shapes):
    legs = mirrored(board((0.68, 0.93, 0), (0.75, 1, 0.18), PINE), "xy")
    mattress = board((-0.72, -0.97, 0.32), (0.72, 0.99, 0.52), LINEN, 0.03)
    bare = join([legs, board((-0.75, -1, 0.18), (0.75, 1, 0.32), PINE), mattress])
    result = best(shapes["Chair"], facing_front(bare, "bed"))
    assert "Add a headboard" in result.changes and result.mesh.bounds[1, 2] > 0.8


def test_no_scrap_of_a_case_hangs_beside_its_new_feet(shapes):
    sliver = board((-0.003, -0.15, 0.03), (0.003, -0.149, 0.1), PINE, 1e-4)
    feet = mirrored(board((0.34, 0.1, 0), (0.4, 0.16, 0.1), PINE), "xy")
    result = best(shapes["Chair"], join([moved(bookcase(), (0, 0, 0.1)), feet, sliver]))
    assert not Caster(result.mesh).depths(2, 1, np.zeros(1), np.array([-0.1495])) < 0.06


def test_a_result_that_is_only_refinished_has_the_targets_faces(models, shapes):
    table = models["Table"].select(models["Table"].face_normals[:, 2] > -0.99)
    assert analyze(table).mesh.face_count > table.face_count
    assert best(shapes["Chair"], table, edits=("finish",)).mesh.face_count == table.face_count


def test_strength_runs_from_quiet_to_rich(shapes):
    target = analyze(bookcase())
    found = (transfer(shapes["Chair"], target, Settings(1, strength=s)) for s in (0, 0.4, 0.75))
    quiet, middling, rich = (each.alternatives[0].changes for each in found)
    assert len({quiet, middling, rich}) == 3 and len(quiet) < len(rich)


def test_an_l_shaped_sofa_keeps_its_plan_and_gets_a_foot_at_each_outer_corner(shapes):
    chaise = board((0.1, -1.15, 0), (0.8, -0.44, 0.43), LINEN, 0.03)
    target = facing_front(join([sofa(), chaise]), "sofa")
    assert bodies_at(best(shapes["Chair"], target).mesh, 0.01) == 5
    for result in transfer(facing_front(sofa(), "sofa"), target).alternatives:
        assert np.isnan(Caster(result.mesh).depths(2, -1, np.array([-0.5]), np.array([-0.9])))


@pytest.mark.parametrize("limit", [700, 1500, 3000])
def test_a_lower_triangle_limit_gives_a_whole_result(shapes, limit):
    result = best(shapes["Chair"], shapes["Table"], max_triangles=limit, keep_buried=True)
    assert result.mesh.triangle_count <= limit and not unpaired(result.mesh).any()
    assert bodies_at(result.mesh, 0.01) == 4 and body_count(result.mesh) == 1


def test_a_headboard_stays_behind_the_mattress_whatever_else_is_taken_for_it(shapes):
    shape = analyze(bed())
    points = shape.surface.samples.points
    scrap = shape.has("rail", "panel") & (points[:, 1] < 0.99 * points[:, 1].min())
    shape = shape.relabelled(shape.anatomy.labelling.told(scrap, "back"))
    for result in transfer(shapes["Chair"], shape).alternatives:
        faces = Caster(result.mesh).cast(np.array([[0.1, 0, 2], [0.3, -0.5, 2]]), -Z)[1]
        assert {result.mesh.materials[n] for n in result.mesh.face_materials[faces]} == {LINEN}


def test_a_leg_that_stops_just_short_of_the_floor_is_still_replaced(shapes):
    spots = [(x, y, 0.03 * (x > 0 > y)) for x in (-0.55, 0.5) for y in (-0.35, 0.3)]
    legs = [board((x, y, z), (x + 0.05, y + 0.05, 0.7), PINE) for x, y, z in spots]
    table = join([*legs, board((-0.6, -0.4, 0.7), (0.6, 0.4, 0.73), PINE)])
    assert bodies_at(best(shapes["Chair"], table, edits=("deform",)).mesh, 0.2) == 4


def offers(exemplar, target):
    stepper = Stepper(exemplar, target)
    rows = (stepper.candidates(role)[1:] for role in stepper.layout().aspects)
    return [each.steps[0].words for row in rows for each in row]


def disc(radius, low, high):
    return rod((0, 0, low), (0, 0, high), (radius, radius), PINE)


def test_a_square_base_stays_under_a_round_top(shapes):
    leg = board((0.42, -0.02, 0), (0.46, 0.02, 0.72), PINE)
    legs = [moved(leg, (0, 0, 0), degrees) for degrees in (0, 90, 180, 270)]
    stepper = Stepper(shapes["Chair"], join([disc(0.5, 0.72, 0.75), *legs]))
    bases = [e for e in stepper.candidates("legs")[1:] if "base" in e.steps[0].words]
    assert bases
    for each in bases:
        stepper.swap("legs", each.steps)
        points = stepper.result().mesh.vertices
        assert np.hypot(*points[points[:, 2] > 0.7, :2].T).max() < 0.51


def test_an_oval_top_is_no_moulding_for_a_square_body(models):
    oval = disc(0.45, 0.71, 0.75).transformed(np.diag([2, 1, 1, 1]))
    legs = mirrored(board((0.5, 0.2, 0), (0.56, 0.26, 0.71), PINE), "xy")

    case = sofa()
    assert "Add a base moulding" in offers(models["Table"], case)
    assert "Add a base moulding" not in offers(join([oval, legs]), case)


def test_a_stool_gets_no_crest_on_its_seat(shapes):
    legs = mirrored(board((0.13, 0.13, 0), (0.17, 0.17, 0.68), PINE), "xy")
    seat = board((-0.18, -0.18, 0.68), (0.18, 0.18, 0.76), LINEN)
    stool = facing_front(join([legs, seat]), "chair")
    assert "Add a crest" in offers(shapes["Chair"], bookcase())
    assert "Add a crest" not in offers(shapes["Chair"], stool)
