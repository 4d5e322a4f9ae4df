"""How the overlay looks, which is not saved; and an alternative's history, which is."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from .bench import bench


def _repaint(_settings: PropertyGroup, _context: Context) -> None:
    bench.touch()


def _toggle(name: str, description: str) -> object:
    return BoolProperty(name=name, description=description, update=_repaint)


class ShapeStyleOverlay(PropertyGroup):
    """`window_manager.shape_style_overlay`."""

    detail: FloatProperty(
        name="Detail",
        description="From the whole model down to its single parts (Ctrl Wheel)",
        min=0,
        max=1,
        subtype="FACTOR",
        update=_repaint,
    )
    symmetry: _toggle("Symmetry", "Give one shade to twins, which are always changed together")
    slots: _toggle("Slots", "Mark where parts meet each other, and the floor or ceiling")
    curves: _toggle("Curves", "Draw the ridges, valleys and outlines that can be borrowed")
    graph: _toggle("Graph", "Link the parts that touch, are twins, or hold one another")
    refused: _toggle("Show Refused", "Also list the edits that were turned down, and why")


class ShapeStyleLent(PropertyGroup):
    """An object of one of an alternative's exemplars."""

    model: PointerProperty(type=Object)
    place: IntProperty(description="Of its exemplar among them")
    role: StringProperty(description="That its exemplar was given")


class ShapeStyleHistory(PropertyGroup):
    """`collection.shape_style_steps`, of an alternative. See `history.Draft`."""

    text: StringProperty(description="The steps as JSON, with their format version")
    exemplar: CollectionProperty(type=ShapeStyleLent, description="By place, each root first")
    base: StringProperty(description="As JSON")
    is_live: BoolProperty()
    checksum: StringProperty(description="Of its meshes, as the steps made them")


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (ShapeStyleOverlay, ShapeStyleLent, ShapeStyleHistory)
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.shape_style_overlay = PointerProperty(type=ShapeStyleOverlay)
    bpy.types.Collection.shape_style_steps = PointerProperty(type=ShapeStyleHistory)


def unregister() -> None:
    del bpy.types.Collection.shape_style_steps
    del bpy.types.WindowManager.shape_style_overlay
    _unregister_classes()
