"""Each kind of part and edit, on small models that have nothing else to give."""

import numpy as np
import pytest
from shape_style.algorithm import Material, Overrides, Settings, analyze, transfer
from shape_style.algorithm.assembly.assembly import Assembly
from shape_style.algorithm.assembly.warps.basic import Stretch
from shape_style.algorithm.assembly.warps.hollowing import Hollow, Wedge
from shape_style.algorithm.demo.modelling import assembled, board, mirrored, moved, turned
from shape_style.algorithm.geometry.cutting import clip, slab
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.topology import loose_parts, unpaired
from shape_style.algorithm.measures.wholeness import large_count, tight_bodies

OAK, BRASS = Material("Oak", (0.4, 0.2, 0.1, 1.0)), Material("Brass", (0.9, 0.7, 0.2, 1.0))
BEAD = np.array([(0, 0.012), (0.2, 0.008), (0.5, 0.02), (0.8, 0.014), (1, 0.002)])
DOWN = np.array([0, 0, -1.0])


def lathe(profile, sides=16):
    return turned((0, 0, 0), (0, 0, 1), np.array(profile, dtype=float), OAK, sides)


def best(exemplar, target, kind, **settings):
    shapes = (analyze(mesh, Overrides(front="-Y", kind=kind)) for mesh in (exemplar, target))
    found = transfer(*shapes, Settings(1, **settings)).alternatives
    return found[0] if found else None


def parts_at(mesh, height):
    return loose_parts(clip(mesh, slab(2, height - 1e-3, height + 1e-3))).max() + 1


def with_finials(bench):
    (_, _, _), (_, _, top) = bench.bounds
    x, y = bench.vertices[bench.vertices[:, 2] == top, :2].max(axis=0) - 0.02
    return join([bench, mirrored(turned((x, y, top), (x, y, top + 0.06), BEAD, OAK), "x")])


def chest(width, knobs):
    heights = (0.1, 0.32, 0.54)
    parts = [board((-width, -0.2, 0), (width, 0.2, 0.8), OAK)]
    parts += [board((0.03 - width, -0.215, z), (width - 0.03, -0.2, z + 0.2), OAK) for z in heights]
    ends = [((0, -0.215, z + 0.1), (0, -0.25, z + 0.1)) for z in heights if knobs]
    return join(parts + [turned(*each, BEAD, BRASS) for each in ends])


def test_finials_go_on_the_targets_posts(models):
    bench = models["Bench"]
    result = best(with_finials(bench), bench, "chair", edits=("add",))
    assert result.changes == ("Add 2 finials",)
    assert np.allclose(result.mesh.bounds, with_finials(bench).bounds, atol=0.02)
    assert large_count(result.mesh, tight_bodies(Caster(result.mesh))) == 1


def test_finials_that_the_exemplar_lacks_are_removed(models):
    bench = models["Bench"]
    result = best(models["Stool"], with_finials(bench), "chair", edits=("remove",))
    assert result.changes == ("Remove 2 finials",)
    assert result.mesh.face_count == bench.face_count and not unpaired(result.mesh).any()


def test_each_bare_drawer_gets_a_knob():
    result = best(chest(0.25, knobs=True), chest(0.4, knobs=False), "cabinet", edits=("add",))
    knobs = result.mesh.select(result.face_parts > 0)
    assert result.changes == ("Add 3 handles",)
    assert knobs.bounds[:, 2].mean() == pytest.approx(0.42, abs=0.005)


def test_knobs_are_neither_doubled_nor_taken_away():
    assert not best(chest(0.25, True), chest(0.4, True), "cabinet", edits=("add",))
    assert not best(chest(0.25, False), chest(0.4, True), "cabinet", edits=("remove",))


def test_a_body_without_feet_is_stood_on_the_exemplars_legs(shapes):
    target = analyze(chest(0.4, knobs=True), Overrides(front="-Y", kind="cabinet"))
    settings = Settings(1, strength=1, edits=("substitute",))
    result = transfer(shapes["Chair"], target, settings).alternatives[0]
    assert parts_at(result.mesh, 0.02) == 4
    assert result.mesh.bounds[:, 2] == pytest.approx([0, 0.8], abs=1e-3)


def test_every_shade_of_a_cluster_is_exchanged():
    def pendant(hood, spots):
        cord = lathe([(0.3, 0.004), (0.9, 0.004)], 6)
        lights = [moved(join([cord, lathe(hood, 20)]), (*spot, 0)) for spot in spots]
        return assembled([lathe([(0.9, 0.3), (0.92, 0.3)]), *lights])

    drum = [(0.3, 0.09), (0.1, 0.09), (0.1, 0.085), (0.295, 0.085)][::-1]
    cone = [(0.3, 0.02), (0.1, 0.11), (0.1, 0.105), (0.295, 0.017)][::-1]
    spots = [(-0.2, 0), (0.2, 0), (0, 0.2), (0, -0.2)]
    result = best(pendant(cone, [(0, 0)]), pendant(drum, spots), "ceiling", edits=("substitute",))
    widths = Caster(result.mesh).depths(0, -1, np.array([0.001]), np.array([0.15, 0.28]))[0] - 0.2
    assert "Replace 4 shades" in result.changes and widths[0] > 2 * widths[1]


@pytest.mark.parametrize("folds", [3, 4, 6])
def test_a_wall_made_of_wedges_is_closed_and_can_be_hollowed(folds):
    heights, radii = np.linspace(0, 0.5, 20), 0.2 + 0.08 * np.sin(np.linspace(0, 3, 20))
    wall = Wedge(folds).apply(lathe(np.column_stack([heights, radii]), 24))
    cup = Hollow(heights, radii).apply(wall)
    assert not unpaired(wall).any() and not unpaired(cup).any()
    depth, face = Caster(cup).cast(np.array([[0.01, 0.02, 0.5]]), DOWN)
    assert depth[0] > 0.4 and cup.face_normals[face[0], 2] > 0.99


@pytest.mark.parametrize("seed", range(4))
def test_lifts_compose_and_keep_the_floor_and_the_top(shapes, seed):
    low, new_low, high, new_high = np.random.default_rng(seed).uniform(0.02, 0.1, 4)
    top, assembly = 0.6, Assembly(shapes["Nightstand"])
    assembly = assembly.lifted(Stretch.upright([0, low, top], [0, new_low, top]))
    now = assembly.lift.move(np.array([[0, 0, top - high]]))[0, 2]
    assembly = assembly.lifted(Stretch.upright([0, now, top], [0, top - new_high, top]))
    heights = np.sort(np.append(np.linspace(0, top, 9), top - high))
    moved_to = assembly.lift.move(np.outer(heights, [0, 0, 1]))[:, 2]
    assert (np.diff(moved_to) > 0).all() and moved_to[[0, -1]] == pytest.approx([0, top])
    assert moved_to[heights == top - high] == pytest.approx(top - new_high)


@pytest.mark.parametrize(("gap", "bodies"), [(-0.01, 1), (0.002, 1), (0.01, 2)])
def test_a_slat_that_only_comes_near_is_not_held(gap, bodies):
    mesh = join([board((0, 0, z), (0.5, 0.3, z + 0.05), OAK) for z in (0, 0.05 + gap)])
    assert large_count(mesh, tight_bodies(Caster(mesh))) == bodies


def test_a_knob_gives_way_to_the_exemplars():
    plain = chest(0.4, knobs=False)
    pulls = [board((-0.03, -0.235, z), (0.03, -0.215, z + 0.02), OAK) for z in (0.19, 0.41, 0.63)]
    result = best(chest(0.25, True), join([plain, *pulls]), "cabinet", edits=("substitute",))
    assert "Replace 3 handles" in result.changes
    assert large_count(result.mesh, tight_bodies(Caster(result.mesh))) == 1


def test_new_wooden_feet_leave_upholstery_as_it_is(shapes):
    cloth = Material("Cloth", (0.1, 0.2, 0.6, 1.0))
    body = [((-0.8, -0.4, 0), (0.8, 0.4, 0.42)), ((-0.8, 0.25, 0.42), (0.8, 0.4, 0.8))]
    sofa = analyze(join([board(*box, cloth) for box in body]), Overrides(front="-Y", kind="sofa"))
    safest = transfer(shapes["Nightstand"], sofa, Settings(strength=0, edits=("substitute",)))
    result = safest.alternatives[0]
    own = np.unique(result.mesh.face_materials[result.face_parts == 0])
    assert parts_at(result.mesh, 0.01) == 4 and [result.mesh.materials[n] for n in own] == [cloth]


def test_a_seat_repeats_without_slivers_of_the_legs_bulges(shapes):
    bench = transfer(shapes["Chair"], shapes["Bench"]).alternatives[0]
    bodies = tight_bodies(Caster(bench.mesh))
    sizes = [np.ptp(bench.mesh.select(bodies == n).bounds, axis=0) for n in np.unique(bodies)]
    assert "Replace the base, seat and back" in bench.changes and np.min(sizes) > 0.02
