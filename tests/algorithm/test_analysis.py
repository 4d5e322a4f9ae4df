from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import InputError, Material, Mesh, analyze
from shape_style.algorithm.analysis.repair.mending import close_hidden_holes, face_outward
from shape_style.algorithm.demo.modelling import board, mirrored
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.topology import components, unpaired
from shape_style.algorithm.parts.graph import EDGE_TYPES
from shape_style.algorithm.parts.naming import name_of

from .solids import chair, fused_chair

WOOD = Material("Wood")


def names(shape):
    groups = map(shape.members, np.unique(shape.groups))
    return {name_of(shape, shape.elements[members[0]], len(members)) for members in groups}


def test_a_chair_offers_its_parts_and_its_assemblies(shapes):
    assert {"4 legs", "the base", "the seat", "the back"} <= names(shapes["Chair"])
    assert 10 <= len(shapes["Chair"].elements) <= 50


def test_a_fused_mesh_is_cut_into_legs_and_back():
    assert {"4 legs", "the back"} <= names(analyze(fused_chair()))


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("Mug", {"the handle", "the body"}),
        ("Beaded Lamp", {"the shade", "the stem", "the base"}),
        ("Plain Spoon", {"the handle", "the working end"}),
    ],
)
def test_other_categories_come_apart_at_their_joints(shapes, model, expected):
    assert expected <= names(shapes[model])


def test_the_working_height_is_the_seats():
    shape = analyze(chair())
    assert (shape.hip * shape.unit, shape.work * shape.unit) == pytest.approx((42, 46), abs=0.2)


def test_a_leg_meets_the_floor_plugs_into_the_top_and_takes_the_stretchers(shapes):
    leg = shapes["Stool"].with_job("leg")[0]
    found = {(slot.mount, slot.plug, slot.direction[2]) for slot in leg.slots}
    assert found == {(True, True, -1), (False, True, 1), (False, False, 0)}


def test_the_graph_is_connected_with_all_three_kinds_of_edge(shapes):
    links = shapes["Chair"].graph.links
    assert links.any(axis=(1, 2)).tolist() == [True] * len(EDGE_TYPES)
    assert components(links.shape[1], *np.nonzero(links.any(axis=0))).max() == 0


def test_a_pillow_is_a_loose_thing_and_part_of_no_assembly():
    legs = mirrored(board((0.7, 0.95, 0), (0.76, 1.01, 0.2), WOOD), "xy")
    frame = board((-0.76, -1.01, 0.2), (0.76, 1.01, 0.35), WOOD)
    headboard = board((-0.76, 1.01, 0.2), (0.76, 1.05, 1.05), WOOD)
    mattress = board((-0.73, -0.98, 0.35), (0.73, 1, 0.55), Material("Linen"), bevel=0.04)
    pillows = mirrored(board((0.08, 0.55, 0.55), (0.62, 0.92, 0.66), Material("Silk"), 0.045), "x")
    shape = analyze(join([legs, frame, headboard, mattress, pillows]))
    silk = np.array([material.name == "Silk" for material in shape.mesh.materials])
    on_pillow = silk[shape.mesh.face_materials][shape.surface.samples.faces]
    assert {each.job for each in shape.elements if each.mask[on_pillow].any()} == {"loose"}


@pytest.mark.parametrize("seed", range(3))
def test_inverted_and_doubled_faces_end_up_facing_outward(seed):
    clean = board((-0.3, -0.2, 0), (0.3, 0.2, 0.5), WOOD).bare()
    inverted = clean.rewound(np.ones(clean.face_count, dtype=bool))
    doubles = inverted.select(np.random.default_rng(seed).random(clean.face_count) < 0.3)
    repaired = face_outward(join([inverted, doubles]))
    outward = ((repaired.face_centers - (0, 0, 0.25)) * repaired.face_vectors).sum(axis=1)
    assert (outward > 0).all()


@pytest.mark.parametrize(("missing", "closed"), [(-1, True), (1, False)])
def test_a_missing_bottom_is_closed_but_an_open_top_is_not(missing, closed):
    box = board((-0.3, -0.2, 0.1), (0.3, 0.2, 0.5), WOOD)
    opened = box.select(box.face_normals[:, 2] * missing < 0.99)
    assert unpaired(close_hidden_holes(opened, seen_from_below=False)).any() != closed


TRIANGLE = Mesh.from_faces(np.eye(3), [(0, 1, 2)])


@pytest.mark.parametrize(
    ("mesh", "cause"),
    [
        (Mesh.from_faces(np.eye(3), []), "no faces"),
        (replace(TRIANGLE, vertices=np.eye(3) * np.nan), "finite"),
        (replace(TRIANGLE, vertices=np.ones((3, 3))), "no area"),
        (replace(TRIANGLE, corners=np.array([0, 1, 3])), "does not exist"),
        (replace(TRIANGLE, face_sizes=np.array([4])), "face sizes"),
    ],
)
def test_a_broken_mesh_is_refused_with_its_cause(mesh, cause):
    with pytest.raises(InputError, match=cause):
        analyze(mesh)
