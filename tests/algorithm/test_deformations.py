"""Each curve deformation, alone and after a substitution."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Settings, analyze, transfer
from shape_style.algorithm.assembly.finishing.finish import finish
from shape_style.algorithm.assembly.refusal import Refusal
from shape_style.algorithm.curves.turnings import find_turning
from shape_style.algorithm.demo.modelling import assembled, board, mirrored, sawn, slab
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.topology import unpaired
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.pipeline.mix import Mix
from shape_style.algorithm.pipeline.pair import Pair

from .conftest import CHINA, lathe

PRESET = find_preset()


def table(edge=((0.7, 0), (0.74, 0)), corner=0.001, arch=0.0, reach=0.6):
    x = np.linspace(-0.45, 0.45, 31 if arch else 2)
    apron = sawn(x, 0.58 + arch * np.cos(x / 0.9 * np.pi), 0 * x + 0.7, 0.02, CHINA)
    apron = replace(apron, vertices=apron.vertices + np.array([0, 0.28, 0]))
    leg = board((0.45, 0.25, 0), (0.51, 0.31, 0.7), CHINA)
    top = slab((-reach, 0.2 - reach), (reach, reach - 0.2), edge, CHINA, corner, 6 if arch else 1)
    return analyze(assembled([mirrored(leg, "xy"), mirrored(apron, "y"), top]))


@pytest.fixture(scope="module")
def tables():
    ogee = [(0.7, 0.02), (0.715, 0.02), (0.72, 0), (0.73, 0), (0.74, 0.012)]
    return Pair(Mix.of(table(ogee, corner=0.08, arch=0.06)), table(), PRESET)


def edit_of(pair, variant):
    return next(e for e in pair.edits if (e.kind, e.variant) == ("deform", variant))


def deformed(pair, variant):
    """The finished mesh, once it is known to be sealed, guarded and within its budget."""
    solution = pair.trials.made(pair.trials.start, edit_of(pair, variant))
    assert pair.trials.gain(solution) > 0 and not pair.trials.guard.objection(solution.assembly)
    mesh = finish(solution.assembly, pair.mix.exemplars[0]).mesh
    inputs = pair.mix.exemplars[0].mesh.triangle_count + pair.target.mesh.triangle_count
    assert not unpaired(mesh).any() and mesh.triangle_count <= max(3 * inputs, 5000)
    assert np.linalg.norm(mesh.corner_normals, axis=1) == pytest.approx(1, abs=0.1)
    return mesh


def test_a_top_takes_the_profile_and_the_corners_and_stays_flat(tables):
    mesh = deformed(tables, "edge")
    caster = Caster(mesh)
    cove, bead, lip = caster.depths(0, -1, np.array([0.0]), np.array([0.708, 0.725, 0.7395]))[0]
    assert bead == pytest.approx(0.6, abs=0.002) and cove < 0.585 and lip < 0.592
    assert np.isnan(caster.depths(2, -1, np.array([0.59]), np.array([0.39]))).all()
    upper = mesh.face_centers[:, 2] > 0.7399
    assert mesh.corner_normals[upper[mesh.corner_faces], 2] == pytest.approx(1)
    assert mesh.bounds[1, 2] == pytest.approx(0.74) and (mesh.face_sizes >= 4).all()


def test_both_aprons_take_the_arch_and_nothing_else_moves(tables):
    mesh, x = deformed(tables, "apron"), np.linspace(-0.42, 0.42, 15)
    edges = Caster(mesh).depths(2, 1, x, np.array([-0.28, 0.28])).T
    assert edges == pytest.approx(np.tile(0.58 + 0.06 * np.cos(x / 0.9 * np.pi), (2, 1)), abs=0.008)
    before = tables.target.mesh.transformed(np.linalg.inv(tables.target.frame.matrix)).vertices
    assert np.linalg.norm(before[:, None] - mesh.vertices, axis=2).min(axis=1).max() < 1e-6
    assert (mesh.face_sizes >= 4).all()


def test_a_flush_cabinet_gets_a_moulding_above_its_door(tables):
    door = board((-0.38, -0.27, 0.05), (0.38, -0.25, 0.74), CHINA)
    cabinet = analyze(assembled([board((-0.4, -0.25, 0), (0.4, 0.25, 0.8), CHINA), door]))
    caster = Caster(deformed(Pair(Mix.of(tables.mix.exemplars[0]), cabinet, PRESET), "edge"))
    sides = caster.depths(0, -1, np.array([0.0]), np.linspace(0.05, 0.795, 150))[0]
    assert sides[:138] == pytest.approx(0.4, abs=0.001) and sides.max() > 0.41


def test_a_plain_exemplar_offers_no_curve_and_a_shaped_target_is_left_alone(tables):
    plain, shaped = table(reach=0.65), tables.mix.exemplars[0]
    for pair in (Pair(Mix.of(plain), tables.target, PRESET), Pair(Mix.of(shaped), shaped, PRESET)):
        assert not transfer(
            pair.mix.exemplars[0], pair.target, Settings(edits=("deform",))
        ).alternatives


def test_an_edit_closes_once_it_is_made_or_its_part_is_gone(tables):
    edit, start = edit_of(tables, "edge"), tables.trials.start.assembly
    assert edit.is_open(start) and not edit.is_open(edit.apply(start))
    swap = next(e for e in tables.edits if e.kind == "substitute" and e.outgoing == edit.outgoing)
    assert not edit.is_open(swap.apply(start))
    with pytest.raises(Refusal, match="too many triangles"):
        replace(edit, budget=tables.target.mesh.triangle_count).apply(start)


def test_a_bench_takes_the_chairs_crest_and_turned_legs(shapes):
    pair = Pair(Mix.of(shapes["Chair"]), shapes["Bench"], PRESET)
    rail = Caster(deformed(pair, "crest")).depths(2, -1, np.linspace(-0.48, 0.48, 25), [0.18])[:, 0]
    assert rail == pytest.approx(rail[::-1], abs=1e-4) and rail[12] > rail[2] + 0.04
    legs = Caster(deformed(pair, "turned"))
    for sign in (-1, 1):
        outsides = legs.depths(0, sign, np.array([-0.18, 0.18]), np.linspace(0.02, 0.33, 40))
        assert (np.ptp(outsides, axis=1) > 0.012).all()


def test_a_mug_takes_the_facets_and_the_belly_and_holds_as_much(shapes):
    wall = [(0, 3), (4, 5), (10, 3.6)]
    jar = analyze(lathe(wall + [(max(z, 0.6), r - 0.4) for z, r in wall[::-1]], sides=6))
    mesh = deformed(Pair(Mix.of(jar), shapes["Mug"], PRESET), "profile")
    body = mesh.select(np.abs(mesh.face_centers[:, 1]) + (mesh.face_centers[:, 0] < 0) > 0.6)
    turning = find_turning(body.transformed(np.diag([0.05, 0.05, 0.05, 1])))
    assert turning.section.folds == 6 and turning.radii[48] > 1.2 * turning.radii[6]
    assert np.sqrt((turning.radii**2).mean()) / 0.05 == pytest.approx(4, rel=0.08)


def test_a_spoon_takes_the_outline_and_keeps_its_bowl(models, shapes):
    settings = Settings(alternatives=1, edits=("deform",))
    result = transfer(shapes["Fancy Spoon"], shapes["Plain Spoon"], settings).alternatives[0]
    vertices, plain = result.mesh.vertices, models["Plain Spoon"].vertices
    assert result.changes == ("Shape the handle",)
    assert vertices[vertices[:, 1] < -8, 0].max() > 0.7
    assert vertices[vertices[:, 1] > 0.5] == pytest.approx(plain[plain[:, 1] > 0.5])
