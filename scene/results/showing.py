"""The results of a scene, and which alternative stands in each original's place."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from bpy.types import Collection, LayerCollection, Object, Scene, ViewLayer
from mathutils import Matrix

from ..convert.shapes import has_shape
from ..convert.transforms import upright, world_box, world_matrix
from ..datablocks import in_scene
from .records import FORMAT_VERSION, ShapeStyleAlternative, ShapeStyleResult, landmarks, upgrade

SPACING = 1.25
"""Of alternatives side by side, in sizes of the model."""


def is_readable(result: ShapeStyleResult) -> bool:
    return result.format_version <= FORMAT_VERSION


def twins(scene: Scene, result: ShapeStyleResult) -> list[ShapeStyleResult]:
    """It and the results of the target's linked duplicates, which are chosen together."""
    upgrade(scene)
    return [each for each in scene.shape_style.results if each.batch == result.batch]


def pending(scene: Scene) -> list[ShapeStyleResult]:
    """The results whose alternatives still compete for a place."""
    return [each for each in scene.shape_style.results if is_readable(each) and not each.kept]


def siblings(scene: Scene, result: ShapeStyleResult) -> list[ShapeStyleResult]:
    """It and the other results that compete for its original's place."""
    same = [each for each in pending(scene) if each.original == result.original]
    return same if result.original else [result]


def original_of(scene: Scene, root: Object) -> Object:
    """The model that an alternative stands in for; any other model is its own original."""
    held = result_holding(scene, root)
    return held[0].original if held and in_scene(held[0].original, scene) else root


def result_holding(scene: Scene, member: Object) -> tuple[ShapeStyleResult, int] | None:
    """The result and the rank of the alternative that an object belongs to."""
    for result in pending(scene):
        for rank, each in enumerate(result.alternatives, start=1):
            if each.collection and each.collection.objects.get(member.name) == member:
                return result, rank
    return None


def ranks_left(result: ShapeStyleResult, scene: Scene) -> list[int]:
    """The ranks that the user has not deleted; 0 is the original."""
    original = [0] if in_scene(result.original, scene) else []
    ranked = enumerate(result.alternatives, start=1)
    return original + [rank for rank, each in ranked if objects_of(each)]


def objects_of(alternative: ShapeStyleAlternative) -> list[Object]:
    return alternative.collection.all_objects[:] if alternative.collection else []


def root_of(alternative: ShapeStyleAlternative) -> Object | None:
    return alternative.stand_ins[0].stand_in if alternative.stand_ins else None


def best_rank(result: ShapeStyleResult) -> int:
    """0 if all its alternatives have been deleted."""
    return next((n for n, each in enumerate(result.alternatives, start=1) if objects_of(each)), 0)


def shown_rank(result: ShapeStyleResult) -> int:
    """0 if none of its alternatives has the place."""
    ranked = enumerate(result.alternatives, start=1)
    return next((n for n, each in ranked if each.collection and not each.collection.hide_render), 0)


def show(scene: Scene, view_layer: ViewLayer, result: ShapeStyleResult, rank: int) -> None:
    """Shows one alternative, or for rank 0 the original, and hides all that share its place."""
    upgrade(scene)
    chosen = result.alternatives[rank - 1] if rank else None
    competing = siblings(scene, result)
    alternatives = [each for sibling in competing for each in sibling.alternatives]
    originals = {pair.original for each in alternatives for pair in each.stand_ins} - {None}
    rivals = originals.union(*map(objects_of, alternatives))
    selected = [each for each in view_layer.objects.selected if each in rivals]
    was_active = view_layer.objects.active in rivals

    for each in selected:  # Hiding a collection would leave its objects selected.
        each.select_set(False, view_layer=view_layer)
    if not any(map(shown_rank, competing)):  # The original has had the place, and may have moved.
        for each in alternatives:
            _follow_original(each)
    for each in competing:
        each.side_by_side = False
    for each in alternatives:
        if each.collection:
            set_shown(scene, each.collection, each == chosen)
    if chosen:
        _hide(scene, originals)
    else:
        reveal(scene, originals)

    incoming = objects_of(chosen) if chosen else originals
    root = root_of(chosen) if chosen else result.original
    select(view_layer, incoming if selected else [], root if was_active else None)


def select(view_layer: ViewLayer, objects: Iterable[Object], active: Object | None) -> None:
    for each in objects:
        if each.visible_get(view_layer=view_layer):
            each.select_set(True, view_layer=view_layer)
    if active and active.visible_get(view_layer=view_layer):
        view_layer.objects.active = active


def lay_out(scene: Scene, view_layer: ViewLayer, result: ShapeStyleResult) -> None:
    """Shows the original, and its alternatives in a row above it, clear of its neighbors."""
    show(scene, view_layer, result, rank=0)
    alternatives = [each for each in result.alternatives if objects_of(each)]
    if not alternatives:
        return
    matrix = world_matrix(result.original)
    right = (matrix @ np.linalg.inv(upright(matrix)))[:3, 0] * np.sign(np.linalg.det(matrix))
    models = (each for one in alternatives for each in objects_of(one) if has_shape(each))
    size = np.ptp([world_box(result.original), *map(world_box, models)], axis=(0, 1))
    for place, alternative in enumerate(alternatives):
        offset = place * (size @ np.abs(right)) * right + [0, 0, max(size[2], size.max() / 2)]
        _shift(objects_of(alternative), SPACING * offset)
        _set_eye(scene, alternative.collection, hidden=False)
    result.side_by_side = True


def copy_place(original: Object, stand_in: Object) -> None:
    """All of its transform but the parent itself."""
    for name in (
        *("parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse"),
        *("rotation_mode", "location", "scale", "delta_location", "delta_scale"),
        *("rotation_euler", "rotation_quaternion", "rotation_axis_angle"),
        *("delta_rotation_euler", "delta_rotation_quaternion"),
    ):
        if stand_in.parent or not name.startswith("parent"):
            setattr(stand_in, name, getattr(original, name))


def _follow_original(alternative: ShapeStyleAlternative) -> None:
    pairs = {each.original: each.stand_in for each in alternative.stand_ins if each.original}
    for pair in alternative.stand_ins:
        original, stand_in = pair.original, pair.stand_in
        if original and stand_in and pair.landmarks == landmarks(pair):
            stand_in.parent = pairs.get(original.parent) or original.parent
            copy_place(original, stand_in)
        elif original and stand_in:  # Their transforms no longer mean the same.
            stand_in.delta_location = original.delta_location


def _shift(objects: list[Object], offset: np.ndarray) -> None:
    """By an offset in the world. The next `show` undoes it."""
    for each in objects:
        if each.parent not in objects:
            parent = each.parent and each.parent.matrix_world @ each.matrix_parent_inverse
            own_offset = np.array((parent or Matrix()).to_3x3().inverted_safe()) @ offset
            each.delta_location = np.add(each.delta_location, own_offset)


def _hide(scene: Scene, originals: set[Object]) -> None:
    hidden = scene.shape_style.hidden
    for original in originals - {each.model for each in hidden}:
        entry = hidden.add()
        entry.model, entry.from_render = original, not original.hide_render
        entry.from_view = not any(original.hide_get(view_layer=v) for v in _views(scene, original))
    for original in originals:
        original.hide_render = True
        for view_layer in _views(scene, original):
            original.hide_set(True, view_layer=view_layer)


def reveal(scene: Scene, originals: set[Object]) -> None:
    """Gives back what was taken: an original that the user kept out of renders stays out."""
    hidden = scene.shape_style.hidden
    for index, entry in reversed(list(enumerate(hidden))):
        if entry.model in originals:
            entry.model.hide_render = not entry.from_render
            for view_layer in _views(scene, entry.model):
                entry.model.hide_set(not entry.from_view, view_layer=view_layer)
        if entry.model in originals or entry.model is None:
            hidden.remove(index)


def match_eyes(scene: Scene, stand_ins: Mapping[Object, Object]) -> None:
    """Hides the stand-ins of what the user has hidden, such as a collision hull."""
    ours = {each.model for each in scene.shape_style.hidden if each.from_view}
    for original, stand_in in list(stand_ins.items())[1:]:
        if original not in ours and original.hide_get():
            for view_layer in _views(scene, stand_in):
                stand_in.hide_set(True, view_layer=view_layer)


def _views(scene: Scene, model: Object) -> list[ViewLayer]:
    name = model.name
    return [v for v in scene.view_layers if v.objects.get(name) == model or model in v.objects[:]]


def set_shown(scene: Scene, collection: Collection, shown: bool) -> None:
    collection.hide_render = not shown
    _set_eye(scene, collection, hidden=not shown)


def _set_eye(scene: Scene, collection: Collection, hidden: bool) -> None:
    for view_layer in scene.view_layers:
        for layer in _layers(view_layer.layer_collection):
            if layer.collection == collection:
                layer.hide_viewport = hidden


def _layers(layer: LayerCollection) -> Iterator[LayerCollection]:
    yield layer
    for child in layer.children:
        yield from _layers(child)
