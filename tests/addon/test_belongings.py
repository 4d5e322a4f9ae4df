"""All that hangs on a target, or refers to it, works with every version of it."""

import bpy
import numpy as np
import pytest
from bpy.props import CollectionProperty, FloatProperty, PointerProperty

operators = bpy.ops.shape_style


@pytest.fixture(params=["mesh", "text"])
def table(request, reshape, cube, see):
    """One that wears its alternatives, or one that must make way for them."""
    made = cube("Table") if request.param == "mesh" else see.text("Table")
    made.location = 1, 2, 0
    return made


@pytest.fixture
def stages(cube, select):
    """Goes through a result's whole life. At each stage, gives what is called Table."""

    def go(target):
        select(target, cube("Chair", location=(-9, 0, 0)))
        for act in (
            operators.transfer,
            lambda: operators.show_alternative(rank=2),
            operators.side_by_side,
            lambda: operators.keep(rank=1),
            operators.restore,
            operators.discard,
        ):
            assert act() == {"FINISHED"}
            yield bpy.context.scene.objects["Table"]

    return go


@pytest.fixture
def other_add_on():
    class Layer(bpy.types.PropertyGroup):
        depth: FloatProperty()

    class Physics(bpy.types.PropertyGroup):
        layers: CollectionProperty(type=Layer)
        owner: PointerProperty(type=bpy.types.Object)

    register, unregister = bpy.utils.register_classes_factory((Layer, Physics))
    register()
    bpy.types.Object.engine = PointerProperty(type=Physics)
    yield
    del bpy.types.Object.engine
    unregister()


def test_settings_properties_and_the_asset_mark(table, stages, see, other_add_on):
    table["my price"], table["my maker"] = 12.5, {"name": "Ash"}
    table.engine.layers.add().depth, table.pass_index, table.visible_shadow = 3, 7, False
    table.shape_style_model.kind = "bed"
    table.asset_mark()
    table.asset_data.description = "Oak"
    fan = see.empty("Fan")
    fan.engine.owner = fan.constraints.new("TRACK_TO").target = table
    for now in stages(table):
        assert (now["my price"], now["my maker"]["name"], now.pass_index) == (12.5, "Ash", 7)
        assert [each.depth for each in now.engine.layers] == [3] and not now.visible_shadow
        assert now.shape_style_model.kind == "bed" and now.asset_data.description == "Oak"
        assert [each for each in bpy.data.objects if each.asset_data] == [now]
        assert fan.engine.owner == fan.constraints[0].target == now


def test_actions_strips_drivers_and_constraints(table, stages, see):
    scene = bpy.context.scene
    for frame in (1, 11):
        table.location.z, table.hide_render = frame, frame > 5
        table.keyframe_insert("location", index=2, frame=frame)
    track = table.animation_data.nla_tracks.new()
    track.strips.new("Rise", 1, table.animation_data.action)
    table.animation_data.action = None
    for frame in (1, 11):
        table.hide_render = frame > 5
        table.keyframe_insert("hide_render", frame=frame)
    driver, leader = table.driver_add("location", 0).driver, see.empty("Leader", location=(4, 5, 0))
    driver.type = "AVERAGE"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = leader, "location.x"
    copy = table.constraints.new("COPY_LOCATION")
    copy.target, copy.use_x, copy.use_z = leader, False, False
    scene.shape_style.output = "PARTS"
    for now in stages(table):
        for frame in (11, 1):
            scene.frame_set(frame)
            assert now.matrix_world.translation[:] == pytest.approx((4, 5, frame))
            assert {each.hide_render for each in (now, *now.children)} == {frame > 5}


@pytest.mark.parametrize(
    ("table", "kind"),
    [("mesh", "OBJECT"), ("mesh", "VERTEX"), ("mesh", "VERTEX_3"), ("text", "OBJECT")],
    indirect=["table"],
)
def test_children_stay_in_place_and_move_with_it(table, stages, see, kind):
    lamp = see.empty("Lamp", table, parent_type=kind, parent_vertices=(5, 6, 7), location=(0, 1, 2))
    place, before = np.array(see.place(lamp)), see.whole(lamp)
    for now in stages(table):
        assert np.allclose(see.place(lamp), place, atol=1e-3)
        now.location.y += 1
        assert np.allclose(np.array(see.place(lamp))[:3, 3], place[:3, 3] + (0, 1, 0), atol=1e-3)
        now.location.y -= 1
    assert see.whole(lamp) == before


def test_it_stays_on_its_bone(table, stages, see):
    bpy.ops.object.armature_add(location=(0, 0, 1))
    table.parent, table.parent_type, table.parent_bone = bpy.context.object, "BONE", "Bone"
    place = see.place(table)
    for now in stages(table):
        assert see.place(now) == place and now.parent_bone == "Bone"


def test_a_rigid_body_still_falls(reshape, cube, stages):
    table = cube("Table")
    bpy.ops.rigidbody.object_add()
    table.rigid_body.mass = 7
    for now in stages(table):
        for frame in range(1, 6):
            bpy.context.scene.frame_set(frame)
        assert now.rigid_body.mass == 7 and now.matrix_world.translation.z < -0.05
        bpy.context.scene.frame_set(1)


def test_particles_collision_and_hooks_stay_live(reshape, cube, stages, see):
    table, handle = cube("Table"), see.empty("Handle")
    hook = table.modifiers.new("Hook", "HOOK")
    hook.object = handle
    hook.vertex_indices_set([each.index for each in table.data.vertices if each.co.z > 0])
    table.modifiers.new("Collision", "COLLISION")
    dust = table.modifiers.new("Dust", "PARTICLE_SYSTEM").particle_system.settings
    dust.type, dust.count = "HAIR", 20
    handle.location.z = 1
    for now in stages(table):
        assert set(see.points(now)[:, 2].round(3)) == {-1, 2} and now.collision.use
        shown = now.evaluated_get(bpy.context.evaluated_depsgraph_get())
        assert len(shown.particle_systems[0].particles) == 20


@pytest.mark.parametrize("kind", ["SURFACE_DEFORM", "MESH_DEFORM"])
@pytest.mark.parametrize("role", ["follower", "cage"])
def test_a_bound_modifier_still_follows(reshape, cube, stages, see, kind, role):
    follower, cage = cube("Follower", size=1), cube("Cage", size=4)
    bone = see.rig(cage, lambda point: True)
    bound = follower.modifiers.new("Bound", kind)
    setattr(bound, "target" if kind == "SURFACE_DEFORM" else "object", cage)
    if kind == "MESH_DEFORM":
        bound.precision = 2
    with bpy.context.temp_override(object=follower):
        getattr(bpy.ops.object, kind.replace("_", "").lower() + "_bind")(modifier="Bound")
    table = follower if role == "follower" else cage
    table.name, bone.location.x = "Table", 3
    for _ in stages(table):
        assert see.points(follower)[:, 0].mean() == pytest.approx(3, abs=0.05)
    assert follower.modifiers[:] == [bound] and bound.show_render and bound.is_bound


def test_groomed_hair_stays_where_it_was(reshape, cube, select, stages):
    table = cube("Table")
    groom = bpy.data.objects.new("Fur", bpy.data.hair_curves.new("Fur"))
    bpy.context.scene.collection.objects.link(groom)
    groom.data.surface = table
    groom.data.add_curves([2] * 3)
    strands = [(0.2, y, z) for y in (-0.5, 0.1, 0.6) for z in (1, 1.3)]
    groom.data.attributes["position"].data.foreach_set("vector", np.ravel(strands))
    select(groom)
    bpy.ops.curves.convert_to_particle_system()
    (fur,) = table.particle_systems
    assert fur.is_edited

    def roots():
        shown = table.evaluated_get(bpy.context.evaluated_depsgraph_get())
        (live,) = (each for each in shown.modifiers if each.show_render)
        hairs = live.particle_system.particles
        return np.array([e.hair_keys[0].co_object(shown, live, e) for e in hairs])

    before = roots()
    for _ in stages(table):
        assert np.allclose(roots(), strands[::2], atol=0.01)
    assert np.array_equal(roots(), before) and len(table.particle_systems) == 1


def test_a_metaball_s_family_shows_once(reshape, stages, see):
    for x in (0, 1.5):
        bpy.ops.object.metaball_add(location=(x, 0, 0))
        bpy.context.object.name = "Table" + ".001" * bool(x)
    for now in stages(bpy.data.objects["Table"]):
        kin = bpy.context.scene.objects["Table.001"]
        assert kin.type == now.type and (kin.type == "META" or not kin.data.polygons)


def test_an_instance_keeps_its_light(reshape, cube, stages, see):
    bpy.ops.object.light_add(location=(0, 0, 2))
    source = see.collect("Lamp", bpy.context.object, cube("Shade"))
    bpy.context.scene.collection.children.unlink(source)
    table = see.empty("Table", instance_type="COLLECTION", instance_collection=source)
    table.location.x = 4
    for _ in stages(table):
        shown = bpy.context.evaluated_depsgraph_get().object_instances
        lit = (e for e in shown if e.object.type == "LIGHT" and not e.parent.hide_render)
        lights = [each.matrix_world.translation[:] for each in lit]
        assert lights == [(4, 0, 2)]
    assert bpy.data.collections[:] == [source]


def test_each_scene_layer_and_instance_renders_what_it_did(table, stages, see):
    scene, night = bpy.context.scene, bpy.data.scenes.new("Night")
    bpy.data.scenes.new("Bare")
    furniture = see.collect("Furniture", table)
    night.collection.children.link(furniture)
    scene.view_layers.new("Walls").layer_collection.children["Furniture"].exclude = True
    see.empty("Copy", instance_type="COLLECTION", instance_collection=furniture)
    for now in stages(table):
        counts = {where: seen["Table"] for where, seen in see.everywhere().items()}
        assert counts == {
            ("Scene", "ViewLayer"): 2,
            ("Scene", "Walls"): 1,
            ("Night", "ViewLayer"): 1,
            ("Bare", "ViewLayer"): 0,
        }
        assert {name for seen in see.everywhere().values() for name in seen} == {"Table", "Chair"}
        assert night.objects[:] == [now]


@pytest.mark.parametrize("how", ["object", "collection", "instance", "override"])
def test_a_target_from_a_library(reshape, cube, select, see, tmp_path, how):
    scene, path = bpy.context.scene, str(tmp_path / "library.blend")
    inner = see.collect("Inner", cube("Table"), parent=(outer := see.collect("Set")))
    bpy.data.libraries.write(path, {outer})
    bpy.data.batch_remove([outer, inner, bpy.data.objects["Table"], *bpy.data.meshes])
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.collections = ["Set"]
    (outer,) = linked.collections
    if how == "object":
        scene.collection.objects.link(outer.all_objects[0])
    elif how == "collection":
        scene.collection.children.link(outer)
    elif how == "instance":
        see.empty("Table", instance_type="COLLECTION", instance_collection=outer)
    else:
        outer.override_hierarchy_create(scene, bpy.context.view_layer)
    see.reopen(tmp_path)
    select(bpy.context.scene.objects["Table"], cube("Chair"))
    before = see.scene_state()
    operators.transfer()
    operators.keep()
    see.reopen(tmp_path)
    assert see.rendered() == {"Table": 1, "Chair": 1}
    assert np.ptp(see.points(bpy.context.scene.objects["Table"])[:, 0]) == pytest.approx(3)
    operators.restore()
    operators.discard()
    see.reopen(tmp_path)
    assert see.scene_state() == before
