"""The step history, which an alternative carries: Keep and Discard end it, and undo restores it."""

from collections.abc import Iterator
from functools import lru_cache

from bpy.types import Context, Scene

from ...algorithm import Step, parse_steps, steps_text
from ..results.building import Builder
from ..results.discarding import discard
from ..results.listing import is_present, ledger, members_of, originals_of, pending
from ..results.records import ShapeStyleResult
from ..results.showing import wear_base
from ..results.transaction import transaction
from .bench import Roles
from .snapshots import Handle

_parsed = lru_cache(maxsize=4)(parse_steps)


def stepped_results(scene: Scene) -> Iterator[tuple[ShapeStyleResult, Roles]]:
    """Those whose models are all still there, the latest first."""
    for result in reversed(pending(scene)):
        collection = result.alternatives[0].collection
        if collection and collection.shape_style_steps.text:
            exemplar = originals_of(each.model for each in collection.shape_style_steps.exemplar)
            target = originals_of(members_of(result))
            whole = len(collection.shape_style_steps.exemplar), len(ledger(result).members)
            present = all(is_present(each, scene) for each in (*exemplar, *target))
            if present and (len(exemplar), len(target)) == whole:
                yield result, Roles(Handle.of(exemplar), Handle.of(target))


def result_of(scene: Scene, roles: Roles) -> ShapeStyleResult | None:
    return next((result for result, own in stepped_results(scene) if own == roles), None)


def steps_of(scene: Scene, roles: Roles) -> tuple[Step, ...]:
    """Raises `InputError` for a history that this version cannot read."""
    result = result_of(scene, roles)
    return _parsed(result.alternatives[0].collection.shape_style_steps.text) if result else ()


def record(context: Context, roles: Roles, steps: tuple[Step, ...], made: Builder | None) -> None:
    """Puts a new result in place of the last step's. With no steps left, there is none."""
    scene = context.scene
    with transaction() as changes:
        if earlier := result_of(scene, roles):
            discard(changes, earlier)
        if made:
            members, stored = roles.target.objects(), scene.shape_style
            wear_base(changes, members, ())
            made.add(changes, scene, [members], roles.exemplar.name)
            changes.set(stored, active_result=len(stored.results) - 1)
            history = stored.results[-1].alternatives[0].collection.shape_style_steps
            history.text = steps_text(steps)
            for member in roles.exemplar.objects():
                history.exemplar.add().model = member
