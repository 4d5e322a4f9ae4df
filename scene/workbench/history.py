"""The step history, which an alternative carries: Keep and Discard end it, and undo restores it."""

from collections.abc import Iterator
from functools import lru_cache

from bpy.types import Context, Scene

from ...algorithm import Step, parse_steps, steps_text
from ..datablocks import in_scene
from ..models.reading import Model
from ..results import showing as results
from ..results.building import Prepared, add_prepared
from ..results.discarding import discard
from ..results.records import ShapeStyleAlternative, ShapeStyleResult
from .bench import Roles
from .snapshots import Handle

_parsed = lru_cache(maxsize=4)(parse_steps)


def stepped_results(scene: Scene) -> Iterator[tuple[ShapeStyleResult, Roles]]:
    """Those whose models are all still there, the latest first."""
    for result in reversed(results.pending(scene)):
        collection = result.alternatives[0].collection if result.alternatives else None
        if collection and collection.is_property_set("shape_style_steps"):
            exemplar = [each.model for each in collection.shape_style_steps.exemplar]
            target = originals_of(result.alternatives[0], scene)
            if target and exemplar and all(in_scene(each, scene) for each in exemplar):
                yield result, Roles(Handle.of(exemplar), target)


def originals_of(alternative: ShapeStyleAlternative, scene: Scene) -> Handle | None:
    members = [pair.original for pair in alternative.stand_ins]
    return Handle.of(members) if members and all(in_scene(e, scene) for e in members) else None


def result_of(scene: Scene, roles: Roles) -> ShapeStyleResult | None:
    return next((result for result, own in stepped_results(scene) if own == roles), None)


def steps_of(scene: Scene, roles: Roles) -> tuple[Step, ...]:
    """Raises `InputError` for a history that this version cannot read."""
    result = result_of(scene, roles)
    return _parsed(result.alternatives[0].collection.shape_style_steps.text) if result else ()


def record(
    context: Context, roles: Roles, steps: tuple[Step, ...], made: tuple[Model, Prepared] | None
) -> None:
    """Puts a new result in place of the last step's. With no steps left, there is none."""
    scene = context.scene
    if earlier := result_of(scene, roles):
        discard(scene, context.view_layer, earlier)
    if made:
        add_prepared(scene, made[0], roles.exemplar.name, made[1])
        history = scene.shape_style.results[-1].alternatives[0].collection.shape_style_steps
        history.text = steps_text(steps)
        for member in roles.exemplar.objects():
            history.exemplar.add().model = member
