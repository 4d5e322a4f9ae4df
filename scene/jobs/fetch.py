"""Making a pick the target, after bringing it in from its file if need be."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from bpy.types import Context, Object

from ...algorithm import InputError
from ...algorithm.worker.messages import Failure, FileRequest, Status
from ..convert.meshes import MODEL_TYPES
from ..convert.transforms import world_box
from ..datablocks import by_uid, in_scene
from ..models.selection import exemplar_of
from ..properties import ShapeStylePick
from ..results.listing import contenders
from ..results.showing import show
from ..results.transaction import transaction
from .client import FileReader
from .job import Job, Notice, Steps

GAP = 0.25
"""Between the new model and its neighbor, as a share of the exemplar's size."""
OTHER_UNIT = 20
"""A model this many times larger or smaller than the exemplar was saved in another unit."""


class FetchJob(Job):
    title = "Use as Target"

    def __init__(self, context: Context, rank: int) -> None:
        super().__init__()
        picks = context.window_manager.shape_style_picks
        if not 1 <= rank <= len(picks):
            raise InputError(f"There is no pick {rank}")
        pick, self._rank = picks[rank - 1], rank
        self._name: str = pick.name
        self._request: FileRequest | None = None
        if pick.path and not in_scene(_object_of(pick), context.scene):
            member = (pick.member_type, pick.member_name) if pick.member_type else None
            self._request = FileRequest("object", pick.path, member)
        self._saved: tuple[TemporaryDirectory[str], str] | None = None

    def finish(self, context: Context) -> str | None:
        if self.notices:
            return None
        pick = context.window_manager.shape_style_picks[self._rank - 1]
        exemplar = by_uid(context.view_layer.objects, pick.exemplar_uid) or exemplar_of(context)
        model = self._append(context, pick, exemplar) if self._saved else _object_of(pick)
        if model is None:
            self._refuse(f"{self._name} has been deleted")
            return None
        _make_target(context, model, exemplar)
        return f"{model.name} is the target. Now click Transfer Style"

    def _run(self) -> Steps[None]:
        if self._request is None:
            return
        self.status = Status(f"Importing {self._name}", 0.3)
        reader = FileReader()
        try:
            reply = yield from self._ask(self._request, reader)
            if isinstance(reply, Failure):
                raise InputError(f"{self._name}: {reply.message}")
            folder = TemporaryDirectory(prefix="shape_style_")  # The reader's goes with it.
            shutil.move(reply[0], Path(folder.name, "model.blend"))
            self._saved = folder, reply[1]
        finally:
            reader.stop()

    def _append(self, context: Context, pick: ShapeStylePick, exemplar: Object | None) -> Object:
        assert self._saved
        folder, name = self._saved
        known = set(bpy.data.libraries)
        with (
            folder,
            bpy.data.libraries.load(str(Path(folder.name, "model.blend"))) as (_, appended),
        ):
            appended.objects = [name]
        bpy.data.batch_remove([lib for lib in set(bpy.data.libraries) - known if not lib.users_id])
        (model,) = appended.objects
        model.name = model.data.name = pick.member_name or Path(pick.path).stem
        pick.object_uid = model.session_uid
        context.scene.collection.objects.link(model)
        if exemplar:
            self._match_unit(model, exemplar)
            _set_beside(context, model, exemplar)
        return model

    def _match_unit(self, model: Object, exemplar: Object) -> None:
        bpy.context.view_layer.update()
        ratio = exemplar.dimensions.length / model.dimensions.length
        if ratio > OTHER_UNIT or 0 < ratio < 1 / OTHER_UNIT:
            scale = 10.0 ** round(np.log10(ratio))
            model.scale = scale, scale, scale
            text = f"{model.name} was scaled by {scale:g} to suit the exemplar"
            self.notices.append(Notice(text, is_error=False))


def _object_of(pick: ShapeStylePick) -> Object | None:
    return by_uid(bpy.data.objects, pick.object_uid)


def _set_beside(context: Context, model: Object, exemplar: Object) -> None:
    """In the first free place to its right. What it stands on or in, a room say, is no obstacle."""
    context.view_layer.update()
    home, own = world_box(exemplar), world_box(model)
    gap = GAP * exemplar.dimensions.length
    shift = np.array([home[1, 0] + gap - own[0, 0], home[:, 1].mean(), home[0, 2]])
    others = [
        each for each in context.visible_objects if each.type in MODEL_TYPES and each != model
    ]
    for box in sorted(map(world_box, others), key=lambda box: box[0, 0]):
        surrounds = (box[0, :2] <= home[0, :2]).all() and (box[1, :2] >= home[1, :2]).all()
        if not surrounds and (box[0] < own[1] + shift).all() and (box[1] > own[0] + shift).all():
            shift[0] = box[1, 0] + gap - own[0, 0]
    model.location = shift


def _make_target(context: Context, model: Object, exemplar: Object | None) -> None:
    """Shows and selects it, with the exemplar active."""
    view_layer, settings = context.view_layer, context.scene.shape_style
    with transaction() as changes:
        for result in contenders([model]):
            show(changes, result, rank=0)
    model.hide_viewport = False
    if model in view_layer.objects[:]:
        model.hide_set(False)
    if not model.visible_get() and model not in context.scene.collection.objects[:]:
        context.scene.collection.objects.link(model)  # Its own collection is switched off.
    view_layer.update()
    for each in view_layer.objects:
        each.select_set(each in (model, exemplar))
    settings.target = model
    if exemplar:
        view_layer.objects.active = exemplar
        if exemplar_of(context) != exemplar:
            settings.exemplar = exemplar
