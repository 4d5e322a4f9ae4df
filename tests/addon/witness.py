"""What a file holds and shows, told without any help from the add-on."""

from collections import Counter

import bpy
import numpy as np

KINDS = "objects", "meshes", "materials", "collections", "curves", "scenes", "shape_keys"


def inventory():
    """All that would be saved, by name."""
    return {k: sorted(e.name_full for e in getattr(bpy.data, k) if e.users) for k in KINDS}


def orphans():
    return [each.name for kind in KINDS for each in getattr(bpy.data, kind) if not each.users]


def points(model):
    """(n, 3) in the world, with modifiers."""
    shown = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.reshape([shown.matrix_world @ each.co for each in shown.to_mesh().vertices], (-1, 3))


def place(model):
    bpy.context.view_layer.update()
    return (np.round(model.matrix_world, 4) + 0.0).tolist()


def rendered(view_layer=None):
    """How often each object's faces render, directly or by an instance."""

    def walk(collection, layer=None):
        if not (collection.hide_render or (layer and layer.exclude)):
            yield from (each for each in collection.objects if not each.hide_render)
            for child in collection.children:
                yield from walk(child, layer and layer.children[child.name])

    def shown(objects):
        for each in dict.fromkeys(objects):
            if each.instance_type == "COLLECTION":
                yield from shown(walk(each.instance_collection))
            elif each.type in ("MESH", "FONT", "CURVE"):
                yield each.name

    view_layer = view_layer or bpy.context.view_layer
    view_layer.update()
    top = view_layer.layer_collection
    return Counter(shown(walk(top.collection, top)))


def everywhere():
    return {(s.name, v.name): rendered(v) for s in bpy.data.scenes for v in s.view_layers}


def named(datablock):
    return datablock and datablock.name_full


def geometry(data):
    if not isinstance(data, bpy.types.Mesh):
        return named(data)
    keys = data.shape_keys.key_blocks if data.shape_keys else ()
    return (
        data.name_full,
        [(each.co[:], [(g.group, g.weight) for g in each.groups]) for each in data.vertices],
        [(each.vertices[:], each.material_index) for each in data.polygons],
        [named(each) for each in data.materials],
        [each for each in data.attributes.keys() if not each.startswith(".")],  # noqa: SIM118
        [(each.name, each.value) for each in keys],
    )


def belongings(model):
    """All of an object but its shape."""
    animation = model.animation_data
    return {
        "homes": sorted(e.name_full for e in model.users_collection if "Alternative" not in e.name),
        "parent": model.parent and (named(model.parent), model.parent_type, model.parent_bone),
        "basis": (np.round(model.matrix_basis, 4) + 0.0).tolist(),
        "shown": (model.hide_render, model.hide_viewport, model.hide_get()),
        "custom": {key: str(model[key]) for key in model.keys() if key.startswith("my")},  # noqa: SIM118
        "constraints": [(each.type, named(each.target)) for each in model.constraints],
        "action": animation and named(animation.action),
        "asset": model.asset_data and model.asset_data.description,
    }


def whole(model):
    inverse = np.round(model.matrix_parent_inverse, 4) + 0.0
    return belongings(model) | {
        "data": geometry(model.data),
        "tie": model.parent and (model.parent_vertices[:], inverse.tolist()),
        "modifiers": [(e.name, e.show_viewport, e.show_render) for e in model.modifiers],
        "slots": [(each.link, named(each.material)) for each in model.material_slots],
        "instances": (model.instance_type, named(model.instance_collection)),
        "fake": model.use_fake_user,
    }


def scene_state():
    """The objects of all scenes."""
    bpy.context.view_layer.update()
    return {e.name_full: whole(e) for scene in bpy.data.scenes for e in scene.objects}


def records(group):
    if isinstance(group, bpy.types.ID) or group is None:
        return named(group)
    if isinstance(group, bpy.types.PropertyGroup):
        return {name: records(getattr(group, name)) for name in group.bl_rna.properties.keys()[1:]}
    return (
        str(group)
        if isinstance(group, str) or not hasattr(group, "__len__")
        else [*map(records, group)]
    )


def file_state():
    """Also what is put away, and the add-on's records of it."""
    bpy.context.view_layer.update()
    lists = (each for each in bpy.data.collections if each.users)
    return (
        inventory(),
        {each.name_full: whole(each) for each in bpy.data.objects if each.users},
        {e.name_full: (sorted(e.objects.keys()), records(e.shape_style_ledger)) for e in lists},
        [records(each.shape_style.results) for each in bpy.data.scenes],
    )


def reopen(folder):
    path = str(folder / "room.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)


def collect(name, *objects, parent=None):
    """Moves the objects to a new collection."""
    collection = bpy.data.collections.new(name)
    (parent or bpy.context.scene.collection).children.link(collection)
    for each in objects:
        for home in each.users_collection:
            home.objects.unlink(each)
        collection.objects.link(each)
    return collection


def empty(name, parent=None, **values):
    made = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(made)
    made.parent = parent
    for key, value in values.items():
        setattr(made, key, value)
    return made


def text(name):
    """A model that cannot wear a mesh."""
    bpy.ops.object.text_add()
    made = bpy.context.object
    made.name, made.data.name, made.data.body, made.data.extrude = name, name, "I", 0.2
    return made


def rig(model, moved):
    """An armature whose one bone holds the vertices for which `moved` is true."""
    bpy.ops.object.armature_add()
    armature = bpy.context.object
    group = model.vertex_groups.new(name=armature.data.bones[0].name)
    group.add([each.index for each in model.data.vertices if moved(each.co)], 1, "REPLACE")
    model.modifiers.new("Rig", "ARMATURE").object = armature
    return armature.pose.bones[0]
