"""One run of Pick Target."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bpy.types import Context

from ...algorithm import InputError, Mesh, Picks
from ...algorithm.worker.messages import Failure, FileRequest, PickRequest, Status, digest
from .. import presets
from ..folders import user_folder
from ..models.files import BLEND, Member, content_key, importable_endings, model_files
from ..models.reading import reading_again
from ..models.sources import Source
from ..wording import counted
from .client import FileReader
from .exemplar import ExemplarJob
from .job import BUSY, Steps

LISTING_SHARE = 0.15
"""Of the progress bar, for finding the models and their keys."""


@dataclass(frozen=True)
class Candidate:
    """An object of this file, or a model file, or a `member` of a .blend."""

    name: str
    key: str
    object_uid: int = 0
    path: str = ""
    member: Member | None = None


class PickJob(ExemplarJob):
    title = "Pick Target"

    def __init__(self, context: Context, source: Source) -> None:
        super().__init__(context)
        settings = context.scene.shape_style
        self._source = source
        self._count: int = settings.pick_count
        self._trials: int = settings.pick_trials
        self._kind: str | None = None if settings.pick_kind == "ANY" else settings.pick_kind
        self._reader = FileReader()
        self._candidates: list[Candidate] = []
        self._picks: Picks | None = None

    def finish(self, context: Context) -> str | None:
        """Lists the picks, in place of the last run's."""
        listed = context.window_manager.shape_style_picks
        listed.clear()
        if self._picks is None:
            return None
        for pick in self._picks.best:
            candidate, entry = self._candidates[pick.place], listed.add()
            entry.name, entry.kind, entry.score = pick.name, pick.kind, pick.score
            entry.tried, entry.gain = pick.gain is not None, pick.gain or 0.0
            entry.exemplar_uid, entry.exemplar_name = self._exemplar_uid, self._exemplar_name
            entry.object_uid, entry.path = candidate.object_uid, candidate.path
            entry.member_type, entry.member_name = candidate.member or ("", "")
        return f"Best of {counted(self._picks.candidates, 'model')}: {listed[0].name}"

    def _run(self) -> Steps[None]:
        exemplar = (yield from self._reading_exemplar()).mesh
        try:
            yield from self._list_objects()
            if self._source.folder:
                yield from self._list_files(self._source.folder)
            reply = yield from self._ask(self._request(exemplar))
        finally:
            self._reader.stop()
        if isinstance(reply, Failure):
            self._stop_at_culprit(reply)
            raise InputError(reply.message)
        for each in reply.skipped:
            self._skip(each.name, each.reason)
        if not reply.best:
            wanted = f" of the class {presets.KINDS[self._kind]}" if self._kind else ""
            noun = "asset" if self._source.assets_only else "model"
            raise InputError(f"{self._source.name} has no usable {noun}{wanted}")
        self._picks = reply

    def _request(self, exemplar: Mesh) -> PickRequest:
        entries = tuple((each.name, each.key) for each in self._candidates)
        cache, preset = str(user_folder("cache")), presets.for_worker(self._preset)
        choices = self._count, self._kind, self._trials, preset, self._overrides
        return PickRequest(exemplar, entries, cache, *choices)

    def _list_objects(self) -> Steps[None]:
        for place, (uid, name) in enumerate(self._source.objects):
            self.status = Status(
                f"Reading {name}", LISTING_SHARE * place / len(self._source.objects)
            )
            try:
                model = yield from reading_again(uid)
                self._candidates.append(Candidate(name, digest(model.mesh), uid))
            except InputError as error:
                self._skip(name, str(error))
            yield BUSY

    def _list_files(self, folder: Path) -> Steps[None]:
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}")
        self.status = Status("Looking for models", 0.0)
        errors: list[OSError] = []
        endings = {BLEND} if self._source.assets_only else {BLEND, *importable_endings()}
        paths = yield from model_files(folder, endings, errors)
        for each in errors:
            self._skip(each.filename, str(each.strerror))
        for place, path in enumerate(paths):
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            self.status = Status(f"Reading {name}", LISTING_SHARE * place / len(paths))
            try:
                self._candidates += yield from self._models_of(path, name)
            except (InputError, OSError) as error:
                self._skip(name, getattr(error, "strerror", None) or str(error))

    def _models_of(self, path: Path, name: str) -> Steps[list[Candidate]]:
        key = yield from content_key(path)
        if path.suffix.lower() != BLEND:
            return [Candidate(name, key, path=str(path))]
        contents = yield from self._contents(path, key)
        return [
            Candidate(f"{title} ({name})", f"{key} {kind} {title}", 0, str(path), (kind, title))
            for kind, title in contents["assets" if self._source.assets_only else "models"]
        ]

    def _contents(self, path: Path, key: str) -> Steps[dict[str, list[Member]]]:
        """Cached as well, so that a known .blend is not opened at all."""
        kept = user_folder("cache") / f"{key}.json"
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(kept.read_bytes())
            return {k: [(kind, name) for kind, name in stored[k]] for k in ("assets", "models")}
        contents = yield from self._ask(FileRequest("contents", str(path)), self._reader)
        if isinstance(contents, Failure):
            raise InputError(contents.message)
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(contents), encoding="utf-8")
        return contents

    def _supply(self, place: int) -> Steps[Mesh | Failure]:
        """Checks the key again, or the cache would keep a changed model as the old one."""
        wanted = self._candidates[place]
        try:
            if wanted.path:
                request = FileRequest("mesh", wanted.path, wanted.member)
                model = yield from self._ask(request, self._reader)
                key = yield from content_key(Path(wanted.path))
            else:
                model = (yield from reading_again(wanted.object_uid)).mesh
                key = digest(model)
        except (InputError, OSError) as error:
            return Failure(str(error))
        return (
            model if wanted.key.startswith(key) else Failure("it changed while it was being read")
        )

    def _advance(self, status: Status) -> None:
        self.status = Status(status.stage, LISTING_SHARE + (1 - LISTING_SHARE) * status.done)
