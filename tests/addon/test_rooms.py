"""Many targets at once."""

import time

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style


def duplicate(model, name, **placement):
    twin = model.copy()
    twin.name = name
    for key, value in placement.items():
        setattr(twin, key, value)
    bpy.context.scene.collection.objects.link(twin)
    return twin


def test_linked_duplicates_are_computed_once_and_stay_linked(echo, cube, select):
    first = cube("Stool")
    twins = [
        duplicate(first, "Turned", location=(3, 1, 0), rotation_euler=(0, 0, 2)),
        duplicate(first, "Mirrored", location=(6, 0, 0), scale=(-1.1, 1, 0.9)),
    ]
    places = {each.name: each.matrix_basis.copy() for each in (first, *twins)}
    select(first, *twins, cube("Chair"))
    original, name = first.data, first.data.name
    operators.transfer()
    assert len(echo.requests) == 1
    operators.show_alternative(rank=2)
    operators.keep()
    kept = [bpy.data.objects[name] for name in places]
    assert {each.name: each.matrix_basis for each in kept} == places
    (shared,) = {each.data for each in kept}
    assert shared != original and shared.name == name
    operators.restore()
    assert {each.data for each in kept} == {original} and original.name == name


def test_duplicates_that_differ_in_modifiers_or_overrides_are_not_shared(echo, cube, select):
    first = cube("Stool")
    longer, lying = duplicate(first, "Longer"), duplicate(first, "Lying")
    longer.modifiers.new("Array", "ARRAY")
    lying.shape_style_model.up = "+X"
    select(first, longer, lying, cube("Chair"))
    operators.transfer()
    assert len(echo.requests) == 3


def test_each_role_is_set_by_the_largest_piece_that_has_it(addon, echo, cube, select):
    algorithm = addon("algorithm")
    leg, back, other_back = (
        algorithm.Motif(*m) for m in (("leg", 1, 0.1), ("back", 2, 0.1), ("back", 3, 0.1))
    )
    pieces = [cube(f"Size {size}", size=size) for size in (1, 4, 2, 3)]
    mesh = addon("scene.models.reading").read_model(pieces[0]).mesh
    for motifs in ((leg,), (leg, back), (leg, other_back), (leg, back), (leg, back)):
        echo.replies.append(
            algorithm.Transfer((algorithm.Alternative(mesh, 0.5, (), motifs=motifs),))
        )
    select(*pieces, cube("Chair"))
    operators.transfer()
    asked = [(2 * each.target.bounds.max(), each.settings.motifs) for each in echo.requests]
    assert asked[:3] == [(4, ()), (3, (leg,)), (2, (leg,))]
    assert sorted(asked[3:], key=lambda each: each[0]) == [(1, (leg,)), (2, (leg, back))]


def test_results_appear_as_they_finish_and_survive_a_cancel(addon, echo, cube, select):
    select(cube("Table", size=3), cube("Stool"), cube("Chair"))
    job, answer = addon("scene.jobs.transfer").TransferJob(bpy.context), echo.poll
    echo.poll = lambda: answer() if len(echo.requests) == 1 else None
    while not job.step():
        pass
    assert not job.done and "Table Original" in bpy.data.objects
    job.cancel()
    assert job.finish(bpy.context) == "Restyled 1 model" and bpy.data.objects["Stool"].visible_get()


def test_results_wait_for_object_mode(addon, echo, cube, select):
    select(cube("Table"), cube("Chair"))
    job = addon("scene.jobs.transfer").TransferJob(bpy.context)
    bpy.ops.object.mode_set(mode="EDIT")
    while not job.step():
        pass
    assert not bpy.context.scene.shape_style.results and "Object Mode" in job.status.stage
    bpy.ops.object.mode_set(mode="OBJECT")
    while not job.done:
        job.step()
    assert job.finish(bpy.context) == "Restyled 1 model"


@pytest.fixture
def started(addon, monkeypatch):
    """The workers' processes."""
    worker, processes = addon("scene.jobs.client").Worker, []
    launch = worker._launch
    monkeypatch.setattr(worker, "_launch", lambda *a: processes.append(launch(*a)) or processes[-1])
    return processes


def test_any_number_of_cores_gives_the_same_room(addon, furniture, select, monkeypatch, started):
    client = addon("scene.jobs.client")
    tables = [furniture(f"Table {n}", style=0, width=0.6 + 0.2 * n) for n in range(3)]
    select(*tables, furniture("Exemplar", style=2))
    bpy.context.scene.shape_style.alternatives = 1
    client.worker.stop()
    rooms = []
    for cores in (2, 1):
        monkeypatch.setattr(addon("algorithm.worker.pool"), "core_count", lambda cores=cores: cores)
        operators.transfer()
        rooms.append(np.concatenate([[v.co for v in each.data.vertices] for each in tables]))
        operators.discard(all=True)
    assert np.array_equal(*rooms)
    assert [each for each in started if each.poll() is None] == [client.worker.process]
    assert len(started) == 2


@pytest.mark.parametrize("victim", [0, 1])
def test_a_killed_worker_costs_one_piece_and_one_message(
    addon, furniture, select, monkeypatch, started, victim
):
    monkeypatch.setattr(addon("algorithm.worker.pool"), "core_count", lambda: 2)
    tables = [furniture(f"Table {n}", style=0, width=0.8 - 0.2 * n) for n in range(2)]
    select(*tables, furniture("Exemplar", style=2))
    bpy.context.scene.shape_style.alternatives = 1
    addon("scene.jobs.client").worker.stop()
    job = addon("scene.jobs.transfer").TransferJob(bpy.context)
    while not job.step():
        pass
    started[victim].kill()
    while not job.done:
        time.sleep(0.01)
        job.step()
    (notice,) = job.notices
    assert notice.is_error and f"Table {victim}: the worker process stopped" in notice.text
    assert job.finish(bpy.context) == "Restyled 1 model"
    assert bpy.context.scene.shape_style.results[0].original == tables[1 - victim]
