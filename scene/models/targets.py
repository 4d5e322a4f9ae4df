"""The targets of a transfer as they were read, with linked duplicates together."""

from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Context, Object, Scene

from ...algorithm import InputError, Overrides
from ...algorithm.pipeline.workbench.marks import Marks
from ...algorithm.worker.messages import digest
from ..convert.materials import MaterialReader
from ..datablocks import in_scene
from ..results import showing as results
from ..settings import overrides_of
from ..workbench.storage import marks_of
from .reading import Model, read_objects
from .selection import exemplar_of, grouping_of, targets_of


@dataclass(eq=False)
class Piece:
    """One transfer's worth of work. `twins` are it and its duplicates, each with its objects."""

    model: Model
    overrides: Overrides
    marks: Marks
    content: str
    twins: list[Model] = field(default_factory=list)
    done: float = 0.0

    @property
    def precedence(self) -> tuple[float, str]:
        """The largest piece leads a room, whatever the order of selection."""
        size = np.linalg.norm(np.ptp(self.model.mesh.bounds, axis=0))
        return -float(f"{size:.3g}"), self.model.name


class Pieces:
    def __init__(self, materials: MaterialReader) -> None:
        self._materials = materials
        self._by_key: dict[object, Piece] = {}

    def in_order(self) -> list[Piece]:
        return sorted(self._by_key.values(), key=lambda piece: piece.precedence)

    def read(self, members: list[Object], scene: Scene) -> Model:
        """Raises `InputError`."""
        model = read_objects(members, self._materials)
        piece = Piece(model, overrides_of(members[0], scene), marks_of(members[0]), _content(model))
        shared = (each.data or each.instance_collection for each in members)
        links = tuple(each and each.session_uid for each in shared)
        up = tuple(np.round(model.upright[2] / np.abs(model.upright[2]).max(), 2))
        key = links, piece.content, up, piece.overrides, piece.marks
        piece = self._by_key.setdefault(key, piece)
        piece.twins.append(replace(piece.model, name=model.name, uids=model.uids))
        return model

    def check_unchanged(self, piece: Piece, twin: Model, scene: Scene) -> None:
        """Moving and renaming are no change. Raises `InputError`."""
        members = twin.objects()
        if members is None or not in_scene(members[0], scene):
            raise InputError("the model has been deleted")
        if _content(read_objects(members, self._materials)) != piece.content:
            raise InputError("it was edited meanwhile. Click Transfer Style again")


def to_restyle(context: Context) -> list[Object]:
    """The targets; but where one is an alternative in this exemplar's style, its original."""
    exemplar, scene = exemplar_of(context), context.scene

    def source(target: Object) -> Object:
        held = results.result_holding(scene, target)
        again = held and exemplar and held[0].exemplar_name == exemplar.name
        return results.original_of(scene, target) if again else target

    return list(dict.fromkeys(map(source, targets_of(context))))


def member_uids(context: Context) -> dict[tuple[int, ...], str]:
    """Each target's objects by `session_uid`, the root first, and its name."""
    grouping = grouping_of(context)
    roots = sorted(to_restyle(context), key=lambda root: root.name)
    return {tuple(m.session_uid for m in grouping.members(root)): root.name for root in roots}


def _content(model: Model) -> str:
    return digest((model.local, model.matrices))
