"""Puts what an alternative's new steps have made in its place."""

from dataclasses import replace

from bpy.types import Scene

from ...algorithm import InputError
from ..results.building import Builder
from ..results.discarding import clear, discard
from ..results.entering import new_list
from ..results.listing import listings, members_of, pending, versions_of
from ..results.records import ShapeStyleResult
from ..results.showing import show, wear_base
from ..results.transaction import Changes
from . import history
from .history import Draft


def revise(changes: Changes, scene: Scene, draft: Draft, made: Builder | None) -> bool:
    """For the draft's linked duplicates too. With nothing `made`, the alternative goes.

    One that has been edited by hand stays beside the new one. Returns whether that happened.
    """
    earlier = _batch(scene, draft)
    is_edited = any(history.is_edited(each, draft.rank) for each in earlier)
    if made and earlier and not (is_edited or draft.base):
        for result in earlier:
            _refill(changes, result, draft, made)
        return False
    twins = [members_of(each) for each in _taken_off(changes, earlier)] or [draft.target.objects()]
    for result in () if is_edited else earlier:
        discard(changes, result, draft.rank)
    if made:
        for members in twins:
            wear_base(changes, members, draft.base)
        made.add(changes, scene, twins, draft.lenders[0].handle.name)
        stored = scene.shape_style
        changes.set(stored, active_result=len(stored.results) - len(twins))
        for result in stored.results[-len(twins) :]:
            history.write(changes, result, 1, replace(draft, rank=1))
    return is_edited


def _batch(scene: Scene, draft: Draft) -> list[ShapeStyleResult]:
    """Raises `InputError` if the alternative has gone meanwhile."""
    if not draft.result:
        return []
    own = next((each for each in pending(scene) if each.name == draft.result), None)
    if own is None or not own.alternatives[draft.rank - 1].collection:
        raise InputError("The alternative was kept or discarded meanwhile")
    return [each for each in pending(scene) if each.batch == own.batch]


def _taken_off(changes: Changes, results: list[ShapeStyleResult]) -> list[ShapeStyleResult]:
    for each in results:
        show(changes, each, 0)
    return results


def _refill(changes: Changes, result: ShapeStyleResult, draft: Draft, made: Builder) -> None:
    rank, group = draft.rank, result.group
    show(changes, result, 0)
    old = result.alternatives[rank - 1].collection
    name, count = old.name, len(versions_of(result, rank))
    holders = [each.holder for each in versions_of(result, rank) if each.holder]
    # The old ones last until the end, and must not keep the new from having their names.
    doomed = [each for each in holders if not (each.users_collection[1:] or each.library)]
    for each in (old, *doomed, *(each.data for each in doomed if each.data)):
        changes.set(each, name="Replaced")
    clear(changes, result, rank)
    collection = new_list(changes, name)
    for each in listings(result):
        changes.set(each.alternatives[rank - 1], collection=collection)
    made.enter(changes, result, rank, made.built[0], members_of(result))
    history.write(changes, result, rank, draft)
    show(changes, result, rank)

    def drop_old_versions() -> None:
        for _ in range(count):
            group.shape_style_ledger.ranks[rank - 1].versions.remove(0)

    changes.at_end(drop_old_versions)
