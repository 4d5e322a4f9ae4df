"""The further exemplars of a scene, which form one style with the first."""

from bpy.props import EnumProperty, PointerProperty
from bpy.types import Object, PropertyGroup, Scene

from ...algorithm import ASPECTS
from ..datablocks import in_scene
from .grouping import Grouping

ANY = "ANY"
ROLE_ITEMS = (
    (ANY, "Any Part", "Let the search choose between this exemplar and the others"),
    *(
        (each.upper(), each.title(), f"Take the {each} from this exemplar, and nothing else")
        for each in ASPECTS
    ),
)
"""Blender saves a choice by its place here, so new aspects go last."""


class ShapeStyleMixed(PropertyGroup):
    model: PointerProperty(type=Object, name="Exemplar", description="A further exemplar")
    role: EnumProperty(name="For", description="What it gives", items=ROLE_ITEMS)


def mixed_of(scene: Scene) -> list[tuple[list[Object], str]]:
    """Each one's objects, the root first, and the role that it is given, or ""."""
    present = [each for each in scene.shape_style.mixed if in_scene(each.model, scene)]
    grouping = Grouping(scene) if present else None
    return [
        (grouping.members(root), "" if each.role == ANY else each.role.lower())
        for each in present
        if grouping
        for root in grouping.roots([each.model])[:1]
    ]
