"""Learning a preset from coordinated sets, for Blender, the command line and Python callers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..learning.training import check_set_count, train
from ..measures.parameters import Preset
from ..measures.style_features import StyleFeatures
from ..parts.shape import Shape
from .api import analyze
from .results import Progress

ANALYSIS_SHARE = 0.4

Skipped = Callable[[str, int, str], None]
"""Told a set's name, the place in it of a model that cannot be used, and why not."""


def learn(
    sets: Mapping[str, Sequence[Mesh | Shape]],
    *,
    name: str = "",
    command: str = "",
    credits: Sequence[str] = (),
    skipped: Skipped | None = None,
    progress: Progress | None = None,
) -> Preset:
    """Fit a preset to `sets`, each of models in one style. Raises `InputError` for too little data.

    A model that cannot be analysed is an error too, unless there is a `skipped` to tell.
    """
    check_set_count(sum(len(models) > 1 for models in sets.values()))
    report = progress or (lambda stage, done: None)
    shapes: dict[str, list[Shape]] = {title: [] for title in sets}
    places = [(title, place) for title, models in sets.items() for place in range(len(models))]
    for done, (title, place) in enumerate(places):
        report(f"Analyzing {title}", ANALYSIS_SHARE * done / len(places))
        model = sets[title][place]
        try:
            shape = model if isinstance(model, Shape) else analyze(model.bare())
            _ = shape.graph, StyleFeatures(shape).histograms  # What is put off can fail too.
            shapes[title].append(shape)
        except InputError as error:
            if skipped is None:
                raise InputError(f"model {place + 1} of {title}: {error}") from error
            skipped(title, place, str(error))
        except Exception as fault:  # One odd model must not cost minutes of work on the others.
            if skipped is None:
                raise
            skipped(title, place, f"its analysis failed ({type(fault).__name__}: {fault})")
    preset = train(
        shapes, lambda stage, done: report(stage, ANALYSIS_SHARE + (1 - ANALYSIS_SHARE) * done)
    )
    return replace(preset, name=name, command=command, credits=tuple(credits))
