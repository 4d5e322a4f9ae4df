"""Removing alternatives without a trace."""

from functools import partial

from bpy.types import Scene

from . import parts
from .listing import ledger, listings, ranks_left, shown_rank, versions_of
from .records import ShapeStyleResult
from .showing import empty, end_side_by_side, wear
from .transaction import Changes


def discard(changes: Changes, result: ShapeStyleResult, rank: int = 0) -> None:
    """One alternative, or for rank 0 all. With the last goes the result."""
    doomed = [rank] if rank else range(1, len(result.alternatives) + 1)
    left = [each for each in ranks_left(result) if each not in doomed]
    end_side_by_side(changes, result)
    if shown_rank(result) in doomed or not left:
        wear(changes, result, next(iter(left), 0))
    for each in doomed:
        clear(changes, result, each)
    if not left:
        forget(changes, result)


def clear(changes: Changes, result: ShapeStyleResult, rank: int) -> None:
    """Deletes what is on a rank's holders, unless the user has linked one into a collection."""
    collection = result.alternatives[rank - 1].collection
    empty(changes, collection)
    changes.delete(collection)
    for each in listings(result):
        changes.set(each.alternatives[rank - 1], collection=None)
    is_worn = rank == shown_rank(result)
    for version in (each for each in versions_of(result, rank) if each.holder):
        holder = version.holder
        changes.set(version, holder=None)
        if not (holder.users_collection or holder.library or (is_worn and version.kind == "PART")):
            parts.delete(changes, holder, version.model)


def forget(changes: Changes, result: ShapeStyleResult) -> None:
    for rank in range(1, len(ledger(result).ranks) + 1):
        clear(changes, result, rank)
    changes.delete(result.group)
    for each in listings(result):
        changes.set(each, group=None)
        changes.at_end(partial(_unlist, each.id_data, each.name))


def _unlist(scene: Scene, name: str) -> None:
    stored = scene.shape_style
    index = stored.results.find(name)
    stored.results.remove(index)
    stored.active_result = max(stored.active_result - (index <= stored.active_result), 0)
