"""What the teacher makes of a model: points on it, a depth scan of it, and their flows."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ..algorithm.geometry.arrays import Floats
from ..algorithm.geometry.rays import Caster
from ..algorithm.geometry.sampling import sample
from ..algorithm.sliders.anatomy import ATTRIBUTES
from ..algorithm.sliders.names import HANGING, UNKNOWN
from ..algorithm.sliders.voxels import POINTS
from ..cli.picture.camera import Camera
from .models import GENERATED, Model, generated_models, real_models
from .variations import variations

PIXELS = 80
NOISE = 0.002
"""Of a measured point, in diagonals."""
LEAST_POINTS = 1024
TAUGHT = 640
"""A variation has flows at this many of its points, which is quicker to make."""
VARIATIONS = {"furniture": (16, 4), UNKNOWN: (3, 3)}
OTHER_VARIATIONS = (6, 1)
"""Of a real model, and of a generated one."""


@dataclass(frozen=True, eq=False)
class View:
    """`points` (n, 3) in no order, and the `flows` (m, 5, 3) of the first of them."""

    points: Floats
    flows: Floats


@dataclass(frozen=True, eq=False)
class Lesson:
    """`heights` (2,) are the anatomy's."""

    name: str
    author: str
    surface: View
    scan: View
    heights: Floats

    @property
    def category(self) -> str:
        return "lamp" if self.name == HANGING else self.name

    @property
    def is_original(self) -> bool:
        return len(self.surface.flows) == len(self.surface.points)

    def seen_as(self, kind: str, random: Generator) -> View:
        """One input of this kind."""
        view = self.scan if kind == "scan" else self.surface
        if kind == "mesh":
            return view
        points = view.points
        if kind == "points":
            points = points[: int(LEAST_POINTS * (len(points) / LEAST_POINTS) ** random.random())]
        noise = NOISE * random.standard_normal(points.shape, dtype=np.float32)
        return View(points + noise, view.flows[: len(points)])


def teach(model: Model, random: Generator) -> Iterator[Lesson]:
    """The model as it stands, and then variations of it without end."""
    caster = Caster(model.mesh)
    while model.name == UNKNOWN:
        views = _views(caster, lambda points: np.zeros((len(points), ATTRIBUTES, 3)), 1, random)
        yield Lesson(model.name, model.author, *views, np.zeros(2))
    teacher = model.teacher()
    placing, anatomy = teacher.placing, teacher.anatomy
    views = _views(
        caster, lambda each: placing.back(anatomy.flows(placing.into(each))), None, random
    )
    heights = (np.array(anatomy.heights) - placing.matrix[2, 3]) / placing.matrix[2, 2]
    yield Lesson(model.name, model.author, *views, heights)
    for varied in variations(teacher, random):
        views = _views(varied.survey.surface.caster, varied.flows, TAUGHT, random)
        yield Lesson(model.name, model.author, *views, np.array(varied.heights))


def _views(
    caster: Caster, flows_at: Callable[[Floats], Floats], most: int | None, random: Generator
) -> tuple[View, View]:
    """All of the surface and a scan, with flows at the `most` first points of each."""
    spots = sample(caster.mesh, POINTS["mesh"]).points
    surface, scan = spots[random.permutation(len(spots))], depth_scan(caster, random)
    flows = flows_at(np.r_[surface[:most], scan[:most]]).astype(np.float16)
    own, scanned = np.split(flows, [len(surface[:most])])
    return View(surface.astype(np.float32), own), View(scan.astype(np.float32), scanned)


def depth_scan(caster: Caster, random: Generator) -> Floats:
    """(n, 3) what one pinhole camera sees, from any side and from 5 to 45 degrees up."""
    center = caster.mesh.bounds.mean(axis=0)
    azimuth, elevation = random.uniform((0, 5), (360, 45))
    camera = Camera.facing(caster.mesh.vertices - center, azimuth, elevation, 1)
    eye = camera.eye + center
    for pixels in (PIXELS, 3 * PIXELS):
        rays = camera.rays(pixels, pixels)
        depths, _ = caster.cast(np.tile(eye, (len(rays), 1)), rays)
        hits = np.flatnonzero(np.isfinite(depths))
        if len(hits) > POINTS["scan"] / 3:
            break
    hits = np.resize(random.permutation(hits), POINTS["scan"])
    return eye + depths[hits, None] * rays[hits]


def training_lessons(corpus: Path, seed: int, work: Path) -> list[Lesson]:
    models = chain(real_models(corpus, held_out=False), generated_models(seed))
    return lessons_of(models, seed, work / f"lessons-{seed}.pickle", varied=True)


def lessons_of(models: Iterable[Model], seed: int, cache: Path, varied: bool) -> list[Lesson]:
    """Kept in the file `cache`; delete it after changing the teacher."""
    if cache.exists():
        return pickle.loads(cache.read_bytes())
    random = np.random.default_rng(seed)
    lessons: list[Lesson] = []
    for model in models:
        count = VARIATIONS.get(model.name, OTHER_VARIATIONS)[model.author == GENERATED]
        lessons += islice(teach(model, random), 1 + varied * count)
    cache.parent.mkdir(parents=True, exist_ok=True)
    cache.write_bytes(pickle.dumps(lessons))
    return lessons
