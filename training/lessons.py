"""What the teacher makes of a model: points on it, depth scans of it, and their flows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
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
from .models import Model, generated_models, real_models

VIEWS = 4
PIXELS = 80
NOISE = 0.002
"""Of a measured point, in diagonals."""
LEAST_POINTS = 1024


@dataclass(frozen=True, eq=False)
class Lesson:
    """`points` (n, 3) cover the surface, and each scan's follow. `flows` is (n, 5, 3)."""

    name: str
    author: str
    points: Floats
    flows: Floats

    @property
    def category(self) -> str:
        return "lamp" if self.name == HANGING else self.name

    def seen_as(self, kind: str, random: Generator) -> tuple[Floats, Floats]:
        """The points and flows of one input of this kind."""
        if kind == "scan":
            start = POINTS["mesh"] + random.integers(VIEWS) * POINTS["scan"]
            which = np.arange(start, start + POINTS["scan"])
        elif kind == "points":
            count = LEAST_POINTS * (POINTS["points"] / LEAST_POINTS) ** random.random()
            which = random.permutation(POINTS["mesh"])[: int(count)]
        else:
            which = np.arange(POINTS["mesh"])
        points = self.points[which]
        if kind != "mesh":
            points = points + NOISE * random.standard_normal(points.shape, dtype=np.float32)
        return points, self.flows[which].astype(np.float32)


def teach(model: Model, random: Generator) -> Lesson:
    caster = Caster(model.mesh)
    scans = [depth_scan(caster, random) for _ in range(VIEWS)]
    points = np.concatenate([sample(model.mesh, POINTS["mesh"]).points, *scans])
    flows = np.zeros((len(points), ATTRIBUTES, 3), dtype=np.float16)
    lesson = Lesson(model.name, model.author, points.astype(np.float32), flows)
    if model.name != UNKNOWN:
        teacher = model.teacher()
        flows[:] = teacher.placing.back(teacher.anatomy.flows(teacher.placing.into(points)))
    return lesson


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
    return lessons_of(models, seed, work / f"lessons-{seed}.npz")


def lessons_of(models: Iterable[Model], seed: int, cache: Path) -> list[Lesson]:
    """Kept in `cache`, a .npz file; delete it after changing the teacher."""
    if not cache.exists():
        random = np.random.default_rng(seed)
        made = [vars(teach(model, random)) for model in models]
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, **{key: np.array([each[key] for each in made]) for key in made[0]})
    with np.load(cache) as stored:
        names = (stored[key].tolist() for key in ("name", "author"))
        return list(map(Lesson, *names, stored["points"], stored["flows"]))
