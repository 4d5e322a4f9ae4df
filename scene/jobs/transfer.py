"""One run of Transfer Style: one exemplar, and a room of targets on all cores."""

from contextlib import closing
from dataclasses import replace

import bpy
from bpy.types import Context, Scene

from ...algorithm import InputError, Transfer
from ...algorithm.pipeline.room import Room, Turn
from ...algorithm.pipeline.workbench.requests import MarkedModel
from ...algorithm.worker.messages import Failure, Status, TransferRequest
from ...algorithm.worker.pool import Pool, pool_size
from ..convert.materials import MaterialWriter
from ..convert.modifiers import with_viewport_faces
from ..datablocks import Scratch, by_uid
from ..finishes import swatches
from ..models.mixed import mixed_of
from ..models.reading import Model, reading_again
from ..models.targets import Piece, Pieces, Target, chosen_targets
from ..results.building import Builder
from ..results.showing import wear_base
from ..results.transaction import transaction
from ..settings import settings_of
from ..wording import counted
from ..workbench import history
from ..workbench.history import Draft, Lender
from ..workbench.snapshots import Handle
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
        self._mixed = [
            (each[0].name, each[0].session_uid, role) for each, role in mixed_of(context.scene)
        ]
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
        request = replace(request, mixed=(yield from self._reading_mixed()))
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

    def _reading_mixed(self) -> Steps[tuple[MarkedModel, ...]]:
        found = []
        for name, uid, role in self._mixed:
            try:
                model = yield from reading_again(uid, self._materials)
            except InputError as error:
                raise InputError(f"{name}: {error}") from error
            found.append(replace(self._marked(model), role=role))
        return tuple(found)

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
            if reply.reason:
                self.notices.append(Notice(f"{piece.model.name}: {reply.reason}", False))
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
                self._enter(builder, model, [e for e in twins if self._is_unchanged(piece, e)])
            except InputError as error:
                self._refuse(f"{twins[0].name}: {error}")

    def _is_unchanged(self, piece: Piece, twin: Target) -> bool:
        try:
            self._reader.check_unchanged(piece, twin, self._scene())
        except InputError as error:
            self._refuse(f"{twin.name}: {error}")
            return False
        return True

    def _enter(self, builder: Builder, model: Model, twins: list[Target]) -> None:
        stored = self._scene().shape_style
        with transaction() as changes:
            if twins and not self._has_shown:  # Later ones must not change the panel meanwhile.
                changes.set(stored, active_result=len(stored.results))
            for each in twins:
                wear_base(changes, each.objects(), each.base)
            drafts = [self._draft(model, each) for each in twins]
            builder.add(changes, self._scene(), [e.objects() for e in twins], self._exemplar_name)
            for result, draft in zip(stored.results[:][::-1], drafts[::-1], strict=False):
                for rank, built in enumerate(builder.built, start=1):
                    history.write(
                        changes, result, rank, replace(draft, steps=built.alternative.steps)
                    )
        self._has_shown |= bool(twins)

    def _draft(self, model: Model, twin: Target) -> Draft:
        roles = ("", *(role for _, _, role in self._mixed))
        handles = (Handle(each.uids, [each.name] * len(each.uids)) for each in self._exemplars)
        members = twin.objects()
        is_live = any(model.stack_of(e).reading != with_viewport_faces(e).reading for e in members)
        lenders = tuple(map(Lender, handles, roles))
        return Draft(Handle.of(members), lenders, base=twin.base, is_live=is_live)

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
