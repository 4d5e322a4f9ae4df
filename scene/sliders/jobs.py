"""One run of Add Sliders, or of Match Exemplar."""

from dataclasses import replace
from typing import Any, ClassVar

import bpy
from bpy.types import Context, Object

from ...algorithm import InputError
from ...algorithm.pipeline.slider_results import Match, Sliders, SliderSettings, SlidersRequest
from ...algorithm.sliders.names import SIZES
from ...algorithm.worker.messages import Failure
from ..datablocks import by_uid
from ..jobs.job import WAITING, Job, Notice, Steps
from ..models.reading import read_model
from ..models.selection import exemplar_of, selected_models, targets_of
from ..results.parts import select
from ..settings import overrides_of
from ..wording import counted
from .keys import controls, slider_keys
from .models import Subject, read_subject
from .wearing import with_sliders


class SliderJob(Job):
    """Asks about one model after another. A subclass says what, and what to do with the reply."""

    as_dragged: ClassVar[bool]

    def __init__(self, context: Context, models: list[Object], asked: SliderSettings) -> None:
        super().__init__()
        self._scene_uid, self._asked = context.scene.session_uid, asked
        self._models = [(each.session_uid, each.name) for each in models]
        self._finished: list[tuple[str, Subject, Any]] = []

    def finish(self, context: Context) -> str | None:
        if context.scene.session_uid != self._scene_uid:
            self._refuse("The scene was switched meanwhile")
            return None
        count = 0
        for name, subject, reply in self._finished:
            try:
                self._apply(context, name, subject, reply)
                count += 1
            except InputError as error:
                self._refuse(f"{name}: {error}")
        return f"{self.title}: {counted(count, 'model')}" if count else None

    def _run(self) -> Steps[None]:
        for uid, name in self._models:
            try:
                root = by_uid(bpy.data.objects, uid)
                if root is None:
                    raise InputError("the model has been deleted")
                subject = read_subject(root, self.as_dragged)
                loops = self._asked.loops and not subject.is_cage
                settings = replace(self._settings(root), loops=loops)
                reply = yield from self._ask(self._request(subject, settings))
                if isinstance(reply, Failure):
                    raise InputError(reply.message)
                self._finished.append((name, subject, reply))
            except InputError as error:
                self._refuse(f"{name}: {error}")
            yield WAITING

    def _settings(self, root: Object) -> SliderSettings:
        return replace(self._asked, overrides=overrides_of(root, bpy.context.scene))

    def _request(self, subject: Subject, settings: SliderSettings) -> SlidersRequest:
        return SlidersRequest(subject.geometry, settings)

    def _apply(self, context: Context, name: str, subject: Subject, reply: Any) -> None:
        raise NotImplementedError

    def _add(self, context: Context, name: str, subject: Subject, sliders: Sliders) -> Object:
        keyed = with_sliders(context.scene, subject, sliders)
        if not all(each.live for each in subject.members):
            self._note(f"{name}: its modifiers and instances are applied under the sliders")
        if subject.left_out:
            self._note(f"{name}: the sliders do not move {', '.join(subject.left_out)}")
        return keyed

    def _note(self, text: str) -> None:
        self.notices.append(Notice(text, is_error=False))


class AddSlidersJob(SliderJob):
    """On a model that has sliders already, the new ones start from its present shape."""

    title = "Add Sliders"
    as_dragged = True

    def __init__(self, context: Context, asked: SliderSettings) -> None:
        super().__init__(context, selected_models(context), asked)

    def _apply(self, context: Context, name: str, subject: Subject, reply: Sliders) -> None:
        select([self._add(context, name, subject, reply)])


class MatchJob(SliderJob):
    """A target that has sliders already keeps them, and only their values change."""

    title = "Match Exemplar"
    as_dragged = False

    def __init__(self, context: Context, asked: SliderSettings) -> None:
        super().__init__(context, targets_of(context), asked)
        exemplar = exemplar_of(context)
        assert exemplar, "the operator's poll checks the selection"
        try:
            self._exemplar = read_model(exemplar).mesh, self._settings(exemplar)
        except InputError as error:
            raise InputError(f"{exemplar.name}: {error}") from error

    def _request(self, subject: Subject, settings: SliderSettings) -> SlidersRequest:
        if slider_keys(by_uid(bpy.data.objects, subject.members[0].uid)):
            settings = replace(settings, loops=False)  # Its keys are for the vertices that it has.
        return SlidersRequest(subject.geometry, settings, *self._exemplar)

    def _apply(self, context: Context, name: str, subject: Subject, reply: Match) -> None:
        keyed = by_uid(bpy.data.objects, subject.members[0].uid)
        if not slider_keys(keyed):
            keyed = self._add(context, name, subject, reply.sliders)
        keys = {each: key for each, key in controls(keyed).items() if each not in SIZES}
        if not keys.keys() <= reply.values.keys():
            raise InputError(f"its sliders are not those of the category {reply.sliders.category}")
        for attribute, key in keys.items():
            key.value = reply.values[attribute]
        for attribute, reason in reply.held_back.items():
            self._note(f"{name}: {attribute} is held back, or it would {reason}")
