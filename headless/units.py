"""A .blend's unit. Models are in meters in memory, and a .blend result has its target's again."""

from dataclasses import asdict, dataclass, fields, replace

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..algorithm import Mesh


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
"""One for each model that was read. Its faces are tagged with its place here."""


def in_meters(mesh: Mesh, objects: list[Object]) -> Mesh:
    """`mesh` was made of `objects`, which may have brought a scene of their own."""
    scenes = (each for each in objects[0].users_scene if each != bpy.context.scene)
    settings = next(scenes, bpy.context.scene).unit_settings
    _units.append(Unit(*(getattr(settings, each.name) for each in fields(Unit))))
    tagged = replace(mesh, face_tags=np.full(mesh.face_count, len(_units) - 1))
    return _scaled(tagged, _units[-1].meters)


def in_own_unit(mesh: Mesh) -> tuple[Mesh, Unit]:
    """A result that has none of its target's faces left takes the unit of the latest model."""
    unit = _units[-1 if mesh.face_tags is None else mesh.face_tags.max()]
    return _scaled(mesh, 1 / unit.meters), unit


def _scaled(mesh: Mesh, factor: float) -> Mesh:
    return replace(mesh, vertices=mesh.vertices * factor)
