"""Reading the exemplar's finishes, for the panel to show."""

from bpy.types import Context

from ...algorithm import InputError, Swatch
from ..finishes import swatches
from .exemplar import ExemplarJob
from .job import Steps


class FinishesJob(ExemplarJob):
    title = "Read Finishes"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._found: tuple[Swatch, ...] = ()

    def finish(self, context: Context) -> str | None:
        if not self._found:
            return None
        swatches.show(self._exemplar_uid, self._found)
        own = ", ".join(each.name for each in self._found if not each.quiet)
        return f"{self._exemplar_name} has these finishes: {own}"

    def _run(self) -> Steps[None]:
        self._found = yield from self._reading_finishes((yield from self._marked_exemplar()))
        if not self._found:
            raise InputError(f"{self._exemplar_name} has no finish to give: it is glass, or banned")
