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
from ..algorithm.sliders.anatomy import ATTRIBUTES, Anatomy
from ..algorithm.sliders.names import HANGING, UNKNOWN
from ..algorithm.sliders.voxels import POINTS
from ..cli.picture.camera import Camera
from .grafts import grafts
from .models import GENERATED, Model, generated_models, real_models
from .variations import variations

PIXELS = 80
NOISE = 0.002
"""Of a measured point, in diagonals."""
LEAST_POINTS = 1024
TAUGHT = 640
"""A variation has flows at this many of its points, which is quicker to make."""
VARIATIONS = {"furniture": (24, 4), UNKNOWN: (3, 3)}
OTHER_VARIATIONS = (6, 1)
"""Of a real model, and of a generated one."""
GRAFTS = 13_000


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
        yield _brief_lesson(model.name, model.author, varied, random)


def _brief_lesson(name: str, author: str, anatomy: Anatomy, random: Generator) -> Lesson:
    views = _views(anatomy.survey.surface.caster, anatomy.flows, TAUGHT, random)
    return Lesson(name, author, *views, np.array(anatomy.heights))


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
    return _kept(_curriculum(corpus, seed), work / f"lessons-{seed}.pickle")


def held_out_lessons(corpus: Path, work: Path) -> list[Lesson]:
    """Of the models that training never sees, as they stand."""
    random = np.random.default_rng(1)
    lessons = (next(teach(each, random)) for each in real_models(corpus, held_out=True))
    return _kept(lessons, work / "held-out.pickle")


def _curriculum(corpus: Path, seed: int) -> Iterator[Lesson]:
    random = np.random.default_rng(seed)
    for model in chain(real_models(corpus, held_out=False), generated_models(seed)):
        count = VARIATIONS.get(model.name, OTHER_VARIATIONS)[model.author == GENERATED]
        yield from islice(teach(model, random), 1 + count)
    real = (each for each in real_models(corpus, held_out=False) if each.name == "furniture")
    for graft in islice(grafts((each.teacher().anatomy for each in real), random), GRAFTS):
        yield _brief_lesson("furniture", GENERATED, graft, random)


def _kept(lessons: Iterable[Lesson], cache: Path) -> list[Lesson]:
    """They are made only if the file `cache` is missing; delete it after changing the teacher."""
    if cache.exists():
        return pickle.loads(cache.read_bytes())
    made = list(lessons)
    cache.parent.mkdir(parents=True, exist_ok=True)
    cache.write_bytes(pickle.dumps(made))
    return made
