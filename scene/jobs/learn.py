"""One run of Learn Preset."""

from pathlib import Path

import bpy
from bpy.types import Collection, Context

from ...algorithm import InputError, Mesh
from ...algorithm.worker.messages import Failure, LearnRequest
from .. import presets
from ..models.reading import reading_again
from ..models.selection import sets_of
from .job import BUSY, Job, Notice, Steps


class LearnJob(Job):
    title = "Learn Preset"

    def __init__(self, context: Context, name: str, parent: Collection | None) -> None:
        super().__init__()
        if not name.strip():
            raise InputError("Give the preset a name")
        sets = sets_of(context, parent)
        if len(sets) < 2:
            raise InputError(
                f"Learning needs at least 2 sets, and found {len(sets)}. "
                "Put each set of matching models in a collection of its own"
            )
        self._uids = [each.session_uid for models in sets.values() for each in models]
        collection = parent.name if parent else ""
        self._request = LearnRequest(
            tuple((title, each.name) for title, models in sets.items() for each in models),
            name.strip(),
            f"bpy.ops.shape_style.learn(name={name!r}, collection={collection!r})",
            (f"{Path(bpy.data.filepath).name or 'An unsaved file'}: {', '.join(sets)}",),
        )
        self._text: str | None = None

    def finish(self, context: Context) -> str | None:
        """Saves the preset and chooses it."""
        if self._text is None:
            return None
        wished = self._request.name
        try:
            name = presets.save(wished, self._text)
        except OSError as error:
            kept = bpy.data.texts.new(f"{wished}.json")
            kept.write(self._text)
            self._refuse(f"The preset cannot be saved ({error}). It is in the Text Editor")
            return None
        context.scene.shape_style.preset_id = f"user:{name}"
        if name != wished:
            text = f"{wished} exists and was kept. The new preset is {name}"
            self.notices.insert(0, Notice(text, is_error=False))
        return f"Learned {name}, and chose it as the preset"

    def _run(self) -> Steps[None]:
        reply = yield from self._ask(self._request)
        if isinstance(reply, Failure):
            raise InputError(f"Nothing was learned: {reply.message}")
        self._text = reply

    def _supply(self, place: int) -> Steps[Mesh | Failure]:
        yield BUSY
        try:
            return (yield from reading_again(self._uids[place])).mesh
        except InputError as error:
            return Failure(str(error))
