from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import InputError, Material, Mesh, analyze
from shape_style.algorithm.analysis.repair.mending import close_hidden_holes, face_outward
from shape_style.algorithm.analysis.segmentation.convex import convex_pieces
from shape_style.algorithm.analysis.surface import Surface
from shape_style.algorithm.demo.modelling import board, turned
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.topology import components, unpaired
from shape_style.algorithm.parts.graph import EDGE_TYPES
from shape_style.algorithm.parts.naming import name_of

WOOD = Material("Wood")


def names(shape):
    groups = map(shape.members, np.unique(shape.groups))
    return {name_of(shape, shape.elements[members[0]], len(members)) for members in groups}


def fused_chair():
    """One skin of cube faces, in which a rear leg runs on into the back."""
    solid = np.zeros((10, 10, 20), dtype=bool)
    solid[:, :, 8] = solid[:, -1, 15:] = solid[::9, -1] = solid[::9, 0, :8] = True
    faces, padded = [], np.pad(solid, 1)
    for axis, sign in np.ndindex(3, 2):
        u, v = np.eye(3)[(axis + 1) % 3], np.eye(3)[(axis + 2) % 3]
        square = np.array([0 * u, u, u + v, v])[:: 2 * sign - 1] + sign * np.eye(3)[axis]
        faces += [c + square for c in np.argwhere(padded & ~np.roll(padded, 1 - 2 * sign, axis))]
    return Mesh.from_faces(np.concatenate(faces), np.arange(4 * len(faces)).reshape(-1, 4))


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
        ("Plain Spoon", {"the handle", "the head"}),
    ],
)
def test_other_categories_come_apart_at_their_joints(shapes, model, expected):
    assert expected <= names(shapes[model])


def test_the_working_height_is_the_seats(shapes):
    bench = shapes["Bench"]
    assert bench.levels.work / bench.frame.matrix[2, 2] == pytest.approx(0.451, abs=0.002)


def test_a_leg_meets_the_floor_plugs_into_the_top_and_takes_the_rails(shapes):
    table = shapes["Table"]
    leg = next(each for each in table.elements if name_of(table, each) == "the leg")
    found = {(slot.mount, slot.plug, slot.direction[2]) for slot in leg.slots}
    assert found == {(True, True, -1), (False, True, 1), (False, False, 0)}


def test_the_graph_is_connected_with_all_three_kinds_of_edge(shapes):
    links = shapes["Chair"].graph.links
    assert links.any(axis=(1, 2)).tolist() == [True] * len(EDGE_TYPES)
    assert components(links.shape[1], *np.nonzero(links.any(axis=0))).max() == 0


def test_a_dumbbell_has_convex_pieces_at_both_ends():
    profile = np.array([(0, 0.2), (0.3, 0.2), (0.3, 0.03), (0.7, 0.03), (0.7, 0.2), (1, 0.2)])
    surface = Surface(turned((0, 0, 0), (0, 0, 0.9), profile, WOOD, sides=6))
    spans = {
        tuple(surface.mesh.select(r.whole).bounds[:, 2].round(2)) for r in convex_pieces(surface)
    }
    assert {(0, 0.27), (0.63, 0.9)} <= spans


def test_planks_side_by_side_are_also_one_primitive(models):
    planks = [board((-0.2, y, 0.75), (0.2, y + 0.02, 1.1), WOOD) for y in (0.2, 0.222)]
    shape = analyze(join([models["Bench"], *planks]))
    depths = [
        e.size[1] / shape.frame.matrix[1, 1] for e in shape.elements if e.origin == "primitive"
    ]
    assert any(abs(depth - 0.042) < 0.004 for depth in depths)


def test_a_pillow_is_part_of_no_element(models):
    pillow = board((-0.15, -0.05, 0.451), (0.15, 0.1, 0.65), Material("Silk"), bevel=0.03)
    shape = analyze(join([models["Bench"], pillow]))
    silk = np.array([material.name == "Silk" for material in shape.mesh.materials])
    on_pillow = silk[shape.mesh.face_materials][shape.surface.samples.faces]
    assert on_pillow.any() and not any(each.mask[on_pillow].any() for each in shape.elements)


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
