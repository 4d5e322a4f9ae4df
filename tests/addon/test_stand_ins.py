"""LODs and collision hulls at Keep."""

import bpy
import numpy as np
import pytest


def triangles(model):
    data = model.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return len(data.loops) - 2 * len(data.polygons)


def coarse_copy(model, name, ratio):
    """As artists make them: the same mesh under a Decimate modifier."""
    copy = model.copy()
    copy.name = name
    copy.modifiers.new("Decimate", "DECIMATE").ratio = ratio
    bpy.context.scene.collection.objects.link(copy)
    return copy


def box(points):
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.fixture
def table(furniture):
    made = furniture("Table_LOD0")
    made.location, made.rotation_euler.z = (3, 1, 0), np.pi / 2
    bpy.context.view_layer.update()
    return made


@pytest.fixture
def restyle(furniture, select):
    def run(*targets):
        select(*targets, furniture("Ornate", style=2))
        bpy.ops.shape_style.transfer()

    return run


@pytest.mark.parametrize("tie", ["parent", "name"])
def test_keep_remakes_them_and_restore_brings_the_old_ones_back(
    table, restyle, cube, see, reshape, tie
):
    lod = coarse_copy(table, "Table_LOD1", 0.3)
    hull = cube("UCX_Table_00", size=1, location=(3, 1, 0.32), scale=(0.56, 0.76, 0.64))
    for each in (lod, hull) if tie == "parent" else ():
        each.parent, each.matrix_parent_inverse = table, table.matrix_world.inverted()
    ratio, before = triangles(lod) / triangles(table), [see.points(e) for e in (lod, hull)]
    restyle(table)
    assert np.array_equal(see.points(lod), before[0])
    bpy.ops.shape_style.keep()

    assert (lod.name, hull.name) == ("Table_LOD1", "UCX_Table_00")
    assert triangles(lod) / triangles(table) == pytest.approx(ratio, rel=0.1)
    wider = box(see.points(table))
    assert np.ptp(wider, axis=0)[1] == pytest.approx(1.5 * 0.76, abs=0.01)
    assert box(see.points(lod)) == pytest.approx(wider, abs=0.01)
    assert box(see.points(hull)) == pytest.approx(wider, abs=1e-4) and triangles(hull) == 12
    assert lod.data.materials[:] == table.data.materials[:]
    bpy.ops.shape_style.restore()
    assert all(map(np.array_equal, before, (see.points(e) for e in (lod, hull))))
    bpy.ops.shape_style.discard()
    assert not see.orphans() and len(bpy.data.objects) == 4


def test_a_lod_is_of_the_new_parts_and_keeps_its_weights_and_its_place_aside(
    small_set, select, see
):
    table = bpy.data.objects["Table"]
    lod = coarse_copy(table, "Table_LOD1", 0.5)
    lod.data = lod.data.copy()
    lod.location.y += 5
    lod.vertex_groups.new(name="Bone").add(range(len(lod.data.vertices)), 1, "REPLACE")
    lod.hide_set(True)
    bpy.context.scene.shape_style.output = "PARTS"
    select(table, bpy.data.objects["Chair"])
    bpy.ops.shape_style.transfer()
    bpy.ops.shape_style.keep()
    lod.hide_set(False)
    whole = [table, *table.children]
    assert len(whole) > 1
    assert triangles(lod) == pytest.approx(0.5 * sum(map(triangles, whole)), rel=0.05)
    look = np.concatenate([see.points(each) for each in whole])
    assert box(see.points(lod)) == pytest.approx(box(look) + np.array([0, 5, 0]), abs=0.01)
    assert all(each.groups[0].weight == 1 for each in lod.data.vertices)


def test_anothers_hull_and_a_finer_level_are_left_alone(
    table, restyle, furniture, cube, see, reshape
):
    table.name = "Table_LOD1"
    others = [furniture("Table_LOD0"), furniture("Table_01"), cube("UCX_Table_01")]
    before = [see.points(each) for each in others]
    restyle(table)
    bpy.ops.shape_style.keep()
    assert all(map(np.array_equal, before, map(see.points, others)))
