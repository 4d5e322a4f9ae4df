"""Transfer Style."""

import time

import bpy
from bpy.types import Context, Event, Operator

from ..algorithm.pipeline.wire import Status
from ..scene.job import Job
from ..scene.selection import what_is_missing

POLL_SECONDS = 0.05


class SHAPE_STYLE_OT_transfer(Operator):
    """Make copies of the targets in the exemplar's style. The originals are kept"""

    bl_idname = "shape_style.transfer"
    bl_label = "Transfer Style"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        obstacle = "A transfer is running" if Job.running else what_is_missing(context)
        if obstacle:
            cls.poll_message_set(obstacle)
        return obstacle is None

    @classmethod
    def unregister(cls) -> None:
        """Blender drops a running operator without cancelling it."""
        if Job.running:
            Job.running.cancel()
            Job.running = None

    def execute(self, context: Context) -> set[str]:
        job = _start(context)
        try:
            while not job.done:
                time.sleep(POLL_SECONDS)
                job.step(context)
        except BaseException:  # After Ctrl+C, the next run must not get this one's reply.
            job.cancel()
            raise
        return self._finish(context, job)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        self._job = Job.running = _start(context)
        manager = context.window_manager
        self._timer = manager.event_timer_add(POLL_SECONDS, window=context.window)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if self._job.cancelled or (event.type == "ESC" and event.value == "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, "Transfer cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        try:
            self._job.step(context)
        except Exception:  # Blender drops the operator, which would leave the panel waiting.
            self.cancel(context)
            raise
        if self._job.done and context.mode == "OBJECT":
            self._leave(context)
            return self._finish(context, self._job)
        if self._job.done:
            # Undo steps of other modes do not record new objects.
            self._job.status = Status("Done: return to Object Mode", 1.0)
        status = self._job.status
        _show_status(context, f"Transfer Style {status.done:.0%}: {status.stage}. Esc to cancel")
        return {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        """Blender also calls this when it closes the window or opens another file."""
        self._job.cancel()
        self._leave(context)

    def _leave(self, context: Context) -> None:
        Job.running = None
        context.window_manager.event_timer_remove(self._timer)
        _show_status(context, None)

    def _finish(self, context: Context, job: Job) -> set[str]:
        count = job.finish(context)
        if count:
            self.report({"INFO"}, f"Restyled {count} model{'s' if count > 1 else ''}")
        for notice in job.notices:
            listed = context.window_manager.shape_style_notices.add()
            listed.text, listed.is_error = notice.text, notice.is_error
            # An error raises in a script, so it is one only when there is nothing to show.
            self.report({"ERROR" if notice.is_error and not count else "WARNING"}, notice.text)
        return {"FINISHED" if count else "CANCELLED"}


def _start(context: Context) -> Job:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    context.window_manager.shape_style_notices.clear()
    return Job(context)


def _show_status(context: Context, text: str | None) -> None:
    if context.workspace:
        context.workspace.status_text_set(text)
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()
