import sys

import bpy
import pytest

HEROES = {"Chair", "Armchair", "Cupboard"}
ROOM = {"Bed", "Sofa", "Wardrobe", "Bookcase", "Lamp", "Mirror"}
ROOM |= {"Table", "Bench", "Stool", "Nightstand"}


@pytest.fixture
def roles(addon):
    """The names of the exemplar and of the targets, as Transfer Style sees them."""
    selection = addon("scene.models.selection")
    return lambda: (
        selection.exemplar_of(bpy.context).name,
        {each.name for each in selection.targets_of(bpy.context)},
    )


def images_of(model):
    nodes = (node for each in model.data.materials for node in each.node_tree.nodes)
    return {node.image for node in nodes if node.type == "TEX_IMAGE"}


def test_it_is_ready_and_clear_of_what_was_there(addon, cube, roles):
    cube("Wall", size=8)
    bpy.ops.shape_style.demo_scene()
    assert bpy.ops.shape_style.transfer.poll() and roles() == ("Chair", ROOM)
    added = bpy.data.collections["Shape Style Demo"].objects
    assert set(added.keys()) == {*HEROES, *ROOM, "Floor and Walls"}
    assert min(addon("scene.convert.transforms").world_box(e)[:, 0].min() for e in added) > 4
    assert all(image.packed_file and image.size[0] for e in added for image in images_of(e))
    assert "scipy" not in sys.modules


@pytest.mark.parametrize("hero", sorted(HEROES))
def test_any_hero_can_be_the_exemplar_of_a_second_room(roles, hero):
    bpy.ops.shape_style.demo_scene()
    images = len(bpy.data.images)
    bpy.ops.shape_style.demo_scene(hero=hero)
    assert roles() == (f"{hero}.001", {f"{name}.001" for name in ROOM})
    assert len(images_of(bpy.context.object)) == 2 and len(bpy.data.images) == images


def test_one_click_gives_the_whole_room_the_heros_parts_and_textures(notices):
    bpy.ops.shape_style.demo_scene(hero="Armchair")
    bpy.context.scene.shape_style.alternatives = 1
    hero, before = bpy.context.object, {n: len(bpy.data.objects[n].data.polygons) for n in ROOM}
    assert bpy.ops.shape_style.transfer() == {"FINISHED"} and not notices()
    for name, faces in before.items():
        model = bpy.data.objects[name]
        assert len(model.data.polygons) != faces and images_of(model) & images_of(hero), name
