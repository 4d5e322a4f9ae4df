"""The jobs that fill the overlay."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Context

from ...algorithm import InputError, Marks, Part, Segmentation
from ...algorithm.geometry.arrays import Bools
from ...algorithm.pipeline.workbench.requests import CompatibilityRequest, SegmentRequest
from .. import presets
from ..jobs.job import BUSY, Steps
from ..results.listing import contenders, pending, ranks_left, shown_rank
from ..results.showing import show
from ..results.transaction import transaction
from ..wording import counted
from .asking import BenchJob, Reading
from .bench import Roles, Shown, bench
from .faces import selected_faces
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
        return f"Found {counted(sum(len(each.view.names) for each in self._shown), 'part')}"


class CorrectJob(SegmentJob):
    """Makes one element of `parts`, or with none, of the selected faces. Other models stay shown.

    The correction is kept only once the worker has accepted it.
    """

    def __init__(self, handle: Handle, parts: tuple[Part, ...] = ()) -> None:
        super().__init__([handle])
        self._parts, self._marks = parts, Marks()
        self._faces: dict[int, Bools] = {} if parts else selected_faces(bpy.context, handle)

    def _work(self) -> Steps[None]:
        reading = yield from self._read(self._handles[0])
        mesh, marks = reading.model.mesh, reading.marked.marks
        faces = np.zeros(mesh.face_count, dtype=bool)
        for tag, own in self._faces.items():  # An object's own faces come before its instances'.
            places = np.flatnonzero(mesh.face_tags == tag)[: len(own)]
            faces[places] = own[: len(places)]
        parts = self._parts or (Part.of_faces(mesh, faces),)
        self._marks = replace(marks, corrections=(*marks.corrections, parts))
        yield from self._segment(
            replace(reading, marked=replace(reading.marked, marks=self._marks))
        )

    def _deliver(self, context: Context) -> str:
        (handle,), (shown,) = self._handles, self._shown
        store_marks(
            handle.root, replace(marks_of(handle.root), corrections=self._marks.corrections)
        )
        others = [each for each in bench.shown if each.handle != handle]
        bench.show([*_bring_out(context, [shown]), *others])
        level = shown.view.levels[-1]  # The latest correction comes last.
        context.window_manager.shape_style_overlay.detail = level / max(shown.view.depth, 1)
        return f"The {shown.view.names[-1]} of {handle.name} is now one part"


class CompatibilityJob(BenchJob):
    title = "Show Compatibility"

    def __init__(self, roles: Roles) -> None:
        super().__init__()
        self._roles, self._preset = roles, bpy.context.scene.shape_style.preset_id

    def _work(self) -> Steps[None]:
        exemplar = yield from self._read(self._roles.exemplar)
        target = yield from self._read(self._roles.target)
        preset = presets.for_worker(self._preset)
        found = yield from self._answer(
            CompatibilityRequest(exemplar.marked, target.marked, preset)
        )
        self._found, self._shown = found, [(yield from _prepared(exemplar, found.exemplar))]
        self._shown.append((yield from _prepared(target, found.target)))

    def _deliver(self, context: Context) -> str:
        shown = _bring_out(context, self._shown)
        bench.preset = self._preset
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


def _bring_out(context: Context, shown: list[Shown]) -> list[Shown]:
    """Shows the originals, which the overlay lies on, and starts at their clearest level."""
    with transaction() as changes:
        for result in filter(shown_rank, contenders(each.handle.root for each in shown)):
            bench.aside.append((result.batch, shown_rank(result)))
            show(changes, result, rank=0)
    shown = [replace(each, stamp=stamp_of(context, each.handle)) for each in shown]
    if [each.handle for each in shown] != [each.handle for each in bench.shown]:
        details = (each.view.clearest_level / max(each.view.depth, 1) for each in shown)
        context.window_manager.shape_style_overlay.detail = max(details)
    return shown
