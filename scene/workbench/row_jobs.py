"""The jobs that fill the rows, which run unasked."""

from dataclasses import replace
from typing import cast

import bpy
from bpy.types import Context

from ...algorithm import Candidate, Material
from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.workbench.requests import KEPT_TRIANGLES, Order
from ..convert.thumbnails import thumbnail
from ..jobs.job import BUSY, Steps
from .asking import BenchJob
from .bench import bench
from .history import Draft
from .rows import Laid, Shelf, rows
from .step_jobs import models_stamp

OWN = Material("Own", (0.45, 0.45, 0.45, 1.0))
BORROWED = Material("Borrowed", (0.6, 0.33, 0.13, 1.0))


def layout_stamp(context: Context, draft: Draft) -> object:
    """Raises `InputError`."""
    return models_stamp(context, draft), draft.steps


def shelf_stamp(context: Context, draft: Draft, aspect: str) -> object:
    """A row's candidates do not depend on which of them is chosen. Raises `InputError`."""
    others = [each.edit for each in draft.steps if each.shapes and each.aspect != aspect]
    return models_stamp(context, draft), aspect, others


class LayoutJob(BenchJob):
    title = "Step"

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._stamp = draft, layout_stamp(bpy.context, draft)

    def _work(self) -> Steps[None]:
        self._layout = yield from self._order(self._draft, Order("layout"))

    def _deliver(self, context: Context) -> str:
        upright = self._model_of(self._draft.target).upright
        rows.laid = Laid(self._draft, self._stamp, upright, self._layout)
        rows.follow_click(self._draft)
        bench.touch()
        return "Found its parts"


class ShelfJob(BenchJob):
    title = "Step"

    def __init__(self, draft: Draft, aspect: str) -> None:
        super().__init__()
        self._draft, self._aspect = draft, aspect
        self._stamp = shelf_stamp(bpy.context, draft, aspect)
        self._pictures: list[Floats] = []

    def _work(self) -> Steps[None]:
        offered = yield from self._order(self._draft, Order("candidates", aspect=self._aspect))
        self._candidates = offered.candidates
        for each in self._candidates:
            yield BUSY
            self._pictures.append(self._picture(each))

    def _picture(self, candidate: Candidate) -> Floats:
        """What has no shape of its own, such as a finish, is shown by the model that has it."""
        draft, steps = self._draft, candidate.steps
        if candidate.picture:
            return thumbnail(replace(candidate.picture, materials=(BORROWED if steps else OWN,)))
        source = draft.lenders[steps[0].exemplar].handle if steps else draft.target
        return thumbnail(self._model_of(source).mesh)

    def _deliver(self, context: Context) -> str:
        draft = self._draft
        shelf = Shelf(draft.target, draft.lenders, self._aspect, self._stamp, self._candidates)
        rows.stock(shelf, self._pictures)
        bench.touch()
        return f"Found {len(self._candidates) - 1} to choose from"


def ahead_stamp(context: Context, draft: Draft) -> object:
    """False once the open row's candidates are all built, or if they are too dense to keep."""
    result = context.scene.shape_style.results[draft.result]
    count = KEPT_TRIANGLES // max(result.alternatives[draft.rank - 1].triangles, 1) - 2
    others = [each for each in draft.steps if each.aspect != rows.aspect]
    basis = rows.shelf and rows.shelf.stamp, others
    done = rows.ahead[1] if rows.ahead and rows.ahead[0] == basis else 0
    return done < min(len(rows.candidates_for(draft)), count) and (basis, done + 1)


class AheadJob(BenchJob):
    """Has the worker build one candidate while the artist looks, so that a click waits for one
    at most."""

    title = "Step"

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._stamp = draft, cast(tuple, ahead_stamp(bpy.context, draft))
        steps = rows.candidates_for(draft)[self._stamp[1] - 1].steps
        self._asked = Order("prepare", steps, rows.aspect)

    def _work(self) -> Steps[None]:
        yield from self._order(self._draft, self._asked)

    def _deliver(self, context: Context) -> str:
        rows.ahead = self._stamp
        return "Built ahead"
