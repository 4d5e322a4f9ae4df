"""One target's way from its file to the content of its results' files."""

import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ... import algorithm
from ...algorithm import Alternative, Exemplar, InputError, Marks, Mesh, Progress, Transfer
from ...algorithm.assembly.game.baked import unchanged
from ...algorithm.pipeline.validation import validate
from ..baking import baked
from ..console import CRASHED, about
from ..files import encode_mesh
from ..files.digests import digests
from ..files.formats import ModelFile, read_model
from ..files.results import encode_alone, encode_result, encode_unchanged
from ..finishes import load_material
from ..report import outcome_of
from .tasks import Bytes, Delivery, Drawing, Model, Task, failed

if TYPE_CHECKING:
    from ...algorithm import Shape


class Loaded:
    """A model that has been read and found usable. Raises `InputError`."""

    def __init__(self, model: Model, output: Path | None = None) -> None:
        self._path, self._hints = Path(model.path), model.hints
        self._hints.overrides(self._path)
        opened: set[Path] = set()
        self.file = read_model(self._path, self._hints.up, opened, output)
        self.mesh = self.file.mesh
        self.inputs = digests(opened)
        with about(self._path):
            validate(self.mesh)

    @cached_property
    def shape(self) -> "Shape":
        return self._hints.analyze(self._path, self.mesh)


Exemplars = Mapping[Model, Loaded]


def load_target(task: Task) -> Loaded:
    return Loaded(task.target, Path(task.outputs[0]))


def fulfil(
    task: Task, exemplars: Exemplars, progress: Progress | None = None, target: Loaded | None = None
) -> Delivery:
    """Never raises for the sake of one target, which must not cost the user the others.

    `target` is the task's, if that was loaded ahead.
    """
    name = task.target.path
    try:
        return _restyle(task, exemplars, target or load_target(task), progress)
    except InputError as error:
        return failed(name, str(error))
    except MemoryError:
        return failed(name, f"{name}: there is not enough memory to restyle it")
    except Exception as error:
        traceback.print_exc()
        return failed(name, f"{name}: failed with {error!r}", CRASHED)


def result_files(
    target: Mesh | ModelFile,
    result: Transfer,
    paths: list[Path],
    up: str | None,
    as_parts: bool = False,
    exemplars: Sequence[ModelFile] = (),
) -> dict[Path, bytes]:
    """The alternatives or, with none, the target itself."""
    if not result.alternatives:
        if isinstance(target, Mesh):
            return encode_mesh(target, paths[0], up)
        return encode_unchanged(target, paths[0], up)
    files: dict[Path, bytes] = {}
    for each, path in zip(result.alternatives, paths, strict=False):
        if isinstance(target, Mesh):
            files |= encode_alone(each, path, up, as_parts)
        else:
            files |= encode_result(target, each, path, up, as_parts, *exemplars)
    return files


def _restyle(
    task: Task, exemplars: Exemplars, target: Loaded, progress: Progress | None
) -> Delivery:
    paths = [Path(each) for each in task.outputs]
    first = exemplars[task.exemplar].shape
    mixed = [Exemplar(exemplars[model].shape, role) for model, role in task.mixed]
    shapes = [Exemplar(first), *mixed], target.shape
    given = {name: load_material(source) for name, source in task.finishes}
    settings = replace(task.settings, finishes=tuple((n, each[0]) for n, each in given.items()))
    inputs = {path: digest for _, read in given.values() for path, digest in read.items()}
    with about(task.target.path):
        if marks := _locks(task, target.shape):
            result = algorithm.marked_transfer(*shapes, settings, progress, target_marks=marks)
        else:
            result = algorithm.transfer(*shapes, settings, progress)
    lenders = [each.file for each in exemplars.values()]
    if task.atlas_size:
        files = _baked_files(task, target.file, result, lenders)
    else:
        files = result_files(target.file, result, paths, task.up, task.as_parts, lenders)
    return Delivery(
        outcome_of(task.target.path, result, task.outputs),
        {str(path): np.frombuffer(data, np.uint8) for path, data in files.items()},
        reduce(or_, (each.inputs for each in (*exemplars.values(), target))) | inputs,
        _picture(task.drawing, target.mesh, result) if task.drawing else None,
        result.alternatives[0].motifs if result.alternatives else (),
    )


def _baked_files(
    task: Task, target: ModelFile, result: Transfer, exemplars: Sequence[ModelFile]
) -> dict[Path, bytes]:
    """A target that has not changed is baked too, since it is part of the kit."""
    same = Alternative(target.mesh, 0, (), ("Body",), origins=unchanged(target.mesh))
    files: dict[Path, bytes] = {}
    for each, path in zip(result.alternatives or [same], task.outputs, strict=False):
        with about(task.target.path):
            made = baked(target, each, task.atlas_size)
        lenders = exemplars if result.alternatives else ()
        files |= encode_result(
            target, made, Path(path), task.up, task.as_parts, *lenders, baked=True
        )
    return files


def _locks(task: Task, target: "Shape") -> Marks:
    if not (task.keep_finish or task.keep_shape):
        return Marks()
    view = algorithm.segment(target)
    finish, shape = (
        tuple(part for part, role in zip(view.parts, view.roles, strict=True) if role in roles)
        for roles in (task.keep_finish, task.keep_shape)
    )
    return Marks(finish_locks=finish, shape_locks=shape)


def _picture(drawing: Drawing, target: Mesh, result: Transfer) -> Bytes:
    from ..comparison import row_png, target_tiles

    shown = Transfer(result.alternatives[: drawing.results], result.reason)
    return np.frombuffer(row_png(target_tiles(drawing.title, target, shown, drawing.size)), "u1")
