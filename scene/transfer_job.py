"""One run of Transfer Style."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Context

from ..algorithm import Alternative, InputError, Mesh, Settings
from ..algorithm.pipeline.wire import Failure, Status, TransferRequest
from . import presets, results
from .datablocks import by_uid
from .exemplar_job import ExemplarJob
from .job import WAITING, Notice, Steps
from .materials import MaterialWriter
from .meshes import placement, read_again, without_translation
from .selection import targets_of
from .wording import counted


class TransferJob(ExemplarJob):
    title = "Transfer Style"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scene_uid = context.scene.session_uid
        alternatives = context.scene.shape_style.alternatives
        self._settings = Settings(alternatives, presets.for_worker(self._preset))
        self._targets = [(each.session_uid, each.name) for each in targets_of(context)]
        self._behind = 0
        self._finished: list[tuple[int, list[Alternative]]] = []

    def finish(self, context: Context) -> str | None:
        """Adds the results and shows the best of each."""
        scene = by_uid(bpy.data.scenes, self._scene_uid)
        if scene is None:
            return None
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
        return f"Restyled {counted(count, 'model')}" if count else None

    def _run(self) -> Steps[None]:
        exemplar = self._read_exemplar()
        for uid, name in self._targets:
            if failure := (yield from self._restyle(exemplar, uid, name)):
                self._stop_at_culprit(failure)
                self._refuse(f"{name}: {failure.message}")
            self._behind += 1
            yield WAITING

    def _restyle(self, exemplar: Mesh, uid: int, name: str) -> Steps[Failure | None]:
        try:
            request = TransferRequest(exemplar, read_again(uid, self._materials), self._settings)
        except InputError as error:
            return Failure(str(error))
        to_local = np.linalg.inv(without_translation(placement(by_uid(bpy.data.objects, uid))))
        reply = yield from self._ask(request)
        if isinstance(reply, Failure):
            return reply
        local = [replace(one, mesh=one.mesh.transformed(to_local)) for one in reply.alternatives]
        if local:
            self._finished.append((uid, local))
        else:
            self.notices.append(Notice(f"{name} is unchanged: {reply.reason}", is_error=False))
        return None

    def _advance(self, status: Status) -> None:
        total = len(self._targets)
        count = f" ({self._behind + 1}/{total})" if total > 1 else ""
        self.status = Status(status.stage + count, (self._behind + status.done) / total)
