"""Objects go to the algorithm and come back as they were seen."""

import bpy
import numpy as np
import pytest
from mathutils import Euler


@pytest.fixture
def round_trip(echo, cube, select):
    def run(target):
        select(target, cube("Exemplar"))
        assert bpy.ops.shape_style.transfer() == {"FINISHED"}
        return bpy.context.scene.shape_style.results[-1].alternatives[0].collection.objects[0]

    return run


def seen(model):
    """Each corner's world position, shading normal and face normal, UVs, in a fixed order."""
    evaluated = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
    data, matrix = evaluated.to_mesh(), np.array(evaluated.matrix_world)
    to_world = np.linalg.inv(matrix[:3, :3])
    rows = []
    for face in data.polygons:
        for corner in face.loop_indices:
            point = matrix @ (*data.vertices[data.loops[corner].vertex_index].co, 1)
            normals = np.array([data.corner_normals[corner].vector, face.normal]) @ to_world
            normals /= np.linalg.norm(normals, axis=1, keepdims=True)
            uvs = [value for layer in data.uv_layers for value in layer.uv[corner].vector]
            rows.append([*point[:3], *normals.ravel(), *uvs])
    return np.array(rows)


def assert_same_look(actual, expected, tolerance=2e-3):
    assert actual.shape == expected.shape
    distances = np.abs(actual[:, None] - expected[None]).max(axis=2)
    assert distances.min(axis=0).max() < tolerance
    assert distances.min(axis=1).max() < tolerance


@pytest.mark.parametrize("seed", range(6))
def test_any_transform_comes_back_in_place(round_trip, seed):
    random = np.random.default_rng(seed)
    bpy.ops.mesh.primitive_cylinder_add(vertices=7)
    target = bpy.context.object
    target.data.shade_smooth()
    target.data.set_sharp_from_angle(angle=1.2)
    target.location = random.uniform(-9, 9, 3)
    target.rotation_euler = Euler(random.uniform(-3, 3, 3))
    target.scale = random.uniform(0.5, 2, 3) * random.choice([-1, 1], 3)
    expected = seen(target)
    result = round_trip(target)
    assert_same_look(seen(result), expected)
    assert np.allclose(result.matrix_world, target.matrix_world, atol=1e-5)
    assert sorted(face.loop_total for face in result.data.polygons) == [4] * 7 + [7] * 2


def test_a_dense_model_keeps_its_shading(addon, round_trip, monkeypatch):
    monkeypatch.setattr(addon("scene.convert.meshes"), "MOST_ENCODED_NORMALS", 10)
    bpy.ops.mesh.primitive_cylinder_add(vertices=7)
    target = bpy.context.object
    target.data.shade_smooth()
    target.data.set_sharp_from_angle(angle=1.2)
    expected = seen(target)
    assert_same_look(seen(round_trip(target)), expected)


def test_a_bevelled_model_reads_the_same_every_time(addon):
    bpy.ops.mesh.primitive_monkey_add()
    monkey, digests = bpy.context.object, set()
    monkey.modifiers.new("Bevel", "BEVEL")
    for _ in range(8):
        monkey.data.update()
        monkey.data.copy()  # The noise depends on where the modifier's memory lies.
        mesh = (
            addon("scene.models.reading")
            .read_model(monkey, addon("scene.convert.materials").MaterialReader())
            .mesh
        )
        digests.add(addon("algorithm.worker.messages").digest(mesh))
    assert len(digests) == 1


def test_shear_from_a_parent_is_kept(round_trip, cube):
    target = cube("Target", rotation=(0.3, 0.5, 0.7))
    target.parent = cube("Parent")
    target.parent.shape_style_model.grouping = "SEPARATE"
    target.parent.scale = 3, 1, 0.5
    expected = seen(target)
    assert_same_look(seen(round_trip(target)), expected)


def test_the_algorithm_gets_world_axes_and_outward_faces_at_full_precision(round_trip, cube, echo):
    target = cube("Target", size=0.002, location=(5e5, -3e5, 0), rotation=(np.pi / 2, 0, 0))
    target.scale = -1, 2, 3
    round_trip(target)
    mesh = echo.requests[0].target
    assert np.allclose(np.ptp(mesh.bounds, axis=0), [0.002, 0.006, 0.004], rtol=1e-5)
    assert ((mesh.face_centers * mesh.face_normals).sum(axis=1) > 0).all()


def test_modifiers_are_applied_to_the_result_alone(round_trip, cube):
    target = cube("Target")
    target.modifiers.new("Array", "ARRAY").count = 3
    original = target.data
    assert len(seen(round_trip(target))) == 18 * 4 == len(target.data.loops)
    assert len(original.polygons) == 6


@pytest.mark.parametrize("kind", ["text", "curve"])
def test_text_and_curves_are_models(round_trip, kind):
    (bpy.ops.object.text_add if kind == "text" else bpy.ops.curve.primitive_bezier_circle_add)()
    target = bpy.context.object
    target.data.extrude = 0.1
    expected = seen(target)[:, :3]
    assert_same_look(seen(round_trip(target))[:, :3], expected)


def test_edits_in_edit_mode_count(echo, cube, select):
    select(cube("Target"), cube("Exemplar"))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.subdivide()
    assert bpy.ops.shape_style.transfer() == {"FINISHED"}
    assert echo.requests[0].exemplar.face_count == echo.requests[0].target.face_count == 24


def test_faces_keep_their_own_linked_and_empty_material_slots(round_trip, cube):
    target = cube("Target")
    oak, brass, unused = (bpy.data.materials.new(name) for name in ("Oak", "Brass", "Unused"))
    for material in (oak, None, unused):
        target.data.materials.append(material)
    target.material_slots[2].link = "OBJECT"
    target.material_slots[2].material = brass
    target.data.polygons.foreach_set("material_index", [0, 1, 2, 2, 0, 9])
    round_trip(target)
    worn = [target.material_slots[face.material_index].material for face in target.data.polygons]
    assert worn == [oak, None, brass, brass, oak, brass]
    assert len(bpy.data.materials) == 3


def test_a_face_that_would_crash_edit_mode_is_dropped(addon):
    vertices = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1.0]])
    normals = np.repeat([[1.0, 0, 0], [0, 0.6, 0.8]], 3, axis=0)
    corners, sizes = np.array([0, 3, 3, 0, 1, 2]), np.array([3, 3])
    mesh = addon("algorithm").Mesh(vertices, corners, sizes, np.zeros(2, int), normals=normals)
    data = (
        addon("scene.convert.meshes")
        .new_object("A", mesh, addon("scene.convert.materials").MaterialWriter())
        .data
    )
    assert np.allclose([each.vector for each in data.corner_normals], normals[3:], atol=1e-3)
    assert not data.validate()


@pytest.mark.parametrize("role", ["target", "exemplar"])
@pytest.mark.parametrize("how", ["faces", "subdivision", "array", "instances", "two objects"])
def test_a_model_past_the_limit_is_refused_unread(
    addon, echo, cube, select, monkeypatch, role, how
):
    monkeypatch.setattr(addon("algorithm.pipeline.validation"), "MOST_TRIANGLES", 20)
    evaluation, read = addon("scene.convert.evaluation"), []
    reader = evaluation.read_evaluated
    monkeypatch.setattr(
        evaluation, "read_evaluated", lambda *a: read.append(a[0].name) or reader(*a)
    )
    small, large = cube("Small", location=(9, 0, 0)), cube("Large")
    if how == "faces":
        bpy.ops.mesh.primitive_monkey_add()
        large.data = bpy.context.object.data
    elif how == "subdivision":
        large.modifiers.new("Fine", "SUBSURF").render_levels = 1
    elif how == "array":
        large.modifiers.new("Row", "ARRAY")
    else:
        cube("Child").parent = large
        large.instance_type = "VERTS" if how == "instances" else "NONE"
    select(*((large, small) if role == "target" else (small, large)))
    with pytest.raises(RuntimeError, match="Large: the model has over 20 triangles"):
        bpy.ops.shape_style.transfer()
    assert set(read) <= {"Small"} and not echo.requests
