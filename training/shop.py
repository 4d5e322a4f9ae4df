"""Where one random model is built, in one manner, of solids whose `face_tags` are their labels."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cache, wraps
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from ..algorithm.geometry.arrays import Bools, Floats
from ..algorithm.geometry.mesh import Mesh
from ..algorithm.parts.roles import label
from .building import SQUARE, block, lathe, of_triangles, oval, rounded, tube

Option = TypeVar("Option")
Maker = Callable[[Generator], list[Mesh]]
STEPS = np.linspace(0, 1, 9)
ARCH = np.sin(np.pi * STEPS)


@cache
def tag(name: str) -> int:
    """The label of a name such as "post@back", or "seat~" for an upholstered seat."""
    role, _, assembly = name.replace("~", "").partition("@")
    return label(role, assembly, "~" in name or role in ("cushion", "mattress"))


class Shop:
    """`stout` scales all thicknesses, up to a cartoon's. `mirror` names axes, such as "xy"."""

    def __init__(self, random: Generator) -> None:
        self.random = random
        self.parts: list[Mesh] = []
        self.stout = self.between(1.4, 2.2) if self.chance(0.22) else self.between(0.7, 1.3)
        self.bevel = self.maybe(0.4, 0.002, 0.01) * self.stout
        self.bevel_steps = self.pick(1, 1, 2)
        self.padding, self.padding_steps = self.maybe(0.9, 0.015, 0.1), self.pick(1, 2, 3)
        self.circle, self.wire = oval(2, self.pick(6, 8, 12, 16, 24)), oval(2, self.pick(6, 8))
        eased = np.array([(1, 0.7), (0.7, 1), (-0.7, 1), (-1, 0.7)])
        self.square = np.vstack([eased, -eased]) if self.bevel else SQUARE
        self.section = self.pick(self.square, self.square, self.wire)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.random.random()

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def maybe(self, share: float, low: float, high: float) -> float:
        return self.between(low, high) * self.chance(share)

    def count(self, least: int, most: int) -> int:
        return int(self.random.integers(least, most + 1))

    def pick(self, *options: Option) -> Option:
        return options[self.random.integers(len(options))]

    def thickness(self, low: float, high: float) -> float:
        return self.between(low, high) * self.stout

    def turning(self, share: float) -> Floats:
        """A factor on a radius at each of `STEPS`, which in `share` of cases makes beads."""
        return np.exp(self.random.normal(0, self.maybe(share, 0.12, 0.35), len(STEPS)))

    def add(self, name: str, solid: Mesh, mirror: str = "") -> None:
        vertices, faces = solid.vertices, solid.triangles
        for axis in mirror:
            faces = np.vstack([faces, faces[:, ::-1] + len(vertices)])
            vertices = np.vstack([vertices, vertices * [1 - 2 * (axis == each) for each in "xyz"]])
        self.parts.append(of_triangles(vertices, faces, np.full(len(faces), tag(name))))

    def rename(self, name: str, where: Callable[[Floats], Bools]) -> None:
        """The faces of the last solid whose corners' heights all pass `where` are another part."""
        last = self.parts[-1]
        passed = where(last.vertices[last.triangles, 2]).all(axis=1)
        tags = np.where(passed, tag(name), np.asarray(last.face_tags))
        self.parts[-1] = replace(last, face_tags=tags)

    def box(self, name: str, low: ArrayLike, high: ArrayLike, mirror: str = "") -> None:
        padded = tag(name) >> 7
        edge = (self.padding, self.padding_steps) if padded else (self.bevel, self.bevel_steps)
        self.add(name, rounded(low, high, *edge) if edge[0] else block(low, high), mirror)

    def bar(self, name: str, path: ArrayLike, halves: ArrayLike, mirror: str = "") -> None:
        self.add(name, tube(path, halves, self.section), mirror)

    def rod(self, name: str, path: ArrayLike, halves: ArrayLike, mirror: str = "") -> None:
        self.add(name, tube(path, halves, self.wire), mirror)

    def turn(self, name: str, radii: ArrayLike, heights: ArrayLike, looped: bool = False) -> None:
        self.add(name, lathe(radii, heights, self.circle, looped))

    def pillow(self, half: ArrayLike, at: ArrayLike, degrees: float) -> None:
        with self.moved(at, (degrees, self.between(-8, 8), self.between(-20, 20))):
            self.add("loose", rounded(np.negative(half), half, self.between(0.04, 0.15), 2))

    @contextmanager
    def warped(self, *warps: Callable[[Floats], Floats]) -> Iterator[None]:
        """What is built meanwhile comes out once for each warp of its vertices."""
        start = len(self.parts)
        yield
        built = self.parts[start:]
        self.parts[start:] = [
            replace(part, vertices=warp(part.vertices)) for warp in warps for part in built
        ]

    def moved(self, at: ArrayLike, degrees: ArrayLike = (0, 0, 0)) -> AbstractContextManager[None]:
        return self.warped(_motion(at, degrees))

    def around(self, count: int) -> AbstractContextManager[None]:
        return self.warped(*(_motion(0, (0, 0, 360 * each / count)) for each in range(count)))


def _motion(at: ArrayLike, degrees: ArrayLike) -> Callable[[Floats], Floats]:
    turn = Rotation.from_euler("xyz", degrees, degrees=True).as_matrix().round(12)
    return lambda points: points @ turn.T + np.asarray(at)


def maker(build: Callable[[Shop], None]) -> Maker:
    @wraps(build)
    def make(random: Generator) -> list[Mesh]:
        shop = Shop(random)
        build(shop)
        return shop.parts

    return make
