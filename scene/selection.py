"""Which object is the exemplar and which are targets."""

from bpy.types import Context, Object, Scene

from .meshes import MODEL_TYPES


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
    chosen = [picked] if is_model(picked, context.scene) else _selected(context)
    return [each for each in chosen if each.type in MODEL_TYPES and each != exemplar]


def _selected(context: Context) -> list[Object]:
    """Objects in a hidden collection can still be marked as selected."""
    return [each for each in context.view_layer.objects.selected if each.visible_get()]


def what_is_missing(context: Context) -> str | None:
    """What the user must do before a transfer, if anything."""
    if exemplar_of(context) is None and targets_of(context):
        return "Shift-click the model whose style you want"
    if not targets_of(context):
        return "Select the models to restyle, then Shift-click the one whose style you want"
    return None
