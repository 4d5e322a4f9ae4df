"""What the add-on keeps: `scene.shape_style` in the .blend, and notices for this session."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ..algorithm import Settings
from ..algorithm.pipeline.results import MAX_ALTERNATIVES
from .selection import is_model

FORMAT_VERSION = 1
"""Of a saved result. Raise it when a release can no longer act on an older release's results."""


class ShapeStyleAlternative(PropertyGroup):
    collection: PointerProperty(type=Collection)
    gain: FloatProperty()
    changes: StringProperty(description="One change per line")


class ShapeStyleResult(PropertyGroup):
    """One transfer onto one target, with its alternatives by rank."""

    format_version: IntProperty()
    original: PointerProperty(type=Object, description="Whose place the alternatives take")
    exemplar_name: StringProperty()
    alternatives: CollectionProperty(type=ShapeStyleAlternative)
    took_from_render: BoolProperty(description="The original is to be rendered again when shown")


def _pickable(_settings: PropertyGroup, candidate: Object) -> bool:
    return is_model(candidate, bpy.context.scene)


class ShapeStyleScene(PropertyGroup):
    exemplar: PointerProperty(
        type=Object,
        poll=_pickable,
        name="Exemplar",
        description="The model whose style is borrowed. Leave empty to use the active object",
    )
    target: PointerProperty(
        type=Object,
        poll=_pickable,
        name="Target",
        description="The model to restyle. Leave empty to use all other selected objects",
    )
    alternatives: IntProperty(
        name="Alternatives",
        description="The most results to make for each target",
        default=Settings().alternatives,
        min=1,
        max=MAX_ALTERNATIVES,
    )
    results: CollectionProperty(type=ShapeStyleResult)


class ShapeStyleNotice(PropertyGroup):
    """Why the last run left a model as it was."""

    text: StringProperty()
    is_error: BoolProperty()


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (ShapeStyleAlternative, ShapeStyleResult, ShapeStyleScene, ShapeStyleNotice)
)


def register() -> None:
    _register_classes()
    bpy.types.Scene.shape_style = PointerProperty(type=ShapeStyleScene)
    bpy.types.WindowManager.shape_style_notices = CollectionProperty(type=ShapeStyleNotice)


def unregister() -> None:
    del bpy.types.WindowManager.shape_style_notices
    del bpy.types.Scene.shape_style
    _unregister_classes()
