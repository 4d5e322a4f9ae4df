"""Semantic sliders for Blender, the command line and Python callers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..geometry.sampling import sample
from ..geometry.shading import reshaped
from ..measures.parameters import find_preset
from ..sliders.loops import looped
from ..sliders.matching import function_guard, guarded, nearest_values
from ..sliders.names import PARTLESS, SIZES
from ..sliders.network import FlowNetwork
from ..sliders.placing import Analyzer, Placing, place_points, shape_as
from ..sliders.prediction import predict, scattered, shipped, without_strays
from ..sliders.teacher import ANATOMIES, Teacher, above_floor
from ..sliders.voxels import POINTS
from .api import analyze
from .slider_results import IDLE, Loops, Match, Sliders, SliderSettings

FEWEST_POINTS = 200
MOST_POINTS = 5_000_000

Model = TypeVar("Model", bound=Mesh | Floats)


def find_sliders(
    model: Mesh | Floats, settings: SliderSettings | None = None, shape_of: Analyzer = analyze
) -> Sliders:
    """The sliders of a mesh, or of a point set or depth scan (n, 3). Raises `InputError`."""
    settings = settings or SliderSettings()
    if not isinstance(model, Mesh):
        return _of_points(np.asarray(model, dtype=float), settings)
    teacher = _teacher(model, settings, shape_of)
    return _of_mesh(*_with_loops(teacher, settings), settings.method or "teacher")


def deform(
    model: Model, values: Mapping[str, float], settings: SliderSettings | None = None
) -> Model:
    """A copy with these attributes set together. Call it again to apply others in turn."""
    sliders = find_sliders(model, (settings or SliderSettings()).for_moving(values))
    return dragged(model, sliders, values)


def dragged(model: Model, sliders: Sliders, values: Mapping[str, float]) -> Model:
    """The model, with any loops that its `sliders` add, and these of them set."""
    start = cast(Model, sliders.loops.mesh) if sliders.loops else model
    return moved(start, sliders.offsets(values))


def moved(model: Model, offsets: Floats) -> Model:
    """With its vertices moved by `offsets` (V, 3). A mesh's shading normals follow."""
    if isinstance(model, Mesh):
        return cast(Model, reshaped(model, model.vertices + offsets))
    return cast(Model, offsets + np.asarray(model))


def match_exemplar(
    exemplar: Mesh,
    target: Mesh,
    settings: SliderSettings | None = None,
    exemplar_settings: SliderSettings | None = None,
    shape_of: Analyzer = analyze,
) -> Match:
    """The target's sliders, set to the exemplar's scores as far as the function guard allows."""
    settings = settings or SliderSettings()
    try:
        model = _teacher(exemplar, exemplar_settings or SliderSettings(), shape_of)
    except InputError as error:
        raise InputError(f"the exemplar cannot be matched: {error}") from error
    teacher = _teacher(target, settings, shape_of)
    theirs, own = model.placing.category, teacher.placing.category
    if theirs != own:
        both = f"the exemplar's category is {theirs} and this model's {own}"
        raise InputError(f"{both}, so they share no sliders")
    teacher, loops = _with_loops(teacher, settings)
    objection = None if own in PARTLESS else function_guard(teacher, find_preset(None))
    values, reasons = guarded(teacher, nearest_values(teacher, model), objection)
    sliders = _of_mesh(teacher, loops, "teacher")
    names = [each.name for each in teacher.anatomy.attributes]
    held_back = {names[index]: reason for index, reason in reasons.items()}
    return Match(sliders, dict(zip(names, values.tolist(), strict=True)), held_back)


def _teacher(mesh: Mesh, settings: SliderSettings, shape_of: Analyzer) -> Teacher:
    teacher = Teacher.of(shape_as(mesh, settings.overrides, settings.category, shape_of))
    if np.ptp(teacher.mesh.bounds[:, 2]) < IDLE:
        raise InputError("the model is flat, and has no proportions to change")
    return teacher


def _of_points(points: Floats, settings: SliderSettings) -> Sliders:
    if settings.method == "teacher":
        raise InputError("the teacher needs faces, and the model has only points")
    if points.ndim != 2 or points.shape[1] != 3:
        raise InputError("points must have three coordinates each")
    known = np.isfinite(points).all(axis=1)  # A scanner writes NaN where it saw nothing.
    if not FEWEST_POINTS <= known.sum() <= MOST_POINTS:
        raise InputError(f"a model without faces needs {FEWEST_POINTS} to {MOST_POINTS:,} points")
    kept = without_strays(scattered(points[known], POINTS["points"]))
    if not np.ptp(kept, axis=0).any():
        raise InputError("the model's points are all in one place")
    placing = place_points(kept, settings.overrides, settings.category)
    every = placing.into(np.where(known[:, None], points, kept[0]))
    moves = _predicted(placing, placing.into(kept[: POINTS[placing.kind]]), every)
    return _sliders(placing, "network", moves)


def _with_loops(teacher: Teacher, settings: SliderSettings) -> tuple[Teacher, Loops | None]:
    if not (settings.loops and (found := looped(teacher))):
        return teacher, None
    loops = Loops(*found)
    return Teacher.over(teacher.shape, loops.mesh, loops.origins.faces), loops


def _of_mesh(teacher: Teacher, loops: Loops | None, method: str) -> Sliders:
    if method == "teacher":
        own = teacher.moves
    else:
        seen, symmetric = sample(teacher.mesh, POINTS["mesh"]).points, 0 in teacher.anatomy.mirrors
        own = _predicted(teacher.placing, seen, teacher.mesh.vertices, symmetric)
    moves = np.concatenate([own, teacher.size_moves])[:, teacher.merged]
    return replace(_sliders(teacher.placing, method, moves), loops=loops)


def _predicted(placing: Placing, seen: Floats, vertices: Floats, symmetric: bool = False) -> Floats:
    """(5, V, 3)"""
    network = FlowNetwork(shipped(placing.category, placing.kind))
    lattice = predict(network, seen, placing.category, symmetric)
    moves = lattice.moves(vertices).swapaxes(0, 1)
    if ANATOMIES[placing.category].grounded:
        moves[..., 2] = above_floor(moves[..., 2], vertices[:, 2])
    return moves


def _sliders(placing: Placing, method: str, moves: Floats) -> Sliders:
    meanings = {each.name: each.meaning for each in ANATOMIES[placing.category].attributes}
    meanings |= SIZES if placing.kind == "mesh" else {}
    idle = (name for name, each in zip(meanings, moves, strict=True) if np.abs(each).max() < IDLE)
    return Sliders(
        placing.category, placing.kind, method, meanings, placing.back(moves), tuple(idle)
    )
