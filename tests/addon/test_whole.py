"""Each operator happens whole or not at all, whichever of its steps fails."""

import sys
from functools import wraps
from itertools import count

import bpy
import pytest

operators = bpy.ops.shape_style
ACTIONS = {
    "transfer": ([], operators.transfer),
    "transfer again": ([operators.transfer], operators.transfer),
    "show": ([operators.transfer], lambda: operators.show_alternative(rank=2)),
    "side by side": ([operators.transfer], operators.side_by_side),
    "keep": ([operators.transfer] * 2, lambda: operators.keep(result=0, rank=2)),
    "restore": ([operators.transfer, operators.keep] * 2, lambda: operators.restore(result=0)),
    "discard": ([operators.transfer], operators.discard),
    "discard a row": ([operators.transfer, operators.side_by_side], operators.discard),
    "delete original": ([operators.transfer, operators.keep], operators.delete_original),
    "add sliders": ([], operators.add_sliders),
    "add sliders to an alternative": ([operators.transfer], operators.add_sliders),
}
STEPS = {
    "scene.results.transaction.Changes": (
        *("set", "set_custom", "add", "link", "unlink", "remap", "made", "delete", "at_end"),
    ),
    "scene.datablocks.Scratch": ("add", "object", "mesh"),
}


@pytest.fixture
def fault(addon, monkeypatch):
    """Raises after the change that `fault.step` counts to. A line that repeats counts once
    for each line that leads to it."""

    class Fault:
        step, seen = 0, set()

    def failing(method):
        @wraps(method)
        def step(self, *arguments, **values):
            outcome = method(self, *arguments, **values)
            caller = sys._getframe(1)
            Fault.seen.add((caller.f_code, caller.f_lineno, caller.f_back.f_lineno))
            if len(Fault.seen) == Fault.step:
                Fault.step = 0
                raise MemoryError("a planted fault")
            return outcome

        return step

    for path, names in STEPS.items():
        module, _, name = path.rpartition(".")
        owner = getattr(addon(module), name)
        for each in names:
            monkeypatch.setattr(owner, each, failing(getattr(owner, each)))
    return Fault


@pytest.mark.parametrize("name", ACTIONS)
def test_a_fault_at_any_step_changes_nothing(reshape, cube, select, see, fault, name):
    settings = bpy.context.scene.shape_style
    settings.output, settings.alternatives = "PARTS", 2
    table, sign = cube("Table"), see.text("Sign")
    table.modifiers.new("Array", "ARRAY")
    table.shape_key_add()
    table.shape_style_model.grouping = "ONE"
    sign.parent, sign["my price"] = table, 3
    sign.asset_mark()
    sign.keyframe_insert("location")
    sign.constraints.new("TRACK_TO").target = see.empty("Sun", location=(0, 9, 9))
    see.empty("Lamp", table, parent_type="VERTEX", parent_vertices=(5, 6, 7))
    select(table, cube("Chair", location=(-9, 0, 0)))
    before_it, action = ACTIONS[name]
    for each in before_it:
        each()
    if "sliders" in name:
        select(table)  # Each model is a transaction of its own.
    before = see.file_state()
    for step in count(1):
        fault.step, fault.seen = step, set()
        try:
            action()
        except RuntimeError as error:
            assert "a planted fault" in str(error)
            assert see.file_state() == before and not see.orphans(), f"step {step}"
        else:
            break
    assert fault.step == step > 3 and see.file_state() != before


def test_keep_all_keeps_none_if_one_cannot_be_kept(reshape, cube, select, see):
    select(cube("Table"), cube("Desk"), cube("Chair"))
    operators.transfer()
    operators.discard(result=1, rank=2)
    before = see.file_state()
    with pytest.raises(RuntimeError, match="has no alternative 2"):
        operators.keep(all=True, rank=2)
    assert see.file_state() == before


def test_a_cancel_at_any_moment_leaves_all_of_a_result_or_nothing(
    addon, reshape, cube, select, see, monkeypatch
):
    monkeypatch.setattr(addon("scene.jobs.job"), "STEP_SECONDS", -1)
    bpy.context.scene.shape_style.alternatives = 2
    select(cube("Table"), cube("Chair"))
    before = see.file_state()
    for steps in count(1):
        job = addon("scene.jobs.transfer").TransferJob(bpy.context)
        for _ in range(steps):
            job.step()
        job.cancel()
        if job.finish(bpy.context):
            break
        assert see.file_state() == before and not see.orphans()
    assert steps > 10 and len(bpy.context.scene.shape_style.results[0].alternatives) == 2
