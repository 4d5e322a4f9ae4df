"""Putting an alternative on the target's objects, and taking it off again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import bpy
from bpy.types import Collection, Object

from ...algorithm import InputError
from . import parts
from .bindings import rebinding
from .deleted import bring_back
from .listing import (
    contenders,
    ledger,
    listings,
    members_of,
    parts_of,
    rivals,
    shown_rank,
    versions_of,
)
from .records import ShapeStyleResult, ShapeStyleVersion
from .replacing import replace
from .succession import succeed
from .swapping import swap
from .ties import retying
from .transaction import Changes, for_a_moment

Base = tuple[tuple[str, int], ...]
"""The pending results that a model wears, by name, with their ranks. Empty for its original."""


def show(changes: Changes, result: ShapeStyleResult, rank: int) -> None:
    """One alternative, or for rank 0 the original, in place of whatever its objects wear."""
    for each in (result, *rivals(result)):
        end_side_by_side(changes, each)
        if each != result:
            wear(changes, each, 0)
    wear(changes, result, rank)


def wear(changes: Changes, result: ShapeStyleResult, rank: int) -> None:
    """No rival may be shown."""
    before = shown_rank(result)
    if rank == before:
        return
    for each in members_of(result):
        if each.mode != "OBJECT":
            raise InputError(f"{each.name} is being edited. Return to Object Mode")
    for turn, putting_on in ((before, False), (rank, True)):
        if turn:
            collection = result.alternatives[turn - 1].collection
            empty(changes, collection)
            changes.set(ledger(result), shown=turn)
            versions = versions_of(result, turn)[:]
            for each in versions if putting_on else reversed(versions):
                exchange(changes, each, turn, putting_on)
            changes.set(ledger(result), shown=turn * putting_on)
            list_bearers(changes, result, turn)


def list_bearers(changes: Changes, result: ShapeStyleResult, rank: int) -> None:
    """Fills an alternative's collection, which also keeps its holders from being purged."""
    collection = result.alternatives[rank - 1].collection
    if rank == shown_rank(result):
        bearers = [*members_of(result), *parts_of(result)]
    else:
        latest = {e.holder if e.kind == "PART" else e.model: e for e in versions_of(result, rank)}
        bearers = [each.holder for each in latest.values() if each.holder]
    empty(changes, collection)
    for each in bearers if collection else ():
        changes.link(collection.objects, each)


def empty(changes: Changes, collection: Collection | None) -> None:
    if collection:
        for each in collection.objects[:]:
            changes.unlink(collection.objects, each)


def end_side_by_side(changes: Changes, result: ShapeStyleResult) -> None:
    row = [each for each in ledger(result).ranks if each.beside]
    pictures = [picture for each in row for picture in each.beside.objects]
    if bpy.context.view_layer.objects.active in pictures:
        changes.at_end(partial(parts.select, members_of(result)))
    for each in row:
        for picture in each.beside.objects[:]:
            changes.unlink(each.beside.objects, picture)
            if not picture.users_collection:  # Or the user has put it elsewhere too.
                parts.delete(changes, picture)
        changes.delete(each.beside)
        changes.set(each, beside=None)


def base_of(objects: Sequence[Object]) -> Base:
    return tuple((each.name, shown_rank(each)) for each in contenders(objects) if shown_rank(each))


def wear_base(changes: Changes, objects: Sequence[Object], base: Base) -> None:
    """As far as its alternatives still exist."""
    wanted, competing = dict(base), contenders(objects)
    for each in competing:
        if shown_rank(each) != wanted.get(each.name):
            wear(changes, each, 0)
    for each in competing:
        if each.name in wanted and each.alternatives[wanted[each.name] - 1].collection:
            wear(changes, each, wanted[each.name])


@contextmanager
def wearing(objects: Sequence[Object], base: Base = ()) -> Iterator[None]:
    """To read a model as another alternative or the original has it. Never yield within it."""
    with for_a_moment() as changes:
        wear_base(changes, objects, base)
        yield


def set_kept(changes: Changes, result: ShapeStyleResult, rank: int) -> None:
    for each in listings(result):
        changes.set(each, kept=rank)


def exchange(changes: Changes, version: ShapeStyleVersion, rank: int, putting_on: bool) -> None:
    if version.holder is None:
        return
    if version.kind == "PART":
        (parts.hang if putting_on else parts.take_down)(changes, version)
        return
    if not putting_on:
        bring_back(changes, version)
    if version.model is None:
        return
    name = version.model.name
    label = f"{name} Original" if putting_on else f"{name} Alternative {rank}"
    with retying(changes, version):
        if version.kind == "MESH" and version.model.type != version.holder.type:
            changes.set(version, kind="OBJECT")  # The user has converted it since.
        if version.kind == "MESH":
            with rebinding(changes, version, putting_on):
                swap(changes, version, putting_on)
        else:
            replace(changes, version, label)
    changes.set(version, model_name=name)
    succeed(changes, version, label, putting_on)
    if version.holder.library is None:
        # An original outlives even the scene that lists its result.
        changes.set(version.holder, name=label, use_fake_user=putting_on)
