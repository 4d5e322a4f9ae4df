"""One run of Transfer Style, advanced in short steps so that the interface stays alive."""

from dataclasses import dataclass, replace
from typing import ClassVar

import bpy
import numpy as np
from bpy.types import Context, Object

from ..algorithm import Alternative, InputError, Mesh, Settings, Transfer
from ..algorithm.pipeline.wire import Failure, Request, Status
from . import results
from .client import worker
from .datablocks import by_uid
from .materials import MaterialReader, MaterialWriter
from .meshes import placement, read_object, without_translation
from .selection import exemplar_of, targets_of


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool


class Job:
    """Changes nothing in the scene until `finish`, and holds none of Blender's data."""

    running: ClassVar["Job | None"] = None
    """The job that the interface is waiting for."""

    def __init__(self, context: Context) -> None:
        exemplar = exemplar_of(context)
        assert exemplar, "the operator's poll checks the selection"
        self.status = Status("Starting", 0.0)
        self.notices: list[Notice] = []
        self.cancelled = False
        self._scene_uid = context.scene.session_uid
        self._settings = Settings(context.scene.shape_style.alternatives)
        self._materials = MaterialReader()
        self._exemplar_name: str = exemplar.name
        self._queue = [(each.session_uid, each.name) for each in targets_of(context)]
        self._target_count = len(self._queue)
        self._to_local: np.ndarray | None = None  # Set while the worker has the queue's first.
        self._finished: list[tuple[int, list[Alternative]]] = []
        try:
            self._exemplar = self._read(exemplar, context)
        except InputError as error:
            self._fail(Failure(str(error), in_exemplar=True))

    @property
    def done(self) -> bool:
        return not self._queue

    def step(self, context: Context) -> None:
        """Sends the next target or takes in the worker's news, without waiting for it."""
        if self._queue and self._to_local is None:
            self._submit(context)
        while self._to_local is not None and (reply := worker.poll()):
            if isinstance(reply, Status):
                self._advance(reply)
            elif isinstance(reply, Failure):
                self._fail(reply)
            else:
                self._accept(reply, self._to_local)

    def cancel(self) -> None:
        self.cancelled = True
        if self._to_local is not None:
            worker.stop()
        self._queue, self._finished, self._to_local = [], [], None

    def finish(self, context: Context) -> int:
        """Adds the results and shows the best of each. Returns how many targets got one."""
        scene = by_uid(bpy.data.scenes, self._scene_uid)
        if scene is None:
            return 0
        view_layer = context.view_layer if scene == context.scene else scene.view_layers[0]
        view_layer.update()  # A target may just have moved.
        materials = MaterialWriter()
        count = 0
        for uid, alternatives in reversed(self._finished):  # The panel lists the last first.
            if target := by_uid(scene.objects, uid):
                name = self._exemplar_name
                result = results.add_result(scene, target, name, alternatives, materials)
                results.show(scene, view_layer, result, rank=1)
                count += 1
        return count

    def _read(self, model: Object, context: Context) -> Mesh:
        return read_object(model, context.evaluated_depsgraph_get(), self._materials)

    def _submit(self, context: Context) -> None:
        target = by_uid(context.scene.objects, self._queue[0][0])
        try:
            if target is None:
                raise InputError("the model is no longer in the scene")
            worker.submit(Request(self._exemplar, self._read(target, context), self._settings))
        except (InputError, OSError) as error:
            self._fail(Failure(str(error)))
        else:
            self._to_local = np.linalg.inv(without_translation(placement(target)))

    def _advance(self, status: Status) -> None:
        before = self._target_count - len(self._queue)
        count = f" ({before + 1}/{self._target_count})" if self._target_count > 1 else ""
        self.status = Status(status.stage + count, (before + status.done) / self._target_count)

    def _accept(self, transfer: Transfer, to_local: np.ndarray) -> None:
        uid, name = self._next()
        local = [replace(one, mesh=one.mesh.transformed(to_local)) for one in transfer.alternatives]
        if local:
            self._finished.append((uid, local))
        else:
            self.notices.append(Notice(f"{name} is unchanged: {transfer.reason}", is_error=False))

    def _fail(self, failure: Failure) -> None:
        _, name = self._next()
        if failure.in_exemplar:
            name = self._exemplar_name
            self._queue = []
        self.notices.append(Notice(f"{name}: {failure.message}", is_error=True))

    def _next(self) -> tuple[int, str]:
        self._to_local = None
        return self._queue.pop(0)
