"""Notices when what the workbench shows has gone stale, and quietly renews it."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.app import handlers, timers
from bpy.types import Context, Depsgraph, Object, Scene

from ...algorithm import InputError
from ..results.listing import worn_by
from ..results.transaction import is_passing
from . import asking
from .asking import BenchJob
from .bench import Shown, bench, redraw
from .overlay_jobs import CompatibilityJob, SegmentJob, heatmap_basis
from .row_jobs import AheadJob, LayoutJob, ShelfJob, ahead_stamp, layout_stamp, shelf_stamp
from .rows import draft_in_hand, rows
from .snapshots import checksums, kept_on, stamp_of
from .step_jobs import ListJob, listing_stamp
from .storage import marks_of

WATCHED = ("layout", "overlay", "shelf", "listing", "ahead")
"""The most urgent first."""
TICK_SECONDS = 0.01
CALM_SECONDS = 0.15
"""A renewal waits this long after the last change, for a slider may still be moving."""

_attempts: dict[str, object] = {}
"""The stamp at which each thing was last renewed, the latest last. A failure holds until the
stamp changes, so that it is not tried over and over."""


def check(context: Context) -> None:
    """Compares all that is shown with the scene."""
    if not all(_is_in_view(each, place) for place, each in enumerate(bench.shown)):
        bench.hide()
    rows.draft = draft_in_hand(context) if rows.is_seen else None
    stamps = {what: _stamp(context, what) for what in WATCHED}
    bench.stale = {what for what, stamp in stamps.items() if stamp and stamp != _recorded(what)}
    bench.trouble = {w: text for w, text in bench.trouble.items() if _attempts[w] == stamps[w]}
    if "listing" in bench.stale:
        bench.previewed = None
    bench.touch()
    if bench.stale and not BenchJob.quiet:
        _schedule(tick, CALM_SECONDS if bench.stale & {"overlay", "listing"} else 0)


def notice_rows(context: Context) -> None:
    """For the panel to call as it draws them."""
    if not rows.is_seen or rows.draft != draft_in_hand(context):
        rows.is_seen = True
        _schedule(_check_later, 0)


def tick() -> float | None:
    """Advances the renewal. Returns when to come again, as a timer does."""
    context = bpy.context
    if context.mode != "OBJECT" or any(w.modal_operators for w in context.window_manager.windows):
        return CALM_SECONDS
    if not BenchJob.quiet:
        if not (what := min(bench.stale - bench.trouble.keys(), key=WATCHED.index, default=None)):
            return None
        _attempts.pop(what, None)
        _attempts[what] = _stamp(context, what)
    what = next(reversed(_attempts))
    try:
        _advance(context, what)
    except Exception as error:
        BenchJob.quiet, bench.trouble[what] = None, str(error)
        redraw("UI")
        if not isinstance(error, InputError):
            raise
    return TICK_SECONDS


def _advance(context: Context, what: str) -> None:
    job = BenchJob.quiet = BenchJob.quiet or _renewal(what)
    if not job.done:
        before = job.status
        job.step()
        if job.status != before:
            redraw("UI")
        return
    still_wanted = what in bench.stale and _stamp(context, what) == _attempts[what]
    if still_wanted and not job.finish(context):
        raise InputError(job.notices[0].text if job.notices else "Cancelled")
    check(context)
    BenchJob.quiet = None


def _renewal(what: str) -> BenchJob:
    if what == "listing":
        assert bench.stepping
        return ListJob(bench.stepping)
    if what != "overlay":
        draft = draft_in_hand(bpy.context)
        assert draft
        if what == "shelf":
            return ShelfJob(draft, rows.aspect)
        return LayoutJob(draft) if what == "layout" else AheadJob(draft)
    if bench.compared:
        return CompatibilityJob(bench.compared)
    return SegmentJob([each.handle for each in bench.shown])


def _stamp(context: Context, what: str) -> object:
    """What the scene is like now, as far as `what` depends on it. False if that is not shown."""
    try:
        if what == "listing":
            return bench.stepping and (bench.stepping, listing_stamp(context, bench.stepping))
        if what == "overlay":
            basis = bench.compared and heatmap_basis(context, bench.compared)
            models = [(stamp_of(context, e.handle), _knows_marks(e)) for e in bench.shown]
            return models and (basis, models)
        if not (draft := rows.is_seen and draft_in_hand(context)):
            return None
        if what == "layout":
            return layout_stamp(context, draft)
        if what == "ahead":
            return ahead_stamp(context, draft)
        return rows.aspect and shelf_stamp(context, draft, rows.aspect)
    except InputError as error:
        return str(error)


def _recorded(what: str) -> object:
    if what == "listing":
        return bench.listing and (bench.listing.roles, bench.listing.stamp)
    if what == "overlay":
        return bench.compared and bench.basis, [(each.stamp, True) for each in bench.shown]
    known = {"layout": rows.laid, "shelf": rows.shelf}.get(what)
    return known and known.stamp


def _knows_marks(shown: Shown) -> bool:
    marks = marks_of(shown.handle.root)
    return all(shown.view.cells_of(part) is not None for part in marks.protected)


def _is_in_view(shown: Shown, place: int) -> bool:
    try:
        members = shown.handle.objects()
        follows = bench.compatibility and place == 1  # The heatmap's target may wear its result.
        return any(each.visible_get() for each in members) and bool(
            follows or not worn_by(members[0])
        )
    except InputError:
        return False


@handlers.persistent
def _on_change(scene: Scene, depsgraph: Depsgraph) -> None:
    if scene != bpy.context.scene or is_passing():
        return
    for update in depsgraph.updates if checksums else ():
        if update.is_updated_geometry and isinstance(update.id, Object):
            changed = update.id.original
            if changed.session_uid in checksums and not worn_by(changed):
                del checksums[changed.session_uid]
    if (bench.shown or bench.stepping or rows.draft) and bpy.context.mode == "OBJECT":
        _stop_stepping_if_kept()
        check(bpy.context)


def _stop_stepping_if_kept() -> None:
    """Keep makes another model of the target."""
    if bench.stepping and bench.kept != kept_on(bench.stepping.target):
        bench.list_edits(None)


@handlers.persistent
def _on_undo(*_: Any) -> None:
    checksums.clear()
    if bench.shown or bench.stepping or rows.draft:  # The scene is evaluated only after this.
        _schedule(_check_later, 0)


def _check_later() -> None:
    if bpy.context.mode == "OBJECT":
        bpy.context.evaluated_depsgraph_get()
        check(bpy.context)


@handlers.persistent
def _reset(*_: Any) -> None:
    """Nothing that is known of one file holds for another."""
    for timer in filter(timers.is_registered, (tick, _check_later)):
        timers.unregister(timer)
    if BenchJob.quiet:
        BenchJob.quiet.cancel()
    BenchJob.quiet = None
    checksums.clear()
    bench.hide()
    bench.list_edits(None)
    rows.forget()


def _schedule(timer: Callable[[], float | None], seconds: float) -> None:
    if timers.is_registered(timer):
        timers.unregister(timer)
    if not bpy.app.background:  # There it would never run, and would keep Blender from ending.
        timers.register(timer, first_interval=seconds)


_HANDLERS = (
    (handlers.depsgraph_update_post, _on_change),
    (handlers.frame_change_post, _on_change),
    (handlers.undo_post, _on_undo),
    (handlers.redo_post, _on_undo),
    (handlers.load_pre, _reset),
)


def register() -> None:
    for hook, handler in _HANDLERS:
        hook.append(handler)


def unregister() -> None:
    for hook, handler in _HANDLERS:
        hook.remove(handler)
    _reset()
    asking.worker.stop()
