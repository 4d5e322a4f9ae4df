"""A .blend's unit. Models are in meters in memory, and a .blend result has its target's again."""

from dataclasses import asdict, dataclass, fields, replace

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..cli.files.layout import Layout


@dataclass(frozen=True)
class Unit:
    """A scene's unit settings, in an order in which they can be set."""

    system: str = "METRIC"
    scale_length: float = 1.0
    length_unit: str = "METERS"
    use_separate: bool = False

    @property
    def meters(self) -> float:
        return 1.0 if self.system == "NONE" else self.scale_length

    def apply(self, scene: Scene) -> None:
        for name, value in asdict(self).items():
            setattr(scene.unit_settings, name, value)


_units = [Unit()]
"""One for each object that was read. Its faces are tagged with its place here."""


def in_meters(layout: Layout, objects: list[Object]) -> Layout:
    """`layout` was made of `objects`, which may have brought a scene of their own."""
    scenes = (each for each in objects[0].users_scene if each != bpy.context.scene)
    settings = next(scenes, bpy.context.scene).unit_settings
    unit = Unit(*(getattr(settings, each.name) for each in fields(Unit)))
    tagged = replace(layout.mesh, face_tags=len(_units) + layout.owners)
    _units.extend([unit] * len(layout.nodes))
    return _scaled(replace(layout, mesh=tagged), unit.meters)


def in_own_unit(layout: Layout) -> tuple[Layout, Unit]:
    """A result that has none of its target's faces left takes the unit of the latest model."""
    tags = layout.mesh.face_tags
    unit = _units[-1 if tags is None else tags.max()]
    return _scaled(layout, 1 / unit.meters), unit


def _scaled(layout: Layout, factor: float) -> Layout:
    return layout.transformed(np.diag([factor, factor, factor, 1]))
