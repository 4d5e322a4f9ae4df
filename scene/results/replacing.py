"""A model and its holder exchange places: for a curve, a text, a collection instance or another
file's object, which cannot wear a mesh. All that the one had, the other gets."""

from functools import partial

from bpy.types import AnimData, Object
from mathutils import Matrix

from ...algorithm import InputError
from .copying import (
    TRANSFORM,
    copy_parent,
    copy_settings,
    copy_values,
    move_asset_mark,
    set_parent,
)
from .homes import homes_of, link_again, make_local
from .records import ShapeStyleVersion
from .transaction import Changes

OWN_PREFIX = "shape_style"
"""Of custom properties that are the add-on's, such as marks on the original's faces."""
SETTINGS = (
    "hide_",
    "visible_",
    "is_",
    "lock_",
    "show_",
    "display_",
    "color",
    "pass_index",
    "light",
)
"""How the names start of what any type of object has, besides its transform."""
STRIP = (
    *("action_slot", "action_frame_end", "action_frame_start", "scale", "repeat", "blend_type"),
    *("extrapolation", "blend_in", "blend_out", "use_reverse", "mute", "frame_start_ui"),
)


def replace(changes: Changes, version: ShapeStyleVersion, label: str) -> None:
    """The one that goes gets the `label`."""
    old, new = version.model, version.holder
    for home in homes_of(old):
        if home.override_library:
            raise InputError(
                f"{old.name} cannot become a mesh within the library override {home.name}. "
                "Make that local first"
            )
    in_step = version.landmarks == origins_mark(old, new)
    make_local(changes, old)
    if new.library is None:
        hand_over(changes, old, new, in_step)
    changes.set(version, holder=None)
    changes.note(old, "use_fake_user")
    changes.set(new, use_fake_user=False)
    changes.remap(old, new)
    changes.set(version, holder=old, landmarks=origins_mark(new, old) if in_step else "apart")
    name = old.name
    if old.library is None:
        changes.set(old, name=label)
        set_parent(changes, old, None, Matrix())
    if new.library is None:
        changes.set(new, name=name)
        move_asset_mark(changes, old, new)
    link_again(changes)


def origins_mark(one: Object | None, other: Object | None) -> str:
    """Changes when either object's origin is moved, or its rotation or scale is applied."""
    meshes = (each.data for each in (one, other) if each and each.type == "MESH")
    return str([mesh.vertices[end].co[:] for mesh in meshes if mesh.vertices for end in (0, -1)])


def hand_over(changes: Changes, old: Object, new: Object, in_step: bool) -> None:
    """It only ever adds, so that nothing of an original is lost on the way back."""
    copy_parent(changes, old, new)
    if in_step:
        copy_values(changes, old, new, TRANSFORM)
    common = (e for e in old.bl_rna.properties if e.identifier.startswith(SETTINGS))
    add_ons = [
        e for e in old.bl_rna.properties if e.is_runtime and old.is_property_set(e.identifier)
    ]
    copy_settings(changes, old, new, [*common, *add_ons])
    for key, value in old.items():
        if not key.startswith(OWN_PREFIX) and key not in old.bl_rna.properties:
            changes.set_custom(new, key, value)
    for each in (each for each in old.constraints if each.name not in new.constraints):
        made = new.constraints.copy(each)
        changes.on_undo(partial(new.constraints.remove, made))
    if old.animation_data:
        if new.animation_data is None:
            new.animation_data_create()
            changes.on_undo(new.animation_data_clear)
        _copy_animation(changes, old.animation_data, new.animation_data)


def _copy_animation(changes: Changes, old: AnimData, new: AnimData) -> None:
    played = "action", "action_slot", "action_blend_type", "action_influence", "use_nla"
    copy_values(changes, old, new, [each for each in played if hasattr(old, each)])
    for each in old.drivers:
        if not new.drivers.find(each.data_path, index=each.array_index):
            made = new.drivers.from_existing(src_driver=each)
            changes.on_undo(partial(new.drivers.remove, made))
    for track in (each for each in old.nla_tracks if each.name not in new.nla_tracks):
        made = new.nla_tracks.new()
        changes.on_undo(partial(new.nla_tracks.remove, made))
        made.name, made.mute = track.name, track.mute
        for strip in (each for each in track.strips if each.action):
            twin = made.strips.new(strip.name, int(strip.frame_start), strip.action)
            for name in (each for each in STRIP if hasattr(strip, each)):
                setattr(twin, name, getattr(strip, name))
