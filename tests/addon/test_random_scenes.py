"""Random scenes, through random runs of the operators, undo and reopening: nothing is lost."""

import random

import bpy
import pytest

operators = bpy.ops.shape_style
SEEDS, STEPS = (*range(12), 44, 71), 20


def build(chance, cube, see):
    """Returns the targets' names."""
    scene, night = bpy.context.scene, bpy.data.scenes.new("Night")
    layer, names = scene.view_layers.new("Walls"), []
    for number in range(chance.randint(1, 3)):
        name, last = f"Piece{number}", bpy.data.objects.get(f"Piece{number - 1}")
        kind = chance.choice(["mesh", "mesh", "text", "duplicate" if last else "mesh"])
        if kind == "duplicate":
            model = last.copy()
            model.name = name
            scene.collection.objects.link(model)
        else:
            model = cube(name) if kind == "mesh" else see.text(name)
        model.location.x = 20 * number
        home = see.collect(f"Room{number}", model)
        for feature in FEATURES:
            if chance.random() < 0.3 and (kind == "mesh" or feature in FOR_ANY):
                feature(model, cube, see)
        if chance.random() < 0.4:
            night.collection.children.link(home)
        layer.layer_collection.children[home.name].exclude = chance.random() < 0.4
        if chance.random() < 0.4:
            see.empty(f"Copy{number}", instance_type="COLLECTION", instance_collection=home)
        names.append(name)
    for number in range(2):
        cube(f"Exemplar{number}", location=(-20, 20 * number, 0))
    return names


def a_modifier(model, cube, see):
    model.modifiers.new("Array", "ARRAY")


def a_live_modifier(model, cube, see):
    model.modifiers.new("Smooth", "SUBSURF")


def a_rig(model, cube, see):
    see.rig(model, lambda point: point.z > 0).location.x = 0.1


def a_shape_key(model, cube, see):
    model.shape_key_add()
    key = model.shape_key_add()
    key.data[0].co.z -= 0.5
    key.value = 1


def a_door(model, cube, see):
    door = cube(f"{model.name} Door", size=1, location=(0, -1.2, 0.3))
    door.parent, model.shape_style_model.grouping = model, "ONE"


def an_own_material(model, cube, see):
    model.data.materials.append(bpy.data.materials.new("Oak"))
    model.material_slots[0].link = "OBJECT"
    model.material_slots[0].material = bpy.data.materials.new("Paint")


def a_lamp_on_a_vertex(model, cube, see):
    see.empty("Lamp", model, parent_type="VERTEX", parent_vertices=(3, 4, 5))


def a_watcher(model, cube, see):
    see.empty("Camera").constraints.new("TRACK_TO").target = model


def keyed_visibility(model, cube, see):
    model.keyframe_insert("hide_render")


def an_asset_mark(model, cube, see):
    model["my price"] = 5
    model.asset_mark()
    model.asset_data.description = "For sale"


FOR_ANY = a_watcher, keyed_visibility, an_asset_mark
FEATURES = (
    *(a_modifier, a_live_modifier, a_rig, a_shape_key, a_door, an_own_material),
    *(a_lamp_on_a_vertex, *FOR_ANY),
)


def choose_action(chance, names, select):
    stored = bpy.context.scene.shape_style

    def transfer():
        chosen = [
            *chance.sample(names, chance.randint(1, len(names))),
            f"Exemplar{chance.randint(0, 1)}",
        ]
        select(*(bpy.context.scene.objects[each] for each in chosen))
        stored.output = chance.choice(["OBJECT", "PARTS"])
        return operators.transfer()

    def add_sliders():
        select(bpy.context.scene.objects[chance.choice(names)])
        return operators.add_sliders()

    if chance.random() < 0.12:
        return add_sliders
    if not stored.results or chance.random() < 0.25:
        return transfer
    index = chance.randrange(len(stored.results))
    result = stored.results[index]
    if result.kept:
        return lambda: operators.restore(result=index)
    rank = chance.choice([n for n, e in enumerate(result.alternatives, start=1) if e.collection])
    return chance.choice(
        [
            lambda: operators.show_alternative(result=index, rank=rank),
            lambda: operators.show_alternative(result=index, rank=0),
            lambda: operators.side_by_side(result=index),
            lambda: operators.keep(result=index, rank=rank),
            lambda: operators.keep(result=index, rank=rank),
            lambda: operators.discard(result=index, rank=chance.choice([0, rank])),
        ]
    )


def check(see, names, views, belongings):
    """Each view renders the objects that it did, and a borrowed part wherever its host is."""
    objects = bpy.context.scene.objects
    for view, seen in see.everywhere().items():
        parts = {name: objects[name].parent for name in seen if name not in belongings}
        assert {name: seen[name] for name in seen if name not in parts} == views[view]
        assert all(seen[name] == seen[host.name] for name, host in parts.items())
    assert {name: see.belongings(objects[name]) for name in belongings} == belongings
    assert not see.orphans()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost(reshape, cube, select, see, tmp_path, seed):
    chance = random.Random(seed)
    bpy.context.scene.shape_style.alternatives = 2
    names = build(chance, cube, see)
    start, views = see.file_state(), see.everywhere()
    belongings = {each.name: see.belongings(each) for each in bpy.context.scene.objects}
    bpy.ops.ed.undo_push()
    history = [start]
    for _ in range(STEPS):
        luck = chance.random()
        if luck < 0.06:
            see.reopen(tmp_path)
            bpy.ops.ed.undo_push()
            history = history[-1:]
        elif luck < 0.2 and len(history) > 1:
            bpy.ops.ed.undo()
            history.pop()
        else:
            assert choose_action(chance, names, select)() == {"FINISHED"}
            bpy.ops.ed.undo_push()
            history.append(see.file_state())
        if luck < 0.2:
            assert see.file_state() == history[-1]
        check(see, names, views, belongings)
    results = bpy.context.scene.shape_style.results
    while kept := [index for index, each in enumerate(results) if each.kept]:
        operators.restore(result=chance.choice(kept))
    if results:
        operators.discard(all=True)
    assert see.file_state() == start
