"""New furniture from real pieces: the body of one on the legs of another.

A network that sees each body only on its own legs recalls where they end, and never learns to look.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from numpy.random import Generator

from ..algorithm.geometry.arrays import Floats
from ..algorithm.geometry.cutting import clip, slab
from ..algorithm.geometry.mesh import Mesh, join
from ..algorithm.sliders.anatomy import Anatomy, Build
from ..algorithm.sliders.furniture import Furniture
from .variations import varied, with_heights

UNDER = 1e-3
"""The cut is this far below the hip, so that the body keeps its underside."""
SHORTEST_LEGS = 0.01
CHOICES = 50
"""A body gets one of this many sets of legs, those that need the least stretching."""


@dataclass(frozen=True, eq=False)
class Halves:
    """A piece cut at its hip. `reach` (2,) is how far its underside spreads along X and Y."""

    body: Mesh
    legs: Mesh | None
    build: Build
    reach: Floats

    @classmethod
    def of(cls, anatomy: Anatomy) -> "Halves":
        mesh, (hip, _) = anatomy.survey.mesh, anatomy.heights
        underside = anatomy.survey.probes.points[anatomy.band(hip, hip + 0.08), :2]
        build, reach = replace(anatomy.build, hip=hip), np.abs(underside).max(axis=0, initial=0.05)
        if hip < SHORTEST_LEGS:
            return cls(mesh, None, replace(build, hip=0.0), reach)
        body, legs = (clip(mesh, each) for each in (slab(low=hip - UNDER), slab(high=hip - UNDER)))
        return cls(body.triangulated(), legs.triangulated(), build, reach)

    @property
    def sizes(self) -> Floats:
        """(3,) near those of the pieces that suit it."""
        return np.append(np.log(self.reach), 3 * self.build.hip)


def grafts(pieces: Iterable[Anatomy], random: Generator) -> Iterator[Anatomy]:
    """Without end, each body in turn."""
    halves = [Halves.of(each) for each in pieces]
    donors = [(each, each.legs) for each in halves if each.legs]
    sizes = np.array([each.sizes for each, _ in donors])
    for own in cycle(halves):
        nearest = np.argsort(((sizes - own.sizes) ** 2).sum(axis=1))[:CHOICES]
        donor, legs = donors[random.choice(nearest)]
        hip = (own.build.hip + donor.build.hip) / 2 * np.exp(random.normal(0, 0.15))
        lift = hip - own.build.hip
        scales = np.append(own.reach / donor.reach, hip / (donor.build.hip - UNDER))
        body = replace(own.body, vertices=np.add(own.body.vertices, (0, 0, lift)))
        mesh = join([replace(legs, vertices=legs.vertices * scales), body])
        mirrors = tuple(each for each in own.build.mirrors if each in donor.build.mirrors)
        build = Build(hip, own.build.work + lift, mirrors)
        yield varied(Furniture, build, mesh, with_heights(mesh.vertices, build), random)
