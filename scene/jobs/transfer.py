"""One run of Transfer Style: one exemplar, and a room of targets on all cores."""

from contextlib import closing
from dataclasses import replace

import bpy
from bpy.types import Context, Scene

from ...algorithm import InputError, Motif, Transfer
from ...algorithm.worker.messages import Failure, Status, TransferRequest
from ..convert.materials import MaterialWriter
from ..datablocks import by_uid, objects_by_uid
from ..models.reading import Model
from ..models.targets import Piece, Pieces, member_uids
from ..results.building import Prepared, adding, preparing
from ..results.records import upgrade
from ..settings import settings_of
from ..wording import counted
from ..workbench.storage import marks_of
from .client import Worker
from .exemplar import ExemplarJob
from .job import BUSY, WAITING, Notice, Steps
from .room import Room
from .workers import Workers, together


class TransferJob(ExemplarJob):
    title = "Transfer Style"
    shows_as_it_goes = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scene_uid = context.scene.session_uid
        self._settings = settings_of(context.scene)
        self._targets = member_uids(context)
        self._reader = Pieces(self._materials)
        self._writer = MaterialWriter()
        self._has_shown = False
        upgrade(context.scene)
        self._earlier = {each.batch for each in context.scene.shape_style.results}

    def finish(self, context: Context) -> str | None:
        scene = by_uid(bpy.data.scenes, self._scene_uid)
        listed = scene.shape_style.results if scene else ()
        count = sum(each.batch not in self._earlier for each in listed)
        return f"Restyled {counted(count, 'model')}" if count else None

    def _run(self) -> Steps[None]:
        request = self._exemplar_request()
        for uids, name in self._targets.items():
            yield BUSY
            self._read_target(uids, name)
        self._pieces = self._reader.in_order()
        self._room = Room(len(self._pieces))
        largest = max((each.model.mesh.triangle_count for each in self._pieces), default=0)
        self._workers = Workers(len(self._pieces), request.exemplar.triangle_count + largest)
        with closing(self._workers):
            yield from together([self._restyle(n, request) for n in range(len(self._pieces))])

    def _exemplar_request(self) -> TransferRequest:
        """All but the target."""
        exemplar = self._read_exemplar()
        self._mention_left_out(exemplar)
        try:
            marks = marks_of(exemplar.root)
        except InputError as error:
            raise InputError(f"{exemplar.name}: {error}") from error
        mesh = exemplar.mesh
        return TransferRequest(mesh, mesh, self._settings, self._overrides, exemplar_marks=marks)

    def _read_target(self, uids: tuple[int, ...], name: str) -> None:
        members = objects_by_uid(uids)
        try:
            if members is None:
                raise InputError("the model has been deleted")
            self._mention_left_out(self._reader.read(members, self._scene()))
        except InputError as error:
            self._refuse(f"{name}: {error}")

    def _restyle(self, place: int, request: TransferRequest) -> Steps[None]:
        piece = self._pieces[place]
        mesh, overrides, marks = piece.model.mesh, piece.overrides, piece.marks
        request = replace(request, target=mesh, target_overrides=overrides, target_marks=marks)
        reply = yield from self._answer(place, request)
        self._room.settle(place, reply)
        piece.done = 1.0
        if isinstance(reply, Failure):
            self._stop_at_culprit(reply)
            self._refuse(f"{piece.model.name}: {reply.message}")
        elif reply.alternatives:
            prepared = yield from preparing(piece.model, reply.alternatives)
            yield from self._in_object_mode(self._add(piece, prepared))
        else:
            self.notices.append(Notice(f"{piece.model.name} is unchanged: {reply.reason}", False))

    def _answer(self, place: int, request: TransferRequest) -> Steps[Transfer | Failure]:
        """It is analyzed while the leading piece is restyled, and then follows that."""
        room, piece = self._room, self._pieces[place]

        def ask(worker: Worker, motifs: tuple[Motif, ...], only: bool = False) -> Steps[Transfer]:
            settings = replace(self._settings, motifs=motifs)
            asked = replace(request, settings=settings, analyze_only=only)
            return self._ask(asked, worker, lambda status: self._advance_piece(piece, status))

        worker = yield from self._workers.take()
        reply: Transfer | Failure | None = None
        if place and not room.is_led:
            reply = yield from ask(worker, (), only=True)
        if not isinstance(reply, Failure):
            while place and not room.is_led:
                yield WAITING
            reply = yield from ask(worker, room.leading_motifs)
        self._workers.give_back(worker)
        while room.must_wait(place, reply):
            yield WAITING
        if room.clashes(reply):
            yield from self._workers.take(worker)
            reply = yield from ask(worker, room.motifs)
            self._workers.give_back(worker)
        return reply

    def _add(self, piece: Piece, prepared: Prepared) -> Steps[None]:
        twins = []
        for twin in piece.twins:
            try:
                self._reader.check_unchanged(piece, twin, self._scene())
                twins.append(twin)
            except InputError as error:
                self._refuse(f"{twin.name}: {error}")
            yield BUSY
        if twins:
            stored, name = self._scene().shape_style, self._exemplar_name
            if not self._has_shown:  # Later ones must not change the panel under the pointer.
                stored.active_result, self._has_shown = len(stored.results), True
            yield from adding(self._scene_uid, twins, name, prepared, self._writer)

    def _in_object_mode(self, steps: Steps[None]) -> Steps[None]:
        """Undo steps of other modes do not record new objects."""
        while True:
            while bpy.context.mode != "OBJECT":
                self.status = Status("Return to Object Mode", self.status.done)
                yield WAITING
            if next(steps, None) is None:
                return
            yield BUSY

    def _scene(self) -> Scene:
        scene = by_uid(bpy.data.scenes, self._scene_uid)
        if scene is None:
            raise InputError("The scene has been deleted")
        return scene

    def _mention_left_out(self, model: Model) -> None:
        if model.left_out:
            names = ", ".join(dict.fromkeys(model.left_out))
            text = f"{model.name}: left out as LODs or collision hulls: {names}"
            self.notices.append(Notice(text, is_error=False))

    def _advance_piece(self, piece: Piece, status: Status) -> None:
        piece.done = max(piece.done, min(status.done, 0.99))
        shares = [each.done for each in self._pieces]
        stage = status.stage if len(shares) == 1 else f"{shares.count(1)} of {len(shares)} done"
        self.status = Status(stage, sum(shares) / len(shares))
