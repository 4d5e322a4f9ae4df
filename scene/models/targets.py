"""The targets of a transfer as they were read, with linked duplicates together."""

from dataclasses import dataclass, field

import numpy as np
from bpy.types import Context, Object, Scene

from ...algorithm import InputError, Overrides
from ...algorithm.pipeline.workbench.marks import Marks
from ..convert.materials import MaterialReader
from ..convert.modifiers import under_live_modifiers, with_viewport_faces
from ..datablocks import in_scene, objects_by_uid
from ..jobs.job import Steps
from ..results.listing import originals_of, worn_by
from ..results.showing import Base, base_of, wearing
from ..settings import overrides_of
from ..workbench.storage import marks_of
from .reading import Capture, Model, capture, joining
from .selection import exemplar_of, grouping_of, targets_of


@dataclass(frozen=True)
class Target:
    """A model's objects by `session_uid`, the root first, as they are when it wears `base`."""

    name: str
    uids: tuple[int, ...]
    base: Base

    def objects(self) -> list[Object]:
        """Raises `InputError`."""
        members = objects_by_uid(self.uids)
        if members is None:
            raise InputError("the model has been deleted")
        return members


@dataclass(eq=False)
class Piece:
    """One transfer's worth of work. `twins` are it and its linked duplicates."""

    model: Model
    overrides: Overrides
    marks: Marks
    twins: list[Target] = field(default_factory=list)
    done: float = 0.0

    @property
    def precedence(self) -> tuple[float, str]:
        """The largest piece leads a room, whatever the order of selection."""
        size = np.linalg.norm(np.ptp(self.model.mesh.bounds, axis=0))
        return -float(f"{size:.3g}"), self.model.name


class Pieces:
    def __init__(self, materials: MaterialReader) -> None:
        self._materials = materials
        self._by_key: dict[object, list[Piece]] = {}

    def in_order(self) -> list[Piece]:
        pieces = (each for alike in self._by_key.values() for each in alike)
        return sorted(pieces, key=lambda piece: piece.precedence)

    def reading(self, target: Target, scene: Scene) -> Steps[Capture]:
        """Raises `InputError`."""
        members = target.objects()
        with wearing(members, target.base):
            marks = marks_for(members[0])
            stack_of = with_viewport_faces if marks else under_live_modifiers
            captured = capture(members, self._materials, stack_of)
            overrides = overrides_of(members[0], scene)
            links = tuple(_links(each, captured) for each in members)
        up = tuple(np.round(captured.upright[2] / np.abs(captured.upright[2]).max(), 2))
        alike = self._by_key.setdefault((links, up, overrides, marks), [])
        piece = next((each for each in alike if each.model.looks_like(captured)), None)
        if piece is None:
            piece = Piece((yield from joining(captured)), overrides, marks)
            alike.append(piece)
        piece.twins.append(target)
        return captured

    def check_unchanged(self, piece: Piece, twin: Target, scene: Scene) -> None:
        """Moving and renaming are no change. Raises `InputError`."""
        members = twin.objects()
        with wearing(members, twin.base):
            if not in_scene(members[0], scene):
                raise InputError("the model has been deleted")
            now = capture(members, self._materials, piece.model.stack_of)
        if not now.looks_like(piece.model):
            raise InputError("it was edited meanwhile. Click Transfer Style again")


def marks_for(root: Object) -> Marks:
    """They name the original's faces, and so say nothing of an alternative that it wears."""
    return Marks() if worn_by(root) else marks_of(root)


def chosen_targets(context: Context) -> list[Target]:
    """As they are shown; but in place of an alternative in this exemplar's style, the original."""
    exemplar, grouping, found = exemplar_of(context), grouping_of(context), []
    for root in sorted(targets_of(context), key=lambda root: root.name):
        members, worn = grouping.members(root), worn_by(root)
        again = worn and exemplar and worn.exemplar_name == exemplar.name
        base = () if again else base_of(members)
        members = originals_of(members) if again else members
        found.append(Target(root.name, tuple(each.session_uid for each in members), base))
    return found


def _links(member: Object, captured: Capture) -> tuple[object, ...]:
    """Equal for objects that can share a new mesh."""
    shared = member.data or member.instance_collection
    live = tuple(each.type for each in captured.stack_of(member).live(member))
    return shared and shared.session_uid, live, *(each.link for each in member.material_slots)
