"""What survives when one exemplar restyles unlike pieces."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Material, Mesh, Settings, analyze, transfer
from shape_style.algorithm.demo.modelling import board, mirrored
from shape_style.algorithm.geometry.cutting import clip, slab
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.topology import face_keys, first_alike, grid_cells, loose_parts
from shape_style.algorithm.measures import compatibility
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.pipeline import pair
from shape_style.algorithm.pipeline.mix import Mix

PINE, LINEN = Material("Pine", (0.7, 0.5, 0.3, 1.0)), Material("Linen", (0.9, 0.9, 0.9, 1.0))
SHELVES = (0.42, 0.78, 1.14, 1.5)


def bed():
    legs = mirrored(board((0.68, 0.93, 0), (0.75, 1, 0.18), PINE), "xy")
    frame = board((-0.75, -1, 0.18), (0.75, 1, 0.32), PINE)
    head = board((-0.75, 1, 0.18), (0.75, 1.04, 0.95), PINE)
    return join([legs, frame, head, board((-0.72, -0.97, 0.32), (0.72, 0.99, 0.52), LINEN, 0.03)])


def bookcase():
    boards = [board((-0.38, -0.16, z - 0.02), (0.38, 0.15, z), PINE) for z in (0.02, *SHELVES)]
    sides = mirrored(board((0.38, -0.16, 0), (0.4, 0.16, 1.84), PINE), "x")
    back = board((-0.38, 0.15, 0), (0.38, 0.16, 1.84), PINE)
    return join([*boards, sides, back, board((-0.4, -0.16, 1.84), (0.4, 0.16, 1.86), PINE)])


def best(exemplar, target, **settings):
    return transfer(exemplar, target, Settings(1, **settings)).alternatives[0]


def bodies_at(mesh, height):
    return loose_parts(clip(mesh, slab(2, height - 1e-3, height + 1e-3))).max() + 1


def test_a_door_is_framed_but_stays_on_the_floor_from_jamb_to_jamb(shapes):
    jambs = mirrored(board((0.42, -0.05, 0), (0.49, 0.05, 2.1), PINE), "x")
    lintel = board((-0.42, -0.05, 2.03), (0.42, 0.05, 2.1), PINE)
    leaf = board((-0.42, -0.02, 0), (0.42, 0.02, 2.03), PINE)
    handle = board((0.25, -0.07, 1), (0.37, -0.02, 1.03), LINEN)
    result = best(shapes["Chair"], join([jambs, lintel, leaf, handle]))
    across = np.linspace(-0.48, 0.48, 25)
    assert result.face_parts.any()
    assert np.isfinite(Caster(result.mesh).depths(1, 1, across, np.array([0.008]))).all()


def test_a_bed_takes_the_back_as_a_headboard_and_keeps_its_mattress(shapes):
    result = best(shapes["Chair"], bed())
    assert "Replace the headboard" in result.changes
    assert bodies_at(result.mesh, 0.75) >= 2 * bodies_at(shapes["Chair"].source, 0.7)
    linen = np.array([each is LINEN for each in result.mesh.materials])[result.mesh.face_materials]
    mattress = result.mesh.select(linen).bounds
    assert mattress[:, :2] == pytest.approx(np.array([(-0.72, -0.97), (0.72, 0.99)]), abs=1e-3)
    assert mattress[1, 2] == pytest.approx(0.52, abs=0.005) and np.ptp(mattress[:, 2]) > 0.15


def test_a_bookcase_takes_feet_and_its_shelves_keep_their_heights(shapes):
    result = best(shapes["Chair"], bookcase())
    assert "Stand it on feet" in result.changes and bodies_at(result.mesh, 0.01) == 4
    starts = np.array([(0.05, 0, z + 0.1) for z in SHELVES])
    assert Caster(result.mesh).cast(starts, np.array([0, 0, -1.0]))[0] == pytest.approx(
        0.1, abs=1e-3
    )


def test_a_lamp_takes_a_leg_as_its_stem(shapes):
    lamp = best(shapes["Chair"], shapes["Plain Lamp"])
    assert "Replace the stem" in lamp.changes
    assert np.ptp(Caster(lamp.mesh).depths(1, -1, np.array([0.01]), np.linspace(12, 26, 40))) > 0.3


def test_a_hole_in_a_top_stays_open(models, shapes):
    under = clip(models["Table"], slab(high=0.7))
    (left, front, _), (right, back, top) = models["Table"].bounds
    spans = [(left, front, 0.3, back), (0.4, front, right, back)]
    spans += [(0.3, front, 0.4, 0.1), (0.3, 0.2, 0.4, back)]
    table = join([under, *(board((a, b, 0.7), (c, d, top), PINE, 1e-4) for a, b, c, d in spans)])
    for result in transfer(shapes["Nightstand"], table).alternatives:
        assert not Caster(result.mesh).depths(2, -1, np.array([0.35]), np.array([0.15])) > 0.7


def test_a_shadow_plane_is_neither_cut_nor_counted(models, shapes):
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * (0.9, 0.55, 0)
    shade = Material("Shadow", (0, 0, 0, 0.3))
    plane = Mesh.from_faces(corners, [range(4)], shade)
    clean = best(shapes["Chair"], shapes["Table"])
    result = best(shapes["Chair"], join([models["Table"], plane]))
    assert result.changes == clean.changes and shade in result.mesh.materials
    assert result.mesh.face_count == clean.mesh.face_count + 1
    lent = best(join([models["Chair"], plane]), shapes["Table"])
    assert lent.changes == clean.changes and shade not in lent.mesh.materials


@pytest.mark.parametrize("seed", range(2))
def test_rounding_in_another_unit_changes_nothing(models, shapes, seed):
    scale = 10 ** np.random.default_rng(seed).uniform(-2, 2)
    chair = models["Chair"].transformed(np.diag([scale, scale, scale, 1]))
    chair = replace(chair, vertices=chair.vertices.astype(np.float32).astype(float))
    clean, result = (best(each, shapes["Table"]) for each in (shapes["Chair"], chair))
    assert result.changes == clean.changes
    assert result.mesh.triangle_count == clean.mesh.triangle_count


def test_doubled_open_shells_give_no_doubled_faces(models, shapes):
    chair = models["Chair"].select(models["Chair"].face_normals[:, 2] > -0.99)
    doubled = join([chair, chair.rewound(np.ones(chair.face_count, dtype=bool))])
    mesh = best(doubled, shapes["Table"]).mesh
    keys = face_keys(mesh, first_alike(grid_cells(mesh.vertices, 1e-5)))
    assert len(np.unique(keys)) == len(keys)


def test_the_search_obeys_the_score_that_the_heatmap_shows(models, shapes):
    chair, table = shapes["Chair"], analyze(models["Table"])
    kernel = pair.Pair(Mix.of(chair), table, find_preset()).trials.guard.parameters
    distances = compatibility.element_distances(table, chair, kernel)
    swaps = [
        e for e in pair.Pair(Mix.of(chair), table, find_preset()).edits if e.kind == "substitute"
    ]
    within = table.overlap > 0.9
    assert swaps and all(
        distances[within[:, e.outgoing[0]], e.incoming].min() < kernel.element_threshold
        for e in swaps
    )
