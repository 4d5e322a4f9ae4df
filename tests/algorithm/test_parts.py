"""From cells to named parts. The roles are given here, so that no labeller is being tested."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from shape_style.algorithm import Material, Overrides, analyze
from shape_style.algorithm.analysis.mended import Mended
from shape_style.algorithm.analysis.orientation.heading import unit_sizing
from shape_style.algorithm.analysis.segmentation.cells import MOST_CELLS
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.parts.forms import Form
from shape_style.algorithm.parts.joints import completed, with_role
from shape_style.algorithm.parts.labeller import Chances
from shape_style.algorithm.parts.labelling import Labelling
from shape_style.algorithm.parts.naming import name_of, placed_names
from shape_style.algorithm.parts.regions import Cutter
from shape_style.algorithm.parts.roles import ASSEMBLIES, ROLES, label, unpack
from shape_style.training.building import oval, sweep

from .solids import box, chair, fused_table, post


def cells_of(mesh):
    """Cells, and (n, 3) a hair under each of their samples, in the mesh's coordinates."""
    mended = Mended.of(mesh, unit_sizing(mesh, np.eye(3)))
    return mended.cells, inside(mended.surface.samples, mended.matrix)


def inside(samples, matrix):
    return (samples.points - 1e-4 * samples.normals - matrix[:3, 3]) / matrix[0, 0]


def labelled(mesh, kind, rules):
    """`rules` takes x, y and z (n,) to pairs of a mask and a role or assembly; later ones win."""
    shape = analyze(mesh, Overrides("+Z", "-Y", kind))
    labelling = shape.anatomy.labelling
    labelling = replace(labelling, assemblies=0 * labelling.assemblies, meters=shape.unit / 100)
    for mask, role in rules(*inside(shape.surface.samples, shape.frame.matrix).T):
        labelling = labelling.told(mask, role)
    return shape.relabelled(labelling)


@pytest.fixture(scope="module")
def armchair():
    supports = [box((4, 4, 18), (x, -19, 46)) for x in (-20, 20)]
    rests = [box((4, 39, 3), (x, -1.5, 64)) for x in (-20, 20)]
    stretcher = box((34, 2, 3), (0, -19, 15))

    def rules(x, y, z):
        arm, back = (z > 46) & (y < 18), (z > 46) & (y >= 18)
        yield from ((z < 42, "leg"), ((z < 42) & (abs(x) < 17), "stretcher"), (z >= 42, "seat"))
        yield from ((back, "panel"), (back, "back"))
        yield from ((arm, "post"), (arm & (z > 64), "rail"), (arm, "arm"))

    return labelled(join([chair(), *supports, *rests, stretcher]), "chair", rules)


@pytest.mark.parametrize("seen", ["plinth", "rail"])
@pytest.mark.parametrize(("depth", "role"), [(6, "rail"), (50, "plinth")])
def test_what_is_a_plinth_under_a_case_is_only_a_sill_under_a_window(seen, depth, role):
    bars = [box((100, depth, height), (0, 0, z)) for height, z in ((10, 0), (100, 10), (10, 110))]
    shape = analyze(join(bars), Overrides("+Z", "-Y", "other"))
    cells, z = (
        shape.anatomy.labelling.cells,
        inside(shape.surface.samples, shape.frame.matrix)[:, 2],
    )
    roles = np.zeros((cells.count, len(ROLES)))
    for mask, name in ((z < 10, seen), ((z > 10) & (z < 110), "front"), (z > 110, "top")):
        roles[cells.owners[mask], ROLES.index(name)] = 1
    nothing = np.zeros((cells.count, len(ASSEMBLIES)))
    chances = Chances(roles, nothing, nothing[:, 0], np.zeros(0), 1.6)
    assert shape.relabelled(Labelling.of(cells, chances, "other", ())).has(role)[z < 9].all()


def test_a_label_holds_every_role_assembly_and_softness():
    for role, assembly, soft in np.ndindex(len(ROLES), len(ASSEMBLIES), 2):
        packed = label(ROLES[role], ASSEMBLIES[assembly], bool(soft))
        assert packed < 256 and unpack(packed) == (role, assembly, soft)


def test_no_cell_spans_two_loose_parts_or_two_materials():
    top = box((60, 40, 4), (0, 0, 50))
    inlay = np.where(top.face_centers[:, 0] > 0, 1, 0)
    top = replace(top, materials=(Material(), Material(color=(1, 0, 0, 1))), face_materials=inlay)
    cells, _ = cells_of(join([post(4, 0, 50), top]))
    faces = cells.surface.samples.faces
    assert 20 < cells.count <= MOST_CELLS
    for owners in (cells.surface.parts, cells.finishes.looks):
        assert len(set(zip(cells.owners, owners[faces], strict=True))) == cells.count


def test_cells_divide_a_face_where_the_model_has_a_plane():
    cells, places = cells_of(fused_table())
    x, _, z = np.abs(places.T)
    mixed = np.isin(cells.owners, np.intersect1d(cells.owners[z > 40], cells.owners[z < 40]))
    assert mixed[x > 45].mean() < 0.05


def test_a_region_follows_creases_where_it_can_and_a_plane_where_it_must():
    cells, places = cells_of(chair())
    seat = (places[:, 2] > 42) & (places[:, 2] < 46)
    region = Cutter(cells, cells.planes).region(seat)
    assert not region.planes and np.array_equal(cells.surface.mask(region), seat)

    cells, places = cells_of(fused_table())
    top = places[:, 2] > 40
    speckled = top ^ (np.random.default_rng(0).random(len(top)) < 0.01)
    region = Cutter(cells, cells.planes).region(speckled)
    assert len(region.planes) == 1 and np.array_equal(cells.surface.mask(region), top)


@pytest.mark.parametrize("seed", range(4))
def test_a_form_is_the_same_at_any_angle(seed):
    turn = np.eye(4)
    turn[:3, :3] = Rotation.random(random_state=seed).as_matrix()

    def form(mesh):
        return Form(sample(mesh.transformed(turn), 256))

    sizes = (0.04, 0.04, 0.6), (0.5, 0.3, 0.02), (0.4, 0.3, 0.25), (0.05, 0.04, 0.03)
    bar, board, *_ = forms = [form(box(size, (0, 0, 0))) for size in sizes]
    assert [each.kind for each in forms] == ["member", "board", "body", "fitting"]
    assert abs(bar.axes[0] @ turn[:3, 2]) > 0.999
    assert (bar.length, bar.section) == pytest.approx((0.6, 0.04), rel=0.1)
    assert board.extents[2] == pytest.approx(0.02, abs=0.008)

    angles = np.linspace(-1.2, 1.2, 17)
    path = 0.3 * np.c_[np.cos(angles), 0 * angles, np.sin(angles)]
    bent = form(sweep(path, 0.015, oval(2, 8)))
    assert bent.kind == "member" and bent.length == pytest.approx(0.72, rel=0.12)


def test_the_part_graph_joins_the_parts_that_touch(armchair):
    graph = armchair.anatomy.joints
    roles = dict(graph.nodes(data="role"))
    joints = sorted("+".join(sorted((roles[a], roles[b]))) for a, b in graph.edges)
    twice = ["leg+seat", "leg+seat", "leg+stretcher", "post+seat", "post+rail", "panel+rail"]
    assert nx.is_connected(graph) and joints == sorted([*twice, *twice, "panel+seat"])
    assert not with_role(graph, "post"), "they are the arms'"


def test_an_ornament_goes_with_what_holds_most_of_it():
    graph = nx.Graph()
    for part, role in enumerate(("leg", "rail", "ornament", "ornament")):
        graph.add_node(part, role=role, assembly="")
    graph.add_weighted_edges_from([(0, 1, 5), (0, 2, 9), (1, 2, 3), (2, 3, 1)], "size")
    assert (completed(graph, {0}), completed(graph, {1})) == ({0, 2, 3}, {1})


def test_assemblies_are_complete(armchair):
    def parts(whole):
        return sorted(each.job for each in armchair.parts_of(whole, *ROLES))

    (legs,), (back,), arms = (armchair.with_job(job) for job in ("underframe", "back", "arm"))
    assert (
        armchair.elements[0].job == "base, seat, back and arms" and armchair.elements[0].mask.all()
    )
    assert parts(legs) == [*["leg"] * 4, "stretcher"] and parts(back) == ["panel"]
    assert list(map(parts, arms)) == [["post", "rail"]] * 2


def test_every_element_has_a_name_of_its_own_that_says_where_it_is(armchair):
    names = placed_names(armchair)
    assert len(set(names)) == len(names)
    assert {"seat", "stretcher", "back panel", "left arm", "right arm post"} < set(names)
    for name, side in (("front left leg", [-1, -1]), ("rear right leg", [1, 1])):
        leg = armchair.elements[names.index(name)]
        assert np.sign(leg.box.mean(axis=0)[:2]).tolist() == side
    assert name_of(armchair, leg, 4) == "4 legs"


def test_names_follow_form_and_kind():
    feet = [box((8, 8, 8), (x, y, 0)) for x in (-35, 35) for y in (-15, 15)]
    fronts = [box((76, 2, 15), (0, -21, 70)), box((36, 2, 55), (-20, -21, 11))]

    def rules(x, y, z):
        return (z >= 8, "panel"), (z < 8, "leg"), (y < -20, "front")

    case = labelled(join([*feet, box((80, 40, 80), (0, 0, 8)), *fronts]), "cabinet", rules)
    assert {"feet", "front left foot", "drawer", "door"} < set(placed_names(case))


def test_a_scrap_of_another_role_joins_the_part_that_it_lies_on():
    def rules(x, y, z):
        scrap = (z > 45.9) & (np.hypot(x, y) < 1.5)
        assert scrap.any()
        return (z < 42, "leg"), (z >= 42, "seat"), (z > 46, "panel"), (scrap, "shelf")

    assert not labelled(chair(), "chair", rules).has("shelf").any()


def test_one_board_is_not_partly_seat_and_partly_top(shapes):
    assert [each.job for each in shapes["Stool"].with_job("seat", "top")] == ["seat"]
