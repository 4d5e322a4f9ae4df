"""Borrowed parts that are objects of their own. They hang on one of the target's while shown."""

from collections.abc import Sequence

import bpy
from bpy.types import ID, Object
from mathutils import Matrix

from ..convert.modifiers import keyed_curves
from ..convert.transforms import world_matrix
from .applied import applied_since, landmarks
from .copying import set_matrix, set_parent
from .homes import homes_of, link_again, open_homes
from .records import ShapeStyleVersion
from .transaction import Changes

VISIBILITY = (
    *("hide_viewport", "hide_render", "is_holdout", "is_shadow_catcher", "visible_camera"),
    *("visible_diffuse", "visible_glossy", "visible_transmission", "visible_shadow"),
    "visible_volume_scatter",
)


def hang(changes: Changes, version: ShapeStyleVersion) -> None:
    host, part = version.model, version.holder
    if host is None:
        return
    set_parent(changes, part, host, Matrix())
    set_matrix(changes, part, applied_since(version.landmarks, host) @ version.frame)
    _mirror_on_one_axis(part)
    changes.set(part, **{name: getattr(host, name) for name in VISIBILITY})
    for each in open_homes(changes, host):
        changes.link(each.objects, part)
    _match_views(part, host)


def take_down(changes: Changes, version: ShapeStyleVersion) -> None:
    """It stays where it is, for the sake of what the user has hung on it."""
    host, part = version.model, version.holder
    place = Matrix(world_matrix(part).tolist())
    if host:
        own = part.matrix_parent_inverse @ part.matrix_basis
        frame = own if part.parent == host else Matrix(world_matrix(host)).inverted_safe() @ place
        changes.set(version, frame=frame, landmarks=landmarks(host))
        changes.on_undo(lambda: _match_views(part, host))
        if bpy.context.view_layer.objects.active == part and host.visible_get():
            changes.at_end(lambda: select([host]))
    for each in homes_of(part):
        changes.unlink(each.objects, part)
    set_parent(changes, part, None, Matrix())
    set_matrix(changes, part, place)
    link_again(changes)


def follow(part: Object, host: Object) -> None:
    """Drives a new part's shape keys, and its visibility if that is animated, by its host's."""
    drivers = host.animation_data.drivers if host.animation_data else ()
    animated = {each.data_path for each in (*keyed_curves(host), *drivers)}
    for name in animated.intersection(VISIBILITY):
        _drive(part, name, host, name)
    if keys := getattr(part.data, "shape_keys", None):
        keys.animation_data_clear()
        paths = [each.path_from_id("value") for each in keys.key_blocks[1:]]
        for path in paths if keys.use_relative else ["eval_time"]:
            _drive(keys, path, host, f"data.shape_keys.{path}")


def delete(changes: Changes, doomed: Object, heir: Object | None = None) -> None:
    """What hangs on it stays where it is, and goes to the `heir`."""
    for child in (each for each in doomed.children if not each.library):
        above = Matrix(world_matrix(child)) @ child.matrix_basis.inverted_safe()
        below = Matrix(world_matrix(heir)).inverted_safe() if heir else Matrix()
        set_parent(changes, child, heir, below @ above)
        if heir is None:
            set_matrix(changes, child, above @ child.matrix_basis)
    changes.delete(doomed)


def select(objects: Sequence[Object]) -> None:
    """The first becomes the active one."""
    shown = [each for each in objects if each.visible_get()]
    for each in shown:
        each.select_set(True)
    if shown:
        bpy.context.view_layer.objects.active = shown[0]


def _mirror_on_one_axis(part: Object) -> None:
    """Blender reads a mirroring as three negative scales and a half turn."""
    if part.matrix_basis.is_negative and part.rotation_mode == "XYZ":
        basis = part.matrix_basis.copy()
        flips = (Matrix.Diagonal([1 - 2 * (n == axis) for n in range(4)]) for axis in range(3))
        flip = max(flips, key=lambda each: abs((basis @ each).to_quaternion().w))
        part.matrix_basis = basis @ flip
        part.scale = flip.to_3x3() @ part.scale


def _match_views(part: Object, host: Object) -> None:
    for view_layer in (each for scene in bpy.data.scenes for each in scene.view_layers):
        if host.hide_get(view_layer=view_layer):
            part.hide_set(True, view_layer=view_layer)
        elif host.select_get(view_layer=view_layer):
            part.select_set(True, view_layer=view_layer)


def _drive(owner: ID, path: str, leader: Object, leading_path: str) -> None:
    driver = owner.driver_add(path).driver
    driver.type = "AVERAGE"  # No Python, so any Blender plays it.
    target = driver.variables.new().targets[0]
    target.id, target.data_path = leader, leading_path
    # The leader may wear a mesh without that key, and a driver that has failed once stays off.
    target.use_fallback_value, target.fallback_value = True, owner.path_resolve(path)
