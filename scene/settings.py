"""The settings of a transfer, and what the user says about one model."""

from collections.abc import Callable

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup, Scene

from ..algorithm import FINISHES, InputError, Material, Overrides, Settings
from ..algorithm.analysis.orientation.overrides import AXES
from ..algorithm.pipeline.results import MAX_ALTERNATIVES, SHAPE_EDITS
from . import presets
from .convert.materials import in_viewport
from .convert.transforms import nearest_axis, upright, world_matrix

AUTO = "AUTO"
DEFAULTS = Settings()
_given: dict[object, Material] = {}
AXIS_ITEMS = (
    (AUTO, "Automatic", "The world's Z is up, and the front is judged from the shape"),
    *((axis, axis, f"The world's {axis} axis") for axis in AXES),
)
GROUPINGS = (
    (AUTO, "Automatic", "One model, unless the objects look like a room of separate pieces"),
    ("ONE", "One Model", "The objects are the parts of one piece of furniture"),
    ("SEPARATE", "Separate", "Each object, with its children, is a model of its own"),
)
PRESET_FOLDER = "shape_style"
SAVED = (
    *("strength", "alternatives", "edits", "materials", "keep_dimensions", "max_triangles"),
    *("output", "preset_id", "up", "front", "use_finish", "keep_buried"),
)
"""What a Blender preset holds."""


def _finish(name: str, parts: str) -> object:
    description = f"The material for {parts}. Leave empty to use the exemplar's"
    return PointerProperty(type=bpy.types.Material, name=name, description=description)


class TransferSettings:
    """Part of `scene.shape_style`."""

    strength: FloatProperty(
        name="Strength",
        description="From the safest change, at 0, to the boldest that still works",
        default=DEFAULTS.strength,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    alternatives: IntProperty(
        name="Alternatives",
        description="The most results to make for each target",
        default=DEFAULTS.alternatives,
        min=1,
        max=MAX_ALTERNATIVES,
    )
    edits: EnumProperty(
        name="Edits",
        description="The kinds of change that may be made. Shift-click to choose several",
        items=(
            ("SUBSTITUTE", "Replace", "Swap a part for the exemplar's"),
            ("DEFORM", "Reshape", "Give a part the outline of the exemplar's"),
            ("ADD", "Add", "Add ornaments that the target lacks"),
            ("REMOVE", "Remove", "Remove ornaments that the exemplar lacks"),
        ),
        default={kind.upper() for kind in SHAPE_EDITS},
        options={"ENUM_FLAG"},
    )
    # Apart from `edits`, so that it is on in files and presets that hold only those four.
    use_finish: BoolProperty(
        name="Finish",
        description="Give each part the exemplar's finish for its role, even if its shape stays",
        default=True,
    )
    frame_finish: _finish("Frame", "legs, rails and posts")
    surface_finish: _finish("Surface", "tops, shelves, panels and doors")
    soft_finish: _finish("Soft", "upholstery and lampshades")
    metal_finish: _finish("Metal", "handles and knobs")
    materials: EnumProperty(
        name="Materials",
        description="What happens to materials. Your own are never edited",
        items=(
            ("UNIFY", "Exemplar's", "Each part takes the exemplar's finish for its role"),
            ("OWN", "Each Part's Own", "Every part keeps the material that it had"),
            ("TARGET", "Target's", "Borrowed parts take the target's finish"),
        ),
        default=DEFAULTS.materials.upper(),
    )
    keep_dimensions: BoolProperty(
        name="Keep Dimensions",
        description="Hold the footprint and the height of the seat or top exactly",
        default=DEFAULTS.keep_dimensions,
    )
    keep_buried: BoolProperty(
        name="Keep Buried Faces",
        description="Leave the faces that joints hide, so that parts stay closed for 3D printing",
        default=DEFAULTS.keep_buried,
    )
    max_triangles: IntProperty(
        name="Max Triangles", description="The most that a result may have. 0 is no limit", min=0
    )
    output: EnumProperty(
        name="Output",
        description="What an alternative is made of",
        items=(
            (
                "OBJECT",
                "One Object",
                "One object for each of the target's, unless modifiers stay live",
            ),
            (
                "PARTS",
                "Named Parts",
                "Each borrowed part is a child object, named for what it is. Twins share one mesh",
            ),
        ),
    )
    preset: EnumProperty(
        name="Preset",
        description="The learned measure of which parts can stand in for each other",
        items=presets.menu_items,
        get=presets.chosen_number,
        set=presets.choose_number,
    )
    preset_id: StringProperty(
        description="The choice as text, which stays right when presets come and go",
        default=presets.AUTOMATIC,
    )
    up: EnumProperty(name="Up", description="Where the top of every model points", items=AXIS_ITEMS)
    front: EnumProperty(
        name="Front", description="Where the front of every model points", items=AXIS_ITEMS
    )


def _world_axis(stored: str) -> dict[str, Callable[..., object]]:
    """Shown along the world's axes, but kept along the object's, so that it turns with it."""

    def get(model: PropertyGroup) -> int:
        axis = getattr(model, stored)
        return 1 + AXES.index(nearest_axis(world_matrix(model.id_data), axis)) if axis else 0

    def set_(model: PropertyGroup, number: int) -> None:
        setattr(model, stored, _own_axis(model.id_data, AXIS_ITEMS[number][0]))

    return {"get": get, "set": set_}


class ShapeStyleModel(PropertyGroup):
    """`object.shape_style_model`, of a model's root."""

    up: EnumProperty(
        name="Up",
        description="Where this model's top points",
        items=AXIS_ITEMS,
        **_world_axis("own_up"),
    )
    front: EnumProperty(
        name="Front",
        description="Where this model's front points",
        items=AXIS_ITEMS,
        **_world_axis("own_front"),
    )
    own_up: StringProperty()
    own_front: StringProperty()
    kind: EnumProperty(
        name="Class",
        description="What this model is",
        items=(
            (AUTO, "Automatic", "Judge from the shape"),
            *((kind, label, "Treat the model so") for kind, label in presets.KINDS.items()),
        ),
    )
    grouping: EnumProperty(
        name="Objects",
        description="Whether its children, and selected objects that touch it, are parts of it",
        items=GROUPINGS,
    )


def settings_of(scene: Scene) -> Settings:
    """Raises `InputError`."""
    stored = scene.shape_style
    edits = tuple(kind for kind in SHAPE_EDITS if kind.upper() in stored.edits)
    edits += ("finish",) * stored.use_finish
    given = {name: getattr(stored, f"{name}_finish") for name in FINISHES}
    if not edits:
        raise InputError("Choose at least one kind of edit under Settings")
    return Settings(
        alternatives=stored.alternatives,
        preset=presets.for_worker(stored.preset_id),
        strength=round(stored.strength, 6),
        max_triangles=stored.max_triangles or None,
        edits=edits,
        materials=stored.materials.lower(),
        keep_dimensions=stored.keep_dimensions,
        keep_buried=stored.keep_buried,
        finishes=tuple((name, _same(in_viewport(each))) for name, each in given.items() if each),
    )


def _same(material: Material) -> Material:
    """The one object for it, since settings are compared to see whether they have changed."""
    return _given.setdefault((material.key, material.name, material.color), material)


def overrides_of(root: Object, scene: Scene) -> Overrides:
    """The model's own, or else the scene's, for `Model.mesh`. Raises `InputError`."""
    own, shared = root.shape_style_model, scene.shape_style
    standing = upright(world_matrix(root))
    axes = own.own_up or _own_axis(root, shared.up), own.own_front or _own_axis(root, shared.front)
    up, front = (nearest_axis(standing, axis) if axis else None for axis in axes)
    return Overrides(up, front, None if own.kind == AUTO else own.kind)


def _own_axis(root: Object, world_axis: str) -> str:
    if world_axis == AUTO:
        return ""
    axes = world_matrix(root)[:3, :3]
    return nearest_axis((axes / np.linalg.norm(axes, axis=0).clip(1e-12)).T, world_axis)
