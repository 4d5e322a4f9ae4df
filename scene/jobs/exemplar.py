"""What the jobs that work from an exemplar and a preset share."""

import bpy
from bpy.types import Context

from ...algorithm import InputError, Overrides, Swatch
from ...algorithm.pipeline.workbench.requests import FinishesRequest, MarkedModel
from ...algorithm.worker.messages import Failure
from .. import presets
from ..convert.materials import MaterialReader
from ..models.reading import Capture, Model, reading_again
from ..models.selection import exemplar_of
from ..models.targets import marks_for
from ..settings import overrides_of
from .job import Job, Notice, Steps


class ExemplarJob(Job):
    def __init__(self, context: Context) -> None:
        super().__init__()
        exemplar = exemplar_of(context)
        assert exemplar, "the operator's poll checks the selection"
        self._exemplar_uid: int = exemplar.session_uid
        self._exemplar_name: str = exemplar.name
        self._preset: str = context.scene.shape_style.preset_id
        try:
            self._overrides: Overrides = overrides_of(exemplar, context.scene)
        except InputError as error:
            raise InputError(f"{exemplar.name}: {error}") from error
        self._materials = MaterialReader()
        self._exemplars: list[Model] = []

    def _reading_exemplar(self) -> Steps[Model]:
        try:
            return (yield from reading_again(self._exemplar_uid, self._materials))
        except InputError as error:
            raise InputError(f"{self._exemplar_name}: {error}") from error

    def _marked_exemplar(self) -> Steps[MarkedModel]:
        return self._marked((yield from self._reading_exemplar()), self._overrides)

    def _marked(self, exemplar: Model, overrides: Overrides | None = None) -> MarkedModel:
        """It is the next of `_exemplars`."""
        self._exemplars.append(exemplar)
        self._mention_left_out(exemplar)
        try:
            if exemplar.root is None:
                raise InputError("the model has been deleted")
            marks = marks_for(exemplar.root)
            overrides = overrides or overrides_of(exemplar.root, bpy.context.scene)
        except InputError as error:
            raise InputError(f"{exemplar.name}: {error}") from error
        return MarkedModel(exemplar.name, exemplar.mesh, overrides, marks)

    def _reading_finishes(self, exemplar: MarkedModel) -> Steps[tuple[Swatch, ...]]:
        reply = yield from self._ask(FinishesRequest(exemplar))
        if isinstance(reply, Failure):
            raise InputError(reply.message)
        return tuple(reply)

    def _mention_left_out(self, model: Capture) -> None:
        if model.left_out:
            names = ", ".join(dict.fromkeys(model.left_out))
            text = f"{model.name}: left out as LODs or collision hulls: {names}"
            self.notices.append(Notice(text, is_error=False))

    def _stop_at_culprit(self, failure: Failure) -> None:
        if failure.culprit == "exemplar":
            raise InputError(f"{self._exemplar_name}: {failure.message}")
        if failure.culprit == "preset":
            raise InputError(f"{presets.label(self._preset)}: {failure.message}")
        if failure.culprit == "mix":
            raise InputError(failure.message)
        if failure.culprit:
            raise InputError(failure.message[:1].upper() + failure.message[1:])
