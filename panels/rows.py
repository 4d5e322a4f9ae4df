"""One row for each role of the alternative that is shown, and the candidates of the open one."""

from bpy.types import Context, UILayout

from ..algorithm import ASPECTS, Candidate, Step
from ..algorithm.assembly.adjusting.adjustment import AS_FITTED, MOST_REPEATS
from ..algorithm.parts.aspects import WHOLE
from ..algorithm.pipeline.workbench.marks import THICKNESS_RANGE
from ..algorithm.pipeline.workbench.views import Grip
from ..scene.jobs.job import Job
from ..scene.models.selection import remembered
from ..scene.workbench import watching
from ..scene.workbench.asking import BenchJob
from ..scene.workbench.bench import bench
from ..scene.workbench.history import Draft
from ..scene.workbench.rows import draft_in_hand, room_of, rows
from ..scene.workbench.step_jobs import StepJob
from .sidebar import paragraph

CHANGE, USE = "shape_style.change_step", "shape_style.use_candidate"
THICKNESS_STEP = 0.25
PICTURES_ACROSS, PICTURE_ROWS = 3, 3.0


@remembered
def _has_room(context: Context) -> bool:
    draft = draft_in_hand(context)
    return bool(draft and room_of(context, draft))


def draw_rows(layout: UILayout, context: Context, draft: Draft) -> None:
    watching.notice_rows(context)
    steps, laid = rows.steps_for(draft), rows.laid
    known = laid.layout.aspects if laid and laid.draft.target == draft.target else ()
    column = layout.column(align=True)
    for aspect in (e for e in ASPECTS if e in known or any(e == s.aspect for s in steps)):
        _draw_heading(column, draft, steps, aspect)
        if aspect == rows.aspect:
            box = column.box().column()
            for index in (n for n, each in enumerate(steps) if each.aspect == aspect):
                _draw_step(box, context, draft, index, steps[index])
            _draw_candidates(box, context, draft, steps)
    if isinstance(Job.running, StepJob):
        layout.progress(factor=Job.running.status.done, text=Job.running.status.stage)
    elif trouble := bench.trouble.get("layout") or bench.trouble.get("shelf"):
        paragraph(layout, context, trouble, "ERROR")
    elif not known:
        _draw_wait(layout, "Finding its parts")


def _draw_heading(layout: UILayout, draft: Draft, steps: tuple[Step, ...], aspect: str) -> None:
    deciding = [each for each in steps if each.on and aspect in (each.aspect, *each.aspects)]
    sources = dict.fromkeys(draft.lenders[each.exemplar].handle.name for each in deciding)
    none = "part by part" if aspect == WHOLE else "its own"
    is_open, row = aspect == rows.aspect, layout.row(align=True)
    row.alert = any(each.warning for each in deciding)
    row.operator(
        "shape_style.open_row",
        text=f"{aspect.title()}: {', '.join(sources) or none}",
        icon="DOWNARROW_HLT" if is_open else "RIGHTARROW",
        depress=is_open,
        translate=False,
    ).role = "" if is_open else aspect


def _draw_step(layout: UILayout, context: Context, draft: Draft, index: int, step: Step) -> None:
    def button(
        row: UILayout, text: str = "", icon: str = "NONE", on_: bool = False, **values: object
    ) -> None:
        made = row.operator(CHANGE, text=text, icon=icon, depress=on_, translate=False)
        for name, value in {"step": index + 1, **values}.items():
            setattr(made, name, value)

    column, grip = layout.column(align=True), rows.grip_for(draft)
    row = column.row(align=True)
    button(row, icon="CHECKBOX_HLT" if step.on else "CHECKBOX_DEHLT", on=not step.on)
    hold = row.operator("shape_style.open_row", text=step.words, translate=False)
    hold.role, hold.step = rows.aspect, index + 1
    if step.adjustment != AS_FITTED or step.thickness != 1:
        button(row, icon="LOOP_BACK", reset=True)
    if step.warning:
        alert = column.column()
        alert.alert = True
        paragraph(alert, context, step.warning, "ERROR", indent=20)
    if not _is_held(grip, draft, index, step):
        return
    row, (low, high) = column.row(align=True), THICKNESS_RANGE
    button(row, icon="REMOVE", thickness=max(step.thickness - THICKNESS_STEP, low))
    button(row, f"Thickness {step.thickness:.0%}", thickness=1.0)
    button(row, icon="ADD", thickness=min(step.thickness + THICKNESS_STEP, high))
    row, count = column.row(align=True), step.adjustment.repeats or (grip.repeats if grip else 1)
    button(row, icon="REMOVE", repeats=max(count - 1, 1))
    button(row, f"Repeats {count}", repeats=0)
    button(row, icon="ADD", repeats=min(count + 1, MOST_REPEATS))
    row, flips = column.row(align=True), step.adjustment.flip
    for axis, name in enumerate("XYZ"):
        flipped = [each != (number == axis) for number, each in enumerate(flips)]
        button(row, f"Flip {name}", on_=flips[axis], flip=flipped)


def _is_held(grip: Grip | None, draft: Draft, index: int, step: Step) -> bool:
    """While the layout is being renewed, the buttons must not go from under the pointer."""
    if grip or not rows.laid or rows.layout_for(draft):
        return bool(grip and grip.step == index)
    before = rows.grip_for(rows.laid.draft)
    return bool(before and step.on and rows.laid.layout.steps[before.step].edit == step.edit)


def _draw_candidates(
    layout: UILayout, context: Context, draft: Draft, steps: tuple[Step, ...]
) -> None:
    found = list(enumerate(rows.candidates_for(draft)))
    if not found:
        _draw_wait(layout, "Trying parts")
    grid = layout.grid_flow(row_major=True, columns=PICTURES_ACROSS, even_columns=True)
    sound = [each for each in found if not each[1].refusal]
    for number, candidate in sound:
        cell = grid.column(align=True)
        cell.template_icon(rows.icons[number], scale=PICTURE_ROWS)
        name = draft.lenders[candidate.steps[0].exemplar].handle.name if candidate.steps else "Own"
        _draw_use(cell, context, number, name, _is_chosen(candidate, steps))
    for _ in range(PICTURES_ACROSS - len(sound)):
        grid.column().label()
    for number, candidate in found[len(sound) :]:
        row = layout.row()
        row.template_icon(rows.icons[number], scale=PICTURE_ROWS - 1)
        column = row.column(align=True)
        paragraph(column, context, str(candidate.refusal), "NONE", indent=20 * PICTURE_ROWS)
        _draw_use(column, context, number, "Use Anyway", _is_chosen(candidate, steps))


def _draw_use(layout: UILayout, context: Context, number: int, text: str, is_chosen: bool) -> None:
    row = layout.row(align=True)
    row.operator(USE, text=text, depress=is_chosen, translate=False).candidate = number
    if _has_room(context):
        whole = row.operator(USE, text="", icon="HOME")
        whole.candidate, whole.room = number, True


def _is_chosen(candidate: Candidate, steps: tuple[Step, ...]) -> bool:
    made = [each for each in steps if each.on]
    if not candidate.steps:
        return not any(rows.aspect in (each.aspect, *each.aspects) for each in made)
    return any(each.edit == candidate.steps[0].edit for each in made)


def _draw_wait(layout: UILayout, text: str) -> None:
    layout.progress(factor=BenchJob.quiet.status.done if BenchJob.quiet else 0, text=text)
