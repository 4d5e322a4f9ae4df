"""The steps that each alternative carries: Discard ends them, and undo restores them."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

import numpy as np
from bpy.types import Object, Scene

from ...algorithm import InputError, Step, parse_steps, steps_text
from ..models.mixed import mixed_of
from ..results.listing import (
    is_present,
    ledger,
    members_of,
    originals_of,
    pending,
    ranks_left,
    shown_rank,
    versions_of,
)
from ..results.records import ShapeStyleResult
from ..results.showing import Base
from ..results.transaction import Changes
from .bench import Roles, bench
from .snapshots import Handle

_parsed = lru_cache(maxsize=16)(parse_steps)


@dataclass(frozen=True)
class Lender:
    """An exemplar, and the role that it is given, or ""."""

    handle: Handle
    role: str = ""


@dataclass(frozen=True)
class Draft:
    """An alternative as its `steps`; or with no `result`, a name, one that is yet to be made.

    Its target was read wearing `base`; and if it `is_live`, under modifiers that stay live, and so
    with other faces than the viewport's.
    """

    target: Handle
    lenders: tuple[Lender, ...]
    steps: tuple[Step, ...] = ()
    result: str = ""
    rank: int = 0
    base: Base = ()
    is_live: bool = False

    def with_lender(self, lender: Lender) -> "Draft":
        known = any(each.handle == lender.handle for each in self.lenders)
        is_new = not known or (lender.role and lender not in self.lenders)
        is_other = lender.handle != self.target
        return replace(self, lenders=(*self.lenders, lender)) if is_new and is_other else self

    def place_of(self, exemplar: Handle) -> int:
        return [each.handle for each in self.lenders].index(exemplar)


def draft_of(scene: Scene, result: ShapeStyleResult, rank: int) -> Draft:
    """With the scene's further exemplars too. Raises `InputError`, which says what to do."""
    stored = result.alternatives[rank - 1].collection.shape_style_steps
    if not stored.text:
        raise InputError("It has no steps. Click Transfer Style again to adjust its parts")
    target = originals_of(members_of(result))
    if len(target) != len(ledger(result).members) or not _are_present(target, scene):
        raise InputError("Some of its objects have been deleted or replaced, so it cannot change")
    lenders, places = list[Lender](), dict[int, int]()
    for place, entries in groupby(stored.exemplar, lambda each: each.place):
        first, *others = entries
        members = originals_of(each.model for each in (first, *others))
        if len(members) == 1 + len(others) and _are_present(members, scene):
            places[place] = len(lenders)
            lenders.append(Lender(Handle.of(members), first.role))
    steps = _parsed(stored.text)
    if not lenders or any(each.exemplar not in places for each in steps):
        raise InputError("Its exemplar has been deleted. Undo that to adjust its parts")
    steps = tuple(replace(each, exemplar=places[each.exemplar]) for each in steps)
    base = tuple((name, rank) for name, rank in json.loads(stored.base or "[]"))
    made = Draft(Handle.of(target), tuple(lenders), steps, result.name, rank, base, stored.is_live)
    return _with_mixed(made, scene)


def draft_for(scene: Scene, roles: Roles, anew: bool = False) -> Draft:
    """The target's alternative in hand, or else a new one. Raises `InputError`."""
    result = None if anew else result_of(scene, roles)
    if result is None:
        return _with_mixed(Draft(roles.target, (Lender(roles.exemplar),)), scene)
    return draft_of(scene, result, rank_in_hand(result)).with_lender(Lender(roles.exemplar))


def rank_in_hand(result: ShapeStyleResult) -> int:
    """The one that is shown, or has made way for an overlay, or is the only one; or else 0."""
    left = ranks_left(result)
    aside = [rank for batch, rank in bench.aside if batch == result.batch and rank in left]
    return shown_rank(result) or next(iter(aside), left[0] if len(left) == 1 else 0)


def stepped_results(scene: Scene) -> Iterator[tuple[ShapeStyleResult, Roles]]:
    """Those in hand whose models are still there: the active, the other shown, and the latest."""
    stored = scene.shape_style
    active = stored.results[:][stored.active_result :][:1]
    for result in sorted(
        reversed(pending(scene)), key=lambda e: (not shown_rank(e), e not in active)
    ):
        if rank := rank_in_hand(result):
            history = result.alternatives[rank - 1].collection.shape_style_steps
            entries = [each for each in history.exemplar if each.place == 0]
            exemplar, target = (
                originals_of(e.model for e in entries),
                originals_of(members_of(result)),
            )
            whole = (len(exemplar), len(target)) == (len(entries), len(ledger(result).members))
            if history.text and whole and _are_present([*exemplar, *target], scene):
                yield result, Roles(Handle.of(exemplar), Handle.of(target))


def result_of(scene: Scene, roles: Roles) -> ShapeStyleResult | None:
    """The target's, whichever exemplars it has."""
    return next((e for e, own in stepped_results(scene) if own.target == roles.target), None)


def steps_of(scene: Scene, roles: Roles) -> tuple[Step, ...]:
    """Raises `InputError` for a history that this version cannot read."""
    return draft_for(scene, roles).steps


def write(changes: Changes, result: ShapeStyleResult, rank: int, draft: Draft) -> None:
    """Onto an alternative that has just been filled."""
    stored = result.alternatives[rank - 1].collection.shape_style_steps
    changes.set(stored, text=steps_text(draft.steps), base=json.dumps(draft.base))
    changes.set(stored, is_live=draft.is_live, checksum=_checksum(result, rank))
    for place, lender in enumerate(draft.lenders):
        for member in lender.handle.members():
            changes.add(stored, "exemplar", model=member, place=place, role=lender.role)


def is_edited(result: ShapeStyleResult, rank: int) -> bool:
    """Whether the artist has worked on its meshes since they were made from its steps."""
    stored = result.alternatives[rank - 1].collection.shape_style_steps
    return bool(stored.checksum) and stored.checksum != _checksum(result, rank)


def _checksum(result: ShapeStyleResult, rank: int) -> str:
    value, is_worn = 0, rank == shown_rank(result)
    for version in versions_of(result, rank):
        bearer = version.model if is_worn and version.kind != "PART" else version.holder
        if bearer and bearer.type == "MESH":
            data = bearer.data
            layers = [
                (data.vertices, "co", 3),
                *((each.uv, "vector", 2) for each in data.uv_layers),
            ]
            for layer, name, width in layers:
                values = np.zeros(width * len(layer), np.float32)
                layer.foreach_get(name, values)
                value = zlib.crc32(values.tobytes(), value + len(data.loops) + len(data.materials))
    return f"{value:x}"


def _with_mixed(draft: Draft, scene: Scene) -> Draft:
    for members, role in mixed_of(scene):
        draft = draft.with_lender(Lender(Handle.of(originals_of(members)), role))
    return draft


def _are_present(members: Sequence[Object], scene: Scene) -> bool:
    return all(is_present(each, scene) for each in members)
