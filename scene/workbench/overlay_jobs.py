"""The jobs that fill the overlay."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Context

from ...algorithm import InputError, Marks, Part, Segmentation
from ...algorithm.geometry.arrays import Bools
from ...algorithm.parts.roles import ASSEMBLIES
from ...algorithm.pipeline.workbench.requests import Order, SegmentRequest
from ..convert.modifiers import as_seen
from ..jobs.job import BUSY, Steps
from ..results.listing import contenders, pending, ranks_left, shown_rank
from ..results.showing import show
from ..results.transaction import transaction
from ..wording import counted
from . import history
from .asking import BenchJob, Reading
from .bench import Roles, Shown, bench
from .faces import selected_faces
from .history import Draft
from .snapshots import Handle, stamp_of
from .storage import marks_of, store_marks


class SegmentJob(BenchJob):
    title = "Segment"

    def __init__(self, handles: list[Handle]) -> None:
        super().__init__()
        self._handles = handles
        self._shown: list[Shown] = []

    def _work(self) -> Steps[None]:
        for handle in self._handles:
            try:
                yield from self._segment((yield from self._read(handle)))
            except InputError as error:
                if handle == self._handles[-1] and not self._shown:
                    raise
                self._refuse(str(error))

    def _segment(self, reading: Reading) -> Steps[None]:
        view = yield from self._answer(SegmentRequest(reading.marked))
        self._shown.append((yield from _prepared(reading, view)))

    def _deliver(self, context: Context) -> str:
        bench.show(_bring_out(context, self._shown))
        count = sum(bool(role) for each in self._shown for role in each.view.roles)
        return f"Found {counted(count, 'part')}"


class RemarkJob(SegmentJob):
    """Takes one model apart anew, with other corrections or roles. Other models stay shown.

    These are kept only once the worker has accepted them. A subclass writes `_marked` and `_told`.
    """

    def __init__(self, handle: Handle) -> None:
        super().__init__([handle])
        self._marks = Marks()

    def _marked(self, reading: Reading) -> Marks:
        raise NotImplementedError

    def _told(self, context: Context, shown: Shown) -> str:
        raise NotImplementedError

    def _work(self) -> Steps[None]:
        reading = yield from self._read(self._handles[0])
        self._marks = self._marked(reading)
        yield from self._segment(
            replace(reading, marked=replace(reading.marked, marks=self._marks))
        )

    def _deliver(self, context: Context) -> str:
        (handle,), (shown,), new = self._handles, self._shown, self._marks
        marks = replace(marks_of(handle.root), corrections=new.corrections, roles=new.roles)
        store_marks(handle.root, marks)
        others = [each for each in bench.shown if each.handle != handle]
        bench.show([*_bring_out(context, [shown]), *others])
        return self._told(context, shown)


class CorrectJob(RemarkJob):
    """Makes one element of `parts`, or with none, of the selected faces."""

    def __init__(self, handle: Handle, parts: tuple[Part, ...] = ()) -> None:
        super().__init__(handle)
        self._parts = parts
        self._faces: dict[int, Bools] = {} if parts else selected_faces(bpy.context, handle)

    def _marked(self, reading: Reading) -> Marks:
        mesh, marks = reading.model.mesh, reading.marked.marks
        faces = np.zeros(mesh.face_count, dtype=bool)
        for tag, own in self._faces.items():  # An object's own faces come before its instances'.
            places = np.flatnonzero(mesh.face_tags == tag)[: len(own)]
            faces[places] = own[: len(places)]
        parts = self._parts or (Part.of_faces(mesh, faces),)
        return replace(marks, corrections=(*marks.corrections, parts))

    def _told(self, context: Context, shown: Shown) -> str:
        level = shown.view.levels[-1]  # The latest correction comes last.
        context.window_manager.shape_style_overlay.detail = level / max(shown.view.depth, 1)
        return f"The {shown.view.names[-1]} of {shown.handle.name} is now one part"


class RoleJob(RemarkJob):
    """Gives a shown model's `elements` and their twins a role, or puts them in an assembly."""

    def __init__(self, shown: Shown, elements: list[int], role: str) -> None:
        super().__init__(shown.handle)
        view, self._role = shown.view, role
        self._parts = dict.fromkeys(view.parts[e] for each in elements for e in view.twins(each))

    def _marked(self, reading: Reading) -> Marks:
        marks, of_assembly = reading.marked.marks, self._role in ASSEMBLIES
        earlier = (
            (part, role)
            for part, role in marks.roles
            if part not in self._parts or (role in ASSEMBLIES) != of_assembly
        )
        return replace(marks, roles=(*earlier, *((part, self._role) for part in self._parts)))

    def _told(self, _context: Context, shown: Shown) -> str:
        parts = f"{counted(len(self._parts), 'part')} of {shown.handle.name}"
        return f"Marked {parts} as {self._role or 'of no back, arm or footboard'}"


def heatmap_draft(context: Context, roles: Roles) -> Draft:
    """The target's alternative that is shown, if the marks would fit its steps; or a new one."""
    result = history.result_of(context.scene, roles)
    draft = history.draft_for(context.scene, roles, anew=not (result and shown_rank(result)))
    is_foreign = draft.is_live or draft.base
    return history.draft_for(context.scene, roles, anew=True) if is_foreign else draft


def heatmap_basis(context: Context, roles: Roles) -> object:
    """Raises `InputError`."""
    return context.scene.shape_style.preset_id, heatmap_draft(context, roles).steps


class CompatibilityJob(BenchJob):
    title = "Show Compatibility"

    def __init__(self, roles: Roles) -> None:
        super().__init__()
        self._roles, self._draft = roles, heatmap_draft(bpy.context, roles)
        self._basis = heatmap_basis(bpy.context, roles)

    def _work(self) -> Steps[None]:
        order = Order("compare", index=self._draft.place_of(self._roles.exemplar))
        self._found = yield from self._order(self._draft, order, as_seen)
        self._shown = []
        for handle, view in zip(
            self._roles, (self._found.exemplar, self._found.target), strict=True
        ):
            self._shown.append((yield from _prepared(self._reading_of(handle), view)))

    def _deliver(self, context: Context) -> str:
        is_on_result = bool(self._draft.result)
        shown = _bring_out(context, self._shown, "compatibility", 1 if is_on_result else None)
        bench.basis, bench.is_on_result = self._basis, is_on_result
        bench.show(shown, self._found)
        return "Point at a part of either model"


def close_overlay(context: Context) -> None:
    """Alternatives that made way for their originals come back."""
    with transaction() as changes:
        for batch, rank in bench.aside:
            for result in pending(context.scene):
                if result.batch == batch and not shown_rank(result) and rank in ranks_left(result):
                    show(changes, result, rank)
    bench.hide()


def _prepared(reading: Reading, view: Segmentation) -> Steps[Shown]:
    """With what the first pointing would otherwise have to wait for."""
    shown = Shown(reading.handle, reading.stamp, reading.model.upright, view)
    for slow in (lambda: view.clearest_level, lambda: shown.tree):
        yield BUSY
        slow()
    yield BUSY
    return shown


def _bring_out(
    context: Context, shown: list[Shown], mode: str = "parts", first: int | None = None
) -> list[Shown]:
    """Shows the originals of all, or of the `first` few. Segment starts at single parts."""
    bench.is_on_result = False
    with transaction() as changes:
        for result in filter(shown_rank, contenders(each.handle.root for each in shown[:first])):
            bench.aside.append((result.batch, shown_rank(result)))
            show(changes, result, rank=0)
    shown = [replace(each, stamp=stamp_of(context, each.handle)) for each in shown]
    if mode != bench.mode or [e.handle for e in shown] != [e.handle for e in bench.shown]:
        details = (each.view.clearest_level / max(each.view.depth, 1) for each in shown)
        context.window_manager.shape_style_overlay.detail = 1 if mode == "parts" else max(details)
    return shown
