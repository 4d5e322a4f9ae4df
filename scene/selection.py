"""Which object is the exemplar, which are targets, and which collections are sets."""

from bpy.types import Collection, Context, Object, Scene

from .meshes import MODEL_TYPES

NO_EXEMPLAR = "Click the model whose style you want"


def in_scene(candidate: Object | None, scene: Scene) -> bool:
    """A deleted object lives on, outside the scene, while a property points at it."""
    return candidate is not None and scene.objects.get(candidate.name) == candidate


def is_model(candidate: Object | None, scene: Scene) -> bool:
    return candidate is not None and candidate.type in MODEL_TYPES and in_scene(candidate, scene)


def exemplar_of(context: Context) -> Object | None:
    """The picked object, or else the active one, as with Link Materials."""
    settings = context.scene.shape_style
    if is_model(settings.exemplar, context.scene):
        return settings.exemplar
    active = context.view_layer.objects.active
    return active if is_model(active, context.scene) and active != settings.target else None


def targets_of(context: Context) -> list[Object]:
    """The picked object, or else the selected ones; never the exemplar."""
    picked, exemplar = context.scene.shape_style.target, exemplar_of(context)
    chosen = [picked] if is_model(picked, context.scene) else selected_models(context)
    return [each for each in chosen if each != exemplar]


def selected_models(context: Context) -> list[Object]:
    """Objects in a hidden collection can still be marked as selected."""
    selected = context.view_layer.objects.selected
    return [each for each in selected if each.type in MODEL_TYPES and each.visible_get()]


def models_in(collection: Collection, scene: Scene) -> list[Object]:
    """With those of its child collections, but without the add-on's own results."""
    made = {each.collection for result in scene.shape_style.results for each in result.alternatives}
    results = {model for each in made if each for model in each.objects}
    return [m for m in collection.all_objects if m.type in MODEL_TYPES and m not in results]


def sets_of(context: Context, parent: Collection | None) -> dict[str, list[Object]]:
    """The collections in `parent`, or else those with a selected model, or else the scene's."""
    top = context.scene.collection
    selected = set() if parent else set(selected_models(context))
    if selected:
        chosen = [each for each in top.children_recursive if not selected.isdisjoint(each.objects)]
    else:
        chosen = (parent or top).children
    sets = {each.name_full: models_in(each, context.scene) for each in chosen}
    return {title: models for title, models in sets.items() if models}


def what_is_missing(context: Context) -> str | None:
    """What the user must do before a transfer, if anything."""
    if exemplar_of(context) is None and targets_of(context):
        return "Shift-click the model whose style you want"
    if not targets_of(context):
        return "Select the models to restyle, then Shift-click the one whose style you want"
    return None
