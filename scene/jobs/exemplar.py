"""What the jobs that work from an exemplar and a preset share."""

from bpy.types import Context

from ...algorithm import InputError, Overrides
from ...algorithm.worker.messages import Failure
from .. import presets
from ..convert.materials import MaterialReader
from ..models.reading import Model, reading_again
from ..models.selection import exemplar_of
from ..settings import overrides_of
from .job import Job, Steps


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

    def _reading_exemplar(self) -> Steps[Model]:
        try:
            return (yield from reading_again(self._exemplar_uid, self._materials))
        except InputError as error:
            raise InputError(f"{self._exemplar_name}: {error}") from error

    def _stop_at_culprit(self, failure: Failure) -> None:
        if failure.culprit == "exemplar":
            raise InputError(f"{self._exemplar_name}: {failure.message}")
        if failure.culprit == "preset":
            raise InputError(f"{presets.label(self._preset)}: {failure.message}")
        if failure.culprit:
            raise InputError(failure.message[:1].upper() + failure.message[1:])
