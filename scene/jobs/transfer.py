"""One run of Transfer Style: one exemplar, and a room of targets on all cores."""

from contextlib import closing
from dataclasses import replace

import bpy
from bpy.types import Context, Scene

from ...algorithm import InputError, Transfer
from ...algorithm.pipeline.room import Room, Turn
from ...algorithm.worker.messages import Failure, Status, TransferRequest
from ...algorithm.worker.pool import Pool, pool_size
from ..convert.materials import MaterialWriter
from ..datablocks import Scratch, by_uid
from ..finishes import swatches
from ..models.targets import Piece, Pieces, Target, chosen_targets
from ..results.building import Builder
from ..results.showing import wear_base
from ..results.transaction import transaction
from ..settings import settings_of
from ..wording import counted
from . import client
from .exemplar import ExemplarJob
from .job import BUSY, WAITING, Notice, Steps


class TransferJob(ExemplarJob):
    title = "Transfer Style"
    shows_as_it_goes = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scene_uid = context.scene.session_uid
        self._settings = settings_of(context.scene)
        self._as_parts = context.scene.shape_style.output == "PARTS"
        self._targets = chosen_targets(context)
        self._reader = Pieces(self._materials)
        self._writer = MaterialWriter(self._materials.spaces)
        self._has_shown = False
        self._earlier = {each.batch for each in context.scene.shape_style.results}

    def finish(self, context: Context) -> str | None:
        scene = by_uid(bpy.data.scenes, self._scene_uid)
        listed = scene.shape_style.results if scene else ()
        count = sum(each.batch not in self._earlier for each in listed)
        return f"Restyled {counted(count, 'model')}" if count else None

    def _run(self) -> Steps[None]:
        exemplar = yield from self._marked_exemplar()
        mesh, marks = exemplar.mesh, exemplar.marks
        request = TransferRequest(mesh, mesh, self._settings, self._overrides, exemplar_marks=marks)
        for target in self._targets:
            yield from self._in_object_mode(self._read_target(target))
        pieces = self._pieces = self._reader.in_order()

        def request_for(turn: Turn) -> TransferRequest:
            piece, settings = pieces[turn.place], replace(self._settings, motifs=turn.motifs)
            said = {"target_overrides": piece.overrides, "target_marks": piece.marks}
            asked = replace(request, settings=settings, analyze_only=turn.analyze_only)
            return replace(asked, target=piece.model.mesh, **said)  # type: ignore[arg-type]

        largest = max((each.model.mesh.triangle_count for each in pieces), default=0)
        size = pool_size(len(pieces), request.exemplar.triangle_count + largest)
        pool = Pool([client.Worker() for _ in range(size - 1)], resident=client.worker)
        yield BUSY
        with closing(pool.run(Room(len(pieces)), request_for)) as updates:
            for update in updates:
                if update and isinstance(update[1], Status):
                    self._advance_piece(pieces[update[0]], update[1])
                elif update:
                    yield from self._settle(pieces[update[0]], update[1])
                yield BUSY if update else WAITING
        if self._settings.refinishes and self._has_shown and not bpy.app.background:
            swatches.show(self._exemplar_uid, (yield from self._reading_finishes(exemplar)))

    def _read_target(self, target: Target) -> Steps[None]:
        yield BUSY
        try:
            self._mention_left_out((yield from self._reader.reading(target, self._scene())))
        except InputError as error:
            self._refuse(f"{target.name}: {error}")

    def _settle(self, piece: Piece, reply: Transfer | Failure) -> Steps[None]:
        piece.done = 1.0
        if isinstance(reply, Failure):
            self._stop_at_culprit(reply)
            self._refuse(f"{piece.model.name}: {reply.message}")
        elif reply.alternatives:
            yield from self._in_object_mode(self._add(piece, reply))
        else:
            self.notices.append(Notice(f"{piece.model.name} is unchanged: {reply.reason}", False))

    def _add(self, piece: Piece, reply: Transfer) -> Steps[None]:
        """The scene changes only in the last step, for all of the piece's duplicates or none."""
        yield BUSY
        twins = [each for each in piece.twins if self._is_unchanged(piece, each)]
        if not twins:
            return
        model = replace(piece.model, uids=twins[0].uids)
        with closing(Scratch()) as scratch:
            builder = Builder(model, twins[0].base, scratch, self._writer, self._exemplars)
            try:
                yield BUSY
                yield from builder.building(reply.alternatives, self._as_parts)
                yield BUSY
                self._enter(builder, [each for each in twins if self._is_unchanged(piece, each)])
            except InputError as error:
                self._refuse(f"{twins[0].name}: {error}")

    def _is_unchanged(self, piece: Piece, twin: Target) -> bool:
        try:
            self._reader.check_unchanged(piece, twin, self._scene())
        except InputError as error:
            self._refuse(f"{twin.name}: {error}")
            return False
        return True

    def _enter(self, builder: Builder, twins: list[Target]) -> None:
        stored = self._scene().shape_style
        with transaction() as changes:
            if twins and not self._has_shown:  # Later ones must not change the panel meanwhile.
                changes.set(stored, active_result=len(stored.results))
            for each in twins:
                wear_base(changes, each.objects(), each.base)
            builder.add(changes, self._scene(), [e.objects() for e in twins], self._exemplar_name)
        self._has_shown |= bool(twins)

    def _in_object_mode(self, steps: Steps[None]) -> Steps[None]:
        """Undo steps of other modes do not record new objects."""
        with closing(steps):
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

    def _advance_piece(self, piece: Piece, status: Status) -> None:
        piece.done = max(piece.done, min(status.done, 0.99))
        shares = [each.done for each in self._pieces]
        stage = status.stage if len(shares) == 1 else f"{shares.count(1)} of {len(shares)} done"
        self.status = Status(stage, sum(shares) / len(shares))
