"""A material's base color at any point of its UV map."""

from dataclasses import dataclass

import numpy as np

from ...algorithm import Material, Mesh
from ...algorithm.geometry.arrays import Floats
from .materials import Json, base_color_map, in_full, uv_of, uv_transform

TEXTURE_SIZE = 512


@dataclass(frozen=True)
class Paint:
    """`factor` (4,) times `image` (h, w, 4), which the glTF texture `reference` places."""

    factor: Floats
    image: Floats
    reference: Json
    opaque: bool

    @classmethod
    def of(cls, material: Material) -> "Paint":
        full = in_full(material)
        definition, reference = full.definition, base_color_map(full.definition)
        image = reference["index"].pixels(TEXTURE_SIZE) if reference else _thumbnail(material)
        opaque = definition.get("alphaMode", "OPAQUE") == "OPAQUE"
        return cls(np.array(full.color), image, reference, opaque)

    def uv(self, mesh: Mesh) -> Floats:
        """(C, 2) the map of `mesh` that the image is read through."""
        return uv_of(mesh, self.reference)

    def at(self, uv: Floats) -> Floats:
        """(n, 4) linear RGBA."""
        matrix = uv_transform(self.reference)
        height, width = self.image.shape[:2]
        columns, rows = np.floor((uv @ matrix[:2] + matrix[2]) * (width, height)).astype(int).T
        color = self.factor * self.image[rows % height, columns % width]
        if self.opaque:
            color[:, 3] = 1
        return color


def _thumbnail(material: Material) -> Floats:
    """(h, w, 4) all that is known of the image of a material that Blender holds."""
    colors = np.ones((1, 1, 3)) if material.texture is None else material.texture
    return np.insert(colors, 3, 1, axis=2)
