"""The worker process, its client and their messages."""

import time
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from shape_style.algorithm import InputError, Material, Mesh, Settings
from shape_style.algorithm.pipeline.slider_results import SliderSettings, SlidersRequest
from shape_style.algorithm.pipeline.workbench.marks import Marks
from shape_style.algorithm.pipeline.workbench.requests import MarkedModel, Order, StepRequest
from shape_style.algorithm.worker import __main__ as worker
from shape_style.algorithm.worker import mailbox, shape_cache
from shape_style.algorithm.worker.client import Worker
from shape_style.algorithm.worker.mailbox import Mailbox
from shape_style.algorithm.worker.messages import (
    Failure,
    LearnRequest,
    Status,
    TransferRequest,
    Wanted,
    digest,
)
from shape_style.algorithm.worker.server import failure_of

EMPTY = Mesh.from_faces(np.zeros((0, 3)), [])


def random_mesh(seed):
    random = np.random.default_rng(seed)
    material = Material("Eiche ☃", tuple(random.random(4, "f4")), texture=random.random((2, 3, 3)))
    return replace(
        Mesh.from_faces(random.random((5, 3)), [[0, 1, 2], [1, 2, 3, 4]], material),
        # Names that the format also uses, out of alphabetical order.
        uvs={name: random.random((7, 2)) for name in ("type", "array", "mapping", "fields")},
        colors={f"../{number}": random.random((7, 4)) for number in range(12)},
    )


@pytest.fixture
def client():
    started = Worker()
    yield started
    started.stop()


def final_reply(client):
    while (reply := client.poll()) is None or isinstance(reply, Status):
        time.sleep(0.01)
    return reply


def test_messages_arrive_whole_and_in_order(tmp_path):
    sender, receiver = Mailbox(tmp_path, "box"), Mailbox(tmp_path, "box")
    meshes = [random_mesh(seed) for seed in range(12)]
    for mesh in meshes:
        sender.send(TransferRequest(mesh, EMPTY, Settings(5)))
    for mesh in meshes:
        request = receiver.receive()
        assert request.settings == Settings(5)
        assert list(request.exemplar.uvs) == list(mesh.uvs)
        assert np.array_equal(request.exemplar.colors["../11"], mesh.colors["../11"])
        assert request.exemplar.materials[0].color == mesh.materials[0].color
        assert digest(request.exemplar) == digest(mesh)
    assert receiver.receive() is None and not list(tmp_path.iterdir())


def test_a_long_message_is_read_a_little_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(mailbox, "BYTES_AT_ONCE", 1000)
    grid = np.arange(6000.0).reshape(10, 20, 30)
    arrays = grid, grid.T, grid[::2, 3], grid > 7, np.array(3), grid[:0]
    Mailbox(tmp_path, "box").send(arrays)
    receiver, turns = Mailbox(tmp_path, "box"), 1
    while (received := receiver.receive()) is None:
        turns += 1
    assert turns > 2 * grid.nbytes / 1200 and not list(tmp_path.iterdir())
    assert digest(received) == digest(arrays) and all(each.flags.writeable for each in received)


def test_a_long_reply_outlives_its_worker(client, monkeypatch):
    monkeypatch.setattr(mailbox, "BYTES_AT_ONCE", 50)
    client.submit(TransferRequest(EMPTY, EMPTY, Settings()))
    while not Path(client.process.args[-1], "reply.1.sent").exists():
        time.sleep(0.01)
    client.process.kill()
    client.process.wait()
    assert final_reply(client) == Failure("the model has no faces", "exemplar")


@pytest.mark.parametrize("at_once", [mailbox.BYTES_AT_ONCE, 150])
def test_messages_survive_a_program_that_holds_their_files(tmp_path, monkeypatch, at_once):
    """As on Windows, where a held file cannot be renamed or deleted, and may not be readable."""
    monkeypatch.setattr(mailbox, "BYTES_AT_ONCE", at_once)
    random = np.random.default_rng(0)

    def often_refused(method):
        def attempt(path, *arguments, **options):
            if path.is_file() and random.random() < 0.6:
                raise PermissionError(13, "It is being used by another process")
            return method(path, *arguments, **options)

        return attempt

    for name in ("open", "rename", "replace", "unlink"):
        monkeypatch.setattr(Path, name, often_refused(getattr(Path, name)))
    sender, receiver = Mailbox(tmp_path, "box"), Mailbox(tmp_path, "box")
    for number in range(50):
        sender.send(Wanted(number))
    received = [each.place for each in (receiver.receive() for _ in range(900)) if each]
    assert received == list(range(50))
    assert len(list(tmp_path.iterdir())) < 10


def test_messages_survive_open_handles(tmp_path):
    sender, receiver = Mailbox(tmp_path, "box"), Mailbox(tmp_path, "box")
    sender.send(Wanted(1))
    with ExitStack() as scanner:
        for path in tmp_path.iterdir():
            scanner.enter_context(path.open("rb"))
        assert (receiver.receive(), receiver.receive()) == (Wanted(1), None)
    sender.send(Wanted(2))
    assert receiver.receive() == Wanted(2) and not list(tmp_path.iterdir())


def test_a_message_that_stays_unreadable_is_an_error(tmp_path, monkeypatch):
    Mailbox(tmp_path, "box").send(Wanted(1))
    monkeypatch.setattr(mailbox, "PATIENCE_SECONDS", -1)
    monkeypatch.setattr(Path, "open", Mock(side_effect=PermissionError))
    with pytest.raises(PermissionError):
        Mailbox(tmp_path, "box").receive()


@pytest.mark.parametrize(
    ("library", "code", "cause"),
    [
        ("numpy", "raise OSError('wrong CPU')", "OSError: wrong CPU"),
        ("embreex", "import _rtcore", "ModuleNotFoundError: No module named '_rtcore'"),
        (
            "scipy",
            "try: open('libblas')\nexcept OSError: raise ImportError('Read\\nthis\\npage')",
            "FileNotFoundError: [Errno 2] No such file or directory: 'libblas'",
        ),
    ],
)
def test_a_worker_names_the_library_that_it_cannot_load(
    client, tmp_path, monkeypatch, capfd, library, code, cause
):
    (tmp_path / f"{library}.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    client.submit(TransferRequest(EMPTY, EMPTY, Settings()))
    message = f"the library {library} cannot be loaded ({cause})"
    assert final_reply(client) == Failure(message, "computer")
    assert capfd.readouterr().err == ""


def test_a_library_that_is_missing_in_the_middle_of_a_request_is_named():
    with pytest.raises(ImportError) as raised:
        import_module("absent_library.inner")
    assert failure_of(raised.value).message.startswith("the library absent_library cannot be")


def test_any_change_changes_the_digest():
    mesh = random_mesh(0)
    variants = [
        mesh,
        replace(mesh, vertices=mesh.vertices + 1e-9),
        replace(mesh, face_sizes=mesh.face_sizes[::-1]),
        replace(mesh, materials=(replace(mesh.materials[0], key="7"),)),
        replace(mesh, uvs={}),
    ]
    assert len(set(map(digest, variants))) == len(variants)


@pytest.mark.parametrize("limit", [{"max_shapes": 3}, {"max_triangles": 9}])
def test_the_cache_drops_the_least_recently_used(monkeypatch, limit):
    monkeypatch.setattr(shape_cache, "analyze", lambda mesh, overrides: object())
    cache = worker.ShapeCache(**limit)
    first, second, _, again, _ = (cache.shape(random_mesh(seed)) for seed in (0, 1, 2, 0, 3))
    assert first is again is cache.shape(random_mesh(0))
    assert cache.shape(random_mesh(1)) is not second


@pytest.mark.parametrize(
    ("error", "message"),
    [(InputError("too flat"), "too flat"), (KeyError(3), "internal error, KeyError: 3")],
)
def test_a_fault_in_the_target_is_not_blamed_on_the_exemplar(monkeypatch, error, message):
    def analyze(mesh, overrides):
        if mesh is request.target:
            raise error
        return mesh

    monkeypatch.setattr(shape_cache, "analyze", analyze)
    request = TransferRequest(random_mesh(0), random_mesh(1), Settings())
    with pytest.raises(type(error)):
        worker.answer(request, worker.ShapeCache(), SimpleNamespace(send=[].append))
    reply = failure_of(error)
    assert reply.message.startswith(message) and reply.culprit is None


@pytest.mark.parametrize("culprit", [None, "exemplar"])
def test_too_many_parts_are_refused_before_any_analysis(monkeypatch, culprit):
    monkeypatch.setattr(shape_cache, "analyze", Mock(side_effect=AssertionError))
    corners = np.arange(3 * 20_001).reshape(-1, 3)
    heap = Mesh.from_faces(np.random.default_rng(0).random((corners.size, 3)), corners.tolist())
    models = (heap, random_mesh(0)) if culprit else (random_mesh(0), heap)
    request = TransferRequest(*models, Settings())
    reply = worker.answer(request, worker.ShapeCache(), SimpleNamespace(send=[].append))
    assert "loose parts" in reply.message and reply.culprit == culprit


def test_the_workbench_and_matching_refuse_a_target_before_any_analysis(monkeypatch):
    monkeypatch.setattr(shape_cache, "analyze", Mock(side_effect=AssertionError))
    models = [MarkedModel("Model", each, None, Marks()) for each in (random_mesh(0), EMPTY)]
    matching = SlidersRequest(EMPTY, SliderSettings(), random_mesh(0), SliderSettings())
    for request in (StepRequest(models[:1], models[1], Settings(), (), Order("compare")), matching):
        with pytest.raises(InputError, match="no faces"):
            worker.answer(request, worker.ShapeCache(), SimpleNamespace(send=[].append))


def test_one_process_serves_many_requests_and_ends_with_its_client(client):
    replies, processes = [], set()
    for _ in range(2):
        client.submit(TransferRequest(EMPTY, EMPTY, Settings()))
        replies.append(final_reply(client))
        processes.add(client.process)
    assert replies == [Failure("the model has no faces", "exemplar")] * 2
    (process,) = processes
    process.stdin.close()  # As the system does when Blender crashes.
    assert process.wait(timeout=60) == 0
    assert not Path(process.args[-1]).exists()


def test_a_worker_that_died_while_idle_is_replaced_in_silence(client):
    request = TransferRequest(EMPTY, EMPTY, Settings())
    client.submit(request)
    expected = final_reply(client)
    client.process.kill()
    client.process.wait()
    client.submit(request)
    assert final_reply(client) == expected


def test_skipped_models_keep_their_names_whichever_side_finds_the_fault(client):
    names = ("Unread", "Empty", "Also empty")
    client.submit(
        LearnRequest(tuple((title, title + n) for title in "AB" for n in names), "", "", ())
    )
    skips = {}
    while not isinstance(reply := final_reply(client), Failure):
        if isinstance(reply, Wanted):
            client.submit(EMPTY if reply.place % 3 else Failure("it is gone"))
        else:
            skips[reply.name] = reply.reason
    reasons = ("it is gone", "the model has no faces", "the model has no faces")
    assert skips == {t + n: why for t in "AB" for n, why in zip(names, reasons, strict=True)}
    assert "at least 2 sets" in reply.message
