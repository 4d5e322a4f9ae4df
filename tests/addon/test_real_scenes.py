"""However a scene is put together, it gives the clean scene's result, from the real worker."""

from pathlib import Path

import bpy

# isort: split
import bmesh  # As a Python module, `bpy` must come first.
import numpy as np
import pytest
from mathutils import Euler, Matrix
from mathutils.bvhtree import BVHTree

operators = bpy.ops.shape_style
HALF_TURN, QUARTER_TURN = np.pi, np.pi / 2


@pytest.fixture
def pair(furniture):
    bpy.context.scene.shape_style.alternatives = 1
    return furniture("Table", style=0, width=0.9), furniture("Exemplar", style=2)


@pytest.fixture
def restyle(select):
    """The best alternative's words, and its objects."""

    def run(target=None, exemplar=None):
        if target:
            bpy.context.view_layer.update()
            select(target, exemplar)
        assert operators.transfer() == {"FINISHED"}
        best = bpy.context.scene.shape_style.results[-1].alternatives[0]
        shown = [each for each in best.collection.objects if not each.hide_render]
        return sorted(best.changes.splitlines()), shown

    return run


CLEAN = {}


@pytest.fixture
def check(pair, restyle):
    """Compares a result, taken back by the inverse of `place`, with the clean scene's."""
    if not CLEAN:
        words, objects = restyle(*pair)
        CLEAN.update(words=words, surface=surface(objects, Matrix()))
        operators.discard()
        assert gap(CLEAN["surface"], surface([pair[0]], Matrix())) > 0.01

    def compare(result, place=None, tolerance=1e-3):
        words, objects = result
        assert words == CLEAN["words"]
        assert gap(CLEAN["surface"], surface(objects, place or Matrix())) < tolerance

    return compare


def surface(objects, place):
    """Corner positions and faces."""
    depsgraph, points, faces = bpy.context.evaluated_depsgraph_get(), [], []
    for each in (each.evaluated_get(depsgraph) for each in objects if each.type != "EMPTY"):
        matrix = np.linalg.solve(np.array(place, float), np.array(each.matrix_world, float))
        data = each.to_mesh()
        faces += [[len(points) + vertex for vertex in face.vertices] for face in data.polygons]
        points += [(matrix @ (*vertex.co, 1))[:3].tolist() for vertex in data.vertices]
    return points, faces


def gap(one, other):
    """The farthest that a vertex of either lies from the other."""
    sides = ((one[0], BVHTree.FromPolygons(*other)), (other[0], BVHTree.FromPolygons(*one)))
    return max(tree.find_nearest(point)[3] for points, tree in sides for point in points)


def placed(location=(0, 0, 0), rotation=(0, 0, 0), scale=(1, 1, 1)):
    return Matrix.LocRotScale(location, Euler(rotation), scale)


def unapply(model, matrix):
    """It looks the same, with `matrix` as its object's transform."""
    model.data.transform(matrix.inverted())
    if matrix.is_negative:
        model.data.flip_normals()
    model.matrix_world = matrix


def link(model, collection=None):
    (collection or bpy.context.scene.collection).objects.link(model)
    return model


def put_in_collection(model, name="Holder"):
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.objects.unlink(model)
    link(model, collection)
    return collection


def halve(model):
    """Leaves the half at positive X, and a Mirror modifier."""
    mesh = bmesh.new()
    mesh.from_mesh(model.data)
    everything = [*mesh.verts, *mesh.edges, *mesh.faces]
    bmesh.ops.bisect_plane(mesh, geom=everything, plane_no=(1, 0, 0), clear_inner=True)
    mesh.to_mesh(model.data)
    model.modifiers.new("Mirror", "MIRROR")


def split(addon, model):
    """Leaves it its top, and returns one leg at the origin with the four places for it."""
    meshes, writer = (
        addon("scene.convert.meshes"),
        addon("scene.convert.materials").MaterialWriter(),
    )
    whole = (
        addon("scene.models.reading")
        .read_model(model, addon("scene.convert.materials").MaterialReader())
        .mesh
    )
    is_top = whole.face_means(np.abs(whole.points[:, 1:2]))[:, 0] > 0.27
    x, y, _ = whole.face_centers.T
    leg = whole.select(~is_top & (x > 0) & (y > 0))
    leg = leg.transformed(np.array(Matrix.Translation((-0.45, -0.2, 0))))
    model.data = meshes.new_mesh("Top", whole.select(is_top), writer)
    places = [(x, y, 0) for x in (-0.45, 0.45) for y in (-0.2, 0.2)]
    return meshes.new_object("Leg", leg, writer), places


UNAPPLIED = {
    "uneven scale": placed(scale=(2, 0.5, 3)),
    "negative scale": placed(scale=(-1, 1, 1)),
    "all scales negative": placed(scale=(-2, -2, -2)),
    "rotation": placed((1, 2, 3), (0.3, 0.4, 0.0)),
    "Y up in centimetres": placed(rotation=(QUARTER_TURN, 0, 0), scale=(0.01,) * 3),
}
PLACES = {
    "turned": placed((3, -2, 0), (0, 0, 0.7)),
    "turned about": placed(rotation=(0, 0, HALF_TURN)),
    "mirrored": placed(scale=(-1, 1, 1)),
    "far from the origin": placed((4e4, -7e4, 300), (0, 0, 2)),
}


@pytest.mark.parametrize("matrix", UNAPPLIED.values(), ids=UNAPPLIED)
def test_unapplied_transforms(pair, restyle, check, matrix):
    for each in pair:
        unapply(each, matrix)
    check(restyle(*pair))


@pytest.mark.parametrize("matrix", PLACES.values(), ids=PLACES)
def test_places_in_a_room(pair, restyle, check, matrix):
    pair[0].matrix_world, pair[1].matrix_world = matrix, matrix.inverted()
    check(restyle(*pair), matrix)


def test_a_turn_that_was_applied(pair, restyle, check):
    pair[0].data.transform(PLACES["turned"])
    check(restyle(*pair), PLACES["turned"], tolerance=5e-3)


@pytest.mark.parametrize("units", [(1000, 1000), (1 / 0.0254, 1), (1, 1000)], ids=str)
def test_millimetres_inches_and_mixed_units(pair, restyle, check, units):
    for each, unit in zip(pair, units, strict=True):
        each.data.transform(Matrix.Scale(unit, 4))
    bpy.context.scene.unit_settings.scale_length = 1 / units[0]
    check(restyle(*pair), Matrix.Scale(units[0], 4))


def test_a_model_that_lies_on_its_back_with_an_override(pair, restyle, check):
    lying = placed(rotation=(-QUARTER_TURN, 0, 0))
    pair[0].data.transform(lying)
    pair[0].shape_style_model.up, pair[0].shape_style_model.front = "+Y", "+Z"
    check(restyle(*pair), lying)


def test_mirror_modifiers(pair, restyle, check):
    for each in pair:
        halve(each)
    check(restyle(*pair))


def test_array_modifiers_on_a_child(addon, pair, restyle, check):
    leg, places = split(addon, pair[0])
    link(leg).location, leg.parent = places[0], pair[0]
    for offset in ((0.9, 0, 0), (0, 0.4, 0)):
        array = leg.modifiers.new("Array", "ARRAY")
        array.use_relative_offset, array.use_constant_offset = False, True
        array.constant_offset_displace = offset
    check(restyle(*pair))


@pytest.fixture
def check_as_if_converted(restyle, select):
    def compare(target, exemplar):
        words, objects = restyle(target, exemplar)
        live = surface(objects, Matrix())
        operators.discard()
        select(target, *target.children)
        bpy.ops.object.convert(target="MESH")
        converted_words, objects = restyle(target, exemplar)
        assert words == converted_words and gap(live, surface(objects, Matrix())) < 1e-5

    return compare


@pytest.mark.parametrize("kind", ["SUBSURF", "BEVEL"])
def test_modifiers_that_change_the_shape(pair, check_as_if_converted, kind):
    modifier = pair[0].modifiers.new("Detail", kind)
    if kind == "BEVEL":
        modifier.width, modifier.angle_limit = 0.004, 1.4
    else:
        modifier.subdivision_type, modifier.render_levels = "SIMPLE", 1
    check_as_if_converted(*pair)


def test_shape_keys(pair, restyle, check):
    table = pair[0]
    basis, key = table.shape_key_add(), table.shape_key_add()
    for each in basis.data:
        each.co.z /= 3
    key.value = 1
    check(restyle(*pair))
    assert len(table.data.shape_keys.key_blocks) == 2


@pytest.mark.parametrize("kind", ["curve", "text"])
def test_a_top_that_is_a_curve_or_text(addon, pair, check_as_if_converted, kind):
    table = pair[0]
    leg, places = split(addon, table)
    for place in places:
        link(leg.copy()).location = place
    legs = [each for each in bpy.context.scene.objects if each.data == leg.data]
    if kind == "text":
        bpy.ops.object.text_add()
        bpy.context.object.data.body = "-"
    else:
        square = bpy.data.curves.new("Top", "CURVE")
        square.dimensions = "2D"
        square.fill_mode, spline = "BOTH", square.splines.new("POLY")
        spline.points.add(3)
        spline.points.foreach_set("co", [0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 0, 1, 0, 1])
        spline.use_cyclic_u = True
        bpy.context.view_layer.objects.active = link(bpy.data.objects.new("Top", square))
    top = bpy.context.object
    top.data.extrude = 0.5
    top.data.materials.append(table.data.materials[0])
    now, wanted = (np.array(surface([each], Matrix())[0]) for each in (top, table))
    top.scale = np.ptp(wanted, axis=0) / np.ptp(now, axis=0)
    top.location = wanted.min(axis=0) - now.min(axis=0) * top.scale
    bpy.data.objects.remove(table)
    root = link(bpy.data.objects.new("Table", None))
    for each in (top, *legs):
        each.parent = root
    check_as_if_converted(root, pair[1])


def test_geometry_nodes_instances(addon, pair, restyle, check):
    leg, places = split(addon, pair[0])
    tree = bpy.data.node_groups.new("Legs", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    source, joined = map(tree.nodes.new, ("GeometryNodeObjectInfo", "GeometryNodeJoinGeometry"))
    source.inputs["Object"].default_value, source.inputs["As Instance"].default_value = leg, True
    for place in places:
        moved = tree.nodes.new("GeometryNodeTransform")
        moved.inputs["Translation"].default_value = place
        tree.links.new(source.outputs["Geometry"], moved.inputs[0])
        tree.links.new(moved.outputs[0], joined.inputs[0])
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], joined.inputs[0])
    tree.links.new(joined.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    pair[0].modifiers.new("Legs", "NODES").node_group = tree
    check(restyle(*pair))
    assert len(bpy.data.scenes) == 1


def instance(collection):
    made = link(bpy.data.objects.new(f"{collection.name} Instance", None))
    made.instance_type, made.instance_collection = "COLLECTION", collection
    return made


def test_collection_instances(pair, restyle, check):
    target, exemplar = (instance(put_in_collection(each, each.name)) for each in pair)
    target.matrix_world = PLACES["turned"]
    check(restyle(target, exemplar), PLACES["turned"])
    operators.keep()
    check((CLEAN["words"], [bpy.data.objects["Table Instance"]]), PLACES["turned"])


def test_library_links_with_one_name(pair, restyle, check, tmp_path):
    """Both are called Model, like a third object of this file."""
    linked = []
    for number, each in enumerate(pair):
        each.name, path = "Model", str(tmp_path / f"{number}.blend")
        bpy.data.libraries.write(path, {each})
        bpy.data.objects.remove(each)
        with bpy.data.libraries.load(path, link=True) as (_, loaded):
            loaded.objects = ["Model"]
        linked.append(link(loaded.objects[0]))
    link(bpy.data.objects.new("Model", None))
    check(restyle(*linked))
    assert [each.visible_get() for each in linked] == [False, True]


@pytest.mark.parametrize("how", ["excluded", "hidden", "disabled", "object disabled"])
def test_models_that_are_not_shown(pair, restyle, check, how):
    settings = bpy.context.scene.shape_style
    settings.target, settings.exemplar = pair
    for each in pair:
        halve(each)
        collection = put_in_collection(each)
        bpy.context.scene.collection.children.link(collection)
        layer = bpy.context.view_layer.layer_collection.children[collection.name]
        layer.exclude, layer.hide_viewport = how == "excluded", how == "hidden"
        collection.hide_viewport, each.hide_viewport = how == "disabled", how == "object disabled"
    words, (table,) = restyle()
    assert not table.visible_get()
    table.hide_viewport = False
    check((words, [link(table)]))


def test_edit_mode(pair, restyle, check, select):
    pair[0].data.transform(Matrix.Diagonal((1, 1, 0.5, 1)))
    select(pair[0])
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(pair[0].data).verts:
        vertex.co.z *= 2
    bpy.context.scene.shape_style.exemplar = pair[1]
    check(restyle())


def test_a_translated_interface(pair, restyle, check):
    view = bpy.context.preferences.view
    before = view.language
    if not any(Path(bpy.utils.system_resource("DATAFILES"), "locale").glob("ja*")):
        pytest.skip("this build of Blender has no translations")
    try:
        view.language, view.use_translate_new_dataname = "ja_JP", True
        pair[0].data.materials[0] = bpy.data.materials.new("Wood")
        check(restyle(*pair))
        assert operators.keep() == operators.restore() == {"FINISHED"}
    finally:
        view.language = before


def test_the_exemplar_among_the_targets(pair, restyle, check, select):
    bpy.context.scene.shape_style.exemplar = pair[1]
    select(pair[1], pair[0])
    check(restyle())
    assert len(bpy.context.scene.shape_style.results) == 1 and pair[1].visible_get()


@pytest.mark.parametrize("role", ["exemplar", "target"])
def test_a_result_as_an_input_counts_as_its_plain_copy(pair, furniture, restyle, role):
    _, (result,) = restyle(*pair)
    plain, other = link(bpy.data.objects.new("Plain", result.data)), furniture("Other", style=1)
    runs = ((each, link(other.copy())) for each in (result, plain))
    (words, objects), (expected_words, expected) = (
        restyle(*(models if role == "target" else models[::-1])) for models in runs
    )
    assert words == expected_words
    assert gap(surface(objects, Matrix()), surface(expected, Matrix())) < 1e-5


@pytest.mark.parametrize("holder", ["parent", "collection", "instance"])
def test_lods_and_collision_hulls_are_left_out_and_named(
    pair, restyle, check, cube, notices, holder
):
    table = pair[0]
    table.name = "Table_LOD0"
    extras = [cube(name, size=1) for name in ("Table_LOD1", "UCX_Table_00")]
    if holder == "parent":
        root = link(bpy.data.objects.new("Table", None))
        for each in (table, *extras):
            each.parent = root
    else:
        collection, root = put_in_collection(table), table
        for each in extras:
            bpy.context.scene.collection.objects.unlink(link(each, collection))
        if holder == "instance":
            root = instance(collection)
        else:
            bpy.context.scene.collection.children.link(collection)
            collection.asset_mark()
    words, objects = restyle(root, pair[1])
    check((words, [each for each in objects if each.data not in [e.data for e in extras]]))
    (notice,) = notices()
    assert "left out" in notice and "Table_LOD1" in notice and "UCX_Table_00" in notice
