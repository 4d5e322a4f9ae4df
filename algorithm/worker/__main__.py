"""Runs the algorithm in a process of its own, which `client.Worker` starts."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..measures.parameters import find_preset, preset_text
from ..pipeline.api import Shape
from ..pipeline.exemplars import Exemplar
from ..pipeline.picking import pick
from ..pipeline.picks import Entry, Picks, Skip
from ..pipeline.results import Progress, Transfer
from ..pipeline.validation import validate
from ..pipeline.workbench.marked import MarkedPair, analyzed, blaming
from . import slider_service, workbench_service
from .messages import Failure, LearnRequest, PickRequest, Status, TransferRequest, Wanted
from .server import Client, failure_of
from .shape_cache import ShapeCache

FIRST_SHARE = 0.1
"""Of the progress bar, for getting a request's models ready."""


def answer(request: Any, cache: ShapeCache, client: Client) -> object:
    for service in (workbench_service, slider_service):
        if isinstance(request, service.REQUESTS):
            return service.answer(request, cache, client)
    if isinstance(request, LearnRequest):
        return _learn(request, client)
    preset = request.preset if isinstance(request, PickRequest) else request.settings.preset
    try:
        find_preset(preset)
    except InputError as error:
        return Failure(str(error).removeprefix(f"{preset}: "), "preset")
    client.send(Status("Analyzing the exemplar", 0.0))
    if isinstance(request, TransferRequest) and (refusal := _refusal(request)):
        return refusal
    try:
        exemplar = cache.shape(request.exemplar, request.exemplar_overrides)
    except Exception as error:
        failure = failure_of(error)
        return Failure(failure.message, failure.culprit or "exemplar")
    if isinstance(request, PickRequest):
        return _pick(exemplar, request, client)
    exemplars = [Exemplar(exemplar, marks=request.exemplar_marks)]
    try:
        for each in request.mixed:
            with blaming(each.name):
                shape = cache.shape(each.mesh, each.overrides)
            exemplars.append(Exemplar(shape, each.role, each.marks))
    except InputError as error:
        return Failure(str(error), "mix")
    client.send(Status("Analyzing the target", FIRST_SHARE / 2))
    target = cache.shape(request.target, request.target_overrides)
    return _transfer(exemplars, target, request, client)


def _refusal(request: TransferRequest) -> Failure | None:
    """A model that is past a limit must not wait for the other's analysis."""
    try:
        validate(request.exemplar)
    except InputError as error:
        return Failure(str(error), "exemplar")
    try:
        validate(request.target)
    except InputError as error:
        return Failure(str(error))
    return None


def _transfer(
    exemplars: list[Exemplar], target: Shape, request: TransferRequest, client: Client
) -> Transfer:
    marked = MarkedPair.of(
        analyzed(exemplars), target, request.settings.preset, request.target_marks
    )
    if not request.analyze_only:
        return marked.transfer(request.settings, _progress(client))
    _ = marked.pair.edits  # The pair keeps them.
    return Transfer(())


def _pick(exemplar: Shape, request: PickRequest, client: Client) -> Picks:
    library = [
        Entry(name, key, partial(_fetch, place, client))
        for place, (name, key) in enumerate(request.entries)
    ]
    return pick(
        exemplar,
        library,
        Path(request.cache),
        count=request.count,
        kind=request.kind,
        preset=request.preset,
        trials=request.trials,
        progress=_progress(client),
    )


def _learn(request: LearnRequest, client: Client) -> str:
    """Each `Skip` is sent at once: it matters most when too little is left to learn from."""
    from ..pipeline.learning import learn  # SciPy's optimizers, which no transfer should wait for.

    sets: dict[str, list[Mesh]] = {title: [] for title, _ in request.models}
    places: dict[str, list[int]] = {title: [] for title in sets}

    def skip(place: int, reason: str) -> None:
        client.send(Skip(place, request.models[place][1], reason))

    for place, (title, name) in enumerate(request.models):
        client.send(Status(f"Reading {name}", FIRST_SHARE * place / len(request.models)))
        try:
            sets[title].append(_fetch(place, client))
            places[title].append(place)
        except InputError as error:
            skip(place, str(error))
    preset = learn(
        sets,
        name=request.name,
        command=request.command,
        credits=request.credits,
        skipped=lambda title, number, reason: skip(places[title][number], reason),
        progress=_progress(client),
    )
    return preset_text(preset)


def _fetch(place: int, client: Client) -> Mesh:
    client.send(Wanted(place))
    reply = client.receive()
    if isinstance(reply, Failure):
        raise InputError(reply.message)
    return reply


def _progress(client: Client) -> Progress:
    return lambda stage, done: client.send(Status(stage, FIRST_SHARE + (1 - FIRST_SHARE) * done))


if __name__ == "__main__":
    client = Client(Path(sys.argv[-1]))
    client.serve(partial(answer, cache=ShapeCache(), client=client))
