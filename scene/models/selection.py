"""Which model is the exemplar, which are targets, and which collections are sets.

Each model is given as its root object, which may be an empty.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from bpy.app.handlers import persistent
from bpy.types import Collection, Context, Object, Scene

from ..convert.shapes import has_shape
from ..datablocks import in_scene
from ..results.listing import pictured
from .grouping import Grouping

NO_EXEMPLAR = "Click the model whose style you want"

T = TypeVar("T")
_remembered: dict[Any, Any] = {}


@persistent
def forget(*_: object) -> None:
    """Called on every change, undo and load, so no remembered object outlives the scene's state."""
    _remembered.clear()


def remembered(find: Callable[[Context], T]) -> Callable[[Context], T]:
    """Spares a panel the work when nothing has changed. A script always gets a fresh answer."""

    @wraps(find)
    def recall(context: Context) -> T:
        if context.region is None:
            return find(context)
        settings, objects = context.scene.shape_style, context.view_layer.objects
        named = objects.active, settings.exemplar, settings.target
        uids = tuple(each and each.session_uid for each in named)
        state = context.view_layer.as_pointer(), uids, len(settings.results), len(settings.mixed)
        if _remembered.get("state") != state:
            _remembered.clear()
            _remembered["state"] = state
        if find not in _remembered:
            _remembered[find] = find(context)
        return _remembered[find]

    return recall


def is_model(candidate: Object | None, scene: Scene) -> bool:
    """Whether it has a shape, or children that do."""
    if candidate is None or not in_scene(candidate, scene):
        return False
    return has_shape(candidate) or any(map(has_shape, candidate.children_recursive))


@remembered
def grouping_of(context: Context) -> Grouping:
    """With selected objects that touch as one model, unless that would leave only one."""
    settings = context.scene.shape_style
    picked = [e for e in (settings.exemplar, settings.target) if in_scene(e, context.scene)]
    chosen = [*_selected(context), *picked]
    grouping = Grouping(context.scene, chosen)
    models = grouping.roots(picked if len(picked) == 2 else chosen)
    return grouping if len(models) > 1 else Grouping(context.scene)


def exemplar_of(context: Context) -> Object | None:
    """The picked model, or else the active one, as with Link Materials."""
    return _roles(context)[0]


def targets_of(context: Context) -> list[Object]:
    """The picked model, or else the selected ones; never the exemplar."""
    return list(_roles(context)[1])


def selected_models(context: Context) -> list[Object]:
    return list(_roles(context)[2])


@remembered
def _roles(context: Context) -> tuple[Object | None, list[Object], list[Object]]:
    grouping, settings = grouping_of(context), context.scene.shape_style

    def models(candidate: Object | None) -> list[Object]:
        return grouping.roots([candidate]) if in_scene(candidate, context.scene) else []

    picked, active = models(settings.target), models(context.view_layer.objects.active)
    exemplars = models(settings.exemplar) or (active if active != picked else [])
    exemplar = exemplars[0] if len(exemplars) == 1 else None
    row = pictured(context.scene)  # A picture lasts only as long as its row: it means its model.
    selected = grouping.roots(_selected(context))
    picked, selected = (
        grouping.roots(filter(None, (row[e][0].original if e in row else e for e in some)))
        for some in (picked, [each for each in selected if each != exemplar or each not in row])
    )
    lenders = [exemplar, *(root for each in settings.mixed for root in models(each.model))]
    return exemplar, [each for each in picked or selected if each not in lenders], selected


def _selected(context: Context) -> list[Object]:
    """Objects in a hidden collection can still be marked as selected."""
    return [each for each in context.view_layer.objects.selected if each.visible_get()]


def models_in(collection: Collection, scene: Scene) -> list[Object]:
    """With those of its child collections, but without the add-on's own results."""
    return _models_in(collection, Grouping(scene))


def _models_in(collection: Collection, grouping: Grouping) -> list[Object]:
    return grouping.roots(each for each in collection.all_objects if not grouping.is_ours(each))


def sets_of(context: Context, parent: Collection | None) -> dict[str, list[Object]]:
    """The collections in `parent`, or else those with a selected model, or else the scene's."""
    top, grouping = context.scene.collection, Grouping(context.scene)
    selected = set() if parent else set(selected_models(context))
    if selected:
        chosen = [each for each in top.children_recursive if not selected.isdisjoint(each.objects)]
    else:
        chosen = (parent or top).children
    sets = {each.name_full: _models_in(each, grouping) for each in chosen}
    return {title: models for title, models in sets.items() if models}


def what_is_missing(context: Context) -> str | None:
    """What the user must do before a transfer, if anything."""
    exemplar, targets, _ = _roles(context)
    if not targets:
        return "Select the models to restyle, then Shift-click the one whose style you want"
    return None if exemplar else "Shift-click the model whose style you want"
