"""One run of Transfer Style."""

import bpy
from bpy.types import Context

from ..algorithm import Alternative, InputError, Mesh
from ..algorithm.pipeline.wire import Failure, Status, TransferRequest
from .building import add_alternatives
from .datablocks import by_uid
from .exemplar_job import ExemplarJob
from .job import WAITING, Notice, Steps
from .models import Model, read_again
from .selection import targets_of
from .settings import settings_of
from .wording import counted


class TransferJob(ExemplarJob):
    title = "Transfer Style"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scene_uid = context.scene.session_uid
        self._settings = settings_of(context.scene)
        self._targets = [(each.session_uid, each.name) for each in targets_of(context)]
        self._behind = 0
        self._finished: list[tuple[Model, tuple[Alternative, ...]]] = []

    def finish(self, context: Context) -> str | None:
        """Adds the results and shows the best of each."""
        scene = by_uid(bpy.data.scenes, self._scene_uid)
        if scene is None:
            return None
        count = 0
        for model, alternatives in reversed(self._finished):  # The panel lists the last first.
            if model.objects():
                add_alternatives(scene, model, self._exemplar_name, alternatives)
                count += 1
        return f"Restyled {counted(count, 'model')}" if count else None

    def _run(self) -> Steps[None]:
        exemplar = self._read_exemplar().mesh
        for uid, name in self._targets:
            if failure := (yield from self._restyle(exemplar, uid, name)):
                self._stop_at_culprit(failure)
                self._refuse(f"{name}: {failure.message}")
            self._behind += 1
            yield WAITING

    def _restyle(self, exemplar: Mesh, uid: int, name: str) -> Steps[Failure | None]:
        try:
            model = read_again(uid, self._materials)
        except InputError as error:
            return Failure(str(error))
        reply = yield from self._ask(TransferRequest(exemplar, model.mesh, self._settings))
        if isinstance(reply, Failure):
            return reply
        if reply.alternatives:
            self._finished.append((model, reply.alternatives))
        else:
            self.notices.append(Notice(f"{name} is unchanged: {reply.reason}", is_error=False))
        return None

    def _advance(self, status: Status) -> None:
        total = len(self._targets)
        count = f" ({self._behind + 1}/{total})" if total > 1 else ""
        self.status = Status(status.stage + count, (self._behind + status.done) / total)
