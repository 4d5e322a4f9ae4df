"""How an operator runs a job: from a timer when invoked, and in a loop when executed."""

import time
from collections.abc import Callable

import bpy
from bpy.types import Context, Event

from ..algorithm import InputError
from ..algorithm.worker.messages import Status
from ..scene.jobs.job import Job, Notice
from ..scene.models import selection
from ..scene.results.migration import upgrade
from ..scene.workbench.bench import redraw

POLL_SECONDS = 0.03


class JobOperator:
    """A subclass writes `new_job`, which may raise `InputError`, and perhaps `obstacle`."""

    bl_label: str
    panel = ""
    """The title of its job, if that is not its own label: the panels sort notices by it."""
    _shown: Status | None = None
    report: Callable[[set[str], str], None]
    poll_message_set: Callable[[str], None]

    def new_job(self, context: Context) -> Job:
        raise NotImplementedError

    @classmethod
    def obstacle(cls, _context: Context) -> str | None:
        """What the user must do first, if anything."""
        return None

    @classmethod
    def poll(cls, context: Context) -> bool:
        obstacle = f"{Job.running.title} is running" if Job.running else cls.obstacle(context)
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
        job = self._start(context)
        if job is None:
            return {"CANCELLED"}
        try:
            while not job.done:
                if job.step():
                    time.sleep(POLL_SECONDS / 10)
        except BaseException:  # After Ctrl+C, the next run must not get this one's reply.
            job.cancel()
            raise
        return self._finish(context, job)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        job = self._start(context)
        if job is None:
            return {"CANCELLED"}
        self._job = Job.running = job
        manager = context.window_manager
        self._timer = manager.event_timer_add(POLL_SECONDS, window=context.window)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        job = self._job
        if job.cancelled or (event.type == "ESC" and event.value == "PRESS"):
            self.cancel(context)
            done = job.finish(context) if job.shows_as_it_goes else None
            self.report({"INFO"}, f"{job.title} cancelled" + (f". {done}" if done else ""))
            return {"FINISHED" if done else "CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        try:
            job.step()
        except Exception:  # Blender drops the operator, which would leave the panel waiting.
            self.cancel(context)
            raise
        if job.done and context.mode == "OBJECT":
            self._leave(context)
            return self._finish(context, job)
        if job.done:
            # Undo steps of other modes do not record new objects.
            job.status = Status("Done: return to Object Mode", 1.0)
        if job.status != self._shown:  # A redraw at every tick would take time from the workers.
            now = self._shown = job.status
            _show_status(context, f"{job.title} {now.done:.0%}: {now.stage}. Esc to cancel")
        return {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        """Blender also calls this when it closes the window or opens another file."""
        self._job.cancel()
        self._leave(context)

    def _start(self, context: Context) -> Job | None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        context.window_manager.shape_style_notices.clear()
        selection.forget()
        try:
            upgrade()
            return self.new_job(context)
        except InputError as error:
            self._tell(
                context,
                self.panel or self.bl_label,
                [Notice(str(error), is_error=True)],
                failed=True,
            )
            return None

    def _leave(self, context: Context) -> None:
        Job.running = None
        context.window_manager.event_timer_remove(self._timer)
        _show_status(context, None)

    def _finish(self, context: Context, job: Job) -> set[str]:
        summary = job.finish(context)
        if summary:
            self.report({"INFO"}, summary)
        self._tell(context, job.title, job.notices, failed=not summary)
        return {"FINISHED" if summary else "CANCELLED"}

    def _tell(self, context: Context, title: str, notices: list[Notice], failed: bool) -> None:
        for notice in notices:
            listed = context.window_manager.shape_style_notices.add()
            listed.text, listed.is_error, listed.title = notice.text, notice.is_error, title
            # An error raises in a script, so it is one only when there is nothing to show.
            self.report({"ERROR" if notice.is_error and failed else "WARNING"}, notice.text)


def _show_status(context: Context, text: str | None) -> None:
    if context.workspace:
        context.workspace.status_text_set(text)
    redraw("UI")
