"""The looks that a model shows: each a color, a metalness and a material, on some of its spots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from ..analysis.colors import ALIKE
from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.material import Material
from ..geometry.mesh import Mesh
from ..geometry.sampling import thin
from .spots import Spots
from .texels import CHANNELS, Texels, maps_of, uvs_of

_AXES = np.array([[0.4, 0.4, 0.4], [1.1, -1.1, 0], [0.6, 0.6, -1.2]]).T
"""Lightness counts for less than hue, since baked shadows and wear change it."""


def tint_layer(mesh: Mesh, material: Material) -> str | None:
    """The name of the color layer that multiplies a material on this mesh, if any does."""
    name = next(iter(mesh.colors), None) if material.tint == "" else material.tint
    return name if name in mesh.colors else None


@dataclass(frozen=True, eq=False)
class Paintwork:
    """What is seen at `spots`: `values` (n, 5) are linear color, roughness and metalness."""

    spots: Spots
    values: Floats
    texels: Texels

    @classmethod
    def at(cls, spots: Spots) -> "Paintwork":
        mesh, texels, values = spots.mesh, Texels(), np.zeros((len(spots), 5))
        slots = mesh.face_materials[spots.faces]
        for slot in np.unique(slots):
            material, own = mesh.materials[slot], slots == slot
            values[own] = *material.color[:3], material.roughness, material.metallic
            maps = {name: each for name, each in maps_of(material).items() if name in CHANNELS}
            texels.load(*maps.values())
            for name, columns in zip(CHANNELS, (np.s_[:3], np.s_[3:4], np.s_[4:]), strict=False):
                if name in maps:
                    found = texels.at(maps[name], spots[own].blend(uvs_of(mesh, maps[name])))
                    values[own, columns] = found[:, : 3 if name == "color" else 1]
            if layer := tint_layer(mesh, material):
                values[own, :3] *= spots[own].blend(mesh.colors[layer])[:, :3]
        return cls(spots, values.clip(0, 1), texels)

    @cached_property
    def slots(self) -> Ints:
        return self.spots.mesh.face_materials[self.spots.faces]

    @cached_property
    def places(self) -> Floats:
        """(n, 4) in a space where those within `ALIKE` look like one."""
        return np.column_stack([np.sqrt(self.values[:, :3]) @ _AXES, 0.25 * self.values[:, 4]])

    def commonest(self, among: Bools) -> "Look | None":
        """The look that most of these spots (n,) have."""
        own = np.flatnonzero(among)
        if not len(own):
            return None
        few = own[thin(len(own), 160)]
        gaps = cdist(self.places[few], self.places[few]) / (ALIKE / 2)
        middle = few[np.exp(-(gaps**2)).sum(axis=1).argmax()]
        return Look(self, int(middle), among)


@dataclass(frozen=True, eq=False)
class Look:
    """That of the spot `typical`, which was found `among` some (n,)."""

    paintwork: Paintwork
    typical: int
    among: Bools

    @property
    def material(self) -> Material:
        return self.paintwork.spots.mesh.materials[self.paintwork.slots[self.typical]]

    @cached_property
    def gaps(self) -> Floats:
        """(n,) how different each spot looks, where one is just distinct."""
        places = self.paintwork.places
        # Flat colors that differ at all were meant to.
        reach = ALIKE if maps_of(self.material) else ALIKE / 2
        return np.linalg.norm(places - places[self.typical], axis=1) / reach

    @property
    def shown(self) -> Bools:
        """(n,) the spots that have it, on any part."""
        return self.gaps < 1

    @cached_property
    def own(self) -> Bools:
        """(n,) the spots that it is read from, with its grain, its pattern and its wear."""
        slots = self.paintwork.slots
        return self.among & (slots == slots[self.typical]) & (self.gaps < 1.5)

    @cached_property
    def values(self) -> Floats:
        """(5,) as `Paintwork`'s."""
        return self.paintwork.values[self.own].mean(axis=0)

    @property
    def color(self) -> Floats:
        return self.values[:3]

    @property
    def is_metal(self) -> bool:
        """No metal is quite matte: that is glTF's default, which an exporter has left."""
        return bool(self.values[4] > 0.5 and self.values[3] < 0.95)

    @property
    def is_wooden(self) -> bool:
        """Whether it is some brown, from ebony's to pine's."""
        red, green, blue = np.sqrt(self.color)
        return bool(red > green > blue and 0.12 < 1 - blue / red < 0.85 and green > 0.35 * red)
