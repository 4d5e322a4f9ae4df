"""What goes into a bake, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats
from ....algorithm.pipeline.portable import portable


@portable
@dataclass(frozen=True, eq=False)
class Piece:
    """One object of the model with that `model` number. Its `matrix` (4, 4) leads to the world.

    Procedural materials may read its texture `space` (2, 3), as place and size, and its `color`.
    """

    mesh: Mesh
    matrix: Floats
    model: int = 0
    space: Floats | None = None
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)


@portable
@dataclass(frozen=True, eq=False)
class Order:
    """`details` are, by their numbers, models as they were before Max Triangles, in the world."""

    pieces: tuple[Piece, ...]
    details: Mapping[int, Mesh]
    size: int


@portable
@dataclass(frozen=True, eq=False)
class BakeRequest:
    """Answered by an `Atlas`. The .blend `library` has the materials, named by their keys.
    `unsaved` are the pixels (h, w, channels) of images that have been painted on, by name."""

    order: Order
    library: str
    unsaved: Mapping[str, Floats]


@portable
@dataclass(frozen=True, eq=False)
class Atlas:
    """`uvs` (C, 2) for each piece, and PNG files: "color", "normal", "orm" for occlusion,
    roughness and metalness, and "emission" if anything glows, up to the strength `glow`.

    `means` are the linear red, green, blue, alpha, roughness and metalness.
    """

    uvs: tuple[Floats, ...]
    images: Mapping[str, NDArray[np.uint8]]
    means: tuple[float, ...]
    glow: float
    see_through: bool
